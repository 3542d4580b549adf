//! The encodings that Neovim, git or a byte order mark can name.

use std::borrow::Cow;

use encoding_rs::mem::{decode_latin1, is_str_latin1};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use oem_cp::code_table::{DECODING_TABLE_CP_MAP, ENCODING_TABLE_CP_MAP};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    /// One that browsers know, such as Shift-JIS.
    Web(&'static Encoding),
    /// Each byte is a character. Browsers take the name for Windows-1252, which lacks some.
    Latin1,
    /// A code page of DOS, such as 850.
    Dos(u16),
    Utf16(ByteOrder),
    Utf32(ByteOrder),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ByteOrder {
    Big,
    Little,
}

impl Codec {
    pub const UTF_8: Codec = Codec::Web(UTF_8);

    /// By the name that Neovim or git has for it.
    pub fn named(name: &str) -> Option<Codec> {
        let name = name.to_lowercase();
        let name = name.trim_end_matches("-bom");
        // Git takes every spelling that iconv does.
        let label = match name.replace(['-', '_'], "").as_str() {
            "latin1" | "iso88591" => return Some(Codec::Latin1),
            "utf16" | "utf16be" | "ucs2" => return Some(Codec::Utf16(ByteOrder::Big)),
            "utf16le" | "ucs2le" => return Some(Codec::Utf16(ByteOrder::Little)),
            "utf32" | "utf32be" | "ucs4" => return Some(Codec::Utf32(ByteOrder::Big)),
            "utf32le" | "ucs4le" => return Some(Codec::Utf32(ByteOrder::Little)),
            "cp932" | "shiftjis" => "shift_jis",
            "cp936" | "euccn" => "gbk",
            "cp949" | "euckr" | "uhc" => "euc-kr",
            "cp950" => "big5",
            "eucjp" => "euc-jp",
            "iso2022jp" => "iso-2022-jp",
            "koi8r" => "koi8-r",
            "koi8u" => "koi8-u",
            "latin9" => "iso-8859-15",
            "macroman" => "macintosh",
            _ => name,
        };
        if let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) {
            return Some(Codec::Web(encoding));
        }
        let number = label.trim_start_matches("cp").trim_start_matches("ibm");
        let page = number.parse().ok()?;
        DECODING_TABLE_CP_MAP
            .contains_key(&page)
            .then_some(Codec::Dos(page))
    }

    /// The kind of UTF-16 or UTF-32 that a byte order mark announces, if one does.
    pub fn of_bom(bytes: &[u8]) -> Option<Codec> {
        match bytes {
            [0xff, 0xfe, 0, 0, ..] => Some(Codec::Utf32(ByteOrder::Little)),
            [0, 0, 0xfe, 0xff, ..] => Some(Codec::Utf32(ByteOrder::Big)),
            [0xff, 0xfe, ..] => Some(Codec::Utf16(ByteOrder::Little)),
            [0xfe, 0xff, ..] => Some(Codec::Utf16(ByteOrder::Big)),
            _ => None,
        }
    }

    /// Whether a line end takes several bytes, so that a text must be decoded to find its lines.
    pub fn is_wide(self) -> bool {
        matches!(self, Codec::Utf16(_) | Codec::Utf32(_))
    }

    /// The text, and whether any bytes were not in this encoding. A byte order mark is kept.
    pub fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        match self {
            Codec::Web(encoding) => encoding.decode_without_bom_handling(bytes),
            Codec::Utf16(ByteOrder::Big) => UTF_16BE.decode_without_bom_handling(bytes),
            Codec::Utf16(ByteOrder::Little) => UTF_16LE.decode_without_bom_handling(bytes),
            Codec::Latin1 => (decode_latin1(bytes), false),
            Codec::Dos(page) => {
                let text = DECODING_TABLE_CP_MAP[&page].decode_string_lossy(bytes);
                let is_broken = text.contains(char::REPLACEMENT_CHARACTER);
                (text.into(), is_broken)
            }
            Codec::Utf32(order) => {
                let character = |unit: &[u8]| char::from_u32(order.number(unit.try_into().ok()?));
                let characters = Vec::from_iter(bytes.chunks(4).map(character));
                let or_mark = |it: &Option<char>| it.unwrap_or(char::REPLACEMENT_CHARACTER);
                let text = String::from_iter(characters.iter().map(or_mark));
                (text.into(), characters.contains(&None))
            }
        }
    }

    /// `None` if any bytes are not in this encoding.
    pub fn decode_exactly(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        let (text, is_broken) = self.decode(bytes);
        (!is_broken).then_some(text)
    }

    /// The bytes, and whether this encoding lacks any of the characters.
    pub fn encode(self, text: &str) -> (Cow<'_, [u8]>, bool) {
        match self {
            Codec::Web(encoding) => {
                let (bytes, _, lacks_characters) = encoding.encode(text);
                (bytes, lacks_characters)
            }
            Codec::Latin1 => {
                let bytes = text.chars().map(|it| u8::try_from(it).unwrap_or(b'?'));
                (bytes.collect(), !is_str_latin1(text))
            }
            Codec::Dos(page) => {
                let table = ENCODING_TABLE_CP_MAP[&page];
                let lacks = |it| oem_cp::encode_char_checked(it, table).is_none();
                let bytes = oem_cp::encode_string_lossy(text, table);
                (bytes.into(), text.chars().any(lacks))
            }
            Codec::Utf16(order) => {
                let units = text.encode_utf16().map(u16::to_be_bytes);
                (units.flat_map(|it| order.arrange(it)).collect(), false)
            }
            Codec::Utf32(order) => {
                let units = text.chars().map(|it| u32::from(it).to_be_bytes());
                (units.flat_map(|it| order.arrange(it)).collect(), false)
            }
        }
    }
}

impl ByteOrder {
    /// Turns big-endian bytes into this order, and back.
    fn arrange<const N: usize>(self, mut unit: [u8; N]) -> [u8; N] {
        if self == ByteOrder::Little {
            unit.reverse();
        }
        unit
    }

    fn number(self, unit: [u8; 4]) -> u32 {
        u32::from_be_bytes(self.arrange(unit))
    }
}
