//! Which review this is, its base, and how it is written to. It imports no feature.

mod actor;
pub mod base;
mod commented_lines;
pub mod context;
pub mod copied_lines;
pub mod current;
pub mod editor;
pub mod index;
pub mod input;
pub mod landed;
pub mod last_round;
pub mod left_work;
pub mod location;
pub mod memory;
pub mod origin;
pub mod other_checkouts;
pub mod request;
pub mod same_edits;
pub mod writing;
