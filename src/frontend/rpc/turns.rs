//! The methods about turns, and about the agents that wait for a verdict.

use std::os::unix::ffi::OsStringExt;

use anyhow::Result;
use nvim_rs::Value;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::call::{Call, Method};
use super::codec::encode;
use super::location::Location;
use crate::model::{HoldId, Program, TurnId, Verdict};
use crate::turns::Turn;
use crate::turns::holds::Waiting;

pub fn read(name: &str) -> Option<Method> {
    Some(match name {
        "agents" => agents,
        "unsent_on_plan" => unsent_on_plan,
        _ => return None,
    })
}

pub fn write(name: &str) -> Option<Method> {
    Some(match name {
        "checkpoint" => checkpoint,
        "release" => release,
        "submit_plan" => submit_plan,
        _ => return None,
    })
}

/// The parameter that names one hook's wait.
#[derive(Deserialize)]
struct To {
    to: HoldId,
}

#[derive(Serialize)]
struct ShownWaiting {
    id: HoldId,
    program: Program,
    /// The program, and enough of the session to tell it from another.
    name: String,
    label: Option<String>,
    turn: Option<TurnId>,
    plan: Option<ShownPlan>,
}

#[derive(Serialize)]
struct ShownPlan {
    file: ByteBuf,
    version: u32,
    earlier_text: Option<String>,
}

/// What the agents of the call's work tree have done, and which of them wait.
fn agents(call: &Call) -> Result<Value> {
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        turns: Vec<Turn>,
        waiting: Vec<ShownWaiting>,
        /// The call's workspace is a plan's copy.
        is_plan: bool,
    }
    let session = call.session_on_disk()?;
    let waiting = session.waiting()?.into_iter();
    encode(Answer {
        location: call.location(&session),
        turns: session.turns()?,
        waiting: waiting.map(ShownWaiting::from).collect(),
        is_plan: session.workspace().plan().is_some(),
    })
}

fn unsent_on_plan(call: &Call) -> Result<Value> {
    let To { to } = call.params()?;
    encode(call.session_on_disk()?.unsent_on_plan(&to)?)
}

/// A checkpoint is of the disk, which is what an agent changes.
fn checkpoint(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        label: Option<String>,
    }
    let Params { label } = call.params()?;
    encode(call.session_on_disk()?.checkpoint(label.as_deref())?)
}

fn release(call: &Call) -> Result<Value> {
    let To { to } = call.params()?;
    encode(call.session_on_disk()?.release(&to)?)
}

fn submit_plan(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        to: HoldId,
        verdict: Verdict,
        message: Option<String>,
    }
    let params: Params = call.params()?;
    let session = call.session_on_disk()?;
    encode(session.submit_plan(&params.to, params.verdict, params.message.as_deref())?)
}

impl From<Waiting> for ShownWaiting {
    fn from(waiting: Waiting) -> ShownWaiting {
        ShownWaiting {
            id: waiting.id,
            program: waiting.agent.program,
            name: waiting.agent.to_string(),
            label: waiting.label,
            turn: waiting.turn,
            plan: waiting.plan.map(|plan| ShownPlan {
                file: plan.file.into_os_string().into_vec().into(),
                version: plan.version,
                earlier_text: plan.earlier_text,
            }),
        }
    }
}
