//! What placing needs to know of the files.

use std::time::SystemTime;

use anyhow::Result;

use crate::model::{ContentHash, NoText, RelPath, Side, Text};

pub trait Files {
    /// The text that feedback was given on.
    fn stored(&self, blob: &ContentHash) -> Result<Text>;

    /// Like `stored`, for many at once.
    fn all_stored(&self, blobs: &[&ContentHash]) -> Result<Vec<Text>> {
        blobs.iter().map(|blob| self.stored(blob)).collect()
    }

    /// About how many bytes a stored text has, if that is known without reading it.
    fn stored_size(&self, _blob: &ContentHash) -> Option<u64> {
        None
    }

    /// Files as they are now or, on the old side, in the base.
    fn texts(&self, side: Side, paths: &[&RelPath]) -> Vec<Result<Text, NoText>>;

    /// Files as they were when feedback of `round` was given, as far as that is known. One that
    /// did not exist is empty.
    fn texts_in_round(&self, round: u32, paths: &[&RelPath]) -> Vec<Text>;

    fn exists(&self, path: &RelPath) -> bool;

    /// For each file that is gone, the name that version control has for it now, if any.
    fn known_new_names(&self, gone: &[&RelPath]) -> Vec<Option<RelPath>>;

    /// The files that text from `sources` may have gone to.
    fn candidates(&self, sources: &[&RelPath], wanted: Wanted) -> Vec<Candidate>;
}

#[derive(Clone, Copy)]
pub enum Wanted {
    /// Files whose names are new.
    NewNames,
    /// Files that have changed, and were written at or after this time.
    WrittenSince(Option<SystemTime>),
}

pub struct Candidate {
    pub path: RelPath,
    pub text: Text,
    pub touched_at: Option<SystemTime>,
}
