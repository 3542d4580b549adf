//! The user's agent, as a function from a prompt to its answer.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::clients;
use super::under_question::put_under_question;
use super::watch::Watch;
use crate::model::{Actor, Agent, Program};
use crate::summary::one_line;

/// In seconds.
pub const DEFAULT_TIMEOUT: u64 = 600;
pub const MAX_ANSWER: usize = 8 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Debug)]
pub struct AgentCommand {
    /// The preset's name, or else the program's.
    pub name: String,
    program: PathBuf,
    arguments: Vec<String>,
    /// Where the agent runs. By default that is an empty folder.
    folder: Option<PathBuf>,
    is_under_question: bool,
    /// Set for a preset or a fork, which get the client's safeguards.
    client: Option<Program>,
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
        let (client, line) = match preset_named(command.trim()) {
            Some((client, line)) => (Some(client), line),
            None => (None, command),
        };
        let mut words = shell_words::split(&line)
            .context("cannot read the agent's command")?
            .into_iter();
        let Some(program) = words.next() else {
            return Ok(None);
        };
        let file_name = program.rsplit('/').next().unwrap_or_default();
        let name = client.map_or(file_name.into(), |client| client.to_string());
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
            client,
            timeout,
        }))
    }

    /// A fork of `author`'s conversation, which runs in `folder`. `None` if it can have none.
    pub fn fork(author: &Agent, folder: &Path, timeout: Duration) -> Result<Option<AgentCommand>> {
        // An id that looks like a flag could undo the flags that make the fork read-only.
        if author.session.starts_with('-') {
            return Ok(None);
        }
        let session = shell_words::quote(&author.session);
        let Some(line) = clients::adapter(author.program).fork(&session) else {
            return Ok(None);
        };
        let command = AgentCommand::named(Some(&line), folder, timeout)?;
        Ok(command.map(|command| AgentCommand {
            name: author.program.to_string(),
            folder: Some(folder.into()),
            client: Some(author.program),
            ..command
        }))
    }

    /// Nothing that the agent starts can then write to a review.
    pub fn under_question(self) -> AgentCommand {
        AgentCommand {
            is_under_question: true,
            ..self
        }
    }

    pub fn run(&self, prompt: &str, watch: &Watch) -> Result<String> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        if let Some(client) = self.client {
            let ask_client = |arguments: &[&str]| {
                self.answer(Command::new(client.to_string()).args(arguments), "", watch)
            };
            command.args(clients::adapter(client).safeguards(&ask_client)?);
        }
        self.answer(&mut command, prompt, watch)
    }

    fn answer(&self, command: &mut Command, prompt: &str, watch: &Watch) -> Result<String> {
        let (status, answer, errors) = self.execute(command, prompt, watch)?;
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
        command: &mut Command,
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

        command
            .current_dir(folder)
            .env("PWD", folder)
            .envs(Actor::agent_environment())
            .stdin(input)
            .stdout(output.try_clone()?)
            .stderr(errors.try_clone()?);
        let sign = self.is_under_question.then(|| put_under_question(command));
        let _sign = sign.transpose()?;
        let group = ProcessGroup::spawn(command).with_context(|| {
            format!("cannot start the agent {}", command.get_program().display())
        })?;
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

fn preset_named(name: &str) -> Option<(Program, String)> {
    let client = (name.parse().ok()).filter(|it: &Program| it.to_string() == name)?;
    Some((client, clients::adapter(client).preset()?))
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
