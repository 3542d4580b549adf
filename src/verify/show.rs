//! What the reading tab displays at a stop: whole files, in which the stop's changes are unread.

use std::collections::HashSet;

use anyhow::{Context as _, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comments::for_editor::ShownComment;
use crate::compare::{FileDiff, Hunk, Revision};
use crate::evidence::show::{DetailWithEvidence, ShowInEditor};
use crate::evidence::{digests_of, file_digest, hunk_digests};
use crate::model::{Audience, CommentId, Digest, Kind, RelPath};
use crate::reading::comments::comments_in;
use crate::reading::file_view::{self, FileView, ViewHunk};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::last_round;
use crate::review::request::{Files, Request};
use crate::store::Store;
use crate::summary::{FileRemark, RemarkKind};

#[derive(Serialize, JsonSchema)]
pub struct ShownStop {
    comment: Option<ShownComment>,
    /// Why the comment's evidence may not be whole.
    note: Option<String>,
    pub files: Vec<StopFile>,
    /// Names the changes that are shown, for `pass`.
    pub digests: Vec<Digest>,
}

#[derive(Serialize, JsonSchema)]
pub struct StopFile {
    view: FileView,
    /// Those that the file's page does not make needless.
    remarks: Vec<FileRemark>,
    changes: Vec<StopChange>,
}

#[derive(Serialize, JsonSchema)]
struct StopChange {
    digest: Digest,
    /// `None` for the change to a file that is in no hunk.
    hunk: Option<ViewHunk>,
}

/// A comment with its evidence. A marker must be one of the file that the user is in.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowAnswer {
    pub id: CommentId,
    pub kind: Kind,
}

impl Request for ShowAnswer {
    const NAME: &'static str = "show_answer";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::AsDisplayed;
    type Answer = ShownStop;

    fn answer(self, context: &Context) -> Result<ShownStop> {
        let (id, kind) = (self.id, self.kind);
        let DetailWithEvidence { detail, evidence } =
            ShowInEditor { id, kind }.with_evidence(context)?;
        let (review, own_path) = (current::open(context)?, detail.comment.path.as_ref());
        let mut wanted = HashSet::<_>::from_iter(digests_of(&evidence));
        if own_path.is_none() {
            // A comment on the review comes after the other stops, which have shown these.
            let passed = review.stored(Store::verified)?;
            wanted.retain(|digest| !passed.contains(digest));
        }
        let mut diffs = Vec::from_iter(evidence.files.into_iter().map(|file| file.diff));
        if let Some(path) = own_path
            && diffs.iter().all(|diff| diff.file.path != *path)
        {
            let now = Revision::WorkTree.content(&review.sources, path)?;
            diffs.insert(0, FileDiff::ignoring_markers(path, now.clone(), now));
        }
        diffs.retain(|diff| diff.old.is_some() || diff.new.is_some());

        let mut files = stop_files(&review, diffs, &wanted, own_path.as_slice())?;
        for file in &mut files {
            let excerpts = detail.excerpts.iter();
            let own = excerpts.filter(|it| it.path.as_ref() == Some(&file.view.path));
            file.remarks = own.flat_map(|it| it.remarks.clone()).collect();
            let notes = &file.view.notes;
            file.remarks
                .retain(|it| it.kind != RemarkKind::LeftOut && !notes.contains(&it.text));
        }
        Ok(ShownStop {
            comment: Some(detail.comment.into()),
            note: detail.note,
            ..ShownStop::of(files)
        })
    }
}

/// Some changes since the last round. One that has itself changed since is left out.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowChanges {
    pub paths: Vec<RelPath>,
    pub digests: Vec<Digest>,
}

impl Request for ShowChanges {
    const NAME: &'static str = "show_changes";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::AsDisplayed;
    type Answer = ShownStop;

    fn answer(self, context: &Context) -> Result<ShownStop> {
        let diff = last_round::changes(context)?.context("no round has ended")?;
        let files = Vec::from_iter(self.paths.iter().filter_map(|path| diff.file(path)));
        let diffs = diff.load_each(&files).collect::<Result<_>>()?;
        let wanted = HashSet::from_iter(self.digests);
        let paths = Vec::from_iter(&self.paths);
        stop_files(&current::open(context)?, diffs, &wanted, &paths).map(ShownStop::of)
    }
}

impl ShownStop {
    fn of(files: Vec<StopFile>) -> ShownStop {
        let changes = files.iter().flat_map(|file| &file.changes);
        ShownStop {
            comment: None,
            note: None,
            digests: changes.map(|change| change.digest.clone()).collect(),
            files,
        }
    }
}

/// Those of `diffs` that have a wanted change, and in any case those of `kept`.
fn stop_files(
    review: &Review,
    diffs: Vec<FileDiff>,
    wanted: &HashSet<Digest>,
    kept: &[&RelPath],
) -> Result<Vec<StopFile>> {
    let paths = Vec::from_iter(diffs.iter().map(|diff| &diff.file.path));
    let comments = comments_in(review, &paths)?;
    let mut files = Vec::new();
    for diff in diffs {
        let (mut changes, mut picked) = (Vec::new(), Vec::<Hunk>::new());
        let digest = file_digest(&diff);
        let has_note = wanted.contains(&digest);
        if has_note {
            changes.push(StopChange { digest, hunk: None });
        }
        for (hunk, digest) in diff.hunks.iter().zip(hunk_digests(&diff)) {
            if wanted.contains(&digest) {
                picked.push(hunk.clone());
                let hunk = Some(ViewHunk::new(hunk, None));
                changes.push(StopChange { digest, hunk });
            }
        }
        if changes.is_empty() && !kept.contains(&&diff.file.path) {
            continue;
        }
        files.push(StopFile {
            view: file_view::view_of_picked(review, diff, &picked, has_note, &comments)?,
            remarks: Vec::new(),
            changes,
        });
    }
    Ok(files)
}
