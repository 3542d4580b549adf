//! A scratch clone, in which git and our binary are run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use review_summary::model::Actor;
use serde_json::Value;
use tempfile::TempDir;

pub struct Repository {
    pub root: PathBuf,
    scratch: TempDir,
}

impl Repository {
    pub fn empty() -> Result<Repository> {
        let repository = Repository::in_new_folder()?;
        repository.git(&["init", "--quiet"])?;
        Ok(repository)
    }

    pub fn clone_of(source: &Path) -> Result<Repository> {
        let repository = Repository::in_new_folder()?;
        let source = source.canonicalize()?;
        repository.git(&[
            "clone",
            "--quiet",
            "--shared",
            "--no-checkout",
            &source.to_string_lossy(),
            ".",
        ])?;
        Ok(repository)
    }

    /// The commits up to `last` along first parents, oldest first.
    pub fn commits(&self, count: usize, last: &str) -> Result<Vec<String>> {
        let limit = format!("--max-count={}", count + 1);
        let listing = self.git(&["rev-list", "--first-parent", "--reverse", &limit, last])?;
        Ok(listing.lines().map(String::from).collect())
    }

    /// Starts a new review against `base`, with the files of `work` in the work tree.
    pub fn review(&self, base: &str, work: &str) -> Result<()> {
        _ = fs::remove_dir_all(self.root.join(".git/review-summary"));
        self.check_out(work)?;
        self.ours(&["start", "--base", base])?;
        Ok(())
    }

    /// Changes the files without a checkout, which would leave the review behind.
    pub fn check_out(&self, commit: &str) -> Result<()> {
        self.git(&["read-tree", "--reset", "-u", commit])?;
        Ok(())
    }

    /// By path, how many lines git says were added or deleted.
    pub fn numstat(&self, from: &str, to: &str) -> Result<BTreeMap<String, usize>> {
        let listing = self.git(&["diff", "--numstat", "-z", from, to])?;
        let mut fields = listing.split_terminator('\0');
        let mut counts = BTreeMap::new();
        while let Some(entry) = fields.next() {
            let parts: Vec<_> = entry.splitn(3, '\t').collect();
            // A rename has no path here, and then its two names.
            let path = match parts[2] {
                "" => fields.nth(1).unwrap_or_default(),
                path => path,
            };
            let count = |text: &str| text.parse().unwrap_or(0);
            counts.insert(path.to_owned(), count(parts[0]) + count(parts[1]));
        }
        Ok(counts)
    }

    /// The files of `diff --format json`.
    pub fn diff(&self, args: &[&str]) -> Result<Vec<Value>> {
        let json = self.ours(&[&["diff", "--format", "json"], args].concat())?;
        let mut diff: Value = serde_json::from_slice(&json)?;
        Ok(serde_json::from_value(diff["files"].take())?)
    }

    pub fn ours(&self, args: &[&str]) -> Result<Vec<u8>> {
        self.run(env!("CARGO_BIN_EXE_review-summary"), args)
    }

    pub fn git(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run("git", args)?).into_owned())
    }

    fn in_new_folder() -> Result<Repository> {
        let scratch = tempfile::tempdir()?;
        let root = scratch.path().join("repository");
        fs::create_dir(&root)?;
        Ok(Repository { root, scratch })
    }

    fn run(&self, program: &str, args: &[&str]) -> Result<Vec<u8>> {
        let mut command = Command::new(program);
        // The benchmark plays the reviewer, even if an agent starts it.
        for variable in Actor::variables() {
            command.env_remove(variable);
        }
        command.args(args).current_dir(&self.root);
        // The user's own settings must not change the figures.
        command.env("HOME", self.scratch.path());
        let output = command.output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{program} {args:?}: {complaint}");
        Ok(output.stdout)
    }
}

/// The lines that the files of a diff add or delete.
pub fn changed_lines(files: &[Value]) -> usize {
    let count = |file: &Value, key| file[key].as_u64().unwrap_or(0) as usize;
    let counts = files
        .iter()
        .map(|it| count(it, "added") + count(it, "deleted"));
    counts.sum()
}
