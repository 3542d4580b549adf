//! The inside of the `review-summary` binary. `doc/architecture.md` is the map.
//!
//! Nothing here is a public interface: it is a library so that tests and benchmarks can reach it.
#![doc(hidden)]

pub mod blocks;
pub mod compare;
pub mod findings;
pub mod forge;
pub mod frontend;
pub mod markers;
pub mod model;
pub mod review;
pub mod store;
pub mod summary;
pub mod syntax;
pub mod tracking;
pub mod triage;
pub mod vcs;
pub mod workspace;
