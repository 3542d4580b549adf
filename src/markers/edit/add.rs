//! Adds a marker or a reply. Each tries the ways it could be written, best first, until one reads
//! back.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;

use super::place::{self, splice};
use super::read_back::{find, markers, read_back};
use super::syntax::CommentSyntax;
use crate::markers::Language;
use crate::markers::above::{self, Above};
use crate::markers::layout::Layout;
use crate::markers::lexer::{Style, is_blank, leading};
use crate::markers::marker::{Draft, Marker};
use crate::markers::pieces::Piece;
use crate::markers::source::SourceText;
use crate::markers::thread::{Thread, threads};
use crate::markers::{escape, head};
use crate::model::{Error, Line, LineRange, Reply, Status};

/// Writes a marker below the lines `about`, and returns the line that it went on.
pub fn insert(
    text: &[u8],
    language: &'static Language,
    about: LineRange,
    draft: &Draft,
) -> Result<(Vec<u8>, Line)> {
    let below = about.end();
    let source = SourceText::new(text, language);
    ensure!(
        below.row() < source.line_count(),
        "there is no line {below}: the file has {}",
        source.line_count()
    );
    let old = threads(&source);

    let ties = old.iter().map(|thread| tied_range(&source, thread));
    let block = place::block(&source, below.row(), ties);
    let row = block.end - 1;
    let line = Line::from_row(block.end);
    let syntax = CommentSyntax::for_marker(&source, row, draft.commentstring.as_deref())?;

    let layout = Layout::of(&source, old.iter().flat_map(Thread::pieces));
    let rows_above = above::counted_rows(Line::from_row(row), |row| layout.is_marker_row(row));
    let mut attributes = Vec::new();
    attributes.extend(draft.category.map(head::word));
    attributes.extend(draft.severity.map(head::word));
    attributes.extend(Above::of(&source, rows_above, about).map(|above| above.to_string()));
    let words = Words::new(&draft.author, attributes, &draft.text)?;

    let leading = head::LeadingTags::of(&words.text);
    let wanted = Marker {
        line,
        end_line: line,
        column: 1,
        last_line: line,
        subject: None,
        is_subject_sure: true,
        author: Some(words.author.clone()),
        text: words.text.clone(),
        category: draft.category.or(leading.category),
        severity: draft.severity.or(leading.severity),
        status: Status::Open,
        score: None,
        replies: Vec::new(),
        section: None,
        heading: None,
        spans: Vec::new(),
    };
    let index = old.partition_point(|thread| thread.marker.line < line);
    let mut expected = markers(&old);
    expected.insert(index, &wanted);
    let margin = place::margin_below(&source, &block);
    for attempt in lines_below(&source, row, margin, &syntax, &words) {
        if let Some(text) = attempt.verified(language, &expected, index) {
            return Ok((text, line));
        }
    }
    bail!(Error::MarkerDoesNotFit(format!(
        "a marker with this text would not read back below line {below}"
    )))
}

/// Writes a reply after a marker and its earlier replies.
pub fn reply(
    text: &[u8],
    language: &'static Language,
    marker: &Marker,
    author: &str,
    reply: &str,
) -> Result<Vec<u8>> {
    let source = SourceText::new(text, language);
    let words = Words::new(author, ["reply".to_owned()], reply)?;
    let old = threads(&source);
    let index = find(&old, marker)?;
    let last = old[index].last();

    let mut wanted = marker.clone();
    let new_reply = Reply::to_marker(Some(words.author.clone()), words.text.clone());
    wanted.replies.push(new_reply);
    let mut expected = markers(&old);
    expected[index] = &wanted;

    let row = marker.last_line.row();
    let can_add_line = place::block(&source, row, std::iter::empty()).end == row + 1;
    if can_add_line && let Some(syntax) = CommentSyntax::for_reply(&source, row, last) {
        let margin = place::margin(&source, source.row(last.comment.start));
        for attempt in lines_below(&source, row, margin, &syntax, &words) {
            if let Some(text) = attempt.verified(language, &expected, index) {
                return Ok(text);
            }
        }
    }
    let fallbacks = [beside(&source, last, &words), inside(&source, last, &words)];
    for attempt in fallbacks.into_iter().flatten() {
        if let Some(text) = attempt.verified(language, &expected, index) {
            return Ok(text);
        }
    }
    let line = marker.line;
    bail!(Error::MarkerDoesNotFit(format!(
        "a reply with this text would not read back at line {line}"
    )))
}

