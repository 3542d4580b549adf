//! What the system says of other processes. A process that cannot be seen counts as absent.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::model::Program;

/// The current folder of a process.
#[cfg(target_os = "linux")]
pub fn folder_of(process: u32) -> Option<PathBuf> {
    std::fs::read_link(format!("/proc/{process}/cwd")).ok()
}

#[cfg(not(target_os = "linux"))]
pub fn folder_of(process: u32) -> Option<PathBuf> {
    let fields = output_of(
        "lsof",
        &["-a", "-d", "cwd", "-Fn", "-p", &process.to_string()],
    );
    let name = fields.lines().find_map(|line| line.strip_prefix('n'));
    name.map(PathBuf::from)
}

/// The program and the arguments of a process, with spaces between them.
pub fn command_line_of(process: u32) -> String {
    output_of("ps", &["-ww", "-o", "args=", "-p", &process.to_string()])
}

/// The current folder of each process of this client that has a terminal.
pub fn folders_with_window(program: Program) -> Vec<PathBuf> {
    let listing = output_of(
        "ps",
        &["-A", "-ww", "-o", "pid=", "-o", "tty=", "-o", "args="],
    );
    let name = program.to_string();
    let is_client = |word: &&str| Path::new(word).file_stem() == Some(name.as_ref());
    let mut folders = Vec::new();
    for line in listing.lines() {
        // The client may be a script, whose name follows that of its interpreter.
        let words = Vec::from_iter(line.split_whitespace().take(4));
        if let [id, terminal, command @ ..] = &words[..]
            && !terminal.contains('?')
            && command.iter().any(is_client)
        {
            folders.extend(id.parse().ok().and_then(folder_of));
        }
    }
    folders
}

fn output_of(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output();
    output.map_or(String::new(), |it| {
        String::from_utf8_lossy(&it.stdout).into()
    })
}
