//! The commits around the working copy, from one `jj log`, and the stacks that they form.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::repository::quoted;
use crate::model::{ChangeId, CommitId};

/// `trunk()` knows only remote bookmarks. These local ones count too, since a stack may start
/// there.
pub const TRUNK_NAMES: [&str; 3] = ["main", "master", "trunk"];

/// With no trunk a stack goes back to the first commit, and only recent ones matter.
const MAX_STACK_DEPTH: usize = 1000;

/// How far down the trunk a review's own changes are looked for, once they have landed.
const MAX_LANDED: usize = 50;

/// It is read from an array, so its fields must stay in the order of the templates in [`query`].
#[derive(Deserialize)]
pub struct Commit {
    pub id: CommitId,
    pub change: ChangeId,
    pub parents: Vec<CommitId>,
    pub bookmarks: Vec<String>,
    remote_bookmarks: Vec<RemoteBookmark>,
    pub is_described: bool,
    is_working_copy: bool,
    /// Also of another workspace.
    is_checked_out: bool,
    pub is_in_trunk: bool,
    is_trunk_tip: bool,
    /// The working copy's stack leaves the trunk here.
    is_fork: bool,
    /// It is in the trunk of a remote.
    pub is_pushed: bool,
}

#[derive(Deserialize)]
struct RemoteBookmark {
    name: String,
    remote: String,
}

/// The revset of a graph's commits, and a template for each field of a [`Commit`]. `here` is the
/// revset of the working copy.
pub fn query(here: &str) -> (String, Vec<String>) {
    let local = TRUNK_NAMES.map(|name| format!("bookmarks(exact:{})", quoted(name)));
    let trunk = format!("(present(trunk()) | {})", local.join(" | "));
    let fork = format!("heads(::{here}- & ::{trunk})");
    let tips = format!("{here} | working_copies() | (visible_heads() & mutable())");
    let stacks = format!("(ancestors({tips}, {MAX_STACK_DEPTH}) ~ ::{trunk})");
    let landed = format!("ancestors({fork}, {MAX_LANDED})");
    let is_in = |revset: &str| format!("self.contained_in({})", quoted(revset));
    let fields = vec![
        "json(self.commit_id())".into(),
        "json(self.change_id())".into(),
        "json(self.parents().map(|parent| parent.commit_id()))".into(),
        "json(self.local_bookmarks().map(|bookmark| bookmark.name()))".into(),
        "json(self.remote_bookmarks())".into(),
        r#"if(self.description(), "true", "false")"#.into(),
        is_in(here),                  // is_working_copy
        is_in("working_copies()"),    // is_checked_out
        is_in(&format!("::{trunk}")), // is_in_trunk
        is_in(&trunk),                // is_trunk_tip
        is_in(&fork),                 // is_fork
        is_in("::present(trunk())"),  // is_pushed
    ];
    let revset = format!("{here} | {stacks} | {landed} | {trunk} | bookmarks()");
    (revset, fields)
}

pub struct Graph {
    /// Children come before their parents.
    commits: Vec<Commit>,
    positions: HashMap<CommitId, usize>,
    working_copy: usize,
}

impl Graph {
    pub fn new(commits: Vec<Commit>) -> Result<Graph> {
        let working_copy = commits.iter().position(|commit| commit.is_working_copy);
        let ids = commits.iter().map(|commit| commit.id.clone());
        Ok(Graph {
            working_copy: working_copy.context("jj gave no working-copy commit")?,
            positions: ids.zip(0..).collect(),
            commits,
        })
    }

    pub fn commits(&self) -> &[Commit] {
        &self.commits
    }

    pub fn get(&self, id: &CommitId) -> Option<&Commit> {
        Some(&self.commits[*self.positions.get(id)?])
    }

    pub fn working_copy(&self) -> &Commit {
        &self.commits[self.working_copy]
    }

    /// The working copy's first parent, which is git's HEAD in a colocated repository.
    pub fn head(&self) -> &CommitId {
        &self.working_copy().parents[0]
    }

