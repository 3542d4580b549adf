//! Which commits are a stack's own work, although the trunk may have them too.

use std::collections::HashSet;

use anyhow::Result;

use super::graph::Commit;
use super::lineage::versions_of;
use super::repository::Jj;
use super::revisions;
use crate::model::{ChangeId, Checkout, CommitId};
use crate::vcs::Intake;
use crate::vcs::git::intakes::History;
use crate::vcs::git::own_work::commits_made_here;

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
    let mut traced = graph.down_from(graph.working_copy());
    traced.extend(graph.trunk_below().take_while(|it| it.id != *from));
    let versions = versions_of(jj, &traced);
    let made_by_git = match jj.is_colocated {
        true => commits_made_here(&jj.git)?,
        false => HashSet::new(),
    };
    let first_version = |change: &ChangeId| versions.iter().rfind(|it| it.change == *change);

    // A review learns of its changes only when it is written to. So a change is its own too if it
    // was made here, and one of its own was begun on it.
    let mut own: HashSet<_> = checkout.changes.iter().collect();
    let mut pending = Vec::from_iter(&checkout.changes);
    while let Some(change) = pending.pop() {
        if let Some([parent]) = first_version(change).map(|it| &it.parents[..])
            && let Some(first) = first_version(parent)
            && (first.operation.is_some() || made_by_git.contains(&first.id))
            && own.insert(parent)
        {
            pending.push(parent);
        }
    }

    let own_versions = versions.iter().filter(|it| own.contains(&it.change));
    let tips: Vec<_> = own_versions.map(|it| &it.id).collect();
    let history = History::read(&jj.git, from, onto, &tips)?;
    Ok(history.intakes(&tips.into_iter().collect()))
}

/// Whether the working copy went on from `commit`, even if that was then rewritten.
pub fn went_on_from(jj: &Jj, commit: &CommitId) -> Result<bool> {
    let graph = jj.graph()?;
    let Some(found) = revisions::find_one(jj, commit.as_str()) else {
        return Ok(*commit == jj.git.empty_tree()?);
    };
    let is_it = |it: &Commit| it.change == found.change;
    let stack = graph.down_from(graph.working_copy());
    Ok(stack.into_iter().chain(graph.trunk_below()).any(is_it))
}
