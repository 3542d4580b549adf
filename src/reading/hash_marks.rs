//! Turning the reviewed marks of store format 1, which are only hashes, into read text.

use std::collections::HashMap;

use anyhow::Result;

use crate::compare::{Revision, Snapshot, SnapshotFile};
use crate::model::{ChangeKind, ContentHash, RelPath};
use crate::review::current::Review;
use crate::store::{SnapshotId, Store};

/// Adds to the read text each marked text that a file or the store still has, and returns the
/// paths of those marks. The others are kept, since their text may yet come back.
///
/// `loaded` is the stored snapshot that `read_text` came from.
pub fn adopt(
    review: &Review,
    read_text: &mut Snapshot,
    loaded: Option<SnapshotId>,
) -> Result<Vec<RelPath>> {
    let marks = review.stored(Store::hash_marks)?;
    let workspace = &review.context.workspace;
    let is_gone = |(path, hash): &(RelPath, Option<_>)| hash.is_some() && !workspace.has_file(path);
    let new_names = if marks.iter().any(is_gone) {
        new_files_by_hash(review)?
    } else {
        HashMap::new()
    };

    let mut adopted = Vec::new();
    for (path, hash) in marks {
        let file = match hash {
            // A mark with no hash is on a deleted file.
            None => None,
            Some(hash) if hash_on_disk(review, &path).as_ref() == Some(&hash) => {
                file_now(review, &path)?
            }
            Some(hash) if !workspace.has_file(&path) && new_names.contains_key(&hash) => {
                file_now(review, new_names[&hash])?
            }
            Some(hash) if review.sources.store()?.has_blob(&hash)? => {
                Some(SnapshotFile::as_on_disk(hash))
            }
            Some(_) => continue,
        };
        // A mark on a renamed file was for the rename too.
        if let Some(changed) = review.changeset()?.file(&path)
            && changed.old_path != path
        {
            read_text.set(&changed.old_path, None);
        }
        read_text.files.insert(path.clone(), file);
        adopted.push(path);
    }
    if !adopted.is_empty() {
        save(review, read_text, loaded, &adopted);
    }
    Ok(adopted)
}

/// The texts are stored at once, since the agent's next edit may leave nothing to match. Where the
/// store cannot be written, the next read just does the same again.
fn save(review: &Review, read_text: &Snapshot, loaded: Option<SnapshotId>, adopted: &[RelPath]) {
    let saved = review.stored(|store, id| {
        if store.is_writing() || review.context.caller.review.is_some() {
            return Ok(());
        }
        store.write(|writer| {
            // Someone else's mark since we read must not be overwritten.
            if writer.read_text(id)? != loaded {
                return Ok(());
            }
            for path in adopted {
                writer.delete_hash_mark(id, path)?;
            }
            writer.set_read_text(id, read_text.save(writer)?)
        })
    });
    if let Err(error) = saved {
        tracing::warn!("the earlier reviewed marks were not stored as read text: {error:#}");
    }
}

fn new_files_by_hash<'r>(review: &'r Review) -> Result<HashMap<ContentHash, &'r RelPath>> {
    let mut by_hash = HashMap::new();
    for file in review.changeset()?.files() {
        if matches!(file.kind, ChangeKind::Added | ChangeKind::Renamed)
            && let Some(hash) = hash_on_disk(review, &file.path)
        {
            by_hash.insert(hash, &file.path);
        }
    }
    Ok(by_hash)
}

/// Format 1 hashed a file as it was on disk, not as it would be committed.
fn hash_on_disk(review: &Review, path: &RelPath) -> Option<ContentHash> {
    review.context.workspace.content(path)?.hash()
}

fn file_now(review: &Review, path: &RelPath) -> Result<Option<SnapshotFile>> {
    let content = Revision::WorkTree.content(&review.sources, path)?;
    Ok(content.as_ref().map(SnapshotFile::of))
}
