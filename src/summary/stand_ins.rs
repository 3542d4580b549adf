//! Keeps a prompt from attaching files.
//!
//! An agent's client reads a prompt before the model does, and attaches the files that the prompt
//! seems to name. Fences and quotes do not stop that. So each character that would name a file is
//! replaced by a stand-in, and the prompt says what the stand-in means.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// A character that can make a client attach a file.
struct Trigger {
    character: char,
    name: &'static str,
    /// Matches from the character on, wherever the character has that effect.
    places: Regex,
}

static TRIGGERS: LazyLock<[Trigger; 2]> = LazyLock::new(|| {
    // Claude Code drops the backslashes of a pasted path before it looks at the extension.
    let image = r"\\?(p\\?n\\?g|j\\?p\\?e?\\?g|g\\?i\\?f|w\\?e\\?b\\?p)";
    let end_of_path = r#"["']?[\s\u{feff}]*($|["']?/|["']?[a-z]:)"#;
    [
        // Gemini takes any `@` for a mention, even inside a word, and searches for the name.
        Trigger {
            character: '@',
            name: "at sign",
            places: Regex::new("@").expect("it is valid"),
        },
        // Claude Code attaches an image whose path ends a pasted line, or comes before a path.
        Trigger {
            character: '.',
            name: "dot",
            places: Regex::new(&format!(r"(?im)\.{image}{end_of_path}")).expect("it is valid"),
        },
    ]
});

/// The stand-ins of one prompt. The prompt's own text has none of them, so they can be taken out
/// again exactly.
pub struct StandIns(Vec<StandIn>);

struct StandIn {
    trigger: &'static Trigger,
    spelling: String,
    is_needed: bool,
}

/// A whole prompt, as it may be given to a client.
pub fn attaching_nothing(prompt: &str) -> String {
    StandIns::of(prompt).put_in_with_legend(prompt)
}

impl StandIns {
    pub fn of(prompt: &str) -> StandIns {
        let stand_in = |trigger: &'static Trigger| StandIn {
            trigger,
            spelling: unused_spelling(trigger.character, prompt),
            is_needed: trigger.places.is_match(prompt),
        };
        StandIns(TRIGGERS.iter().map(stand_in).collect())
    }

    /// For the start of the prompt. The legend goes below the title, where no cut removes it.
    pub fn put_in_with_legend(&self, start: &str) -> String {
        let mut legend = String::new();
        for stand_in in self.needed() {
            let (spelling, name) = (&stand_in.spelling, stand_in.trigger.name);
            legend += &format!(
                "\nBelow, `{spelling}` stands for one {name}, so that no file gets attached. \
                 Files, code and commands have the real {name}.\n"
            );
        }
        self.put_in(start).replacen('\n', &format!("\n{legend}"), 1)
    }

    /// For any later part of the prompt.
    pub fn put_in(&self, part: &str) -> String {
        let mut text = part.to_owned();
        for stand_in in &self.0 {
            let Trigger {
                character, places, ..
            } = stand_in.trigger;
            let replace = |found: &Captures| found[0].replacen(*character, &stand_in.spelling, 1);
            text = places.replace_all(&text, replace).into_owned();
        }
        text
    }

    /// For text that a model may have copied from the prompt.
    pub fn take_out(&self, copied: &str) -> String {
        let mut text = copied.to_owned();
        for stand_in in self.needed() {
            text = text.replace(&stand_in.spelling, &stand_in.trigger.character.to_string());
        }
        text
    }

    fn needed(&self) -> impl Iterator<Item = &StandIn> {
        self.0.iter().filter(|stand_in| stand_in.is_needed)
    }
}

/// `\u0040` for `@`, which means the same in JSON. If the prompt has that already, `{U+0040}`, with
/// more zeros than any such text in the prompt.
fn unused_spelling(character: char, prompt: &str) -> String {
    let code = u32::from(character);
    let escape = format!("\\u{code:04x}");
    if !prompt.contains(&escape) {
        return escape;
    }
    let zeros_at_start = |text: &str| text.len() - text.trim_start_matches('0').len();
    let most_zeros = prompt.split("{U+").skip(1).map(zeros_at_start).max();
    let zeros = "0".repeat(most_zeros.map_or(2, |most| most + 1));
    format!("{{U+{zeros}{code:X}}}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_attach_a_file_is_replaced_and_comes_back_exactly() {
        for (text, expected) in [
            ("see @~/notes.txt", r"see \u0040~/notes.txt"),
            (
                r#"a@.env @"b c" \@d"#,
                r#"a\u0040.env \u0040"b c" \\u0040d"#,
            ),
            (r"@a \u0040", r"{U+0040}a \u0040"),
            (r"@a \u0040 {U+0040}", r"{U+00040}a \u0040 {U+0040}"),
            (r"only \u0040", r"only \u0040"),
            ("see /a.png\nand", "see /a\\u002epng\nand"),
            ("'/a.JPG' /b.g\\if ", r"'/a\u002eJPG' /b\u002eg\if "),
            ("![a](/a.png) b.gifts", "![a](/a.png) b.gifts"),
        ] {
            let stand_ins = StandIns::of(text);
            assert_eq!(stand_ins.put_in(text), expected);
            assert_eq!(stand_ins.take_out(expected), text);
        }
    }

    #[test]
    fn only_a_prompt_with_a_stand_in_has_a_legend() {
        assert_eq!(attaching_nothing("# Title\n\nText\n"), "# Title\n\nText\n");
        assert_eq!(
            attaching_nothing("# Title\n\n@a\n"),
            "# Title\n\nBelow, `\\u0040` stands for one at sign, so that no file gets attached. \
             Files, code and commands have the real at sign.\n\n\\u0040a\n"
        );
    }
}
