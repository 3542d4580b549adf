//! `summary --format prompt`: the review as an agent is given it. The words are in `summary/`.

use anyhow::Result;

use crate::review::context::Context;
use crate::review::{current, overview};
use crate::summary::{self, Answering};

pub fn prompt(context: &Context) -> Result<String> {
    let answering = Answering {
        binary: &std::env::current_exe()?,
        root: context.workspace.root(),
    };
    let overview = overview::overview(&current::open(context)?)?;
    Ok(summary::prompt(&overview, &answering))
}
