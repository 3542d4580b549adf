//! The command line.

mod args;
mod dashboard;
mod input;
mod print;
mod terminal;
mod triage;
mod words;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{CommandFactory, Parser};

pub use terminal::complain;

use super::{mcp, rpc};
use crate::model::{LineRange, RelPath, Score, Side};
use crate::review::{Action, Feedback, MAX_IMPORT_BYTES, NewAnnotation, Session, Target};
use crate::summary::{Selection, counted};
use crate::workspace::Workspace;
use args::{Args, Command, ListFormat, SummaryFormat};
use terminal::Terminal;
use words::Format;

const CHECK_FAILED: u8 = 1;
const TIMED_OUT: u8 = 3;

pub fn run() -> Result<ExitCode> {
    let Args {
        command,
        folder,
        author,
        review,
        agent,
    } = Args::parse();
    if let Command::Rpc { log } = command {
        return rpc::serve(log.as_deref());
    }
    if let Some(folder) = folder {
        std::env::set_current_dir(&folder)
            .with_context(|| format!("cannot run in {}", folder.display()))?;
    }
    let cwd = std::env::current_dir().context("the current folder is gone")?;
    let mut session = Session::new(Workspace::holding(&cwd, &cwd)?);
    (session.author, session.review) = (author, review);

    let mut out = Terminal::stdout();
    let code = execute(command, session, agent.as_deref(), &cwd, &mut out)?;
    // `check | head` must still fail, so a closed pipe does not change a verdict.
    out.finish()
        .or_else(|error| if code == 0 { Err(error) } else { Ok(()) })?;
    Ok(code.into())
}

