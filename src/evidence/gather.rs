//! Putting one comment's evidence together.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use anyhow::Result;
use bstr::ByteSlice;

use super::already_shown::ShownLines;
use super::diffs::Diffs;
use super::picking::{self, Scope};
use super::quoted_words::QuotedWords;
use super::starts::{self, Start, StartFile};
use super::{put_back, substance};
use crate::comments::placing;
use crate::compare::mechanical::Mechanical;
use crate::compare::{self, FileDiff, Hunk};
use crate::markers;
use crate::model::{
    Code, Comment, CommentId, LineRange, Reach, RelPath, Side, SnapshotId, Status, Text,
};
use crate::review::current::Review;
use crate::store::{Anchor, Store};
use crate::summary::{Evidence, FileEvidence};
use crate::tracking::Tracker;

const NO_SNAPSHOT: &str = "there is no snapshot of the files from when this comment was made";

/// Works out the evidence for any of one review's comments.
pub struct Gatherer<'r, 'a> {
    review: &'r Review<'a>,
    diffs: Diffs<'r, 'a>,
    starts: HashMap<CommentId, Start>,
    /// By the name that their file has today, the comments on files and on lines.
    by_file: HashMap<RelPath, Vec<CommentId>>,
    /// The places that replies point to.
    pointers: HashMap<CommentId, Vec<Anchor>>,
    /// For a second claim, the files at the reviewer's reply to the first.
    repeated_claims: HashMap<CommentId, SnapshotId>,
    quoted_words: RefCell<HashMap<CommentId, Rc<QuotedWords>>>,
}

impl<'r, 'a> Gatherer<'r, 'a> {
    pub fn new(review: &'r Review<'a>) -> Result<Gatherer<'r, 'a>> {
        let starts = starts::of_all(review)?;
        let mut by_file = HashMap::<_, Vec<_>>::new();
        for (id, start) in &starts {
            if let Some(file) = start.file.as_ref() {
                by_file
                    .entry(file.current_path.clone())
                    .or_default()
                    .push(id.clone());
            }
        }
        Ok(Gatherer {
            review,
            diffs: Diffs::new(review),
            starts,
            by_file,
            pointers: review.stored(Store::pointers)?,
            repeated_claims: review.stored(Store::repeated_claims)?,
            quoted_words: RefCell::default(),
        })
    }

    /// The evidence, and which of its lines are mechanical. A move or a repeat may reach beyond its
    /// files, so this reads all that has changed since the comment.
    pub fn with_mechanical(&self, comment: &Comment) -> Result<Evidence> {
        let mut evidence = self.evidence(comment)?;
        if evidence.files.iter().any(|it| it.picked().next().is_some()) {
            let snapshot = self.starts.get(&comment.id).and_then(|it| it.snapshot);
            // The evidence in the comment's own file can be shown even with the base gone.
            let others = snapshot.and_then(|it| self.diffs.since_snapshot(it).ok());
            let files = Vec::from_iter(evidence.files.iter().map(|it| &it.diff));
            evidence.mechanical = Mechanical::among(&files, others.as_deref())?;
        }
        Ok(evidence)
    }

    /// Every hunk that there is to show.
    pub fn evidence(&self, comment: &Comment) -> Result<Evidence> {
        let mut evidence = self.within(Scope::Block, comment)?;
        if comment.path.is_none() && evidence.unknown.is_none() {
            evidence.left_out = evidence.reach();
            self.drop_accounted_for(&mut evidence)?;
        }
        Ok(evidence)
    }

    /// As much as decides a claim's flag and label. Most claims are borne out by the nearest hunks,
    /// and more evidence cannot undo that.
    pub fn enough_to_judge(&self, comment: &Comment) -> Result<Evidence> {
        let nearest = self.within(Scope::Adjoining, comment)?;
        let is_borne_out = nearest.reach().is_some_and(|reach| reach <= Reach::Nearby);
        if is_borne_out || comment.line.is_none() {
            return Ok(nearest);
        }
        self.within(Scope::Block, comment)
    }

    /// For a comment on the whole review, the result still has the hunks that are near other
    /// comments. Leaving those out needs every comment's evidence, and changes no flag.
    fn within(&self, scope: Scope, comment: &Comment) -> Result<Evidence> {
        let Some(start) = self.starts.get(&comment.id) else {
            return Ok(Evidence::unknown("no round has seen this marker open yet"));
        };
        let mut evidence = self.since_start(&comment.id, start, scope)?;
        self.add_destination(&mut evidence, comment, start)?;
        self.add_pointed(&mut evidence, &comment.id, start)?;
        if comment.status == Status::Addressed
            && evidence.unknown.is_none()
            && !evidence.is_lacking()
        {
            evidence.shortfall = match self.repeated_claims.get(&comment.id) {
                Some(&reply) if !self.has_changed_since(reply, &evidence)? => {
                    Some(Reach::BeforeReply)
                }
                _ => substance::shortfall(comment, &evidence)?,
            };
        }
        Ok(evidence)
    }

