//! Real files before and after a real formatter, with settings that their projects do not use.

use std::io::{Seek, Write};
use std::process::Command;

use anyhow::{Context, Result};

use crate::repository::Repository;

/// The extensions, and a command from stdin to stdout. `{}` is the file's name.
const FORMATTERS: [(&[&str], &str); 4] = [
    (
        &["rs"],
        "rustfmt --edition=2021 --config=max_width=60,tab_spaces=2",
    ),
    (
        &["js", "ts", "tsx"],
        "prettier --no-config --stdin-filepath {} --print-width 60 --tab-width 4 --no-semi",
    ),
    (
        &["py"],
        "ruff format --isolated --line-length=60 --config=format.quote-style=\\'single\\' -",
    ),
    (&["go"], "gofmt"),
];

/// A file's name, its old text and its new one.
pub struct File {
    pub path: String,
    pub old: String,
    pub new: String,
}

/// A seeded choice of the files that have a formatter and at most `max_bytes`.
pub fn formatted(repository: &Repository, count: usize, max_bytes: usize) -> Result<Vec<File>> {
    let listing = repository.git(&["ls-tree", "-rz", "--name-only", "HEAD"])?;
    let mut paths: Vec<_> = listing.split_terminator('\0').collect();
    fastrand::Rng::with_seed(1).shuffle(&mut paths);
    let mut files = Vec::new();
    for path in paths {
        let extension = path.rsplit('.').next().unwrap_or_default();
        let formatter = FORMATTERS.iter().find(|it| it.0.contains(&extension));
        let Some((_, command)) = formatter.filter(|_| files.len() < count) else {
            continue;
        };
        let mut old = repository.git(&["show", &format!("HEAD:{path}")])?;
        if extension == "go" {
            // Gofmt has no settings, so it is given the file as another editor might leave it.
            old = old.replace("\n\t", "\n  ").replace(" := ", ":=");
        }
        if old.len() <= max_bytes
            && let Some(new) = format(command, path, &old)?.filter(|new| *new != old)
        {
            let path = path.to_owned();
            files.push(File { path, old, new });
        }
    }
    Ok(files)
}

/// `None` if the formatter refuses the text.
fn format(command: &str, path: &str, text: &str) -> Result<Option<String>> {
    let mut input = tempfile::tempfile()?;
    input.write_all(text.as_bytes())?;
    input.rewind()?;
    let words = shell_words::split(command)?;
    let arguments = words[1..].iter().map(|word| word.replace("{}", path));
    let output = Command::new(&words[0])
        .args(arguments)
        .stdin(input)
        .output();
    let output = output.with_context(|| format!("{} is needed", words[0]))?;
    let text = String::from_utf8(output.stdout).ok();
    Ok(text.filter(|_| output.status.success()))
}
