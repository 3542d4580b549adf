//! Markers as a review's comments. Their grammar is in `crate::markers`.

pub mod after_turn;
mod document;
pub mod editing;
pub mod in_editor;
pub mod outcomes;
pub mod remarks;
pub mod saved;
pub mod scan;
pub mod seen;
pub mod transcode;
mod twins;
mod undo;

pub use document::{Document, documents_with_markers};
pub use scan::MarkerScan;
pub use undo::Undo;
