//! Which reviews belong to the working copy's stack.

use std::sync::Arc;

use anyhow::Result;

use super::graph::{Commit, Graph, TRUNK_NAMES, is_root};
use super::repository::Jj;
use crate::model::{Base, Checkout};
use crate::vcs::{BranchHistory, Branches, Checkouts};

pub fn checkout(jj: &Jj) -> Result<Checkout> {
    let graph = jj.graph()?;
    let working_copy = graph.working_copy();
    // With no trunk, nothing tells the stack from the history that every other stack shares.
    let own = match graph.trunk_name() {
        Some(_) => graph.down_from(working_copy),
        None => vec![working_copy],
    };
    let head = jj.stand_in.as_ref().unwrap_or(graph.head());
    Ok(Checkout {
        worktree: jj.worktree(),
        branch: graph.bookmark_near(working_copy),
        commit: Some(head.clone()).filter(|head| !is_root(head)),
        changes: own.iter().rev().map(|it| it.change.clone()).collect(),
    })
}

pub struct Stacks {
    graph: Arc<Graph>,
    checkout: Checkout,
    bookmarks: Branches,
}

impl Stacks {
    pub fn read(jj: &Jj) -> Result<Stacks> {
        let graph = jj.graph()?;
        let names = graph.commits().iter().flat_map(Commit::names);
        Ok(Stacks {
            checkout: checkout(jj)?,
            bookmarks: names.map(String::from).collect(),
            graph,
        })
    }
}

impl BranchHistory for Stacks {
    fn checkout(&self) -> &Checkout {
        &self.checkout
    }

    fn branches(&self) -> &Branches {
        &self.bookmarks
    }

    /// A stack keeps its changes wherever it goes, so only its name has to follow.
    fn follow(&self, owner: &mut Checkout, _base: &mut Option<Base>, _may_fork: bool) {
        let is_own = |it: &&Commit| !it.is_in_trunk && owner.changes.contains(&it.change);
        if let Some(newest) = self.graph.commits().iter().find(is_own) {
            owner.branch = if self.is_here(owner) {
                self.checkout.branch.clone()
            } else {
                self.graph.bookmark_near(newest)
            };
        }
    }

    fn is_here(&self, owner: &Checkout) -> bool {
        let mut stack = self.graph.stack().into_iter();
        if owner.is_stack() {
            return stack.any(|commit| owner.changes.contains(&commit.change));
        }
        // It was stored through git, which knows only a branch and a commit.
        match owner.branch.as_deref() {
            Some(branch) if !TRUNK_NAMES.contains(&branch) => {
                stack.any(|commit| commit.names().any(|name| name == branch))
            }
            _ => stack.any(|commit| owner.commit.as_ref() == Some(&commit.id)),
        }
    }
}
