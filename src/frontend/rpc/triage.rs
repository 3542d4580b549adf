//! The methods of the triage float. One job runs at a time; Lua asks how it is going while it shows
//! a spinner.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result};
use nvim_rs::Value;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::call::{Call, Method, as_path, lock};
use super::codec::encode;
use super::triage_job::TriageJob;
use super::triage_view::view;
use crate::model::{Error, RelPath};
use crate::triage::{Agent, Choice, Hints, Input, ItemId, Label, ThemeId, TriageOps, Watch};

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "triage" => triage,
        "triage_progress" => |call| encode(lock(&call.job().progress).clone()),
        "triage_cancel" => |call| encode(call.job().cancelled.swap(true, Ordering::Relaxed)),
        _ => return None,
    })
}

#[derive(Deserialize)]
struct TriageParams {
    request: TriageRequest,
    agent: Option<String>,
    timeout: u64,
    lcov: Option<PathBuf>,
    /// Where a relative path to the agent starts.
    cwd: ByteBuf,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum TriageRequest {
    Show,
    /// `text`, if given, is from a buffer, and wins over the `file`.
    Start {
        name: String,
        file: Option<ByteBuf>,
        text: Option<ByteBuf>,
        #[serde(flatten)]
        hints: Hints,
    },
    Clarify {
        text: String,
    },
    Confirm,
    Merge {
        themes: Vec<ThemeId>,
    },
    Split {
        theme: ThemeId,
        items: Vec<ItemId>,
    },
    Label {
        theme: ThemeId,
        label: Label,
    },
    Approve {
        #[serde(default)]
        themes: Vec<ThemeId>,
    },
    Add {
        theme: ThemeId,
        path: PathBuf,
    },
    Drop {
        theme: ThemeId,
        path: PathBuf,
    },
    Propose {
        #[serde(default)]
        themes: Vec<ThemeId>,
    },
    Skip {
        theme: ThemeId,
    },
    Choose {
        choices: Vec<Choice>,
    },
    Apply {
        allow_untested: bool,
    },
    Prompt {
        theme: Option<ThemeId>,
    },
    Answer {
        text: String,
        allow_untested: bool,
    },
    Never {
        text: String,
    },
    History,
    Resume {
        id: u32,
    },
}

/// The answer that makes Lua ask whether to change code that no test covers.
#[derive(Serialize)]
struct UntestedQuestion<'a> {
    theme: ThemeId,
    untested: &'a [RelPath],
}

fn triage(call: &Call) -> Result<Value> {
    let params: TriageParams = call.params()?;
    let session = call.session()?;
    let job = TriageJob::default();
    *call.job() = job.clone();
    let timeout = Duration::from_secs(params.timeout);
    let ops = TriageOps {
        session: &session,
        agent: Agent::named(params.agent.as_deref(), as_path(&params.cwd), timeout)?,
        watch: Watch::new(job.cancelled, move |what| *lock(&job.progress) = what),
    };
    perform(&ops, params.request, params.lcov).or_else(|error| match untested_question(&error) {
        Some(question) => encode(question),
        None => Err(error),
    })
}

fn untested_question(error: &anyhow::Error) -> Option<UntestedQuestion<'_>> {
    match Error::of(error)? {
        Error::Untested { theme, paths } => Some(UntestedQuestion {
            theme: *theme,
            untested: paths,
        }),
        Error::ThemeHeldUp { cause, .. } => untested_question(cause),
        _ => None,
    }
}

fn perform(ops: &TriageOps, request: TriageRequest, lcov: Option<PathBuf>) -> Result<Value> {
    let workspace = ops.session.workspace();
    let file = |path: PathBuf| workspace.file(&workspace.root().join(path));
    let triage = match request {
        TriageRequest::Show => {
            return ops
                .current()?
                .map_or(Ok(Value::Nil), |triage| view(ops, &triage, None));
        }
        TriageRequest::Start {
            name,
            file,
            text,
            hints,
        } => {
            let path = file.as_ref().map(|file| as_path(file));
            let mut content: Box<dyn Read> = match (&text, path) {
                (Some(text), _) => Box::new(&text[..]),
                (None, path) => Box::new(
                    File::open(path.context("no file")?)
                        .with_context(|| format!("cannot read {name}"))?,
                ),
            };
            ops.start(
                Input {
                    path,
                    name: &name,
                    content: &mut content,
                },
                &hints,
            )?
        }
        TriageRequest::Clarify { text } => ops.clarify(&text)?,
        TriageRequest::Confirm => ops.confirm()?,
        TriageRequest::Merge { themes } => ops.merge(&themes)?,
        TriageRequest::Split { theme, items } => ops.split(theme, &items)?,
        TriageRequest::Label { theme, label } => ops.label(theme, label)?,
        TriageRequest::Approve { themes } => ops.approve(
            &themes,
            lcov.map(|path| workspace.root().join(path))
                .filter(|path| path.exists()),
        )?,
        TriageRequest::Add { theme, path } => ops.files(theme, &[file(path)?], &[])?,
        TriageRequest::Drop { theme, path } => ops.files(theme, &[], &[file(path)?])?,
        TriageRequest::Propose { themes } => ops.propose(&themes)?,
        TriageRequest::Skip { theme } => ops.skip(theme)?,
        TriageRequest::Choose { choices } => ops.choose(&choices)?,
        TriageRequest::Apply { allow_untested } => {
            let (triage, theme) = ops.apply(allow_untested)?;
            return view(ops, &triage, Some(theme));
        }
        TriageRequest::Answer {
            text,
            allow_untested,
        } => {
            let (triage, theme) = ops.answer(&text, allow_untested)?;
            return view(ops, &triage, theme);
        }
        TriageRequest::Prompt { theme } => return encode(ops.prompt(theme)?),
        TriageRequest::Never { text } => return encode(ops.never(&text)?),
        TriageRequest::History => return encode(ops.history()?),
        TriageRequest::Resume { id } => ops.resume(id)?,
    };
    view(ops, &triage, None)
}
