//! Going through a round: each answer with its evidence, and then each other change.

pub mod changes;
pub mod pass;
pub mod stops;
