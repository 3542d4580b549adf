//! The sidecar's copies of Neovim's buffers.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_bytes::ByteBuf;

use crate::model::Text;

pub type BufferId = u32;

/// Cloning is cheap, and gives a call the texts as they were when it was made.
#[derive(Clone, Default)]
pub struct Buffers(HashMap<BufferId, Text>);

/// Keep the first `top` lines and the last `tail`, and put `text` between them. Every line ends
/// with `\n`.
#[derive(Deserialize)]
pub struct Splice {
    buffer: BufferId,
    top: usize,
    tail: usize,
    text: ByteBuf,
}

impl Buffers {
    pub fn get(&self, buffer: BufferId) -> Option<Text> {
        self.0.get(&buffer).cloned()
    }

    pub fn splice(
        &mut self,
        Splice {
            buffer,
            top,
            tail,
            text,
        }: Splice,
    ) {
        let old = Arc::make_mut(self.0.entry(buffer).or_default());
        let start = memchr::memchr_iter(b'\n', old)
            .take(top)
            .last()
            .map_or(0, |end| end + 1);
        let end = memchr::memrchr_iter(b'\n', old)
            .nth(tail)
            .map_or(0, |end| end + 1);
        old.splice(start..end.max(start), text.into_vec());
    }

    pub fn forget(&mut self, buffer: BufferId) {
        self.0.remove(&buffer);
    }
}