/// The bytes that a new line must not split. If the thread has lines of its own, the range starts
/// on the line above them, so that a new marker goes below the thread.
fn tied_range(source: &SourceText, thread: &Thread) -> Range<usize> {
    let extent = thread.extent();
    if source.begins_row(extent.start) && source.ends_row(extent.end) {
        let row_start = source.row_start(source.row(extent.start));
        row_start.saturating_sub(1)..extent.end
    } else {
        extent
    }
}

/// What a new marker or reply says.
struct Words {
    author: String,
    head: String,
    text: String,
}

impl Words {
    fn new(
        author: &str,
        attributes: impl IntoIterator<Item = String>,
        text: &str,
    ) -> Result<Words> {
        let author = escape::one_line(author);
        ensure!(!author.is_empty(), Error::NoAuthor);
        Ok(Words {
            head: head::write(&author, attributes),
            author,
            text: escape::one_line(text),
        })
    }

    fn bare(&self, style: Style) -> String {
        format!("{} {}", self.head, escape::encode_text(&self.text, style))
    }

    fn comment(&self, syntax: &CommentSyntax, padding: &str) -> String {
        let CommentSyntax { style, leader } = syntax;
        let space = if style.form.is_line() { "" } else { " " };
        format!(
            "{leader}{padding}{}{space}{}",
            self.bare(*style),
            style.form.close
        )
    }
}

/// A new text, and where the comment with the new words should end in it.
struct Attempt {
    text: Vec<u8>,
    comment_end: usize,
}

impl Attempt {
    fn line_below(source: &SourceText, row: usize, margin: &[u8], comment: &str) -> Attempt {
        let (text, start) =
            place::with_line_below(source, row, &[margin, comment.as_bytes()].concat());
        Attempt {
            text,
            comment_end: start + margin.len() + comment.len(),
        }
    }

    /// The new text, if its markers are as `expected` and the new comment ends where it should.
    fn verified(
        self,
        language: &'static Language,
        expected: &[&Marker],
        index: usize,
    ) -> Option<Vec<u8>> {
        let threads = read_back(&self.text, language, expected)?;
        (threads[index].last().comment.end == self.comment_end).then_some(self.text)
    }
}

/// A comment of its own below `row`: at the margin, then padded like the comment that follows, and
/// last in the first column.
fn lines_below(
    source: &SourceText,
    row: usize,
    margin: Vec<u8>,
    syntax: &CommentSyntax,
    words: &Words,
) -> impl Iterator<Item = Attempt> {
    // An indented comment below would read as more of the text, unless the marker is indented as
    // deeply.
    let next = source.text[source.row_range(row + 1)].trim_ascii_start();
    let after_leader = next
        .strip_prefix(syntax.leader.as_bytes())
        .unwrap_or_default();
    let padding = leading(after_leader, is_blank).to_str_lossy();
    let spacings = [
        (margin.clone(), " ".into()),
        (margin, padding),
        (Vec::new(), " ".into()),
    ];
    spacings.into_iter().map(move |(margin, padding)| {
        Attempt::line_below(source, row, &margin, &words.comment(syntax, &padding))
    })
}

/// A comment on the same line, for a marker in a table's cell or the first of two on a line.
fn beside(source: &SourceText, piece: &Piece, words: &Words) -> Option<Attempt> {
    let end = piece.comment.end;
    if end != piece.extent.end || piece.style.form.is_line() {
        return None;
    }
    let comment = format!(" {}", words.comment(&CommentSyntax::of(piece.style), " "));
    Some(Attempt {
        text: splice(source.text, end..end, comment.as_bytes()),
        comment_end: end + comment.len(),
    })
}

/// One more line of a block comment that goes on below the marker.
fn inside(source: &SourceText, piece: &Piece, words: &Words) -> Option<Attempt> {
    let row = source.row(piece.written.end);
    if row >= source.row(piece.comment.end) {
        return None;
    }
    let gutter = if piece.inner_start < piece.keyword {
        source.before(piece.keyword).to_vec()
    } else {
        vec![b' '; source.width_before(piece.keyword)]
    };
    let Attempt { text, .. } = Attempt::line_below(source, row, &gutter, &words.bare(piece.style));
    Some(Attempt {
        comment_end: piece.comment.end + text.len() - source.text.len(),
        text,
    })
}
