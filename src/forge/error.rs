//! The failures of a pull or a push that a caller needs to tell apart.
//!
//! As with `model::Error`, each front end adds the remedy.

use super::Profile;

#[derive(Debug, thiserror::Error)]
pub enum ForgeError {
    #[error("{}'s command line, {}, is not installed or not on PATH", .0.name, .0.program)]
    NoProgram(&'static Profile),

    #[error("{} is not logged in to this repository's host", .0.program)]
    NoLogin(&'static Profile),

    /// The text says which, as in `for this branch`.
    #[error("there is no {noun} {1}", noun = .0.noun)]
    NoPullRequest(&'static Profile, String),

    #[error("the review or the {} has changed since the preview, so nothing was sent", .0.noun)]
    ChangedSincePreview(&'static Profile),
}
