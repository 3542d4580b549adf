//! The failures of a triage that a caller needs to tell apart.
//!
//! As with `model::Error`, each front end adds the remedy.

use crate::model::{RelPath, ThemeId, TriageId};

#[derive(Debug, thiserror::Error)]
pub enum TriageError {
    #[error("there is no triage {0}")]
    UnknownTriage(TriageId),

    #[error("there is no triage here")]
    NoTriage,

    /// `step` is the name of the step that the triage is at, such as `themes`.
    #[error("the triage is at the step `{step}`")]
    TriageOutOfOrder { step: String },

    /// The feedback is in another encoding. The text says what shows it.
    #[error("{0}")]
    WrongEncoding(String),

    #[error("this step needs an agent")]
    NoAgent,

    #[error("theme {theme} has no options yet")]
    NoOptions { theme: ThemeId },

    /// A front end may ask the user, and try again.
    #[error(
        "theme {theme} changes code with no test coverage: {}. Write a test first",
        paths.iter().map(RelPath::as_str).collect::<Vec<_>>().join(", ")
    )]
    Untested { theme: ThemeId, paths: Vec<RelPath> },

    /// Theme `first` could not be applied, and themes are applied in order.
    #[error("theme {next} waits until theme {first} is applied or its choice is taken back")]
    ThemeHeldUp {
        first: ThemeId,
        next: ThemeId,
        #[source]
        cause: anyhow::Error,
    },
}
