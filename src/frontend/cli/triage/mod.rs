//! `review-summary triage`.

mod args;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};

pub use args::TriageArgs;

use super::input;
use super::terminal::{BOLD, DIM, PLAIN, Terminal, cell, say_working};
use super::words::Format;
use crate::agents::command::{AgentCommand, MAX_ANSWER};
use crate::agents::watch::Watch;
use crate::model::ThemeId;
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Request};
use crate::triage::{Hints, Input, Label, RULES, Report, ThemeReport, Triage, TriageOps};
use args::TriageCommand;

pub struct TriageOnCommandLine<'a> {
    pub args: TriageArgs,
    pub agent: Option<&'a str>,
    pub cwd: &'a Path,
    pub out: &'a mut Terminal,
}

impl Request for TriageOnCommandLine<'_> {
    const NAME: &'static str = "triage";
    const ALLOWED: Allowed = Allowed::Anyone;
    const EFFECT: Effect = Effect::WaitsAndWrites;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        run(self.args, self.agent, context, self.cwd, self.out)
    }
}

fn run(
    args: TriageArgs,
    agent: Option<&str>,
    context: &Context,
    cwd: &Path,
    out: &mut Terminal,
) -> Result<()> {
    let agent = AgentCommand::named(agent, cwd, Duration::from_secs(args.timeout))?;
    let ops = TriageOps {
        context,
        agent,
        watch: Watch::new(Arc::default(), |step| say_working(&step)),
    };
    let files = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|path| context.workspace.file(&cwd.join(path)))
            .collect::<Result<Vec<_>>>()
    };

    match args.command {
        TriageCommand::Start {
            file,
            text_column,
            source_column,
            encoding,
        } => {
            let path = (!input::is_stdin(&file)).then(|| cwd.join(&file));
            let name = if path.is_some() {
                file.to_string_lossy()
            } else {
                "stdin".into()
            };
            let content = &mut input::open(&file).with_context(|| cannot_read(&file))?;
            let input = Input {
                path: path.as_deref(),
                name: &name,
                content,
            };
            let hints = Hints {
                text_column,
                source_column,
                encoding,
            };
            step(out, ops.start(input, &hints)?);
        }
        TriageCommand::Show {
            format: Format::Text,
        } => step(out, ops.show()?),
        TriageCommand::Show {
            format: Format::Json,
        } => out.json(&ops.show()?.report()),
        TriageCommand::Clarify { text } => step(out, ops.clarify(&text)?),
        TriageCommand::Confirm => step(out, ops.confirm()?),
        TriageCommand::Merge { themes } => step(out, ops.merge(&themes)?),
        TriageCommand::Split { theme, items } => step(out, ops.split(theme, &items)?),
        TriageCommand::Label {
            theme,
            title,
            category,
            severity,
            advance,
            hold,
        } => {
            let label = Label {
                title,
                category,
                severity,
                advance: (advance || hold).then_some(advance),
            };
            step(out, ops.label(theme, label)?);
        }
        TriageCommand::Approve { themes, lcov } => {
            step(out, ops.approve(&themes, lcov.map(|file| cwd.join(file)))?)
        }
        TriageCommand::Files { theme, add, drop } => {
            let triage = ops.files(theme, &files(&add)?, &files(&drop)?)?;
            about(out, triage, theme, |theme, _| text::files(theme))
        }
        TriageCommand::Propose { themes } => step(out, ops.propose(&themes)?),
        TriageCommand::Skip { theme } => step(out, ops.skip(theme)?),
        TriageCommand::Choose { choices } => step(out, ops.choose(&choices)?),
        TriageCommand::Apply { allow_untested } => {
            let (triage, theme) = ops.apply(allow_untested)?;
            about(out, triage, theme, text::approved);
        }
        TriageCommand::Prompt { theme } => out.line(ops.prompt(theme)?.trim_end()),
        TriageCommand::Answer {
            file,
            allow_untested,
        } => match ops.answer(&read_answer(&file)?, allow_untested)? {
            (triage, Some(theme)) => about(out, triage, theme, text::approved),
            (triage, None) => step(out, triage),
        },
        TriageCommand::Never { text } => {
            out.line(&format!("Saved in {RULES}: {}", ops.never(&text)?))
        }
        TriageCommand::History => {
            let rows = ops.history()?.into_iter();
            let rows = rows.map(|it| {
                vec![
                    cell(BOLD, it.id),
                    cell(DIM, it.updated_at),
                    cell(PLAIN, it.summary),
                ]
            });
            out.table("", &rows.collect::<Vec<_>>());
        }
        TriageCommand::Resume { id } => step(out, ops.resume(id)?),
    }
    Ok(())
}

fn step(out: &mut Terminal, triage: Triage) {
    print(out, &text::step(&triage.report()));
}

/// Prints one theme, and what comes next.
fn about(
    out: &mut Terminal,
    triage: Triage,
    theme: ThemeId,
    describe: fn(&ThemeReport, &Report) -> String,
) {
    let report = triage.report();
    for theme in report.themes.iter().filter(|it| it.id == theme) {
        let body = describe(theme, &report);
        print(out, &format!("{body}\n\n{}", text::next(&report)));
    }
}

/// What is not indented is a heading.
fn print(out: &mut Terminal, text: &str) {
    for line in text.lines() {
        let style = if line.starts_with(' ') { PLAIN } else { BOLD };
        out.styled(&[(style, line)]);
    }
}

fn read_answer(file: &Path) -> Result<String> {
    input::text(file, MAX_ANSWER as u64).with_context(|| cannot_read(file))
}

fn cannot_read(file: &Path) -> String {
    format!("cannot read {}", file.display())
}
