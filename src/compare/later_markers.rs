//! The markers that were written after a snapshot was taken.

use anyhow::Result;
use bstr::ByteSlice;

use super::file_diff::FileDiff;
use super::revision::Revision;
use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::model::{RelPath, batches};

/// Gives the snapshot the work tree's text of each of `paths` that has since changed only in its
/// markers.
pub fn add(snapshot: &mut Snapshot, sources: &Sources, mut paths: Vec<&RelPath>) -> Result<()> {
    let workspace = sources.workspace;
    paths.retain(|path| {
        workspace
            .text(path)
            .is_ok_and(|text| text.contains_str("REVIEW"))
    });
    for batch in batches(&paths, sources.likely_sizes(None, &paths)) {
        let then = snapshot.contents(sources, batch)?;
        let now = Revision::WorkTree.contents(sources, batch)?;
        for ((path, then), now) in batch.iter().zip(then).zip(now) {
            let since = FileDiff::ignoring_markers(path, then, now);
            if since.hunks.is_empty() && !since.has_change_beside_hunks() {
                snapshot.set(path, since.new.as_ref());
            }
        }
    }
    Ok(())
}
