//! The ways in which tools point into a file, turned into its lines.

use std::ops::Range;

use super::Fix;
use super::dialect::FixText;
use crate::model::{Line, LineRange};

#[derive(Clone, Copy, Debug)]
pub enum Region {
    /// Whole lines, with their line ends.
    Lines(LineRange),
    /// Columns count from 1, and the end is exclusive. With no column it is the end of its line.
    Columns {
        start: (Line, usize),
        end: (Line, Option<usize>),
        unit: Unit,
    },
    /// From the start of the file.
    Offsets {
        start: usize,
        length: usize,
        unit: Unit,
    },
}

/// What a column or an offset counts.
#[derive(Clone, Copy, Debug)]
pub enum Unit {
    Byte,
    Character,
    Utf16,
    /// Any of the three. They differ only after a character outside ASCII.
    Unknown,
}

impl Region {
    /// The region as text. Ids are made from it, so its form must not change.
    pub fn describe(self) -> String {
        match self {
            Region::Lines(lines) => lines.to_string(),
            Region::Columns { start, end, .. } => {
                format!("{}:{}-{}:{}", start.0, start.1, end.0, end.1.unwrap_or(0))
            }
            Region::Offsets { start, length, .. } => format!("{start}+{length}"),
        }
    }
}

pub struct SourceFile {
    /// Without its byte order mark.
    text: String,
    /// The length of that mark, or 0.
    bom_bytes: usize,
    /// Where each line starts. There is at least one.
    starts: Vec<usize>,
    /// False if it is not UTF-8, and then only its line numbers are right.
    is_exact: bool,
    /// The first character that ends a line for some tools only, such as a lone carriage return.
    odd_line_end: Option<usize>,
}

/// A region's text, with the rest of the lines that it starts and ends on.
pub(super) struct Excerpt<'a> {
    pub before: &'a str,
    pub text: &'a str,
    pub after: &'a str,
}

impl SourceFile {
    pub fn new(bytes: &[u8]) -> SourceFile {
        let without_bom = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let text = String::from_utf8_lossy(without_bom).into_owned();
        let later_starts = text.match_indices('\n').map(|(at, _)| at + 1);
        let later_starts = later_starts.filter(|&start| start < text.len());
        let mut line_ends = text.match_indices(['\r', '\u{2028}', '\u{2029}']);
        let odd_line_end = line_ends.find(|(at, _)| !text[*at..].starts_with("\r\n"));
        SourceFile {
            odd_line_end: odd_line_end.map(|(at, _)| at),
            bom_bytes: bytes.len() - without_bom.len(),
            starts: [0].into_iter().chain(later_starts).collect(),
            is_exact: text.as_bytes() == without_bom,
            text,
        }
    }

    /// The lines that `region` touches. `None` if it begins past the end.
    pub fn lines_of(&self, region: Region) -> Option<LineRange> {
        let (first, last) = match region {
            Region::Lines(lines) => (lines.start().row(), lines.end().row()),
            Region::Columns { start, end, .. } => {
                let ends_at_line_start = end.1 == Some(1) && end.0 > start.0;
                (start.0.row(), end.0.row() - usize::from(ends_at_line_start))
            }
            Region::Offsets { .. } => {
                let bytes = self.bytes_of(region, Unit::Utf16)?;
                let last_byte = bytes.end.saturating_sub(1);
                (self.row_at(bytes.start), self.row_at(last_byte))
            }
        };
        // The end of a file is often given as the start of one more line.
        let line = |row: usize| Line::from_row(row.min(self.starts.len() - 1));
        (first <= self.starts.len()).then(|| LineRange::new(line(first), line(last.max(first))))
    }

    /// Whether the file may have this many bytes on disk. Only the length of UTF-8 is known.
    pub(super) fn may_have_length(&self, bytes: usize) -> bool {
        !self.is_exact || bytes == self.bom_bytes + self.text.len()
    }

    /// The text of those of `rows` that the file has.
    pub(super) fn rows(&self, rows: Range<usize>) -> &str {
        let start_of = |row: usize| *self.starts.get(row).unwrap_or(&self.text.len());
        &self.text[start_of(rows.start)..start_of(rows.end)]
    }

