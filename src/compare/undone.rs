//! Changes that are committed or staged, and undone in the work tree only, and secrets that only the
//! history has.
//!
//! The commit is what gets merged, so such a change is under review although no file shows it. If
//! its file differs in other ways, that row gets a note. Otherwise it is a row of its own.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use anyhow::Result;
use bstr::ByteSlice;

use super::file_diff::{ChangedFile, FileDiff};
use super::rebase::is_same;
use super::sources::Sources;
use super::{hunks, renames, secrets};
use crate::model::{ChangeKind, CommitId, Content, ContentHash, RelPath, Side, batches};
use crate::vcs::{ChangedPaths, Keeper, Recorded};

/// A note quotes no more of a line than this.
const MAX_QUOTED_CHARS: usize = 60;

/// What the last commit and the index have changed in one file, and the work tree has not.
#[derive(Clone, Debug)]
pub struct Undone {
    pub note: String,
    /// A snapshot keeps this digest to say that these versions of the file are read.
    pub digest: ContentHash,
    /// Kept in place of `digest` while the row is partly read. It lapses when the file changes.
    pub partly_read: ContentHash,
    /// In a row of its own, the version that stands in place of the work tree's.
    pub shown: Option<Recorded>,
    /// Whether the old side has `digest` already.
    pub is_seen: bool,
    /// Only the hash and the mode of the row's new side.
    new_side: Option<Content>,
}

/// An [`Undone`], before it is known whether its file has a row already.
pub(super) struct Found {
    undone: Undone,
    version: Recorded,
    /// Only the hash and the mode of `version`.
    recorded: Option<Content>,
}

/// One recorded version of a file, between the base's and the work tree's.
struct Versions {
    base: Option<Content>,
    recorded: Option<Content>,
    now: Option<Content>,
}

impl Undone {
    /// Whether a read text that has come to be `content` leaves nothing of the row unread.
    pub fn is_read_at(&self, content: Option<&Content>) -> bool {
        is_same(self.new_side.as_ref(), content)
    }

    /// Whether `content` is the one version that this is about.
    pub fn is_only(&self, content: Option<&Content>) -> bool {
        self.digest == digest_of(&[&name_of(content)])
    }
}

impl Found {
    pub fn undone(&self) -> &Undone {
        &self.undone
    }

    /// Also says whether the row has a new side.
    pub fn into_own_row(self) -> (Undone, bool) {
        let has_new_side = self.recorded.is_some();
        let undone = Undone {
            shown: Some(self.version),
            new_side: self.recorded,
            ..self.undone
        };
        (undone, has_new_side)
    }
}

/// By each file's name in the work tree.
pub(super) fn find(sources: &Sources, base: &CommitId) -> Result<BTreeMap<RelPath, Found>> {
    let listed = sources.changed_paths(base, None)?;
    let mut found = BTreeMap::<RelPath, Found>::new();
    let mut recorded = Vec::from_iter(&listed.recorded);
    recorded.extend(secrets::first_to_hold_one(sources, &listed.superseded)?);
    if recorded.is_empty() {
        return Ok(found);
    }
    let new_names = new_names(sources, &listed, &recorded)?;
    let changed = HashSet::<_>::from_iter(listed.paths.iter().map(|it| &it.path));
    let mut known = HashSet::new();
    let paths: Vec<_> = recorded.iter().map(|it| &it.path).collect();
    for batch in batches(&recorded, sources.likely_sizes(None, &paths)) {
        let paths: Vec<_> = batch.iter().map(|it| &it.path).collect();
        let names_now = paths.iter().map(|&it| new_names.get(it).unwrap_or(it));
        let names_now: Vec<_> = names_now.collect();
        let mut in_base = sources.in_commit(base, &paths)?.into_iter();
        let mut as_recorded = sources.recorded(batch)?.into_iter();
        let mut in_work_tree = sources.in_work_tree(&names_now)?.into_iter();
        for (version, name) in batch.iter().zip(names_now) {
            let mut versions = Versions {
                base: in_base.next().flatten(),
                recorded: as_recorded.next().flatten(),
                now: in_work_tree.next().flatten(),
            };
            // A secret that is still on disk is in no diff, once its file is ignored.
            if version.is_superseded() && !changed.contains(name) {
                versions.now = versions.base.clone();
            }
            let Some(note) = versions.describe(version, found.contains_key(name)) else {
                continue;
            };
            let later = versions.into_found(version, note);
            // Several commits can hold one version.
            if !known.insert((name, later.undone.digest.clone())) {
                continue;
            }
            let both = match found.remove(name) {
                Some(first) => first.and(later),
                None => later,
            };
            found.insert(name.clone(), both);
        }
    }
    Ok(found)
}

