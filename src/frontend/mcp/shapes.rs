//! The tools' arguments and results, sized so that none can flood an agent. The doc comments reach it as descriptions.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::model::{
    Category, Comment, CommentId, Filter, Line, ListScope, Severity, Status, Verdict,
};
use crate::summary::{Detail, Figures, Overview};

const DEFAULT_PAGE: usize = 50;
/// A page ends early once it is this long, which is about 8,000 tokens.
const MAX_PAGE_BYTES: usize = 32 << 10;
/// In a list, texts are cut to this many characters and replies to the last few. `show_comment` has them whole.
const MAX_LISTED_CHARS: usize = 2000;
const MAX_LISTED_REPLIES: usize = 5;
const MAX_LISTED_FILES: usize = 50;
const MAX_SHOWN_CODE_CHARS: usize = 10_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// Default: unresolved.
    pub filter: Option<Filter>,
    /// `review` leaves out the markers in unchanged files. Default: workspace.
    pub scope: Option<ListScope>,
    /// Only this file or folder, relative to the workspace root.
    pub path: Option<PathBuf>,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub offset: Option<usize>,
    /// Default: 50. A page of long comments ends sooner.
    pub limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Id {
    /// From `list_comments`.
    pub id: CommentId,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewReply {
    /// From `list_comments`.
    pub id: CommentId,
    /// What you did, or why not.
    pub text: String,
    #[serde(default)]
    pub addressed: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewComment {
    pub text: String,
    /// Relative to the workspace root.
    pub path: Option<PathBuf>,
    pub line: Option<Line>,
    pub end_line: Option<Line>,
    /// Default: Suggestion.
    pub category: Option<Category>,
    /// Default: Minor.
    pub severity: Option<Severity>,
}

#[derive(Serialize, JsonSchema)]
pub struct Page {
    pub comments: Vec<Comment>,
    /// How many comments match, on all pages.
    pub total: usize,
    pub next_offset: Option<usize>,
    /// What could not be read.
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Summary {
    /// The branch.
    pub session: String,
    /// The round that is under way.
    pub round: u32,
    pub verdict: Option<Verdict>,
    pub message: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Serialize, JsonSchema)]
pub struct Written {
    pub id: CommentId,
    pub status: Status,
}

impl Page {
    pub fn of(
        all: Vec<Comment>,
        offset: Option<usize>,
        limit: Option<usize>,
        notes: Vec<String>,
    ) -> Page {
        let (offset, limit) = (offset.unwrap_or(0), limit.unwrap_or(DEFAULT_PAGE));
        let (total, mut bytes) = (all.len(), 0);
        let has_room = |comment: &Comment| {
            let had_room = bytes < MAX_PAGE_BYTES;
            bytes += serde_json::to_string(comment).map_or(0, |json| json.len());
            had_room
        };
        let comments: Vec<_> = all
            .into_iter()
            .skip(offset)
            .take(limit.max(1))
            .map(abridged)
            .take_while(has_room)
            .collect();
        Page {
            next_offset: Some(offset + comments.len()).filter(|&next| next < total),
            comments,
            total,
            notes,
        }
    }
}

impl Summary {
    pub fn of(overview: Overview) -> Summary {
        let mut figures = Figures::of(&overview);
        figures.files.truncate(MAX_LISTED_FILES);
        let (verdict, message) = overview
            .last_round
            .map_or((None, None), |round| (round.verdict, round.message));
        Summary {
            session: overview.name,
            round: overview.round,
            verdict,
            message,
            figures,
        }
    }
}

/// With its code cut to what an agent can take in.
pub fn bounded(mut detail: Detail) -> Detail {
    for code in [&mut detail.comment.quote, &mut detail.now, &mut detail.diff]
        .into_iter()
        .flatten()
    {
        cut(code, MAX_SHOWN_CODE_CHARS, "… (the file has the rest)");
    }
    detail
}

fn abridged(mut comment: Comment) -> Comment {
    comment
        .replies
        .drain(..comment.replies.len().saturating_sub(MAX_LISTED_REPLIES));
    let replies = comment.replies.iter_mut().map(|reply| &mut reply.text);
    for text in replies.chain([&mut comment.text]).chain(&mut comment.quote) {
        cut(text, MAX_LISTED_CHARS, "… (show_comment has more)");
    }
    comment
}

fn cut(text: &mut String, chars: usize, ending: &str) {
    if let Some((end, _)) = text.char_indices().nth(chars) {
        text.replace_range(end.., ending);
    }
}

/// Drops formats such as `uint32` from a schema. They are Rust's, and the TypeScript client warns of each one.
pub fn drop_formats(schema: &mut Map<String, Value>) {
    schema.retain(|key, value| key != "format" || !value.is_string());
    for value in schema.values_mut() {
        match value {
            Value::Array(items) => items
                .iter_mut()
                .filter_map(Value::as_object_mut)
                .for_each(drop_formats),
            other => other.as_object_mut().into_iter().for_each(drop_formats),
        }
    }
}
