//! Each subcommand as its request, and the printing of the answer.

use std::path::Path;

use anyhow::{Context as _, Result, bail};
use clap::CommandFactory;

use super::args::{Args, Command, ListFormat, SummaryFormat};
use super::terminal::{Terminal, complain, warn_of};
use super::words::Format;
use super::{ask, brief, dashboard, diff, guide, import, pr, print, triage, verdict};
use crate::agents::inbox::ListWorkTrees;
use crate::brief::GetBrief;
use crate::comments::act::{Act, Action, Reply};
use crate::comments::annotate::Annotate;
use crate::comments::clean::CleanWorkspace;
use crate::comments::restore::Restore;
use crate::comments::score::SetScore;
use crate::evidence::show::Show;
use crate::frontend::places::Places;
use crate::listing::list::List;
use crate::model::{Score, Side};
use crate::reading::Comparison;
use crate::reading::diff::{DiffQuery, ShowDiff};
use crate::reading::mark_places::MarkPlaces;
use crate::review::context::Context;
use crate::rounds::check::RunCheck;
use crate::rounds::history::{GetTrend, ListRounds};
use crate::rounds::prompt::GetPrompt;
use crate::rounds::prune::Prune;
use crate::rounds::reviews::{ListReviews, TakeReview};
use crate::rounds::start::Start;
use crate::rounds::summary::{GetDashboard, GetOverview};
use crate::rounds::wait::Wait;
use crate::suggestions::apply::Apply;
use crate::summary::{Export, Selection, counted, one_line};
use crate::turns::checkpoint::Checkpoint;

const CHECK_FAILED: u8 = 1;
const TIMED_OUT: u8 = 3;

