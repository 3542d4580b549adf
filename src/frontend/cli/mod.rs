//! The command line.

mod args;
mod ask;
mod brief;
mod brief_runs;
mod dashboard;
mod diff;
mod guide;
mod input;
mod pr;
mod print;
mod run;
mod terminal;
mod triage;
mod verdict;
mod words;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail, ensure};
use clap::{CommandFactory, Parser};

pub use terminal::complain;

use super::places::Places;
use super::{hook, log, mcp, rpc};
use crate::agents::inbox::ListWorkTrees;
use crate::agents::under_question::is_under_question;
use crate::brief::GetBrief;
use crate::comments::act::{Act, Action, Reply};
use crate::comments::annotate::{About, Annotate};
use crate::comments::clean::CleanWorkspace;
use crate::comments::restore::Restore;
use crate::comments::score::SetScore;
use crate::evidence::show::Show;
use crate::exchange::findings::FindingsQuery;
use crate::exchange::import::{Import, ImportText, MAX_IMPORT_BYTES};
use crate::listing::list::List;
use crate::model::{Actor, Audience, RelPath, Score, Side};
use crate::reading::Comparison;
use crate::reading::diff::{DiffQuery, ShowDiff};
use crate::reading::mark_places::MarkPlaces;
use crate::review::context::{Caller, Context};
use crate::review::other_checkouts;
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
use crate::vcs;
use crate::workspace::{self, Workspace};
use args::{Args, Command, ListFormat, SummaryFormat};
use terminal::{Terminal, warn_of};
use words::Format;

const CHECK_FAILED: u8 = 1;
const TIMED_OUT: u8 = 3;

/// The exit code for bad arguments and for a failure.
pub fn failure_code() -> ExitCode {
    const FAILED: u8 = 2;
    // An agent takes 2 from a hook as an order: to drop the user's prompt, or not to stop.
    const HOOK_FAILED: u8 = 1;
    // Arguments that do not parse may have no subcommand, as `-C $UNSET hook` has not.
    let matches = Args::command().ignore_errors(true).try_get_matches().ok();
    let is_hook = match matches.as_ref().and_then(|it| it.subcommand_name()) {
        Some(name) => name == "hook",
        None => std::env::args_os().any(|word| word == "hook"),
    };
    ExitCode::from(if is_hook { HOOK_FAILED } else { FAILED })
}

pub fn run() -> Result<ExitCode> {
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            _ = error.print();
            return Ok(failure_code());
        }
    };
    if let Command::Rpc { log, stores_of } = &args.command {
        match stores_of {
            Some(folder) => rpc::print_store_folders(folder)?,
            None => rpc::serve(log.as_deref())?,
        }
        return Ok(ExitCode::SUCCESS);
    }
    log::start(None);
    vcs::read_environment();
    if let Some(folder) = &args.folder {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot run in {}", folder.display()))?;
    }
    if let Command::Hook {
        wait,
        listen,
        timeout,
    } = args.command
    {
        let mode = match (wait, listen) {
            (true, _) => hook::Mode::Wait(timeout),
            (_, true) => hook::Mode::Listen(timeout),
            _ => hook::Mode::Record,
        };
        let folder = args.folder.map(|_| Path::new("."));
        return hook::run(args.agent.as_deref(), folder, mode);
    }
    let cwd = std::env::current_dir().context("the current folder is gone")?;
    ensure!(
        !args.private || args.command.takes_private(),
        "`{}` does not take --private",
        <&str>::from(&args.command)
    );
    let caller = Caller {
        actor: Actor::of_environment(|name| {
            std::env::var_os(name).is_some_and(|it| !it.is_empty())
        }),
        audience: if args.private {
            Audience::WithPrivate
        } else {
            Audience::Agent
        },
        is_under_question: is_under_question(),
        author: args.author,
        review: args.review,
        at: args.command.revision(),
        ..Caller::default()
    };
    if let Command::Run { words, shell } = &args.command {
        return Ok(run::run(words, *shell, &cwd, caller));
    }
    if let Command::Mcp = args.command {
        return mcp::serve(cwd, caller).map(|()| ExitCode::SUCCESS);
    }

    let _span = tracing::info_span!("cli", command = <&str>::from(&args.command)).entered();
    let mut context = Context::new(Workspace::holding(&cwd, &cwd)?, caller);
    context.on_wait = pr::say_waiting;
    let context = other_checkouts::enter(context)?;
    let mut out = Terminal::stdout();
    let code = execute(
        args.command,
        &context,
        args.agent.as_deref(),
        &cwd,
        &mut out,
    )?;
    let printed = out.finish();
    // `check | head` must still fail, so a closed pipe does not change a verdict.
    if code == 0 {
        printed?;
    }
    Ok(code.into())
}

/// Returns the exit code.
fn execute(
    command: Command,
    context: &Context,
    agent: Option<&str>,
    cwd: &Path,
    out: &mut Terminal,
) -> Result<u8> {
    let workspace = &context.workspace;
    let places = Places { workspace, cwd };
    let act = |id, action| {
        context
            .run(Act {
                id,
                kind: None,
                action,
            })
            .map(drop)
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
            ask::put(out, context, id, ask::settings(agent, timeout, cwd))?;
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
            let (path, about) = target(&places, place.as_deref(), old)?;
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
            verdict::submit(out, context, (verdict, message), to.as_deref())?;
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
            let Some(prompt) = context.run(Wait {
                after,
                timeout,
                max_bytes,
            })?
            else {
                complain("timed out", "no round was submitted");
                return Ok(TIMED_OUT);
            };
            out.exact_line(prompt.trim_end());
        }
        Command::Import {
            file,
            changed_lines,
        } => {
            let written_at = input::written_at(&file);
            let json = input::text(&file, MAX_IMPORT_BYTES)
                .with_context(|| format!("cannot import {}", file.display()))?;
            let query = FindingsQuery {
                folder: cwd,
                only_changed_lines: changed_lines,
                written_at,
            };
            let path = (!input::is_stdin(&file)).then(|| workspace::resolve(&file));
            let import = ImportText {
                text: &json,
                path: path.as_deref(),
                query,
            };
            match context.run(import)? {
                Import::Coverage(imported) => print::coverage(out, &imported),
                Import::Export(imported) => print::imported(out, &imported),
                Import::Findings(imported) => {
                    print::findings(out, &imported);
                }
            }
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
            unreachable!("`run` starts the other front ends")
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

fn target(places: &Places, place: Option<&str>, is_old: bool) -> Result<(Option<RelPath>, About)> {
    let Some(place) = place else {
        return Ok((None, About::Review));
    };
    let (path, lines) = places.file_and_lines(place)?;
    let about = match lines {
        Some(lines) => About::Lines {
            line: lines.start(),
            end_line: lines.end(),
            side: if is_old { Side::Old } else { Side::New },
            quote: None,
        },
        None if is_old => bail!("--old needs lines, as in PATH:LINE"),
        None => About::File,
    };
    Ok((Some(path), about))
}
