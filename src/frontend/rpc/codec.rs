//! Between our types and msgpack values.
//!
//! Both ways go through bytes, because `rmpv`'s own serde support does not name fields or variants.

use anyhow::Result;
use nvim_rs::Value;
use serde::de::DeserializeOwned;

pub fn decode<T: DeserializeOwned>(value: &Value) -> Result<T> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, value)?;
    Ok(rmp_serde::from_slice(&bytes)?)
}

pub fn encode(value: impl serde::Serialize) -> Result<Value> {
    Ok(rmpv::decode::read_value(
        &mut &rmp_serde::to_vec_named(&value)?[..],
    )?)
}
