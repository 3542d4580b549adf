//! Keeping a review and a pull request in step.
//!
//! Everything that is on both sides has a link, which holds what the two last agreed on. So each
//! side's changes can be told apart: a pull takes GitHub's, and a push sends ours.

pub mod admit;
mod anchors;
mod connect;
mod digests;
mod merge;
mod ours;
mod placement;
mod plan;
mod preview;
pub mod pull;
mod pulled;
pub mod push;
mod send;
mod texts;
mod trust;
mod verdict;

pub use connect::{connect, lock};
pub use merge::merge;
pub use ours::Ours;
pub use plan::{Plan, PushOptions, plan};
pub use preview::Preview;
pub use pulled::Pulled;
pub use send::send;
pub use texts::Texts;
pub use trust::Origins;
