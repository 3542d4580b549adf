//! The inside of the `review-summary` binary. `doc/architecture.md` is the map.
//!
//! Nothing here is a public interface: it is a library so that tests and benchmarks can reach it.
#![doc(hidden)]

pub mod agents;
pub mod blocks;
pub mod brief;
pub mod comments;
pub mod compare;
pub mod coverage;
pub mod evidence;
pub mod exchange;
pub mod findings;
pub mod forge;
pub mod frontend;
pub mod listing;
pub mod markers;
pub mod model;
mod platform;
pub mod reading;
pub mod review;
pub mod rounds;
pub mod runs;
pub mod store;
pub mod suggestions;
pub mod summary;
pub mod syntax;
pub mod tracking;
pub mod triage;
pub mod turns;
pub mod vcs;
pub mod verify;
pub mod workspace;
