//! The atoms of Markdown, and of plain text, which is Markdown without a paragraph.

use std::ops::Range;

use bstr::ByteSlice;
use pulldown_cmark::{Event, Options, Parser};
use rustc_hash::FxHashMap;

use super::{Atom, Key, Source, Spacing, pieces};
use crate::syntax::TokenKind;

/// Lines that start so are markup to many site generators, though a paragraph to CommonMark.
const MARKUP: [&str; 6] = [":::", "!!!", "???", "{%", "{{", "|"];

/// By the row that it ends, each line break within a paragraph, with the margins around it.
#[derive(Default)]
pub struct SoftBreaks(FxHashMap<usize, Range<usize>>);

impl SoftBreaks {
    pub fn of(source: &Source) -> SoftBreaks {
        let mut breaks = FxHashMap::default();
        let Ok(text) = source.text.to_str() else {
            return SoftBreaks(breaks);
        };
        let body = text.trim_start_matches('\u{feff}');
        let skipped = text.len() - body.len();
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_MATH
            | Options::ENABLE_GFM
            | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
            | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
        let mut events = Parser::new_ext(body, options).into_offset_iter().peekable();
        while let Some((event, range)) = events.next() {
            let (Event::SoftBreak, Some((_, next))) = (event, events.peek()) else {
                continue;
            };
            let row = source.row_of(skipped + range.start);
            let line = source.bytes_of(&(row..row + 1));
            let start = line.start + text[line.clone()].trim_ascii_end().len();
            let margin = &text[line.end..line.end.max(skipped + next.start)];
            let end = line.end + margin.len() - without_margin(margin).len();
            let is_markup = |rest: &str| MARKUP.iter().any(|it| rest.starts_with(it));
            if !is_markup(without_margin(&text[line])) && !is_markup(&text[end..]) {
                breaks.insert(row, start..end);
            }
        }
        SoftBreaks(breaks)
    }

    pub fn atoms<'t>(&self, source: &Source<'t>, rows: &Range<usize>) -> Vec<Atom<'t>> {
        let mut atoms = Vec::new();
        for row in rows.clone() {
            let line = source.bytes_of(&(row..row + 1));
            let above = row.checked_sub(1).and_then(|row| self.0.get(&row));
            let own = self.0.get(&row);
            let start = above.map_or(line.start, |it| it.end);
            let end = own.map_or(line.end, |it| it.start).max(start);
            for piece in pieces(&source.text[start..end]) {
                let bytes = start + piece.start..start + piece.end;
                atoms.push(atom(&source.text[bytes.clone()], bytes, row));
            }
            atoms.extend(own.map(|bytes| atom(b" ", bytes.clone(), row)));
        }
        atoms
    }
}

fn without_margin(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>'])
}

fn atom(text: &[u8], bytes: Range<usize>, row: usize) -> Atom<'_> {
    Atom {
        key: Key {
            text,
            kind: TokenKind::String,
            spacing: Spacing::default(),
        },
        bytes,
        rows: row..row + 1,
        shape: 0,
        depth: None,
        ends_phrase: text == b"\n",
    }
}
