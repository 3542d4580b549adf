//! The tools' arguments and results. Agents read the doc comments of their fields as descriptions.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::bounded::{MAX_RESULT_BYTES, cut, json_bytes};
use crate::model::{
    Category, Comment, CommentId, Filter, Line, ListScope, Severity, Status, Verdict,
};
use crate::summary::{Figures, Overview};

const DEFAULT_PAGE: usize = 50;
/// What a page takes besides its comments and its notes, at most.
const PAGE_FRAME_BYTES: usize = 200;
/// In a list, texts are cut to this many characters, and replies to the last few.
const MAX_LISTED_CHARS: usize = 2000;
const MAX_LISTED_REPLIES: usize = 5;
const MAX_LISTED_FILES: usize = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// Default: unresolved.
    pub filter: Option<Filter>,
    /// Use `review` for the feedback on your changes. The default, `workspace`, adds every old
    /// marker in files that you did not change.
    pub scope: Option<ListScope>,
    /// Only this file or folder, relative to the workspace root.
    pub path: Option<PathBuf>,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    /// The last page's `next_offset`.
    pub offset: Option<usize>,
    /// Default: 50. A page of long comments ends sooner.
    pub limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommentQuery {
    /// From `list_comments`.
    pub id: CommentId,
    /// A key of the result that was shortened, such as `text` or `replies`, to get it in pieces.
    pub key: Option<String>,
    /// The last piece's `next_offset`.
    pub offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct SummaryQuery {
    /// A key of the result that was shortened, such as `message` or `files`, to get it in pieces.
    pub key: Option<String>,
    /// The last piece's `next_offset`.
    pub offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BriefQuery {
    /// `base` (the default), `round`, `read`, `turn` or a revision.
    pub since: Option<String>,
    /// A key of the result that was shortened, such as `alerts` or `files`, to get it in pieces.
    pub key: Option<String>,
    /// The last piece's `next_offset`.
    pub offset: Option<usize>,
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
    /// Where the fix is, if it is not in the comment's own function or section. Each is `PATH` or
    /// `PATH:LINE`, relative to the workspace root, as the files are now.
    #[serde(default)]
    pub changed: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Applying {
    /// From `list_comments`.
    pub id: CommentId,
    /// Which suggestion, from 1, if the comment has several.
    pub number: Option<usize>,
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
        let offset = offset.unwrap_or(0);
        let limit = limit.unwrap_or(DEFAULT_PAGE).max(1);
        let total = all.len();
        let mut comments = Vec::new();
        let mut bytes = PAGE_FRAME_BYTES + json_bytes(&notes);
        for comment in all.into_iter().skip(offset).take(limit) {
            let comment = abridged(comment);
            bytes += json_bytes(&comment) + ",".len();
            // The first comment is always taken. If it is too long, it is shortened alone on its
            // page.
            if bytes > MAX_RESULT_BYTES && !comments.is_empty() {
                break;
            }
            comments.push(comment);
        }
        let end = offset + comments.len();
        Page {
            comments,
            total,
            next_offset: (end < total).then_some(end),
            notes,
        }
    }
}

impl Summary {
    pub fn of(overview: Overview, has_every_file: bool) -> Summary {
        let mut figures = Figures::of(&overview);
        if !has_every_file {
            figures.files.truncate(MAX_LISTED_FILES);
        }
        let last_round = overview.last_round;
        Summary {
            session: overview.name,
            round: overview.round,
            verdict: last_round.as_ref().and_then(|round| round.verdict),
            message: last_round.and_then(|round| round.message),
            figures,
        }
    }
}

fn abridged(mut comment: Comment) -> Comment {
    let earlier = comment.replies.len().saturating_sub(MAX_LISTED_REPLIES);
    comment.replies.drain(..earlier);
    let replies = comment.replies.iter_mut().map(|reply| &mut reply.text);
    for text in replies.chain([&mut comment.text]).chain(&mut comment.quote) {
        cut(text, MAX_LISTED_CHARS, "… (show_comment has more)");
    }
    comment
}

/// Drops formats such as `uint32` from a schema. They are Rust's own, and the TypeScript client
/// warns of each one.
pub fn drop_formats(schema: &mut Map<String, Value>) {
    schema.retain(|key, value| key != "format" || !value.is_string());
    for value in schema.values_mut() {
        let children = match value {
            Value::Array(items) => items.as_mut_slice(),
            other => std::slice::from_mut(other),
        };
        for child in children.iter_mut().filter_map(Value::as_object_mut) {
            drop_formats(child);
        }
    }
}
