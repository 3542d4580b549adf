//! How far the work of other checkouts has got into one commit. Git is asked about all at once.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::ancestry::Ancestry;
use super::changed_paths::OPTIONS;
use super::contents::{TreeEntry, tree_entries};
use super::listing::path_named;
use super::output::{RawEntry, entries_by_commit};
use super::partial_clone::if_fetched;
use super::repository::Git;
use super::superseded::all_versions;
use crate::model::{CommitId, RelPath};
use crate::vcs::{Keeper, Landing, OwnCommits};

/// Of each work, only this many of the last commits are looked for.
const MAX_COMMITS: usize = 20;

/// A squash brings all of a commit's files, so a few are enough to tell.
const MAX_SAMPLED_FILES: usize = 8;

/// For each work in turn, its last commit and then the earlier ones that `target` may have.
///
/// The work may have gone on since it was squashed, or even undone all that was squashed.
pub fn in_commit(git: &Git, target: &CommitId, works: &[OwnCommits]) -> Result<Vec<Landing>> {
    let mut tips = BTreeSet::from([target.as_str()]);
    for work in works {
        tips.insert(work.base.as_str());
        tips.extend(newest_first(work).map(CommitId::as_str));
    }
    let ancestry = Ancestry::read(git, &Vec::from_iter(tips))?;
    git.answers().ancestry = ancestry;

    let mut landings = Vec::new();
    for (index, work) in works.iter().enumerate() {
        for tip in newest_first(work) {
            let Some(start) = git.shared_commit(tip, target)? else {
                continue;
            };
            let is_merged = start == *tip && !git.is_ancestor(tip, work.base)?;
            landings.push(Landing {
                work: index,
                tip: tip.clone(),
                is_there: is_merged,
                start,
                unmerged_paths: Vec::new(),
            });
            if is_merged {
                break;
            }
        }
    }
    compare_files(git, target, landings)
}

fn newest_first<'a>(work: &'a OwnCommits) -> impl Iterator<Item = &'a CommitId> {
    work.commits.iter().rev().take(MAX_COMMITS)
}

/// Goes by the files' ids, which also tell of a binary file, a mode and white space. An earlier
/// commit is dropped if `target` has left most of its files alone.
fn compare_files(git: &Git, target: &CommitId, landings: Vec<Landing>) -> Result<Vec<Landing>> {
    let mut pairs = String::new();
    for Landing { start, tip, .. } in landings.iter().filter(|it| it.start != it.tip) {
        pairs += &format!("{tip} {start}\n");
    }
    if pairs.is_empty() {
        return Ok(landings);
    }
    let command = [&["diff-tree", "--stdin", "-r", "--raw"], &OPTIONS[..]].concat();
    let output = git.run_with_input(&command, pairs.as_bytes())?;
    let by_tip = HashMap::<_, _>::from_iter(entries_by_commit(&output));
    let sampled = by_tip.values().flat_map(|entries| sample(entries));
    let paths = Vec::from_iter(sampled.map(|(path, _)| path));
    let in_target = tree_entries(git, target, &Vec::from_iter(&paths))?;
    let in_target: HashMap<_, Option<TreeEntry>> = paths.into_iter().zip(in_target).collect();

    let mut kept = Vec::<Landing>::new();
    let mut rewritten = Vec::new();
    for mut landing in landings {
        let entries = by_tip.get(&landing.tip).map_or(&[][..], Vec::as_slice);
        let (mut all, mut changed, mut copied) = (0, 0, 0);
        for (path, entry) in sample(entries) {
            all += 1;
            changed += usize::from(in_target[&path] != entry.old);
            copied += usize::from(in_target[&path] == entry.new);
        }
        landing.is_there |= copied > 0 && changed == all;
        landing.unmerged_paths = entries.iter().flat_map(|it| path_named(it.name)).collect();
        let is_last_commit = kept.last().is_none_or(|it| it.work != landing.work);
        // A new file that `target` lacks may have been renamed there.
        let has_new_file = sample(entries).any(|(_, entry)| entry.old.is_none());
        if is_last_commit || 2 * changed >= all || (has_new_file && landing.start != *target) {
            if !landing.is_there && all > 0 && changed == all {
                rewritten.push((kept.len(), entries));
            }
            kept.push(landing);
        }
    }
    find_in_history(git, target, &mut kept, &rewritten)?;
    Ok(kept)
}

/// Upstream may have rewritten a squash since, and then only an earlier commit has its files.
/// `rewritten` has the index and the files of each landing that this may have happened to.
fn find_in_history(
    git: &Git,
    target: &CommitId,
    landings: &mut [Landing],
    rewritten: &[(usize, &[RawEntry])],
) -> Result<()> {
    let mut oldest = target.clone();
    for (index, _) in rewritten {
        let start = &landings[*index].start;
        oldest = git.shared_commit(&oldest, start)?.unwrap_or(oldest);
    }
    if oldest == *target {
        return Ok(());
    }
    let versions = if_fetched(git, all_versions(git, &oldest, &[target.as_str()]))?;
    for (index, entries) in rewritten {
        let landing = &mut landings[*index];
        for (path, entry) in sample(entries) {
            for version in &versions {
                if let Keeper::History(commit) = &version.keeper
                    && (&version.path, &version.entry) == (&path, &entry.new)
                {
                    landing.is_there |= !git.is_ancestor(commit, &landing.start)?;
                }
            }
        }
    }
    Ok(())
}

fn sample<'a>(entries: &'a [RawEntry]) -> impl Iterator<Item = (RelPath, &'a RawEntry<'a>)> {
    let named = entries
        .iter()
        .flat_map(|it| Some((path_named(it.name)?, it)));
    named.take(MAX_SAMPLED_FILES)
}
