//! A line as the terms that it is compared by.

use rustc_hash::FxHashMap;

use crate::tracking::text::{commented, is_stock, is_word, tokens};

/// Only the first tokens of a line and the first parts of a word are compared, to bound the work.
const MOST_TOKENS: usize = 512;
const MOST_PARTS: usize = 8;

/// Weights beside that of a name, which is 1.
const MARK: f32 = 0.4;
const STOCK_WORD: f32 = 0.5;
/// The share of their weight that terms keep in a comment after code.
const TRAILING_COMMENT: f32 = 0.4;

/// A mark, or one part of a word: `maxItems` and `MAX_ITEM` are the same two terms.
#[derive(Clone, Copy)]
pub struct WeighedTerm {
    pub id: usize,
    /// How much it says that two lines share this term, up to 1.
    pub weight: f32,
    pub class: Class,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Mark,
    StockWord,
    Name,
}

/// Numbers terms from 0.
#[derive(Default)]
pub struct TermIds {
    ids: FxHashMap<u64, usize>,
}

impl TermIds {
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Appends a line's terms, less what formatters add and take: commas, the kind of quote, and a
    /// comment's mark.
    pub fn read(&mut self, line: &[u8], terms: &mut Vec<WeighedTerm>) {
        let line = commented(line).unwrap_or(line);
        let (code, comment) = line.split_at(trailing_comment_start(line));
        for (text, share) in [(code, 1.0), (comment, TRAILING_COMMENT)] {
            for token in tokens(text).take(MOST_TOKENS) {
                let mut push = |part, class, weight| {
                    terms.push(WeighedTerm {
                        id: self.id(part),
                        class,
                        weight: share * weight,
                    })
                };
                match token {
                    b"," => {}
                    b"'" => push(b"\"".as_slice(), Class::Mark, MARK),
                    _ if !is_word(token) => push(token, Class::Mark, MARK),
                    _ if is_stock(token) => push(token, Class::StockWord, STOCK_WORD),
                    _ => {
                        // A long name says more than a short one, but not as much as several.
                        let weight = (parts(token).count() as f32).sqrt().recip();
                        for part in parts(token) {
                            push(part, Class::Name, weight);
                        }
                    }
                }
            }
        }
    }

    /// The number of a term. Letter case and a plural `s` make no difference.
    fn id(&mut self, part: &[u8]) -> usize {
        const FNV_PRIME: u64 = 0x100_0000_01b3;
        let mix = |hash: u64, byte: &u8| {
            (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(FNV_PRIME)
        };
        let singular = part
            .strip_suffix(b"s")
            .filter(|stem| stem.len() > 2)
            .unwrap_or(part);
        let next = self.len();
        *self.ids.entry(singular.iter().fold(0, mix)).or_insert(next)
    }
}

/// Where a comment starts after code, or else the end of the line.
fn trailing_comment_start(line: &[u8]) -> usize {
    let starts = |&at: &usize| {
        matches!(
            line[at.saturating_sub(1)..],
            [b' ' | b'\t' | b';', b'/', b'/', ..] | [b' ' | b'\t', b'#', b' ', ..]
        )
    };
    memchr::memchr2_iter(b'/', b'#', line)
        .find(starts)
        .unwrap_or(line.len())
}

fn parts(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    let same_part = |a: &u8, b: &u8| !(a.is_ascii_lowercase() && b.is_ascii_uppercase());
    word.split(|&byte| byte == b'_')
        .flat_map(move |part| part.chunk_by(same_part))
        .take(MOST_PARTS)
}