/// Returns the exit code.
pub fn execute(
    command: Command,
    context: &Context,
    agent: Option<&str>,
    cwd: &Path,
    out: &mut Terminal,
) -> Result<u8> {
    let workspace = &context.workspace;
    let places = Places { workspace, cwd };
    let act = |id, action| {
        let kind = None;
        context.run(Act { id, kind, action }).map(drop)
    };
    match command {
        Command::List {
            paths,
            scope,
            filter,
            format,
        } => {
            let feedback = context.run(List {
                scope,
                under: places.under(&paths)?,
                selection: Selection::all(filter),
            })?;
            warn_of(&feedback.notes);
            match format {
                ListFormat::Text => print::comments(out, &feedback.comments),
                ListFormat::Json => out.json(&feedback.comments),
                ListFormat::Quickfix => {
                    let here = workspace.relative(cwd)?;
                    let here = here.as_ref().map_or(Path::new(""), AsRef::as_ref);
                    print::quickfix(out, &feedback.comments, here)
                }
            }
        }
        Command::Summary { format, max_bytes } => summary(context, format, max_bytes, out)?,
        Command::Diff {
            paths,
            since,
            until,
            grep,
            format,
        } => {
            let under = places.entries_under(&paths)?;
            let query = DiffQuery {
                since,
                until,
                under,
                grep,
            };
            context.run(ShowDiff {
                query,
                print: &mut |report| diff::print(out, report, format),
            })?;
        }
        Command::Brief {
            since,
            until,
            format,
        } => {
            let brief = context.run(GetBrief(Comparison { since, until }))?;
            warn_of(&brief.warnings);
            match format {
                Format::Text => brief::print(out, &brief),
                Format::Json => out.json(&brief),
            }
        }
        Command::Guide { file, timeout, .. } => match file {
            Some(file) => guide::set(out, context, &file)?,
            None => guide::ask(out, context, ask::settings(agent, timeout, cwd))?,
        },
        Command::Ask {
            about,
            message,
            timeout,
        } => {
            let id = ask::store(context, &places, about, message)?;
            ask::print_answer(out, context, id, ask::settings(agent, timeout, cwd))?;
        }
        Command::Start { base, follow } => match context.run(Start { base, follow })? {
            Some(base) if follow => {
                out.line(&format!("The review is against {base}, and follows it."))
            }
            Some(base) => out.line(&format!("The review is against {base}.")),
            None => out.line("The review has begun. Outside git it has no changeset."),
        },
        Command::Annotate {
            place,
            message,
            category,
            severity,
            old,
            ..
        } => {
            let side = if old { Side::Old } else { Side::New };
            let (path, about) = places.comment_target(place.as_deref(), side)?;
            let new = Annotate {
                path,
                about,
                text: message,
                category: Some(category),
                severity: Some(severity),
                private: context.caller.audience.sees_private(),
            };
            out.line(context.run(new)?.as_str());
        }
        Command::Score { place, score } => {
            let score = (score != "0").then(|| score.parse::<Score>()).transpose()?;
            let (path, range) = places.file_and_lines(&place)?;
            let range = range.context("a score needs lines, as in PATH:LINE")?;
            context.run(SetScore {
                path: Some(path),
                line: range.start(),
                end_line: range.end(),
                score,
            })?;
        }
        Command::Reviewed {
            places: typed,
            undo,
        } => {
            let typed = typed.iter().map(|place| places.read_place(place));
            let (places, is_read) = (typed.collect::<Result<_>>()?, !undo);
            warn_of(&context.run(MarkPlaces { places, is_read })?);
        }
        Command::Show { id, format } => match format {
            Format::Text => print::detail(out, &context.run(Show { id })?),
            Format::Json => out.json(&context.run(Show { id })?),
        },
        Command::Reply {
            id,
            message: text,
            addressed,
            changed,
        } => {
            let changed = changed.iter().map(|place| places.pointer(place));
            let changed = changed.collect::<Result<_>>()?;
            context.run(Reply {
                id,
                text,
                addressed,
                changed,
            })?;
        }
        Command::Edit {
            id,
            message: text,
            category,
            severity,
        } => {
            let action = Action::Edit {
                text,
                category,
                severity,
                private: None,
            };
            act(id, action)?;
        }
        Command::Apply { id, number } => {
            let place = context.run(Apply { id, number })?.place;
            out.line(&format!("Applied to {}.", one_line(&place)));
        }
        Command::Resolve { id } => act(id, Action::Resolve)?,
        Command::Reopen { id, message } => act(id, Action::Reopen { text: message })?,
        Command::Delete { id } => act(id, Action::Delete)?,
        Command::Restore { id } => out.line(context.run(Restore { id })?.as_str()),
        Command::Clean => {
            let removed = counted(context.run(CleanWorkspace)?, "resolved marker");
            out.line(&format!("Removed {removed}."));
        }
        Command::Submit {
            verdict,
            message,
            to,
        } => {
            verdict::submit(out, context, verdict, message, to.as_deref())?;
        }
        Command::Release { to } => verdict::release(out, context, to.as_deref())?,
        Command::Checkpoint { message } => {
            warn_of(&context.run(Checkpoint { label: message })?);
            out.line("Took a checkpoint. `diff --since turn` shows what changes from here.");
        }
        Command::Rounds { format } => match format {
            Format::Text => dashboard::trend(out, &context.run(GetTrend)?),
            Format::Json => out.json(&context.run(ListRounds)?),
        },
        Command::Reviews { take, format } => {
            if let Some(id) = take {
                context.run(TakeReview { id })?;
            }
            match format {
                Format::Text => print::reviews(out, &context.run(ListReviews)?),
                Format::Json => out.json(&context.run(ListReviews)?),
            }
        }
        Command::Inbox { format } => match format {
            Format::Text => print::inbox(out, &context.run(ListWorkTrees)?),
            Format::Json => out.json(&context.run(ListWorkTrees)?),
        },
        Command::Prune { all } => print::pruned(out, &context.run(Prune { is_all: all })?, all),
        Command::Check { fail_on, base } => {
            let check = context.run(RunCheck { fail_on, base })?;
            warn_of(&check.notes);
            print::check(out, &check);
            if check.failures() > 0 {
                return Ok(CHECK_FAILED);
            }
        }
        Command::Wait {
            after,
            timeout,
            max_bytes,
        } => {
            let wait = Wait {
                after,
                timeout,
                max_bytes,
            };
            let Some(prompt) = context.run(wait)? else {
                complain("timed out", "no round was submitted");
                return Ok(TIMED_OUT);
            };
            out.exact_line(prompt.trim_end());
        }
        Command::Import {
            file,
            changed_lines,
        } => {
            import::run(out, context, &file, cwd, changed_lines)?;
        }
        Command::Pr(command) => pr::run(command, context, out)?,
        Command::Triage(args) => context.run(triage::TriageOnCommandLine {
            args,
            agent,
            cwd,
            out,
        })?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "review-summary", &mut script);
            out.line(String::from_utf8(script)?.trim_end());
        }
        Command::Mcp | Command::Rpc { .. } | Command::Hook { .. } | Command::Run { .. } => {
            unreachable!("these are started before there is a context")
        }
    }
    Ok(0)
}

fn summary(
    context: &Context,
    format: SummaryFormat,
    max_bytes: Option<usize>,
    out: &mut Terminal,
) -> Result<()> {
    match format {
        SummaryFormat::Text | SummaryFormat::Json if max_bytes.is_some() => {
            bail!("--max-bytes needs --format prompt")
        }
        SummaryFormat::Text => {
            let (overview, trend) = context.run(GetDashboard)?;
            warn_of(&overview.notes);
            dashboard::overview(out, &overview, &trend);
        }
        SummaryFormat::Json => {
            let overview = context.run(GetOverview)?;
            warn_of(&overview.notes);
            out.json(&Export::new(&overview));
        }
        SummaryFormat::Prompt => out.exact_line(context.run(GetPrompt { max_bytes })?.trim_end()),
    }
    Ok(())
}
