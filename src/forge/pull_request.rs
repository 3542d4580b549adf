//! A pull request as it was read, in the product's words.

use super::body::Part;
use crate::model::{CommitId, LineRange, Side};

#[derive(Clone, Debug)]
pub struct PullRequest {
    pub id: String,
    pub title: String,
    pub body: String,
    /// Its author is one of the repository's people, and its branch is in the repository.
    pub is_by_insider: bool,
    pub is_closed: bool,
    pub head: CommitId,
    pub base: CommitId,
    /// The viewer opened it, and so can neither approve it nor request changes.
    pub is_own: bool,
    pub threads: Vec<Thread>,
    pub pending: Option<PendingReview>,
}

/// A review that the viewer began and did not submit. There can be only one.
#[derive(Clone, Debug)]
pub struct PendingReview {
    pub id: String,
    /// A push that was cut short left it, and nobody has added to it.
    pub is_leftover: bool,
}

/// A review thread. A review's body counts as one too, with nothing to reply to or resolve.
#[derive(Clone, Debug)]
pub struct Thread {
    pub id: String,
    pub subject: Subject,
    /// The pull request's head when the thread began.
    pub commit: Option<CommitId>,
    /// Oldest first, and never empty.
    pub posts: Vec<Post>,
    pub is_resolved: bool,
    pub can_reply: bool,
    /// Whether the viewer may resolve it or, if it is resolved, reopen it.
    pub can_toggle: bool,
    /// It began in a review that requested changes.
    pub requests_changes: bool,
}

#[derive(Clone, Debug)]
pub enum Subject {
    /// The body of the review with this id, or one part of it.
    Review {
        id: String,
        whole_body: String,
    },
    File {
        path: String,
    },
    Lines {
        path: String,
        side: Side,
        range: LineRange,
        /// Those lines, as far as the thread's piece of the diff has them. It ends where they do.
        quote: Vec<String>,
    },
}

/// One text by one author.
#[derive(Clone, Debug)]
pub struct Post {
    pub id: String,
    pub url: String,
    pub author: Option<String>,
    pub is_bot: bool,
    pub has_write_access: bool,
    /// The viewer wrote it.
    pub is_own: bool,
    pub created_at: String,
    pub is_edited: bool,
    pub part: Part,
}

impl Post {
    /// The key of the annotation, reply or verdict that was pushed as this post. Anyone can type a
    /// key, so it is believed only in the viewer's own posts.
    pub fn key(&self) -> Option<&str> {
        self.part.key.as_deref().filter(|_| self.is_own)
    }
}
