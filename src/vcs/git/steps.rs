//! What many commits did to their files, from one start of git.

use anyhow::Result;

use super::changed_paths::OPTIONS;
use super::listing::path_named;
use super::output::entries_by_commit;
use super::partial_clone::if_fetched;
use super::repository::Git;
use crate::model::{CommitId, RelPath};
use crate::vcs::{FileStep, Step};

/// Naming the paths spares git most of each commit, but a command line holds only so many.
const MAX_NAMED_PATHS: usize = 1000;

const FORMAT: [&str; 4] = [
    "--raw",
    "--no-abbrev",
    "--no-show-signature",
    "--format=%H %P",
];

/// The step from the first commit of each pair to the second, unless no file differs.
pub fn of_pairs(git: &Git, pairs: &[(CommitId, CommitId)]) -> Result<Vec<Step>> {
    let mut input = String::new();
    for (from, onto) in pairs {
        // Git takes the second commit of a line for the parent of the first.
        input += &format!("{onto} {from}\n");
    }
    let command = ["diff-tree", "--stdin", "-r", "--root"];
    let args = [&command[..], &FORMAT, &OPTIONS].concat();
    parse(git, &git.run_with_input(&args, input.as_bytes())?)
}

/// The commits between `from` and `onto` that changed any of `paths`, oldest first and without
/// merges. A step may list other files too.
pub fn of_commits(
    git: &Git,
    from: &CommitId,
    onto: &CommitId,
    paths: &[&RelPath],
) -> Result<Vec<Step>> {
    parse(git, &log(git, &["--no-merges"], from, onto, paths)?)
}

/// Before each commit's entries are its id and its parents'.
pub fn log(
    git: &Git,
    filters: &[&str],
    from: &CommitId,
    onto: &CommitId,
    paths: &[&RelPath],
) -> Result<Vec<u8>> {
    let mut args = vec!["log", "--reverse", "--topo-order"];
    args.extend(["--full-history", "--no-follow"]);
    args.extend(filters.iter().chain(&FORMAT).chain(&OPTIONS));
    args.extend([onto.as_str(), "--not", from.as_str(), "--"]);
    if paths.len() <= MAX_NAMED_PATHS {
        args.extend(paths.iter().map(|path| path.as_str()));
    }
    if_fetched(git, git.run(&args))
}

fn parse(git: &Git, output: &[u8]) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for (ids, entries) in entries_by_commit(output) {
        if entries.is_empty() {
            continue;
        }
        let (onto, from) = match ids.as_str().split_once(' ') {
            Some((onto, from)) => (onto.to_owned().into(), from.to_owned().into()),
            None => (ids, git.empty_tree()?),
        };
        let mut files = Vec::new();
        for entry in entries {
            files.extend(path_named(entry.name).map(|path| FileStep {
                old_path: path.clone(),
                path,
                entries: [entry.old, entry.new],
            }));
        }
        steps.push(Step { from, onto, files });
    }
    Ok(steps)
}
