//! A digest names a change exactly as it was displayed, so passing a stop cannot pass an edit that
//! was made since.

use std::collections::HashMap;

use bstr::ByteSlice;

use crate::compare::{FileDiff, Hunk};
use crate::markers::{self, Language};
use crate::model::{CommentId, Content, Digest, short_id};
use crate::summary::Evidence;

/// How many lines of code on either side tell a hunk from an equal one elsewhere in its file.
const SURROUNDINGS: usize = 2;

const STOP: &str = "stop ";

/// A digest for each change that the evidence shows.
pub fn digests_of(evidence: &Evidence) -> Vec<Digest> {
    let mut digests = Vec::new();
    for file in &evidence.files {
        let all = hunk_digests(&file.diff).into_iter().zip(&file.picks);
        digests.extend(all.filter_map(|(digest, pick)| pick.and(Some(digest))));
        digests.extend(file.note_pick.map(|_| file_digest(&file.diff)));
    }
    digests
}

/// For the change to a file that is in no hunk.
pub fn file_digest(diff: &FileDiff) -> Digest {
    let new = diff.new.as_ref();
    let mode = new.map(|new| new.mode.to_string()).unwrap_or_default();
    // Hunks have digests of their own, so an edit to a hunk must not change the file's digest.
    let hash = new
        .filter(|_| diff.hunks.is_empty())
        .and_then(Content::hash);
    let hash = hash.map(|hash| hash.0).unwrap_or_default();
    Digest(short_id(&[diff.file.path.as_str(), &mode, &hash]))
}

/// For an answer that needs no decision, such as a marker that was resolved by typing.
pub fn answer_digest(id: &CommentId) -> Digest {
    Digest(format!("answer {id}"))
}

/// For a stop of `verify` that is more than its changes, such as an alert's.
pub fn stop_digest(parts: &[&str]) -> Digest {
    Digest(format!("{STOP}{}", short_id(parts)))
}

pub fn is_stop_digest(digest: &Digest) -> bool {
    digest.0.starts_with(STOP)
}

/// A name for each hunk of a file, which outlasts edits elsewhere but no edit to the hunk.
pub fn hunk_digests(diff: &FileDiff) -> Vec<Digest> {
    let language = Language::detect(Some(diff.file.path.as_str()), None, &diff.old_text);
    let without_markers = markers::blank(&diff.old_text, language);
    let old: Vec<_> = without_markers.lines().map(<[u8]>::trim_ascii).collect();
    let new: Vec<_> = diff.new_text.lines_with_terminator().collect();
    let mut occurrences = HashMap::<_, usize>::new();
    let mut digests = Vec::new();
    for hunk in &diff.hunks {
        let mut hasher = blake3::Hasher::new();
        for line in surroundings(&old, hunk).chain(diff.removed_lines(hunk)) {
            hasher.update(line).update(b"-");
        }
        for line in &new[hunk.new.clone()] {
            hasher.update(line).update(b"+");
        }
        let content = hasher.finalize().to_string();
        let occurrence = occurrences.entry(content.clone()).or_default();
        *occurrence += 1;
        let path = diff.file.path.as_str();
        digests.push(Digest(short_id(&[path, &content, &occurrence.to_string()])));
    }
    digests
}

/// The nearest lines of code above a hunk, and then those below it.
fn surroundings<'a>(old: &[&'a [u8]], hunk: &Hunk) -> impl Iterator<Item = &'a [u8]> {
    let is_code = |line: &&&[u8]| !line.is_empty();
    let above = old.iter().take(hunk.old.start).rev().filter(is_code);
    let below = old.iter().skip(hunk.old.end).filter(is_code);
    let nearest = above.take(SURROUNDINGS).chain(below.take(SURROUNDINGS));
    nearest.copied()
}
