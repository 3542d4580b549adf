//! JSON and JSON Lines: a list of records, an object that wraps one, or one record after another.
//!
//! Records stay unparsed until their turn, since a parsed value can take thirty times the room of
//! its text.

use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::Deserializer as _;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::record::{MAX_ITEMS, MAX_RECORD, Record, Records};
use super::{columns, names, plain};

/// GitHub's GraphQL answers have their records in `data.repository.issues.nodes`.
const MAX_WRAPPERS: usize = 4;
/// Lists that GitHub and Apple put beside the records, and that may be longer than those.
const SIDE_LISTS: [&str; 4] = ["labels", "assignees", "link", "included"];

/// `wanted` is the text column, if the user named it.
pub fn records<'a>(text: &'a str, wanted: Option<&str>) -> Result<Records<'a>> {
    let values = Deserializer::from_str(text)
        .into_iter::<&RawValue>()
        .take(MAX_ITEMS + 1);
    let values: Vec<_> = values
        .collect::<Result<_, _>>()
        .context("it is not valid JSON")?;
    let (format, values) = match values[..] {
        [only] => ("JSON", records_in(only)?),
        // Each page that was fetched is a list of its own.
        [first, ..] if first.get().starts_with('[') => ("JSON", join_lists(values)?),
        _ => ("JSON Lines", values),
    };
    let (format, values) = match values.first() {
        Some(first) if is_page(first, wanted) => ("JSON", join(values, records_in)?),
        _ => (format, values),
    };
    let numbered = |(raw, number)| record(raw, number);
    Ok(Records {
        format,
        rows: Box::new(values.into_iter().zip(1..).map(numbered)),
    })
}

fn record(raw: &RawValue, number: usize) -> Result<Record> {
    ensure!(
        raw.get().len() <= MAX_RECORD,
        "record {number} is longer than the limit of {} MiB",
        MAX_RECORD >> 20
    );
    let mut record = Record::new();
    flatten(plain::COLUMN, serde_json::from_str(raw.get())?, &mut record)?;
    Ok(record)
}

/// Whether the value is one answer of an API: it has no text itself, but wraps records that have.
fn is_page(value: &RawValue, wanted: Option<&str>) -> bool {
    let has_text = |raw: &RawValue| {
        let fields = record(raw, 1).unwrap_or_default();
        let is_text = |name| names::is_text(name, None) || names::is_text(name, wanted);
        fields
            .iter()
            .any(|(name, cell)| is_text(name) && !cell.is_empty())
    };
    !has_text(value) && records_in(value).is_ok_and(|records| records.into_iter().any(has_text))
}

/// Whether text of no known type is meant as JSON. `[Bug] It crashes` is not.
pub fn is_likely(text: &str) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{' | '['), Some('"' | '{' | ']' | '}'))
    )
}

/// The records of a whole document: its elements, those of its longest list, or itself.
fn records_in(document: &RawValue) -> Result<Vec<&RawValue>> {
    match longest_list(document, MAX_WRAPPERS)? {
        Some(list) if list.get().starts_with('[') => join_lists(elements(list)?),
        Some(only) => Ok(vec![only]),
        None => Ok(vec![document]),
    }
}

/// The records among `values`, with each list replaced by its elements.
fn join_lists(values: Vec<&RawValue>) -> Result<Vec<&RawValue>> {
    join(values, |value| {
        if value.get().starts_with('[') {
            Ok(elements(value)?)
        } else {
            Ok(vec![value])
        }
    })
}

fn join<'a>(
    values: Vec<&'a RawValue>,
    records_of: impl Fn(&'a RawValue) -> Result<Vec<&'a RawValue>>,
) -> Result<Vec<&'a RawValue>> {
    let mut records = Vec::new();
    for value in values {
        records.extend(records_of(value)?);
        ensure!(
            records.len() <= MAX_ITEMS,
            "it has more than the limit of {MAX_ITEMS} records"
        );
    }
    Ok(records)
}

fn elements(list: &RawValue) -> serde_json::Result<Vec<&RawValue>> {
    Deserializer::from_str(list.get()).deserialize_seq(Elements)
}

/// The value if it is a list, or else the longest one within `depth` objects of it.
fn longest_list(value: &RawValue, depth: usize) -> serde_json::Result<Option<&RawValue>> {
    match value.get().as_bytes()[0] {
        b'[' => Ok(Some(value)),
        b'{' if depth > 0 => {
            Deserializer::from_str(value.get()).deserialize_map(LongestList { depth })
        }
        _ => Ok(None),
    }
}

/// A nested field is the column `user.name`.
fn flatten(name: &str, value: Value, record: &mut Record) -> Result<()> {
    columns::check_limits(record.len() + 1, name)?;
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                let column = match name {
                    plain::COLUMN => key,
                    _ => format!("{name}.{key}"),
                };
                flatten(&column, value, record)?;
            }
        }
        Value::String(text) => record.push((name.to_owned(), text.replace("\r\n", "\n"))),
        Value::Number(number) => record.push((name.to_owned(), number.to_string())),
        // Google Play's API has a review's text in a list, before the developer's reply.
        Value::Array(mut list) if list.first().is_some_and(|it| it["userComment"].is_object()) => {
            flatten(name, list.swap_remove(0), record)?
        }
        Value::Null | Value::Bool(_) | Value::Array(_) => {
            record.push((name.to_owned(), String::new()))
        }
    }
    Ok(())
}

struct LongestList {
    depth: usize,
}

impl<'a> Visitor<'a> for LongestList {
    type Value = Option<&'a RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    /// An object with a text of its own and a list of tags or comments is a record, and wraps none.
    fn visit_map<A: MapAccess<'a>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let mut longest = None::<&RawValue>;
        let mut has_text = false;
        let mut are_comments = false;
        while let Some((name, value)) = fields.next_entry::<String, &RawValue>()? {
            has_text |= value.get().starts_with('"') && names::is_text(&name, None);
            // Apple's feed gives a lone review without a list around it.
            let list = match name.as_str() {
                "entry" if value.get().starts_with('{') && value.get().contains("im:rating") => {
                    Some(value)
                }
                name if SIDE_LISTS.contains(&name) => None,
                _ => longest_list(value, self.depth - 1).map_err(A::Error::custom)?,
            };
            if let Some(list) = list
                && longest.is_none_or(|longest| longest.get().len() < list.get().len())
            {
                longest = Some(list);
                are_comments = name == "comments";
            }
        }
        Ok(longest.filter(|list| !has_text || list.get().contains('{') && !are_comments))
    }
}

struct Elements;

impl<'a> Visitor<'a> for Elements {
    type Value = Vec<&'a RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of records")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut elements = Vec::new();
        while let Some(element) = list.next_element()? {
            if elements.len() == MAX_ITEMS {
                return Err(A::Error::custom(format_args!(
                    "it has more than the limit of {MAX_ITEMS} records"
                )));
            }
            elements.push(element);
        }
        Ok(elements)
    }
}
