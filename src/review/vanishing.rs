//! Checking markers against the last round: those said to be addressed, and those that are gone.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::Document;
use super::current::Review;
use crate::markers;
use crate::model::{Code, Comment, Flag, Lines, RelPath, Status};
use crate::store::SeenMarker;
use crate::tracking::{Tracked, Tracker};
use crate::workspace::Text;

/// What became of the line that a marker of the last round was about.
pub(super) struct Fate {
    pub seen: SeenMarker,
    /// Its file as it was, less the markers.
    pub text: Text,
    /// That line of `text`.
    pub was: String,
    pub now: Tracked,
}

impl Review<'_> {
    /// Flags the markers in `comments` whose claim the code does not bear out, and adds those that vanished.
    pub fn flag_markers(
        &self,
        comments: &mut Vec<Comment>,
        is_wanted: impl Fn(&RelPath) -> bool,
    ) -> Result<()> {
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        for seen in self.seen_markers()? {
            if let Some(path) = seen
                .comment
                .path
                .clone()
                .filter(|path| is_wanted(path) && self.session.eligible.allows(path))
            {
                by_path.entry(path).or_default().push(seen);
            }
        }
        let mut untouched = HashSet::new();
        for (path, seen) in by_path {
            let Ok(document) = Document::read(&self.session.workspace, &path) else {
                continue;
            };
            let fates = self.fates(&document, seen)?;
            comments.extend(vanished(&document, &fates));
            untouched.extend(
                fates
                    .into_iter()
                    .filter(|f| f.now.code == Code::Unchanged)
                    .map(|f| f.seen.comment.id),
            );
        }
        let claimed = comments
            .iter_mut()
            .filter(|comment| comment.status == Status::Addressed);
        for comment in claimed.filter(|comment| untouched.contains(&comment.id)) {
            comment.flag.get_or_insert(Flag::Unchanged);
        }
        Ok(())
    }

    /// The fates of the last round's markers in `document`.
    pub fn fates_in(&self, document: &Document) -> Result<Vec<Fate>> {
        let mut seen = self.seen_markers()?;
        seen.retain(|seen| seen.comment.path == document.path);
        self.fates(document, seen)
    }

    fn fates(&self, document: &Document, mut seen: Vec<SeenMarker>) -> Result<Vec<Fate>> {
        // With the markers out of both texts, editing one is no change to the code.
        let now = markers::blank(&document.text, document.language);
        seen.sort_by(|a, b| a.blob.cmp(&b.blob));
        let mut fates = Vec::new();
        for same_text in seen.chunk_by(|a, b| a.blob == b.blob) {
            let old = Text::new(self.blob(&same_text[0].blob)?);
            let (lines, tracker) = (Lines::new(&old), Tracker::new(&old, &now));
            fates.extend(same_text.iter().filter_map(|seen| {
                let subject = seen.subject?.into();
                Some(Fate {
                    seen: seen.clone(),
                    text: old.clone(),
                    was: lines.quote(subject),
                    now: tracker.track(subject),
                })
            }));
        }
        Ok(fates)
    }
}

/// The unresolved markers that are gone from `document` while their code is not, each at that code.
pub(super) fn vanished(document: &Document, fates: &[Fate]) -> Vec<Comment> {
    let known: HashSet<_> = fates.iter().map(|fate| &fate.seen.comment.id).collect();
    let present: HashSet<_> = document
        .comments
        .iter()
        .map(|comment| &comment.id)
        .collect();
    // A new marker about the same line is the old one, reworded.
    let newcomers = document
        .markers
        .iter()
        .zip(&document.comments)
        .filter(|(_, comment)| !known.contains(&comment.id));
    let reworded: HashSet<_> = newcomers.filter_map(|(marker, _)| marker.subject).collect();
    let ghost = |Fate { seen, now, .. }: &Fate| {
        let (comment, line) = (&seen.comment, now.range.end());
        let is_gone = !present.contains(&comment.id) && !reworded.contains(&line);
        (is_gone && comment.is_unresolved() && now.code == Code::Unchanged).then(|| Comment {
            line: Some(line),
            end_line: Some(line),
            column: Some(1),
            flag: Some(Flag::Vanished),
            ..comment.clone()
        })
    };
    fates.iter().filter_map(ghost).collect()
}
