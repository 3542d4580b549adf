//! Joins replies to their markers, and works out what each marker is about.

use std::ops::Range;

use super::above;
use super::head::LeadingTags;
use super::layout::Layout;
use super::marker::{Marker, Span};
use super::pieces::{Piece, pieces};
use super::source::SourceText;
use crate::model::{Line, LineRange, Reply};

/// A marker, and how it and its replies are written.
pub struct Thread {
    pub marker: Marker,
    pub own: Piece,
    pub replies: Vec<Piece>,
}

impl Thread {
    pub fn last(&self) -> &Piece {
        self.replies.last().unwrap_or(&self.own)
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        std::iter::once(&self.own).chain(&self.replies)
    }

    pub fn extent(&self) -> Range<usize> {
        self.own.extent.start..self.last().extent.end
    }
}

pub fn threads(source: &SourceText) -> Vec<Thread> {
    let pieces = pieces(source);
    let subjects = subjects(source, &pieces);
    let mut threads: Vec<Thread> = Vec::new();
    for (piece, subject) in pieces.into_iter().zip(subjects) {
        match threads.last_mut() {
            Some(thread)
                if piece.head.is_reply() && is_directly_above(source, thread.last(), &piece) =>
            {
                let marker = &mut thread.marker;
                let reply = Reply::to_marker(piece.head.author(), piece.text.clone());
                marker.replies.push(reply);
                marker.spans.push(span(source, &piece));
                marker.last_line = source.line(piece.extent.end);
                thread.replies.push(piece);
            }
            // A reply to nothing is listed by itself rather than lost.
            _ => threads.push(Thread {
                marker: marker(source, &piece, subject),
                own: piece,
                replies: Vec::new(),
            }),
        }
    }
    threads
}

/// Empty lines between the two do not count, because formatters add them.
fn is_directly_above(source: &SourceText, above: &Piece, below: &Piece) -> bool {
    let between = source.row_start(source.row(above.extent.end) + 1)
        ..source.row_start(source.row(below.extent.start));
    source
        .text
        .get(between)
        .unwrap_or_default()
        .iter()
        .all(|&byte| byte.is_ascii_whitespace() || source.is_margin(byte))
}

/// The lines that each piece is about, and whether that is sure.
fn subjects(source: &SourceText, pieces: &[Piece]) -> Vec<Option<(LineRange, bool)>> {
    let layout = Layout::of(source, pieces);
    let subject = |(piece, nearest): (&Piece, &Option<Line>)| {
        let nearest = (*nearest)?;
        let named = piece.head.above().and_then(|above| {
            let rows = above::counted_rows(nearest, |row| layout.is_marker_row(row));
            above.lines(source, rows)
        });
        Some(named.unwrap_or((nearest.into(), true)))
    };
    pieces.iter().zip(&layout.nearest).map(subject).collect()
}

fn marker(source: &SourceText, piece: &Piece, subject: Option<(LineRange, bool)>) -> Marker {
    let span = span(source, piece);
    let headings = &source.lexed.headings;
    let above = &headings[..headings.partition_point(|heading| heading.start <= piece.keyword)];
    let leading = LeadingTags::of(&piece.text);
    Marker {
        line: source.line(piece.keyword),
        end_line: source.line(piece.written.end),
        column: span.col.saturating_add(1),
        last_line: source.line(piece.extent.end),
        subject: subject.map(|(lines, _)| lines),
        is_subject_sure: subject.is_none_or(|(_, is_sure)| is_sure),
        author: piece.head.author(),
        text: piece.text.clone(),
        category: piece.head.category().or(leading.category),
        severity: piece.head.severity().or(leading.severity),
        status: piece.head.status(),
        score: piece.head.score(),
        replies: Vec::new(),
        section: above
            .iter()
            .rfind(|heading| heading.is_section)
            .map(|heading| heading.title.clone()),
        heading: above.last().map(|heading| heading.title.clone()),
        spans: vec![span],
    }
}

fn span(source: &SourceText, piece: &Piece) -> Span {
    let narrow = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
    let row = source.row(piece.keyword);
    let end_row = source.row(piece.written.end);
    let col = piece.keyword - source.row_start(row);
    Span {
        row: narrow(row),
        col: narrow(col),
        head_end_col: narrow(col + piece.head.len),
        end_row: narrow(end_row),
        end_col: narrow(piece.written.end - source.row_start(end_row)),
    }
}
