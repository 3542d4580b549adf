//! Running `jj` so that it only reads.
//!
//! Every command is given the operation to read at. So it takes no snapshot and no lock, imports
//! nothing from git, and merges no operations.

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use serde::de::DeserializeOwned;

use super::discovery::Location;
use super::graph::{self, Graph};
use crate::model::CommitId;
use crate::vcs::git::Git;

const NO_JJ: &str = "cannot run jj, which this Jujutsu repository needs; is it on PATH?";

pub struct Jj {
    pub location: Location,
    /// Reads the commits' files. Its HEAD means nothing unless `is_colocated`.
    pub git: Git,
    /// Git takes this workspace for a work tree of its own.
    pub is_colocated: bool,
    /// A commit that is taken for the working copy, in place of the real one.
    pub stand_in: Option<CommitId>,
    pub user_name: OnceLock<Option<String>>,
    /// With the operation that it was read at.
    graph: Mutex<Option<(String, Arc<Graph>)>>,
}

pub fn is_installed() -> bool {
    which::which("jj").is_ok()
}

impl Jj {
    pub fn new(location: Location, git: Git, is_colocated: bool) -> Jj {
        Jj {
            location,
            git,
            is_colocated,
            stand_in: None,
            user_name: OnceLock::new(),
            graph: Mutex::default(),
        }
    }

    pub fn standing_in(&self, commit: &CommitId) -> Jj {
        Jj {
            stand_in: Some(commit.clone()),
            ..Jj::new(self.location.clone(), self.git.clone(), self.is_colocated)
        }
    }

    /// The revset of the working copy.
    pub fn here(&self) -> String {
        self.stand_in
            .as_ref()
            .map_or("@".into(), CommitId::to_string)
    }

    /// The commits as they are now. They are asked for once for each operation.
    pub fn graph(&self) -> Result<Arc<Graph>> {
        let operation = self.operation();
        let mut known = self.graph.lock().expect("no holder panics");
        if let Some((_, graph)) = known.as_ref().filter(|(at, _)| *at == operation) {
            return Ok(graph.clone());
        }
        let (revset, fields) = graph::query(&self.here());
        let commits = self.rows(&["log", "--no-graph", "-r", &revset], &fields)?;
        let graph = Arc::new(Graph::new(commits)?);
        *known = Some((operation, graph.clone()));
        Ok(graph)
    }

    pub fn operation(&self) -> String {
        self.location.last_operation().unwrap_or("@".into())
    }

    /// Runs a command that takes a template. Each of `fields` is a template that gives JSON, and
    /// together they fill the fields of a `T` in order.
    pub fn rows<T: DeserializeOwned>(
        &self,
        command: &[&str],
        fields: &[impl AsRef<str>],
    ) -> Result<Vec<T>> {
        let fields: Vec<_> = fields.iter().map(AsRef::as_ref).collect();
        let template = format!(r#""[" ++ {} ++ "]\n""#, fields.join(r#" ++ "," ++ "#));
        let output = self.run(&[command, &["-T", &template]].concat())?;
        let rows = serde_json::Deserializer::from_slice(&output).into_iter();
        let rows = rows.collect::<Result<_, _>>();
        rows.with_context(|| format!("cannot read the answer of jj {}", command[0]))
    }

    pub fn setting(&self, key: &str) -> Option<String> {
        let value = self.run(&["config", "get", key]).ok()?;
        Some(value.trim().to_str_lossy().into_owned()).filter(|value| !value.is_empty())
    }

    pub fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        let mut jj = Command::new("jj");
        jj.current_dir(&self.location.root).stdin(Stdio::null());
        jj.args(["--ignore-working-copy", "--at-op", &self.operation()]);
        jj.args(["--no-pager", "--color=never", "--quiet"]);
        jj.args(["--config", "ui.log-word-wrap=false"]);
        let output = jj.args(args).output().context(NO_JJ)?;
        let complaint = output.stderr.trim().as_bstr();
        ensure!(
            output.status.success(),
            "jj {} failed: {complaint}",
            args[0]
        );
        Ok(output.stdout)
    }
}

/// `text` as a string of a revset or a fileset.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
