//! What two snapshots have in common, of the changes that each made to a third.

use anyhow::Result;

use super::merge::Merge;
use super::rebase::{is_same, texts};
use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::model::{self, Content, RelPath};

/// `older`, with those of our changes to `paths` that they made too. All stand on one commit.
pub fn common_changes(
    sources: &Sources,
    [ours, older, theirs]: [&Snapshot; 3],
    paths: &[&RelPath],
) -> Result<Snapshot> {
    let mut common = older.clone();
    for batch in model::batches(paths, sources.likely_sizes(older.base.as_ref(), paths)) {
        let ours = ours.contents(sources, batch)?;
        let older = older.contents(sources, batch)?;
        let theirs = theirs.contents(sources, batch)?;
        for (index, path) in batch.iter().enumerate() {
            let sides @ [ours, _, theirs] = [&ours, &older, &theirs].map(|all| all[index].as_ref());
            if is_same(ours, theirs) {
                common.set(path, ours);
            } else if let (Some(ours), Some(_), Some([our_text, older_text, their_text])) =
                (ours, theirs, texts(sides))
            {
                let text = Merge::new(&our_text, &older_text, &their_text).ours_within_theirs();
                common.set(path, Some(&Content::new(ours.mode, text)));
            }
        }
    }
    Ok(common)
}
