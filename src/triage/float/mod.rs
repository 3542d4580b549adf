//! The requests of the triage float. One step runs at a time, and Lua asks how it is going while
//! it shows a spinner.

mod view;

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context as _, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::view::{TriageView, view};
use super::{Choice, Hints, Input, Label, TriageOps};
use crate::agents::command::AgentCommand;
use crate::agents::watch::Watch;
use crate::model::{Audience, ByteString, ItemId, RelPath, ThemeId, TriageId};
use crate::review::context::Context;
use crate::review::memory::lock;
use crate::review::request::{Effect, Files, Request};
use crate::store::TriageEntry;
use crate::triage::TriageError;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TakeStep {
    request: TriageRequest,
    agent: Option<String>,
    timeout: u64,
    lcov: Option<PathBuf>,
    /// Where a relative path to the agent starts.
    cwd: ByteString,
}

impl Request for TakeStep {
    const NAME: &'static str = "triage";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::WaitsAndWrites;
    const FILES: Files = Files::WithUnsaved;
    type Answer = Outcome;

    fn answer(self, context: &Context) -> Result<Outcome> {
        let job = Job::default();
        *lock(&context.memory.get::<Mutex<Job>>()) = job.clone();
        let timeout = Duration::from_secs(self.timeout);
        let ops = TriageOps {
            context,
            agent: AgentCommand::named(self.agent.as_deref(), self.cwd.as_path(), timeout)?,
            watch: Watch::new(job.cancelled, move |what| *lock(&job.progress) = what),
        };
        perform(&ops, self.request, self.lcov)
            .or_else(|error| untested_question(&error).ok_or(error))
    }
}

/// What the step is doing now, to show beside the spinner.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetProgress {}

impl Request for GetProgress {
    const NAME: &'static str = "triage_progress";
    type Answer = String;

    fn answer(self, context: &Context) -> Result<String> {
        Ok(lock(&latest_job(context).progress).clone())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cancel {}

impl Request for Cancel {
    const NAME: &'static str = "triage_cancel";
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        latest_job(context).cancelled.store(true, Ordering::Relaxed);
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields)]
enum TriageRequest {
    Show,
    /// `text`, if given, is from a buffer, and wins over the `file`.
    Start {
        name: String,
        file: Option<ByteString>,
        text: Option<ByteString>,
        text_column: Option<String>,
        source_column: Option<String>,
        encoding: Option<String>,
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
        id: TriageId,
    },
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "TriageOutcome")]
pub enum Outcome {
    NoTriage,
    /// The view borrows from the triage, so it is kept as its JSON.
    View(#[schemars(with = "TriageView<'static>")] serde_json::Value),
    /// Lua is to ask whether to change code that no test covers.
    Untested {
        theme: ThemeId,
        untested: Vec<RelPath>,
    },
    Prompt(String),
    Never(String),
    History(Vec<TriageEntry>),
}

/// Lets one request follow or cancel the step that another request runs.
#[derive(Clone, Default)]
struct Job {
    progress: Arc<Mutex<String>>,
    cancelled: Arc<AtomicBool>,
}

fn latest_job(context: &Context) -> Job {
    lock(&context.memory.get::<Mutex<Job>>()).clone()
}

fn untested_question(error: &anyhow::Error) -> Option<Outcome> {
    match error.downcast_ref()? {
        TriageError::Untested { theme, paths } => Some(Outcome::Untested {
            theme: *theme,
            untested: paths.clone(),
        }),
        TriageError::ThemeHeldUp { cause, .. } => untested_question(cause),
        _ => None,
    }
}

fn perform(ops: &TriageOps, request: TriageRequest, lcov: Option<PathBuf>) -> Result<Outcome> {
    let workspace = &ops.context.workspace;
    let file = |path: PathBuf| workspace.file(&workspace.root().join(path));
    let triage = match request {
        TriageRequest::Show => {
            return ops
                .current()?
                .map_or(Ok(Outcome::NoTriage), |triage| view(ops, &triage, None));
        }
        TriageRequest::Start {
            name,
            file,
            text,
            text_column,
            source_column,
            encoding,
        } => {
            let hints = Hints {
                text_column,
                source_column,
                encoding,
            };
            let path = file.as_ref().map(ByteString::as_path);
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
        TriageRequest::Prompt { theme } => return ops.prompt(theme).map(Outcome::Prompt),
        TriageRequest::Never { text } => return ops.never(&text).map(Outcome::Never),
        TriageRequest::History => return ops.history().map(Outcome::History),
        TriageRequest::Resume { id } => ops.resume(id)?,
    };
    view(ops, &triage, None)
}