    /// `None` if the file lacks the region, or its columns can be counted in two ways.
    pub(super) fn excerpt(&self, region: Region) -> Option<Excerpt<'_>> {
        let bytes = self.certain_bytes_of(region)?;
        let ends_within_line = matches!(
            region,
            Region::Columns {
                end: (_, Some(2..)),
                ..
            }
        );
        let is_line_too_short = ends_within_line && self.text[..bytes.end].ends_with('\n');
        (!is_line_too_short).then(|| self.excerpt_at(&bytes))
    }

    fn excerpt_at(&self, bytes: &Range<usize>) -> Excerpt<'_> {
        Excerpt {
            before: &self.text[self.starts[self.row_at(bytes.start)]..bytes.start],
            text: &self.text[bytes.clone()],
            after: self.text[bytes.end..].lines().next().unwrap_or_default(),
        }
    }

    /// Follows `snippet`, which the tool saw on `lines`, to where it is now. The range keeps its
    /// length. `None` if the file no longer has the snippet.
    pub fn find(&self, snippet: &str, lines: LineRange) -> Option<LineRange> {
        let wanted = snippet.lines().map(str::trim).find(|it| !it.is_empty())?;
        let has_it = |row: &usize| self.line(*row).contains(wanted);
        let start = lines.start().row();
        // A snippet may begin with a line or two of context.
        let near = start.saturating_sub(snippet.lines().count() - 1)..lines.rows().end;
        if near.into_iter().any(|row| has_it(&row)) {
            return Some(lines);
        }
        let rows = (0..self.starts.len()).filter(has_it);
        let first = rows.min_by_key(|row| row.abs_diff(start))?;
        let last = (first + lines.rows().len()).min(self.starts.len()) - 1;
        Some(LineRange::new(Line::from_row(first), Line::from_row(last)))
    }

    /// Whether `region` starts past the end of its line, however its columns are counted.
    pub(super) fn starts_past_line_end(&self, region: Region) -> bool {
        let Region::Columns {
            start: (line, column),
            ..
        } = region
        else {
            return false;
        };
        let Some(&start) = self.starts.get(line.row()) else {
            return false;
        };
        // No character takes fewer bytes than columns, apart from a tab.
        let text = &self.text[start..self.end_of(line.row())];
        !text.contains('\t') && column > self.bom_bytes + text.len() + 1
    }

    /// Whether `region` still holds what the tool saw there, as far as the report tells.
    pub fn is_as_reported(&self, region: Region, snippet: Option<&str>) -> bool {
        let bytes = self.certain_bytes_of(region);
        // A tool points at whole words, so half of one is other code that has come there.
        if bytes.as_ref().is_some_and(|it| self.cuts_a_word(it)) {
            return false;
        }
        let Some(snippet) = snippet.map(|it| it.trim_start_matches('\u{feff}')) else {
            return true;
        };
        // A snippet is the region itself, or whole lines that may begin with some context.
        let is_region = bytes.is_some_and(|it| self.text[it].lines().eq(snippet.lines()));
        let count = snippet.lines().count();
        let begins_at = |row: usize| {
            let lines = self.text[self.starts[row]..].lines();
            lines.take(count).eq(snippet.lines())
        };
        let is_lines = |lines: LineRange| {
            let row = lines.start().row();
            ((row + 1).saturating_sub(count)..=row).any(begins_at)
        };
        is_region || self.lines_of(region).is_some_and(is_lines)
    }

    /// Widens `fix` to whole lines that include `lines`, and gives them with their new text. `None`
    /// if the fix changes nothing, or if its meaning depends on a guess.
    pub fn fixed(&self, fix: &Fix, lines: LineRange) -> Option<(LineRange, Vec<String>)> {
        let replaced = self.certain_bytes_of(fix.region)?;
        let inserted = self.inserted_by(fix, &replaced)?;
        if inserted.is_empty() && self.cuts_a_word(&replaced) {
            return None;
        }
        let first = self.row_at(replaced.start).min(lines.start().row());
        let mut text = self.text[self.starts[first]..replaced.start].to_owned() + inserted;

        // A fix that ends where a line starts leaves that line alone, unless it is joined on.
        let mut last = self.row_at(replaced.end);
        let is_whole = text.is_empty() || text.ends_with('\n');
        if is_whole && self.starts[last] == replaced.end {
            last = last.saturating_sub(1);
        }
        let last = last.max(lines.end().row());
        text += &self.text[replaced.end..self.end_of(last)];

        let old = self.text[self.starts[first]..self.end_of(last)].lines();
        let range = LineRange::new(Line::from_row(first), Line::from_row(last));
        (!text.lines().eq(old)).then(|| (range, text.lines().map(String::from).collect()))
    }

    /// The text that `fix` puts in place of `replaced`. `None` if that is in doubt.
    fn inserted_by<'a>(&self, fix: &'a Fix, replaced: &Range<usize>) -> Option<&'a str> {
        let Excerpt { before, after, .. } = self.excerpt_at(replaced);
        let within_line = fix.text.strip_prefix(before);
        let within_line = within_line.and_then(|rest| rest.strip_suffix(after));
        let repeats_its_line = within_line.is_some() && !before.is_empty() && !replaced.is_empty();
        match fix.stands_for {
            FixText::WholeLines => within_line,
            FixText::Unknown if repeats_its_line => None,
            FixText::Region | FixText::Unknown => Some(&fix.text),
        }
    }

    /// The bytes of `region`, if every way of counting that the tool may have used agrees on them.
    fn certain_bytes_of(&self, region: Region) -> Option<Range<usize>> {
        let bytes = self.bytes_of(region, Unit::Byte)?;
        let agrees = |guess| self.bytes_of(region, guess).as_ref() == Some(&bytes);
        // Tools disagree on whether columns count a byte order mark. With one, ESLint's rdjson is
        // off on every line.
        let may_count_mark = matches!(
            region,
            Region::Columns {
                unit: Unit::Byte | Unit::Unknown,
                ..
            }
        );
        let is_certain = self.is_exact
            && agrees(Unit::Character)
            && agrees(Unit::Utf16)
            && !(may_count_mark && self.bom_bytes > 0)
            && self.odd_line_end.is_none_or(|at| at >= bytes.end);
        is_certain.then_some(bytes)
    }

    /// Whether either end of `bytes` lies within a word. A capital begins a new word.
    fn cuts_a_word(&self, bytes: &Range<usize>) -> bool {
        [bytes.start, bytes.end].into_iter().any(|at| {
            let (before, after) = self.text.split_at(at);
            before.ends_with(char::is_alphabetic) && after.starts_with(char::is_lowercase)
        })
    }

    /// `guess` stands in for a unit that is unknown.
    fn bytes_of(&self, region: Region, guess: Unit) -> Option<Range<usize>> {
        let or_guess = |unit| match unit {
            Unit::Unknown => guess,
            known => known,
        };
        let (start, end) = match region {
            Region::Lines(lines) => {
                let start = *self.starts.get(lines.start().row())?;
                (start, self.end_of(lines.end().row()))
            }
            Region::Columns { start, end, unit } => (
                self.offset_of(start.0, Some(start.1), or_guess(unit))?,
                self.offset_of(end.0, end.1, or_guess(unit))?,
            ),
            Region::Offsets {
                start,
                length,
                unit,
            } => {
                let bom = match unit {
                    Unit::Byte => self.bom_bytes,
                    _ => 0,
                };
                let offset = |count| advance(&self.text, count, or_guess(unit));
                let start = start.saturating_sub(bom);
                (offset(start)?, offset(start.checked_add(length)?)?)
            }
        };
        (start <= end).then_some(start..end)
    }

    fn offset_of(&self, line: Line, column: Option<usize>, unit: Unit) -> Option<usize> {
        let row = line.row();
        if row == self.starts.len() {
            return (column <= Some(1)).then_some(self.text.len());
        }
        let start = *self.starts.get(row)?;
        let within = match column {
            Some(column) => {
                let with_line_end = &self.text[start..self.end_of(row)];
                advance(with_line_end, column.saturating_sub(1), unit)?
            }
            None => self.line(row).len(),
        };
        Some(start + within)
    }

    fn row_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// After the row's line end.
    fn end_of(&self, row: usize) -> usize {
        *self.starts.get(row + 1).unwrap_or(&self.text.len())
    }

    fn line(&self, row: usize) -> &str {
        self.text[self.starts[row]..self.end_of(row)].trim_end_matches(['\r', '\n'])
    }
}

