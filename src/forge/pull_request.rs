//! A pull request as it was read, in the product's words.

use super::body::Part;
use super::reach::Reach;
use crate::model::{CommitId, LineRange, Side};

#[derive(Clone, Debug)]
pub struct PullRequest {
    pub id: String,
    pub title: String,
    pub body: String,
    /// Its author is one of the repository's people, and its branch is in the repository.
    pub is_by_insider: bool,
    pub state: State,
    pub head: CommitId,
    /// The head of the branch that it is to be merged into.
    pub base: CommitId,
    /// The newest commit that those two share, if the forge says.
    pub fork: Option<CommitId>,
    /// The viewer opened it, and so can neither approve it nor request changes.
    pub is_own: bool,
    pub threads: Vec<Thread>,
    pub pending: Option<PendingReview>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Open,
    Closed,
    Merged,
}

/// A review that the viewer began and did not submit. GitHub allows only one.
#[derive(Clone, Debug)]
pub struct PendingReview {
    pub id: String,
    /// The review was left by a push that was cut short, and nobody has added to it.
    pub is_leftover: bool,
}

/// A review thread. A review's body counts as one too, with nothing to reply to or resolve.
#[derive(Clone, Debug)]
pub struct Thread {
    pub id: String,
    pub subject: Subject,
    /// The head that its lines are counted in. GitLab moves a thread along to each new head.
    pub commit: Option<CommitId>,
    /// Oldest first, and never empty.
    pub posts: Vec<Post>,
    pub is_resolved: bool,
    pub can_reply: bool,
    /// Whether the viewer may resolve it or, if it is resolved, reopen it.
    pub can_toggle: bool,
    /// The request for changes that it is part of, if any.
    pub request: Option<ChangeRequest>,
    /// Only the project's members may read it.
    pub is_internal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangeRequest {
    InForce,
    /// Only GitHub remembers these.
    Lifted,
}

#[derive(Clone, Debug)]
pub enum Subject {
    /// The body of the review with this id, or one part of it.
    ReviewBody {
        id: String,
        whole_body: String,
    },
    /// The pull request as a whole.
    General,
    File {
        path: String,
    },
    Lines {
        path: String,
        side: Side,
        range: LineRange,
        /// The text of those lines, as far as the forge gives it. Only the first lines can be
        /// missing.
        quote: Vec<String>,
        /// For lines of the old side, if the forge says.
        old_file: Option<OldFile>,
        /// Set if the range is not the comment's own, but that of a suggestion in the first post.
        reach: Option<Reach>,
    },
}

/// The file that the lines of a diff's old side are counted in.
#[derive(Clone, Debug)]
pub struct OldFile {
    pub commit: CommitId,
    pub path: String,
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
