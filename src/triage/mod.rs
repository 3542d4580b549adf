//! The gated path from raw customer feedback to approved edits.
//!
//! [`TriageOps`] has the operations, and is alone in knowing the store. `state` has the steps as
//! types, `ask` every prompt with the check of its answer, and `tree` every read and write of the
//! work tree.

mod analyst;
mod ask;
mod board;
mod error;
mod feedback;
pub mod float;
mod intake;
mod journal;
mod memory;
mod ops;
mod options;
mod report;
mod scan;
mod state;
mod terms;
mod theme;
mod tree;

pub use board::Label;
pub use error::TriageError;
pub use feedback::{Item, QUESTION, Reading};
pub use intake::Hints;
pub use memory::RULES;
pub use ops::{Input, TriageOps};
pub use options::{Choice, Letter};
pub use report::{Batches, Report, ThemeReport};
pub use state::{SkipKind, StepName, Triage};
pub use terms::excerpt;
pub use theme::{ThemeCategory, ThemeKind, ThemeSeverity};
