//! The review that an operation is about, with its base and its changeset.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::thread;

use anyhow::Result;

use super::base;
use super::context::Context;
use super::index::{Elsewhere, ReviewIndex};
use crate::compare::{Diff, Revision, Snapshot, Sources};
use crate::model::{Base, Checkout, CommitId, Error, ReviewId};
use crate::store::{ReviewRecord, Store};
use crate::vcs::{BaseMove, Vcs};
use crate::workspace::Readiness;

/// A review, stored or not yet. It asks for its base and its changeset once, and only when they
/// are needed.
pub struct Review<'a> {
    pub context: &'a Context,
    pub sources: Sources<'a>,
    /// `None` until the first feedback is stored.
    pub record: Option<ReviewRecord>,
    /// The closed reviews of this branch, oldest first.
    pub earlier: Vec<ReviewRecord>,
    /// The accepted review of the branch that this one was made from.
    pub carried: Option<ReviewRecord>,
    /// The repository's other open reviews. Empty for a review that was asked for by its id.
    pub elsewhere: Vec<Elsewhere>,
    /// What the user should know that this operation left out.
    pub notes: RefCell<BTreeSet<String>>,
    checkout: OnceCell<Checkout>,
    base: OnceCell<Option<Base>>,
    turn_base: OnceCell<Option<Base>>,
    base_files: OnceCell<Snapshot>,
    base_moves: RefCell<Vec<BaseMove>>,
    changeset: OnceCell<Diff<'a>>,
    _readiness: Option<Readiness>,
}

/// The review that the caller asked for, else the current one.
pub fn open(context: &Context) -> Result<Review<'_>> {
    if let Some(id) = context.caller.review {
        return open_by_id(context, id);
    }
    match store_and_checkout(context)? {
        Some(store) => {
            let index = ReviewIndex::read(context, store)?;
            Ok(from_index(context, store, &index))
        }
        None => Ok(Review::new(context, None)),
    }
}

/// The same, for an operation that goes on to list the changeset, which is begun meanwhile.
pub fn open_for_changeset(context: &Context) -> Result<Review<'_>> {
    let (review, readiness) = context.workspace.getting_ready(|| open(context));
    Ok(Review {
        _readiness: readiness,
        ..review?
    })
}

/// Opens the store while version control looks at the checkout, which the index asks about next.
fn store_and_checkout(context: &Context) -> Result<Option<&Store>> {
    let workspace = &context.workspace;
    thread::scope(|scope| {
        if let Some(vcs) = workspace.vcs()
            && workspace.store_folder().exists()
        {
            scope.spawn(|| vcs.checkout());
        }
        context.store()
    })
}

pub fn open_by_id(context: &Context, id: ReviewId) -> Result<Review<'_>> {
    let store = context.store()?.ok_or(Error::UnknownReview(id))?;
    let all = ReviewIndex::read(context, store)?.all;
    let record = all.into_iter().find(|record| record.id == id);
    Ok(Review {
        record: Some(record.ok_or(Error::UnknownReview(id))?),
        ..Review::new(context, Some(store))
    })
}

/// The current review, according to `index`.
pub fn from_index<'a>(context: &'a Context, store: &'a Store, index: &ReviewIndex) -> Review<'a> {
    let checkout = index.owner();
    // The base of a branch that was left cannot be worked out from here.
    let base = match (&context.caller.origin, &index.left) {
        (Some(origin), Some(_)) => Some(origin.base.clone()),
        _ => None,
    };
    Review {
        record: index.current().cloned(),
        earlier: index.closed(),
        carried: index.carried_review().cloned(),
        elsewhere: index.elsewhere(),
        checkout: checkout.map(OnceCell::from).unwrap_or_default(),
        base: base.map(OnceCell::from).unwrap_or_default(),
        ..Review::new(context, Some(store))
    }
}

/// Another checkout's review, read against the same files as `review`.
pub fn beside<'a>(review: &Review<'a>, record: ReviewRecord) -> Review<'a> {
    Review {
        sources: review.sources.clone(),
        checkout: review.checkout.clone(),
        record: Some(record),
        ..Review::new(review.context, None)
    }
}

