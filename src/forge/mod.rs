//! A pull request's threads, through the user's `gh` or `glab`. Nothing else in the program uses
//! the network.
//!
//! This folder knows the forges and not the store. `exchange/pull_request/` decides what to
//! exchange, by the same rules for every forge. A merge request is called a pull request here too.

mod address;
pub mod body;
pub mod carets;
mod client;
mod error;
mod find;
mod github;
mod gitlab;
mod new_review;
mod patch;
mod profile;
mod program;
mod pull_request;
pub mod reach;

use std::collections::BTreeMap;

use anyhow::Result;

pub use self::address::Address;
use self::client::Client;
pub use self::client::OnWait;
pub use self::error::ForgeError;
pub use self::find::{Wanted, find};
pub use self::new_review::{Event, NewReview, NewThread, Paths, Spot};
pub use self::patch::{Lines, Patch};
pub use self::profile::Profile;
pub use self::pull_request::{
    ChangeRequest, OldFile, PendingReview, Post, PullRequest, State, Subject, Thread,
};
use crate::model::{CommitId, RelPath};
use crate::vcs::Vcs;

/// One pull request on one forge. What a forge allows is data: see [`Profile`].
pub trait Forge {
    fn address(&self) -> &Address;

    /// The pull request as it is now, with every page of its threads.
    fn pull_request(&self) -> Result<PullRequest>;

    /// The forge's own diff by path, which decides what lines can take a comment.
    fn patches(&self) -> Result<BTreeMap<String, Patch>>;

    /// A file in a commit that the clone may lack, as after a force-push.
    fn text(&self, commit: &CommitId, path: &RelPath) -> Result<Option<String>>;

    /// Every push starts with this, even if `review` is empty. Returns a note on each thing that
    /// the forge refused, and that went in another way.
    fn send_review(&self, pull_request: &PullRequest, review: &NewReview) -> Result<Vec<String>>;

    fn reply(&self, thread: &Thread, body: &str) -> Result<()>;

    /// Replaces the thread's first text or, if that is part of a review's body, the whole body.
    fn edit(&self, thread: &Thread, body: &str) -> Result<()>;

    fn set_resolved(&self, thread: &Thread, is_resolved: bool) -> Result<()>;
}

/// Makes no request yet.
pub fn open<'a>(vcs: &dyn Vcs, address: Address, on_wait: OnWait<'a>) -> Box<dyn Forge + 'a> {
    (address.forge.open)(Client::new(vcs, address, on_wait))
}
