//! GitHub's answers as they arrive. The queries are in `queries/`.

use serde::Deserialize;

use crate::model::CommitId;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub page_info: PageInfo,
    /// GitHub gives `null` for one that the viewer may not see.
    pub nodes: Vec<Option<T>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageInfo {
    pub has_next_page: bool,
    pub end_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub id: String,
    pub title: String,
    pub closed: bool,
    #[serde(default)]
    pub merged: bool,
    pub head_ref_oid: CommitId,
    pub base_ref_oid: CommitId,
    pub viewer_did_author: bool,
    pub body: Option<String>,
    pub author_association: Option<String>,
    #[serde(default)]
    pub is_cross_repository: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Thread {
    pub id: String,
    pub path: String,
    pub is_resolved: bool,
    pub viewer_can_reply: bool,
    pub viewer_can_resolve: bool,
    pub viewer_can_unresolve: bool,
    pub subject_type: String,
    /// The last line of a range.
    pub original_line: Option<u32>,
    pub original_start_line: Option<u32>,
    pub diff_side: String,
    pub start_diff_side: Option<String>,
    pub comments: Page<Comment>,
}

/// What a comment and a review have in common.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Written {
    pub id: String,
    pub url: String,
    pub body: String,
    pub state: String,
    pub created_at: String,
    pub last_edited_at: Option<String>,
    pub viewer_did_author: bool,
    /// `None` for an account that was deleted.
    pub author: Option<Author>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    #[serde(flatten)]
    pub written: Written,
    /// The diff, from the start of its hunk to the commented line.
    pub diff_hunk: String,
    pub original_commit: Option<Commit>,
    pub pull_request_review: Option<ParentReview>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    #[serde(flatten)]
    pub written: Written,
    pub author_can_push_to_repository: bool,
    pub commit: Option<Commit>,
}

/// The review that a comment is in. Only a review says whether its author has write access, which
/// being a member does not imply.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ParentReview {
    pub id: String,
    pub author_can_push_to_repository: bool,
}

#[derive(Deserialize, PartialEq)]
pub struct Author {
    #[serde(rename = "__typename")]
    pub kind: String,
    pub login: String,
}

#[derive(Deserialize)]
pub struct Commit {
    pub oid: CommitId,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Blob {
    /// `None` for a binary file.
    pub text: Option<String>,
    #[serde(default)]
    pub is_truncated: bool,
}

#[derive(Deserialize)]
pub struct File {
    pub filename: String,
    /// `None` for a binary file, and for a diff that is too large.
    pub patch: Option<String>,
}

impl Written {
    /// It is a draft, which only its author sees.
    pub fn is_pending(&self) -> bool {
        self.state == "PENDING"
    }
}
