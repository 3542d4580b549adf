//! The methods of the triage float. One job runs at a time; Lua asks how it is going while it shows a spinner.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use nvim_rs::Value;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::call::{Call, as_path, lock};
use super::triage_job::TriageJob;
use super::{Method, encode};
use crate::triage::{
    Agent, Choice, Desk, Hints, Input, Item, ItemId, Label, Reading, StepName, ThemeId,
    ThemeReport, Triage, Untested, Watch, WrongEncoding, excerpt,
};

/// The float is for reading, not for scrolling through thousands. `triage show` has everything.
const MAX_THEMES: usize = 500;
const MAX_ITEMS_OF_THEME: usize = 50;
const MAX_ITEMS_ANSWERED: usize = 1000;

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "triage" => triage,
        "triage_progress" => |call| encode(lock(&call.job().progress).clone()),
        "triage_cancel" => |call| encode(call.job().cancelled.swap(true, Ordering::Relaxed)),
        _ => return None,
    })
}

#[derive(Deserialize)]
struct Params {
    request: Request,
    agent: Option<String>,
    timeout: u64,
    lcov: Option<PathBuf>,
    /// Where a relative path to the agent starts.
    cwd: ByteBuf,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Request {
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
    Approve,
    Add {
        theme: ThemeId,
        path: PathBuf,
    },
    Drop {
        theme: ThemeId,
        path: PathBuf,
    },
    Propose,
    Choose {
        choices: Vec<Choice>,
    },
    Apply {
        allow_untested: bool,
    },
    Prompt,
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

#[derive(Serialize)]
struct View<'a> {
    root: &'a Path,
    has_agent: bool,
    step: StepName,
    draft: bool,
    question: Option<&'a str>,
    reading: &'a Reading,
    item_count: usize,
    sample: Vec<Item>,
    themes: Vec<ThemeView<'a>>,
    theme_count: usize,
    /// The theme that this very call applied.
    applied: Option<ThemeId>,
}

#[derive(Serialize)]
struct ThemeView<'a> {
    #[serde(flatten)]
    theme: ThemeReport<'a>,
    item_count: usize,
    said: Vec<Item>,
}

fn triage(call: &Call) -> Result<Value> {
    let (
        Params {
            request,
            agent,
            timeout,
            lcov,
            cwd,
        },
        session,
    ) = (call.params()?, call.session()?);
    let job = TriageJob::default();
    *call.job() = job.clone();
    let TriageJob {
        progress,
        cancelled,
    } = job;
    let agent = Agent::named(
        agent.as_deref(),
        as_path(&cwd),
        Duration::from_secs(timeout),
    )?;
    let desk = Desk {
        session: &session,
        agent,
        watch: Watch::new(cancelled, move |what| *lock(&progress) = what),
    };
    // This refusal is a question for the user.
    let question = |error: Error| encode(error.downcast::<Untested>()?);
    perform(&desk, request, lcov).or_else(question)
}

fn perform(desk: &Desk, request: Request, lcov: Option<PathBuf>) -> Result<Value> {
    let workspace = desk.session.workspace();
    let file = |path: PathBuf| workspace.file(&workspace.root().join(path));
    let triage = match request {
        Request::Show => {
            return desk
                .current()?
                .map_or(Ok(Value::Nil), |triage| view(desk, &triage, None));
        }
        Request::Start {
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
            desk.start(
                Input {
                    path,
                    name: &name,
                    content: &mut content,
                },
                &hints,
            )
            .map_err(|error| in_editor_terms(error, &name))?
        }
        Request::Clarify { text } => desk.clarify(&text)?,
        Request::Confirm => desk.confirm()?,
        Request::Merge { themes } => desk.merge(&themes)?,
        Request::Split { theme, items } => desk.split(theme, &items)?,
        Request::Label { theme, label } => desk.label(theme, label)?,
        Request::Approve => desk.approve(
            &[],
            lcov.map(|path| workspace.root().join(path))
                .filter(|path| path.exists()),
        )?,
        Request::Add { theme, path } => desk.files(theme, &[file(path)?], &[])?,
        Request::Drop { theme, path } => desk.files(theme, &[], &[file(path)?])?,
        Request::Propose => desk.propose()?,
        Request::Choose { choices } => desk.choose(&choices)?,
        Request::Apply { allow_untested } => {
            let (triage, theme) = desk.apply(allow_untested)?;
            return view(desk, &triage, Some(theme));
        }
        Request::Answer {
            text,
            allow_untested,
        } => {
            let (triage, theme) = desk.answer(&text, allow_untested)?;
            return view(desk, &triage, theme);
        }
        Request::Prompt => return encode(desk.prompt()?),
        Request::Never { text } => return encode(desk.never(&text)?),
        Request::History => return encode(desk.history()?),
        Request::Resume { id } => desk.resume(id)?,
    };
    view(desk, &triage, None)
}

/// Neovim has no `--encoding`: it decodes the file itself.
fn in_editor_terms(error: Error, name: &str) -> Error {
    let Some(WrongEncoding(fault)) = error.downcast_ref() else {
        return error;
    };
    anyhow!(
        "cannot read {name}: {fault}; open it in its encoding, as with :edit ++enc=cp1252, and use :ReviewSummary triage %"
    )
}

fn view(desk: &Desk, triage: &Triage, applied: Option<ThemeId>) -> Result<Value> {
    let mut report = triage.report();
    let (theme_count, themes) = (report.themes.len(), std::mem::take(&mut report.themes));
    let short = |item: &Item| Item {
        id: item.id,
        text: excerpt(&item.text, 400),
        source: item.source.clone(),
    };
    let themes = themes.into_iter().take(MAX_THEMES).map(|mut theme| {
        let (items, limit) = (
            std::mem::take(&mut theme.items),
            if theme.applied {
                MAX_ITEMS_ANSWERED
            } else {
                MAX_ITEMS_OF_THEME
            },
        );
        let said = items
            .iter()
            .take(limit)
            .map(|&id| short(report.item(id)))
            .collect();
        ThemeView {
            theme,
            item_count: items.len(),
            said,
        }
    });
    encode(View {
        root: desk.session.workspace().root(),
        has_agent: desk.agent.is_some(),
        step: report.step,
        draft: report.draft,
        question: report.question,
        reading: report.reading,
        item_count: report.items.len(),
        sample: report.items.iter().take(5).map(short).collect(),
        themes: themes.collect(),
        theme_count,
        applied,
    })
}
