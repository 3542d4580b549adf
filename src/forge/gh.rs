//! Running `gh`. It holds the login and knows the hosts, so no token passes through here.

use std::io::{ErrorKind, Seek, Write};
use std::path::Path;
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::Address;
use crate::forge::ForgeError;

/// What `gh` exits with when it has no login.
const NEEDS_LOGIN: i32 = 4;

const UNAUTHORIZED: u16 = 401;

pub struct Response {
    pub status: u16,
    /// The names are in lower case.
    headers: Vec<(String, String)>,
    /// `Null` if it was not JSON, such as a gateway's error page.
    pub body: Value,
}

/// Which pull request to look for.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Number(u32),
    OfBranch(&'a str),
    /// That of the branch that git has checked out.
    OfCheckout,
}

/// `gh` knows which remote is meant. It needs `git_folder` where git would not find the repository.
pub fn find(folder: &Path, git_folder: Option<&Path>, wanted: Wanted) -> Result<Address> {
    #[derive(Deserialize)]
    struct Found {
        url: String,
    }
    let mut gh = command(folder);
    gh.args(["pr", "view", "--json", "url", "--"]);
    gh.envs(git_folder.map(|it| ("GIT_DIR", it)));
    let which = match wanted {
        Wanted::Number(number) => {
            gh.arg(number.to_string());
            format!("with the number {number}")
        }
        Wanted::OfBranch(name) => {
            // `gh` would take this name for a number, and find someone else's pull request.
            let is_number = name.trim_start_matches('#').parse::<i64>().is_ok();
            let which = format!("for {name:?}");
            ensure!(!is_number, ForgeError::NoPullRequest(which));
            gh.arg(name);
            which
        }
        Wanted::OfCheckout => "for this branch".into(),
    };
    let output = run(gh, b"")?;
    if output.status.success() {
        let found: Found = serde_json::from_slice(&output.stdout).context("cannot read gh")?;
        return found.url.parse();
    }
    let complaint = complaint_of(&output);
    let says = |words| complaint.contains(words);
    ensure!(!says("HTTP 401"), ForgeError::NoLogin);
    let is_missing = says("Could not resolve to a PullRequest")
        || says("no pull requests found")
        || says("current branch");
    ensure!(!is_missing, ForgeError::NoPullRequest(which));
    bail!("gh could not find the pull request: {complaint}")
}

/// Makes one request, a POST if there is `input`. Any status but 401 is left to the caller.
pub fn api(folder: &Path, host: &str, endpoint: &str, input: Option<&Value>) -> Result<Response> {
    let mut gh = command(folder);
    gh.args(["api", "--include", "--hostname", host, endpoint]);
    if input.is_some() {
        gh.args(["--input", "-"]);
    }
    let input = input.map(Value::to_string).unwrap_or_default();
    let output = run(gh, input.as_bytes())?;
    let response = Response::parse(&String::from_utf8_lossy(&output.stdout));
    let response = response
        .with_context(|| format!("gh could not reach {host}: {}", complaint_of(&output)))?;
    ensure!(response.status != UNAUTHORIZED, ForgeError::NoLogin);
    Ok(response)
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        let (_, value) = self.headers.iter().find(|(other, _)| other == name)?;
        Some(value)
    }

    /// From what `gh api --include` prints.
    pub(super) fn parse(printed: &str) -> Option<Response> {
        let (head, body) = printed.split_once("\r\n\r\n")?;
        let mut lines = head.lines();
        let status = lines.next()?.split(' ').nth(1)?.parse().ok()?;
        let headers = lines.filter_map(|line| line.split_once(": "));
        let headers = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned()));
        Some(Response {
            status,
            headers: headers.collect(),
            body: serde_json::from_str(body).unwrap_or_default(),
        })
    }
}

fn command(folder: &Path) -> Command {
    let mut gh = Command::new("gh");
    gh.current_dir(folder)
        .env("GH_PROMPT_DISABLED", "1")
        .env("GH_NO_UPDATE_NOTIFIER", "1")
        // Each of these would change what it prints.
        .env_remove("GH_FORCE_TTY")
        .env_remove("CLICOLOR_FORCE")
        .env_remove("GH_DEBUG")
        .env_remove("DEBUG");
    gh
}

fn run(mut gh: Command, input: &[u8]) -> Result<Output> {
    // From a file, a request is whole even if this process is killed while `gh` reads it.
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    let output = match gh.stdin(stdin).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(ForgeError::NoGh),
        other => other.context("cannot run gh")?,
    };
    ensure!(
        output.status.code() != Some(NEEDS_LOGIN),
        ForgeError::NoLogin
    );
    Ok(output)
}

fn complaint_of(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).trim().to_owned()
}
