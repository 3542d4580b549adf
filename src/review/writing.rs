//! The one way to write to the current review.

use std::ops::Deref;

use anyhow::{Result, bail, ensure};

use super::context::Context;
use super::current::{self, Review};
use super::index::ReviewIndex;
use crate::model::{Error, ReviewId};
use crate::store::{ReviewRecord, Writer};

/// The current review inside a write transaction, where it is sure to be stored.
pub struct Writing<'a> {
    review: Review<'a>,
    pub writer: &'a Writer<'a>,
    pub id: ReviewId,
}

/// Runs `change` on the current review. All of it happens, or none.
///
/// A review that is new is stored first, which pins its base.
pub fn write<T>(context: &Context, change: impl FnOnce(&Writing) -> Result<T>) -> Result<T> {
    ensure!(context.caller.review.is_none(), Error::ReviewIsOnlyRead);
    let store = context.store_for_writing()?;
    store.write(|writer| write_with(context, writer, change))
}

/// The same, in a transaction that the caller has begun.
pub fn write_with<T>(
    context: &Context,
    writer: &Writer,
    change: impl FnOnce(&Writing) -> Result<T>,
) -> Result<T> {
    change(&begin(context, writer)?)
}

fn begin<'a>(context: &'a Context, writer: &'a Writer<'a>) -> Result<Writing<'a>> {
    let store = context.store_for_writing()?;
    // The index is read inside the transaction, so two writers cannot both start a review.
    let index = ReviewIndex::read(context, store)?;
    index.save(writer)?;
    let mut review = current::from_index(context, store, &index);
    let owner = index.owner().unwrap_or_default();
    let record = match review.record.clone() {
        Some(record) if record.base.is_some() => ReviewRecord { owner, ..record },
        // A review that was begun where no repository was seen has no base yet.
        Some(record) => ReviewRecord {
            owner,
            base: review.base()?.cloned(),
            ..record
        },
        None => {
            let base = review.pinned_base()?.or(review.base()?).cloned();
            ReviewRecord {
                carries_on: index.carried,
                ..ReviewRecord::new(index.next_id(), owner, base)
            }
        }
    };
    writer.save_review(&record)?;
    let id = record.id;
    review.record = Some(record);
    writer.describe(|write| write.round = Some((id, review.round())));
    Ok(Writing { review, writer, id })
}

/// Fails if the checkout on which the user began to type has been left. A marker and the end of a
/// round need its files, so they cannot be saved from another.
pub fn ensure_at_origin(context: &Context) -> Result<()> {
    let (Some(origin), Some(vcs)) = (&context.caller.origin, context.workspace.vcs()) else {
        return Ok(());
    };
    let left = match context.store()? {
        Some(store) => ReviewIndex::read(context, store)?.left,
        None => origin.left_checkout(&[], &*vcs.branch_history(None)?),
    };
    match left {
        Some(left) => bail!("this was begun on {left}; switch back to save it"),
        None => Ok(()),
    }
}

impl Writing<'_> {
    pub fn update_record(&self, change: impl FnOnce(&mut ReviewRecord)) -> Result<()> {
        let mut record = self.record.clone().expect("`write` has stored it");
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
