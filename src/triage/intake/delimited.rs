//! CSV and its kin. The separator and the header row are found together, since a title may come
//! first.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord};

use super::columns;
use super::names::is_text;
use super::record::{MAX_RECORD, Record, Records};

const SEPARATORS: [(u8, &str); 4] = [
    (b',', "CSV"),
    (b'\t', "TSV"),
    (b';', "CSV with semicolons"),
    (b'|', "CSV with bars"),
];
/// Decoding refuses NUL, so this separates nothing: a lone column may hold unquoted commas.
const NO_SEPARATOR: (u8, &str) = (0, "CSV");
/// How many rows from the top may be the header.
const TOP: usize = 20;
/// The same for a single column, where an item can more easily pass for a header.
const TOP_OF_LONE_COLUMN: usize = 6;

struct Header {
    separator: (u8, &'static str),
    /// Among the rows that are not blank.
    row: usize,
    names: Vec<String>,
}

pub fn records<'a>(text: &'a str, wanted: Option<&str>) -> Result<Records<'a>> {
    if let Some(row) = text.lines().position(|line| line.len() > MAX_RECORD) {
        bail!(
            "line {} is longer than the limit of {} MiB",
            row + 1,
            MAX_RECORD >> 20
        );
    }
    let Header {
        separator: (separator, format),
        row,
        names,
    } = find_header(text, wanted).context(
        "no header row names its columns; add one, or save it as .txt with one item a line",
    )?;
    for name in &names {
        columns::check_limits(names.len(), name)?;
    }
    let below_header = rows(text, separator).skip(row + 1);
    let records = below_header.map(move |cells| record(&cells?, &names, separator));
    Ok(Records {
        format,
        rows: Box::new(records.filter_map(Result::transpose)),
    })
}

/// `None` for a repeat of the header, which exports have if they were joined end to end.
fn record(cells: &StringRecord, names: &[String], separator: u8) -> Result<Option<Record>> {
    if cells.iter().skip(names.len()).any(|cell| !cell.is_empty()) {
        let line = line(cells);
        let found = cells.len();
        let named = names.len();
        let remedy = format!("put quotes around text that holds {:?}", separator as char);
        bail!("line {line} has {found} cells but the header has {named}; {remedy}");
    }
    if cells == names {
        return Ok(None);
    }
    let values = cells.iter().map(String::from);
    Ok(Some(names.iter().cloned().zip(values).collect()))
}

/// Whether text of no known type is a table: only if a header names its text column.
pub fn is_likely(text: &str) -> bool {
    header(text, |cells, _| {
        let is_play_console = cells.iter().any(|name| name == "Review Text");
        is_play_console || cells.iter().all(is_name) && names_text(cells, None)
    })
    .is_some()
}

/// Tries the surest signs first.
fn find_header(text: &str, wanted: Option<&str>) -> Option<Header> {
    let heads_a_table = |cells: &StringRecord, above: &[StringRecord]| {
        2 * filled(cells) > cells.len() && above.iter().all(|title| filled(title) < filled(cells))
    };
    let all_names = |cells: &StringRecord| cells.iter().all(is_name);
    let names_the_text = |cells: &StringRecord, _: &[StringRecord]| {
        (wanted.is_some() || all_names(cells)) && names_text(cells, wanted)
    };
    let is_wanted = |name: &str, _| wanted.is_some() && is_text(name, wanted);
    let looks_like_names = |cells: &StringRecord, above: &[StringRecord]| {
        all_names(cells) && heads_a_table(cells, above)
    };
    let is_first_word =
        |name: &str, row| row == 0 && name.chars().all(|c| c.is_alphabetic() || c == '_');
    header(text, names_the_text)
        .or_else(|| lone_header(text, is_wanted))
        .or_else(|| header(text, looks_like_names))
        .or_else(|| header(text, |cells, _| names_text(cells, None)))
        .or_else(|| lone_header(text, |name, _| is_text(name, None)))
        .or_else(|| lone_header(text, is_first_word))
}

fn names_text(cells: &StringRecord, wanted: Option<&str>) -> bool {
    cells.iter().any(|name| is_text(name, wanted))
}

/// The highest row of several cells that is about as wide as the rows below and, with those above,
/// passes `test`.
fn header(text: &str, test: impl Fn(&StringRecord, &[StringRecord]) -> bool) -> Option<Header> {
    // Each separator is tried, so only the start of a large text is parsed.
    let end = (2 * MAX_RECORD..text.len()).find(|&at| text.is_char_boundary(at));
    let text = &text[..end.unwrap_or(text.len())];
    let find = |separator: (u8, &'static str)| {
        let top: Vec<_> = rows(text, separator.0)
            .take(2 * TOP)
            .map_while(Result::ok)
            .collect();
        let fits = |row: usize| {
            let cells = &top[row];
            let below = &top[row + 1..];
            let alike = below
                .iter()
                .filter(|next| next.len() >= filled(cells))
                .count();
            filled(cells) >= 2 && 2 * alike >= below.len() && test(cells, &top[..row])
        };
        let row = (0..top.len().min(TOP)).find(|&row| fits(row))?;
        Some(Header {
            separator,
            row,
            names: top[row].iter().map(String::from).collect(),
        })
    };
    SEPARATORS
        .into_iter()
        .filter_map(find)
        .min_by_key(|header| (header.row, Reverse(header.names.len())))
}

/// The header of a single column. It is the last that passes, since a title such as "Feedback"
/// passes too.
fn lone_header(text: &str, test: impl Fn(&str, usize) -> bool) -> Option<Header> {
    let top = rows(text, NO_SEPARATOR.0)
        .take(TOP_OF_LONE_COLUMN)
        .map_while(Result::ok)
        .enumerate();
    let (row, cells) = top.filter(|(row, cells)| test(&cells[0], *row)).last()?;
    Some(Header {
        separator: NO_SEPARATOR,
        row,
        names: vec![cells[0].to_owned()],
    })
}

/// A word or two, or a survey's question; not a number, a date or a sentence.
fn is_name(cell: &str) -> bool {
    let short = cell.split_whitespace().count() <= 3
        && !cell.ends_with(['.', '!', ':'])
        && !cell.contains('@');
    cell.is_empty() || cell.starts_with(char::is_alphabetic) && (short || cell.ends_with('?'))
}

/// The rows that are not blank, with their cells trimmed.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<StringRecord>> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All);
    let mut reader = builder.from_reader(text.as_bytes());
    let mut next = move || {
        let start = reader.position().byte() as usize;
        let mut cells = StringRecord::new();
        let more = reader.read_record(&mut cells)?;
        // The reader lets an open quote swallow the rows after it.
        let raw = text[start..reader.position().byte() as usize].trim();
        let open = raw.contains('\n') && raw.matches('"').count() % 2 == 1;
        ensure!(
            !open,
            "a quote that opens on line {} is never closed",
            line(&cells)
        );
        Ok(more.then_some(cells))
    };
    std::iter::from_fn(move || next().transpose())
        .filter(|row| !row.as_ref().is_ok_and(|cells| filled(cells) == 0))
}

fn filled(cells: &StringRecord) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

fn line(cells: &StringRecord) -> u64 {
    cells.position().map_or(1, csv::Position::line)
}
