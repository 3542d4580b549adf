//! Which of a repository's reviews belong to what is checked out here.

use std::collections::HashMap;

use anyhow::Result;

use super::context::Context;
use super::same_edits::{self, Question};
use crate::compare::Sources;
use crate::model::{ChangeId, Checkout, ReviewId};
use crate::store::{ReviewRecord, Store, Writer};
use crate::vcs::{BranchHistory, Jujutsu, Vcs};

/// The stored reviews, after following branch renames and forks.
pub struct ReviewIndex<'a> {
    /// Oldest first.
    pub all: Vec<ReviewRecord>,
    /// The checkout that the caller began on, if it has been left. It is used as the current one.
    pub left: Option<Checkout>,
    /// The last accepted review of the branch that this one was made from since the last write.
    pub carried: Option<ReviewId>,
    /// The reviews that were stored as this checkout's, wherever they have moved since.
    were_here: Vec<ReviewId>,
    /// `None` outside a repository, where every review belongs to the folder.
    history: Option<Box<dyn BranchHistory + 'a>>,
}

/// An open review that is not the current one.
pub struct Elsewhere {
    pub record: ReviewRecord,
    /// An older open review of this checkout, whose newest is the current one. There are two after
    /// a branch is renamed onto another.
    pub is_hidden: bool,
    /// The review's branch is gone, or the review was here until a branch was made from here.
    pub has_left_its_branch: bool,
}

