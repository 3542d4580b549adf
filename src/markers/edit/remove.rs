//! Takes markers out of a text.

use std::ops::Range;

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::read_back::{find, read_back, say_the_same};
use crate::markers::Language;
use crate::markers::lexer::{is_blank, is_word, leading};
use crate::markers::marker::Marker;
use crate::markers::may_hold_markers;
use crate::markers::pieces::{Piece, is_filler};
use crate::markers::remark::Remark;
use crate::markers::source::SourceText;
use crate::markers::thread::{Thread, threads};

/// Removes markers with their replies, and the lines and comments that this leaves empty.
pub fn remove(text: &[u8], language: &'static Language, markers: &[&Marker]) -> Result<Vec<u8>> {
    let source = SourceText::new(text, language);
    let old = threads(&source);
    let mut removed = FxHashSet::default();
    for marker in markers {
        removed.insert(find(&old, marker)?);
    }
    let mut gone = Vec::new();
    let mut expected = Vec::new();
    for (index, thread) in old.iter().enumerate() {
        if removed.contains(&index) {
            gone.push(thread);
        } else {
            expected.push(&thread.marker);
        }
    }
    let cuts = cuts(&source, gone.into_iter().flat_map(Thread::pieces));

    let new_text = apply(&source, &cuts, |_| false);
    let new = threads(&SourceText::new(&new_text, language));
    let mut rows_below_changed = FxHashSet::default();
    for (marker, thread) in expected.iter().zip(&new) {
        if !say_the_same(marker, &thread.marker) {
            rows_below_changed.insert(marker.last_line.row() + 1);
        }
    }
    if rows_below_changed.is_empty() && new.len() == expected.len() {
        return Ok(new_text);
    }
    // A marker above would take in the comment below as its own text. An empty line keeps the two
    // apart.
    let leaves_empty_line =
        |cut: &Range<usize>| rows_below_changed.contains(&source.row(cut.start));
    let new_text = apply(&source, &cuts, leaves_empty_line);
    if read_back(&new_text, language, &expected).is_none() {
        bail!("removing this would change how the rest of the file reads; edit it by hand");
    }
    Ok(new_text)
}

/// The text with every marker and reply taken out, and every other line where it was.
pub fn blank(text: &[u8], language: &'static Language) -> Vec<u8> {
    if !may_hold_markers(text) {
        return text.to_vec();
    }
    let source = SourceText::new(text, language);
    let threads = threads(&source);
    let pieces = threads.iter().flat_map(Thread::pieces);
    apply(&source, &cuts(&source, pieces), |_| true)
}

/// Like `blank`, for only the markers and the replies that `is_picked`.
pub fn blank_where(
    text: &[u8],
    language: &'static Language,
    is_picked: impl Fn(&Remark) -> bool,
) -> Vec<u8> {
    if !may_hold_markers(text) {
        return text.to_vec();
    }
    let source = SourceText::new(text, language);
    let threads = threads(&source);
    let mut picked = Vec::new();
    for thread in &threads {
        let pieces = thread.pieces();
        picked.extend(pieces.filter(|piece| is_picked(&Remark::new(&source, thread, piece))));
    }
    apply(&source, &cuts(&source, picked.into_iter()), |_| true)
}

/// The ranges to take out, in order. A comment that holds only markers goes whole, and ranges with
/// only blanks between them are joined.
fn cuts<'a>(source: &SourceText, pieces: impl Iterator<Item = &'a Piece>) -> Vec<Range<usize>> {
    let pieces: Vec<&Piece> = pieces.collect();
    let mut cuts: Vec<Range<usize>> = Vec::new();
    let is_all_blank = |gap: Range<usize>| source.text[gap].iter().copied().all(is_blank);
    let mut add = |cut: Range<usize>| match cuts.last_mut() {
        Some(last) if is_all_blank(last.end..cut.start) => last.end = cut.end,
        _ => cuts.push(cut),
    };
    for shared in pieces.chunk_by(|a, b| a.comment == b.comment) {
        let whole = shared[0].extent.start..shared[shared.len() - 1].extent.end;
        let is_empty_between =
            |pair: &[&Piece]| is_filler(&source.text[pair[0].extent.end..pair[1].extent.start]);
        if whole == shared[0].comment && shared.windows(2).all(is_empty_between) {
            add(whole);
        } else {
            for piece in shared {
                add(piece.inner_start..piece.written.end);
            }
        }
    }
    cuts
}

/// Makes the cuts, each with the blanks that set it off. A cut that `keeps_lines` leaves its line
/// endings behind.
fn apply(
    source: &SourceText,
    cuts: &[Range<usize>],
    keeps_lines: impl Fn(&Range<usize>) -> bool,
) -> Vec<u8> {
    let text = source.text;
    let mut new = Vec::with_capacity(text.len());
    let mut copied = 0;
    for cut in cuts {
        let first = source.row(cut.start);
        let last = source.row(cut.end);
        let blanks_before = text[copied.min(cut.start)..cut.start]
            .iter()
            .rev()
            .take_while(|&&b| is_blank(b))
            .count();
        let blanks_after = leading(&text[cut.end..], is_blank).len();
        let begins = source.begins_row(cut.start);
        let ends = source.ends_row(cut.end);
        let drops_lines = begins && ends && !keeps_lines(cut);
        let wide = match (begins, ends) {
            _ if drops_lines => source.row_start(first)..source.row_start(last + 1),
            (true, true) => source.row_start(first)..cut.end + blanks_after,
            (false, true) => cut.start - blanks_before..cut.end + blanks_after,
            _ if begins || blanks_before > 0 => cut.start..cut.end + blanks_after,
            _ => cut.clone(),
        };
        new.extend_from_slice(&text[copied..wide.start]);
        copied = wide.end;
        if keeps_lines(cut) && first < last {
            for row in first..last {
                new.extend(&text[source.row_range(row).end..source.row_start(row + 1)]);
            }
        } else if !begins && !ends && is_word(text[cut.start - 1]) && is_word(text[cut.end]) {
            // The comment kept two words apart, so a space must take its place.
            new.push(b' ');
        } else if drops_lines && copied == text.len() && !text.ends_with(b"\n") {
            // A file with no last newline stays without one.
            new.pop_if(|byte| *byte == b'\n');
            new.pop_if(|byte| *byte == b'\r');
        }
    }
    new.extend_from_slice(&text[copied..]);
    new
}
