//! Between our types and msgpack values.
//!
//! `rmpv`'s own serde support does not name fields or variants, so each way has a step between.

use anyhow::Result;
use nvim_rs::Value;
use rmp::Marker;
use rmp::decode::{read_array_len, read_map_len, read_marker};
use rmpv::decode::read_value;
use serde::de::DeserializeOwned;

/// Goes through a JSON value, since a msgpack reader for every request is slow to compile. A
/// string that is not UTF-8 becomes a list of bytes, which a `ByteString` takes.
pub fn decode<T: DeserializeOwned>(value: &Value) -> Result<T> {
    Ok(serde_json::from_value(serde_json::to_value(value)?)?)
}

pub fn encode(value: impl serde::Serialize) -> Result<Value> {
    read_without_nils(&mut &rmp_serde::to_vec_named(&value)?[..])
}

/// A nil field would arrive as `vim.NIL`, which is truthy. Half the fields of a long list are nil,
/// so they are left out before they take any memory.
fn read_without_nils(bytes: &mut &[u8]) -> Result<Value> {
    Ok(match read_marker(&mut &**bytes) {
        Ok(Marker::FixArray(_) | Marker::Array16 | Marker::Array32) => {
            let items = (0..read_array_len(bytes)?).map(|_| read_without_nils(bytes));
            Value::Array(items.collect::<Result<_>>()?)
        }
        Ok(Marker::FixMap(_) | Marker::Map16 | Marker::Map32) => {
            let mut fields = Vec::new();
            for _ in 0..read_map_len(bytes)? {
                let (key, field) = (read_value(bytes)?, read_without_nils(bytes)?);
                if !field.is_nil() {
                    fields.push((key, field));
                }
            }
            fields.shrink_to_fit();
            Value::Map(fields)
        }
        _ => read_value(bytes)?,
    })
}
