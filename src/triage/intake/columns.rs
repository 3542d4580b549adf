//! Which column holds the feedback, and which says who gave it.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::exports;
use super::names::{OF_ISSUES, SOURCE, STARS, TEXT, TITLE, is_among, is_reply, key, known};
use super::record::Record;

const MAX_COLUMNS: usize = 1000;
const MAX_NAME: usize = 1000;
/// A column with this many words a record, on average, is prose.
const WORDS_IN_PROSE: usize = 3;
/// With fewer records, equal titles may be chance.
const RECORDS_TO_TELL_CONSTANT: usize = 5;

/// What the user said about the input. An empty `source_column` means that there is none.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Hints {
    pub text_column: Option<String>,
    pub source_column: Option<String>,
    pub encoding: Option<String>,
}

pub struct Columns {
    pub all: Vec<String>,
    pub text: String,
    pub title: Option<String>,
    pub source: Option<String>,
    pub stars: Option<String>,
    /// Whether the records are an issue tracker's.
    pub has_issues: bool,
    identifying: Vec<String>,
}

impl Columns {
    pub fn choose(sample: &[Record], hints: &Hints) -> Result<Columns> {
        let all = column_names(sample);
        let text = match &hints.text_column {
            Some(wanted) => named(&all, wanted)?,
            None => text_column(&all, sample).context("it has no records")?,
        };
        let title = known(TITLE, &all)
            .find(|&name| is_among(TEXT, &text) && !is_constant(sample, name))
            .cloned();
        let stars = known(STARS, &all)
            .find(|name| has_stars(sample, name))
            .cloned();
        let source = match hints.source_column.as_deref() {
            Some("") => None,
            Some(wanted) => Some(named(&all, wanted)?),
            None => known(SOURCE, &all)
                .find(|&name| *name != text && words(sample, name) > 0)
                .cloned(),
        };
        let identifies = |name: &String| {
            let ends_like_it = ["id", "name", "email", "phone"]
                .iter()
                .any(|end| key(name).ends_with(end));
            Some(name) == source.as_ref()
                || *name != text && (ends_like_it || is_among(SOURCE, name))
        };
        let identifying = all
            .iter()
            .filter(|name| identifies(name))
            .cloned()
            .collect();
        let is_tracker = known(OF_ISSUES, &all).next().is_some();
        Ok(Columns {
            has_issues: is_tracker && title.is_some() && stars.is_none(),
            all,
            text,
            title,
            source,
            stars,
            identifying,
        })
    }

    /// The title and the text, on a line each.
    pub fn text(&self, record: &Record) -> Option<String> {
        let title = self.title.as_ref().and_then(|name| cell(record, name));
        let title = title.unwrap_or_default();
        let body = match cell(record, &self.text) {
            Some(body) if self.has_issues => exports::issue_body(body),
            body => body.unwrap_or_default().to_owned(),
        };
        let text = if body.starts_with(title) {
            body
        } else {
            format!("{title}\n{body}").trim_end().to_owned()
        };
        (!text.is_empty()).then_some(text)
    }

    pub fn source(&self, record: &Record) -> Option<String> {
        let source = cell(record, self.source.as_ref()?)?;
        (!exports::is_anonymous(source)).then(|| source.to_owned())
    }

    pub fn stars(&self, record: &Record) -> Option<u8> {
        exports::stars(cell(record, self.stars.as_ref()?)?)
    }

    pub fn identities(&self, record: &Record) -> impl Iterator<Item = String> {
        self.identifying
            .iter()
            .filter_map(|name| cell(record, name))
            .filter(|value| !exports::is_anonymous(value))
            .map(String::from)
    }
}

/// In the order in which they first appear.
fn column_names(sample: &[Record]) -> Vec<String> {
    let mut seen = HashSet::new();
    let names = sample.iter().flatten().map(|(name, _)| name);
    let distinct = names.filter(|&name| seen.insert(name));
    distinct.take(MAX_COLUMNS).cloned().collect()
}

/// The column that the user named. An exact match wins over one that is spelled otherwise.
fn named(all: &[String], wanted: &str) -> Result<String> {
    let exact = all.iter().find(|&name| name == wanted);
    let found = exact.or_else(|| all.iter().find(|name| key(name) == key(wanted)));
    found.cloned().with_context(|| {
        let columns = all.join(", ");
        format!("there is no column {wanted:?}; the columns are {columns}")
    })
}

/// A column called "review" may hold only its stars, so a likely name yields to one with far more
/// prose. It never yields to a title, which is read with it, or to the developer's reply.
fn text_column(all: &[String], sample: &[Record]) -> Option<String> {
    let words = |name: &String| words(sample, name);
    let has_likely = known(TEXT, all).next().is_some();
    let rivals = all
        .iter()
        .filter(|name| !(is_reply(name) || has_likely && is_among(TITLE, name)));
    let wordiest = rivals
        .rev()
        .max_by_key(|name| words(name))
        .or(all.first())?;
    let is_prose = words(wordiest) >= WORDS_IN_PROSE * sample.len();
    // Most ratings in a store's export have no text, so there the name has to do.
    let certain = known("reviewtext reviewbody", all).next();
    let is_numeric = |name: &String| {
        words(name) > 0 && cells(sample, name).all(|cell| cell.parse::<f32>().is_ok())
    };
    let likely = || known(TEXT, all).filter(|name| !is_numeric(name));
    let chosen = certain
        .or_else(|| likely().find(|name| 3 * words(name) >= words(wordiest)))
        .or_else(|| likely().find(|_| !is_prose || known(TITLE, all).next().is_some()));
    Some(chosen.unwrap_or(wordiest).clone())
}

/// A number above 5 means another scale. A word such as "n/a" only means that one has no stars.
fn has_stars(sample: &[Record], column: &str) -> bool {
    let is_off_scale = |cell: &str| {
        cell != "0" && cell.contains(char::is_numeric) && exports::stars(cell).is_none()
    };
    cells(sample, column).any(|cell| exports::stars(cell).is_some())
        && !cells(sample, column).any(is_off_scale)
}

/// A "title" that is the same in every record is the product's, and not the customer's.
fn is_constant(sample: &[Record], column: &str) -> bool {
    let first = cells(sample, column).next();
    first.is_some()
        && sample.len() >= RECORDS_TO_TELL_CONSTANT
        && sample.iter().all(|it| cell(it, column) == first)
}

/// Every cell carries its column's name, so these two bound what a record costs.
pub fn check_limits(count: usize, name: &str) -> Result<()> {
    ensure!(
        count <= MAX_COLUMNS,
        "it has more than the limit of {MAX_COLUMNS} columns"
    );
    ensure!(
        name.len() <= MAX_NAME,
        "a column's name is longer than the limit of {MAX_NAME} bytes"
    );
    Ok(())
}

fn words(sample: &[Record], column: &str) -> usize {
    cells(sample, column)
        .map(|text| text.split_whitespace().count())
        .sum()
}

fn cells<'a>(sample: &'a [Record], column: &str) -> impl Iterator<Item = &'a str> {
    sample.iter().filter_map(move |record| cell(record, column))
}

fn cell<'a>(record: &'a Record, column: &str) -> Option<&'a str> {
    let mut named = record
        .iter()
        .filter(|(name, _)| name == column || name.eq_ignore_ascii_case(column));
    named.find_map(|(_, value)| Some(value.trim()).filter(|value| !value.is_empty()))
}
