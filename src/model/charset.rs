//! Reading a file that is not in UTF-8, such as one in Latin-1 or Shift-JIS.

use std::borrow::Cow;

use bstr::ByteSlice;
use encoding_rs::WINDOWS_1252;
use serde::{Deserialize, Serialize};

use super::Codec;

const DEFAULT: Codec = Codec::Web(WINDOWS_1252);

/// The byte order mark of UTF-8.
pub const BOM: &[u8] = "\u{feff}".as_bytes();

pub fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// ISO-2022-JP is made of ASCII and of escapes, so it would pass for UTF-8.
pub fn is_surely_utf8(text: &[u8]) -> bool {
    text.is_utf8() && !text.contains_str("\x1b$B")
}

/// Each byte that is not UTF-8 becomes `?`, so that offsets stay those of `text`.
pub fn same_length_utf8(text: &[u8]) -> Cow<'_, str> {
    if let Ok(valid) = text.to_str() {
        return Cow::Borrowed(valid);
    }
    let mut mended = String::with_capacity(text.len());
    for chunk in <[u8]>::utf8_chunks(text) {
        mended.push_str(chunk.valid());
        mended.extend(chunk.invalid().iter().map(|_| '?'));
    }
    Cow::Owned(mended)
}

/// The encoding that Neovim or git declares for a text that is not UTF-8. Nothing is guessed.
///
/// Texts are kept and compared as their exact bytes, and only what is shown to someone is decoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Option<String>", into = "Option<String>")]
pub struct Charset(Option<Codec>);

impl Charset {
    pub const UNDECLARED: Charset = Charset(None);

    /// Windows-1252 is Latin-1 with letters in place of its unused control characters.
    pub const LATIN_1: Charset = Charset(Some(DEFAULT));

    /// UTF-16 and UTF-32 count as undeclared, since such a text is UTF-8 by the time it is read.
    pub fn new(codec: Option<Codec>) -> Charset {
        match codec {
            Some(Codec::Latin1) => Charset::LATIN_1,
            _ => Charset(codec.filter(|&it| it != Codec::UTF_8 && !it.is_wide())),
        }
    }

    pub fn is_undeclared(&self) -> bool {
        self.0.is_none()
    }

    /// This charset if it is declared, else `other`.
    pub fn or(self, other: Charset) -> Charset {
        Charset(self.0.or(other.0))
    }

    /// This charset, unless `text` is UTF-8. The user or git may have converted the file since the
    /// charset was declared.
    pub fn of(self, text: &[u8]) -> Charset {
        Charset(self.0.filter(|_| !is_surely_utf8(text)))
    }

    /// Whole lines, readable. A line that the declared encoding cannot read is read as Neovim's
    /// defaults read a file: as UTF-8 if it is that, and else as Latin-1.
    pub fn decode(self, lines: &[u8]) -> Cow<'_, str> {
        // Latin-1 reads any bytes, so it would also garble a line of UTF-8 that a tool has added.
        let codec = self.0.filter(|&it| it != DEFAULT).unwrap_or(Codec::UTF_8);
        let as_declared = |bytes| codec.decode_exactly(bytes);
        let by_default = |line| match str::from_utf8(line) {
            Ok(line) => line.into(),
            Err(_) => DEFAULT.decode(line).0,
        };
        as_declared(lines).unwrap_or_else(|| {
            let decode_line = |line| as_declared(line).unwrap_or_else(|| by_default(line));
            String::from_iter(lines.lines_with_terminator().map(decode_line)).into()
        })
    }

    /// In Latin-1 if nothing is declared. `None` if the encoding lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Cow<'_, [u8]>> {
        let (bytes, lacks_characters) = self.0.unwrap_or(DEFAULT).encode(text);
        (!lacks_characters).then_some(bytes)
    }
}

impl From<Option<String>> for Charset {
    fn from(name: Option<String>) -> Charset {
        Charset::new(name.as_deref().and_then(Codec::named))
    }
}

impl From<Charset> for Option<String> {
    fn from(charset: Charset) -> Option<String> {
        match charset.0? {
            Codec::Web(encoding) => Some(encoding.name().to_owned()),
            Codec::Dos(page) => Some(format!("IBM{page}")),
            Codec::Latin1 | Codec::Utf16(_) | Codec::Utf32(_) => None,
        }
    }
}
