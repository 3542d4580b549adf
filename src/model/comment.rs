//! Comments and their replies.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Category, Charset, Code, CommentId, CommentOrigin, Flag, Intervention, Kind, Line, LineRange,
    RelPath, Severity, Side, Status,
};

/// One piece of feedback, where it is now. Its fields are the public JSON of `list`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comment {
    pub id: CommentId,
    pub kind: Kind,
    pub path: Option<RelPath>,
    pub line: Option<Line>,
    pub end_line: Option<Line>,
    pub column: Option<u32>,
    pub author: Option<String>,
    pub text: String,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub status: Status,
    pub section: Option<String>,
    pub heading: Option<String>,
    pub code: Option<Code>,
    pub side: Option<Side>,
    pub quote: Option<String>,
    /// What its file is in, if that is not UTF-8 and was declared. The quote is decoded already.
    #[serde(default, skip_serializing_if = "Charset::is_undeclared")]
    #[schemars(with = "Option<String>")]
    pub encoding: Charset,
    pub round: Option<u32>,
    pub created_at: Option<String>,
    /// When an annotation's status or severity last changed, so that an import knows the later one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_at: Option<String>,
    #[serde(default)]
    pub replies: Vec<Reply>,
    pub flag: Option<Flag>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<CommentOrigin>,
    #[serde(
        rename = "private",
        default,
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub is_private: bool,
    /// A question that was asked and answered, and so needs nothing more from anyone.
    #[serde(
        rename = "answered",
        default,
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub is_answered: bool,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub interventions: Vec<Intervention>,
    /// For a claim, how near its evidence is.
    #[serde(skip)]
    pub reach: Option<Reach>,
    /// Whether this is a marker that a round saw, and that its file no longer has.
    #[serde(skip)]
    pub is_removed: bool,
}

/// How a change bears on a comment, closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// It is on the commented lines, or in the commented file or review.
    OwnLines,
    /// It is in the same function, block or section.
    Nearby,
    /// Only a reply connects it with the comment.
    Elsewhere,
    /// It is in the commented file or review, but on the lines of another comment.
    OthersLines,
    /// It is only a format, and the comment is not about style.
    OnlyFormat,
    /// It is only to comments in code, and the comment is about what the code does.
    OnlyComments,
    /// It was made before the reviewer's reply to an earlier claim.
    BeforeReply,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reply {
    pub author: Option<String>,
    pub text: String,
    pub created_at: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<CommentOrigin>,
}

impl Comment {
    pub fn range(&self) -> Option<LineRange> {
        self.line
            .map(|line| LineRange::new(line, self.end_line.unwrap_or(line)))
    }

    /// Its nearest heading, if that lies deeper than its section's.
    pub fn subheading(&self) -> Option<&str> {
        self.heading
            .as_deref()
            .filter(|_| self.heading != self.section)
    }

    pub fn is_unresolved(&self) -> bool {
        self.status != Status::Resolved && !self.is_answered
    }

    /// Its resolution, if that was not the reviewer's.
    pub fn resolution_by_another(&self) -> Option<&Intervention> {
        let resolution = self.interventions.iter().find(|it| it.action == "resolve");
        resolution.filter(|_| self.status == Status::Resolved)
    }

    /// `src/net.rs:40-42`, `src/net.rs`, or `(review)`.
    pub fn place(&self) -> String {
        match (&self.path, self.range()) {
            (Some(path), Some(range)) => format!("{path}:{range}"),
            (Some(path), None) => path.to_string(),
            (None, _) => "(review)".into(),
        }
    }
}

impl Reply {
    /// A reply that is written in a file, where it has no time and no outside source.
    pub fn to_marker(author: Option<String>, text: String) -> Reply {
        Reply {
            author,
            text,
            created_at: None,
            origin: None,
        }
    }
    /// An outside reply stays the same one when it is edited, withheld or admitted.
    pub fn is_same(&self, other: &Reply) -> bool {
        match (&self.origin, &other.origin) {
            (Some(ours), Some(theirs)) => ours.key == theirs.key,
            _ => self == other,
        }
    }

    pub fn is_by(&self, name: &str) -> bool {
        self.author
            .as_deref()
            .is_some_and(|author| is_same_name(author, name))
    }
}

pub fn is_same_name(a: &str, b: &str) -> bool {
    comparable_name(a) == comparable_name(b)
}

/// A marker cannot hold every character of a name, and people type theirs in any case.
pub fn comparable_name(name: &str) -> String {
    let name = name.to_lowercase();
    name.replace(|c: char| !c.is_alphanumeric(), "")
}

pub fn sort_by_place(comments: &mut [Comment]) {
    comments.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
}
