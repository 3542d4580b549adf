//! Which review is the current one, and the one way to write to it.

use std::cell::OnceCell;
use std::ops::Deref;

use anyhow::{Context, Result, ensure};

use super::{Session, base};
use crate::store::{self, Base, ReviewId, ReviewRecord, Store, Writer};
use crate::workspace::{Changeset, Git, Head, Lineage, Owner};

/// A review, stored or not yet. It asks git for each thing once, and only when it is needed.
pub(super) struct Review<'a> {
    pub session: &'a Session,
    store: Option<&'a Store>,
    /// `None` until the first feedback is stored.
    pub record: Option<ReviewRecord>,
    /// The closed reviews of this branch, oldest first.
    pub earlier: Vec<ReviewRecord>,
    head: OnceCell<Option<Head>>,
    base: OnceCell<Option<Base>>,
    changeset: OnceCell<Changeset>,
}

/// The current review inside a write transaction, where it is sure to be stored.
pub(super) struct Writing<'a> {
    review: Review<'a>,
    pub writer: &'a Writer<'a>,
    pub id: ReviewId,
}

/// The stored reviews, each with the owner it has by now.
struct Census<'a> {
    all: Vec<ReviewRecord>,
    lineage: Option<Lineage<'a>>,
}

impl Session {
    /// Every review of the repository, oldest first, and whether it is the current one.
    pub fn reviews(&self) -> Result<Vec<(ReviewRecord, bool)>> {
        let Some(store) = self.store()? else {
            return Ok(Vec::new());
        };
        let census = Census::take(self, store)?;
        let current = census.review(self, store).record.map(|record| record.id);
        Ok(census
            .all
            .into_iter()
            .map(|record| (record.clone(), Some(record.id) == current))
            .collect())
    }

    /// Stores the review now, with `revision` as a base that never advances. Returns the base.
    pub fn start(&self, revision: Option<&str>) -> Result<Option<Base>> {
        let base = revision
            .map(|revision| base::named(&self.workspace, revision))
            .transpose()?;
        self.write(|review| match base {
            Some(base) => review
                .update(|record| record.base = Some(base.clone()))
                .map(|()| Some(base)),
            None => Ok(review.base()?.cloned()),
        })
    }

    /// The review to read: the one that was asked for, else the current one.
    pub(super) fn review(&self) -> Result<Review<'_>> {
        self.review_by_id(self.review)
    }

    pub(super) fn review_by_id(&self, id: Option<ReviewId>) -> Result<Review<'_>> {
        let census = self
            .store()?
            .map(|store| Census::take(self, store).map(|census| (store, census)))
            .transpose()?;
        let Some(id) = id else {
            return Ok(census.map_or_else(
                || Review::unstored(self),
                |(store, census)| census.review(self, store),
            ));
        };
        let found = census.and_then(|(store, census)| {
            Some((store, census.all.into_iter().find(|r| r.id == id)?))
        });
        let (store, record) =
            found.with_context(|| format!("there is no review {id}; `reviews` lists them"))?;
        Ok(Review {
            store: Some(store),
            record: Some(record),
            ..Review::unstored(self)
        })
    }

    /// Runs `change` on the current review, which is stored first if it is new. All of it happens, or none.
    pub(super) fn write<T>(&self, change: impl FnOnce(&Writing) -> Result<T>) -> Result<T> {
        ensure!(
            self.review.is_none(),
            "--review only reads; leave it out to change the current review"
        );
        let store = self.store_for_writing()?;
        store.write(|writer| {
            let census = Census::take(self, store)?;
            let mut review = census.review(self, store);
            census.save(writer)?;
            let owner = census
                .lineage
                .as_ref()
                .map(Lineage::here)
                .unwrap_or_default();
            let (record, inherited) = match review.record.clone() {
                Some(record) => (ReviewRecord { owner, ..record }, Default::default()),
                None => {
                    let (id, base) = (
                        census.all.last().map_or(1, |last| last.id + 1),
                        review.base()?.cloned(),
                    );
                    let record = ReviewRecord {
                        id,
                        owner,
                        base,
                        created_at: store::now(),
                        closed_at: None,
                        rounds: 0,
                    };
                    (record, review.marks()?)
                }
            };
            let id = record.id;
            writer.save_review(&record)?;
            inherited.iter().try_for_each(|(path, fingerprint)| {
                writer.set_reviewed(id, path, Some(fingerprint))
            })?;
            review.record = Some(record);
            change(&Writing { review, writer, id })
        })
    }
}

impl<'a> Review<'a> {
    fn unstored(session: &'a Session) -> Review<'a> {
        let (head, base, changeset) = Default::default();
        Review {
            session,
            store: None,
            record: None,
            earlier: Vec::new(),
            head,
            base,
            changeset,
        }
    }

    /// The same review, measured against another base.
    pub fn against(self, base: Base) -> Review<'a> {
        Review {
            base: Some(base).into(),
            changeset: OnceCell::new(),
            ..self
        }
    }

    /// Runs a query about this review. One that is not stored yet has nothing.
    pub fn stored<T: Default>(
        &self,
        query: impl FnOnce(&Store, ReviewId) -> Result<T>,
    ) -> Result<T> {
        self.query(self.record.as_ref(), query)
    }

