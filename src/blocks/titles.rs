//! Every function, class or Markdown section of a text, with the line that names it.

use std::ops::Range;

use super::header::Role;
use super::outline::Outline;
use super::{Blocks, DEEPEST, Structure};

impl Blocks<'_> {
    /// Each from the row that names it to its end. A block comes before those that are in it.
    pub fn titled(&self) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        match &self.0 {
            Structure::Code(outline) => add_titled(outline, 0..outline.height(), 0, &mut found),
            Structure::Markdown(headings) => {
                for &heading in headings {
                    found.push(self.around_row(heading));
                }
            }
        }
        found
    }
}

fn add_titled(
    outline: &Outline,
    within: Range<usize>,
    depth: usize,
    found: &mut Vec<Range<usize>>,
) {
    for item in outline.items(within) {
        // A loop or a callback says little, unless nothing else encloses it.
        let is_named = matches!(item.role, Role::Function | Role::Container);
        if is_named || (depth == 0 && item.role != Role::Statement) {
            found.push(item.body.start - 1..item.rows.end);
        }
        if item.role != Role::Statement && depth < DEEPEST {
            add_titled(outline, item.body, depth + 1, found);
        }
    }
}
