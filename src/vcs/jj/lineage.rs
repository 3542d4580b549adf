//! Whether the working copy's stack carries on a review's work, although it has none of its
//! changes.
//!
//! That is asked only where the stack has no review, since it reads the operation log. History
//! that cannot be read, such as after `jj op abandon`, counts as none.

use serde::Deserialize;

use super::graph::{Commit, Graph, TRUNK_NAMES};
use super::repository::Jj;
use super::{colocation, revisions};
use crate::model::{Base, ChangeId, Checkout, CommitId};
use crate::vcs::Checkouts;

/// A change is squashed into one near the working copy, and a history takes time to read.
const MAX_CHANGES_TRACED: usize = 100;

/// `None` if the work is not here. Otherwise, the changes of the trunk that are the review's own.
pub fn inherited(
    jj: &Jj,
    graph: &Graph,
    owner: &Checkout,
    base: Option<&Base>,
) -> Option<Vec<ChangeId>> {
    if !owner.is_stack() {
        return stored_without_jj(jj, graph, owner, base);
    }
    let is_own = |commit: &Commit| owner.changes.contains(&commit.change);
    let is_same_workspace = owner.worktree == jj.worktree();
    let trunk: Vec<_> = graph.trunk_below().collect();

    // The trunk was moved onto the work, and the user went on from there.
    if let Some(depth) = trunk.iter().position(|commit| is_own(commit)) {
        return is_same_workspace.then(|| went_on_from(jj, graph, &trunk[..=depth]))?;
    }
    // The review's changes were squashed into others.
    if !graph.commits().iter().any(is_own) {
        let took_it_in = |commits: &[&Commit]| {
            let versions = versions_of(jj, commits);
            versions.iter().any(|it| owner.changes.contains(&it.change))
        };
        if took_it_in(&graph.stack()) {
            return Some(Vec::new());
        }
        if let Some(fork) = trunk.get(..1)
            && is_same_workspace
            && took_it_in(fork)
            && let Some(landed) = went_on_from(jj, graph, fork)
        {
            return Some(landed);
        }
    }
    if !is_same_workspace {
        return None;
    }
    colocation::committed_by_git(jj, graph, owner)
}

/// Finds a review that was stored through git, or where no repository was seen at all.
fn stored_without_jj(
    jj: &Jj,
    graph: &Graph,
    owner: &Checkout,
    base: Option<&Base>,
) -> Option<Vec<ChangeId>> {
    let is_same_workspace = owner.worktree == jj.worktree();
    let (Some(commit), Some(base)) = (&owner.commit, base) else {
        return (is_same_workspace || owner.worktree.is_empty()).then(Vec::new);
    };
    let branch = owner.branch.as_deref();
    let is_on_trunk = branch.is_some_and(|name| TRUNK_NAMES.contains(&name));
    // The review's branch is still a bookmark, so the review belongs to that bookmark's stack.
    let has_branch = |it: &Commit| !it.is_in_trunk && it.names().any(|name| Some(name) == branch);
    if graph.commits().iter().any(has_branch) {
        return None;
    }

    // The review's commit is in this stack, or was squashed into it.
    let change = revisions::find_one(jj, commit.as_str()).map(|found| found.change);
    let is_its_commit = |it: &Commit| Some(&it.change) == change.as_ref();
    let stack = graph.stack();
    let was_squashed_here = || {
        let is_its_version = |it: &Version| Some(&it.change) == change.as_ref();
        !graph.commits().iter().any(is_its_commit)
            && versions_of(jj, &stack).iter().any(is_its_version)
    };
    if stack.iter().copied().any(is_its_commit) || was_squashed_here() {
        return Some(Vec::new());
    }

    // The review's work stood right on the trunk, where nothing says which stack it has become.
    let trunk: Vec<_> = graph.trunk_below().collect();
    let is_at_fork = trunk.first().is_some_and(|fork| is_its_commit(fork));
    let had_no_commit = branch.is_none() && *commit == base.commit;
    if !is_same_workspace || !(is_on_trunk || is_at_fork || had_no_commit) {
        return None;
    }
    if !is_on_trunk || !trunk.iter().any(|it| it.id == base.commit) {
        return Some(Vec::new());
    }
    // The trunk's commits above the base are the review's own, until they are pushed.
    let is_own = |it: &&Commit| !it.is_pushed && it.id != base.commit;
    let landed = trunk.into_iter().take_while(is_own);
    Some(landed.map(|it| it.change.clone()).collect())
}

/// The changes of `trunk` that lead from the stack down to the last of them, if each was begun
/// while working on the next. `jj commit` and `jj squash` begin a change in that way, and
/// `jj new main` does not. A rebase may have put other people's commits in between.
fn went_on_from(jj: &Jj, graph: &Graph, trunk: &[&Commit]) -> Option<Vec<ChangeId>> {
    let bottom = *graph.down_from(graph.working_copy()).last()?;
    let versions = versions_of(jj, &[&[bottom], trunk].concat());
    let mut landed = Vec::new();
    let (mut child, mut below) = (bottom, trunk);
    while !below.is_empty() {
        let first = versions.iter().rfind(|it| it.change == child.change)?;
        let begun_by = first.operation.as_ref()?;
        let was_rewritten = |commit: &&Commit| {
            let mut own = versions.iter().filter(|it| it.change == commit.change);
            own.any(|it| it.operation.as_ref() == Some(begun_by))
        };
        let depth = below.iter().position(was_rewritten).or_else(|| {
            let before = revisions::find_one(jj, &format!("at_operation({begun_by}-, @)"))?;
            below.iter().position(|it| it.change == before.change)
        })?;
        (child, below) = (below[depth], &below[depth + 1..]);
        landed.push(child.change.clone());
    }
    Some(landed)
}

/// A commit as it once was, or one that was squashed into it.
#[derive(Deserialize)]
pub struct Version {
    pub id: CommitId,
    pub change: ChangeId,
    pub parents: Vec<ChangeId>,
    /// The operation that made it. `None` for a commit that came from git.
    pub operation: Option<String>,
}

/// Newest first.
fn versions_of(jj: &Jj, commits: &[&Commit]) -> Vec<Version> {
    versions_up_to(jj, commits.iter().map(|commit| &commit.id))
}

/// The same, for commits that need not be in the graph.
pub fn versions_up_to<'a>(jj: &Jj, ids: impl Iterator<Item = &'a CommitId>) -> Vec<Version> {
    let ids: Vec<_> = ids.take(MAX_CHANGES_TRACED).map(CommitId::as_str).collect();
    let fields = [
        "json(self.commit().commit_id())",
        "json(self.commit().change_id())",
        "json(self.commit().parents().map(|parent| parent.change_id()))",
        r#"if(self.operation(), json(self.operation().id()), "null")"#,
    ];
    let command = ["evolog", "--no-graph", "-r", &ids.join("|")];
    jj.rows(&command, &fields).unwrap_or_default()
}
