//! What differs between Linux and macOS.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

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

/// A process that has a terminal.
pub struct Process {
    pub id: u32,
    pub parent: u32,
    pub leads_group: bool,
    pub is_foreground: bool,
    /// Such as `/dev/pts/3`.
    pub terminal: PathBuf,
    /// In whole seconds.
    pub age: Duration,
    pub program: String,
    /// Split at every space, since `ps` shows no quotes.
    pub arguments: Vec<String>,
}

impl Process {
    /// Empty if `ps` fails.
    pub fn all() -> Vec<Process> {
        // BSD's `ps` takes the rest of an `-o` for a title, so each column has its own.
        let columns = ["pid=", "ppid=", "pgid=", "stat=", "tty=", "etime=", "args="];
        let columns = columns.into_iter().flat_map(|column| ["-o", column]);
        let listing = output_of(Command::new("ps").args(["-A", "-ww"]).args(columns));
        Vec::from_iter(
            listing
                .unwrap_or_default()
                .lines()
                .filter_map(Process::parse),
        )
    }

    /// One line of `ps`. `None` for a process without a terminal.
    pub fn parse(line: &str) -> Option<Process> {
        let words = Vec::from_iter(line.split_whitespace());
        let [id, parent, group, state, terminal, age, command @ ..] = &words[..] else {
            return None;
        };
        if terminal.contains('?') {
            return None;
        }
        let (program, arguments) = command.split_first()?;
        Some(Process {
            id: id.parse().ok()?,
            parent: parent.parse().ok()?,
            leads_group: id == group,
            is_foreground: state.contains('+'),
            terminal: Path::new("/dev").join(terminal),
            age: parse_age(age).unwrap_or_default(),
            program: program.to_string(),
            arguments: Vec::from_iter(arguments.iter().map(|word| word.to_string())),
        })
    }
}

/// Reads `[[DAYS-]HOURS:]MINUTES:SECONDS`.
fn parse_age(text: &str) -> Option<Duration> {
    let mut seconds = 0;
    for (count, unit) in text.rsplit([':', '-']).zip([1, 60, 60 * 60, 24 * 60 * 60]) {
        seconds += u64::from(count.parse::<u32>().ok()?) * unit;
    }
    Some(Duration::from_secs(seconds))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_age_may_have_hours_and_days() {
        let seconds = |text| parse_age(text).unwrap().as_secs();
        let ages = ["00:07", "01:02:03", "2-00:00:01"].map(seconds);
        assert_eq!(ages, [7, 3723, 172_801]);
    }
}
