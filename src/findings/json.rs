//! Reading a large JSON text in parts, so that memory grows with one part and not with the whole.
//!
//! A `Value` can take a hundred times the room of its text.

use std::fmt;

use anyhow::{Result, anyhow, ensure};
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// How many results a report may have, counting those that are left out.
pub const MAX_ENTRIES: usize = 200_000;

/// How many values one result, or one tool's rules, may be made of.
const MAX_VALUES: usize = 500_000;

/// A list whose entries are not decoded yet.
#[derive(Default)]
pub struct Entries<'a>(pub Vec<&'a RawValue>);

pub fn decode<'a, T: Deserialize<'a>>(part: &'a RawValue) -> Result<T> {
    serde_json::from_str(part.get()).map_err(|error| {
        // The position counts from the start of the part, so it would mislead.
        let position = format!(" at line {} column {}", error.line(), error.column());
        anyhow!(error.to_string().replace(&position, ""))
    })
}

/// The part as a tree, or null if there is none.
pub fn tree(part: Option<&RawValue>) -> Result<Value> {
    let Some(part) = part else {
        return Ok(Value::Null);
    };
    let starts_of_values = memchr::memchr3_iter(b',', b'[', b'{', part.get().as_bytes());
    ensure!(
        starts_of_values.count() <= MAX_VALUES,
        "it is over the limit of {MAX_VALUES} values"
    );
    decode(part)
}

impl<'de: 'a, 'a> Deserialize<'de> for Entries<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Entries::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(entry) = list.next_element()? {
            if self.0.len() == MAX_ENTRIES {
                let message = format!("a list is over the limit of {MAX_ENTRIES} entries");
                return Err(A::Error::custom(message));
            }
            self.0.push(entry);
        }
        Ok(self)
    }
}
