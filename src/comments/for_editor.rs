//! A comment as Neovim's views need it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::Comment;
use crate::summary::{Part, parts, short_text, state};

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Comment")]
pub struct ShownComment {
    #[serde(flatten)]
    pub comment: Comment,
    /// What sets it apart from an open comment on untouched code.
    state: Option<String>,
    /// A marker that a round saw, and that its file no longer has.
    is_removed: bool,
    /// Its text in order, if that has a suggestion.
    parts: Option<Vec<Part>>,
    /// That text for a list, which has one line for it.
    short_text: Option<String>,
}

impl ShownComment {
    pub fn all(comments: Vec<Comment>) -> Vec<ShownComment> {
        comments.into_iter().map(ShownComment::from).collect()
    }
}

impl From<Comment> for ShownComment {
    fn from(comment: Comment) -> ShownComment {
        let parts = parts(&comment);
        ShownComment {
            short_text: parts.is_some().then(|| short_text(&comment).into()),
            parts,
            state: state(&comment),
            is_removed: comment.is_removed,
            // No view shows it, and it can be long.
            comment: Comment {
                quote: None,
                ..comment
            },
        }
    }
}
