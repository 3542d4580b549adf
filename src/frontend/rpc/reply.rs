//! Sending an answer to Lua.

use std::{mem, slice};

use anyhow::Result;
use nvim_rs::Value;
use nvim_rs::compat::tokio::Compat;

use crate::frontend::errors::{Frontend, explain};
use crate::model::Error;

pub type Neovim = nvim_rs::Neovim<Compat<tokio::fs::File>>;

/// Neovim turns a message into Lua values on its main loop, so a long list or map goes in parts of
/// this many items.
const ITEMS_PER_PART: usize = 200;

pub async fn send(neovim: &Neovim, id: u64, answer: Result<Value>) {
    let deliver = async |function: &str, mut args: Vec<Value>| {
        let code = format!("require('review-summary.sidecar.calls').{function}(...)");
        args.insert(0, id.into());
        if let Err(error) = neovim.exec_lua(&code, args).await {
            tracing::error!("Neovim did not take an answer: {error}");
        }
    };
    let mut value = match answer {
        Ok(value) => value,
        Err(error) => {
            let mut failure = vec![explain(&error, Frontend::Neovim).into()];
            failure.extend(Error::of(&error).map(|error| error.kind().into()));
            return deliver("fail", failure).await;
        }
    };
    for (keys, part) in take_parts(&mut value, &[]) {
        deliver("extend", vec![keys.into(), part]).await;
    }
    let unless_nil = (!value.is_nil()).then_some(value);
    deliver("finish", Vec::from_iter(unless_nil)).await;
}

/// Empties each long list and map that `keys` and further keys lead to. Gives their items in parts,
/// each with the keys that lead to its place.
fn take_parts(value: &mut Value, keys: &[Value]) -> Vec<(Vec<Value>, Value)> {
    let mut parts = Vec::new();
    match value {
        Value::Array(items) if items.len() > ITEMS_PER_PART => {
            let mut items = mem::take(items).into_iter();
            while items.len() > 0 {
                let part = Value::Array(items.by_ref().take(ITEMS_PER_PART).collect());
                parts.push((keys.to_vec(), part));
            }
        }
        Value::Map(fields) if fields.len() > ITEMS_PER_PART => {
            let mut fields = mem::take(fields).into_iter();
            while fields.len() > 0 {
                let part = Value::Map(fields.by_ref().take(ITEMS_PER_PART).collect());
                parts.push((keys.to_vec(), part));
            }
        }
        Value::Map(fields) => {
            for (key, field) in fields {
                parts.extend(take_parts(field, &[keys, slice::from_ref(key)].concat()));
            }
        }
        Value::Array(items) => {
            // Lua counts from 1.
            for (item, index) in items.iter_mut().zip(1u64..) {
                parts.extend(take_parts(
                    item,
                    &[keys, &[Value::from(index)][..]].concat(),
                ));
            }
        }
        _ => {}
    }
    parts
}
