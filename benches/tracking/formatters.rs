//! Real formatters. They keep letters and digits in order, so counting those gives the exact
//! answers.

use std::collections::HashSet;
use std::io::{Seek, Write};
use std::process::Command;

use anyhow::Result;

use crate::accuracy::{Case, Question};
use crate::sources::Source;

/// A row of the table, the extension that it is for, and a command from stdin to stdout.
const FORMATTERS: [(&str, &str, &str); 7] = [
    ("fmt on prose, 60 columns", "md", "fmt -w 60"),
    (
        "rustfmt, 60 columns",
        "rs",
        "rustfmt --edition=2021 --config=max_width=60,reorder_imports=false,reorder_modules=false",
    ),
    (
        "rustfmt, 160 columns",
        "rs",
        "rustfmt --edition=2021 --config=max_width=160,use_small_heuristics=Max,\
         reorder_imports=false,reorder_modules=false",
    ),
    (
        "clang-format, 60 columns",
        "java",
        "clang-format --assume-filename=A.java \
         '--style={BasedOnStyle: Google, ColumnLimit: 60, SortIncludes: Never}'",
    ),
    (
        "clang-format, 140 columns",
        "java",
        "clang-format --assume-filename=A.java \
         '--style={BreakBeforeBraces: Allman, ColumnLimit: 140, SortIncludes: Never}'",
    ),
    (
        "ruff, 60 columns",
        "py",
        "ruff format --isolated --line-length=60 -",
    ),
    (
        "ruff, 140 columns",
        "py",
        "ruff format --isolated --line-length=140 -",
    ),
];

/// A case for each formatter that is installed and takes the file. Lines that it only indented are
/// not asked about.
pub fn cases(source: &Source) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (kind, extension, command) in FORMATTERS {
        if source.path.extension().is_some_and(|own| own == extension) {
            cases.extend(
                format(command, &source.text)?.and_then(|new| case(kind, &source.text, new)),
            );
        }
    }
    Ok(cases)
}

fn format(command: &str, text: &str) -> Result<Option<String>> {
    let mut input = tempfile::tempfile()?;
    input.write_all(text.as_bytes())?;
    input.rewind()?;
    let words = shell_words::split(command)?;
    let output = Command::new(&words[0])
        .args(&words[1..])
        .stdin(input)
        .output()
        .ok();
    Ok(output
        .filter(|output| output.status.success())
        .and_then(|output| String::from_utf8(output.stdout).ok()))
}

fn case(kind: &'static str, old: &str, new: String) -> Option<Case> {
    let [(was, from), (now, to)] = [old, &new].map(letters);
    if was != now {
        return None;
    }
    let rows: Vec<_> = old.lines().collect();
    let kept: HashSet<_> = new.lines().map(str::trim).collect();
    // For each letter, its old row and its new one.
    let pairs: Vec<_> = from.into_iter().zip(to).collect();
    let mut questions = Vec::new();
    let mut above = 0;
    for pairs in pairs.chunk_by(|a, b| a.0 == b.0) {
        let ((row, first), (_, last)) = (pairs[0], pairs[pairs.len() - 1]);
        // The brace of `} else {` may be anywhere after the letter before it.
        let first = if rows[row].trim_start().starts_with(char::is_alphanumeric) {
            first
        } else {
            first.min(above)
        };
        if !kept.contains(rows[row].trim()) {
            questions.push(Question {
                kind,
                row,
                answer: Some(first..last + 1),
            });
        }
        above = last;
    }
    Some(Case {
        questions,
        new,
        neighbour: None,
    })
}

/// The letters and digits of a text, and the row of each.
fn letters(text: &str) -> (String, Vec<usize>) {
    let rows = text.lines().enumerate();
    rows.flat_map(|(row, line)| {
        line.chars()
            .filter(|c| c.is_alphanumeric())
            .map(move |c| (c, row))
    })
    .unzip()
}
