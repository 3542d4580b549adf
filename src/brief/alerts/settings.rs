//! The entries of a TOML, INI or JSON file, with their rows. No parser of those formats gives rows.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::model::{Lines, RelPath};

pub struct Entry {
    /// The sections and then the key, outermost first, as in `tool`, `ruff`, `ignore`.
    pub keys: Vec<String>,
    /// Without comments. Each line is trimmed.
    pub value: String,
    pub rows: Range<usize>,
}

/// There are none in a file of another format, or in JSON that is not valid.
pub fn entries(path: &RelPath, lines: &Lines) -> Vec<Entry> {
    match path.extension() {
        Some("json") => of_json(lines),
        Some("cfg" | "ini") => of_sections(lines, Format::Ini),
        Some("toml") => of_sections(lines, Format::Toml),
        _ if path.file_name() == "Pipfile" => of_sections(lines, Format::Toml),
        _ => Vec::new(),
    }
}

/// The first row from `start` on that has `wanted`, else `start`.
fn row_with(lines: &Lines, start: usize, wanted: &str) -> usize {
    let mut rows = start..lines.count();
    let found = rows.find(|&row| lines.decoded(row).contains(wanted));
    found.unwrap_or(start)
}

/// The values of the top two levels.
fn of_json(lines: &Lines) -> Vec<Entry> {
    let text = bstr::join("\n", lines.as_slice());
    let Ok(Value::Object(top)) = serde_json::from_slice(&text) else {
        return Vec::new();
    };
    let (mut entries, mut row) = (Vec::new(), 0);
    for (key, value) in top {
        row = row_with(lines, row, &format!("\"{key}\""));
        let inner = match value {
            Value::Object(inner) => Vec::from_iter(inner.into_iter().map(|(k, v)| (Some(k), v))),
            other => vec![(None, other)],
        };
        for (inner_key, value) in inner {
            if let Some(inner_key) = &inner_key {
                row = row_with(lines, row, &format!("\"{inner_key}\""));
            }
            entries.push(Entry {
                keys: [key.clone()].into_iter().chain(inner_key).collect(),
                value: value.to_string(),
                rows: row..row + 1,
            });
        }
    }
    // A value runs on to the next key.
    for index in 1..entries.len() {
        let next = entries[index].rows.start;
        let rows = &mut entries[index - 1].rows;
        rows.end = rows.end.max(next);
    }
    entries
}

#[derive(Clone, Copy)]
enum Format {
    Toml,
    Ini,
}

fn of_sections(lines: &Lines, format: Format) -> Vec<Entry> {
    let (mut entries, mut section) = (Vec::<Entry>::new(), Vec::new());
    let mut unclosed = Unclosed::default();
    for row in 0..lines.count() {
        let line = lines.decoded(row);
        let (continues_value, line) = match format {
            Format::Toml => (unclosed.is_any(), unclosed.read(&line)),
            // An INI value is plain text, so a bracket or a quote opens nothing for later lines.
            Format::Ini => (
                line.starts_with([' ', '\t']),
                Unclosed::default().read(&line),
            ),
        };
        let line = line.trim();
        if continues_value && let Some(last) = entries.last_mut() {
            last.value += &format!("\n{line}");
            last.rows.end = row + 1;
        } else if line.starts_with('[') {
            section = keys_of(line.trim_matches(['[', ']']));
        } else if let Some((key, value)) = line.split_once('=') {
            entries.push(Entry {
                keys: [section.clone(), keys_of(key)].concat(),
                value: value.trim().into(),
                rows: row..row + 1,
            });
        }
    }
    entries
}

fn keys_of(dotted: &str) -> Vec<String> {
    let keys = dotted.split(['.', ':']);
    keys.map(|key| key.trim_matches([' ', '"', '\'']).into())
        .collect()
}

/// What the lines so far have opened and not closed.
#[derive(Default)]
struct Unclosed {
    brackets: usize,
    quote: Option<String>,
}

impl Unclosed {
    fn is_any(&self) -> bool {
        self.brackets > 0 || self.quote.is_some()
    }

    /// Takes in the next line, and returns that line without its comment.
    fn read<'a>(&mut self, line: &'a str) -> &'a str {
        // An escaped quote or backslash is a token of its own, so that it closes no string.
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#""""|'''|\\["\\]|["'\[\]{}#]"#).unwrap());
        for token in TOKEN.find_iter(line) {
            match (&self.quote, token.as_str()) {
                (Some(open), text) if open == text => self.quote = None,
                (Some(_), _) => {}
                (None, text) if text.starts_with(['"', '\'']) => self.quote = Some(text.into()),
                (None, "[" | "{") => self.brackets += 1,
                (None, "]" | "}") => self.brackets = self.brackets.saturating_sub(1),
                (None, "#") => return &line[..token.start()],
                (None, _) => {}
            }
        }
        // Only a string in triple quotes goes on to the next line.
        self.quote.take_if(|quote| quote.len() == 1);
        line
    }
}
