//! Whether text that is pasted into a terminal might be run, as a shell or a REPL would run it.
//!
//! An agent takes every key itself, so its terminal is in raw mode. Most shells and REPLs leave
//! line editing or CTRL-C to the terminal, which gives them away whatever they are called. The few
//! that do not, and the programs that pass keys on to another terminal, are known by name.

use std::path::{Path, PathBuf};

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::platform::{self, Process};
use crate::review::context::Context;
use crate::review::request::Request;

const SHELLS: &str = "\
    sh ash bash rbash dash zsh ksh mksh oksh csh tcsh yash fish nu elvish xonsh pwsh \
    powershell osh ysh murex ion rc busybox cmd";
/// These run a script, which may be an agent, or else are a REPL.
const INTERPRETERS: &str = "\
    node nodejs deno bun python pypy ruby perl php lua luajit";
const REPLS: &str = "\
    repl ipython bpython ptpython jupyter jupyter-console ts-node tsx irb pry psysh julia r \
    radian ghci ghc iex erl beam.smp jshell scala clj evcxr utop sqlite duckdb psql pgcli \
    mysql mycli litecli mongosh redis-cli gdb lldb";
const RELAYS: &str = "\
    ssh autossh mosh mosh-client et telnet nc ncat socat sudo doas su run machinectl \
    systemd-run docker podman nerdctl kubectl oc lxc incus adb wsl session-manager-plugin tmux \
    screen zellij dtach abduco script expect rlwrap asciinema minicom picocom vi vim nvim \
    emacs";

/// The answer is `None` if the program in the terminal behaves as an agent does.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindPasteHazard {
    /// Such as `/dev/pts/3`.
    device: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub struct Hazard {
    /// A sentence for the user.
    reason: String,
    /// The program passes keys on, and what takes them cannot be seen.
    is_relay: bool,
}

impl Request for FindPasteHazard {
    const NAME: &str = "paste_hazard";
    type Answer = Option<Hazard>;

    fn answer(self, _: &Context) -> Result<Option<Hazard>> {
        let settings = platform::terminal_settings(&self.device);
        Ok(find_hazard(
            &self.device,
            &Process::all(),
            settings.as_deref(),
            platform::input_of,
        ))
    }
}

fn find_hazard(
    device: &Path,
    all: &[Process],
    settings: Option<&str>,
    input_of: fn(u32) -> Option<PathBuf>,
) -> Option<Hazard> {
    let readers = Vec::from_iter(all.iter().filter(|it| reads(it, device, input_of)));
    let (Some(settings), Some(last_reader)) = (settings, readers.last()) else {
        let reason = "ps and stty cannot tell what runs there, and it may be a shell.";
        return Some(Hazard::new(reason.into()));
    };

    let by_name = readers.iter().find_map(|reader| hazard_of(reader, all));
    let is_cooked = has_word(settings, "icanon") || has_word(settings, "isig");
    let program = plain_name(&last_reader.program);
    let reads_lines = || format!("{program} reads lines, as a shell does.");
    by_name.or_else(|| is_cooked.then(reads_lines).map(Hazard::new))
}

impl Hazard {
    fn new(reason: String) -> Hazard {
        Hazard {
            reason,
            is_relay: false,
        }
    }

    fn relay(name: &str) -> Hazard {
        Hazard {
            reason: format!("{name} passes keys on, perhaps to a shell."),
            is_relay: true,
        }
    }
}

/// An agent's own tools and servers share its terminal, but read from pipes.
fn reads(process: &Process, device: &Path, input_of: fn(u32) -> Option<PathBuf>) -> bool {
    if process.terminal != device || !process.is_foreground {
        return false;
    }
    match input_of(process.id) {
        Some(input) => input == device || input == Path::new("/dev/tty"),
        // A shell that reads a terminal makes a process group of its own, for job control.
        None => process.leads_group || !has_word(SHELLS, &plain_name(&process.program)),
    }
}

fn hazard_of(process: &Process, all: &[Process]) -> Option<Hazard> {
    let program = &plain_name(&process.program);
    let mut is_wrapper = false;
    for child in all.iter().filter(|it| it.parent == process.id) {
        if child.terminal == process.terminal {
            is_wrapper |= child.is_foreground;
        } else if is_interactive(child) {
            // The program has made a terminal of its own, and something there waits for input.
            return Some(Hazard::relay(program));
        }
    }

    let is_shell = has_word(SHELLS, program);
    let is_interpreter = has_word(INTERPRETERS, program);
    let script = operand_of(process).filter(|_| is_shell || is_interpreter);
    let name = script.as_ref().unwrap_or(program);
    if has_word(RELAYS, name) {
        Some(Hazard::relay(name))
    } else if is_shell && !is_wrapper {
        Some(Hazard::new(format!("{program} is a shell.")))
    } else if has_word(REPLS, name) || (is_interpreter && is_interactive(process)) {
        Some(Hazard::new(format!("{name} is a REPL.")))
    } else {
        None
    }
}

/// The first argument that is not a flag, which is often a script.
fn operand_of(process: &Process) -> Option<String> {
    let operand = process.arguments.iter().find(|word| !word.starts_with('-'));
    operand.map(|word| plain_name(word))
}

/// Whether it was given nothing to run, or `-i`.
fn is_interactive(process: &Process) -> bool {
    operand_of(process).is_none() || process.arguments.iter().any(|word| word == "-i")
}

/// A program's name without its folder, its version, or the dash of a login shell.
fn plain_name(word: &str) -> String {
    let name = word.rsplit('/').next().unwrap_or(word).to_lowercase();
    let name = name.trim_start_matches('-').trim_end_matches(".exe");
    name.trim_end_matches(|c: char| c.is_ascii_digit() || ".:-".contains(c))
        .to_owned()
}

fn has_word(text: &str, word: &str) -> bool {
    text.split_whitespace().any(|it| it == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RAW: &str = "lflags: -icanon -isig -iexten -echo echoe -echok echoke";
    const COOKED: &str = "lflags: icanon isig iexten echo echoe -echok echoke";

    /// With what macOS's `ps` and `stty` print, and no `/proc`.
    fn on_a_mac(foreground: &str, settings: &str) -> Option<String> {
        let listing = format!(
            "    1     0     1 Ss   ??       2-03:00:00 /sbin/launchd
               500   400   500 Ss   ttys003       05:10 -zsh
             {foreground}"
        );
        let device = Path::new("/dev/ttys003");
        let all = Vec::from_iter(listing.lines().filter_map(Process::parse));
        find_hazard(device, &all, Some(settings), |_| None).map(|it| it.reason)
    }

    #[test]
    fn an_agents_own_shells_are_no_hazard_without_proc() {
        let agent = "600 500 600 S+ ttys003 01:00 claude
                     601 600 600 S+ ttys003 01:00 /bin/zsh -l
                     602 600 600 S+ ttys003 01:00 /bin/bash -c sleep 100";
        assert_eq!(on_a_mac(agent, RAW), None);
        assert!(on_a_mac(agent, COOKED).unwrap().contains("reads lines"));
    }

    #[test]
    fn a_shell_that_an_agent_hands_its_terminal_to_is_a_hazard_without_proc() {
        let handed_over = "600 500 600 S  ttys003 01:00 claude
                           601 600 601 S+ ttys003 01:00 /opt/homebrew/bin/fish";
        assert_eq!(on_a_mac(handed_over, RAW).unwrap(), "fish is a shell.");
    }
}
