//! Reading a file that is not in UTF-8, such as one in Latin-1 or Shift-JIS.

use std::borrow::Cow;

use bstr::ByteSlice;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, WINDOWS_1252};

/// A guess takes no more lines once it has this many bytes.
const SAMPLE_BYTES: usize = 16 << 10;
/// With fewer bytes outside ASCII than this, several encodings fit about equally well.
const CONVINCING_BYTES: usize = 40;

/// The encoding that a text seems to be in. Texts are kept and compared as their exact bytes, and
/// only what is shown to someone is decoded.
#[derive(Clone, Copy)]
pub struct Charset {
    encoding: &'static Encoding,
    /// Whether the guess rests on enough of the text to write new characters by.
    pub is_sure: bool,
}

impl Charset {
    pub const UTF_8: Charset = Charset::known(UTF_8);
    /// It gives every byte a character, so it reads whatever nothing else can.
    pub const WESTERN: Charset = Charset::known(WINDOWS_1252);

    const fn known(encoding: &'static Encoding) -> Charset {
        Charset {
            encoding,
            is_sure: true,
        }
    }

    /// Give it a whole file, since one line says too little.
    pub fn of(text: &[u8]) -> Charset {
        if text.is_utf8() {
            return Charset::UTF_8;
        }
        let non_ascii = text.lines_with_terminator().filter(|line| !line.is_ascii());
        let (in_utf8, others): (Vec<_>, Vec<_>) = non_ascii.partition(|line| line.is_utf8());
        if in_utf8.len() > others.len() {
            return Charset::UTF_8;
        }
        let mut sample = Vec::new();
        for line in others {
            if sample.len() < SAMPLE_BYTES {
                sample.extend_from_slice(line);
            }
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, true);
        let is_sure = sample.iter().filter(|byte| !byte.is_ascii()).count() >= CONVINCING_BYTES;
        let mut encoding = detector.guess(None, Utf8Detection::Deny);
        if !is_sure && encoding.is_single_byte() && is_japanese_words(&sample) {
            encoding = SHIFT_JIS;
        }
        Charset { encoding, is_sure }
    }

    /// Whole lines of the text, readable. A line that is UTF-8 stays as it is, since tools add such
    /// lines to files of any encoding.
    pub fn decode(self, lines: &[u8]) -> Cow<'_, str> {
        if let Ok(lines) = lines.to_str() {
            return lines.into();
        }
        let decode_line = |line| {
            let mut encodings = [UTF_8, self.encoding, WINDOWS_1252].into_iter();
            encodings
                .find_map(|it| it.decode_without_bom_handling_and_without_replacement(line))
                .unwrap_or_default()
        };
        String::from_iter(lines.lines_with_terminator().map(decode_line)).into()
    }

    /// `None` if the encoding lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Cow<'_, [u8]>> {
        let (bytes, _, lacks_characters) = self.encoding.encode(text);
        (!lacks_characters).then_some(bytes)
    }
}

/// The detector is made for pages of prose, and takes a word or two of Shift-JIS for punctuation
/// and accents. Those would stand among Latin letters, so a sample counts as Japanese if none of
/// its words mixes Latin letters with others.
fn is_japanese_words(sample: &[u8]) -> bool {
    let Some(text) = SHIFT_JIS.decode_without_bom_handling_and_without_replacement(sample) else {
        return false;
    };
    // Other alphabets keep their letters out of this range, in which most Japanese ones begin.
    let has_lead_byte = sample.iter().any(|byte| (0x81..=0x9f).contains(byte));
    let mut words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic());
    has_lead_byte && words.all(|word| word.is_ascii() || !word.chars().any(|c| c.is_ascii()))
}
