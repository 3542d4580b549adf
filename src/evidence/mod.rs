//! What was done about a comment: the hunks that bear on it since it was made or last reopened.
//!
//! `starts` says where each comment stood then, `diffs` gives the diffs from there, and `picking`
//! chooses among their hunks. `doc/evidence.md` has the rules.

mod already_shown;
pub mod claims;
mod diffs;
mod digests;
mod gather;
mod picking;
mod put_back;
mod quoted_words;
pub mod show;
mod starts;
mod substance;

pub use already_shown::ShownLines;
pub use digests::{
    answer_digest, digests_of, file_digest, hunk_digests, is_stop_digest, stop_digest,
};
pub use gather::Gatherer;