/// Where each recorded file went that the work tree has only renamed.
fn new_names(
    sources: &Sources,
    listed: &ChangedPaths,
    recorded: &[&Recorded],
) -> Result<BTreeMap<RelPath, RelPath>> {
    let is_on_disk = |path| sources.workspace.has_file(path);
    let mut gone = BTreeMap::new();
    for &version in recorded.iter().filter(|it| !is_on_disk(&it.path)) {
        gone.insert(&version.path, version);
    }
    let added = listed.paths.iter().filter(|it| !it.is_in_old);
    let added = added.filter(|it| !gone.contains_key(&it.path));
    let mut files = Vec::from_iter(added.flat_map(|it| ChangedFile::new(&it.path, false, true)));
    files.extend(gone.keys().flat_map(|it| ChangedFile::new(it, true, false)));
    let read = |side, paths: &[&RelPath]| match side {
        Side::Old => sources.recorded(&Vec::from_iter(paths.iter().map(|path| gone[path]))),
        Side::New => sources.in_work_tree(paths),
    };
    let mut files = renames::pair(&files, |paths| sources.likely_sizes(None, paths), read)?.files;
    files.retain(|file| file.kind == ChangeKind::Renamed);
    Ok(files.into_iter().map(|it| (it.old_path, it.path)).collect())
}

impl Found {
    /// The first version is the one that a row shows, and any other is in its note.
    fn and(mut self, other: Found) -> Found {
        let (ours, theirs) = (&mut self.undone, other.undone);
        ours.note = format!("{}; {}", ours.note, theirs.note);
        ours.digest = digest_of(&[&ours.digest.0, &theirs.digest.0]);
        ours.partly_read = digest_of(&[&ours.partly_read.0, &theirs.digest.0]);
        self
    }
}

impl Versions {
    /// `None` if the work tree has all that the recorded version changed. If the file's row is
    /// taken by another version, only the note can show this one's lines.
    fn describe(&self, version: &Recorded, is_row_taken: bool) -> Option<String> {
        let (base, now) = (self.base.as_ref(), self.now.as_ref());
        let kept = match &version.keeper {
            Keeper::Commit => "committed",
            Keeper::Index => "staged",
            Keeper::History(commit) => {
                let line = secrets::only_in(&version.path, self.recorded.as_ref()?, [base, now])?;
                return Some(format!(
                    "the history keeps what may be a secret, at line {line} in commit {}",
                    commit.short()
                ));
            }
        };
        let Some(recorded) = &self.recorded else {
            return now.map(|_| format!("its deletion is {kept}, but the work tree has it"));
        };
        if is_same(Some(recorded), now) {
            return None;
        }
        if !is_row_taken && now.is_none() {
            return Some(format!("{kept}, but not in the work tree"));
        }
        if !is_row_taken && is_same(base, now) {
            return Some(format!("{kept}, and changed back in the work tree only"));
        }
        let against = |other: Option<&Content>| {
            let file = ChangedFile::modified(&version.path);
            FileDiff::new(file, other.cloned(), Some(recorded.clone()))
        };
        let (since_base, since_now) = (against(base), against(now));
        let has_own_mode = now.is_some_and(|it| it.mode != recorded.mode)
            && base.is_none_or(|it| it.mode != recorded.mode);
        let has_lines = since_base
            .why_no_hunks()
            .or(since_now.why_no_hunks())
            .is_none();
        if has_own_mode || !has_lines || !recorded.mode.is_file() {
            return Some(format!("another version of it is {kept}"));
        }
        let lines = lines_changed_in_both(&since_base, &since_now);
        let first = lines.iter().find(|it| it.len() > 1).or(lines.first())?;
        let first: String = first.chars().take(MAX_QUOTED_CHARS).collect();
        let more = match lines.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        Some(format!("{kept}, but not in the work tree: `{first}`{more}"))
    }

    fn into_found(self, version: &Recorded, note: String) -> Found {
        let recorded = name_of(self.recorded.as_ref());
        let now = name_of(self.now.as_ref());
        Found {
            undone: Undone {
                note,
                digest: digest_of(&[&recorded]),
                partly_read: digest_of(&[&recorded, &now]),
                shown: None,
                is_seen: false,
                new_side: self.now.map(Content::without_bytes),
            },
            version: version.clone(),
            recorded: self.recorded.map(Content::without_bytes),
        }
    }
}

/// The lines that two diffs with the same new side both add or both remove, each with its sign.
fn lines_changed_in_both(one: &FileDiff, other: &FileDiff) -> Vec<String> {
    let added = |diff: &FileDiff| -> Vec<Range<usize>> {
        diff.hunks.iter().map(|hunk| hunk.new.clone()).collect()
    };
    let added_by_other: HashSet<_> = added(other).into_iter().flatten().collect();
    let removed_by_other = other.hunks.iter().flat_map(|it| other.removed_lines(it));
    let removed_by_other: HashSet<_> = removed_by_other.collect();
    let new_lines = hunks::lines(&one.new_text);

    let mut lines = Vec::new();
    for row in added(one).into_iter().flatten() {
        if added_by_other.contains(&row) {
            lines.push(format!("+{}", new_lines[row].trim().as_bstr()));
        }
    }
    for line in one.hunks.iter().flat_map(|it| one.removed_lines(it)) {
        if removed_by_other.contains(line) {
            lines.push(format!("-{}", line.trim().as_bstr()));
        }
    }
    lines
}

fn name_of(version: Option<&Content>) -> String {
    match version {
        Some(content) => format!("{} {}", content.mode, content.hash().unwrap_or_default().0),
        None => String::new(),
    }
}

fn digest_of(parts: &[&str]) -> ContentHash {
    ContentHash::of(parts.join("\n").as_bytes())
}
