//! Step 1: bytes, as people save them, to items. No I/O beyond the reader handed in.

mod columns;
mod delimited;
mod exports;
mod json;
mod names;
mod plain;
mod record;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use self::columns::Columns;
pub use self::columns::Hints;
use self::record::{MAX_ITEMS, Record, Records};
use super::feedback::{CustomerFeedback, Item, Reading};
use super::tree::Digest;
use crate::model::ItemId;
use crate::triage::TriageError;

pub const MAX_INPUT: usize = 64 << 20;
pub const MAX_ITEM: usize = 64 << 10;
/// How many records the columns are chosen from.
const SAMPLE: usize = 200;

/// Reads feedback. The extension of `name` gives the format; without a known one, the content does.
pub fn read(name: &str, input: impl Read, hints: &Hints) -> Result<CustomerFeedback> {
    let mut bytes = Vec::new();
    input.take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() <= MAX_INPUT,
        "it is larger than the limit of {} MiB",
        MAX_INPUT >> 20
    );
    let text = decode(&bytes, hints.encoding.as_deref())?;
    let text = with_plain_line_ends(text);
    ensure!(!text.trim().is_empty(), "it is empty");

    let Records { format, rows } = records(name, &text, hints)?;
    let mut rows = rows.filter(|row| !row.as_ref().is_ok_and(exports::is_pull_request));
    let sample: Vec<Record> = rows.by_ref().take(SAMPLE).collect::<Result<_>>()?;
    let columns = Columns::choose(&sample, hints)?;
    let mut items = Vec::new();
    let mut identities = BTreeSet::new();
    let mut skipped = 0;
    for (record, number) in sample.into_iter().map(Ok).chain(rows).zip(1..) {
        ensure!(
            number <= MAX_ITEMS,
            "it has more than the limit of {MAX_ITEMS} records"
        );
        let record = record?;
        let Some(text) = columns.text(&record) else {
            skipped += 1;
            continue;
        };
        ensure!(
            text.len() <= MAX_ITEM,
            "record {number} is longer than the limit of {} KiB",
            MAX_ITEM >> 10
        );
        items.push(Item {
            id: ItemId(items.len() as i64 + 1),
            text,
            source: columns.source(&record),
            stars: columns.stars(&record),
        });
        identities.extend(columns.identities(&record));
    }
    ensure!(
        !items.is_empty(),
        "no record has any text in the column {:?}",
        columns.text
    );

    let named = |column: &String| column != plain::COLUMN;
    let reading = Reading {
        name: name.to_owned(),
        format: format.to_owned(),
        columns: columns.all.into_iter().filter(named).collect(),
        text_column: Some(columns.text).filter(named),
        title_column: columns.title,
        source_column: columns.source,
        stars_column: columns.stars,
        skipped,
    };
    Ok(CustomerFeedback {
        items,
        reading,
        path: None,
        digest: Digest::of(&bytes),
        identities,
        clarification: None,
        are_issues: columns.has_issues,
    })
}

fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<Cow<'a, str>> {
    let encoding = match label {
        Some(label) => Encoding::for_label(label.as_bytes())
            .with_context(|| format!("unknown encoding {label:?}"))?,
        None => UTF_8,
    };
    // A byte order mark wins over the encoding that was named.
    let (text, encoding, malformed) = encoding.decode(bytes);
    if let Some(at) = text.find(|c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER) {
        let line = text[..at].matches('\n').count() + 1;
        let encoding = encoding.name();
        let fault = if text[at..].starts_with('\0') {
            "has a NUL, so it is not"
        } else {
            "is not"
        };
        bail!(TriageError::WrongEncoding(format!(
            "line {line} {fault} {encoding} text"
        )));
    }
    Ok(text)
}

fn with_plain_line_ends(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    }
}

fn records<'a>(name: &str, text: &'a str, hints: &Hints) -> Result<Records<'a>> {
    let extension = Path::new(name)
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let wanted = hints.text_column.as_deref();
    match extension.to_str().unwrap_or_default() {
        "json" | "jsonl" | "ndjson" => json::records(text, wanted),
        "csv" | "tsv" => delimited::records(text, wanted),
        _ if json::is_likely(text) => json::records(text, wanted),
        _ if wanted.is_some() || delimited::is_likely(text) => delimited::records(text, wanted),
        _ => Ok(plain::records(text)),
    }
}