/// How many bytes the first `count` units of `text` take. `None` past its end or within a
/// character.
fn advance(text: &str, count: usize, unit: Unit) -> Option<usize> {
    let mut counted = 0;
    for (offset, character) in text.char_indices() {
        if counted >= count {
            return (counted == count).then_some(offset);
        }
        counted += match unit {
            Unit::Byte => character.len_utf8(),
            Unit::Utf16 => character.len_utf16(),
            Unit::Character | Unit::Unknown => 1,
        };
    }
    (counted == count).then_some(text.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn columns(start: [usize; 2], end: [usize; 2], unit: Unit) -> Region {
        Region::Columns {
            start: (Line::from_row(start[0] - 1), start[1]),
            end: (Line::from_row(end[0] - 1), Some(end[1])),
            unit,
        }
    }

    /// `expected` is the lines that are replaced and what with, or empty for no suggestion.
    #[track_caller]
    fn check(text: &str, region: Region, new: &str, expected: &str) {
        let file = SourceFile::new(text.as_bytes());
        let fix = Fix {
            region,
            text: new.into(),
            stands_for: FixText::Region,
        };
        let fixed = file.fixed(&fix, file.lines_of(region).unwrap());
        let described = fixed.map(|(range, lines)| format!("{range} {lines:?}"));
        assert_eq!(described.unwrap_or_default(), expected);
    }

    #[test]
    fn a_fix_becomes_whole_lines() {
        let at = |start, end| columns(start, end, Unit::Byte);
        check("ab\ncd\n", at([2, 2], [2, 3]), "x", r#"2 ["cx"]"#);
        check("ab\r\ncd\r\n", at([1, 1], [2, 1]), "", "1 []");
        check("ab\ncd\n", at([1, 3], [2, 1]), "", r#"1-2 ["abcd"]"#);
        check("ab\ncd\n", at([2, 1], [2, 1]), "x\n", r#"2 ["x", "cd"]"#);
        check("ab\n", at([2, 1], [2, 1]), "x\n", r#"1 ["ab", "x"]"#);
    }

    #[test]
    fn after_a_byte_order_mark_only_columns_of_characters_are_certain() {
        let first = |unit| columns([1, 1], [1, 2], unit);
        check("\u{feff}ab", first(Unit::Character), "x", r#"1 ["xb"]"#);
        check("\u{feff}ab", first(Unit::Byte), "x", "");
    }

    #[test]
    fn columns_count_in_their_unit() {
        let check_at = |column: usize, unit, expected| {
            let region = columns([1, column], [1, column + 1], unit);
            check("é😀abcde\n", region, "_", expected);
        };
        check_at(7, Unit::Byte, r#"1 ["é😀_bcde"]"#);
        check_at(4, Unit::Utf16, r#"1 ["é😀_bcde"]"#);
        check_at(3, Unit::Character, r#"1 ["é😀_bcde"]"#);
        check_at(1, Unit::Unknown, "");
        check_at(4, Unit::Unknown, "");
        check_at(2, Unit::Byte, "");
        check_at(50, Unit::Byte, "");
    }

    #[test]
    fn an_unknown_unit_will_do_before_the_first_character_outside_ascii() {
        let region = columns([1, 1], [1, 2], Unit::Unknown);
        check("a é\n", region, "x", r#"1 ["x é"]"#);
    }

    #[test]
    fn lines_are_not_certain_below_a_lone_carriage_return() {
        let at = |line| columns([line, 1], [line, 2], Unit::Character);
        check("a\nb\rc\nd\n", at(1), "x", r#"1 ["x"]"#);
        check("a\nb\rc\nd\n", at(3), "x", "");
    }

    proptest! {
        #[test]
        fn a_suggestion_has_the_effect_of_its_fix(
            text in "[ab\n]{0,12}",
            new in "[x\n]{0,3}",
            (start, length, row) in (0..13usize, 0..6usize, 0..5usize),
        ) {
            let file = SourceFile::new(text.as_bytes());
            let region = Region::Offsets { start, length, unit: Unit::Byte };
            let about = Line::from_row(row.min(file.starts.len() - 1)).into();
            let fix = Fix { region, text: new.clone(), stands_for: FixText::Region };
            if let Some((range, lines)) = file.fixed(&fix, about) {
                let mut suggested: Vec<_> = text.lines().map(String::from).collect();
                suggested.splice(range.rows().start..range.rows().end.min(suggested.len()), lines);
                let mut fixed = text.clone();
                fixed.replace_range(start..start + length, &new);
                prop_assert_eq!(suggested, Vec::from_iter(fixed.lines()));
            }
        }
    }
}
