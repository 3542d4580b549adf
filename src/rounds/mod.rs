//! Beginning and ending rounds and reviews, the prompt, and the merge gate.

pub mod accept;
pub mod check;
pub mod history;
pub mod prompt;
pub mod prune;
pub mod reviews;
pub mod start;
pub mod submit;
pub mod summary;
pub mod wait;
