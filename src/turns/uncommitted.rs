//! A snapshot of the work tree against its newest commit, which holds the fewest files.

use anyhow::{Result, ensure};

use crate::compare::{self, Budget, ChangedFile, Diff, Revision, Snapshot, Sources};
use crate::model::{Checkout, CommitId, Error, SnapshotId};
use crate::review::context::Context;
use crate::store::Writer;

/// Reading more files than this would hold up every prompt.
const MAX_UNCOMMITTED_FILES: usize = 20_000;

/// The files that are not committed. They are listed before the store is made or locked.
pub struct Uncommitted<'a> {
    pub checkout: Checkout,
    pub diff: Diff<'a>,
    head: CommitId,
    sources: Sources<'a>,
}

impl<'a> Uncommitted<'a> {
    /// Fails outside a repository, with an error that ends in `consequence`.
    pub fn list(context: &'a Context, consequence: &'static str) -> Result<Uncommitted<'a>> {
        ensure!(context.caller.review.is_none(), Error::ReviewIsOnlyRead);
        let vcs = context.require_vcs(consequence)?;
        let checkout = vcs.checkout()?;
        let head = match checkout.commit.clone() {
            Some(head) => head,
            None => vcs.base(&checkout, None)?.commit,
        };
        let sources = Sources::new(&context.workspace, None);
        let diff = Diff::new(&sources, Revision::Commit(head.clone()), Revision::WorkTree)?;
        let count = diff.files().len();
        ensure!(
            count <= MAX_UNCOMMITTED_FILES,
            "{count} files are not committed, and a checkpoint takes at most \
             {MAX_UNCOMMITTED_FILES}; have git ignore those that are not your work"
        );
        Ok(Uncommitted {
            checkout,
            diff,
            head,
            sources,
        })
    }

    /// Stores the snapshot, with `more` files. Returns a note too if some did not fit the budget.
    pub fn save(
        &self,
        writer: &Writer,
        more: &[ChangedFile],
    ) -> Result<(SnapshotId, Option<String>)> {
        let files = Vec::from_iter(self.diff.files().iter().chain(more));
        let mut snapshot = Snapshot::of(Some(self.head.clone()));
        let note =
            compare::take_snapshot(&mut snapshot, &files, &self.sources, writer, Budget::ROUND)?;
        Ok((snapshot.save(writer)?, note))
    }
}