    /// Whether any of the evidence, or the commented lines, changed after a snapshot.
    fn has_changed_since(&self, snapshot: SnapshotId, evidence: &Evidence) -> Result<bool> {
        for file in &evidence.files {
            let later = self
                .diffs
                .file_since_snapshot(snapshot, &file.diff.file.path)?;
            let own = file.own.iter().map(|own| &own.new);
            let mut places = file.bearing_out().map(|hunk| &hunk.new).chain(own);
            let is_touched = |rows| later.hunks.iter().any(|it| compare::touches(&it.new, rows));
            if places.any(is_touched)
                || (file.note_pick.is_some() && later.has_change_beside_hunks())
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn since_start(&self, id: &CommentId, start: &Start, scope: Scope) -> Result<Evidence> {
        let Some(file) = &start.file else {
            return self.whole_review(id, start);
        };
        if let Some(text) = &file.text
            && self.review.sources.store()?.is_excerpt(text)?
        {
            return Ok(Evidence::unknown("the file's text from then was pruned"));
        }
        let Some(diff) = self.file_since(start, file)? else {
            return Ok(Evidence::unknown(NO_SNAPSHOT));
        };
        let Some(lines) = file.lines else {
            return Ok(Evidence::of(vec![self.whole_file(id, start, diff)?]));
        };
        if let Some(why) = diff.why_no_hunks() {
            return Ok(Evidence::unknown(why));
        }
        let own = picking::own_lines(&diff, self.rows_in(&diff, file, lines)?.0);
        let mut picks = picking::pick(&diff, &own, scope, |_| false);
        let mut nearby = Vec::new();
        for (hunk, pick) in diff.hunks.iter().zip(&picks) {
            nearby.extend((*pick == Some(Reach::Nearby)).then_some(hunk));
        }
        let others = self.others_lines(id, start, &diff, &nearby)?;
        if !others.is_empty() {
            picks = picking::pick(&diff, &own, scope, |hunk| is_on_any(hunk, &others));
        }
        if scope == Scope::Block {
            let history = (self.review, &self.diffs);
            put_back::pick(history, start.round, &diff, &own.old, &mut picks)?;
        }
        let file = FileEvidence::new(diff, picks);
        Ok(Evidence::of(vec![file.with_own_lines(own)]))
    }

    /// What has changed in a comment's file. `None` if its text from then was not kept.
    fn file_since(&self, start: &Start, file: &StartFile) -> Result<Option<FileDiff>> {
        // A comment on a file has no new text when it is reopened, and format 1 stored a marker's
        // file without its markers. For those the snapshot is better, where there is one.
        let is_text_best = match &file.text {
            Some(text) if start.is_marker => {
                markers::may_hold_markers(&self.review.sources.blob(text)?)
            }
            _ => file.lines.is_some(),
        };
        Ok(match (&file.text, file.side, start.snapshot) {
            (Some(text), Side::New, snapshot) if is_text_best || snapshot.is_none() => {
                Some(self.diffs.own_file(file, text, snapshot)?)
            }
            (.., Some(snapshot)) => Some(
                self.diffs
                    .file_since_snapshot(snapshot, &file.current_path)?,
            ),
            (.., None) => None,
        })
    }

    fn whole_review(&self, id: &CommentId, start: &Start) -> Result<Evidence> {
        let Some(snapshot) = start.snapshot else {
            return Ok(Evidence::unknown(NO_SNAPSHOT));
        };
        let diff = self.diffs.since_snapshot(snapshot)?;
        let mut files = Vec::new();
        for file in diff.load_each(&Vec::from_iter(diff.files())) {
            files.push(self.whole_file(id, start, file?)?);
        }
        Ok(Evidence::of(files))
    }

    /// Every hunk is shown, but one on another comment's own lines does not bear a claim out.
    fn whole_file(&self, id: &CommentId, start: &Start, diff: FileDiff) -> Result<FileEvidence> {
        let others = self.others_lines(id, start, &diff, &Vec::from_iter(&diff.hunks))?;
        let reach = |hunk| match is_on_any(hunk, &others) {
            true => Some(Reach::OthersLines),
            false => Some(Reach::OwnLines),
        };
        let picks = diff.hunks.iter().map(reach).collect();
        Ok(FileEvidence::new(diff, picks).with_note(Reach::OwnLines))
    }

    /// If the commented lines moved to another file, picks the hunks where they arrived.
    fn add_destination(&self, evidence: &mut Evidence, now: &Comment, start: &Start) -> Result<()> {
        if let (Some(file), Some(snapshot)) = (&start.file, start.snapshot)
            && let (Some(path), Some(range)) = (&now.path, now.range())
            && *path != file.current_path
        {
            let file = self.file_in(evidence, snapshot, path)?;
            file.pick_touching(Some(range.rows()), Reach::OwnLines);
        }
        Ok(())
    }

    fn add_pointed(&self, evidence: &mut Evidence, id: &CommentId, start: &Start) -> Result<()> {
        let pointers: Vec<_> = self.pointers.get(id).into_iter().flatten().collect();
        for place in placing::place(self.review, &pointers)? {
            let Some(path) = &place.path else { continue };
            let file = match start.snapshot {
                Some(snapshot) => {
                    let file = self.file_in(evidence, snapshot, path)?;
                    if place.range.is_none() {
                        // A comment's own file was compared by its text, which has no mode.
                        let whole = self.diffs.file_since_snapshot(snapshot, path)?;
                        file.diff.take_modes_of(&whole);
                    }
                    Some(file)
                }
                None => evidence.file_mut(path),
            };
            match file {
                Some(file) => {
                    file.pick_touching(place.range.map(LineRange::rows), Reach::Elsewhere)
                }
                None => {
                    evidence.unknown = Some(format!("a reply points to {path}, but {NO_SNAPSHOT}"))
                }
            }
        }
        Ok(())
    }

    /// The evidence's entry for a file, which is added with no hunk picked if it has none.
    fn file_in<'e>(
        &self,
        evidence: &'e mut Evidence,
        snapshot: SnapshotId,
        path: &RelPath,
    ) -> Result<&'e mut FileEvidence> {
        if evidence.file_mut(path).is_none() {
            let diff = self.diffs.file_since_snapshot(snapshot, path)?;
            let picks = vec![None; diff.hunks.len()];
            evidence.files.push(FileEvidence::new(diff, picks));
        }
        Ok(evidence
            .file_mut(path)
            .expect("it was there, or has just been added"))
    }

