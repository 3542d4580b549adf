//! The function, block or Markdown section that some lines lie in. No I/O.
//!
//! No language is parsed. Indentation gives the nesting, the comment lexer says which lines are
//! not code, and a few words tell a function from a class.

mod header;
mod outline;
#[cfg(test)]
mod tests;
mod titles;

use std::ops::Range;

use self::header::Role;
use self::outline::{Item, Outline};
use crate::markers::{self, Language};

/// A block of up to this many lines is one thought, so what is nested in it stands for all of it.
const SMALL_BLOCK_LINES: usize = 60;

/// Among plain statements that are in no block, this many lines on either side are near.
const NEIGHBOURS: usize = 3;

/// Nesting deeper than this is not followed, which keeps the time linear.
const DEEPEST: usize = 32;

/// One text's blocks. Rows are 0-based.
pub struct Blocks<'a>(Structure<'a>);

enum Structure<'a> {
    Code(Outline<'a>),
    /// The row of each heading.
    Markdown(Vec<usize>),
}

impl<'a> Blocks<'a> {
    pub fn new(text: &'a [u8], language: &'static Language) -> Blocks<'a> {
        Blocks(match markers::heading_lines(text, language) {
            Some(lines) => Structure::Markdown(lines.iter().map(|line| line.row()).collect()),
            None => Structure::Code(Outline::new(text, language)),
        })
    }

    /// `rows`, widened to the blocks that they start and end in. An empty range is a gap between
    /// two rows.
    pub fn around(&self, rows: &Range<usize>) -> Range<usize> {
        let (first, last) = (rows.start, rows.end.saturating_sub(1));
        let (top, bottom) = (self.around_row(first), self.around_row(last));
        if rows.is_empty() && top != bottom {
            // The gap is between two blocks, and belongs to neither.
            return rows.clone();
        }
        top.start.min(bottom.start)..top.end.max(bottom.end)
    }

    fn around_row(&self, row: usize) -> Range<usize> {
        match &self.0 {
            Structure::Code(outline) => block_of(outline, row),
            Structure::Markdown(headings) => {
                let next = headings.partition_point(|&heading| heading <= row);
                let start = next.checked_sub(1).map_or(0, |index| headings[index]);
                start..headings.get(next).copied().unwrap_or(usize::MAX)
            }
        }
    }
}

fn block_of(outline: &Outline, row: usize) -> Range<usize> {
    // The blocks around the row, outermost first, and the items beside the innermost.
    let mut around: Vec<Item> = Vec::new();
    let mut siblings = outline.items(0..outline.height());
    while around.len() < DEEPEST
        && let Some(item) = siblings.iter().find(|item| item.rows.contains(&row))
        && item.role != Role::Statement
    {
        around.push(item.clone());
        siblings = outline.items(item.body.clone());
    }
    enclosing_function(&around)
        .or_else(|| small_block(outline, &around, row))
        .map_or_else(
            || paragraph(outline, &siblings, row),
            |item| item.rows.clone(),
        )
}

/// The innermost function that has a name, however long. A callback counts only outside any.
/// A small one of the same sort around it is taken instead.
fn enclosing_function(around: &[Item]) -> Option<&Item> {
    let innermost = |role| around.iter().rposition(|item| item.role == role);
    let index = innermost(Role::Function).or_else(|| innermost(Role::Callback))?;
    let is_small_function =
        |item: &&Item| item.role == around[index].role && item.rows.len() <= SMALL_BLOCK_LINES;
    let outer = around[..index].iter().find(is_small_function);
    Some(outer.unwrap_or(&around[index]))
}

/// Outside a function, the outermost small block that holds none: a struct, a table, a rule.
fn small_block<'i>(outline: &Outline, around: &'i [Item], row: usize) -> Option<&'i Item> {
    let mut found = None;
    for item in around.iter().rev() {
        // A comment on a class's own first line is about the whole class.
        let is_on_its_head = row < item.body.start;
        if item.rows.len() > SMALL_BLOCK_LINES || (outline.holds_function(item) && !is_on_its_head)
        {
            break;
        }
        found = Some(item);
    }
    found
}

/// The row's statement, and the statements near it that no empty line or block sets apart.
fn paragraph(outline: &Outline, siblings: &[Item], row: usize) -> Range<usize> {
    let mut rows = row..row + 1;
    if let Some(own) = siblings.iter().find(|item| item.rows.contains(&row)) {
        rows = own.rows.clone();
    }
    let is_plain = |row: usize| {
        let item = siblings.iter().find(|item| item.rows.contains(&row));
        match item {
            Some(item) => item.role == Role::Statement,
            None => outline.is_comment(row),
        }
    };
    let above = (0..rows.start).rev().take(NEIGHBOURS);
    let below = (rows.end..outline.height()).take(NEIGHBOURS);
    let above = above.take_while(|&row| is_plain(row)).count();
    let below = below.take_while(|&row| is_plain(row)).count();
    rows.start - above..rows.end + below
}
