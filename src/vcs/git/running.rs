//! A `git` process that has been started, and the ways to take its answer.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};
use std::thread;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

const NO_GIT: &str = "cannot run git; is it installed and on PATH?";

const READ_BUFFER_BYTES: usize = 64 << 10;

pub struct Running {
    subcommand: String,
    process: Child,
}

impl Running {
    pub fn start(subcommand: &str, mut command: Command) -> Result<Running> {
        command.stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(Running {
            subcommand: subcommand.into(),
            process: command.spawn().context(NO_GIT)?,
        })
    }

    /// All that it prints, given no input.
    pub fn output(self) -> Result<Vec<u8>> {
        stdout_of(&self.subcommand, self.process.wait_with_output()?)
    }

    /// The same, for a command that exits 1 to say "there is none".
    pub fn output_unless_none(self) -> Result<Option<Vec<u8>>> {
        let output = self.process.wait_with_output()?;
        if output.status.code() == Some(1) {
            return Ok(None);
        }
        stdout_of(&self.subcommand, output).map(Some)
    }

    /// Gives it `input`, and lets `read` take its output as it comes.
    pub fn stream<T>(
        mut self,
        input: &[u8],
        read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>,
    ) -> Result<T> {
        let mut stdin = self.process.stdin.take().expect("it is piped");
        let stdout = self.process.stdout.take().expect("it is piped");
        // Writing has a thread of its own, or both sides could wait on a full pipe.
        let value = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            read(&mut BufReader::with_capacity(READ_BUFFER_BYTES, stdout))
        });
        self.output()?;
        Ok(value?)
    }

    /// Ends it wherever it is, which does no harm, since it only reads.
    pub fn abandon(mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn stdout_of(subcommand: &str, output: Output) -> Result<Vec<u8>> {
    let complaint = output.stderr.trim().as_bstr();
    ensure!(
        output.status.success(),
        "git {subcommand} failed: {complaint}"
    );
    Ok(output.stdout)
}
