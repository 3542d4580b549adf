//! A command that runs only if this process dies in the middle of some writes.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// A shell that waits for two lines on its stdin: one when the writes begin, and one when this value
/// is dropped. If its stdin closes between the two, the shell runs its script.
pub struct IfKilled(Child);

impl IfKilled {
    /// `script` has the `arguments` as `$1` and so on.
    pub fn run(script: &str, arguments: &[&OsStr]) -> io::Result<IfKilled> {
        let script =
            format!("trap '' HUP INT TERM; read -r _ || exit; read -r _ && exit; {script}");
        let shell = Command::new("/bin/sh")
            .args(["-c", &script, "sh"])
            .args(arguments)
            // A signal to our whole process group must not reach the shell.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut waiting = IfKilled(shell);
        waiting.send_line()?;
        Ok(waiting)
    }

    fn send_line(&mut self) -> io::Result<()> {
        writeln!(self.0.stdin.as_mut().expect("its stdin is a pipe"))
    }
}

impl Drop for IfKilled {
    fn drop(&mut self) {
        _ = self.send_line();
        _ = self.0.wait();
    }
}
