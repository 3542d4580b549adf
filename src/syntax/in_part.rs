//! Parsing around the lines that a grammar fails on.
//!
//! No grammar knows all of its language, least of all with macros. One such line should not hide
//! what became of a file's tests.

use std::sync::Arc;

use bstr::ByteSlice;

use super::{Language, Syntax, tree};
use crate::model::RelPath;

/// A longer fault may have swallowed a definition.
const MAX_FAULTY_ROWS: usize = 10;

/// A file's old and new text, if both fail on the same few lines. A new fault may change how all
/// that follows it is read, and what seems to be gone then proves nothing.
pub fn parse_in_part(versions: [(&RelPath, &[u8]); 2]) -> Option<[Arc<Syntax>; 2]> {
    let [old, new] = versions;
    let ((old, old_faults), (new, new_faults)) = (parse(old)?, parse(new)?);
    (old_faults == new_faults).then(|| [old, new].map(Arc::new))
}

/// Also gives the faulty lines.
fn parse<'a>((path, text): (&RelPath, &'a [u8])) -> Option<(Syntax, Vec<&'a [u8]>)> {
    let grammar = Language::of(path, text)?.grammar()?;
    let tree = tree::parse_with_errors(grammar, text)?;
    let lines = Vec::from_iter(text.lines());
    let mut faulty_lines = Vec::new();
    let mut faults = tree::faults(tree.root_node());
    faults.retain(|fault| !tree::is_after_macro(fault));
    for fault in faults {
        let rows = fault.start_position().row..fault.end_position().row + 1;
        if rows.len() > MAX_FAULTY_ROWS {
            return None;
        }
        faulty_lines.extend(rows.map(|row| lines.get(row).map_or(&[][..], |it| it.trim_ascii())));
    }
    let syntax = Syntax::of_tree(grammar, tree, text.to_vec()).ok()?;
    Some((syntax, faulty_lines))
}
