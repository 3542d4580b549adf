//! Which of a repository's reviews belong to what is checked out here.

use anyhow::Result;

use super::context::Context;
use crate::model::Checkout;
use crate::store::{ReviewRecord, Store, Writer};
use crate::vcs::BranchHistory;

/// The stored reviews, after following branch renames and forks.
pub struct ReviewIndex<'a> {
    /// Oldest first.
    pub all: Vec<ReviewRecord>,
    /// The checkout that the caller began on, if it has been left. It stands in for the real one.
    pub left: Option<Checkout>,
    /// `None` outside a repository, where every review belongs to the folder.
    history: Option<Box<dyn BranchHistory + 'a>>,
}

impl<'a> ReviewIndex<'a> {
    pub fn read(context: &'a Context, store: &Store) -> Result<ReviewIndex<'a>> {
        let mut all = store.reviews()?;
        let Some(vcs) = context.workspace.vcs() else {
            return Ok(ReviewIndex {
                all,
                left: None,
                history: None,
            });
        };
        let history = vcs.branch_history(store.known_branches()?)?;
        for record in &mut all {
            // Once the agent has had a round, a new branch is new work.
            let may_fork = record.rounds == 0;
            if let Some(fork) = history.follow(&mut record.owner, may_fork)
                && let Some(base) = &mut record.base
            {
                // Commits made before the fork are on the default branch too. Recording the fork
                // keeps them from advancing the base.
                base.fork = Some(fork);
            }
        }
        let origin = context.caller.origin.as_ref();
        let left = origin.and_then(|origin| origin.left_checkout(&all, &*history));
        let history = Some(history);
        Ok(ReviewIndex { all, left, history })
    }

    pub fn checkout(&self) -> Option<&Checkout> {
        self.left
            .as_ref()
            .or(Some(self.history.as_ref()?.checkout()))
    }

    /// The open review of this checkout.
    pub fn current(&self) -> Option<&ReviewRecord> {
        let mut newest_first = self.all.iter().rev();
        newest_first.find(|record| record.closed_at.is_none() && self.is_here(record))
    }

    /// The closed reviews of this checkout, oldest first.
    pub fn closed(&self) -> Vec<ReviewRecord> {
        let closed = self.all.iter().filter(|record| record.closed_at.is_some());
        closed.filter(|it| self.is_here(it)).cloned().collect()
    }

    /// Makes the moves that were found permanent, since the history that shows them expires.
    pub fn save(&self, writer: &Writer) -> Result<()> {
        let Some(history) = &self.history else {
            return Ok(());
        };
        for (followed, stored) in self.all.iter().zip(writer.reviews()?) {
            if *followed != stored {
                writer.save_review(followed)?;
            }
        }
        writer.set_known_branches(history.branches())
    }

    fn is_here(&self, record: &ReviewRecord) -> bool {
        if let Some(left) = &self.left {
            let is_same_branch = left.branch.is_some() && record.owner.branch == left.branch;
            return is_same_branch || record.owner == *left;
        }
        let history = self.history.as_ref();
        history.is_none_or(|history| history.is_here(&record.owner))
    }
}
