//! The turns of this work tree.

use anyhow::Result;

use crate::review::context::Context;
use crate::review::turns::{self, Turn};

/// Newest first.
pub fn turns(context: &Context) -> Result<Vec<Turn>> {
    match context.store()? {
        Some(store) => turns::list(store, &context.workspace.worktree()),
        None => Ok(Vec::new()),
    }
}
