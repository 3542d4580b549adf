//! Work that a turn committed on another branch or stack than the one that it ended on.

use anyhow::Result;

use super::context::Context;
use super::current;
use super::index::ReviewIndex;
use crate::model::{self, Base};
use crate::store::{ReviewRecord, Writer};
use crate::vcs::LeftWork;

/// Gives the work a review. Otherwise the work would come back from upstream as someone else's.
pub fn put_under_review(context: &Context, writer: &Writer, turn_start: &str) -> Result<()> {
    let (Some(vcs), Some(time)) = (context.workspace.vcs(), model::parse_time(turn_start)) else {
        return Ok(());
    };
    let store = context.store_for_writing()?;
    for LeftWork { owner, start } in vcs.left_since(time)? {
        let index = ReviewIndex::read(context, store)?;
        let here = current::from_index(context, store, &index);
        let (Some(tip), Some(base)) = (&owner.commit, here.base()?) else {
            continue;
        };
        let head = index.checkout().and_then(|it| it.commit.as_ref());
        let is_from_upstream =
            vcs.is_ancestor(tip, &base.commit)? && (owner.is_stack() || owner.branch != base.name);
        if head.map_or(Ok(false), |head| vcs.is_ancestor(tip, head))? && !is_from_upstream {
            // The review of this checkout has it.
            continue;
        }

        index.save(writer)?;
        let is_its_own =
            |it: &&ReviewRecord| it.closed_at.is_none() && it.owner.is_same_work(&owner);
        let record = match index.all.iter().rfind(is_its_own) {
            Some(record) if Some(record) == index.current() => continue,
            Some(record) => {
                let mut record = record.clone();
                record.owner.add_changes(&owner.changes);
                record.owner.commit = owner.commit;
                record
            }
            None => {
                let fork = vcs.shared_commit(&start, &base.commit)?.unwrap_or(start);
                ReviewRecord::new(index.next_id(), owner, Some(Base::new(fork, None)))
            }
        };
        writer.save_review(&record)?;
    }
    Ok(())
}
