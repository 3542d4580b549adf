//! Runs the product's own operations.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use review_summary::agents::watch::Watch;
use review_summary::review::context::{Caller, Context};
use review_summary::triage::{Hints, Input, Triage, TriageOps};
use review_summary::workspace::Workspace;
use serde_json::{Value, json};

/// All that `triage start` does in an empty repository: reading, grouping and storing.
pub fn group(texts: &[impl AsRef<str>]) -> Result<Triage> {
    let root = tempfile::tempdir()?;
    git(root.path(), &["init", "-q"])?;
    let records = texts.iter().map(|text| json!({ "text": text.as_ref() }));
    with_triage(root.path(), &Vec::from_iter(records), |_, triage| {
        Ok(triage)
    })
}

/// Starts a triage on records that have a `text`, and goes on with `rest`.
pub fn with_triage<T>(
    root: &Path,
    records: &[Value],
    rest: impl FnOnce(&TriageOps, Triage) -> Result<T>,
) -> Result<T> {
    let context = Context::new(Workspace::holding(root, root)?, Caller::default());
    let ops = TriageOps {
        context: &context,
        agent: None,
        watch: Watch::default(),
    };
    let mut lines = String::new();
    for record in records {
        lines += &format!("{record}\n");
    }
    let input = Input {
        path: None,
        name: "feedback.jsonl",
        content: &mut lines.as_bytes(),
    };
    let hints = Hints {
        text_column: Some("text".into()),
        ..Hints::default()
    };
    let triage = ops.start(input, &hints)?;
    rest(&ops, triage)
}

pub fn git(folder: &Path, args: &[&str]) -> Result<String> {
    let output = Command::new("git")
        .arg("-C")
        .arg(folder)
        .args(args)
        .output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git {} failed: {errors}", args[0]);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
