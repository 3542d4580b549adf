//! Which review this is, its base, and how it is written to. It imports no feature.

pub mod context;
pub mod current;
pub mod index;
pub mod input;
pub mod last_results;
pub mod last_round;
pub mod origin;
pub mod other_checkouts;
pub mod same_edits;
pub mod writing;
