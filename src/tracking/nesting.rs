//! Whether new indentation has put a line in another block, as it can in Python or YAML.

use std::ops::Range;

use bstr::ByteSlice;

use super::pair::Pair;
use super::text::TrackedText;

/// A block's head is looked for this many lines up, so that a huge table costs little.
const MAX_BLOCK_LINES: usize = 1_000;

/// Whether any of some old lines was indented anew, and so has left its block or entered one.
pub fn has_changed_block(pair: &Pair, mut lines: Range<usize>) -> bool {
    lines.any(|line| {
        let Some(now) = pair.target(line).map(|to| to.start) else {
            return false;
        };
        let is_comment = without_comment(pair.old.lines[line]).is_empty();
        if is_comment || indent(&pair.old, line) == indent(&pair.new, now) {
            return false;
        }
        let went_to = |old, new| pair.target(old).is_some_and(|to| to.contains(&new));
        match (head(&pair.old, line), head(&pair.new, now)) {
            // A formatter joined the line to its head.
            (Some(old), _) if went_to(old, now) => false,
            (Some(old), Some(new)) => !went_to(old, new),
            (old, new) => old.is_some() != new.is_some(),
        }
    })
}

/// The nearest line that `line` is indented under, and that ends in a colon. Other indentation
/// only continues a line, or repeats what brackets say.
fn head(text: &TrackedText, line: usize) -> Option<usize> {
    let mut depth = indent(text, line);
    for above in (0..line).rev().take(MAX_BLOCK_LINES) {
        let code = without_comment(text.lines[above]);
        if !code.is_empty() && indent(text, above) < depth {
            if code.ends_with(b":") {
                return Some(above);
            }
            depth = indent(text, above);
        }
        if depth == 0 {
            break;
        }
    }
    None
}

fn without_comment(line: &[u8]) -> &[u8] {
    let line = line.trim_ascii();
    if line.starts_with(b"#") {
        return b"";
    }
    line[..line.find(" #").unwrap_or(line.len())].trim_ascii_end()
}

fn indent(text: &TrackedText, line: usize) -> usize {
    text.lines[line].find_not_byteset(" \t").unwrap_or(0)
}
