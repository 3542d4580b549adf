//! `summary --format prompt`: the review as an agent is given it. The words are in `summary/`.

use anyhow::{Result, ensure};

use crate::listing::overview;
use crate::model::{Audience, Verdict};
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Allowed, Request};
use crate::summary::{self, Answering};
use crate::workspace::resolve;

pub struct GetPrompt {
    pub max_bytes: Option<usize>,
}

impl Request for GetPrompt {
    const NAME: &'static str = "prompt";
    const ALLOWED: Allowed = Allowed::Anyone;
    const AUDIENCE: Audience = Audience::WithPrivate;
    type Answer = String;

    fn answer(self, context: &Context) -> Result<String> {
        prompt(context, self.max_bytes)
    }
}

/// The prompt is whole unless `max_bytes` is given.
pub fn prompt(context: &Context, max_bytes: Option<usize>) -> Result<String> {
    ensure!(
        context.caller.audience != Audience::Reviewer,
        "a prompt cannot be made from what only the reviewer may see"
    );
    let answering = answering(context)?;
    let overview = overview::overview(&current::open(context)?)?;
    Ok(match max_bytes {
        Some(max_bytes) => summary::prompt_within(&overview, &answering, max_bytes)?,
        None => summary::prompt(&overview, &answering),
    })
}

pub fn pointer_to_prompt(context: &Context, verdict: Verdict) -> Result<String> {
    Ok(summary::pointer_to_prompt(&answering(context)?, verdict))
}

fn answering(context: &Context) -> Result<Answering<'_>> {
    const NAME: &str = "review-summary";
    // An agent's allow rules go by the name, so the path is given only where it is needed.
    let binary = std::env::current_exe()?;
    let is_on_path = which::which(NAME).is_ok_and(|found| resolve(&found) == resolve(&binary));
    Ok(Answering {
        binary: if is_on_path { NAME.into() } else { binary },
        root: context.workspace.root(),
        review: context.caller.review,
    })
}
