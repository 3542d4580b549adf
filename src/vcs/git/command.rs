//! Running `git` in a repository so that it only reads.
//!
//! Whatever the settings say, git takes no lock, runs no hook or filter, and fetches nothing.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};
use std::{env, io, thread};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::repository::Git;

const NO_GIT: &str = "cannot run git; is it installed and on PATH?";

/// The first git that takes settings from the environment, which is how filters are turned off.
const MIN_VERSION: [u32; 2] = [2, 31];

/// What a hook or a shell may have set, which would point git at another repository or index.
const INHERITED: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
];

const READ_BUFFER_BYTES: usize = 64 << 10;

impl Git {
    pub fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        stdout_of(args, self.command(args).output().context(NO_GIT)?)
    }

    /// Runs a command that exits 1 to say "there is none".
    pub fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        let output = self.command(args).output().context(NO_GIT)?;
        if output.status.code() == Some(1) {
            return Ok(None);
        }
        let answer = stdout_of(args, output)?;
        Ok(Some(answer.trim_end().to_str_lossy().into_owned()))
    }

    /// Runs a command that reads the work tree, where `.gitattributes` could start a filter.
    pub fn run_unfiltered(&self, args: &[&str]) -> Result<Vec<u8>> {
        self.run_unfiltered_with(args, &[], &[])
    }

    /// The same, with more settings and environment variables.
    pub fn run_unfiltered_with(
        &self,
        args: &[&str],
        settings: &[(&str, &str)],
        variables: &[(&str, &OsStr)],
    ) -> Result<Vec<u8>> {
        if self.filter_settings().next().is_some() {
            self.require_min_version()?;
        }
        let mut command = self.command(args);
        // Settings that the user gave through these variables, such as `safe.directory`, stay.
        let given = env::var("GIT_CONFIG_COUNT").unwrap_or_default();
        let mut count: usize = given.parse().unwrap_or(0);
        let no_filters = self.filter_settings().map(|key| (key, ""));
        for (key, value) in no_filters.chain(settings.iter().copied()) {
            command.env(format!("GIT_CONFIG_KEY_{count}"), key);
            command.env(format!("GIT_CONFIG_VALUE_{count}"), value);
            count += 1;
        }
        command.env("GIT_CONFIG_COUNT", count.to_string());
        command.envs(variables.iter().copied());
        stdout_of(args, command.output().context(NO_GIT)?)
    }

    pub fn run_with_input(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        self.stream(args, input, |output| {
            let mut all = Vec::new();
            output.read_to_end(&mut all).map(|_| all)
        })
    }

    /// Gives a command `input`, and lets `read` take its output as it comes.
    pub fn stream<T>(
        &self,
        args: &[&str],
        input: &[u8],
        read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>,
    ) -> Result<T> {
        let mut command = self.command(args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut git = command.spawn().context(NO_GIT)?;
        let mut stdin = git.stdin.take().expect("it is piped");
        let stdout = git.stdout.take().expect("it is piped");
        // Writing has a thread of its own, or both sides could wait on a full pipe.
        let value = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            read(&mut BufReader::with_capacity(READ_BUFFER_BYTES, stdout))
        });
        stdout_of(args, git.wait_with_output()?)?;
        Ok(value?)
    }

    fn require_min_version(&self) -> Result<()> {
        // The answer is like `git version 2.39.5 (Apple Git-154)`.
        let answer = self.ask(&["version"])?.unwrap_or_default();
        let version = answer.split(' ').nth(2).unwrap_or_default();
        let numbers = version
            .split('.')
            .map_while(|part| part.parse::<u32>().ok());
        let [major, minor] = MIN_VERSION;
        ensure!(
            numbers.ge(MIN_VERSION),
            "git {version} cannot be kept from running the filters in its settings; \
             update to git {major}.{minor} or later"
        );
        Ok(())
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.arg("-C").arg(&self.root);
        git.args(["--no-optional-locks", "--literal-pathspecs"]);
        git.args(["-c", "core.fsmonitor=false"]);
        git.args(["-c", "core.hooksPath=/dev/null"]);
        git.args(args);
        git.env("GIT_NO_LAZY_FETCH", "1");
        // An older git ignores that variable and tries to fetch, so no protocol is allowed.
        git.env("GIT_ALLOW_PROTOCOL", "");
        git.stdin(Stdio::null()).stderr(Stdio::piped());
        for name in INHERITED {
            git.env_remove(name);
        }
        if self.is_apart {
            git.env("GIT_DIR", &self.folder);
            git.env("GIT_WORK_TREE", &self.root);
        }
        git
    }
}

fn stdout_of(args: &[&str], output: Output) -> Result<Vec<u8>> {
    let complaint = output.stderr.trim().as_bstr();
    ensure!(
        output.status.success(),
        "git {} failed: {complaint}",
        args[0]
    );
    Ok(output.stdout)
}
