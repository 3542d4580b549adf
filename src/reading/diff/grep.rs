//! `grep`: the added and deleted lines that match a pattern.

use std::str::FromStr;

use anyhow::{Result, anyhow};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::compare::{FileDiff, Hunk};
use crate::model::{Audience, Line, Lines, RelPath, Side};
use crate::reading::{Reading, Tab, order};
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Files, Request};

/// A line is cut to this, since a minified file is one line.
const MAX_TEXT_CHARS: usize = 300;

/// A regular expression, which is matched against one line at a time, without the line's end.
#[derive(Clone, Debug)]
pub struct Pattern(Regex);

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "GrepMatch")]
pub struct Match {
    path: RelPath,
    /// `old` for a deleted line.
    side: Side,
    line: Line,
    /// The first byte that matches, from 1.
    column: usize,
    text: String,
    /// Whether the work tree's file has the line under this number.
    is_in_file: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "GrepMatches")]
pub struct Matches {
    /// In the order of reading.
    matches: Vec<Match>,
}

/// Searches what a reading tab displays.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grep {
    tab: Tab,
    pattern: String,
}

impl Request for Grep {
    const NAME: &'static str = "grep";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::AsDisplayed;
    type Answer = Matches;

    fn answer(self, context: &Context) -> Result<Matches> {
        let (pattern, tab): (Pattern, _) = (self.pattern.parse()?, &self.tab);
        let review = current::open(context)?;
        let reading = Reading::new(&review, &tab.comparison()?, &tab.memory(context))?;
        let ordered = order::in_tab(context, tab, &reading)?;
        let paths = Vec::from_iter(ordered.iter().map(|&(_, path)| path));
        let mut matches = Vec::new();
        reading.for_each(&paths, |displayed| {
            let (diff, (hunks, _)) = (&displayed.diff, tab.hunks(&displayed));
            let is_file = reading.ends_at_work_tree()
                && diff.file.shown_version().is_none()
                && context.workspace.can_open(&diff.file.path);
            let (old, new) = (Lines::new(&diff.old_text), Lines::new(&diff.new_text));
            for hunk in hunks {
                for (side, lines, rows) in
                    [(Side::Old, &old, hunk.old), (Side::New, &new, hunk.new)]
                {
                    for row in rows {
                        let text = lines.decoded(row);
                        matches.extend(pattern.0.find(&text).map(|found| Match {
                            path: diff.file.path.clone(),
                            side,
                            line: Line::from_row(row),
                            column: found.start() + 1,
                            text: text.trim().chars().take(MAX_TEXT_CHARS).collect(),
                            is_in_file: is_file && side == Side::New,
                        }));
                    }
                }
            }
        })?;
        Ok(Matches { matches })
    }
}

impl Pattern {
    /// Drops the hunks in which no changed line matches.
    pub fn narrow(&self, diff: &mut FileDiff) {
        let (old, new) = (Lines::new(&diff.old_text), Lines::new(&diff.new_text));
        let has_match = |hunk: &Hunk| {
            let deleted = hunk.old.clone().map(|row| old.decoded(row));
            let added = hunk.new.clone().map(|row| new.decoded(row));
            deleted.chain(added).any(|line| self.0.is_match(&line))
        };
        diff.hunks.retain(has_match);
    }
}

impl FromStr for Pattern {
    type Err = anyhow::Error;

    fn from_str(pattern: &str) -> Result<Pattern> {
        Regex::new(pattern).map(Pattern).map_err(|error| {
            // The lines before the last draw the pattern, with a caret under the fault.
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default();
            let cause = cause.trim_start_matches("error: ");
            anyhow!("the pattern is not a regular expression: {cause}")
        })
    }
}
