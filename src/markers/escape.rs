//! Keeps what people type from ending or extending the comment it is written in, in a way that
//! reads back exactly.

use super::lexer::Style;

/// How OCaml spells a quote without opening a string.
const ML_QUOTE: &str = "\\034";

/// What a marker can hold of `text`: one line, with no control character but tab.
pub fn one_line(text: &str) -> String {
    let breaks =
        |char: char| (char.is_control() && char != '\t') || matches!(char, '\u{2028}' | '\u{2029}');
    text.split(breaks)
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Breaks each sequence that the comment cannot hold with a backslash: `*/` becomes `*\/`.
///
/// Backslashes already in that place are doubled, so an odd number there always means an escape.
pub fn encode_text(text: &str, style: Style) -> String {
    let mut text = map_backslashes(text, style, |backslashes| 2 * backslashes + 1);
    if style.form.holds_strings && !has_plain_strings(&text) {
        text = text.replace('"', ML_QUOTE);
    }
    if ends_in_splice(&text, style) {
        text = format!("{text} {}", style.form.open);
    }
    text
}

pub fn decode_text(mut text: String, style: Style) -> String {
    if !text.contains('\\') {
        return text;
    }
    if style.form.holds_strings {
        text = text.replace(ML_QUOTE, "\"");
    }
    let unspliced = strip_leader(&text, style).filter(|rest| ends_in_splice(rest, style));
    map_backslashes(unspliced.unwrap_or(&text), style, |count| {
        if count % 2 == 1 { count / 2 } else { count }
    })
}

/// Percent-encodes the punctuation that could end a name, its parentheses or the comment. A
/// backslash would not do: other readers of markers stop at the first `)`.
pub fn encode_name(name: &str) -> String {
    let mut encoded = String::new();
    for char in name.chars() {
        let is_safe = !char.is_ascii_punctuation() || "._'@+[]".contains(char);
        if is_safe || (char == '-' && !encoded.ends_with('-')) {
            encoded.push(char);
        } else {
            encoded += &format!("%{:02X}", u32::from(char));
        }
    }
    encoded
}

pub fn decode_name(name: &str) -> String {
    let mut parts = name.split('%');
    let mut decoded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let byte = part
            .get(..2)
            .and_then(|hex| u8::from_str_radix(hex, 16).ok())
            .filter(u8::is_ascii_punctuation);
        match byte {
            Some(byte) => {
                decoded.push(char::from(byte));
                decoded += &part[2..];
            }
            None => {
                decoded.push('%');
                decoded += part;
            }
        }
    }
    decoded
}

/// Changes the number of backslashes before the last character of each banned sequence, to what
/// `new_count` makes of it.
fn map_backslashes(text: &str, style: Style, new_count: impl Fn(usize) -> usize) -> String {
    let banned: Vec<_> = style
        .banned()
        .chain(style.form.holds_strings.then_some(ML_QUOTE))
        .collect();
    let mut mapped = String::with_capacity(text.len());
    for (at, char) in text.char_indices() {
        for start in banned.iter().filter_map(|banned| banned.strip_suffix(char)) {
            let before = text[..at].trim_end_matches('\\');
            let run = at - before.len();
            let count = match (start, char) {
                // Java's `\u` starts with a backslash of its own.
                ("\\", _) => run.checked_sub(1),
                // OCaml's `{|` may have a tag in the middle.
                ("{", '|') => {
                    (before.chars().rfind(|char| "{}|".contains(*char)) == Some('{')).then_some(run)
                }
                _ => before.ends_with(start).then_some(run),
            };
            if let Some(count) = count {
                mapped.truncate(mapped.len() - count);
                mapped.extend(std::iter::repeat_n('\\', new_count(count)));
                break;
            }
        }
        mapped.push(char);
    }
    mapped
}

/// OCaml reads the strings in a comment, so there a lone quote would run past its end.
fn has_plain_strings(text: &str) -> bool {
    text.matches('"').count().is_multiple_of(2) && !text.contains("\\\"") && !text.contains("'\"'")
}

/// In C a last backslash would pull the next line into the comment, so the leader is written once
/// more after it.
fn ends_in_splice(mut text: &str, style: Style) -> bool {
    if !style.form.splices {
        return false;
    }
    while let Some(rest) = strip_leader(text, style) {
        text = rest;
    }
    text.ends_with('\\')
}

fn strip_leader(text: &str, style: Style) -> Option<&str> {
    text.strip_suffix(style.form.open)?.strip_suffix(' ')
}
