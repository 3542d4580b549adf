//! What differs between Linux and macOS.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use unicode_normalization::UnicodeNormalization;

/// Which spellings of a name lead to the same file. A Mac's disk ignores both differences.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct NameRules {
    pub ignores_case: bool,
    /// Whether `é` is one character, or a letter and an accent.
    pub ignores_composition: bool,
}

impl NameRules {
    /// The same for any two names of one file.
    pub fn key(self, name: &str) -> String {
        let composed = match self.ignores_composition {
            true => name.nfc().collect(),
            false => name.to_owned(),
        };
        match self.ignores_case {
            true => composed.to_lowercase(),
            false => composed,
        }
    }
}

/// A line for each process: its id, its parent's, its group's, its state, its terminal and its
/// command. BSD's `ps` takes the rest of an `-o` for a title, so each column has its own.
pub fn process_listing() -> Option<String> {
    let columns = ["pid=", "ppid=", "pgid=", "stat=", "tty=", "args="];
    let columns = columns.into_iter().flat_map(|column| ["-o", column]);
    output_of(Command::new("ps").args(["-A", "-ww"]).args(columns))
}

/// The program and the arguments of a process, with spaces between them.
pub fn command_line_of(process: u32) -> Option<String> {
    output_of(Command::new("ps").args(["-ww", "-o", "args=", "-p", &process.to_string()]))
}

/// The current folder of a process.
#[cfg(target_os = "linux")]
pub fn folder_of(process: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{process}/cwd")).ok()
}

#[cfg(not(target_os = "linux"))]
pub fn folder_of(process: u32) -> Option<PathBuf> {
    let arguments = ["-a", "-d", "cwd", "-Fn", "-p", &process.to_string()];
    let fields = output_of(Command::new("lsof").args(arguments))?;
    let name = fields.lines().find_map(|line| line.strip_prefix('n'));
    name.map(PathBuf::from)
}

/// What a process has as its input. Only Linux tells.
pub fn input_of(process: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{process}/fd/0")).ok()
}

/// What `stty -a` says of a terminal. GNU and BSD have different flags for naming one, so it is
/// the input. A shell opens it, since a process that leads its session, as the sidecar does, would
/// take the terminal for its own.
pub fn terminal_settings(device: &Path) -> Option<String> {
    let script = r#"stty -a < "$1""#;
    output_of(Command::new("sh").args(["-c", script, "sh"]).arg(device))
}

fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    output.status.success().then_some(text)
}
