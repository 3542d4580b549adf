//! Running `git` in a repository so that it only reads.
//!
//! Whatever the settings say, git takes no lock, runs no hook or filter, and fetches nothing.

use std::env;
use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Result, ensure};
use bstr::ByteSlice;

use super::repository::Git;
use super::running::Running;

/// The first git that takes settings from the environment, which is how filters are turned off.
const MIN_VERSION: [u32; 2] = [2, 31];

/// What a hook or a shell may have set, which would point git at another repository or index, or
/// change what a path in a command means.
const INHERITED: [&str; 9] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    // With this, `git config` would list one file's settings, and hide the filters and the hooks.
    "GIT_CONFIG",
];

impl Git {
    pub fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        self.start(args)?.output()
    }

    /// Runs a command that exits 1 to say "there is none".
    pub fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        let answer = self.start(args)?.output_unless_none()?;
        Ok(answer.map(|answer| answer.trim_end().to_str_lossy().into_owned()))
    }

    /// Starts a command that reads the work tree, where `.gitattributes` could start a filter, or
    /// that writes an index, which could start a hook. It gets these further settings and
    /// environment variables.
    pub fn start_unfiltered(
        &self,
        args: &[&str],
        settings: &[(&str, &str)],
        variables: &[(&str, &OsStr)],
    ) -> Result<Running> {
        if self.filter_settings().next().is_some() {
            self.require_min_version()?;
        }
        let mut command = self.command(args);
        // This is how git passes on `-c`. It outranks all other settings, and its last word counts.
        let mut parameters = env::var_os("GIT_CONFIG_PARAMETERS").unwrap_or_default();
        let no_filters = self.filter_settings().map(|key| (key, ""));
        // `core.hooksPath` has no bearing on the hooks that settings define, as of git 2.54.
        let switches = self.hook_switches();
        let no_hooks = switches.iter().map(|key| (key.as_str(), "false"));
        for (key, value) in no_filters.chain(no_hooks).chain(settings.iter().copied()) {
            let [key, value] = [key, value].map(|it| it.replace('\'', r"'\''"));
            let space = if parameters.is_empty() { "" } else { " " };
            parameters.push(format!("{space}'{key}'='{value}'"));
        }
        command.env("GIT_CONFIG_PARAMETERS", parameters);
        command.envs(variables.iter().copied());
        Running::start(args[0], command)
    }

    pub fn run_with_input(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        self.start(args)?.stream(input, |output| {
            let mut all = Vec::new();
            output.read_to_end(&mut all).map(|_| all)
        })
    }

    pub fn start(&self, args: &[&str]) -> Result<Running> {
        Running::start(args[0], self.command(args))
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
        // The system would search PATH by trying to run each candidate, which is far slower.
        let mut git = Command::new(which::which("git").unwrap_or_else(|_| "git".into()));
        git.arg("-C").arg(&self.root);
        git.args(["--no-optional-locks", "--literal-pathspecs"]);
        // A replacement is never pushed, so it would hide what really gets merged.
        git.arg("--no-replace-objects");
        git.args(["-c", "core.fsmonitor=false"]);
        // With less, git takes a file of the same size and date for unchanged.
        git.args(["-c", "core.checkStat=default", "-c", "core.trustctime=true"]);
        git.args(["-c", "core.hooksPath=/dev/null"]);
        git.args(["-c", "i18n.logOutputEncoding=UTF-8"]);
        git.args(args);
        git.env("GIT_NO_LAZY_FETCH", "1");
        // An older git ignores that variable and tries to fetch, so no protocol is allowed.
        git.env("GIT_ALLOW_PROTOCOL", "");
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
