//! Sending an answer to Lua.

use anyhow::Result;
use nvim_rs::Value;
use nvim_rs::compat::tokio::Compat;

use crate::frontend::errors::{Frontend, explain};
use crate::model::Error;

pub type Neovim = nvim_rs::Neovim<Compat<tokio::fs::File>>;

/// Neovim turns a message into Lua values on its main loop, so a long list goes in parts of this
/// many items.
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
        Ok(value) => without_nils(value),
        Err(error) => {
            let mut failure = vec![explain(&error, Frontend::Neovim).into()];
            failure.extend(Error::of(&error).map(|error| error.kind().into()));
            return deliver("fail", failure).await;
        }
    };
    if let Value::Map(fields) = &mut value {
        for (key, field) in fields {
            let Value::Array(items) = field else { continue };
            if items.len() > ITEMS_PER_PART {
                for part in std::mem::take(items).chunks(ITEMS_PER_PART) {
                    deliver("extend", vec![key.clone(), part.to_vec().into()]).await;
                }
            }
        }
    }
    let unless_nil = (!value.is_nil()).then_some(value);
    deliver("finish", Vec::from_iter(unless_nil)).await;
}

/// A nil field would arrive as `vim.NIL`, which is truthy.
fn without_nils(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_nils).collect(),
        Value::Map(fields) => Value::Map(
            fields
                .into_iter()
                .filter(|(_, field)| !field.is_nil())
                .map(|(key, field)| (key, without_nils(field)))
                .collect(),
        ),
        other => other,
    }
}
