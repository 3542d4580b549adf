//! Markers as a review's comments. Their grammar is in `crate::markers`.

mod document;
pub mod editing;
pub mod outcomes;
mod scan;
pub mod seen;

pub use document::{Document, documents_with_markers};
pub use scan::MarkerScan;
