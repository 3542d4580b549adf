//! GitLab's answers as they arrive.

use serde::Deserialize;

use crate::model::CommitId;

#[derive(Deserialize)]
pub struct MergeRequest {
    pub id: u64,
    pub project_id: u64,
    /// `None` once the fork is deleted.
    pub source_project_id: Option<u64>,
    pub title: String,
    pub description: Option<String>,
    pub state: String,
    pub author: Option<User>,
    pub reviewers: Option<Vec<User>>,
    pub discussion_locked: Option<bool>,
    /// `None` for some seconds after it is opened.
    pub diff_refs: Option<DiffRefs>,
}

/// The commits of one version of the diff. The list of versions has longer names for them.
#[derive(Deserialize)]
pub struct DiffRefs {
    /// Where the two branches forked. `None` if they have nothing in common.
    #[serde(alias = "base_commit_sha")]
    pub base_sha: Option<CommitId>,
    /// The head of the target branch.
    #[serde(alias = "start_commit_sha")]
    pub start_sha: CommitId,
    #[serde(alias = "head_commit_sha")]
    pub head_sha: CommitId,
}

#[derive(Deserialize)]
pub struct User {
    pub id: u64,
    pub username: String,
    /// Only a request for this one user gives it.
    #[serde(default)]
    pub bot: bool,
}

#[derive(Deserialize)]
pub struct Member {
    pub id: u64,
    pub access_level: u32,
    /// Of the account.
    pub state: Option<String>,
    pub membership_state: Option<String>,
}

#[derive(Deserialize)]
pub struct Reviewer {
    pub user: User,
    pub state: String,
}

#[derive(Deserialize)]
pub struct Approvals {
    pub approved_by: Vec<Approver>,
}

#[derive(Deserialize)]
pub struct Approver {
    pub user: User,
}

#[derive(Deserialize)]
pub struct Discussion {
    pub id: String,
    /// It is a remark in the general conversation, and no thread.
    pub individual_note: bool,
    pub notes: Vec<Note>,
}

#[derive(Deserialize)]
pub struct Note {
    pub id: u64,
    pub body: String,
    pub author: Option<User>,
    pub created_at: String,
    /// GitLab wrote it, as in "changed this line in version 2".
    #[serde(default)]
    pub system: bool,
    #[serde(default)]
    pub resolvable: bool,
    pub resolved: Option<bool>,
    /// The older and the newer name for a note that only members may read.
    pub confidential: Option<bool>,
    pub internal: Option<bool>,
    /// It came from another site, so its `author` may only be the one who brought it here.
    pub imported: Option<bool>,
    pub position: Option<Position>,
    pub suggestions: Option<Vec<Suggestion>>,
}

#[derive(Deserialize)]
pub struct Position {
    pub base_sha: Option<CommitId>,
    pub head_sha: Option<CommitId>,
    pub old_path: Option<String>,
    pub new_path: Option<String>,
    /// An unchanged line has both, and a comment on a file or an image has neither.
    pub old_line: Option<u32>,
    pub new_line: Option<u32>,
    pub line_range: Option<LineRange>,
}

#[derive(Deserialize)]
pub struct LineRange {
    pub start: Option<RangeEnd>,
    pub end: Option<RangeEnd>,
}

#[derive(Deserialize)]
pub struct RangeEnd {
    /// The hash of the path and the running count of each side's lines: `SHA1_OLD_NEW`.
    pub line_code: Option<String>,
}

#[derive(Deserialize)]
pub struct Suggestion {
    /// The lines that it replaces, as they were when it was written.
    pub from_content: Option<String>,
}

#[derive(Deserialize)]
pub struct FileDiff {
    pub old_path: String,
    pub new_path: String,
    /// Empty for a file whose diff is too large.
    pub diff: Option<String>,
}

impl Note {
    pub fn is_internal(&self) -> bool {
        self.confidential == Some(true) || self.internal == Some(true)
    }

    /// The account that answers for its words.
    pub fn writer(&self) -> Option<u64> {
        let author = self.author.as_ref().filter(|_| self.imported != Some(true));
        author.map(|user| user.id)
    }
}
