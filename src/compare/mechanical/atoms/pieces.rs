//! Cutting any text into words, runs of spaces and single marks.

use std::ops::Range;

/// The byte ranges of a text's pieces. Every byte is in one.
pub fn pieces(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let start = position;
        let (class, length) = first_character(&text[start..])?;
        position += length;
        while class != Class::Mark
            && let Some((next, length)) = first_character(&text[position..])
            && next == class
        {
            position += length;
        }
        Some(start..position)
    })
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Word,
    Space,
    Mark,
}

fn first_character(text: &[u8]) -> Option<(Class, usize)> {
    let (character, length) = match *text.first()? {
        byte if byte.is_ascii() => (Some(char::from(byte)), 1),
        _ => bstr::decode_utf8(text),
    };
    let class = match character {
        Some(' ' | '\t') => Class::Space,
        Some(character) if is_word_character(character) => Class::Word,
        _ => Class::Mark,
    };
    Some((class, length))
}
