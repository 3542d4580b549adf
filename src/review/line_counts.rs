//! The changed files with their line counts, for a dashboard.

use std::collections::BTreeMap;

use anyhow::Result;

use super::current::Review;
use super::read_text::{self, ReadText};
use crate::compare::{ChangedFile, FileDiff};
use crate::markers::may_hold_markers;
use crate::model::ChangeKind;
use crate::summary::{FileState, LineCounts};

/// What [`read_text::file_states`] gives, with the counts. A file is read and compared once, and a
/// second time only if it has changed since some of it was marked as reviewed.
pub fn file_states(review: &Review) -> Result<Vec<FileState>> {
    let read = read_text::load(review)?;
    let changeset = review.changeset()?;
    let mut states = BTreeMap::new();
    for file in changeset.load_each(&Vec::from_iter(changeset.files())) {
        let file = file?;
        let mut state = read_state(&file.file, file.added(), file.deleted());
        if is_all_unread(&read, &file.file) {
            set_unread(&mut state, unread_lines(file));
        }
        states.insert(state.path.clone(), state);
    }

    let mut others = Vec::from_iter(read.diff.files());
    others.retain(|file| {
        let changed = changeset.file(&file.path);
        !changed.is_some_and(|changed| is_all_unread(&read, changed))
    });
    for file in read.diff.load_each(&others) {
        let file = file?;
        let changed_back = read_state(&file.file, 0, 0);
        if let Some(unread) = unread_lines(file) {
            let path = changeset.file(&changed_back.path).map(|it| &it.path);
            let state = states.entry(path.unwrap_or(&changed_back.path).clone());
            set_unread(state.or_insert(changed_back), Some(unread));
        }
    }
    Ok(states.into_values().collect())
}

/// Whether its read text is the base's, so that its diff from either is the same.
fn is_all_unread(read: &ReadText, file: &ChangedFile) -> bool {
    let was_marked = |path| read.snapshot.files.contains_key(path);
    let is_same =
        |unread: &ChangedFile| unread.path == file.path && unread.old_path == file.old_path;
    !was_marked(&file.path)
        && !was_marked(&file.old_path)
        && read.diff.file(&file.path).is_some_and(is_same)
}

/// `None` if only markers differ. A file with no lines, such as an image, is unread with 0.
fn unread_lines(mut file: FileDiff) -> Option<usize> {
    let kind = file.file.kind;
    if may_hold_markers(&file.old_text) || may_hold_markers(&file.new_text) {
        file = FileDiff::ignoring_markers(&file.file.path, file.old, file.new);
    }
    match (&file.old, &file.new) {
        (Some(old), Some(new)) if kind == ChangeKind::Modified && old.is_same(new) => None,
        _ => Some(file.added() + file.deleted()),
    }
}

fn read_state(file: &ChangedFile, added: usize, deleted: usize) -> FileState {
    FileState {
        path: file.path.clone(),
        change: file.kind,
        reviewed: true,
        lines: Some(LineCounts {
            added,
            deleted,
            unread: 0,
        }),
    }
}

fn set_unread(state: &mut FileState, unread: Option<usize>) {
    if let (Some(unread), Some(lines)) = (unread, &mut state.lines) {
        state.reviewed = false;
        lines.unread += unread;
    }
}
