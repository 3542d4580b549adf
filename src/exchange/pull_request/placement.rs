//! Where on a pull request a new annotation can go.

use std::collections::BTreeMap;

use anyhow::Result;

use super::texts::Texts;
use crate::forge::{Client, Lines, Patch, PullRequest};
use crate::model::{Code, Comment, LineRange, RelPath, Side};
use crate::review::current::Review;
use crate::store::Anchor;
use crate::summary::{fence, span};
use crate::tracking::Tracker;

pub enum Placement {
    Lines(RelPath, Lines),
    File(RelPath),
    /// It is about the whole review, or about a file that the pull request does not change.
    Body,
}

pub struct Placer<'r, 'a> {
    review: &'r Review<'a>,
    client: &'r Client<'r>,
    pull_request: &'r PullRequest,
    texts: Texts,
    /// Fetched when they are first needed.
    patches: Option<BTreeMap<String, Patch>>,
}

impl<'r, 'a> Placer<'r, 'a> {
    pub fn new(review: &'r Review<'a>, client: &'r Client, pull_request: &'r PullRequest) -> Self {
        Placer {
            review,
            client,
            pull_request,
            texts: Texts::new(pull_request),
            patches: None,
        }
    }

    /// It goes on lines only where GitHub's diff shows the very lines that it was made on.
    pub fn place(&mut self, anchor: &Anchor, comment: &Comment) -> Result<Placement> {
        // A rename may or may not have been pushed.
        for path in [&comment.path, &anchor.path].into_iter().flatten() {
            if !self.patches()?.contains_key(path.as_str()) {
                continue;
            }
            let (side, quote) = (anchor.side, comment.quote.as_deref().unwrap_or(""));
            let range = self.range_there(anchor, path)?;
            let patch = &self.patches()?[path.as_str()];
            let is_shown = |range: &LineRange| {
                let shown = patch.lines(side, *range).join("\n");
                // A quote leaves out the file's byte order mark.
                patch.takes(side, *range) && shown.trim_start_matches('\u{feff}') == quote
            };
            return Ok(match range.filter(is_shown) {
                Some(range) => Placement::Lines(path.clone(), Lines { side, range }),
                None => Placement::File(path.clone()),
            });
        }
        Ok(Placement::Body)
    }

    /// The pull request's files.
    pub fn patches(&mut self) -> Result<&BTreeMap<String, Patch>> {
        if self.patches.is_none() {
            self.patches = Some(self.client.patches()?);
        }
        Ok(self.patches.get_or_insert_default())
    }

    /// The anchor's lines in the pushed head, which the work tree may be ahead of or behind.
    fn range_there(&mut self, anchor: &Anchor, path: &RelPath) -> Result<Option<LineRange>> {
        let (Some(range), Some(blob)) = (anchor.range, &anchor.blob) else {
            return Ok(None);
        };
        let (head, side) = (&self.pull_request.head, anchor.side);
        let there = self.texts.fetch(self.review, self.client, head, side, path);
        let Some(there) = there? else {
            return Ok(Some(range));
        };
        let then = self.review.sources.blob(blob)?;
        let tracked = Tracker::new(&then, &there).track(range);
        Ok((tracked.code == Code::Unchanged).then_some(tracked.range))
    }
}

/// Says what a comment is about, for where GitHub will not show that.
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
