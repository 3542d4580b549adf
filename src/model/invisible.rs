//! Characters that cannot be seen, or that turn the direction of the text around them.
//!
//! A compiler or a model reads them and a person does not, so every view of a change spells them
//! out. Control characters are not among them, since those have pictures of their own.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// A label names this many code points of a run, and counts the others.
const MAX_NAMED: usize = 4;

/// A label has this much of what a run of tag characters says.
const MAX_TAG_CHARS: usize = 80;

/// Unicode has an invisible copy of ASCII, the tag characters, from here on.
const FIRST_TAG: u32 = 0xE0000;

static RUN: LazyLock<Regex> = LazyLock::new(|| {
    let separators_and_annotation_marks = r"\p{Zl}\p{Zp}\x{FFF9}-\x{FFFB}\x{13430}-\x{1343F}";
    let class = format!(r"[\p{{Default_Ignorable_Code_Point}}{separators_and_annotation_marks}]+");
    Regex::new(&class).expect("it is valid")
});

/// A run that shapes the visible character before it. It is matched with one character on each side.
static SHAPING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?xs) ^(?:
        # An emoji's style, a keycap, and two emoji that are joined into one.
          \p{Extended_Pictographic} [\x{FE0E}\x{FE0F}] \P{Default_Ignorable_Code_Point}?
        | [0-9\#*] \x{FE0F} \x{20E3}
        | [\p{Extended_Pictographic}\p{Emoji_Modifier}] \x{FE0F}? \x{200D} \p{Extended_Pictographic}
        # The flags of England, Scotland and Wales.
        | \x{1F3F4} \x{E0067}\x{E0062}
          (?: \x{E0065}\x{E006E}\x{E0067} | \x{E0073}\x{E0063}\x{E0074} | \x{E0077}\x{E006C}\x{E0073} )
          \x{E007F} \P{Default_Ignorable_Code_Point}?
        # A joiner in a script whose spelling needs it.
        | [\p{Arabic}\p{Syriac}\x{0900}-\x{0DFF}] [\x{200C}\x{200D}] \P{Default_Ignorable_Code_Point}?
    )$";
    Regex::new(pattern).expect("it is valid")
});

/// Invisible characters that stand next to each other.
#[derive(Debug, PartialEq)]
pub struct InvisibleRun<'a> {
    pub bytes: Range<usize>,
    pub characters: &'a str,
}

/// The runs in `text`, in order. Those that an emoji or a script is written with are left out.
pub fn invisible_runs(text: &str) -> Vec<InvisibleRun<'_>> {
    if text.is_ascii() {
        return Vec::new();
    }
    let mut runs = Vec::new();
    for found in RUN.find_iter(text) {
        let before = text[..found.start()].chars().next_back();
        let after = text[found.end()..].chars().next();
        let start = found.start() - before.map_or(0, char::len_utf8);
        let end = found.end() + after.map_or(0, char::len_utf8);
        if !SHAPING.is_match(&text[start..end]) {
            runs.push(InvisibleRun {
                bytes: found.range(),
                characters: found.as_str(),
            });
        }
    }
    runs
}

/// `text` with a label in place of each invisible run.
pub fn spelled_out(text: &str) -> Cow<'_, str> {
    replace_invisible(text, InvisibleRun::label)
}

/// `text` with what `replacement` gives in place of each invisible run.
pub fn replace_invisible<'a>(
    text: &'a str,
    replacement: impl Fn(&InvisibleRun<'a>) -> String,
) -> Cow<'a, str> {
    let runs = invisible_runs(text);
    if runs.is_empty() {
        return text.into();
    }
    let (mut replaced, mut copied) = (String::new(), 0);
    for run in runs {
        replaced += &text[copied..run.bytes.start];
        replaced += &replacement(&run);
        copied = run.bytes.end;
    }
    (replaced + &text[copied..]).into()
}

impl InvisibleRun<'_> {
    /// Such as `<U+202E>`. For tag characters it adds what they say: `<U+E0068 and 1 more: hi>`.
    pub fn label(&self) -> String {
        let mut says: String = self.characters.chars().filter_map(tag_as_ascii).collect();
        if says.len() > MAX_TAG_CHARS {
            says.replace_range(MAX_TAG_CHARS.., "…");
        }
        let named = if says.is_empty() { MAX_NAMED } else { 1 };
        let name = |character| format!("U+{:04X}", u32::from(character));
        let mut label = Vec::from_iter(self.characters.chars().take(named).map(name)).join(" ");
        let others = self.characters.chars().skip(named).count();
        if others > 0 {
            label += &format!(" and {others} more");
        }
        if !says.is_empty() {
            label += &format!(": {says}");
        }
        format!("<{label}>")
    }
}

fn tag_as_ascii(character: char) -> Option<char> {
    let ascii = char::from_u32(u32::from(character).checked_sub(FIRST_TAG)?)?;
    (' '..='~').contains(&ascii).then_some(ascii)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(text: &str) -> String {
        let tag = |character| char::from_u32(FIRST_TAG + u32::from(character)).unwrap();
        text.chars().map(tag).collect()
    }

    #[test]
    fn each_kind_is_spelled_out() {
        for (text, expected) in [
            ("a\u{202e}\u{2066}b", "a<U+202E U+2066>b"),
            ("\u{200b}a\u{feff}", "<U+200B>a<U+FEFF>"),
            ("is\u{200d}admin", "is<U+200D>admin"),
            ("x\u{3164} = 1\u{fe0f}", "x<U+3164> = 1<U+FE0F>"),
            ("a\u{ad}b\u{2028}c\u{61c}", "a<U+00AD>b<U+2028>c<U+061C>"),
            ("✔\u{fe0f}\u{fe0f}", "✔<U+FE0F U+FE0F>"),
            ("😀\u{200d}x", "😀<U+200D>x"),
            (
                &format!("ok{}", tags("rm -r")),
                "ok<U+E0072 and 4 more: rm -r>",
            ),
            (
                &format!("🏴{}", tags("run\x7f")),
                "🏴<U+E0072 and 3 more: run>",
            ),
            (
                &format!("😀{}", "\u{e0100}".repeat(300)),
                "😀<U+E0100 U+E0100 U+E0100 U+E0100 and 296 more>",
            ),
        ] {
            assert_eq!(spelled_out(text), expected);
        }
    }

    #[test]
    fn emoji_and_scripts_keep_what_they_are_written_with() {
        let scotland = format!("🏴{}", tags("gbsct\x7f"));
        for text in [
            "café\u{a0}e\u{301}\t\u{1b}",
            "⚠\u{fe0f} 1\u{fe0f}\u{20e3} ❤\u{fe0f}",
            "👩🏽\u{200d}💻 🏳\u{fe0f}\u{200d}🌈",
            "می\u{200c}خواهم क्\u{200d}ष",
            &scotland,
        ] {
            assert_eq!(spelled_out(text), text);
        }
    }

    #[test]
    fn a_long_message_is_cut() {
        let label = spelled_out(&tags(&"a".repeat(5000))).into_owned();
        assert_eq!(
            label,
            format!("<U+E0061 and 4999 more: {}…>", "a".repeat(80))
        );
    }
}
