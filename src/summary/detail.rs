//! One comment with its evidence: the code as it was, and what became of it.

use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{Code, Comment, Line, LineRange, Lines};
use crate::tracking::{self, Tracked};

/// Lines shown on either side.
const CONTEXT: usize = 2;

/// `show --format json`: the comment's keys, and these.
#[derive(Serialize, JsonSchema)]
pub struct Detail {
    #[serde(flatten)]
    pub comment: Comment,
    /// The commented lines as they are now. `None` if they were deleted.
    pub now: Option<String>,
    /// From the code as it was to the code now, each line led by ` `, `-` or `+`. `None` if it is unchanged.
    pub diff: Option<String>,
    #[serde(skip)]
    pub was: Option<String>,
    /// The code now and the lines around it, with the lines that went among them.
    #[serde(skip)]
    pub excerpt: Vec<CodeLine>,
}

#[derive(Clone, Debug, Serialize)]
pub struct CodeLine {
    /// `None` for a line that is gone.
    pub line: Option<Line>,
    pub sign: ExcerptSign,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ExcerptSign {
    Around,
    Same,
    Removed,
    Added,
}

impl Detail {
    pub fn without_code(comment: Comment) -> Detail {
        Detail {
            comment,
            now: None,
            diff: None,
            was: None,
            excerpt: Vec::new(),
        }
    }

    /// For a comment whose code read `was`, and is at `place` in `text`.
    pub fn new(comment: Comment, was: &str, text: &[u8], place: Tracked) -> Detail {
        let lines = Lines::new(text);
        let now = (place.code != Code::Deleted).then(|| lines.quote(place.range));
        let rows = place.range.rows();
        let rows = if now.is_some() {
            rows
        } else {
            rows.start..rows.start
        };
        let current = |rows: std::ops::Range<usize>, sign| {
            let shown = lines
                .as_slice()
                .iter()
                .enumerate()
                .take(rows.end)
                .skip(rows.start);
            let lines = &lines;
            shown.map(move |(row, _)| CodeLine {
                line: Some(Line::from_row(row)),
                sign,
                text: lines.decoded(row).into(),
            })
        };

        let (mut body, mut next) = (Vec::new(), rows.start);
        let is_changed = place.code != Code::Unchanged;
        if is_changed {
            let (old, new) = (
                format!("{was}\n"),
                now.as_ref().map_or(String::new(), |now| format!("{now}\n")),
            );
            let old_lines: Vec<_> = old.lines().collect();
            for hunk in tracking::hunks(old.as_bytes(), new.as_bytes()) {
                body.extend(current(
                    next..rows.start + hunk.new.start,
                    ExcerptSign::Same,
                ));
                let gone = old_lines.iter().take(hunk.old.end).skip(hunk.old.start);
                body.extend(gone.map(|text| CodeLine {
                    line: None,
                    sign: ExcerptSign::Removed,
                    text: text.to_string(),
                }));
                next = rows.start + hunk.new.end;
                body.extend(current(
                    rows.start + hunk.new.start..next,
                    ExcerptSign::Added,
                ));
            }
        }
        body.extend(current(next..rows.end, ExcerptSign::Same));

        let signed = |line: &CodeLine| format!("{}{}", line.sign.symbol(), line.text);
        let diff = is_changed.then(|| body.iter().map(signed).collect::<Vec<_>>().join("\n"));
        let before = current(
            rows.start.saturating_sub(CONTEXT)..rows.start,
            ExcerptSign::Around,
        );
        let excerpt = before
            .chain(body)
            .chain(current(rows.end..rows.end + CONTEXT, ExcerptSign::Around))
            .collect();
        Detail {
            comment,
            now,
            diff,
            was: is_changed.then(|| was.into()),
            excerpt,
        }
    }

    /// For a comment that stands at `range` in `text`, with nothing to compare it to.
    pub fn in_place(comment: Comment, text: &[u8], range: LineRange) -> Detail {
        Detail::new(
            comment,
            "",
            text,
            Tracked {
                range,
                code: Code::Unchanged,
            },
        )
    }

    /// Signs the excerpt's lines that are new from `old` to `new`, since a fix may stand beside the commented code.
    pub fn signed_since(mut self, old: &[u8], new: &[u8]) -> Detail {
        let (hunks, lines) = (tracking::hunks(old, new), Lines::new(new));
        // A marker's lines are blank in `new`, and are no change to the code.
        let is_code = |row: usize| {
            lines
                .as_slice()
                .get(row)
                .is_some_and(|line| !line.trim().is_empty())
        };
        let is_new = |row: usize| is_code(row) && hunks.iter().any(|hunk| hunk.new.contains(&row));
        for shown in self
            .excerpt
            .iter_mut()
            .filter(|shown| shown.line.map(Line::row).is_some_and(is_new))
        {
            shown.sign = ExcerptSign::Added;
        }
        self
    }
}

impl ExcerptSign {
    pub fn symbol(self) -> char {
        match self {
            ExcerptSign::Around | ExcerptSign::Same => ' ',
            ExcerptSign::Removed => '-',
            ExcerptSign::Added => '+',
        }
    }
}
