//! How well and how fast a triage works with no agent.
//!
//! `cargo bench --bench triage -- PATH...` measures each path by what it is:
//!
//! - a CSV file with `text` and `true_theme`: the grouping, and its speed;
//! - a CSV file with `text`, `stars` and `true_kind`: how problems are told from praise;
//! - a git repository: how often the scan finds the file that a fix changed;
//! - a JSON file after a repository: its issues, which are then the feedback for those fixes;
//! - any other folder: the CSV files in it.

mod bm25;
mod finding;
mod fixes;
mod grouping;
mod kinds;
mod product;

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments = env::args().skip(1).filter(|it| !it.starts_with("--"));
    let paths: Vec<_> = arguments.map(PathBuf::from).collect();
    if paths.is_empty() {
        println!("triage: skipped; name labelled CSV files or git repositories");
    }
    let mut files = Vec::new();
    let mut paths = paths.into_iter().peekable();
    while let Some(path) = paths.next() {
        if path.join(".git").exists() || path.join("objects").is_dir() {
            let issues = paths.next_if(|next| next.extension().is_some_and(|it| it == "json"));
            finding::measure(&path, issues.as_deref())?;
        } else if path.is_dir() {
            let inside = fs::read_dir(path)?.flatten().map(|entry| entry.path());
            files.extend(inside.filter(|file| file.extension().is_some_and(|it| it == "csv")));
        } else {
            files.push(path);
        }
    }
    files.sort();
    let mut with_themes = Vec::new();
    for file in files {
        let header = csv::Reader::from_path(&file)?.headers()?.clone();
        if header.iter().any(|name| name == "true_kind") {
            kinds::measure(&file)?;
        } else if header.iter().any(|name| name == "true_theme") {
            with_themes.push(file);
        } else {
            bail!("{} has no column true_kind or true_theme", file.display());
        }
    }
    if !with_themes.is_empty() {
        grouping::measure(&with_themes)?;
    }
    Ok(())
}
