//! Our line counts beside git's, and whether our patch gives exactly the next commit.

use std::fs;

use anyhow::Result;

use crate::repository::{Repository, changed_lines};

/// Commits, git's lines, ours, the ratio, commits with just git's count, and exact patches.
pub fn measure(repository: &Repository, commits: &[String]) -> Result<String> {
    let (mut theirs, mut ours, mut same, mut exact) = (0, 0, 0, 0);
    for pair in commits.windows(2) {
        let (from, to) = (pair[0].as_str(), pair[1].as_str());
        let ends = ["--since", from, "--until", to];
        let their_lines: usize = repository.numstat(from, to)?.values().sum();
        let our_lines = changed_lines(&repository.diff(&ends)?);
        theirs += their_lines;
        ours += our_lines;
        same += usize::from(our_lines == their_lines);

        let patch = repository.ours(&[&["diff", "--format", "patch"], &ends[..]].concat())?;
        fs::write(repository.root.join(".git/patch"), patch)?;
        repository.git(&["read-tree", from])?;
        let applied = repository.git(&["apply", "--cached", "--allow-empty", ".git/patch"]);
        let left = repository.git(&["diff-index", "--cached", to])?;
        exact += usize::from(applied.is_ok() && left.is_empty());
    }
    let (count, ratio) = (commits.len() - 1, ours as f64 / theirs as f64);
    Ok(format!(
        "{count} | {theirs} | {ours} | {ratio:.3} | {same} | {exact}"
    ))
}
