//! The user's agent, as a function from a prompt to its answer.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::codex_servers;
use super::under_question::put_under_question;
use super::watch::Watch;
use crate::model::Actor;
use crate::summary::one_line;

/// In seconds.
pub const DEFAULT_TIMEOUT: u64 = 600;
pub const MAX_ANSWER: usize = 8 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Each reads its prompt from stdin, prints only its answer, and has no tool that writes.
const PRESETS: [(&str, &str); 3] = [
    // `--tools ""` leaves the tools of MCP servers, which `--strict-mcp-config` takes away.
    (
        "claude",
        r#"claude --print --tools "" --strict-mcp-config --no-session-persistence"#,
    ),
    ("codex", CODEX_WITH_NO_TOOLS),
    ("opencode", OPENCODE_WITH_NO_TOOLS),
];

/// Its sandbox stops writes, but not reads. `codex_servers` turns off the user's MCP servers.
const CODEX_WITH_NO_TOOLS: &str = concat!(
    "codex exec --sandbox read-only --skip-git-repo-check --ephemeral ",
    "-c features.shell_tool=false -c features.view_image=false -c web_search=disabled ",
    "-c features.plugins=false -c features.apps=false -c features.hooks=false -",
);

/// OpenCode is given an agent of our own, since an agent's permissions win over the user's global
/// ones. Sharing is turned off, or the feedback and the source could be published.
pub const OPENCODE_WITH_NO_TOOLS: &str = concat!(
    r#"env 'OPENCODE_CONFIG_CONTENT={"share":"disabled","agent":{"review-summary":"#,
    r#"{"mode":"primary","permission":{"*":"deny"}}}}' "#,
    "opencode run --agent review-summary",
);

#[derive(Debug)]
pub struct AgentCommand {
    /// The preset's name, or else the program's.
    pub name: String,
    program: PathBuf,
    arguments: Vec<String>,
    /// Where the agent runs. By default that is an empty folder.
    folder: Option<PathBuf>,
    is_under_question: bool,
    is_codex_preset: bool,
    timeout: Duration,
}

impl AgentCommand {
    /// The agent that the user named, or else set in `REVIEW_SUMMARY_AGENT`: a preset, or a command
    /// line that is split as a shell would but never given to one. A relative path to a program
    /// starts at `folder`.
    pub fn named(
        command: Option<&str>,
        folder: &Path,
        timeout: Duration,
    ) -> Result<Option<AgentCommand>> {
        let command = command
            .map(String::from)
            .or_else(|| std::env::var("REVIEW_SUMMARY_AGENT").ok())
            .unwrap_or_default();
        let preset = PRESETS.iter().find(|(name, _)| *name == command.trim());
        let line = preset.map_or(command.as_str(), |(_, line)| line);
        let mut words = shell_words::split(line)
            .context("cannot read the agent's command")?
            .into_iter();
        let Some(program) = words.next() else {
            return Ok(None);
        };
        let file_name = program.rsplit('/').next().unwrap_or_default();
        let name = preset.map_or(file_name, |(name, _)| name).to_owned();
        let program = if program.contains('/') {
            folder.join(program)
        } else {
            program.into()
        };
        Ok(Some(AgentCommand {
            name,
            program,
            arguments: words.collect(),
            folder: None,
            is_under_question: false,
            is_codex_preset: line == CODEX_WITH_NO_TOOLS,
            timeout,
        }))
    }

    /// A command line of our own, which runs in `folder`.
    pub fn in_folder(
        name: String,
        line: &str,
        folder: &Path,
        timeout: Duration,
    ) -> Result<AgentCommand> {
        let command = AgentCommand::named(Some(line), folder, timeout)?;
        Ok(AgentCommand {
            name,
            folder: Some(folder.into()),
            ..command.context("the command line is empty")?
        })
    }

    /// Nothing that the agent starts can then write to a review.
    pub fn under_question(self) -> AgentCommand {
        AgentCommand {
            is_under_question: true,
            ..self
        }
    }

