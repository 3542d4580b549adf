//! What changed since the base or the last round, and whether a comment asked for it.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use anyhow::{Context, Result};
use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::Session;
use super::current::Review;
use super::since::Comparison;
use crate::markers::{self, Language};
use crate::model::{Comment, Line, LineRange, Lines, RelPath, Side, Status};
use crate::tracking::{self, Hunk, Tracker};
use crate::workspace::Text;

/// A hunk this many lines from a comment's code counts as its answer.
const NEAR: usize = 2;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Since {
    Base,
    Round,
}

/// One hunk since the last round, or one change to a whole file.
#[derive(Serialize)]
pub struct Change {
    pub path: RelPath,
    pub line: Line,
    pub added: usize,
    pub removed: usize,
    /// Its first line that is not blank, or what happened to the file.
    pub excerpt: String,
    /// The id of a comment that asked for it.
    pub asked_by: Option<String>,
}

impl Session {
    pub fn changes(&self) -> Result<Vec<Change>> {
        let comparisons = self.since_last_round()?;
        let asks = self.last_submitted()?.asks(&comparisons)?;
        Ok(comparisons
            .iter()
            .flat_map(|file| file.changes(asks.get(&file.path).map_or(&[], Vec::as_slice)))
            .collect())
    }

    /// The files that differ, by path, and the text that `path` had.
    pub fn compare(
        &self,
        since: Since,
        path: Option<&RelPath>,
    ) -> Result<(Vec<RelPath>, Option<Text>)> {
        if since == Since::Base {
            let review = self.review()?;
            review
                .base()?
                .context("this folder is not in a git repository, so there is no changeset")?;
            let files = review
                .changeset()?
                .files()
                .iter()
                .map(|file| file.path.clone())
                .collect();
            return Ok((files, review.base_texts(path)?.into_values().next()));
        }
        let comparisons = self.since_last_round()?;
        let before = comparisons
            .iter()
            .find(|file| Some(&file.path) == path)
            .map(|file| file.before.clone());
        let before = before.or_else(|| self.workspace.text(path?).ok());
        Ok((
            comparisons.into_iter().map(|file| file.path).collect(),
            before,
        ))
    }
}

impl Comparison {
    fn changes(&self, asks: &[Ask]) -> Vec<Change> {
        let change = |row, hunk: &Hunk, excerpt, ask: Option<&Ask>| Change {
            path: self.path.clone(),
            line: Line::from_row(row),
            added: hunk.new.len(),
            removed: hunk.old.len(),
            excerpt,
            asked_by: ask.map(|ask| ask.id.clone()),
        };
        let of_file = |remark| {
            change(
                0,
                &Hunk {
                    old: 0..0,
                    new: 0..0,
                },
                remark,
                asks.iter().find(|ask| ask.is_about_the_file()),
            )
        };
        let language = Language::detect(Some(self.path.as_str()), None, &self.now);
        let [old_code, new_code] =
            [&self.before, &self.now].map(|text| markers::blank(text, language));
        let [old, new, old_code, new_code] =
            [&*self.before, &*self.now, &old_code, &new_code].map(|text| Lines::new(text));
        let of_hunk = |hunk: Hunk| {
            let lines = [filled(&new, &hunk.new), filled(&old, &hunk.old)];
            let code = [filled(&new_code, &hunk.new), filled(&old_code, &hunk.old)];
            let lead = if code[0] == code[1] && code != lines {
                "only a marker: "
            } else {
                ""
            };
            let first = lines
                .iter()
                .flatten()
                .next()
                .map_or(&[][..], |line| line.trim());
            let excerpt = lead.chars().chain(first.chars().take(200)).collect();
            change(
                hunk.new.start.min(new.count() - 1),
                &hunk,
                excerpt,
                asks.iter().find(|ask| ask.is_answered_by(&hunk)),
            )
        };
        let hunks = tracking::hunks(&self.before, &self.now);
        self.remark
            .clone()
            .map(of_file)
            .into_iter()
            .chain(hunks.into_iter().map(of_hunk))
            .collect()
    }
}

/// Those of `rows` that are not blank.
fn filled<'a>(lines: &Lines<'a>, rows: &Range<usize>) -> Vec<&'a [u8]> {
    let lines = lines.as_slice().iter().take(rows.end).skip(rows.start);
    lines
        .map(|line| line.trim_end())
        .filter(|line| !line.is_empty())
        .collect()
}

/// The lines that a comment was about: `old` in the last round's text, `new` in today's. Neither means the whole file.
struct Ask {
    id: String,
    old: Option<LineRange>,
    new: Option<LineRange>,
}

impl Ask {
    fn is_about_the_file(&self) -> bool {
        self.old.or(self.new).is_none()
    }

    fn is_answered_by(&self, hunk: &Hunk) -> bool {
        let is_near = |range: Option<LineRange>, rows: &Range<usize>| {
            range
                .map(|range| range.widened(NEAR).rows())
                .is_some_and(|near| {
                    near.start < rows.end.max(rows.start + 1) && rows.start < near.end
                })
        };
        self.is_about_the_file() || is_near(self.old, &hunk.old) || is_near(self.new, &hunk.new)
    }
}

impl Review<'_> {
    /// By file, the comments that the agent had in hand when the last round ended.
    fn asks(&self, files: &[Comparison]) -> Result<BTreeMap<RelPath, Vec<Ask>>> {
        let round = self.rounds_ended() + 1;
        let resolved_since: HashSet<_> = self
            .stored(|store, id| store.turned(id, round, Status::Resolved))?
            .into_iter()
            .collect();
        let was_live =
            |comment: &Comment| comment.is_unresolved() || resolved_since.contains(&comment.id);
        let mut asks = BTreeMap::<_, Vec<_>>::new();
        for comment in self
            .placed()?
            .annotations
            .into_iter()
            .filter(|comment| comment.round < Some(round) && was_live(comment))
        {
            let Some(path) = comment.path.clone() else {
                continue;
            };
            let new = match (comment.side, files.iter().find(|file| file.path == path)) {
                // The base's lines are at their own place in today's text.
                (Some(Side::Old), Some(file)) => {
                    let base = self.text_on(Side::Old, &path)?.unwrap_or_default();
                    comment
                        .range()
                        .map(|range| Tracker::new(&base, &file.now).track(range).range)
                }
                _ => comment.range(),
            };
            asks.entry(path).or_default().push(Ask {
                id: comment.id,
                old: None,
                new,
            });
        }
        for seen in self
            .seen_markers()?
            .into_iter()
            .filter(|seen| was_live(&seen.comment))
        {
            let Some(file) = files
                .iter()
                .find(|file| Some(&file.path) == seen.comment.path.as_ref())
            else {
                continue;
            };
            // It is looked for in the earlier text, where a rebase may have moved it.
            let language = Language::detect(Some(file.old_path.as_str()), None, &file.before);
            let then = markers::parse(&file.before, language);
            let ids = markers::ids(file.path.as_str(), &then);
            if let Some((marker, id)) = then.iter().zip(ids).find(|(_, id)| *id == seen.comment.id)
            {
                let old = Some(LineRange::new(
                    marker.subject.unwrap_or(marker.line),
                    marker.last_line,
                ));
                asks.entry(file.path.clone())
                    .or_default()
                    .push(Ask { id, old, new: None });
            }
        }
        // Of the comments that fit a hunk, one about lines says more than one about the whole file.
        asks.values_mut()
            .for_each(|asks| asks.sort_by_key(Ask::is_about_the_file));
        Ok(asks)
    }
}