    /// Leaves only the hunks that are no other comment's evidence, or that a reply points to.
    fn drop_accounted_for(&self, evidence: &mut Evidence) -> Result<()> {
        for file in &mut evidence.files {
            let mut shown = ShownLines::default();
            for id in self.by_file.get(&file.diff.file.path).into_iter().flatten() {
                shown.add_for(
                    id,
                    true,
                    &self.since_start(id, &self.starts[id], Scope::Block)?,
                );
            }
            for (hunk, pick) in file.diff.hunks.iter().zip(&mut file.picks) {
                if !file.pointed.contains(hunk) && shown.covers(&file.diff, hunk) {
                    *pick = None;
                }
            }
        }
        Ok(())
    }

    /// The rows of the old side that the other comments on the file are on, if they may be on any
    /// of `hunks`.
    ///
    /// Two kinds of comment are left out, since no hunk can have been made for them: one that came
    /// after the change, whose lines the old side lacks, and one that was resolved before this one
    /// went to the agent.
    fn others_lines(
        &self,
        id: &CommentId,
        start: &Start,
        diff: &FileDiff,
        hunks: &[&Hunk],
    ) -> Result<Vec<Range<usize>>> {
        let mut all = Vec::new();
        if hunks.is_empty() {
            return Ok(all);
        }
        let old = Vec::from_iter(diff.old_text.lines());
        for other_id in self.by_file.get(&diff.file.path).into_iter().flatten() {
            let other = &self.starts[other_id];
            let is_done = other.resolved_in.is_some_and(|round| round <= start.round);
            if let Some(file) = other.file.as_ref().filter(|_| other_id != id && !is_done)
                && let Some(lines) = file.lines
                && self
                    .quoted_words(other_id, file, lines)?
                    .may_be_on(&old, hunks)
                && let (rows, Code::Unchanged) = self.rows_in(diff, file, lines)?
            {
                all.push(rows);
            }
        }
        Ok(all)
    }

    fn quoted_words(
        &self,
        id: &CommentId,
        file: &StartFile,
        lines: LineRange,
    ) -> Result<Rc<QuotedWords>> {
        if let Some(words) = self.quoted_words.borrow().get(id) {
            return Ok(words.clone());
        }
        let words = Rc::new(QuotedWords::new(&self.code_then(file)?, lines.rows()));
        self.quoted_words
            .borrow_mut()
            .insert(id.clone(), words.clone());
        Ok(words)
    }

    /// A comment's file when the comment was made, without its markers.
    fn code_then(&self, file: &StartFile) -> Result<Text> {
        let text = file.text.as_ref().map(|it| self.review.sources.blob(it));
        let text = text.transpose()?.unwrap_or_default();
        Ok(placing::without_markers(&file.current_path, text))
    }

    /// Where a comment's lines are on the old side of `diff`, and what had become of them by then.
    /// Lines that were deleted are the gap that they left.
    fn rows_in(
        &self,
        diff: &FileDiff,
        file: &StartFile,
        lines: LineRange,
    ) -> Result<(Range<usize>, Code)> {
        let then = self.code_then(file)?;
        let old = placing::without_markers(&file.current_path, diff.old_text.clone());
        let tracked = Tracker::new(&then, &old).track(lines);
        let rows = match tracked.code {
            Code::Deleted => {
                compare::rows_in_new(&compare::exact_hunks(&then, &old), &lines.rows())
            }
            Code::Unchanged | Code::Edited => tracked.range.rows(),
        };
        Ok((rows, tracked.code))
    }
}

fn is_on_any(hunk: &Hunk, lines: &[Range<usize>]) -> bool {
    lines.iter().any(|rows| picking::is_on(&hunk.old, rows))
}
