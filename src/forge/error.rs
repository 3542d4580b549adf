//! The failures of a pull or a push that a caller needs to tell apart.
//!
//! As with `model::Error`, each front end adds the remedy.

#[derive(Debug, thiserror::Error)]
pub enum ForgeError {
    #[error("GitHub's command line, gh, is not installed or not on PATH")]
    NoGh,

    #[error("gh is not logged in to this repository's host")]
    NoLogin,

    /// The text says which, as in `for this branch`.
    #[error("there is no pull request {0}")]
    NoPullRequest(String),

    #[error("the review or the pull request has changed since the preview, so nothing was sent")]
    ChangedSincePreview,
}
