//! What Neovim needs to start a run.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{ByteString, spelled_out};
use crate::review::context::Context;
use crate::review::request::Request;
use crate::summary::printable;

/// A longer command cannot be read whole in the question that offers it, so it is not offered.
const MAX_OFFERED_BYTES: usize = 400;
const MAX_OFFERED_LINES: usize = 5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetLastRun {}

#[derive(Serialize, JsonSchema)]
pub struct RunOffer {
    root: ByteString,
    last: Option<OfferedRun>,
}

#[derive(Serialize, JsonSchema)]
struct OfferedRun {
    command: String,
    /// The command, with each character that cannot be seen spelled out.
    shown: String,
    folder: ByteString,
    /// `None` for the reviewer's own.
    agent: Option<String>,
}

impl Request for GetLastRun {
    const NAME: &'static str = "last_run";
    type Answer = RunOffer;

    fn answer(self, context: &Context) -> Result<RunOffer> {
        let root = context.workspace.root();
        let runs = match context.store()? {
            Some(store) => store.runs(&context.workspace.worktree())?,
            None => Vec::new(),
        };
        let mut offers = runs.into_iter().map(|run| OfferedRun {
            shown: spelled_out(&printable(&run.command)).into(),
            command: run.command,
            folder: run.folder.map_or(root.into(), |it| root.join(it)).into(),
            agent: run.agent,
        });
        let fits = |offer: &OfferedRun| {
            offer.shown.len() <= MAX_OFFERED_BYTES
                && offer.shown.lines().count() <= MAX_OFFERED_LINES
        };
        Ok(RunOffer {
            root: root.to_owned().into(),
            last: offers.find(fits),
        })
    }
}
