//! A pull request's threads, through the user's `gh`. Nothing else in the program uses the network.
//!
//! This folder knows GitHub and not the store. `review/pull_request/` decides what to exchange.

mod address;
pub mod body;
pub mod carets;
mod client;
mod error;
mod gh;
mod patch;
mod pull_request;
mod read;
mod wire;
mod write;

pub use address::Address;
pub use client::{Client, OnWait};
pub use error::ForgeError;
pub use gh::{Wanted, find};
pub use patch::Patch;
pub use pull_request::{PendingReview, Post, PullRequest, Subject, Thread};
pub use write::{Event, Lines, NewReview, NewThread};
