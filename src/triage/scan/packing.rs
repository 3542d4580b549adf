//! Fits a theme's files into a prompt: the small ones whole, and of the large ones the parts that
//! match.

use std::ops::Range;

use super::index::MAX_FILE;
use super::matching::Words;
use super::{ScannedFile, ThemeScan, parts};
use crate::model::RelPath;
use crate::triage::tree::{Digest, Tree};

/// How many bytes of source go into one theme's prompt: about 40,000 tokens.
pub const BUDGET: usize = 160 << 10;
/// How many more are for the files that were asked for whole.
pub const WHOLE_BUDGET: usize = 400 << 10;
/// The most bytes for one file that matters.
const SHARE: usize = 32 << 10;
/// The most for one that was set aside.
const SHARE_SET_ASIDE: usize = 8 << 10;

/// A file as it goes into a prompt.
pub struct Source {
    pub path: RelPath,
    pub text: String,
    /// The rows that are shown, unless all are.
    pub parts: Option<Vec<Range<usize>>>,
}

impl Source {
    /// The whole file if it fits `room`, or else its best parts.
    pub fn new(file: &ScannedFile, text: String, words: &Words, room: usize) -> Source {
        let parts = (text.len() > room).then(|| {
            let scores = parts::line_scores(&text, words, &file.clues);
            parts::best_rows(&text, &scores, room.min(SHARE))
        });
        Source {
            path: file.path.clone(),
            text,
            parts,
        }
    }

    /// How many bytes are shown.
    pub fn size(&self) -> usize {
        let Some(parts) = &self.parts else {
            return self.text.len();
        };
        let lines = self.text.lines().enumerate();
        let shown = lines.filter(|(row, _)| parts.iter().any(|part| part.contains(row)));
        shown.map(|(_, line)| line.len() + 1).sum()
    }
}

impl ThemeScan {
    /// Reads the files as they are now, best first. One that can no longer be read stops counting
    /// as read.
    pub fn pack(&mut self, tree: Tree, words: &Words) -> Vec<Source> {
        let mut texts = Vec::new();
        self.read
            .retain_mut(|file| match tree.read(&file.path, MAX_FILE) {
                Ok(Some(text)) => {
                    file.digest = Digest::of(&text);
                    texts.push(text);
                    true
                }
                Ok(None) => false,
                Err(_) => {
                    self.left_out.push(file.path.clone());
                    false
                }
            });
        let sources = share_out(self.read.iter().zip(texts).collect(), words);
        for (file, source) in self.read.iter_mut().zip(&sources) {
            file.in_parts = source.parts.is_some();
        }
        sources
    }
}

/// Gives each file an equal share of the budget. What a small one leaves goes to the larger.
pub fn share_out(files: Vec<(&ScannedFile, String)>, words: &Words) -> Vec<Source> {
    let mut sources = Vec::new();
    let mut waiting = Vec::new();
    let mut room = WHOLE_BUDGET;
    for (place, (file, text)) in files.into_iter().enumerate() {
        if file.wants_whole && text.len() <= room {
            room -= text.len();
            sources.push((place, Source::new(file, text, words, WHOLE_BUDGET)));
        } else {
            waiting.push((place, file, text));
        }
    }
    waiting.sort_by_key(|(_, file, text)| (file.reason.is_some(), text.len()));
    let mut room = BUDGET;
    let count = waiting.len();
    for (done, (place, file, text)) in waiting.into_iter().enumerate() {
        let equal_share = room / (count - done);
        let most = match file.reason {
            Some(_) => SHARE,
            None => SHARE_SET_ASIDE,
        };
        let source = Source::new(file, text, words, most.min(equal_share));
        room -= source.size();
        sources.push((place, source));
    }
    sources.sort_by_key(|&(place, _)| place);
    sources.into_iter().map(|(_, source)| source).collect()
}
