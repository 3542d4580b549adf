//! Runs: a command, its exit status, and the text of the files that it ran on.
//!
//! Like turns, they belong to a work tree and not to a review. `doc/brief.md` has the rules.

pub mod checks;
pub mod hooked;
pub mod last;
pub mod process;
pub mod record;
mod relay;
mod report;
mod shell;

pub use report::{Run, RunOutcome, RunPhrase, Runs, of_work};