    /// `None` if the repository has no trunk.
    pub fn trunk_name(&self) -> Option<&str> {
        let is_tip = |commit: &&Commit| commit.is_trunk_tip && !is_root(&commit.id);
        let tips: Vec<_> = self.commits.iter().filter(is_tip).collect();
        let names = || tips.iter().flat_map(|tip| tip.names());
        let usual = names().find(|name| TRUNK_NAMES.contains(name));
        let unnamed = tips.first().map(|_| "trunk()");
        usual.or_else(|| names().next()).or(unnamed)
    }

    /// The trunk below the working copy, by first parents. It starts where the stack leaves it.
    pub fn trunk_below(&self) -> impl Iterator<Item = &Commit> {
        let fork = self.commits.iter().find(|commit| commit.is_fork);
        let fork = fork.filter(|_| self.trunk_name().is_some());
        std::iter::successors(fork, |commit| self.get(commit.parents.first()?))
    }

    /// The same by all parents, with children before their parents.
    pub fn whole_trunk_below(&self) -> Vec<&Commit> {
        let mut wanted = HashSet::<_>::from_iter(self.trunk_below().take(1).map(|it| &it.id));
        let mut found = Vec::new();
        for commit in &self.commits {
            if wanted.contains(&commit.id) {
                wanted.extend(&commit.parents);
                found.push(commit);
            }
        }
        found
    }

    /// `tip` and its ancestors down to the trunk, nearest first.
    pub fn down_from<'a>(&'a self, tip: &'a Commit) -> Vec<&'a Commit> {
        let mut found = vec![tip];
        let mut wanted: HashSet<_> = tip.parents.iter().collect();
        for commit in &self.commits[self.positions[&tip.id]..] {
            if !commit.is_in_trunk && wanted.contains(&commit.id) {
                wanted.extend(&commit.parents);
                found.push(commit);
            }
        }
        found
    }

    /// The commits that descend from `bottom`, nearest first. A merge is left out, since it would
    /// make one stack of all those that it joins.
    pub fn on_top_of<'a>(&'a self, bottom: &'a Commit) -> Vec<&'a Commit> {
        let mut found = Vec::new();
        if bottom.is_in_trunk {
            return found;
        }
        let mut reached = HashSet::from([&bottom.id]);
        for commit in self.commits[..self.positions[&bottom.id]].iter().rev() {
            if matches!(&commit.parents[..], [parent] if reached.contains(parent)) {
                reached.insert(&commit.id);
                found.push(commit);
            }
        }
        found
    }

    /// Those of the commits on top of the working copy that have none on top of them. After
    /// `jj new @-`, those on top of its parent count too, unless a workspace is at work there.
    pub fn heads_above(&self) -> Vec<&Commit> {
        let working_copy = self.working_copy();
        let own = self.on_top_of(working_copy);
        let mut above = own.clone();
        if let Some(parent) = self.get(self.head()).filter(|_| !working_copy.is_described) {
            above.extend(self.on_top_of(parent));
        }
        let parents: HashSet<_> = above.iter().flat_map(|commit| &commit.parents).collect();
        let mut heads = HashSet::new();
        above.retain(|commit| {
            let is_anothers = commit.is_checked_out && !own.iter().any(|it| it.id == commit.id);
            !parents.contains(&commit.id) && !is_anothers && heads.insert(&commit.id)
        });
        above
    }

    pub fn stack_of<'a>(&'a self, middle: &'a Commit) -> Vec<&'a Commit> {
        [self.down_from(middle), self.on_top_of(middle)].concat()
    }

    /// The working copy's stack.
    pub fn stack(&self) -> Vec<&Commit> {
        self.stack_of(self.working_copy())
    }

    /// The nearest bookmark in the stack of `commit`.
    pub fn bookmark_near(&self, commit: &Commit) -> Option<String> {
        let stack = self.stack_of(commit);
        let mut names = stack.iter().flat_map(|commit| commit.names());
        names.next().map(String::from)
    }
}

impl Commit {
    /// Its bookmarks, the local ones first. The remote `git` only mirrors those.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let remote = self.remote_bookmarks.iter().filter(|it| it.remote != "git");
        let names = self.bookmarks.iter().chain(remote.map(|it| &it.name));
        names.map(String::as_str)
    }
}

/// Every history begins with this commit, which has no files and which git does not have.
pub fn is_root(commit: &CommitId) -> bool {
    commit.as_str().bytes().all(|digit| digit == b'0')
}
