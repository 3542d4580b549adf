//! The commits and the turns of the work under review.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::review::context::Context;
use crate::review::current;
use crate::review::request::Request;
use crate::turns::{self, Turn};
use crate::vcs::Commit;

/// A branch that has more is shown by its newest.
const MAX_COMMITS: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetHistory {}

/// Each list has the newest first.
#[derive(Serialize, JsonSchema)]
pub struct History {
    commits: Vec<Commit>,
    turns: Vec<Turn>,
}

impl Request for GetHistory {
    const NAME: &'static str = "history";
    type Answer = History;

    fn answer(self, context: &Context) -> Result<History> {
        // A turn is read in its own work tree, which a commit of another branch has led away from.
        let is_elsewhere = context.workspace.is_reached_from_another();
        Ok(History {
            commits: commits(context)?,
            turns: if is_elsewhere {
                Vec::new()
            } else {
                turns::list(context)?
            },
        })
    }
}

/// Those since the base, newest first.
fn commits(context: &Context) -> Result<Vec<Commit>> {
    let review = current::open(context)?;
    let (Some((vcs, checkout)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(Vec::new());
    };
    match &checkout.commit {
        Some(head) => vcs.commits_between(&base.commit, head, MAX_COMMITS),
        None => Ok(Vec::new()),
    }
}