/// Another checkout's review, as it would be if it had taken in the base of `review`.
pub fn on_base_of<'a>(review: &Review<'a>, record: ReviewRecord) -> Result<Review<'a>> {
    let all = review.sources.store()?.reviews()?;
    let owner = &record.owner;
    let is_earlier = |it: &&ReviewRecord| it.closed_at.is_some() && it.owner.is_same_work(owner);
    Ok(Review {
        earlier: all.iter().filter(is_earlier).cloned().collect(),
        carried: all
            .iter()
            .find(|it| Some(it.id) == record.carries_on)
            .cloned(),
        checkout: owner.clone().into(),
        base: review.base()?.cloned().into(),
        ..beside(review, record.clone())
    })
}

impl<'a> Review<'a> {
    fn new(context: &'a Context, store: Option<&'a Store>) -> Review<'a> {
        Review {
            context,
            sources: Sources::new(&context.workspace, store),
            record: None,
            earlier: Vec::new(),
            carried: None,
            elsewhere: Vec::new(),
            notes: RefCell::default(),
            checkout: OnceCell::new(),
            base: OnceCell::new(),
            turn_base: OnceCell::new(),
            base_files: OnceCell::new(),
            base_moves: RefCell::default(),
            changeset: OnceCell::new(),
            _readiness: None,
        }
    }

    /// The same review, measured against another base.
    pub fn against(self, base: Base) -> Review<'a> {
        Review {
            base: Some(base).into(),
            base_files: OnceCell::new(),
            changeset: OnceCell::new(),
            ..self
        }
    }

    /// Runs a query about this review. One that is not stored yet has nothing.
    pub fn stored<T: Default>(
        &self,
        query: impl FnOnce(&Store, ReviewId) -> Result<T>,
    ) -> Result<T> {
        match &self.record {
            Some(record) => query(self.sources.store()?, record.id),
            None => Ok(T::default()),
        }
    }

    pub fn rounds_ended(&self) -> u32 {
        self.record.as_ref().map_or(0, |record| record.rounds)
    }

    /// The round that is under way. Of a closed review, its last.
    pub fn round(&self) -> u32 {
        match &self.record {
            Some(record) if record.closed_at.is_some() => record.rounds,
            _ => self.rounds_ended() + 1,
        }
    }

    /// `None` outside a repository.
    pub fn repository(&self) -> Result<Option<(&'a dyn Vcs, &Checkout)>> {
        let Some(vcs) = self.context.workspace.vcs() else {
            return Ok(None);
        };
        let checkout = get_or_find(&self.checkout, || vcs.checkout())?;
        Ok(Some((vcs, checkout)))
    }

    /// `None` outside a repository.
    pub fn base(&self) -> Result<Option<&Base>> {
        Ok(get_or_find(&self.base, || base::find(self))?.as_ref())
    }

    /// Outside a repository it has no files.
    pub fn base_revision(&self) -> Result<Revision> {
        let snapshot = self.base_files()?;
        Ok(match &snapshot.base {
            Some(commit) if snapshot.files.is_empty() => Revision::Commit(commit.clone()),
            _ => Revision::Snapshot(snapshot.clone()),
        })
    }

    /// From the base to the work tree. Outside a repository it is empty.
    pub fn changeset(&self) -> Result<&Diff<'a>> {
        get_or_find(&self.changeset, || {
            Diff::new(&self.sources, self.base_revision()?, Revision::WorkTree)?.with_undone()
        })
    }

    /// The base as it was when the review, or else the turn that is under way, began.
    pub fn pinned_base(&self) -> Result<Option<&Base>> {
        Ok(match &self.record {
            Some(record) => record.base.as_ref(),
            None => get_or_find(&self.turn_base, || base::before_turn(self))?.as_ref(),
        })
    }

    /// The base's commit, without any of the review's own work that has landed there.
    pub fn base_files(&self) -> Result<&Snapshot> {
        get_or_find(&self.base_files, || base::files(self))
    }

    /// How the base went from one commit to another.
    pub fn base_move(&self, from: &CommitId, onto: &CommitId) -> Result<BaseMove> {
        let is_same = |moved: &&BaseMove| moved.from == *from && moved.onto == *onto;
        if let Some(known) = self.base_moves.borrow().iter().find(is_same) {
            return Ok(known.clone());
        }
        let moved = base::find_move(self, from, onto)?;
        self.base_moves.borrow_mut().push(moved.clone());
        Ok(moved)
    }
}

fn get_or_find<T>(cell: &OnceCell<T>, find: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = find()?;
    Ok(cell.get_or_init(|| value))
}
