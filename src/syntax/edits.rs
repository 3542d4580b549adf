//! Tells a tree how its text has changed, so that the parser can reuse the rest of it.

use bstr::ByteSlice;
use tree_sitter::{InputEdit, Point, Tree};

use crate::tracking;

/// `tree` is that of `old`. It is left as it is.
pub fn edited(tree: &Tree, old: &[u8], new: &[u8]) -> Tree {
    let lines = tracking::intern(old.lines_with_terminator(), new.lines_with_terminator());
    let (old_starts, new_starts) = (line_starts(old), line_starts(new));
    let mut tree = tree.clone();
    // From the top down, so that the text above each hunk is the new one already.
    for hunk in tracking::between(&lines) {
        let (start_byte, row) = (new_starts[hunk.new.start], hunk.new.start);
        let deleted = &old[old_starts[hunk.old.start]..old_starts[hunk.old.end]];
        let added = &new[start_byte..new_starts[hunk.new.end]];
        tree.edit(&InputEdit {
            start_byte,
            old_end_byte: start_byte + deleted.len(),
            new_end_byte: start_byte + added.len(),
            start_position: Point::new(row, 0),
            old_end_position: end_of(deleted, row),
            new_end_position: end_of(added, row),
        });
    }
    tree
}

/// And then the text's length.
fn line_starts(text: &[u8]) -> Vec<usize> {
    let mut starts = vec![0];
    for line in text.lines_with_terminator() {
        starts.push(starts[starts.len() - 1] + line.len());
    }
    starts
}

/// Where `lines` end, if they start on this row. The last may have no line end.
fn end_of(lines: &[u8], row: usize) -> Point {
    let last_start = lines.rfind_byte(b'\n').map_or(0, |end| end + 1);
    let line_ends = memchr::memchr_iter(b'\n', lines).count();
    Point::new(row + line_ends, lines.len() - last_start)
}
