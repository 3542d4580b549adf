//! `review-summary run`. It runs the command and exits with the command's status, even if the run
//! cannot be recorded.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::Result;

use super::terminal::complain;
use crate::model::{Actor, Error};
use crate::review::context::{Caller, Context};
use crate::runs::process;
use crate::runs::record::{BeginRun, EndRun, NOT_RECORDED};
use crate::workspace::Workspace;

/// The exit statuses that a shell gives in the same cases.
const CANNOT_RUN: i32 = 126;
const NOT_FOUND: i32 = 127;
const KILLED_BY_SIGNAL: i32 = 128;

/// With `is_script`, the words are a line for the user's shell.
pub fn run(words: &[OsString], is_script: bool, cwd: &Path, caller: Caller) -> ExitCode {
    let (command, text) = command_of(words, is_script);
    let ticket = &format!("{:016x}", fastrand::u64(..));
    let is_agent = caller.actor != Actor::Reviewer;
    let begin = || -> Result<Context> {
        let context = Context::new(Workspace::holding(cwd, cwd)?, caller);
        context.run(BeginRun {
            ticket,
            command: &text,
            folder: cwd.into(),
        })?;
        Ok(context)
    };
    let begun = begin();

    let program = command.get_program().display().to_string();
    let (code, signal, is_own_failure, output) = match process::run(command) {
        Ok(finished) => {
            let signal = finished.status.signal();
            let code = finished.status.code();
            let code = code.unwrap_or(KILLED_BY_SIGNAL + signal.unwrap_or(0));
            (code, signal, !finished.lost_its_reader, finished.output)
        }
        Err(error) => {
            let message = format!("cannot run {program}: {error}");
            complain("error", &message);
            let is_missing = error.kind() == ErrorKind::NotFound;
            let code = if is_missing { NOT_FOUND } else { CANNOT_RUN };
            (code, None, true, message)
        }
    };

    let end = EndRun {
        ticket,
        command: &text,
        status: (code == 0 || is_own_failure).then_some(code),
        output: &output,
    };
    match begun.and_then(|context| context.run(end)) {
        Ok(()) => {}
        // A warning could make the agent ask to leave its sandbox. Its hook looks for this line.
        Err(error) if is_agent && matches!(error.downcast_ref(), Some(Error::StoreReadOnly(_))) => {
            let reason =
                "from this sandbox, and is left to the plugin's hooks; do nothing about it";
            complain("note", &format!("{NOT_RECORDED} {reason}"));
        }
        Err(error) => complain("warning", &format!("{NOT_RECORDED}: {error:#}")),
    }
    if let Some(signal) = signal {
        // A shell stops its script only if the command died of the interrupt.
        _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    ExitCode::from(code as u8)
}

/// The command, and its text as a shell would take it.
fn command_of(words: &[OsString], is_script: bool) -> (Command, String) {
    let texts = Vec::from_iter(words.iter().map(|word| word.to_string_lossy()));
    if is_script {
        let shell = std::env::var_os("SHELL").filter(|it| !it.is_empty());
        let mut command = Command::new(shell.unwrap_or("sh".into()));
        command.arg("-c").arg(texts.join(" "));
        return (command, texts.join(" "));
    }
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    (command, shell_words::join(texts))
}
