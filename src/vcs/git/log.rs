//! The newest commits, each with its message and the files that it changed.

use anyhow::Result;
use bstr::ByteSlice;

use super::Git;
use crate::model::RelPath;
use crate::vcs::LoggedCommit;

pub fn recent_commits(git: &Git, limit: usize) -> Result<Vec<LoggedCommit>> {
    let Some(head) = git.resolve("HEAD")? else {
        return Ok(Vec::new());
    };
    let output = git.run(&[
        "log",
        &format!("--max-count={limit}"),
        "--no-merges",
        // Checking a signature starts a program, and finding renames reads every file.
        "--no-show-signature",
        "--no-renames",
        "--encoding=UTF-8",
        "--name-only",
        "-z",
        "--format=/%B",
        head.as_str(),
        "--",
    ])?;
    Ok(parse(&output))
}

/// Every field ends in a NUL. The format puts a slash before a message, and no path starts so.
fn parse(output: &[u8]) -> Vec<LoggedCommit> {
    let mut commits = Vec::new();
    for field in output.split_str("\0") {
        if let Some(message) = field.strip_prefix(b"/") {
            commits.push(LoggedCommit {
                message: message.trim().to_str_lossy().into_owned(),
                paths: Vec::new(),
            });
        } else if let Some(commit) = commits.last_mut()
            && let Ok(path) = field.strip_prefix(b"\n").unwrap_or(field).to_str()
        {
            commit.paths.extend(RelPath::new(path));
        }
    }
    commits
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_message_is_told_from_the_paths_after_it() {
        let output = b"/Fix sync\n\nOn wifi.\n\0\na/Sync.java\0b c\0/Empty\n\0/\0\nd\0";
        let commits: Vec<_> = super::parse(output)
            .iter()
            .map(|commit| {
                let paths: Vec<_> = commit.paths.iter().map(|path| path.as_str()).collect();
                format!("{}: {}", commit.message, paths.join(", "))
            })
            .collect();
        assert_eq!(
            commits,
            ["Fix sync\n\nOn wifi.: a/Sync.java, b c", "Empty: ", ": d"]
        );
    }
}
