//! The blocks of a text, as its indentation shows them.

use crate::tracking::text::{TrackedText, is_visible, starts_with_closer};

const TAB_WIDTH: usize = 4;

pub struct BlockOutline {
    /// For each line, the one that opens the block which it is in or which it closes.
    pub heads: Vec<Option<usize>>,
    /// For each line, whether it closes a block.
    pub closers: Vec<bool>,
}

/// A line whose block has not ended yet.
struct OpenBlock {
    head: usize,
    indent: usize,
}

impl BlockOutline {
    pub fn new(text: &TrackedText) -> Self {
        let mut outline = BlockOutline {
            heads: Vec::with_capacity(text.len()),
            closers: Vec::with_capacity(text.len()),
        };
        let mut open: Vec<OpenBlock> = Vec::new();
        for (line, whole) in text.lines.iter().enumerate() {
            let margin_len = whole.iter().take_while(|&&byte| !is_visible(byte)).count();
            let (margin, content) = whole.split_at(margin_len);
            let indent = margin
                .iter()
                .map(|&byte| if byte == b'\t' { TAB_WIDTH } else { 1 })
                .sum();
            while open.pop_if(|block| block.indent > indent).is_some() {}
            let sibling = open.pop_if(|block| block.indent == indent);
            let closes = closes(content);
            let head = match sibling {
                Some(sibling) if closes => Some(sibling.head),
                _ => open.last().map(|block| block.head),
            };
            outline.heads.push(head);
            outline.closers.push(closes);
            open.push(OpenBlock { head: line, indent });
        }
        outline
    }

    /// The head of the block that holds the block of `head`.
    pub fn around(&self, head: Option<usize>) -> Option<usize> {
        self.heads[head?]
    }
}

fn closes(text: &[u8]) -> bool {
    starts_with_closer(text)
        || matches!(
            text,
            [b'<', b'/', ..] | b"end" | b"end)" | b"end," | b"fi" | b"done"
        )
}