impl<'a> ReviewIndex<'a> {
    pub fn read(context: &'a Context, store: &Store) -> Result<ReviewIndex<'a>> {
        let mut all = store.reviews()?;
        let Some(vcs) = context.workspace.vcs() else {
            return Ok(ReviewIndex {
                all,
                left: None,
                carried: None,
                were_here: Vec::new(),
                history: None,
            });
        };
        let history = vcs.branch_history(store.known_branches()?)?;
        let mut were_here = Vec::new();
        let mut carried = None;
        for record in &mut all {
            let was_here = record.owner.branch == history.checkout().branch;
            if was_here {
                were_here.push(record.id);
            }
            // An accepted review stays on its branch, although a new branch may carry its work.
            if record.closed_at.is_some() && !was_here {
                let mut owner = record.owner.clone();
                history.follow(&mut owner, &mut None, true);
                if owner.branch != record.owner.branch && history.is_here(&owner) {
                    carried = Some(record.id);
                }
            }
            // An agent that comes back to the branch with the commits must find the review there.
            let is_back = was_here && record.rounds > 0 && record.has_commits();
            let may_fork = record.closed_at.is_none() && !is_back;
            history.follow(&mut record.owner, &mut record.base, may_fork);
        }
        let origin = context.caller.origin.as_ref();
        let left = origin.and_then(|origin| origin.left_checkout(&all, &*history));
        let history = Some(history);
        let mut index = ReviewIndex {
            all,
            left,
            carried,
            were_here,
            history,
        };
        if index.left.is_none() && index.current().is_none() {
            if let Some(jujutsu) = vcs.jujutsu() {
                index.inherit(jujutsu);
            } else {
                index.adopt_orphan(vcs, &Sources::new(&context.workspace, Some(store)))?;
            }
        }
        Ok(index)
    }

    pub fn checkout(&self) -> Option<&Checkout> {
        let history = self.history.as_ref()?;
        Some(self.left.as_ref().unwrap_or(history.checkout()))
    }

    /// The checkout, as the current review's owner. A stack keeps the changes that the review has
    /// had. It takes none that another open review has, so merging two stacks leaves each its own.
    pub fn owner(&self) -> Option<Checkout> {
        let checkout = self.checkout()?;
        let current = self.current().map(|record| &record.owner);
        let mut owner = Checkout {
            changes: current.map(|it| it.changes.clone()).unwrap_or_default(),
            ..checkout.clone()
        };
        let is_free = |change: &&ChangeId| !self.open().any(|it| it.owner.changes.contains(change));
        owner.add_changes(checkout.changes.iter().filter(is_free));
        Some(owner)
    }

    pub fn next_id(&self) -> ReviewId {
        ReviewId(self.all.last().map_or(1, |last| last.id.0 + 1))
    }

    /// The open review of this checkout.
    pub fn current(&self) -> Option<&ReviewRecord> {
        self.open_here().next_back()
    }

    /// Oldest first. There is more than one only after a branch was renamed onto another.
    pub fn open_here(&self) -> impl DoubleEndedIterator<Item = &ReviewRecord> {
        self.open().filter(|record| self.is_here(record))
    }

    /// The closed reviews of this checkout, oldest first.
    pub fn closed(&self) -> Vec<ReviewRecord> {
        let closed = self.all.iter().filter(|record| record.closed_at.is_some());
        closed.filter(|it| self.is_here(it)).cloned().collect()
    }

    /// The accepted review of the branch that this one was made from.
    pub fn carried_review(&self) -> Option<&ReviewRecord> {
        let id = self.current().map_or(self.carried, |it| it.carries_on)?;
        self.all.iter().find(|record| record.id == id)
    }

    /// Oldest first.
    pub fn elsewhere(&self) -> Vec<Elsewhere> {
        let current = self.current().map(|record| record.id);
        let others = self.open().filter(|record| Some(record.id) != current);
        let describe = |record: &ReviewRecord| Elsewhere {
            record: record.clone(),
            is_hidden: self.is_here(record),
            has_left_its_branch: self.is_orphan(record) || self.were_here.contains(&record.id),
        };
        others.map(describe).collect()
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

    /// Gives a stack that has no review each open review whose work it carries on.
    fn inherit(&mut self, jujutsu: &dyn Jujutsu) {
        let Some(history) = &self.history else {
            return;
        };
        let here = history.checkout();
        for record in self.all.iter_mut().filter(|it| it.closed_at.is_none()) {
            if let Some(landed) = jujutsu.inherited(&record.owner, record.base.as_ref()) {
                record.owner.add_changes(landed.iter().chain(&here.changes));
                record.owner.branch.clone_from(&here.branch);
            }
        }
    }

    /// Makes a review with no branch this checkout's, if it is the only one whose work is here.
    /// Work that has gone upstream is in every new branch, so it does not count.
    fn adopt_orphan(&mut self, vcs: &dyn Vcs, sources: &Sources) -> Result<()> {
        let orphans: Vec<_> = self.open().filter(|it| self.is_orphan(it)).collect();
        let Some(checkout) = self.checkout().filter(|it| it.commit.is_some()).cloned() else {
            return Ok(());
        };
        if orphans.is_empty() {
            return Ok(());
        }
        let upstream = vcs.upstream(&checkout)?;
        let own_commits = vcs.commits_since(upstream.as_ref())?;

        let mut found = Vec::new();
        let (mut unsure, mut questions) = (Vec::new(), Vec::new());
        for orphan in orphans {
            let (Some(commit), Some(base)) = (&orphan.owner.commit, &orphan.base) else {
                continue;
            };
            let is_own = own_commits.contains(commit);
            if is_own && *commit != base.commit {
                found.push(orphan.id);
            } else if is_own || upstream.as_ref() == Some(commit) {
                // A review of work that was not committed yet is known by its edits.
                unsure.push(orphan.id);
                questions.push(Question {
                    annotations: sources.store()?.unfiltered_annotations(orphan.id)?,
                    their_start: &base.commit,
                    our_start: upstream.as_ref().unwrap_or(&base.commit),
                    may_be_rival: orphan.owner.worktree != checkout.worktree,
                });
            }
        }
        let answers = same_edits::are_here(sources, vcs, &questions, &HashMap::new())?;
        for (id, answer) in unsure.into_iter().zip(answers) {
            if answer.has_work == Some(true) {
                found.push(id);
            }
        }
        if let [id] = found[..]
            && let Some(record) = self.all.iter_mut().find(|record| record.id == id)
        {
            record.owner = checkout;
        }
        Ok(())
    }

    fn open(&self) -> impl DoubleEndedIterator<Item = &ReviewRecord> {
        self.all.iter().filter(|record| record.closed_at.is_none())
    }

    /// Whether its branch is gone, or it had none and this work tree has moved on.
    fn is_orphan(&self, record: &ReviewRecord) -> bool {
        let Some(history) = &self.history else {
            return false;
        };
        match &record.owner.branch {
            Some(branch) => !history.branches().contains(branch),
            None => record.owner.worktree == history.checkout().worktree,
        }
    }

    fn is_here(&self, record: &ReviewRecord) -> bool {
        if let Some(left) = &self.left {
            return record.owner.is_same_work(left) || record.owner == *left;
        }
        let history = self.history.as_ref();
        history.is_none_or(|history| history.is_here(&record.owner))
    }
}
