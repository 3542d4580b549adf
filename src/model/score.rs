//! Scores, which rate some lines from 1 to 5.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CommentId, Kind, Line, LineRange, RelPath};

/// 1 (bad) to 5 (great).
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "u8")]
pub struct Score(u8);

impl Score {
    pub const ALL: [Score; 5] = [Score(1), Score(2), Score(3), Score(4), Score(5)];

    pub fn get(self) -> u8 {
        self.0
    }
}

impl TryFrom<u8> for Score {
    type Error = anyhow::Error;

    fn try_from(value: u8) -> Result<Score> {
        ensure!((1..=5).contains(&value), "a score is 1 to 5, not {value}");
        Ok(Score(value))
    }
}

impl FromStr for Score {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Score> {
        text.parse::<u8>()
            .ok()
            .with_context(|| format!("a score is 1 to 5, not {text:?}"))?
            .try_into()
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A score where its lines are now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scored {
    pub id: CommentId,
    /// `Marker` when it is a marker's `score=N`.
    pub kind: Kind,
    pub path: RelPath,
    pub line: Line,
    pub end_line: Line,
    pub score: Score,
    pub author: Option<String>,
    pub quote: String,
    pub round: Option<u32>,
    pub created_at: Option<String>,
}

impl Scored {
    pub fn range(&self) -> LineRange {
        LineRange::new(self.line, self.end_line)
    }
}

/// The mean to one decimal, or 0 for no scores.
pub fn average(scores: impl IntoIterator<Item = Score>) -> f64 {
    let (mut sum, mut count) = (0.0, 0.0);
    for score in scores {
        sum += f64::from(score.0);
        count += 1.0;
    }
    if count == 0.0 {
        0.0
    } else {
        (sum * 10.0 / count).round() / 10.0
    }
}
