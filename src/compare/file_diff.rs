//! One file of a diff.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;

use super::exempt::Exempt;
use super::hunks::{self, DiffLine, exact_hunks};
use super::undone::Undone;
use super::{markers, note};
use crate::model::{ChangeKind, Content, Line, Mode, NoText, RelPath, Side, Text};
use crate::tracking::Hunk;
use crate::vcs::Recorded;

#[derive(Clone, Debug)]
pub struct ChangedFile {
    /// For a deleted file, the name that it had.
    pub path: RelPath,
    /// The same as `path`, unless it was renamed.
    pub old_path: RelPath,
    pub kind: ChangeKind,
    /// Only a diff that is `with_undone` has any.
    pub undone: Option<Arc<Undone>>,
}

/// A changed file with its contents and its hunks.
#[derive(Clone)]
pub struct FileDiff {
    pub file: ChangedFile,
    pub old: Option<Content>,
    pub new: Option<Content>,
    /// The texts that the hunks' rows are in. A side that has no lines is empty.
    pub old_text: Text,
    pub new_text: Text,
    /// Empty if either side is binary or not at hand; `note` then says so.
    pub hunks: Vec<Hunk>,
    /// The bytes of each line of `old_text`, once they are asked for.
    old_lines: OnceLock<Vec<Range<usize>>>,
}

impl ChangedFile {
    /// `None` for a file that neither side has.
    pub(super) fn new(path: &RelPath, is_in_old: bool, is_in_new: bool) -> Option<ChangedFile> {
        let kind = match (is_in_old, is_in_new) {
            (false, false) => return None,
            (false, true) => ChangeKind::Added,
            (true, false) => ChangeKind::Deleted,
            (true, true) => ChangeKind::Modified,
        };
        Some(ChangedFile {
            kind,
            ..ChangedFile::modified(path)
        })
    }

    pub fn modified(path: &RelPath) -> ChangedFile {
        ChangedFile {
            path: path.clone(),
            old_path: path.clone(),
            kind: ChangeKind::Modified,
            undone: None,
        }
    }

    /// The committed or staged version that is its new side, in place of the work tree's.
    pub fn shown_version(&self) -> Option<&Recorded> {
        self.undone.as_ref()?.shown.as_ref()
    }

    pub fn name_on(&self, side: Side) -> &RelPath {
        match side {
            Side::Old => &self.old_path,
            Side::New => &self.path,
        }
    }

    /// Whether either of its names is `top` or lies in it.
    pub fn is_within(&self, top: &RelPath) -> bool {
        self.path.is_within(top) || self.old_path.is_within(top)
    }
}

impl FileDiff {
    pub(super) fn new(file: ChangedFile, old: Option<Content>, new: Option<Content>) -> FileDiff {
        let (old_text, new_text) = (lines_of(old.as_ref()), lines_of(new.as_ref()));
        let hunks = match (&old_text, &new_text) {
            (Ok(old), Ok(new)) => exact_hunks(old, new),
            _ => Vec::new(),
        };
        FileDiff {
            file,
            old,
            new,
            old_text: old_text.unwrap_or_default(),
            new_text: new_text.unwrap_or_default(),
            hunks,
            old_lines: OnceLock::new(),
        }
    }

    /// Two contents of one file, compared as if they had the same markers.
    pub fn ignoring_markers(
        path: &RelPath,
        old: Option<Content>,
        new: Option<Content>,
    ) -> FileDiff {
        FileDiff::ignoring(&Exempt::All, path, old, new)
    }

    /// The same, for only the markers that are `exempt`.
    pub fn ignoring(
        exempt: &Exempt,
        path: &RelPath,
        old: Option<Content>,
        new: Option<Content>,
    ) -> FileDiff {
        let old = markers::with_markers_of(new.as_ref(), old, path, exempt);
        FileDiff::new(ChangedFile::modified(path), old, new)
    }

    /// The old content with the picked hunks applied, as `git add -p` would stage them. `None` if
    /// that leaves no regular file.
    pub fn with_hunks(&self, is_picked: impl Fn(&Hunk) -> bool) -> Option<Content> {
        let mode = self.mode_as_read()?;
        if self.hunks.iter().all(&is_picked) {
            let new = self.new.clone().filter(|new| new.mode.is_file());
            return new.map(|new| Content { mode, ..new });
        }
        let picked = self.hunks.iter().filter(|hunk| is_picked(hunk));
        let text = hunks::apply_hunks(&self.old_text, &self.new_text, picked);
        Some(Content::new(mode, text))
    }

    /// Like `with_hunks`, line by line. `pick` says whether to take each line that a hunk removes,
    /// and each line that the hunk adds. `None` if no line is taken.
    pub fn with_lines(&self, pick: impl Fn(&Hunk) -> [Vec<bool>; 2]) -> Option<Option<Content>> {
        let picks: Vec<_> = self.hunks.iter().map(pick).collect();
        let all = picks.iter().flatten().flatten();
        if !all.clone().any(|&is_taken| is_taken) {
            return None;
        }
        if all.clone().all(|&is_taken| is_taken) {
            return Some(self.with_hunks(|_| true));
        }
        let (old, new) = (hunks::lines(&self.old_text), hunks::lines(&self.new_text));
        let mut lines: Vec<&[u8]> = Vec::new();
        let mut copied = 0;
        for (hunk, [removed, added]) in self.hunks.iter().zip(&picks) {
            lines.extend(&old[copied..hunk.old.start]);
            copied = hunk.old.end;
            for (row, &is_taken) in hunk.old.clone().zip(removed) {
                if !is_taken {
                    lines.push(old[row]);
                }
            }
            for (row, &is_taken) in hunk.new.clone().zip(added) {
                if is_taken {
                    lines.push(new[row]);
                }
            }
        }
        lines.extend(&old[copied..]);
        Some(Some(Content::new(self.mode_as_read()?, hunks::join(lines))))
    }

