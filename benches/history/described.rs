//! Files as their languages' own parsers see them. The programs are in `parsers/`.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::repository::Repository;

/// Each reads a JSON list of paths with their texts, and prints a list of [`Description`]s, with
/// `null` for a text that does not parse.
const PARSERS: [(&[&str], &[&str], &str); 3] = [
    (&[".py"], &["python3"], "describe.py"),
    (&[".js", ".ts", ".tsx"], &["node"], "describe.js"),
    (&[".go"], &["go", "run"], "describe.go"),
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Description {
    /// The names at its top level.
    pub defined: Vec<String>,
    /// Each name in it, as often as it is there.
    pub used: Vec<String>,
    pub tests: Vec<Test>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Test {
    pub name: String,
    pub group: Vec<String>,
    /// Or focused, or expected to fail.
    pub is_skipped: bool,
    /// This and the assertions are without their layout.
    pub body: String,
    pub assertions: Vec<String>,
    /// How many rows its tables of cases have, if it has any tables.
    pub cases: Option<usize>,
}

/// By path, a file's old and new description.
pub type Described = BTreeMap<String, [Description; 2]>;

/// The files that differ between two commits, and that parse in both.
pub fn changed_files(repository: &Repository, commits: [&str; 2]) -> Result<Described> {
    let listing = ["diff", "--name-only", "--no-renames", "-z"];
    let paths = repository.git(&[&listing[..], &commits].concat())?;
    let mut described = Described::new();
    for (endings, command, script) in PARSERS {
        let mut paths = Vec::from_iter(paths.split_terminator('\0'));
        paths.retain(|path| endings.iter().any(|ending| path.ends_with(ending)));
        if paths.is_empty() {
            continue;
        }
        let mut texts = Vec::new();
        for (path, commit) in paths.iter().flat_map(|path| commits.map(|it| (path, it))) {
            let text = repository.git(&["show", &format!("{commit}:{path}")]);
            texts.push((path, text.unwrap_or_default()));
        }
        let mut descriptions = run(command, script, &serde_json::to_vec(&texts)?)?.into_iter();
        for path in paths {
            if let (Some(Some(old)), Some(Some(new))) = (descriptions.next(), descriptions.next()) {
                described.insert(path.into(), [old, new]);
            }
        }
    }
    Ok(described)
}

fn run(command: &[&str], script: &str, input: &[u8]) -> Result<Vec<Option<Description>>> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/history/parsers");
    let mut child = Command::new(command[0])
        .args(&command[1..])
        .arg(format!("{folder}/{script}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {}", command[0]))?;
    child
        .stdin
        .take()
        .context("it is piped")?
        .write_all(input)?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{script} failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}
