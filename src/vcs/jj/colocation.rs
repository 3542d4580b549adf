//! Living with git in one work tree, where an agent often runs git although its user runs jj.

use super::graph::{Commit, Graph};
use super::operations::{self, Operation};
use super::repository::Jj;
use super::revisions;
use crate::model::{ChangeId, Checkout};
use crate::vcs::git::reflog::{self, ReflogEntry};

/// How many of HEAD's moves are searched.
const MAX_STEPS: usize = 500;

/// Reflogs count in seconds, so a few imports may each seem to be the one after a commit.
const MAX_IMPORTS_TRIED: usize = 3;

/// Whether git has switched, pulled or rebased since jj last ran. Jj's working copy is then out of
/// date, and importing the move would be a write. A commit does not count, as it leaves the files.
pub fn is_git_ahead(jj: &Jj) -> bool {
    let log = reflog::of_head(&jj.git, MAX_STEPS).unwrap_or_default();
    let Some(last_move) = log.iter().rposition(|entry| !entry.is_commit()) else {
        return false;
    };
    if log[last_move].is_export_from_jj() {
        return false;
    }
    let since = &log[last_move..];
    let has_seen_it = |graph: &Graph| since.iter().any(|entry| entry.commit == *graph.head());
    jj.graph().is_ok_and(|graph| !has_seen_it(&graph))
}

/// After `git commit`, jj leaves the working-copy change behind and begins another on the new HEAD.
/// If the change left behind is one of `owner`'s, this gives the changes that git's commits became.
pub fn committed_by_git(jj: &Jj, graph: &Graph, owner: &Checkout) -> Option<Vec<ChangeId>> {
    if !jj.is_colocated {
        return None;
    }
    let log = reflog::of_head(&jj.git, MAX_STEPS).ok()?;
    let as_imported = |entry: &ReflogEntry| {
        let change = change_of_git_commit(entry.commit.as_str());
        let is_same = |it: &&Commit| it.id == entry.commit || Some(&it.change) == change.as_ref();
        graph.commits().iter().find(is_same)
    };

    // The owner was last seen with HEAD at its commit, and git's commits follow on from there.
    let is_start = |pair: &[ReflogEntry]| {
        Some(&pair[0].commit) == owner.commit.as_ref() && pair[1].is_commit()
    };
    let start = log.windows(2).rposition(is_start)? + 1;
    let commits = log[start..].iter().take_while(|entry| entry.is_commit());
    let made: Vec<_> = commits.filter_map(as_imported).collect();

    // One of them must be in the working copy's stack, or right below it.
    let mut here = graph.stack().into_iter().chain(graph.trunk_below().take(1));
    if !here.any(|commit| made.iter().any(|it| it.id == commit.id)) {
        return None;
    }

    // The working copy must have been one of the owner's changes when jj imported them.
    let left_owner = |import: &Operation| {
        let before = revisions::find_one(jj, &format!("at_operation({}-, @)", import.id));
        before.is_some_and(|it| owner.changes.contains(&it.change))
    };
    let mut imports = operations::since(jj, log[start].time);
    imports.retain(|it| it.description == "import git head");
    let was_owners = imports.iter().take(MAX_IMPORTS_TRIED).any(left_owner);
    was_owners.then(|| made.iter().map(|it| it.change.clone()).collect())
}

/// The id that jj gives a commit made by git: the last 128 bits of the commit's id, backwards, in
/// the digits `z` to `k`. Unlike the commit's id, it outlasts a rebase.
fn change_of_git_commit(commit: &str) -> Option<ChangeId> {
    let bits = u128::from_str_radix(commit.get(commit.len().checked_sub(32)?..)?, 16).ok()?;
    let digits = format!("{:032x}", bits.reverse_bits());
    let letter = |digit: char| Some(char::from(b'z' - digit.to_digit(16)? as u8));
    let letters: Option<String> = digits.chars().map(letter).collect();
    letters.map(ChangeId::from)
}
