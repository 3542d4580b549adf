//! Taking back an edit that was made on disk, where no buffer's undo can reach it.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{ByteString, ContentHash, RelPath};

/// Puts `bytes` back between the first `head` and the last `tail` bytes of a file's text.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(with = "serde_json::Map<String, serde_json::Value>")]
pub struct Undo {
    pub path: RelPath,
    head: usize,
    tail: usize,
    bytes: ByteString,
    /// Of the text that the edit left.
    hash: String,
}

impl Undo {
    pub fn new(path: &RelPath, before: &[u8], after: &[u8]) -> Undo {
        let is_same = |(a, b): &(&u8, &u8)| a == b;
        let head = before.iter().zip(after).take_while(is_same).count();
        let from_end = before[head..].iter().rev().zip(after[head..].iter().rev());
        let tail = from_end.take_while(is_same).count();
        Undo {
            path: path.clone(),
            head,
            tail,
            bytes: before[head..before.len() - tail].into(),
            hash: ContentHash::of(after).0,
        }
    }

    /// The text from before the edit.
    pub fn applied_to(&self, text: &[u8]) -> Result<Vec<u8>> {
        ensure!(
            ContentHash::of(text).0 == self.hash,
            "{} has changed since, so the marker is not put back",
            self.path
        );
        let (head, tail) = (&text[..self.head], &text[text.len() - self.tail..]);
        Ok([head, &self.bytes, tail].concat())
    }
}
