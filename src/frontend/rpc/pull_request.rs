//! The methods about a pull request. They wait for the network, so they stay out of the queue of
//! writes, where they would hold up every comment that is saved meanwhile.

use std::time::Duration;

use anyhow::Result;
use nvim_rs::Value;
use serde::{Deserialize, Serialize};

use super::call::{Call, Method};
use super::codec::encode;
use crate::exchange::pull_request::PushOptions;
use crate::model::CommentId;

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "pr_pull" => pull,
        "pr_preview" => preview,
        "pr_push" => push,
        "withheld" => |call| encode(call.session()?.withheld()?),
        "admit" => admit,
        _ => return None,
    })
}

fn pull(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        number: Option<u32>,
    }
    #[derive(Serialize)]
    struct Answer {
        sentence: String,
        withheld: usize,
        notes: Vec<String>,
    }
    let Params { number } = call.params()?;
    let pulled = call.session_on_disk()?.pr_pull(number, &log_wait)?;
    encode(Answer {
        sentence: pulled.sentence(),
        withheld: pulled.withheld,
        notes: pulled.notes,
    })
}

fn preview(call: &Call) -> Result<Value> {
    encode(
        call.session_on_disk()?
            .pr_preview(&options(call)?, &log_wait)?,
    )
}

fn push(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        digest: String,
    }
    let Params { digest } = call.params()?;
    encode(
        call.session_on_disk()?
            .pr_push(&options(call)?, &digest, &log_wait)?,
    )
}

fn admit(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        id: CommentId,
        digest: String,
    }
    let Params { id, digest } = call.params()?;
    encode(call.session()?.admit(&id, &digest)?)
}

fn options(call: &Call) -> Result<PushOptions> {
    #[derive(Deserialize)]
    struct Params {
        picked: Vec<CommentId>,
    }
    let Params { picked } = call.params()?;
    Ok(PushOptions {
        picked,
        may_approve: true,
        is_dry_run: false,
    })
}

fn log_wait(wait: Duration) {
    tracing::info!("waiting {} s for GitHub's rate limit", wait.as_secs());
}
