//! Which column holds the feedback, and which says who gave it.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::record::Record;

const MAX_COLUMNS: usize = 1000;
const MAX_NAME: usize = 1000;

/// Names in the form of [`key`], the likeliest first.
const TEXT: &str = "\
    text feedback feedbacktext reviewtext reviewbody review comment comments message body content \
    description complaint verbatim response";
const SOURCE: &str = "\
    customerid userid authorid reviewerid requesterid accountid email emailaddress customeremail \
    useremail customer user username author reviewer requester reporter customername authorname \
    reviewername account from sender name source";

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
    pub source: Option<String>,
    identifying: Vec<String>,
}

impl Columns {
    pub fn choose(sample: &[Record], hints: &Hints) -> Result<Columns> {
        let mut seen = std::collections::HashSet::new();
        let names = sample.iter().flatten().map(|(name, _)| name);
        let all: Vec<String> = names
            .filter(|&name| seen.insert(name))
            .take(MAX_COLUMNS)
            .cloned()
            .collect();
        let named = |wanted: &str| {
            let exact = all.iter().find(|&name| name == wanted);
            let found = exact
                .or_else(|| all.iter().find(|name| key(name) == key(wanted)))
                .cloned();
            found.with_context(|| {
                format!(
                    "there is no column {wanted:?}; the columns are {}",
                    all.join(", ")
                )
            })
        };
        let words = |name: &String| -> usize {
            sample
                .iter()
                .filter_map(|record| cell(record, name))
                .map(|text| text.split_whitespace().count())
                .sum()
        };
        let text = match &hints.text_column {
            Some(wanted) => named(wanted)?,
            None => {
                // A column called "review" may hold only its stars, so a likely name yields to one
                // with far more prose.
                let wordiest = all
                    .iter()
                    .rev()
                    .max_by_key(|name| words(name))
                    .context("it has no records")?;
                let is_prose = words(wordiest) >= 3 * sample.len();
                let likely = known(TEXT, &all).find(|name| 3 * words(name) >= words(wordiest));
                likely
                    .or_else(|| known(TEXT, &all).find(|_| !is_prose))
                    .unwrap_or(wordiest)
                    .clone()
            }
        };
        let source = match hints.source_column.as_deref() {
            Some("") => None,
            Some(wanted) => Some(named(wanted)?),
            None => known(SOURCE, &all)
                .find(|&name| *name != text && words(name) > 0)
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
        Ok(Columns {
            all,
            text,
            source,
            identifying,
        })
    }

    pub fn text(&self, record: &Record) -> Option<String> {
        cell(record, &self.text).map(String::from)
    }

    pub fn source(&self, record: &Record) -> Option<String> {
        cell(record, self.source.as_ref()?).map(String::from)
    }

    pub fn identities(&self, record: &Record) -> impl Iterator<Item = String> {
        self.identifying
            .iter()
            .filter_map(|name| cell(record, name))
            .map(String::from)
    }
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

/// Whether `name` is the column that the user asked for or, failing that, a usual name for the
/// text.
pub fn is_text(name: &str, wanted: Option<&str>) -> bool {
    wanted.map_or_else(|| is_among(TEXT, name), |wanted| key(name) == key(wanted))
}

fn is_among(names: &str, name: &str) -> bool {
    let key = key(name);
    names.split(' ').any(|known| known == key)
}

fn known<'a>(names: &'static str, all: &'a [String]) -> impl Iterator<Item = &'a String> {
    names
        .split(' ')
        .flat_map(move |known| all.iter().filter(move |name| key(name) == known))
}

/// `Customer ID`, `customer_id` and `customer.id` are one name.
fn key(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

fn cell<'a>(record: &'a Record, column: &str) -> Option<&'a str> {
    let mut named = record
        .iter()
        .filter(|(name, _)| name == column || name.eq_ignore_ascii_case(column));
    named.find_map(|(_, value)| Some(value.trim()).filter(|value| !value.is_empty()))
}
