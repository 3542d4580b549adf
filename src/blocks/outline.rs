//! A text's statements and blocks, told by their indentation.

use std::ops::Range;

use bstr::ByteSlice;

use crate::markers::{Language, lexer};
use crate::model::Lines;

/// A line that starts with one of these goes on with the statement above.
const CONTINUING_WORDS: &[&str] = &[
    "catch", "done", "elif", "else", "elsif", "end", "ensure", "esac", "except", "fi", "finally",
    "rescue", "throws", "where",
];

/// These directives and labels stand in the first column wherever they are.
const DIRECTIVES: &[&str] = &["el", "endif", "endregion", "if", "pragma", "region"];
const LABELS: &[&str] = &[
    "again", "cleanup", "done", "end", "err", "exit", "fail", "out", "retry",
];

/// In C++, these often stand halfway between a class and its members.
const ACCESS_LABELS: &[&str] = &["private:", "protected:", "public:"];

/// It suits files that mix tabs and spaces.
const TAB_WIDTH: usize = 4;

pub struct Outline<'a> {
    rows: Vec<Row<'a>>,
}

#[derive(Clone, Copy)]
enum Row<'a> {
    Blank,
    /// Its indentation means nothing: commented-out code often starts in the first column.
    Comment,
    /// The rest of a string, a directive or a label, whose indentation means nothing either.
    Unindented,
    Code {
        indent: usize,
        text: &'a [u8],
    },
}

/// A statement, or a block with all that is in it.
#[derive(Clone)]
pub struct Item {
    /// With the comments and decorators directly above it.
    pub rows: Range<usize>,
    /// The rows after its first line of code.
    pub body: Range<usize>,
    /// Whether it has more than one line of code.
    pub is_block: bool,
}

impl Item {
    /// The row of its first line of code, after any decorators.
    pub fn head_row(&self) -> usize {
        self.body.start - 1
    }
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a [u8], language: &'static Language) -> Outline<'a> {
        let lexed = lexer::lex(text, language);
        let comments: Vec<_> = lexed.comments.iter().map(|it| it.range.clone()).collect();
        let strings = outermost(lexed.unbroken);
        let offset_of = |part: &[u8]| part.as_ptr() as usize - text.as_ptr() as usize;
        let is_access_label = |code: &[u8]| {
            language.name() == "c" && ACCESS_LABELS.iter().any(|it| it.as_bytes() == code)
        };

        let mut rows = Vec::new();
        for line in Lines::new(text).as_slice() {
            let trimmed = line.trim_ascii();
            let start = offset_of(trimmed);
            let code =
                text[without_comments(text, start..start + trimmed.len(), &comments)].trim_ascii();
            let earlier_strings = strings.partition_point(|range| range.start < offset_of(line));
            let is_in_string = strings[..earlier_strings]
                .last()
                .is_some_and(|it| it.end > start);
            rows.push(if trimmed.is_empty() {
                Row::Blank
            } else if code.is_empty() {
                Row::Comment
            } else if is_in_string || is_unindented(line) || is_access_label(code) {
                Row::Unindented
            } else {
                Row::Code {
                    indent: width_of(&text[offset_of(line)..start]),
                    text: code,
                }
            });
        }
        Outline { rows }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn is_comment(&self, row: usize) -> bool {
        matches!(self.rows.get(row), Some(Row::Comment))
    }

    /// The code on an item's `head_row`.
    pub fn head(&self, item: &Item) -> &'a [u8] {
        self.code(item.head_row()).unwrap_or_default().1
    }