    pub fn run(&self, prompt: &str, watch: &Watch) -> Result<String> {
        let mut arguments = self.arguments.clone();
        if self.is_codex_preset && codex_servers::may_be_configured() {
            let listing = self.answer(&codex_servers::LIST.map(String::from), "", watch);
            let setting = listing.and_then(|listing| codex_servers::all_off(&listing));
            let setting = setting.context("cannot ask Codex for the MCP servers to turn off")?;
            // The last argument stands for the prompt.
            let last = arguments.len() - 1;
            arguments.splice(last..last, ["-c".into(), setting]);
        }
        self.answer(&arguments, prompt, watch)
    }

    fn answer(&self, arguments: &[String], prompt: &str, watch: &Watch) -> Result<String> {
        let (status, answer, errors) = self.execute(arguments, prompt, watch)?;
        if !status.success() {
            let last_words = errors
                .lines()
                .rev()
                .chain(answer.lines().rev())
                .find(|line| !line.trim().is_empty());
            let last_words = one_line(last_words.unwrap_or("it said nothing"));
            bail!("the agent failed ({status}): {last_words:.300}");
        }
        Ok(answer)
    }

    /// Runs the agent, and gives its status, stdout and stderr. The streams are files, so neither
    /// side can block the other.
    fn execute(
        &self,
        arguments: &[String],
        prompt: &str,
        watch: &Watch,
    ) -> Result<(ExitStatus, String, String)> {
        let empty_folder = tempfile::tempdir()?;
        let folder = self.folder.as_deref().unwrap_or(empty_folder.path());
        let mut input = tempfile::tempfile()?;
        let output = tempfile::tempfile()?;
        let errors = tempfile::tempfile()?;
        input.write_all(prompt.as_bytes())?;
        input.rewind()?;

        let mut command = Command::new(&self.program);
        command
            .args(arguments)
            .current_dir(folder)
            .env("PWD", folder)
            .envs(Actor::agent_environment())
            .stdin(input)
            .stdout(output.try_clone()?)
            .stderr(errors.try_clone()?);
        let sign = self
            .is_under_question
            .then(|| put_under_question(&mut command));
        let _sign = sign.transpose()?;
        let group = ProcessGroup::spawn(&mut command)
            .with_context(|| format!("cannot start the agent {}", self.program.display()))?;
        let status = self.wait(group, [&output, &errors], watch)?;
        Ok((status, contents(output)?, contents(errors)?))
    }

    fn wait(
        &self,
        mut group: ProcessGroup,
        streams: [&File; 2],
        watch: &Watch,
    ) -> Result<ExitStatus> {
        let started = Instant::now();
        loop {
            let status = group.agent.try_wait()?;
            for stream in streams {
                let fits = stream.metadata()?.len() <= MAX_ANSWER as u64;
                ensure!(
                    fits,
                    "the agent wrote more than the limit of {} MiB",
                    MAX_ANSWER >> 20
                );
            }
            if let Some(status) = status {
                return Ok(status);
            }
            watch.check()?;
            ensure!(
                started.elapsed() < self.timeout,
                "the agent gave no answer in {} s",
                self.timeout.as_secs()
            );
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}

/// The agent and whatever it starts. None of them outlives this value, or this process.
///
/// The process group is led by a keeper, which kills the group when its stdin closes. So the group
/// ends even when this process is killed, and nothing here has to handle a signal.
struct ProcessGroup {
    keeper: Child,
    agent: Child,
}

impl ProcessGroup {
    fn spawn(agent: &mut Command) -> std::io::Result<ProcessGroup> {
        let mut keeper = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"])
            .env_clear()
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let agent = agent
            .process_group(keeper.id().cast_signed())
            .spawn()
            .inspect_err(|_| _ = keeper.wait())?;
        Ok(ProcessGroup { keeper, agent })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Waiting closes the keeper's stdin. The agent may have left the group, so it is killed by
        // itself too.
        _ = self.keeper.wait();
        _ = self.agent.kill();
        _ = self.agent.wait();
    }
}

fn contents(mut stream: File) -> Result<String> {
    let mut bytes = Vec::new();
    stream.rewind()?;
    stream.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
