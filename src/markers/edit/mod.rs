//! Edits that write markers. Each returns the whole new text, and has read it back before it does.

mod add;
mod place;
mod remove;

use std::ops::Range;

use anyhow::{Context, Result, ensure};

pub use self::add::{Draft, insert, reply};
pub use self::remove::{blank, remove};
use super::source::Source;
use super::thread::{Thread, threads};
use super::{Language, Marker, escape};
use crate::model::{Category, Severity, Status};

/// What to set on a marker. `None` leaves a part as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarkerEdit {
    pub text: Option<String>,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub status: Option<Status>,
}

/// Changes a marker in place.
pub fn rewrite(
    text: &[u8],
    language: &'static Language,
    marker: &Marker,
    change: &MarkerEdit,
) -> Result<Vec<u8>> {
    let source = Source::new(text, language);
    let old = threads(&source);
    let index = find(&old, marker)?;
    let piece = &old[index].own;
    let wanted = Marker {
        text: change
            .text
            .as_deref()
            .map_or_else(|| marker.text.clone(), escape::one_line),
        category: change.category.or(marker.category),
        severity: change.severity.or(marker.severity),
        status: change.status.unwrap_or(marker.status),
        ..marker.clone()
    };

    let mut replaced = piece.head_range();
    let mut written = piece.head.changed(&text[replaced.clone()], change);
    if wanted.text != marker.text {
        if !piece.head.has_separator {
            written.push(b':');
        }
        let gap = &text[replaced.end..piece.written.start];
        written.extend_from_slice(if gap.is_empty() || gap.contains(&b'\n') {
            b" "
        } else {
            gap
        });
        written.extend_from_slice(escape::encode_text(&wanted.text, piece.style).as_bytes());
        replaced.end = piece.written.end;
        // The text's last character must not run into the closing delimiter.
        if text
            .get(replaced.end)
            .is_some_and(|byte| !byte.is_ascii_whitespace())
        {
            written.push(b' ');
        }
    }

    let new_text = splice(text, replaced, &written);
    let mut expected = markers(&old);
    expected[index] = &wanted;
    let ends_alike =
        |new: &Thread| new_text.len() - new.own.comment.end == text.len() - piece.comment.end;
    ensure!(
        read_back(&new_text, language, &expected).is_some_and(|new| ends_alike(&new[index])),
        "the comment on line {} cannot hold this change; reword it, or use annotate",
        marker.line
    );
    Ok(new_text)
}

/// The index of `marker`, if it is still just as it was shown.
fn find(threads: &[Thread], marker: &Marker) -> Result<usize> {
    threads
        .binary_search_by_key(&(marker.line, marker.column), |thread| {
            (thread.marker.line, thread.marker.column)
        })
        .ok()
        .filter(|&index| threads[index].marker == *marker)
        .with_context(|| {
            format!(
                "the marker on line {} has changed since it was shown",
                marker.line
            )
        })
}

fn markers(threads: &[Thread]) -> Vec<&Marker> {
    threads.iter().map(|thread| &thread.marker).collect()
}

/// The threads of an edited text, if they say just what is `expected`.
fn read_back(
    text: &[u8],
    language: &'static Language,
    expected: &[&Marker],
) -> Option<Vec<Thread>> {
    let found = threads(&Source::new(text, language));
    let agree = found.len() == expected.len()
        && found
            .iter()
            .zip(expected)
            .all(|(a, b)| say_the_same(&a.marker, b));
    agree.then_some(found)
}

/// Equal but for where they are.
fn say_the_same(a: &Marker, b: &Marker) -> bool {
    (&a.author, &a.text, &a.replies) == (&b.author, &b.text, &b.replies)
        && (a.category, a.severity, a.status, a.score)
            == (b.category, b.severity, b.status, b.score)
}

fn splice(text: &[u8], range: Range<usize>, new: &[u8]) -> Vec<u8> {
    [&text[..range.start], new, &text[range.end..]].concat()
}
