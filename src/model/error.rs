//! The failures that a caller needs to tell apart.
//!
//! A message here says what is wrong and names no command, flag or tool. Each front end adds the
//! remedy in its own terms; see `frontend/errors.rs`. Failures that no caller tells apart are plain
//! `anyhow` errors.

use std::path::PathBuf;

use super::{CommentId, CommitId, RelPath, ReviewId};

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Error {
    #[error("no comment has the id \"{0}\"; it may be deleted, or a marker that was since edited")]
    UnknownComment(CommentId),

    #[error("no comment has the id \"{id}\" here. It is in review {review}, of {owner}")]
    CommentInOtherReview {
        id: CommentId,
        review: ReviewId,
        /// Such as `the branch work`.
        owner: String,
    },

    #[error("there is no review {0}")]
    UnknownReview(ReviewId),

    #[error("naming a review only reads it")]
    ReviewIsOnlyRead,

    #[error("only the reviewer may {deed}, and this is {agent}; leave it to them")]
    OnlyTheReviewer { deed: &'static str, agent: String },

    #[error("this is only a question, so nothing can be written; print your answer instead")]
    UnderQuestion,

    #[error("no agent's conversation about this change can be forked, and no other agent is set")]
    NoAgentToAsk,

    #[error("no round has ended yet")]
    NoRound,

    #[error("this work tree has no checkpoint yet")]
    NoTurn,

    /// The text lists them.
    #[error("several agents wait: {0}")]
    SeveralWait(String),

    #[error("no agent waits for a verdict on this plan any more")]
    PlanNotHeld,

    #[error("this folder is not in a git repository, so {consequence}")]
    NoRepository { consequence: &'static str },

    #[error("the review's base {0} no longer exists")]
    BaseGone(CommitId),

    /// The text is the marker's place.
    #[error(
        "{0} has an unresolved marker, and this clone is too shallow to tell whether that file \
         was changed"
    )]
    TooShallow(String),

    #[error("{path} is in the repository {}, which has its own review", root.display())]
    NestedRepository { path: RelPath, root: PathBuf },

    /// The file cannot hold a marker, or not this one. An annotation would work.
    #[error("{0}")]
    MarkerDoesNotFit(String),

    #[error("this comment has {0} suggestions")]
    SeveralSuggestions(usize),

    #[error("someone without write access wrote this, and the reviewer has not admitted it")]
    NotAdmitted,

    #[error("a marker needs an author")]
    NoAuthor,

    #[error("the store {} is read-only here", .0.display())]
    StoreReadOnly(PathBuf),

    #[error(
        "the disk that holds {} is full; nothing was stored. Free some space and try again",
        .0.display()
    )]
    DiskFull(PathBuf),

    #[error("the store {} is locked by another program; try again", .0.display())]
    StoreBusy(PathBuf),

    #[error(
        "the store {} is corrupt ({cause}) and was left untouched. \
         Restore it, or move it away to start afresh",
        path.display()
    )]
    StoreCorrupt { path: PathBuf, cause: String },

    #[error(
        "the store {} has format {version}, from a newer review-summary; update to read it",
        path.display()
    )]
    StoreTooNew { path: PathBuf, version: usize },

    /// SQLite failed in a way that says nothing about the health of the store.
    #[error("cannot use the store {}: {cause}", path.display())]
    StoreFailed { path: PathBuf, cause: String },
}

impl Error {
    /// The typed failure behind `error`, whatever context was added to it.
    pub fn of(error: &anyhow::Error) -> Option<&Error> {
        error.downcast_ref()
    }

    /// The name that Lua matches on, such as `unknown_comment`.
    pub fn kind(&self) -> &'static str {
        self.into()
    }
}
