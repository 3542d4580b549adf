//! What holds for any text in any language. The property tests and the fuzzer both run these.

use bstr::ByteSlice;

use super::markers::{
    Draft, Language, Marker, MarkerEdit, blank, insert, lexer, parse, remove, reply, rewrite,
    sections,
};
use super::model::{Line, Status};

pub fn comments_lie_in_the_text_in_order(text: &[u8], language: &'static Language) {
    let mut end = 0;
    for comment in lexer::lex(text, language).comments {
        let bounds = [
            end,
            comment.range.start,
            comment.body.start,
            comment.body.end,
            comment.range.end,
            text.len(),
        ];
        assert!(bounds.is_sorted(), "{bounds:?}");
        end = comment.range.end;
    }
    assert!(sections(text, language).is_sorted_by_key(|section| section.line));
}

pub fn positions_lie_in_the_text(text: &[u8], language: &'static Language) {
    let lines: Vec<_> = text
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(text)
        .split_str("\n")
        .collect();
    for marker in parse(text, language) {
        assert!(
            [
                marker.line.row(),
                marker.end_line.row(),
                marker.last_line.row(),
                lines.len() - 1
            ]
            .is_sorted()
        );
        assert!(
            marker
                .subject
                .is_none_or(|subject| subject.end() <= marker.last_line)
        );
        assert_eq!(marker.spans.len(), 1 + marker.replies.len());
        for span in marker.spans {
            assert!(
                lines[span.row as usize][span.col as usize..span.head_end_col as usize]
                    .starts_with(b"REVIEW")
            );
            assert!(span.end_col as usize <= lines[span.end_row as usize].len());
        }
    }
    assert_eq!(blank(text, language).split_str("\n").count(), lines.len());
}

/// Returns whether the marker could be written at all.
pub fn a_new_marker_reads_back(
    text: &[u8],
    language: &'static Language,
    below: Line,
    draft: &Draft,
) -> bool {
    let Ok((new, line)) = insert(text, language, below.into(), draft) else {
        return false;
    };
    let markers = parse(&new, language);
    assert_eq!(markers.len(), parse(text, language).len() + 1);
    let marker = markers.iter().find(|marker| marker.line == line).unwrap();
    assert_eq!(visible(&marker.text), visible(&draft.text));
    assert_eq!(
        marker.author.as_deref().map(visible),
        Some(visible(&draft.author))
    );
    let same = new.iter().zip(text).take_while(|(a, b)| a == b).count();
    assert!(
        new.ends_with(&text[same..]),
        "more changed than one insertion"
    );
    assert_eq!(
        new.split_str("\n").count(),
        text.split_str("\n").count() + 1
    );
    true
}

pub fn any_words_can_be_written(language: &'static Language, draft: &Draft) {
    let has_comments = !["json", "csv", "diff"].contains(&language.name());
    assert_eq!(
        a_new_marker_reads_back(b"a\nb\n", language, Line::FIRST, draft),
        has_comments,
        "{language:?} {draft:?}"
    );
}

pub fn an_edit_changes_nothing_else(text: &[u8], language: &'static Language, words: &str) {
    let old = parse(text, language);
    let says = |marker: &Marker| {
        (
            marker.author.clone(),
            marker.text.clone(),
            marker.status,
            marker.replies.clone(),
        )
    };
    for (index, marker) in old.iter().enumerate().take(4) {
        let others = |markers: &[Marker]| {
            markers
                .iter()
                .enumerate()
                .filter(|(at, _)| *at != index)
                .map(|(_, other)| says(other))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            rewrite(text, language, marker, &MarkerEdit::default()).unwrap(),
            text
        );

        let change = MarkerEdit {
            text: Some(words.into()),
            status: Some(Status::Addressed),
            ..MarkerEdit::default()
        };
        if let Ok(new) = rewrite(text, language, marker, &change) {
            let markers = parse(&new, language);
            assert_eq!(
                (visible(&markers[index].text), markers[index].status),
                (visible(words), Status::Addressed)
            );
            assert_eq!(others(&markers), others(&old));
            let (start, end) = own_bytes(text, marker);
            assert!(new.starts_with(&text[..start]) && new.ends_with(&text[end..]));
        }
        if let Ok(new) = reply(text, language, marker, "b", words) {
            let markers = parse(&new, language);
            assert_eq!(
                markers[index]
                    .replies
                    .last()
                    .map(|reply| visible(&reply.text)),
                Some(visible(words))
            );
            assert_eq!(others(&markers), others(&old));
        }
        if let Ok(new) = remove(text, language, &[marker]) {
            assert_eq!(
                parse(&new, language).iter().map(says).collect::<Vec<_>>(),
                others(&old)
            );
        }
    }
}

/// Where a marker's head starts and its text ends.
fn own_bytes(text: &[u8], marker: &Marker) -> (usize, usize) {
    let offset = |row: u32, col: u32| {
        let bom = if row == 0 && text.starts_with("\u{feff}".as_bytes()) {
            3
        } else {
            0
        };
        text.lines_with_terminator()
            .take(row as usize)
            .map(<[u8]>::len)
            .sum::<usize>()
            + bom
            + col as usize
    };
    let span = marker.spans[0];
    (
        offset(span.row, span.col),
        offset(span.end_row, span.end_col),
    )
}

fn visible(text: &str) -> String {
    text.chars()
        .filter(|char| !char.is_whitespace() && !char.is_control())
        .collect()
}
