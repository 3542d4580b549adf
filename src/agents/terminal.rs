//! Whether text that is pasted into a terminal might be run, as a shell or a REPL would run it.
//!
//! An agent takes every key itself, so its terminal is in raw mode. Most shells and REPLs leave
//! line editing or CTRL-C to the terminal, which gives them away whatever they are called. The few
//! that do not, and the programs that pass keys on to another terminal, are known by name.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
        let listing = output_of(
            "ps -A -o pid= -o ppid= -o stat= -o tty= -o args=",
            &self.device,
        );
        let all = Vec::from_iter(
            listing
                .unwrap_or_default()
                .lines()
                .filter_map(Process::parse),
        );
        let readers = Vec::from_iter(all.iter().filter(|it| it.reads(&self.device)));
        let settings = output_of(r#"stty -a < "$1""#, &self.device);
        let (Some(settings), Some(last_reader)) = (settings, readers.last()) else {
            let reason = "ps and stty cannot tell what runs there, and it may be a shell.";
            return Ok(Some(Hazard::new(reason.into())));
        };

        let by_name = readers.iter().find_map(|reader| reader.hazard(&all));
        let is_cooked = has_word(&settings, "icanon") || has_word(&settings, "isig");
        let reads_lines = || {
            Hazard::new(format!(
                "{} reads lines, as a shell does.",
                last_reader.program
            ))
        };
        Ok(by_name.or_else(|| is_cooked.then(reads_lines)))
    }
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

struct Process {
    id: u32,
    parent: u32,
    device: PathBuf,
    is_foreground: bool,
    program: String,
    /// Its first argument that is not a flag, which is often a script.
    operand: Option<String>,
    /// It was given nothing to run, or `-i`.
    is_interactive: bool,
}

impl Process {
    /// One line of `ps`. `None` for a process without a terminal.
    fn parse(line: &str) -> Option<Process> {
        let words = Vec::from_iter(line.split_whitespace());
        let [id, parent, state, terminal, program, arguments @ ..] = &words[..] else {
            return None;
        };
        if terminal.contains('?') {
            return None;
        }
        let operand = arguments.iter().find(|word| !word.starts_with('-'));
        Some(Process {
            id: id.parse().ok()?,
            parent: parent.parse().ok()?,
            device: Path::new("/dev").join(terminal),
            is_foreground: state.contains('+'),
            program: plain_name(program),
            operand: operand.map(|word| plain_name(word)),
            is_interactive: operand.is_none() || arguments.contains(&"-i"),
        })
    }

    /// An agent's own tools and servers share its terminal, but read from pipes. Only Linux tells.
    fn reads(&self, device: &Path) -> bool {
        let is_terminal = |input: PathBuf| input == device || input == Path::new("/dev/tty");
        let input = || fs::read_link(format!("/proc/{}/fd/0", self.id)).ok();
        self.device == device && self.is_foreground && input().is_none_or(is_terminal)
    }

    fn hazard(&self, all: &[Process]) -> Option<Hazard> {
        let program = &self.program;
        let mut is_wrapper = false;
        for child in all.iter().filter(|it| it.parent == self.id) {
            if child.device == self.device {
                is_wrapper |= child.is_foreground;
            } else if child.is_interactive {
                // The program has made a terminal of its own, and something there waits for input.
                return Some(Hazard::relay(program));
            }
        }

        let is_shell = has_word(SHELLS, program);
        let is_interpreter = has_word(INTERPRETERS, program);
        let script = self.operand.as_ref().filter(|_| is_shell || is_interpreter);
        let name = script.unwrap_or(program);
        if has_word(RELAYS, name) {
            Some(Hazard::relay(name))
        } else if is_shell && !is_wrapper {
            Some(Hazard::new(format!("{program} is a shell.")))
        } else if has_word(REPLS, name) || (is_interpreter && self.is_interactive) {
            Some(Hazard::new(format!("{name} is a REPL.")))
        } else {
            None
        }
    }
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

/// Runs a shell command with `device` as its `$1`. The shell opens the device, since a process that
/// leads its session, as the sidecar does, would take the terminal for its own.
fn output_of(command: &str, device: &Path) -> Option<String> {
    let output = Command::new("sh")
        .args(["-c", command, "sh"])
        .arg(device)
        .output()
        .ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
