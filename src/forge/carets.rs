//! Text that has come through `gh`. No I/O.
//!
//! `gh` rewrites all that it prints, and no flag stops it. A control character becomes a caret
//! form, such as `^[`, and the plain text `\u001b` becomes `\^[`. A text may also have had a caret
//! form all along, so the printed text alone does not tell what the real one is.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::{Captures, Regex};

/// A control character, or the plain text that escapes one in JSON.
static CONTROL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\x00-\x1f\x80-\x9f]|\\u00([0189][[:xdigit:]])").expect("it is valid")
});

/// A caret form. The first group is set if the form is rather the start of a regular expression:
/// an anchor and then a class, such as `^[a-z]` or `^\d`, which no escape sequence looks like.
static CARET_FORM: LazyLock<Regex> = LazyLock::new(|| {
    let class = r#"\[\[:\w+:\]|\[[^\[\]"'`]+\]|\\[dswDSW]"#;
    Regex::new(&format!(r"\\\^[@-_]|(\^(?:{class}))|\^[@-_]")).expect("it is valid")
});

/// What `gh` prints for `real`. It leaves a text that it has printed as it is.
pub fn as_printed(real: &str) -> Cow<'_, str> {
    CONTROL.replace_all(real, |found: &Captures| {
        let (backslash, code) = match found.get(1) {
            Some(hex) => ("\\", u8::from_str_radix(hex.as_str(), 16).ok()),
            None => (
                "",
                found[0].chars().next().and_then(|it| it.try_into().ok()),
            ),
        };
        match code {
            None | Some(b'\t' | b'\n' | b'\x0b' | b'\r') => found[0].to_owned(),
            Some(code) => format!("{backslash}^{}", char::from(b'@' + code % 32)),
        }
    })
}

/// `printed`, with each line that is how a line of `known` prints put back to that line.
pub fn restored(printed: &str, known: &str) -> String {
    let known = KnownLines::new(known);
    let restore = |line| known.real_line(line).unwrap_or(line);
    Vec::from_iter(printed.split('\n').map(restore)).join("\n")
}

/// The first caret form that `gh` may have written, in the lines that [`restored`] cannot put back.
pub fn first_doubt<'a>(printed: &'a str, known: &str) -> Option<&'a str> {
    let known = KnownLines::new(known);
    let unknown = printed
        .split('\n')
        .filter(|it| known.real_line(it).is_none());
    let mut forms = unknown.flat_map(|line| CARET_FORM.captures_iter(line));
    let doubted = forms.find(|form| form.get(1).is_none())?;
    doubted.get(0).map(|form| form.as_str())
}

/// The lines of a pulled suggestion as their author wrote them. Fails if those are in doubt.
pub fn real_suggestion(printed: &[String], commented: &str) -> Result<Vec<String>> {
    if let Some(form) = first_doubt(&printed.join("\n"), commented) {
        bail!(
            "gh may have put `{form}` in place of a control character, or of an escape of one; \
             see the suggestion on GitHub, and make the change by hand"
        );
    }
    Ok(printed
        .iter()
        .map(|line| restored(line, commented))
        .collect())
}

/// Real lines by how they print. `None` where different lines print alike.
struct KnownLines<'a>(HashMap<Cow<'a, str>, Option<&'a str>>);

impl<'a> KnownLines<'a> {
    fn new(text: &'a str) -> KnownLines<'a> {
        let mut by_print = HashMap::new();
        for line in text.split('\n') {
            let real = by_print.entry(as_printed(line)).or_insert(Some(line));
            real.take_if(|other| *other != line);
        }
        KnownLines(by_print)
    }

    fn real_line(&self, printed: &str) -> Option<&'a str> {
        if !printed.contains('^') {
            return None;
        }
        // A backspace or a form feed may have come through as it is.
        *self.0.get(as_printed(printed).as_ref())?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_and_their_escapes_are_printed_as_caret_forms() {
        for (real, printed) in [
            (r"\u001b[31m \u0000\u001C \u009b", r"\^[[31m \^@\^\ \^["),
            ("\u{1b}[0m \u{7} \u{85}", "^[[0m ^G ^E"),
            (
                "\t\r\n \\u000a \\u0020 \\x1b",
                "\t\r\n \\u000a \\u0020 \\x1b",
            ),
        ] {
            assert_eq!(as_printed(real), printed);
            assert_eq!(as_printed(printed), printed);
        }
    }

    #[test]
    fn a_caret_form_is_doubted_unless_its_line_is_known_or_it_starts_a_pattern() {
        for (printed, known, doubt) in [
            (r#"["\^[[31m", "a"]"#, "", Some(r"\^[")),
            (r#"["^[[31m", "^[c"]"#, "", Some("^[")),
            (r#"["^[c"]"#, "", Some("^[")),
            ("a[0] = '^G'", "", Some("^G")),
            (r"\^[a]", "", Some(r"\^[")),
            (r"/^[a-z]+|^\d|^[[:alpha:]]|[^a]/ ^ 2", "", None),
            ("a\n\\^@", r"\u0000", None),
            (r"\^@", "\\u0000\n\\u0080", Some(r"\^@")),
        ] {
            assert_eq!(first_doubt(printed, known), doubt, "{printed}");
        }
        assert_eq!(restored("a\n\\^@\n^A", "\\u0000\nb"), "a\n\\u0000\n^A");
    }
}
