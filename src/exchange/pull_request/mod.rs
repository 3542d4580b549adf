//! Keeping a review and a pull request in step, by the same rules on every forge.
//!
//! Everything that is on both sides has a link, which holds what the two last agreed on. So each
//! side's changes can be told apart: a pull takes the forge's, and a push sends ours.

pub mod admit;
mod commit_files;
mod connect;
mod digests;
mod local_side;
pub mod pull;
pub mod push;
