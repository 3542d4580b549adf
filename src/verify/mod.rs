//! Going through a round: each answer with its evidence, and then each other change.
//!
//! `stops` says what is left, `walk` puts that in order, `show` gives what a stop displays, and
//! `pass` records the reviewer's decision.

pub mod changes;
pub mod pass;
pub mod show;
pub mod stops;
pub mod unanswered;
pub mod walk;
