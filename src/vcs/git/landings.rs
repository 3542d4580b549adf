//! How far the work of other checkouts has got into one commit. Git is asked about all at once.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::ancestry::Ancestry;
use super::changed_paths::OPTIONS;
use super::listing::path_named;
use super::output::entries_by_commit;
use super::repository::Git;
use crate::model::CommitId;
use crate::vcs::{Landing, OwnCommits};

/// Of each work, only this many of the last commits are looked for.
const MAX_COMMITS: usize = 20;

/// `None` for a work that has no commit, or shares no history with `target`.
pub fn in_commit(
    git: &Git,
    target: &CommitId,
    works: &[OwnCommits],
) -> Result<Vec<Option<Landing>>> {
    let mut tips = BTreeSet::from([target.as_str()]);
    for work in works {
        tips.insert(work.base.as_str());
        tips.extend(newest_first(work).map(CommitId::as_str));
    }
    let ancestry = Ancestry::read(git, &Vec::from_iter(tips))?;
    git.answers().ancestry = ancestry;

    let mut landings = Vec::new();
    for work in works {
        landings.push(landing(git, target, work)?);
    }
    add_unmerged_paths(git, &mut landings)?;
    Ok(landings)
}

fn landing(git: &Git, target: &CommitId, work: &OwnCommits) -> Result<Option<Landing>> {
    let Some(tip) = work.commits.last() else {
        return Ok(None);
    };
    let Some(start) = git.shared_commit(tip, target)? else {
        return Ok(None);
    };
    let mut merged = None;
    for commit in newest_first(work) {
        if git.is_ancestor(commit, target)? && !git.is_ancestor(commit, work.base)? {
            merged = Some(commit.clone());
            break;
        }
    }
    Ok(Some(Landing {
        merged,
        start,
        tip: tip.clone(),
        unmerged_paths: Vec::new(),
    }))
}

fn newest_first<'a>(work: &'a OwnCommits) -> impl Iterator<Item = &'a CommitId> {
    work.commits.iter().rev().take(MAX_COMMITS)
}

fn add_unmerged_paths(git: &Git, landings: &mut [Option<Landing>]) -> Result<()> {
    let mut pairs = String::new();
    for Landing { start, tip, .. } in landings.iter().flatten().filter(|it| it.start != it.tip) {
        pairs += &format!("{tip} {start}\n");
    }
    if pairs.is_empty() {
        return Ok(());
    }
    let command = [&["diff-tree", "--stdin", "-r", "--raw"], &OPTIONS[..]].concat();
    let output = git.run_with_input(&command, pairs.as_bytes())?;
    let by_tip = HashMap::<_, _>::from_iter(entries_by_commit(&output));
    for landing in landings.iter_mut().flatten() {
        let entries = by_tip.get(&landing.tip).into_iter().flatten();
        landing.unmerged_paths = entries.filter_map(|it| path_named(it.name)).collect();
    }
    Ok(())
}
