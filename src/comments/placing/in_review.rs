//! A review's files, as placing sees them.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use super::{Candidate, Files, Wanted};
use crate::compare::{self, Diff, Revision};
use crate::model::{ChangeKind, Content, ContentHash, NoText, RelPath, Side, Text};
use crate::review::current::Review;
use crate::review::last_round;

/// Code that left its file is looked for in no more than this.
const MAX_CANDIDATES: usize = 2000;
const MAX_CANDIDATE_BYTES: u64 = 16 << 20;
/// The search takes memory by the line, so a file of short lines costs more than its size says.
const MAX_CANDIDATE_LINES: usize = 400_000;

/// Outside a repository, no more files than this are listed to find candidates among.
const MAX_UNVERSIONED_FILES: usize = 10 * MAX_CANDIDATES;

/// Comments must be listed even when the base is gone, so a failure to read it is no error here.
impl Files for Review<'_> {
    fn stored(&self, blob: &ContentHash) -> Result<Text> {
        self.sources.blob(blob)
    }

    fn all_stored(&self, blobs: &[&ContentHash]) -> Result<Vec<Text>> {
        self.sources.store()?.blobs(blobs)
    }

    fn stored_size(&self, blob: &ContentHash) -> Option<u64> {
        let size = self.sources.store().ok()?.blob_size(blob).ok()?;
        size.map(u64::from)
    }

    fn texts(&self, side: Side, paths: &[&RelPath]) -> Vec<Result<Text, NoText>> {
        let workspace = &self.context.workspace;
        if side == Side::New {
            return workspace.read_each(paths, |path| workspace.text(path));
        }
        let texts = self.changeset().and_then(|it| it.texts(side, paths));
        texts.unwrap_or_else(|error| vec![Err(NoText::Unreadable(error.to_string())); paths.len()])
    }

    fn texts_in_round(&self, round: u32, paths: &[&RelPath]) -> Vec<Text> {
        let read = || match round.min(self.rounds_ended()) {
            0 => self.changeset()?.texts(Side::Old, paths),
            round => {
                let revision = last_round::revision_of_round(self, round)?;
                let text = |content: Option<Content>| content.ok_or(NoText::Missing)?.text();
                let contents = revision.contents(&self.sources, paths)?;
                Ok(contents.into_iter().map(text).collect())
            }
        };
        match read() {
            Ok(texts) => texts.into_iter().map(Result::unwrap_or_default).collect(),
            Err(_) => vec![Text::default(); paths.len()],
        }
    }

    fn exists(&self, path: &RelPath) -> bool {
        let workspace = &self.context.workspace;
        workspace.has_file(path) || workspace.unsaved().contains_key(path)
    }

    fn known_new_names(&self, gone: &[&RelPath]) -> Vec<Option<RelPath>> {
        let upstream = upstream_since_pinned(self).ok().flatten();
        let new_name = |&path: &&RelPath| {
            let mut name = path;
            for diff in upstream.iter().chain(self.changeset().ok()) {
                name = diff.file(name).map_or(name, |file| &file.path);
            }
            self.exists(name).then(|| name.clone())
        };
        gone.iter().map(new_name).collect()
    }

    fn candidates(&self, sources: &[&RelPath], wanted: Wanted) -> Vec<Candidate> {
        let workspace = &self.context.workspace;
        let mut paths = match workspace.vcs() {
            Some(_) => changed_candidates(self, wanted),
            None => unversioned_candidates(self, sources),
        };
        if let Wanted::WrittenSince(time) = wanted {
            paths.retain(|path| workspace.touched_at(path) >= time);
        }
        let mut candidates = read_within_budget(self, paths);
        candidates.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        candidates
    }
}

/// Reads the first of `paths` that fit the budget. If any is left out, the review gets a note.
fn read_within_budget(review: &Review, paths: Vec<RelPath>) -> Vec<Candidate> {
    let workspace = &review.context.workspace;
    let total = paths.len();
    let mut bytes_left = MAX_CANDIDATE_BYTES;
    let mut fitting = Vec::new();
    for path in paths.into_iter().take(MAX_CANDIDATES) {
        let size = workspace.size(&path).unwrap_or(0);
        if size <= bytes_left {
            bytes_left -= size;
            fitting.push(path);
        }
    }
    let mut searched = fitting.len();

    let read = |path: RelPath| {
        Some(Candidate {
            text: workspace.text(&path).ok()?,
            touched_at: workspace.touched_at(&path),
            path,
        })
    };
    let read: Vec<_> = fitting.into_par_iter().filter_map(read).collect();
    let mut lines_left = MAX_CANDIDATE_LINES;
    let mut candidates = Vec::new();
    for candidate in read {
        let lines = memchr::memchr_iter(b'\n', &candidate.text).count();
        if lines <= lines_left {
            lines_left -= lines;
            candidates.push(candidate);
        } else {
            searched -= 1;
        }
    }

    if searched < total {
        review.notes.borrow_mut().insert(format!(
            "code that left its file was looked for in only {searched} of {total} files"
        ));
    }
    candidates
}

/// What the base has advanced over since it was pinned.
fn upstream_since_pinned<'a>(review: &Review<'a>) -> Result<Option<Diff<'a>>> {
    let pinned = review.record.as_ref().and_then(|it| it.base.as_ref());
    match (pinned, review.base()?) {
        (Some(pinned), Some(base)) if pinned.commit != base.commit => {
            let [from, to] = [pinned, base].map(|base| Revision::Commit(base.commit.clone()));
            Diff::new(&review.sources, from, to).map(Some)
        }
        _ => Ok(None),
    }
}

/// Likeliest first.
fn changed_candidates(review: &Review, wanted: Wanted) -> Vec<RelPath> {
    let Ok(changeset) = review.changeset() else {
        return Vec::new();
    };
    let mut files: Vec<_> = changeset.files().iter().collect();
    files.retain(|file| match wanted {
        Wanted::NewNames => matches!(file.kind, ChangeKind::Added | ChangeKind::Renamed),
        Wanted::WrittenSince(_) => file.kind != ChangeKind::Deleted,
    });
    let paths = compare::by_worth(&files, &review.sources);
    paths.into_iter().cloned().collect()
}

/// Outside a repository there is no changeset, so files of the same types stand in for it.
fn unversioned_candidates(review: &Review, sources: &[&RelPath]) -> Vec<RelPath> {
    let types: BTreeSet<_> = sources.iter().map(|path| path.extension()).collect();
    let nearby = review.context.workspace.paths().take(MAX_UNVERSIONED_FILES);
    let alike = nearby.filter(|path| types.contains(&path.extension()));
    alike.collect()
}