    /// Runs a query about the review that was accepted just before, unless a new one has begun.
    pub fn just_accepted<T: Default>(
        &self,
        query: impl FnOnce(&Store, ReviewId) -> Result<T>,
    ) -> Result<T> {
        self.query(self.earlier.last().filter(|_| self.record.is_none()), query)
    }

    /// The round that is under way; of a closed review, its last.
    pub fn round(&self) -> u32 {
        self.record.as_ref().map_or(1, |record| {
            record.rounds + u32::from(record.closed_at.is_none())
        })
    }

    pub fn name(&self) -> Result<String> {
        let (branch, commit) = match (&self.record, self.head()?) {
            (Some(record), _) => (&record.owner.branch, &record.owner.commit),
            (None, Some(head)) => (&head.branch, &head.commit),
            (None, None) => (&None, &None),
        };
        let folder = || {
            self.session
                .workspace
                .root()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        Ok(branch
            .clone()
            .or_else(|| Some(commit.as_ref()?.get(..7)?.into()))
            .unwrap_or_else(folder))
    }

    /// `None` outside git.
    pub fn base(&self) -> Result<Option<&Base>> {
        let find = || {
            let Some((git, head)) = self.checkout()? else {
                return Ok(None);
            };
            let is_current = self.session.review.is_none();
            match self.record.as_ref().and_then(|record| record.base.as_ref()) {
                Some(pinned) => {
                    base::advanced(git, Some(head).filter(|_| is_current), pinned).map(Some)
                }
                None => base::fresh(git, head).map(Some),
            }
        };
        once(&self.base, find).map(Option::as_ref)
    }

    pub fn changeset(&self) -> Result<&Changeset> {
        let workspace = &self.session.workspace;
        once(&self.changeset, || {
            match workspace.git().zip(self.base()?) {
                Some((git, base)) => workspace.changeset(git, &base.commit),
                None => Ok(Changeset::default()),
            }
        })
    }

    /// `None` outside git.
    pub fn checkout(&self) -> Result<Option<(&Git, &Head)>> {
        Ok(self.session.workspace.git().zip(self.head()?))
    }

    fn head(&self) -> Result<Option<&Head>> {
        once(&self.head, || {
            self.session
                .workspace
                .git()
                .map(|git| git.head())
                .transpose()
        })
        .map(Option::as_ref)
    }

    fn query<T: Default>(
        &self,
        of: Option<&ReviewRecord>,
        query: impl FnOnce(&Store, ReviewId) -> Result<T>,
    ) -> Result<T> {
        self.store.zip(of).map_or_else(
            || Ok(T::default()),
            |(store, record)| query(store, record.id),
        )
    }
}

impl Writing<'_> {
    pub fn update(&self, change: impl FnOnce(&mut ReviewRecord)) -> Result<()> {
        let mut record = self
            .record
            .clone()
            .expect("a review being written is stored");
        change(&mut record);
        self.writer.save_review(&record)
    }
}

impl<'a> Deref for Writing<'a> {
    type Target = Review<'a>;

    fn deref(&self) -> &Review<'a> {
        &self.review
    }
}

impl<'a> Census<'a> {
    fn take(session: &'a Session, store: &Store) -> Result<Census<'a>> {
        let mut all = store.reviews()?;
        let lineage = session
            .workspace
            .git()
            .map(|git| Lineage::read(git, store.known_branches()?))
            .transpose()?;
        for (lineage, record) in all
            .iter_mut()
            .filter_map(|record| Some((lineage.as_ref()?, record)))
        {
            if let Some((fork, base)) = lineage
                .follow(&mut record.owner, record.rounds == 0)
                .zip(record.base.as_mut())
            {
                // Commits made before the fork are on the default branch too, and must not advance the base.
                base.fork = Some(fork);
            }
        }
        Ok(Census { all, lineage })
    }

    fn review<'s>(&self, session: &'s Session, store: &'s Store) -> Review<'s> {
        let is_here = |owner: &Owner| {
            self.lineage
                .as_ref()
                .is_none_or(|lineage| lineage.is_here(owner))
        };
        let ours = self
            .all
            .iter()
            .filter(|record| is_here(&record.owner))
            .cloned();
        let (mut open, earlier): (Vec<_>, _) = ours.partition(|record| record.closed_at.is_none());
        let head = self
            .lineage
            .as_ref()
            .map(|lineage| lineage.head.clone())
            .into();
        Review {
            store: Some(store),
            record: open.pop(),
            earlier,
            head,
            ..Review::unstored(session)
        }
    }

    /// Makes the moves that were found permanent, since reflogs expire.
    fn save(&self, writer: &Writer) -> Result<()> {
        let Some(lineage) = &self.lineage else {
            return Ok(());
        };
        let stored = writer.reviews()?;
        let mut moved = self
            .all
            .iter()
            .zip(&stored)
            .filter(|(now, stored)| now != stored);
        moved.try_for_each(|(now, _)| writer.save_review(now))?;
        writer.set_known_branches(&lineage.branches)
    }
}

fn once<T>(cell: &OnceCell<T>, find: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => find().map(|value| cell.get_or_init(|| value)),
    }
}
