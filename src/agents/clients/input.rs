//! The JSON that a client gives a hook.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use crate::model::{Agent, Program};

const MAX_SESSION_BYTES: usize = 256;

const NOT_AN_EVENT: &str = "stdin is not a hook event";

/// The fields that every client sends. An adapter reads the rest with [`HookInput::fields`].
#[derive(Deserialize)]
pub struct HookInput {
    #[serde(rename = "hook_event_name")]
    pub name: String,
    pub cwd: Option<PathBuf>,
    #[serde(default)]
    session_id: String,
    #[serde(skip)]
    json: Vec<u8>,
}

impl HookInput {
    pub fn parse(json: Vec<u8>) -> Result<HookInput> {
        let input = serde_json::from_slice(&json).context(NOT_AN_EVENT)?;
        Ok(HookInput { json, ..input })
    }

    pub fn agent(&self, program: Program) -> Result<Agent> {
        ensure!(
            (1..=MAX_SESSION_BYTES).contains(&self.session_id.len()),
            "the event needs a session_id, of at most {MAX_SESSION_BYTES} bytes"
        );
        let session = self.session_id.clone();
        Ok(Agent { program, session })
    }

    pub(super) fn fields<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.json).context(NOT_AN_EVENT)
    }
}

/// A string of an event, which is empty if it is null. JavaScript can write half a character,
/// which no `String` may hold, so it is read as bytes.
#[derive(Default, Deserialize)]
#[serde(from = "Option<ByteBuf>")]
pub(super) struct EventText(pub String);

impl From<Option<ByteBuf>> for EventText {
    fn from(bytes: Option<ByteBuf>) -> EventText {
        EventText(String::from_utf8_lossy(&bytes.unwrap_or_default()).into())
    }
}
