//! From a user's words to a commit. A revset is tried first, and then git's way of naming one.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;
use serde::Deserialize;

use super::graph::is_root;
use super::repository::Jj;
use crate::model::{ChangeId, CommitId};

/// A commit that may be outside the graph, or no longer visible.
#[derive(Deserialize)]
pub struct Found {
    pub id: CommitId,
    pub change: ChangeId,
    pub parents: Vec<CommitId>,
}

pub fn resolve(jj: &Jj, revision: &str) -> Result<Option<CommitId>> {
    // As a revset, `main~1` would be `main` without the commit whose id begins with 1.
    static GIT_SUFFIX: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^([^~^]+)((?:[~^]\d*)+)$").expect("it is well formed"));
    // This fails if jj cannot run at all, so a later failure is the revision's.
    let graph = jj.graph()?;
    if let Some(parts) = GIT_SUFFIX.captures(revision) {
        return match resolve(jj, &parts[1])? {
            Some(start) => jj.git.resolve(&format!("{start}{}", &parts[2])),
            None => Ok(None),
        };
    }
    if revision == "HEAD" && !jj.is_colocated {
        return in_git(jj, graph.head()).map(Some);
    }
    match find(jj, revision).as_deref() {
        Ok([]) => Ok(None),
        Ok([only]) => in_git(jj, &only.id).map(Some),
        Ok(_) => bail!("{revision:?} names more than one commit"),
        Err(_) => jj.git.resolve(revision),
    }
}

/// The newest two commits of a revset, which is enough to tell whether it has just one.
pub fn find(jj: &Jj, revset: &str) -> Result<Vec<Found>> {
    let fields = [
        "json(self.commit_id())",
        "json(self.change_id())",
        "json(self.parents().map(|parent| parent.commit_id()))",
    ];
    let revisions = format!("--revisions={revset}");
    jj.rows(&["log", "--no-graph", "--limit=2", &revisions], &fields)
}

/// `None` if jj does not know the commit, or cannot evaluate the revset.
pub fn find_one(jj: &Jj, revset: &str) -> Option<Found> {
    find(jj, revset).ok()?.into_iter().next()
}

/// The id under which git can read a commit. The empty tree stands in for the root.
pub fn in_git(jj: &Jj, commit: &CommitId) -> Result<CommitId> {
    if is_root(commit) {
        return jj.git.empty_tree();
    }
    Ok(commit.clone())
}
