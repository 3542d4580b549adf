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
use super::{columns, plain};

pub fn records(text: &str) -> Result<Records<'_>> {
    let values = Deserializer::from_str(text)
        .into_iter::<&RawValue>()
        .take(MAX_ITEMS + 1);
    let values: Vec<_> = values
        .collect::<Result<_, _>>()
        .context("it is not valid JSON")?;
    let (format, values) = match values[..] {
        [only] => ("JSON", unwrap(only)?),
        _ => ("JSON Lines", values),
    };
    let record = |(raw, number): (&RawValue, usize)| {
        ensure!(
            raw.get().len() <= MAX_RECORD,
            "record {number} is longer than the limit of {} MiB",
            MAX_RECORD >> 20
        );
        let mut record = Record::new();
        flatten(plain::COLUMN, serde_json::from_str(raw.get())?, &mut record)?;
        Ok(record)
    };
    Ok(Records {
        format,
        rows: Box::new(values.into_iter().zip(1..).map(record)),
    })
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
fn unwrap(document: &RawValue) -> Result<Vec<&RawValue>> {
    let list = match document.get().as_bytes()[0] {
        b'[' => Some(document),
        b'{' => Deserializer::from_str(document.get()).deserialize_map(LongestList)?,
        _ => None,
    };
    Ok(list.map_or(Ok(vec![document]), |list| {
        Deserializer::from_str(list.get()).deserialize_seq(Elements)
    })?)
}

/// A nested field is the column `user.name`.
fn flatten(name: &str, value: Value, record: &mut Record) -> Result<()> {
    columns::check_limits(record.len() + 1, name)?;
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                flatten(
                    &if name == plain::COLUMN {
                        key
                    } else {
                        format!("{name}.{key}")
                    },
                    value,
                    record,
                )?;
            }
        }
        Value::String(text) => record.push((name.to_owned(), text.replace("\r\n", "\n"))),
        Value::Number(number) => record.push((name.to_owned(), number.to_string())),
        Value::Null | Value::Bool(_) | Value::Array(_) => {
            record.push((name.to_owned(), String::new()))
        }
    }
    Ok(())
}

struct LongestList;

impl<'a> Visitor<'a> for LongestList {
    type Value = Option<&'a RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    /// An object with a text of its own and a list of tags is a record, and wraps none.
    fn visit_map<A: MapAccess<'a>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (mut longest, mut has_text) = (None::<&RawValue>, false);
        while let Some((name, value)) = fields.next_entry::<String, &RawValue>()? {
            has_text |= value.get().starts_with('"') && columns::is_text(&name, None);
            if value.get().starts_with('[')
                && longest.is_none_or(|list| list.get().len() < value.get().len())
            {
                longest = Some(value);
            }
        }
        Ok(longest.filter(|list| !has_text || list.get().contains('{')))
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
