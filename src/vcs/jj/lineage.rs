//! Whether the working copy's stack carries on a review's work, although it has none of its
//! changes.
//!
//! That is asked only where the stack has no review, since it reads the operation log. History
//! that cannot be read, such as after `jj op abandon`, counts as none.

use serde::Deserialize;

use super::graph::{Commit, Graph, TRUNK_NAMES};
use super::repository::Jj;
use super::{colocation, revisions};
use crate::model::{Base, ChangeId, Checkout};
use crate::vcs::Vcs;

/// A change is squashed into one near the working copy, and a history takes time to read.
const MAX_CHANGES_TRACED: usize = 50;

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
        let landed = &trunk[..=depth];
        return (is_same_workspace && went_on_from(jj, graph, landed)).then(|| changes(landed));
    }
    // Its changes were squashed into others.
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
            && went_on_from(jj, graph, fork)
        {
            return Some(changes(fork));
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
    // Its branch is still a bookmark, so the review belongs to that bookmark's stack.
    let has_branch = |it: &Commit| !it.is_in_trunk && it.names().any(|name| Some(name) == branch);
    if graph.commits().iter().any(has_branch) {
        return None;
    }

    // Its commit is in this stack, or was squashed into it.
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

    // Its work stood right on the trunk, where nothing says which stack it has become.
    let trunk: Vec<_> = graph.trunk_below().collect();
    let is_at_fork = trunk.first().is_some_and(|fork| is_its_commit(fork));
    let had_no_commit = branch.is_none() && *commit == base.commit;
    if !is_same_workspace || !(is_on_trunk || is_at_fork || had_no_commit) {
        return None;
    }
    if !is_on_trunk || !trunk.iter().any(|it| it.id == base.commit) {
        return Some(Vec::new());
    }
    // The trunk's commits above the base are its own, until they are pushed.
    let is_own = |it: &&Commit| !it.is_pushed && it.id != base.commit;
    let landed = trunk.into_iter().take_while(is_own);
    Some(landed.map(|it| it.change.clone()).collect())
}

/// Whether the stack, and each of `landed` but the last, was begun while working on the commit
/// below it. `jj commit` and `jj squash` begin a change in that way, and `jj new main` does not.
fn went_on_from(jj: &Jj, graph: &Graph, landed: &[&Commit]) -> bool {
    let stack = graph.down_from(graph.working_copy());
    let mut child = stack[stack.len() - 1];
    let mut child_versions = versions_of(jj, &[child]);
    for &parent in landed {
        let parent_versions = versions_of(jj, &[parent]);
        let first = child_versions.iter().rfind(|it| it.change == child.change);
        let Some(begun_by) = first.and_then(|it| it.operation.as_ref()) else {
            return false;
        };
        let was_rewritten = |it: &Version| it.operation.as_ref() == Some(begun_by);
        let was_working_copy = || {
            let before = revisions::find_one(jj, &format!("at_operation({begun_by}-, @)"));
            before.is_some_and(|it| it.change == parent.change)
        };
        if !parent_versions.iter().any(was_rewritten) && !was_working_copy() {
            return false;
        }
        (child, child_versions) = (parent, parent_versions);
    }
    true
}

/// A commit as it once was, or one that was squashed into it.
#[derive(Deserialize)]
struct Version {
    change: ChangeId,
    /// The operation that made it. `None` for a commit that came from git.
    operation: Option<String>,
}

/// Newest first.
fn versions_of(jj: &Jj, commits: &[&Commit]) -> Vec<Version> {
    let traced = commits.iter().take(MAX_CHANGES_TRACED);
    let ids: Vec<_> = traced.map(|commit| commit.id.as_str()).collect();
    let fields = [
        "json(self.commit().change_id())",
        r#"if(self.operation(), json(self.operation().id()), "null")"#,
    ];
    let command = ["evolog", "--no-graph", "-r", &ids.join("|")];
    jj.rows(&command, &fields).unwrap_or_default()
}

fn changes(commits: &[&Commit]) -> Vec<ChangeId> {
    commits.iter().map(|it| it.change.clone()).collect()
}
