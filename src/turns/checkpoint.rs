//! `checkpoint`: a snapshot of the work tree, which starts a turn that is no agent's.

use anyhow::Result;

use super::NewTurn;
use crate::review::context::Context;
use crate::turns;

/// Returns what the snapshot left out.
pub fn checkpoint(context: &Context, label: Option<&str>) -> Result<Vec<String>> {
    let new = NewTurn {
        agent: None,
        prompt: label.unwrap_or_default(),
        continuations: 0,
    };
    Ok(Vec::from_iter(turns::start(context, &new)?))
}
