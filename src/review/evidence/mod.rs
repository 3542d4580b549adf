//! What was done about a comment: the hunks that bear on it since it was made or last reopened.
//!
//! `origin` says where each comment stood then, `since` gives the diffs from there, and `picking`
//! chooses among their hunks. `doc/evidence.md` has the rules.

mod digests;
mod gather;
mod origin;
mod picking;
mod record;
mod shown;
mod since;

pub use digests::{answer_digest, digests_of, file_digest, hunk_digests, reopened_digest};
pub use gather::Gatherer;
pub use record::restart;
pub use shown::ShownLines;
