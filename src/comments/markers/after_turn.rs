//! Keeping those of the reviewer's words that a turn erased, and that no earlier record would miss.

use anyhow::Result;

use super::document::{Document, changed_documents};
use super::seen::{self, Moment};
use crate::compare::{Revision, Snapshot};
use crate::markers::may_hold_markers;
use crate::model::{
    ChangeKind, Comment, Reply, Side, SnapshotId, Status, batches, is_same_name, short_id,
};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::writing;
use crate::store::SeenMarker;

/// A turn stands even where there is no changeset, so a failure is only logged.
pub fn keep_erased_words(context: &Context, checkpoint: SnapshotId) {
    let try_to_keep = || {
        let documents = first_changed_since(&current::open(context)?, checkpoint)?;
        if !documents.is_empty() {
            writing::write(context, |review| {
                seen::record(review, &documents, Some(checkpoint), Moment::WithinRound)
            })?;
        }
        let erased = erased_replies(&current::open(context)?)?;
        if erased.is_empty() {
            return Ok(());
        }
        writing::write(context, |review| {
            let mut all = seen::load_all(review)?;
            all.retain(|seen| erased.iter().all(|it| it.id != seen.id));
            all.extend(erased);
            review.writer.set_seen_markers(review.id, &all)
        })
    };
    if let Err(error) = try_to_keep() {
        tracing::warn!("what the turn erased was not recorded: {error:#}");
    }
}

/// The changed files that were as in the base at `checkpoint`, and had unresolved markers then.
/// They were in no changeset before the turn, so their markers are not on record.
fn first_changed_since(review: &Review, checkpoint: SnapshotId) -> Result<Vec<Document>> {
    let (changeset, workspace) = (review.changeset()?, &review.context.workspace);
    let then = Revision::Snapshot(Snapshot::load(&review.sources, checkpoint)?);
    let files = changeset
        .files()
        .iter()
        .filter(|it| it.kind != ChangeKind::Added);
    let mut paths = Vec::from_iter(files.map(|file| &file.old_path));
    workspace.drop_ignored(&mut paths);
    paths.retain(|path| workspace.eligible.allows(path));
    let mut documents = Vec::new();
    for batch in batches(&paths, workspace.sizes(&paths)) {
        for (&path, text) in batch.iter().zip(changeset.texts(Side::Old, batch)?) {
            if let Some(text) = text.ok().filter(|text| may_hold_markers(text))
                && let Some(content) = then.content(&review.sources, path)?
                && content.text().as_ref() == Ok(&text)
            {
                documents.push(Document::of_file(workspace, path, text));
            }
        }
    }
    documents.retain(|document| document.comments.iter().any(Comment::is_unresolved));
    Ok(documents)
}

/// Each reply of the reviewer's that is gone from its marker, as a marker that is gone.
fn erased_replies(review: &Review) -> Result<Vec<SeenMarker>> {
    let documents = changed_documents(review)?;
    let user = review.context.workspace.user_name();
    let mut erased = Vec::new();
    for seen in seen::load_for(review, &documents)? {
        let mut markers = documents.iter().filter_map(|it| it.marker(&seen.id));
        let Some((_, now)) = markers.next().filter(|_| seen.status != Status::Resolved) else {
            continue;
        };
        let is_kept = |reply: &Reply| now.replies.iter().any(|it| it.text == reply.text);
        let is_reviewers = |reply: &&Reply| match (&reply.author, &user) {
            (Some(author), Some(user)) if is_same_name(author, user) => true,
            _ => reply.author == seen.author,
        };
        for reply in seen
            .replies
            .iter()
            .filter(is_reviewers)
            .filter(|it| !is_kept(it))
        {
            erased.push(SeenMarker {
                id: short_id(&[seen.id.as_str(), &reply.text]).into(),
                text: reply.text.clone(),
                status: Status::Open,
                replies: Vec::new(),
                ..seen.clone()
            });
        }
    }
    Ok(erased)
}
