//! Blocks, as indentation shows them. A `}` or a `return nil` is known by the block that it is in.

use super::evidence::PLAIN;
use super::{Link, Side};
use crate::tracking::text::{Text, is_visible, starts_with_closer};

/// Evidence for a line whose block is the same in both texts, and for one that closes that block.
const SAME: f32 = 0.5;
const CLOSES_SAME: f32 = 2.0;
/// Evidence for a line in another block.
const OTHER: f32 = -1.5;
/// A plain one loses all that it had, unless it came with the line above it or with its own body.
const STRAY: f32 = -PLAIN - 0.6;

pub struct Outline {
    /// For each line, the one that opens the block which it is in or which it closes.
    heads: Vec<Option<usize>>,
    closers: Vec<bool>,
}

impl Outline {
    pub fn new(text: &Text) -> Self {
        let mut outline = Outline {
            heads: Vec::with_capacity(text.len()),
            closers: Vec::with_capacity(text.len()),
        };
        // The lines whose blocks are still open, each with its indent.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (line, text) in text.lines.iter().enumerate() {
            let (margin, text) =
                text.split_at(text.iter().take_while(|&&byte| !is_visible(byte)).count());
            let indent = margin
                .iter()
                .map(|&byte| if byte == b'\t' { 4 } else { 1 })
                .sum();
            while open.pop_if(|head| head.1 > indent).is_some() {}
            let sibling = open.pop_if(|head| head.1 == indent);
            let closes = closes(text);
            outline.heads.push(
                sibling
                    .filter(|_| closes)
                    .or(open.last().copied())
                    .map(|head| head.0),
            );
            outline.closers.push(closes);
            open.push((line, indent));
        }
        outline
    }

    fn around(&self, head: Option<usize>) -> Option<usize> {
        self.heads[head?]
    }
}

/// The links, each with its evidence raised or lowered by whether `path` links the heads of its two blocks.
pub fn in_context<'l>(
    links: impl Iterator<Item = &'l Link>,
    path: &[Link],
    old: &Side,
    new: &Side,
) -> Vec<Link> {
    let mut linked = vec![None; old.len()];
    path.iter()
        .for_each(|link| linked[link.old.clone()].fill(Some(link)));
    let correspond = |from: Option<usize>, to: Option<usize>| match from.zip(to) {
        Some((from, to)) if old.is_loose(from) => {
            linked[from].is_some_and(|link| link.new.contains(&to))
        }
        Some((from, to)) => {
            linked[from].is_some_and(|run| run.new.start + (from - run.old.start) == to)
        }
        None => from == to,
    };
    let context = |link: &Link| {
        let (line, there) = (link.old.start, link.new.start);
        let (from, to) = (old.outline.heads[line], new.outline.heads[there]);
        let closes = old.outline.closers[line];
        let wrapped =
            || correspond(from, new.outline.around(to)) || correspond(old.outline.around(from), to);
        let follows = || correspond(line.checked_sub(1), there.checked_sub(1));
        let opens = || {
            old.outline.heads.get(line + 1) == Some(&Some(line))
                && correspond(Some(line + 1), Some(there + 1))
        };
        if correspond(from, to) {
            // The top level is too large a block to say anything.
            if closes {
                CLOSES_SAME
            } else {
                from.map_or(0.0, |_| SAME)
            }
        } else if !closes && wrapped() {
            0.0
        } else if old.is_plain(&link.old) && (closes || !(follows() || opens())) {
            STRAY
        } else {
            OTHER
        }
    };
    links
        .map(|link| Link {
            evidence: link.evidence + context(link),
            ..link.clone()
        })
        .collect()
}

fn closes(text: &[u8]) -> bool {
    starts_with_closer(text)
        || matches!(
            text,
            [b'<', b'/', ..] | b"end" | b"end)" | b"end," | b"fi" | b"done"
        )
}
