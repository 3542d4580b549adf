//! Making the markers that are exempt no part of a change.
//!
//! The old text is given the new text's markers. The two then differ only in their code, and the
//! hunks still have the line numbers of the real file.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::exempt::Exempt;
use super::hunks::{hunks_of_lines, join, lines};
use crate::markers::{self, Language, Remark};
use crate::model::{Content, RelPath, Text};

/// `old`, with its exempt markers replaced by those of `new`. A side that is not text is left alone.
pub fn with_markers_of(
    new: Option<&Content>,
    old: Option<Content>,
    path: &RelPath,
    exempt: &Exempt,
) -> Option<Content> {
    let Some(new) = new else { return old };
    let old_text = old.as_ref().map_or(Ok(Text::default()), Content::text);
    let (Ok(old_text), Ok(new_text)) = (old_text, new.text()) else {
        return old;
    };
    if !markers::may_hold_markers(&old_text) && !markers::may_hold_markers(&new_text) {
        return old;
    }
    let language = Language::detect(Some(path.as_str()), None, &new_text);
    let text = match exempt {
        Exempt::All => transplant(&old_text, &new_text, language, |_| true),
        Exempt::Seen(seen) => {
            // Words that the old text already has need no reading, whatever their status is now.
            let mut known = markers::remarks(&old_text, language);
            known.extend(seen.among(path, markers::remarks(&new_text, language)));
            let known: HashSet<_> = known.into_iter().map(|remark| remark.digest).collect();
            transplant(&old_text, &new_text, language, |it| {
                known.contains(&it.digest)
            })
        }
    };
    if text == *old_text {
        return old;
    }
    let mode = old.map_or(new.mode, |old| old.mode);
    if text == *new_text {
        return Some(Content {
            mode,
            ..new.clone()
        });
    }
    Some(Content::new(mode, text))
}

/// `new`, with each change to its code taken back. A remark that is not picked counts as code.
fn transplant(
    old: &[u8],
    new: &[u8],
    language: &'static Language,
    is_picked: impl Fn(&Remark) -> bool,
) -> Vec<u8> {
    // What a compiler or a tool may act on is code, whatever it is written in.
    let is_exempt = |it: &Remark| !it.may_hide_code && !it.has_directive && is_picked(it);
    let old_blanked = markers::blank_where(old, language, is_exempt);
    let new_blanked = markers::blank_where(new, language, is_exempt);
    let old_code = code_lines(old, &old_blanked, language);
    let new_code = code_lines(new, &new_blanked, language);
    let hunks = hunks_of_lines(
        old_code.iter().map(|line| line.code),
        new_code.iter().map(|line| line.code),
    );

    let new_lines = lines(new);
    // Deleted lines go back just above the next line of code, so below any markers before it.
    let row_of = |index: usize| new_code.get(index).map_or(new_lines.len(), |line| line.row);
    let mut result = Vec::new();
    let mut copied = 0;
    for hunk in hunks {
        let start = row_of(hunk.new.start);
        result.extend(&new_lines[copied..start]);
        result.extend(old_code[hunk.old].iter().map(|line| line.code));
        copied = start;
        // The markers between the changed lines stay.
        for changed in &new_code[hunk.new] {
            result.extend(&new_lines[copied..changed.row]);
            copied = changed.row + 1;
        }
    }
    result.extend(&new_lines[copied..]);
    join(result)
}

/// A line that holds more than a marker.
struct UnmarkedLine<'a> {
    row: usize,
    /// Without any marker, and with its line end.
    code: &'a [u8],
}

fn code_lines<'a>(
    text: &[u8],
    blanked: &'a [u8],
    language: &'static Language,
) -> Vec<UnmarkedLine<'a>> {
    let (whole, blanked) = (lines(text), lines(blanked));
    let mut is_in_marker = vec![false; whole.len()];
    for marker in markers::parse(text, language) {
        // A backslash can continue a comment past the text's last line end.
        let end = whole.len().min(marker.last_line.row() + 1);
        is_in_marker[marker.line.row()..end].fill(true);
    }
    let mut code_lines = Vec::new();
    for (row, line) in whole.iter().enumerate() {
        let code = blanked.get(row).copied().unwrap_or_default();
        let held_marker = is_in_marker[row] || code != *line;
        if !(held_marker && code.trim().is_empty()) {
            code_lines.push(UnmarkedLine { row, code });
        }
    }
    // A marker under the last line gives that line the line end that it lacked. The line end is
    // taken off again here, or the code would seem to have changed.
    if !text.ends_with(b"\n")
        && let Some(last) = code_lines.last_mut()
    {
        last.code = last.code.lines().next().unwrap_or_default();
    }
    code_lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(old: &str, new: &str, expected: &str) {
        let python = Language::detect(Some("a.py"), None, b"");
        let text = transplant(old.as_bytes(), new.as_bytes(), python, |_| true);
        assert_eq!(text.as_bstr(), expected);
    }

    #[test]
    fn a_change_of_markers_alone_leaves_nothing_to_differ() {
        for (old, new) in [
            ("a\nb\n", "a\n# REVIEW: why\nb\n"),
            ("a\n# REVIEW: why\nb\n", "a\nb\n"),
            ("a  # REVIEW: why\n", "a  # REVIEW(resolved): why\n"),
            ("a\n", "a  # REVIEW: why\n"),
            ("a", "a\n# REVIEW: why"),
            ("a\r\n# REVIEW: why", "a"),
        ] {
            check(old, new, new);
        }
    }

    #[test]
    fn a_marker_that_may_run_or_speak_to_a_tool_is_code() {
        for new in [
            "a\n# REVIEW(resolved): ok\rprint(1)\n",
            "a\n# \rREVIEW: print(1)\n",
            "a\n# REVIEW: ok\u{2028}run()\n",
            "a  # REVIEW: why  # type: ignore\n",
            "a  # REVIEW: why NOSONAR\n",
        ] {
            check("a\n", new, "a\n");
        }
    }

    #[test]
    fn changed_code_still_differs_beside_a_marker() {
        check("a\nb\n", "A\n# REVIEW: why\nb\n", "a\n# REVIEW: why\nb\n");
        check("a\nb\n", "a\n# REVIEW: why\n", "a\n# REVIEW: why\nb\n");
        check("a\n", "b  # REVIEW: why\n", "a\n");
        check("", "a\n# REVIEW: why\nb\n", "# REVIEW: why\n");
        check(
            "s = 'REVIEW: a'\n",
            "s = 'REVIEW: b'\n",
            "s = 'REVIEW: a'\n",
        );
    }
}
