//! Where on a pull request a new annotation can go.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::exchange::pull_request::commit_files::CommitFiles;
use crate::forge::{Forge, Lines, Patch, Paths, PullRequest};
use crate::model::{Code, Comment, LineRange, RelPath, Side};
use crate::review::current::Review;
use crate::store::Anchor;
use crate::summary::{fence, span};
use crate::tracking::Tracker;

pub struct Placer<'r, 'a> {
    review: &'r Review<'a>,
    forge: &'r dyn Forge,
    pull_request: &'r PullRequest,
    files: CommitFiles,
    /// Fetched when they are first needed.
    patches: Option<BTreeMap<String, Patch>>,
}

impl<'r, 'a> Placer<'r, 'a> {
    pub fn new(
        review: &'r Review<'a>,
        forge: &'r dyn Forge,
        pull_request: &'r PullRequest,
    ) -> Self {
        Placer {
            review,
            forge,
            pull_request,
            files: CommitFiles::new(pull_request),
            patches: None,
        }
    }

    /// The changed file that the comment goes on, and its lines if the forge's diff shows them
    /// exactly as they were commented on. `None` for a comment on the whole review, or on an
    /// unchanged file.
    pub fn place(
        &mut self,
        anchor: &Anchor,
        comment: &Comment,
    ) -> Result<Option<(Paths, Option<Lines>)>> {
        // A rename may or may not have been pushed.
        for path in [&comment.path, &anchor.path].into_iter().flatten() {
            if !self.patches()?.contains_key(path.as_str()) {
                continue;
            }
            let (side, quote) = (anchor.side, comment.quote.as_deref().unwrap_or(""));
            let range = self.range_there(anchor, path)?;
            let patch = &self.patches()?[path.as_str()];
            let is_shown = |lines: &Lines| {
                let shown = patch.texts(side, lines.range).join("\n");
                // A quote leaves out the file's byte order mark.
                shown.trim_start_matches('\u{feff}') == quote
            };
            let lines = range.and_then(|range| patch.select(side, range));
            let paths = Paths {
                old: patch.old_path.clone().unwrap_or(path.to_string()),
                new: path.to_string(),
            };
            return Ok(Some((paths, lines.filter(is_shown))));
        }
        Ok(None)
    }

    /// The pull request's files.
    pub fn patches(&mut self) -> Result<&BTreeMap<String, Patch>> {
        if self.patches.is_none() {
            self.patches = Some(self.forge.patches()?);
        }
        Ok(self.patches.get_or_insert_default())
    }

    /// The anchor's lines in the pushed head, which the work tree may be ahead of or behind.
    fn range_there(&mut self, anchor: &Anchor, path: &RelPath) -> Result<Option<LineRange>> {
        let (Some(range), Some(blob)) = (anchor.range, &anchor.blob) else {
            return Ok(None);
        };
        let (head, side) = (&self.pull_request.head, anchor.side);
        let there = self.files.fetch(self.review, self.forge, head, side, path);
        let Some(there) = there? else {
            return Ok(Some(range));
        };
        let then = self.review.sources.blob(blob)?;
        let tracked = Tracker::new(&then, &there).track(range);
        Ok((tracked.code == Code::Unchanged).then_some(tracked.range))
    }
}

/// Says what a comment is about, for where the forge will not show that.
pub fn quoted_place(comment: &Comment) -> Option<String> {
    comment.path.as_ref()?;
    let when = match (comment.side, comment.code) {
        (Some(Side::Old), _) => " in the base",
        (_, Some(Code::Edited | Code::Deleted)) => ", as it was",
        _ => "",
    };
    let heading = format!("On {}{when}:", span(&comment.place()));
    Some(match &comment.quote {
        Some(quote) => format!("{heading}\n\n{}", fence(quote)),
        None => heading,
    })
}
