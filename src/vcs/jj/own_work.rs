//! Which commits are a stack's own work, although the trunk may have them too.

use std::collections::HashSet;

use anyhow::Result;

use super::graph::{Commit, Graph};
use super::lineage::{Version, versions_up_to};
use super::repository::Jj;
use super::revisions;
use crate::model::{ChangeId, Checkout, CommitId};
use crate::vcs::git::intakes::History;
use crate::vcs::git::own_work::commits_made_here;
use crate::vcs::{Intake, Lineage};

/// What came from upstream, as the base moved from the commit `from` to `onto`.
pub fn intakes(
    jj: &Jj,
    checkout: &Checkout,
    from: &CommitId,
    onto: &CommitId,
) -> Result<Vec<Intake>> {
    let graph = jj.graph()?;
    // A base that follows a bookmark is inside the stack, and all that is below it is upstream's.
    if graph.get(onto).is_some_and(|base| !base.is_in_trunk) {
        return Ok(vec![Intake::new(from, onto)]);
    }
    let stack = commits_of(&graph, checkout);
    let landed = graph.trunk_below().take_while(|it| it.id != *from);
    // The commit of a stack that was abandoned is in no graph.
    let abandoned = checkout.commit.iter().filter(|it| graph.get(it).is_none());
    let traced = stack.iter().rev().copied().chain(landed).map(|it| &it.id);
    let versions = versions_up_to(jj, abandoned.chain(traced));
    let made_by_git = match jj.is_colocated {
        true => commits_made_here(&jj.git)?,
        false => HashSet::new(),
    };
    let first_version = |change: &ChangeId| versions.iter().rfind(|it| it.change == *change);
    let is_made_here = |it: &Version| it.operation.is_some() || made_by_git.contains(&it.id);

    // A review learns of its changes only when it is written to, so it may not know them all. The
    // parent that a known change was begun on belongs to the review too, if it was made here.
    let mut own: HashSet<_> = checkout.changes.iter().collect();
    own.extend(stack.iter().map(|it| &it.change));
    let mut pending = Vec::from_iter(own.iter().copied());
    while let Some(change) = pending.pop() {
        if let Some([parent]) = first_version(change).map(|it| &it.parents[..])
            && first_version(parent).is_some_and(is_made_here)
            && own.insert(parent)
        {
            pending.push(parent);
        }
    }
    // A stack that was left may also have gone on from the last change that its review knows.
    if !own.contains(&graph.working_copy().change) {
        for commit in Vec::from_iter(graph.trunk_below()).into_iter().rev() {
            if let Some(first) = first_version(&commit.change).filter(|it| is_made_here(it))
                && first.parents.iter().any(|parent| own.contains(parent))
            {
                own.insert(&commit.change);
            }
        }
    }

    let own_versions = versions.iter().filter(|it| own.contains(&it.change));
    let tips: Vec<_> = own_versions.map(|it| &it.id).collect();
    let history = History::read(&jj.git, from, onto, &tips)?;
    Ok(history.intakes(&tips.into_iter().collect()))
}

/// The commits of each of `owners`, oldest first, with those that were since rewritten.
pub fn commits_of_each(jj: &Jj, owners: &[&Checkout]) -> Result<Vec<Vec<CommitId>>> {
    let graph = jj.graph()?;
    let mut all = match owners.iter().all(|owner| owner.is_stack()) {
        true => vec![Vec::new(); owners.len()],
        false => jj.git.own_commits(owners)?,
    };
    let stacks = Vec::from_iter(owners.iter().map(|owner| commits_of(&graph, owner)));
    // A change may have been rewritten since upstream squashed it.
    let unlanded = Vec::from_iter(stacks.iter().flatten().filter(|it| !it.is_in_trunk));
    let mut earlier = match unlanded.is_empty() {
        true => Vec::new(),
        false => versions_up_to(jj, unlanded.iter().map(|it| &it.id)),
    };
    earlier.retain(|version| graph.get(&version.id).is_none());
    for (stack, commits) in stacks.iter().zip(&mut all) {
        let is_of_stack = |version: &&Version| stack.iter().any(|it| it.change == version.change);
        let versions = earlier.iter().rev().filter(is_of_stack);
        commits.extend(versions.map(|it| it.id.clone()));
        commits.extend(stack.iter().map(|it| it.id.clone()));
    }
    Ok(all)
}

/// The commits of `owner`'s changes, oldest first. A stack that was left also has those on top.
fn commits_of<'a>(graph: &'a Graph, owner: &Checkout) -> Vec<&'a Commit> {
    let is_own = |commit: &&Commit| owner.changes.contains(&commit.change);
    if is_own(&graph.working_copy()) {
        return Vec::from_iter(graph.down_from(graph.working_copy()).into_iter().rev());
    }
    let mut commits = Vec::from_iter(graph.commits().iter().rev().filter(is_own));
    commits.extend(commits.last().map_or(Vec::new(), |it| graph.on_top_of(it)));
    commits
}

/// Whether the working copy went on from `commit`, even if that was then rewritten.
pub fn went_on_from(jj: &Jj, commit: &CommitId) -> Result<bool> {
    let graph = jj.graph()?;
    let Some(found) = revisions::find_one(jj, commit.as_str()) else {
        return Ok(*commit == jj.git.empty_tree()?);
    };
    let is_same = |it: &Commit| it.change == found.change;
    let stack = graph.down_from(graph.working_copy());
    Ok(stack.into_iter().chain(graph.trunk_below()).any(is_same))
}
