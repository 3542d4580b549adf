//! The command line: parsing it, finding out who calls, and starting the command or the front end.

mod args;
mod ask;
mod brief;
mod brief_runs;
mod commands;
mod dashboard;
mod diff;
mod examples;
mod guide;
mod import;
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

use anyhow::{Context as _, Result, ensure};
use clap::{CommandFactory, Parser};

pub use terminal::complain;

use super::{hook, log, mcp, rpc};
use crate::agents::under_question::is_under_question;
use crate::model::{Actor, Audience};
use crate::review::context::{Caller, Context};
use crate::review::other_checkouts;
use crate::vcs;
use crate::workspace::Workspace;
use args::{Args, Command};
use terminal::Terminal;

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
    let agent = args.agent.as_deref();
    let code = commands::execute(args.command, &context, agent, &cwd, &mut out)?;
    let printed = out.finish();
    // `check | head` must still fail, so a closed pipe does not change a verdict.
    if code == 0 {
        printed?;
    }
    Ok(code.into())
}
