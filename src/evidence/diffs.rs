//! The diffs from a comment's start to the work tree. Markers and upstream's work are not in them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::starts::StartFile;
use crate::compare::{self, Conflicts, Diff, FileDiff, Revision, Snapshot, SnapshotFile};
use crate::model::{CommitId, Content, ContentHash, Mode, NoText, RelPath, SnapshotId};
use crate::review::current::Review;
use crate::review::last_round;
use crate::vcs::BaseMove;

/// Many comments share a snapshot, so what is worked out for one is kept.
pub struct Diffs<'r, 'a> {
    review: &'r Review<'a>,
    whole: RefCell<HashMap<SnapshotId, Rc<Diff<'a>>>>,
    upstream_moves: RefCell<HashMap<Commits, Option<BaseMove>>>,
}

/// A snapshot's base and its upstream commit.
type Commits = (Option<CommitId>, Option<CommitId>);

impl<'r, 'a> Diffs<'r, 'a> {
    pub fn new(review: &'r Review<'a>) -> Diffs<'r, 'a> {
        Diffs {
            review,
            whole: RefCell::default(),
            upstream_moves: RefCell::default(),
        }
    }

    /// Every file that has changed since a snapshot.
    pub fn since_snapshot(&self, id: SnapshotId) -> Result<Rc<Diff<'a>>> {
        if let Some(diff) = self.whole.borrow().get(&id) {
            return Ok(diff.clone());
        }
        let from = Revision::Snapshot(last_round::load_with_upstream(self.review, id)?);
        let diff = Diff::new(&self.review.sources, from, Revision::WorkTree)?;
        let diff = Rc::new(diff.ignoring_markers()?);
        self.whole.borrow_mut().insert(id, diff.clone());
        Ok(diff)
    }

    /// One file since a snapshot, whether or not it has changed.
    pub fn file_since_snapshot(&self, id: SnapshotId, path: &RelPath) -> Result<FileDiff> {
        if let Some(file) = self.since_snapshot(id)?.load(path)? {
            return Ok(file);
        }
        let now = Revision::WorkTree.content(&self.review.sources, path)?;
        Ok(FileDiff::ignoring_markers(path, now.clone(), now))
    }

    /// A comment's own file, since the very text that it was made on. That needs no snapshot, and
    /// usually no version control.
    pub fn own_file(
        &self,
        file: &StartFile,
        text: &ContentHash,
        snapshot: Option<SnapshotId>,
    ) -> Result<FileDiff> {
        let sources = &self.review.sources;
        // With the base gone, upstream's work cannot be told apart, but the rest can be shown.
        if let Some(moved) = self.upstream_move(snapshot).ok().flatten() {
            let old = self.carried_over(file, text, snapshot, &moved)?;
            let new = Revision::WorkTree.content(sources, &file.current_path)?;
            return Ok(FileDiff::ignoring_markers(&file.current_path, old, new));
        }
        let old = Content::new(Mode::File, sources.blob(text)?);
        let new = match sources.workspace.text(&file.current_path) {
            Ok(text) => Some(Content::new(Mode::File, text)),
            Err(NoText::Missing | NoText::NotAFile) => None,
            Err(why) => Some(Content::unavailable(Mode::File, why)),
        };
        Ok(FileDiff::ignoring_markers(
            &file.current_path,
            Some(old),
            new,
        ))
    }

    /// The text that a comment was made on, with upstream's work merged in.
    fn carried_over(
        &self,
        file: &StartFile,
        text: &ContentHash,
        snapshot: Option<SnapshotId>,
        moved: &BaseMove,
    ) -> Result<Option<Content>> {
        let sources = &self.review.sources;
        let mut alone = Snapshot::of(Some(moved.from.clone()));
        // If the file had been renamed, upstream knows it by one of the names that had gone.
        if let Some(id) = snapshot {
            alone.files = Snapshot::load(sources, id)?.files;
            alone.files.retain(|_, file| file.is_none());
        }
        let as_on_disk = SnapshotFile::as_on_disk(text.clone());
        alone.files.insert(file.path.clone(), Some(as_on_disk));
        let merged = compare::rebase(sources, alone, moved, Conflicts::ShowResolution)?;
        // Upstream may have renamed it.
        let under_each_name =
            Revision::Snapshot(merged).contents(sources, &[&file.path, &file.current_path])?;
        Ok(under_each_name.into_iter().flatten().next())
    }

    fn upstream_move(&self, snapshot: Option<SnapshotId>) -> Result<Option<BaseMove>> {
        let commits = match snapshot {
            Some(id) => self.review.sources.store()?.snapshot_commits(id)?,
            None => {
                let pinned = self.review.record.as_ref().and_then(|it| it.base.as_ref());
                (pinned.map(|base| base.commit.clone()), None)
            }
        };
        if let Some(known) = self.upstream_moves.borrow().get(&commits) {
            return Ok(known.clone());
        }
        let (base, upstream) = &commits;
        let found = last_round::upstream_move(self.review, base.as_ref(), upstream.as_ref())?;
        self.upstream_moves
            .borrow_mut()
            .insert(commits, found.clone());
        Ok(found)
    }
}
