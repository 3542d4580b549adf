//! The entries of a TOML, INI or JSON file, with their rows. No parser of those formats gives rows.

use std::ops::Range;

use serde_json::Value;

use crate::brief::version::Version;

pub struct Entry {
    /// Its sections and its own key, outermost first, as in `tool`, `ruff`, `ignore`.
    pub keys: Vec<String>,
    /// Without comments. Each line is trimmed.
    pub value: String,
    pub rows: Range<usize>,
}

/// There are none in a file of another format, or in JSON that is not valid.
pub fn entries(version: &Version) -> Vec<Entry> {
    match version.path.extension() {
        Some("json") => of_json(version),
        Some("toml" | "cfg" | "ini") => of_sections(version),
        _ if version.path.file_name() == "Pipfile" => of_sections(version),
        _ => Vec::new(),
    }
}

/// The first row from `start` on that has `wanted`, else `start`.
fn row_with(version: &Version, start: usize, wanted: &str) -> usize {
    let mut rows = start..version.lines.count();
    let found = rows.find(|&row| version.lines.decoded(row).contains(wanted));
    found.unwrap_or(start)
}

/// The values of the top two levels.
fn of_json(version: &Version) -> Vec<Entry> {
    let text = bstr::join("\n", version.lines.as_slice());
    let Ok(Value::Object(top)) = serde_json::from_slice(&text) else {
        return Vec::new();
    };
    let (mut entries, mut row) = (Vec::new(), 0);
    for (key, value) in top {
        row = row_with(version, row, &format!("\"{key}\""));
        let inner = match value {
            Value::Object(inner) => Vec::from_iter(inner.into_iter().map(|(k, v)| (Some(k), v))),
            other => vec![(None, other)],
        };
        for (inner_key, value) in inner {
            if let Some(inner_key) = &inner_key {
                row = row_with(version, row, &format!("\"{inner_key}\""));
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

fn of_sections(version: &Version) -> Vec<Entry> {
    let continues_by_indent = matches!(version.path.extension(), Some("cfg" | "ini"));
    let (mut entries, mut section) = (Vec::<Entry>::new(), Vec::new());
    let mut open_brackets = 0;
    for row in 0..version.lines.count() {
        let whole_line = version.lines.decoded(row);
        let (line, opened) = without_comment(&whole_line);
        let is_indented = continues_by_indent && line.starts_with([' ', '\t']);
        let line = line.trim();
        if (open_brackets > 0 || is_indented)
            && let Some(last) = entries.last_mut()
        {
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
        open_brackets = (open_brackets + opened).max(0);
    }
    entries
}

fn keys_of(dotted: &str) -> Vec<String> {
    let keys = dotted.split(['.', ':']);
    keys.map(|key| key.trim_matches([' ', '"', '\'']).into())
        .collect()
}

/// Also gives how many more brackets the line opens than it closes.
fn without_comment(line: &str) -> (&str, isize) {
    let (mut quote, mut opened) = (None, 0);
    for (at, character) in line.char_indices() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(character),
            (None, '[' | '{') => opened += 1,
            (None, ']' | '}') => opened -= 1,
            (None, '#') => return (&line[..at], opened),
            _ => {}
        }
    }
    (line, opened)
}
