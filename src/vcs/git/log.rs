//! Commits with their messages.

use anyhow::Result;
use bstr::ByteSlice;

use super::Git;
use crate::model::{CommitId, RelPath};
use crate::vcs::{Commit, LoggedCommit};

pub fn commits_up_to(git: &Git, head: Option<CommitId>, limit: usize) -> Result<Vec<LoggedCommit>> {
    let Some(head) = head else {
        return Ok(Vec::new());
    };
    let output = git.run(&[
        "log",
        &format!("--max-count={limit}"),
        "--no-merges",
        // Checking a signature starts a program, and finding renames reads every file.
        "--no-show-signature",
        "--no-renames",
        "--name-only",
        "-z",
        "--format=/%H %B",
        head.as_str(),
        "--",
    ])?;
    Ok(parse_with_paths(&output))
}

pub fn commits_between(
    git: &Git,
    from: &CommitId,
    to: &CommitId,
    limit: usize,
) -> Result<Vec<Commit>> {
    let limit = format!("--max-count={limit}");
    let mut args = vec!["log", &limit, "--topo-order", "--no-show-signature"];
    args.extend(["-z", "--format=%H%n%P%n%an%n%B"]);
    args.extend([to.as_str(), "--not", from.as_str(), "--"]);
    let output = git.run(&args)?;

    let mut commits = Vec::new();
    for entry in output.to_str_lossy().split_terminator('\0') {
        if let [id, parents, author, message] = Vec::from_iter(entry.splitn(4, '\n'))[..] {
            let parent = parents.split_whitespace().next();
            commits.push(Commit {
                id: id.to_owned().into(),
                // Only a base that is the empty tree comes before a first commit.
                parent: parent.map_or(from.clone(), |parent| parent.to_owned().into()),
                author: author.into(),
                message: message.trim().into(),
            });
        }
    }
    Ok(commits)
}

/// Every field ends in a NUL. The format puts a slash before a commit, and no path starts so.
fn parse_with_paths(output: &[u8]) -> Vec<LoggedCommit> {
    let mut commits = Vec::new();
    for field in output.split_str("\0") {
        if let Some((id, message)) = field
            .strip_prefix(b"/")
            .and_then(|it| it.split_once_str(" "))
        {
            commits.push(LoggedCommit {
                id: id.to_str_lossy().into_owned().into(),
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
        let output = b"/c3 Fix sync\n\nOn wifi.\n\0\na/Sync.java\0b c\0/c2 Empty\n\0/c1 \0\nd\0";
        let commits: Vec<_> = super::parse_with_paths(output)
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