    /// The old mode, or a new file's own. A change of mode is in no hunk, so picking hunks does
    /// not apply it.
    fn mode_as_read(&self) -> Option<Mode> {
        let mut modes = self.old.iter().chain(&self.new).map(|side| side.mode);
        modes.find(|mode| mode.is_file())
    }

    /// Whether anything changed that its hunks do not show: its name, its mode, or all of it.
    pub fn has_change_beside_hunks(&self) -> bool {
        self.file.kind == ChangeKind::Renamed || self.has_change_beside_lines_and_name()
    }

    /// Whether a commit or the index has an unseen version of it, which is neither of its sides.
    pub fn has_third_version(&self) -> bool {
        let undone = self.file.undone.as_ref();
        undone.is_some_and(|it| !it.is_seen && !it.is_only(self.old.as_ref()))
    }

    /// Whether its mode changed, or all of it with no hunk to show that.
    pub fn has_change_beside_lines_and_name(&self) -> bool {
        match (&self.old, &self.new) {
            (None, None) => false,
            (Some(old), Some(new)) if old.mode != new.mode => true,
            (Some(old), Some(new)) if old.is_same(new) => false,
            _ => self.hunks.is_empty(),
        }
    }

    /// Gives each side the mode that it has in another diff of the same regular file.
    pub fn take_modes_of(&mut self, other: &FileDiff) {
        for (own, other) in [(&mut self.old, &other.old), (&mut self.new, &other.new)] {
            if let (Some(own), Some(other)) = (own, other)
                && other.mode.is_file()
            {
                own.mode = other.mode;
            }
        }
    }

    /// Why its lines could not be compared, if they could not.
    pub fn why_no_hunks(&self) -> Option<String> {
        let why = lines_of(self.new.as_ref())
            .and(lines_of(self.old.as_ref()))
            .err()?;
        Some(format!("{} {why}", self.file.path))
    }

    /// The line to put a cursor on for a hunk. For a deletion at the end, that is the last.
    pub fn line_of(&self, hunk: &Hunk) -> Line {
        let is_at_the_end = hunk.new.is_empty() && hunk.old.end == self.old_lines().len();
        Line::from_row(hunk.new.start.saturating_sub(usize::from(is_at_the_end)))
    }

    /// With their line ends.
    pub fn removed_lines(&self, hunk: &Hunk) -> impl Iterator<Item = &[u8]> {
        self.old_lines_in(&hunk.old)
    }

    /// Whether these rows of the old side have nothing in them.
    pub fn is_blank(&self, rows: &Range<usize>) -> bool {
        self.old_lines_in(rows)
            .all(|line| line.trim_ascii().is_empty())
    }

    pub fn rows_in_new(&self, rows: &Range<usize>) -> Range<usize> {
        hunks::rows_in_new(&self.hunks, rows)
    }

    fn old_lines_in(&self, rows: &Range<usize>) -> impl Iterator<Item = &[u8]> + use<'_> {
        let lines = self.old_lines().iter().take(rows.end).skip(rows.start);
        lines.map(|bytes| &self.old_text[bytes.clone()])
    }

    fn old_lines(&self) -> &[Range<usize>] {
        self.old_lines.get_or_init(|| {
            let mut ranges = Vec::new();
            let mut start = 0;
            for line in self.old_text.lines_with_terminator() {
                ranges.push(start..start + line.len());
                start += line.len();
            }
            ranges
        })
    }

    pub fn added(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.new.len()).sum()
    }

    pub fn deleted(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.old.len()).sum()
    }

    /// Why it has no hunks, or what else changed in it.
    pub fn note(&self) -> Option<String> {
        let mut notes = note::describe(self.old.as_ref(), self.new.as_ref(), self.file.kind);
        // `git mv` stages the old side under the new name, which is no news.
        if self.file.kind != ChangeKind::Renamed || self.has_third_version() {
            notes.extend(self.file.undone.as_ref().map(|it| it.note.clone()));
        }
        (!notes.is_empty()).then(|| notes.join("; "))
    }

    /// The hunks with `context` lines around each. Hunks whose context meets share a passage.
    pub fn passages(&self, context: usize) -> Vec<Vec<DiffLine<'_>>> {
        hunks::passages(&self.old_text, &self.new_text, &self.hunks, context)
    }
}

/// A missing file, a link and a folder have no lines, so whatever replaces one is all new.
fn lines_of(content: Option<&Content>) -> Result<Text, NoText> {
    match content {
        Some(content) if content.mode.is_file() => content.text(),
        _ => Ok(Text::default()),
    }
}