    /// The items that lie directly in `within`, in order.
    pub fn items(&self, within: Range<usize>) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::new();
        let mut free = within.start;
        while let Some(first) = (free..within.end).find(|&row| self.code(row).is_some()) {
            let end = self.end_of(first, within.end);
            let comments_above = (free..first).rev().take_while(|&row| self.is_comment(row));
            let mut item = Item {
                rows: first - comments_above.count()..end,
                body: first + 1..end,
                is_block: (first + 1..end).any(|row| self.code(row).is_some()),
            };
            while let Some(above) = items.pop_if(|above| self.leads_into(above, &item)) {
                item.rows.start = above.rows.start;
            }
            items.push(item);
            free = end;
        }
        items
    }

    /// The row after the item that starts at `first`.
    fn end_of(&self, first: usize, limit: usize) -> usize {
        let (own_indent, _) = self.code(first).unwrap_or_default();
        let mut end = first + 1;
        for row in first + 1..limit {
            match self.rows[row] {
                Row::Code { indent, .. } if indent > own_indent => end = row + 1,
                Row::Code { indent, text } if indent == own_indent && continues(text) => {
                    end = row + 1;
                }
                Row::Code { .. } => break,
                Row::Unindented if end == row => end = row + 1,
                Row::Blank | Row::Comment | Row::Unindented => {}
            }
        }
        end
    }

    /// Whether `above` is a decorator of `item`, or its return type on a line of its own.
    fn leads_into(&self, above: &Item, item: &Item) -> bool {
        let head = self.head(above);
        let starts_like_decorator = matches!(
            head,
            [b'@', ..] | [b'#', b'[', ..] | [b'[', b'A'..=b'Z', ..]
        );
        let is_decorator =
            (starts_like_decorator || head.starts_with(b"template")) && !head.ends_with(b";");
        let is_type = head
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_ *&".contains(byte));
        let is_return_type =
            is_type && !above.is_block && item.is_block && self.head(item).contains(&b'(');
        // `@Test void a() {` is the function itself.
        above.rows.end == item.rows.start
            && !head.ends_with(b") {")
            && (is_decorator || is_return_type)
    }

    fn code(&self, row: usize) -> Option<(usize, &'a [u8])> {
        match self.rows[row] {
            Row::Code { indent, text } => Some((indent, text)),
            _ => None,
        }
    }
}

/// Whether a line goes on with the statement above, although it is not indented further:
/// `} else {`, `end`, or `{` on a line of its own.
fn continues(line: &[u8]) -> bool {
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let (word, rest) = line.split_at(line.iter().take_while(is_in_word).count());
    let is_continuing_word = CONTINUING_WORDS.iter().any(|it| it.as_bytes() == word);
    line.first().is_some_and(|first| b"{})]:.,".contains(first))
        || (is_continuing_word && !rest.trim_ascii_start().starts_with(b"="))
}

/// Whether a whole line's indentation says nothing of its block.
fn is_unindented(line: &[u8]) -> bool {
    let starts_with_any =
        |text: &[u8], words: &[&str]| words.iter().any(|it| text.starts_with_str(it));
    match line.trim_ascii() {
        [b'#', directive @ ..] => starts_with_any(directive.trim_ascii_start(), DIRECTIVES),
        [label @ .., b':'] => !label.contains(&b' ') && starts_with_any(line, LABELS),
        _ => false,
    }
}

/// The part of a line that is after the comments that it starts with, and before any other. One
/// after the code would hide the `{` that the code ends with.
fn without_comments(text: &[u8], line: Range<usize>, comments: &[Range<usize>]) -> Range<usize> {
    let mut start = line.start;
    let first = comments.partition_point(|comment| comment.end <= start);
    for comment in comments[first..]
        .iter()
        .take_while(|it| it.start < line.end)
    {
        if comment.start > start && !text[start..comment.start].trim_ascii().is_empty() {
            return start..comment.start;
        }
        // The indentation of a comment's later line says nothing of any code after it.
        start = if comment.start < line.start {
            line.end
        } else {
            comment.end.clamp(start, line.end)
        };
    }
    start..line.end
}

/// In order, without the strings that are inside another's `${…}`.
fn outermost(mut strings: Vec<Range<usize>>) -> Vec<Range<usize>> {
    strings.sort_unstable_by_key(|range| range.start);
    strings.dedup_by(|later, earlier| later.end <= earlier.end);
    strings
}

fn width_of(margin: &[u8]) -> usize {
    margin.len() + (TAB_WIDTH - 1) * margin.find_iter("\t").count()
}
