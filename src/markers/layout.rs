//! Which markers share a line with code, and which have lines of their own.

use std::ops::Range;

use super::lexer::is_blank;
use super::pieces::Piece;
use super::source::SourceText;
use crate::model::Line;

pub struct Layout {
    /// For each piece: its own line if it shares that with code, else the nearest above that is no
    /// marker.
    pub nearest: Vec<Option<Line>>,
    /// The rows that hold nothing but markers, in order.
    marker_rows: Vec<Range<usize>>,
}

impl Layout {
    pub fn of<'a>(source: &SourceText, pieces: impl IntoIterator<Item = &'a Piece>) -> Layout {
        let pieces = Vec::from_iter(pieces);
        let side_by_side = |a: &&Piece, b: &&Piece| {
            let between = &source.text[a.extent.end..b.extent.start];
            between.iter().copied().all(is_blank)
        };
        let (mut nearest, mut marker_rows) = (Vec::new(), Vec::new());
        let mut row_after_previous = None;
        for run in pieces.chunk_by(side_by_side) {
            let start = run[0].extent.start;
            let end = run[run.len() - 1].extent.end;
            let rows = source.row(start)..source.row(end) + 1;
            let above = match nearest.last() {
                Some(&line) if row_after_previous == Some(rows.start) => line,
                _ => rows.start.checked_sub(1).map(Line::from_row),
            };
            let trails_code = !source.begins_row(start);
            let leads_code = !source.ends_row(end);
            nearest.extend(run.iter().map(|piece| match (trails_code, leads_code) {
                (true, _) => Some(Line::from_row(rows.start)),
                (_, true) => Some(source.line(piece.extent.end)),
                _ => above,
            }));
            row_after_previous = Some(rows.end);
            if !trails_code && !leads_code {
                marker_rows.push(rows);
            }
        }
        Layout {
            nearest,
            marker_rows,
        }
    }

    pub fn is_marker_row(&self, row: usize) -> bool {
        let index = self.marker_rows.partition_point(|rows| rows.end <= row);
        let rows = self.marker_rows.get(index);
        rows.is_some_and(|rows| rows.contains(&row))
    }
}
