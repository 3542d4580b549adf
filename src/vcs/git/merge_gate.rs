//! What only the merge gate asks, since it runs in git's hooks and in the shallow clones of CI.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use super::base;
use super::changed_paths::{self, OPTIONS};
use super::listing::path_named;
use super::output::raw_entries;
use super::repository::Git;
use crate::model::{Base, Checkout, CommitId, RelPath};
use crate::vcs::{Keeper, Recorded};

/// Git tells a hook which index it is about to commit. Under `git commit -a` and `git commit PATH`
/// that is a temporary one.
const INDEX_VARIABLE: &str = "GIT_INDEX_FILE";

pub fn being_committed(git: &Git, from: &CommitId) -> Result<Option<Vec<Recorded>>> {
    let Some(index) = named_index(git) else {
        return Ok(None);
    };
    let command = ["diff-index", "--cached", "--raw"];
    let args = [&command[..], &OPTIONS, &[from.as_str(), "--"]].concat();
    let variables = [(INDEX_VARIABLE, index.as_os_str())];
    let output = git.start_unfiltered(&args, &[], &variables)?.output()?;
    let versions = raw_entries(&output).filter_map(|entry| {
        Some(Recorded {
            path: path_named(entry.name)?,
            keeper: Keeper::Index,
            entry: entry.new,
        })
    });
    Ok(Some(versions.collect()))
}

pub fn maybe_changed(git: &Git, checkout: &Checkout, base: &Base) -> Result<Vec<RelPath>> {
    let Some(head) = checkout.commit.as_ref().filter(|_| base::is_shallow(git)) else {
        return Ok(Vec::new());
    };
    // In Jujutsu, two histories that never meet have the empty tree for a base.
    let empty_tree = git.empty_tree()?;
    if base.commit != empty_tree && !base::is_cut_off(git, checkout, base)? {
        return Ok(Vec::new());
    }
    let all = changed_paths::between(git, &empty_tree, head)?;
    Ok(all.paths.into_iter().map(|it| it.path).collect())
}

fn named_index(git: &Git) -> Option<PathBuf> {
    let index = git.root.join(env::var_os(INDEX_VARIABLE)?);
    let folder = index.parent()?.canonicalize().ok()?;
    // A hook may ask about another repository, or about another work tree of this one.
    let is_anothers = folder.join("HEAD").exists() && folder != git.folder.canonicalize().ok()?;
    (index.is_file() && !is_anothers && git.stand_in.is_none()).then_some(index)
}
