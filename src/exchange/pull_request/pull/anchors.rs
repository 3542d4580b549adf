//! Anchoring a thread to the commit that it was begun on, so that tracking can place it and its
//! evidence starts there.

use std::collections::HashMap;

use anyhow::Result;

use crate::comments::anchoring::{self, ResolvedTarget};
use crate::comments::quotes;
use crate::compare::{Budget, Snapshot};
use crate::exchange::pull_request::commit_files::CommitFiles;
use crate::forge::{Subject, Thread, carets};
use crate::model::{Code, CommitId, Line, LineRange, Lines, RelPath, Side, SnapshotId, Text};
use crate::review::last_round;
use crate::review::writing::Writing;
use crate::store::Anchor;

pub struct Anchors<'r, 'a> {
    review: &'r Writing<'a>,
    files: &'r CommitFiles,
    snapshots: HashMap<Option<CommitId>, Option<SnapshotId>>,
}

impl<'r, 'a> Anchors<'r, 'a> {
    pub fn new(review: &'r Writing<'a>, files: &'r CommitFiles) -> Self {
        let snapshots = HashMap::new();
        Anchors {
            review,
            files,
            snapshots,
        }
    }

    pub fn anchor(&self, thread: &Thread) -> Result<Anchor> {
        let mut anchor = anchoring::anchor(self.review, &self.target(thread)?)?;
        anchor.created_at.clone_from(&thread.posts[0].created_at);
        Ok(anchor)
    }

    /// Whether `anchor` is on the lines that the forge gives as `range` and `quote`.
    pub fn is_on(&self, anchor: &Anchor, range: LineRange, quote: &[String]) -> Result<bool> {
        let (Some(anchored), Some(blob)) = (anchor.range, &anchor.blob) else {
            return Ok(false);
        };
        let length = match quote.is_empty() {
            true => range.rows().len(),
            false => quote.len(),
        };
        let text = self.review.sources.blob(blob)?;
        Ok(anchored.rows().len() == length && has_lines(&text, anchored, quote))
    }

    /// The changeset at the thread's commit. If the clone lacks that commit, the current changeset
    /// stands in, and the evidence has earlier changes only for the thread's own file.
    pub fn snapshot(&mut self, thread: &Thread) -> Result<Option<SnapshotId>> {
        if let Some(known) = self.snapshots.get(&thread.commit) {
            return Ok(*known);
        }
        let at_commit = thread.commit.as_ref().map(|it| self.snapshot_at(it));
        let id = match at_commit.transpose()?.flatten() {
            Some(snapshot) => Some(snapshot.save(self.review.writer)?),
            None => last_round::snapshot_for_comment(self.review)?,
        };
        self.snapshots.insert(thread.commit.clone(), id);
        Ok(id)
    }

    fn target(&self, thread: &Thread) -> Result<ResolvedTarget> {
        let mut target = ResolvedTarget {
            path: None,
            text: None,
            range: None,
            side: Side::New,
        };
        let (Subject::File { path } | Subject::Lines { path, .. }) = &thread.subject else {
            return Ok(target);
        };
        // A name that no file can have here makes it a comment on the review.
        let Ok(path) = RelPath::new(path) else {
            return Ok(target);
        };
        let then = self.files.fetched_for(thread);
        let now = |side| anyhow::Ok(anchoring::text_on(self.review, side, &path)?.ok());
        if let Subject::Lines {
            side, range, quote, ..
        } = &thread.subject
        {
            let found = match then.clone().filter(|text| has_lines(text, *range, quote)) {
                Some(text) => Some((text, *range)),
                None if quote.is_empty() => None,
                None => Some(with_quote(now(*side)?.unwrap_or_default(), *range, quote)),
            };
            if let Some((text, range)) = found {
                (target.text, target.range, target.side) = (Some(text), Some(range), *side);
            }
        }
        if target.text.is_none() {
            target.text = match then {
                Some(text) => Some(text),
                None => now(Side::New)?,
            };
        }
        target.path = Some(path);
        Ok(target)
    }

    fn snapshot_at(&self, commit: &CommitId) -> Result<Option<Snapshot>> {
        let (Some((vcs, _)), Some(base)) = (self.review.repository()?, self.review.base()?) else {
            return Ok(None);
        };
        // The snapshot starts from where the branch forked then, so that what a later rebase
        // brought in does not count as evidence.
        let Some(fork) = vcs.shared_commit(commit, &base.commit)? else {
            return Ok(None);
        };
        let changed = vcs.changed_paths(&fork, Some(commit))?.paths;
        let paths: Vec<_> = changed.iter().map(|it| &it.path).collect();
        if vcs.sizes(commit, &paths)?.iter().sum::<u64>() > Budget::ROUND.total {
            return Ok(None);
        }
        let mut snapshot = Snapshot::of(Some(fork));
        for (path, content) in paths.iter().zip(vcs.contents(commit, &paths)?) {
            snapshot.set(path, content.as_ref());
        }
        Ok(Some(snapshot))
    }
}

/// Whether `range` is in the text and ends as the quote does. The old side's commit is a guess, so
/// its text may not be the one that the thread was begun on.
fn has_lines(text: &[u8], range: LineRange, quote: &[String]) -> bool {
    let lines = Lines::new(text);
    let ascii = |line: &str| carets::as_printed(line).replace(|c: char| !c.is_ascii_graphic(), "");
    let is_at = |(line, row): (&String, usize)| ascii(line) == ascii(&lines.decoded(row));
    let mut from_the_end = quote.iter().rev().zip(range.rows().rev());
    range.rows().end <= lines.count() && from_the_end.all(is_at)
}

/// Anchors on the current text and the quote, for a thread whose own text is lost. The quote may be
/// only the last lines of the range.
fn with_quote(now: Text, range: LineRange, quote: &[String]) -> (Text, LineRange) {
    let first = Line::from_row(range.rows().end.saturating_sub(quote.len()));
    let near = LineRange::new(first, range.end());
    let quote = carets::restored(&quote.join("\n"), &String::from_utf8_lossy(&now));
    quotes::text_with(now, quote.as_bytes(), near, Code::Unchanged)
}
