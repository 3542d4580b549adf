//! The reviewer's own edits: applying a suggestion, and reverting a hunk.

pub mod apply;
pub mod revert;
