//! `review-summary triage`.

mod args;
mod text;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

pub use args::Args;

use super::input;
use super::terminal::{BOLD, DIM, PLAIN, Terminal, cell, complain};
use super::words::Format;
use crate::review::Session;
use crate::triage::{Agent, Desk, Hints, Input, Label, MAX_ANSWER, RULES, ThemeId, Triage, Watch};
use args::Command;

pub fn run(
    args: Args,
    agent: Option<&str>,
    session: &Session,
    cwd: &Path,
    out: &mut Terminal,
) -> Result<()> {
    let agent = Agent::named(agent, cwd, Duration::from_secs(args.timeout))?;
    let progress = |what: String| {
        _ = io::stderr()
            .is_terminal()
            .then(|| complain("working", &what))
    };
    let desk = Desk {
        session,
        agent,
        watch: Watch::new(Arc::default(), progress),
    };
    let files = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|path| session.workspace().file(&cwd.join(path)))
            .collect::<Result<Vec<_>>>()
    };

    match args.command {
        Command::Start {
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
            step(
                out,
                desk.start(
                    input,
                    &Hints {
                        text_column,
                        source_column,
                        encoding,
                    },
                )?,
            );
        }
        Command::Show {
            format: Format::Text,
        } => step(out, desk.show()?),
        Command::Show {
            format: Format::Json,
        } => out.json(&desk.show()?.report()),
        Command::Clarify { text } => step(out, desk.clarify(&text)?),
        Command::Confirm => step(out, desk.confirm()?),
        Command::Merge { themes } => step(out, desk.merge(&themes)?),
        Command::Split { theme, items } => step(out, desk.split(theme, &items)?),
        Command::Label {
            theme,
            title,
            category,
            severity,
            advance,
            hold,
        } => {
            let advance = (advance || hold).then_some(advance);
            step(
                out,
                desk.label(
                    theme,
                    Label {
                        title,
                        category,
                        severity,
                        advance,
                    },
                )?,
            );
        }
        Command::Approve { themes, lcov } => {
            step(out, desk.approve(&themes, lcov.map(|file| cwd.join(file)))?)
        }
        Command::Files { theme, add, drop } => about(
            out,
            desk.files(theme, &files(&add)?, &files(&drop)?)?,
            theme,
        ),
        Command::Propose => step(out, desk.propose()?),
        Command::Choose { choices } => step(out, desk.choose(&choices)?),
        Command::Apply { allow_untested } => {
            let (triage, theme) = desk.apply(allow_untested)?;
            about(out, triage, theme);
        }
        Command::Prompt => out.line(desk.prompt()?.trim_end()),
        Command::Answer {
            file,
            allow_untested,
        } => match desk.answer(&read_answer(&file)?, allow_untested)? {
            (triage, Some(theme)) => about(out, triage, theme),
            (triage, None) => step(out, triage),
        },
        Command::Never { text } => out.line(&format!("Saved in {RULES}: {}", desk.never(&text)?)),
        Command::History => {
            let rows = desk.history()?.into_iter();
            let rows = rows.map(|it| {
                vec![
                    cell(BOLD, it.id),
                    cell(DIM, it.updated_at),
                    cell(PLAIN, it.summary),
                ]
            });
            out.table("", &rows.collect::<Vec<_>>());
        }
        Command::Resume { id } => step(out, desk.resume(id)?),
    }
    Ok(())
}

fn step(out: &mut Terminal, triage: Triage) {
    print(out, &text::step(&triage.report()));
}

/// One theme's files or, once it is applied, what it answers.
fn about(out: &mut Terminal, triage: Triage, theme: ThemeId) {
    let report = triage.report();
    for theme in report.themes.iter().filter(|it| it.id == theme) {
        let body = if theme.applied {
            text::applied(theme, &report)
        } else {
            text::files(theme)
        };
        print(out, &format!("{body}\n\n{}", text::next(&report)));
    }
}

/// What is not indented is a heading.
fn print(out: &mut Terminal, text: &str) {
    text.lines()
        .for_each(|line| out.styled(&[(if line.starts_with(' ') { PLAIN } else { BOLD }, line)]));
}

fn read_answer(file: &Path) -> Result<String> {
    input::text(file, MAX_ANSWER as u64).with_context(|| cannot_read(file))
}

fn cannot_read(file: &Path) -> String {
    format!("cannot read {}", file.display())
}
