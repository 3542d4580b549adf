//! Running `gh` or `glab`. It holds the login and knows the hosts, so no token passes through here.

use std::io::{ErrorKind, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::find::{self, Remote};
use super::{ForgeError, Profile};
use crate::vcs::Vcs;

/// What `gh` exits with when it has no login.
const NEEDS_LOGIN: i32 = 4;

/// How `gh` and `glab` say that the login is missing or has run out.
const LOGIN_REFUSED: [&str; 4] = ["HTTP 401", ": 401 ", "Unauthenticated", "glab auth login"];

const UNAUTHORIZED: u16 = 401;

pub(super) struct Program {
    forge: &'static Profile,
    folder: PathBuf,
    /// Set where git would not find the repository from `folder`.
    git_folder: Option<PathBuf>,
    pub remotes: Vec<Remote>,
}

pub(super) struct Response {
    pub status: u16,
    /// The names are in lower case.
    headers: Vec<(String, String)>,
    pub text: String,
    /// `Null` if the text is not JSON, such as a gateway's error page.
    pub body: Value,
}

impl Program {
    pub fn new(forge: &'static Profile, vcs: &dyn Vcs) -> Program {
        Program {
            forge,
            folder: vcs.root().into(),
            git_folder: (!vcs.is_known_to_git()).then(|| vcs.shared_folder().into()),
            remotes: find::remotes_of(vcs),
        }
    }

    /// Runs a command that prints JSON. The inner error is the program's complaint.
    pub fn json(&self, args: &[&str]) -> Result<Result<Value, String>> {
        let output = self.run(args, b"")?;
        if !output.status.success() {
            return Ok(Err(self.complaint_of(&output)?));
        }
        let printed = serde_json::from_slice(&output.stdout);
        let printed = printed.with_context(|| format!("cannot read {}", self.forge.program))?;
        Ok(Ok(printed))
    }

    /// Makes one request. Any status but 401 is left to the caller.
    pub fn api(
        &self,
        host: &str,
        method: &str,
        endpoint: &str,
        input: Option<&Value>,
    ) -> Result<Response> {
        let mut args = vec!["api", "--include", "--method", method, endpoint];
        // The flag takes no port. Without it, the program goes by the remote.
        if !host.contains(':') {
            args.extend(["--hostname", host]);
        }
        if input.is_some() {
            args.extend(["--header", "Content-Type: application/json", "--input", "-"]);
        }
        let input = input.map(Value::to_string).unwrap_or_default();
        let output = self.run(&args, input.as_bytes())?;
        let Some(response) = Response::parse(&String::from_utf8_lossy(&output.stdout)) else {
            let complaint = self.complaint_of(&output)?;
            bail!("{} could not reach {host}: {complaint}", self.forge.program);
        };
        ensure!(
            response.status != UNAUTHORIZED,
            ForgeError::NoLogin(self.forge)
        );
        Ok(response)
    }

    fn run(&self, args: &[&str], input: &[u8]) -> Result<Output> {
        // From a file, a request is whole even if this process is killed while it is being read.
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut command = Command::new(self.forge.program);
        command
            .args(args)
            .stdin(stdin)
            .current_dir(&self.folder)
            .envs(self.git_folder.as_ref().map(|it| ("GIT_DIR", it)))
            .envs([
                ("GH_PROMPT_DISABLED", "1"),
                ("GH_NO_UPDATE_NOTIFIER", "1"),
                ("GLAB_NO_PROMPT", "1"),
                ("GLAB_CHECK_UPDATE", "false"),
            ]);
        // Each of these would change what is printed.
        for name in ["GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG"] {
            command.env_remove(name);
        }
        match command.output() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                bail!(ForgeError::NoProgram(self.forge))
            }
            other => other.with_context(|| format!("cannot run {}", self.forge.program)),
        }
    }

    /// Why the program failed, unless that was for want of a login.
    fn complaint_of(&self, output: &Output) -> Result<String> {
        // `glab` puts a heading above its complaint, and wraps the lines.
        let printed = String::from_utf8_lossy(&output.stderr);
        let words = printed.split_whitespace().skip_while(|it| *it == "ERROR");
        let complaint = Vec::from_iter(words).join(" ");
        let needs_login = output.status.code() == Some(NEEDS_LOGIN)
            || LOGIN_REFUSED.iter().any(|words| complaint.contains(words));
        ensure!(!needs_login, ForgeError::NoLogin(self.forge));
        Ok(complaint)
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        let (_, value) = self.headers.iter().find(|(other, _)| other == name)?;
        Some(value)
    }

    /// From what `api --include` prints.
    pub fn parse(printed: &str) -> Option<Response> {
        let (head, text) = printed.split_once("\r\n\r\n")?;
        let mut lines = head.lines();
        let status = lines.next()?.split(' ').nth(1)?.parse().ok()?;
        let headers = lines.filter_map(|line| line.split_once(": "));
        let headers = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned()));
        Some(Response {
            status,
            headers: headers.collect(),
            text: text.into(),
            body: serde_json::from_str(text).unwrap_or_default(),
        })
    }
}