fn execute(
    command: Command,
    session: Session,
    agent: Option<&str>,
    cwd: &Path,
    out: &mut Terminal,
) -> Result<u8> {
    let workspace = &session.workspace;
    let relative = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|path| workspace.relative(&cwd.join(path)))
            .collect::<Result<Vec<_>>>()
    };
    match command {
        Command::List {
            paths,
            scope,
            filter,
            format,
        } => {
            let under = relative(&paths)?
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .unwrap_or_default();
            let Feedback {
                mut comments,
                notes,
                ..
            } = session.list(scope, &under)?;
            notes.iter().for_each(|note| complain("warning", note));
            Selection::all(filter).apply(&mut comments, || session.author());
            match format {
                ListFormat::Text => print::comments(out, &comments),
                ListFormat::Json => out.json(&comments),
                ListFormat::Quickfix => {
                    print::quickfix(out, &comments, cwd.strip_prefix(workspace.root())?)
                }
            }
        }
        Command::Summary {
            format: SummaryFormat::Text,
        } => {
            let (overview, trend) = session.overview_and_trend()?;
            overview
                .notes
                .iter()
                .for_each(|note| complain("warning", note));
            dashboard::overview(out, &overview, &trend);
        }
        Command::Summary {
            format: SummaryFormat::Json,
        } => out.json(&session.export(&session.overview()?)),
        Command::Summary {
            format: SummaryFormat::Prompt,
        } => out.line(session.prompt()?.trim_end()),
        Command::Start { base } => match session.start(base.as_deref())? {
            Some(base) => out.line(&format!("The review is against {base}.")),
            None => out.line("The review has begun. Outside git it has no changeset."),
        },
        Command::Annotate {
            place,
            message,
            category,
            severity,
            old,
        } => {
            let side = if old { Side::Old } else { Side::New };
            let target = match place
                .map(|place| parse_place(workspace, cwd, &place))
                .transpose()?
            {
                Some((path, Some(range))) => Target::Lines {
                    path,
                    range,
                    side,
                    quote: None,
                },
                Some(_) if old => bail!("--old needs lines, as in PATH:LINE"),
                Some((path, None)) => Target::File(path),
                None => Target::Review,
            };
            let new = NewAnnotation {
                target,
                text: message,
                category: Some(category),
                severity: Some(severity),
            };
            out.line(&session.annotate(new)?);
        }
        Command::Score { place, score } => {
            let score = (score != "0").then(|| score.parse::<Score>()).transpose()?;
            let (path, range) = parse_place(workspace, cwd, &place)?;
            session.score(
                path,
                range.context("a score needs lines, as in PATH:LINE")?,
                score,
            )?;
        }
        Command::Reviewed { paths, undo } => session.set_reviewed(&relative(&paths)?, !undo)?,
        Command::Show {
            id,
            format: Format::Text,
        } => print::detail(out, &session.show(&id)?),
        Command::Show {
            id,
            format: Format::Json,
        } => out.json(&session.show(&id)?),
        Command::Reply {
            id,
            message,
            addressed,
        } => session.act(
            &id,
            Action::Reply {
                text: message,
                addressed,
            },
        )?,
        Command::Edit {
            id,
            message,
            category,
            severity,
        } => session.act(
            &id,
            Action::Edit {
                text: message,
                category,
                severity,
            },
        )?,
        Command::Resolve { id } => session.act(&id, Action::Resolve)?,
        Command::Reopen { id } => session.act(&id, Action::Reopen)?,
        Command::Delete { id } => session.act(&id, Action::Delete)?,
        Command::Restore { id } => out.line(&session.restore(id.as_deref())?),
        Command::Clean => out.line(&format!(
            "Removed {}.",
            counted(session.clean()?, "resolved marker")
        )),
        Command::Submit { verdict, message } => out.line(&format!(
            "Round {} ended: {verdict}.",
            session.submit(verdict, message.as_deref())?.round
        )),
        Command::Rounds {
            format: Format::Text,
        } => match session.overview_and_trend() {
            Ok((_, trend)) => dashboard::trend(out, &trend),
            // The rounds that ended can be read even when the base is gone.
            Err(_) => dashboard::trend(out, &session.rounds()?),
        },
        Command::Rounds {
            format: Format::Json,
        } => out.json(&session.rounds()?),
        Command::Reviews => print::reviews(out, &session.reviews()?),
        Command::Check { fail_on, base } => {
            let check = session.check(fail_on, base.as_deref())?;
            check
                .notes
                .iter()
                .for_each(|note| complain("warning", note));
            print::check(out, &check);
            return Ok(if check.reasons.is_empty() {
                0
            } else {
                CHECK_FAILED
            });
        }
        Command::Wait { after, timeout } => match session.wait(after, timeout)? {
            Some(prompt) => out.line(prompt.trim_end()),
            None => {
                complain("timed out", "no round was submitted");
                return Ok(TIMED_OUT);
            }
        },
        Command::Import { file } => print::imported(out, &session.import(&read_export(&file)?)?),
        Command::Triage(args) => triage::run(args, agent, &session, cwd, out)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "review-summary", &mut script);
            out.line(String::from_utf8(script)?.trim_end());
        }
        Command::Mcp => mcp::serve(cwd.into(), session.author, session.review)?,
        Command::Rpc { .. } => unreachable!("it needs no workspace, so it was served already"),
    }
    Ok(0)
}

/// `PATH[:LINE[-LINE]]`. A file whose own name ends like that wins.
fn parse_place(
    workspace: &Workspace,
    cwd: &Path,
    place: &str,
) -> Result<(RelPath, Option<LineRange>)> {
    let is_lines = |(path, lines): &(&str, &str)| {
        lines.starts_with(|c: char| c.is_ascii_digit()) || cwd.join(path).is_file()
    };
    match place
        .rsplit_once(':')
        .filter(is_lines)
        .filter(|_| !cwd.join(place).exists())
    {
        Some((path, lines)) => Ok((workspace.file(&cwd.join(path))?, Some(lines.parse()?))),
        None => Ok((workspace.file(&cwd.join(place))?, None)),
    }
}

fn read_export(file: &Path) -> Result<String> {
    input::text(file, MAX_IMPORT_BYTES).with_context(|| format!("cannot import {}", file.display()))
}
