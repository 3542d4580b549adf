//! Changes a marker's text or attributes.

use anyhow::{Result, ensure};

use super::place::splice;
use super::read_back::{find, markers, read_back};
use crate::markers::Language;
use crate::markers::escape;
use crate::markers::head::LeadingTags;
use crate::markers::marker::{Marker, MarkerEdit};
use crate::markers::source::SourceText;
use crate::markers::thread::{Thread, threads};
use crate::model::Error;

/// Changes a marker in place.
pub fn rewrite(
    text: &[u8],
    language: &'static Language,
    marker: &Marker,
    change: &MarkerEdit,
) -> Result<Vec<u8>> {
    let source = SourceText::new(text, language);
    let old = threads(&source);
    let index = find(&old, marker)?;
    let piece = &old[index].own;
    let words = change
        .text
        .as_deref()
        .map_or_else(|| marker.text.clone(), escape::one_line);
    let (head, leading) = (&piece.head, LeadingTags::of(&words));
    let wanted = Marker {
        text: words,
        category: change.category.or(head.category()).or(leading.category),
        severity: change.severity.or(head.severity()).or(leading.severity),
        status: change.status.unwrap_or(marker.status),
        ..marker.clone()
    };

    let mut replaced = piece.head_range();
    let mut written = head.changed(&text[replaced.clone()], change);
    if wanted.text != marker.text {
        if !head.has_separator {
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
        Error::MarkerDoesNotFit(format!(
            "the comment on line {} cannot hold this change unless it is reworded",
            marker.line
        ))
    );
    Ok(new_text)
}
