//! The checks around every edit: that its marker is still there, and that the result reads right.

use anyhow::{Result, bail};

use crate::markers::Language;
use crate::markers::marker::Marker;
use crate::markers::source::SourceText;
use crate::markers::thread::{Thread, threads};

/// The index of `marker`, if it is still just as it was shown.
pub fn find(threads: &[Thread], marker: &Marker) -> Result<usize> {
    let position = |marker: &Marker| (marker.line, marker.column);
    match threads.binary_search_by_key(&position(marker), |thread| position(&thread.marker)) {
        Ok(index) if threads[index].marker == *marker => Ok(index),
        _ => bail!(
            "the marker on line {} has changed since it was shown",
            marker.line
        ),
    }
}

pub fn markers(threads: &[Thread]) -> Vec<&Marker> {
    threads.iter().map(|thread| &thread.marker).collect()
}

/// The threads of an edited text, if they say just what is `expected`.
pub fn read_back(
    text: &[u8],
    language: &'static Language,
    expected: &[&Marker],
) -> Option<Vec<Thread>> {
    let found = threads(&SourceText::new(text, language));
    let agree = found.len() == expected.len()
        && found
            .iter()
            .zip(expected)
            .all(|(a, b)| say_the_same(&a.marker, b));
    agree.then_some(found)
}

/// Equal but for where they are.
pub fn say_the_same(a: &Marker, b: &Marker) -> bool {
    (&a.author, &a.text, &a.replies) == (&b.author, &b.text, &b.replies)
        && (a.category, a.severity, a.status, a.score)
            == (b.category, b.severity, b.status, b.score)
}
