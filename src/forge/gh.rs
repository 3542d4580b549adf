//! Running `gh`. It holds the login and knows the hosts, so no token passes through here.

use std::io::{ErrorKind, Seek, Write};
use std::path::Path;
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::Address;
use crate::model::Error;

/// What `gh` exits with when it has no login.
const NEEDS_LOGIN: i32 = 4;

const UNAUTHORIZED: u16 = 401;

pub struct Response {
    pub status: u16,
    /// The names are in lower case.
    headers: Vec<(String, String)>,
    /// `Null` if it was not JSON, as a gateway's error page is not.
    pub body: Value,
}

/// The pull request with this number, else that of the branch. `gh` knows which remote is meant.
pub fn find(folder: &Path, number: Option<u32>) -> Result<Address> {
    #[derive(Deserialize)]
    struct Found {
        url: String,
    }
    let number = number.map(|number| number.to_string());
    let mut args = vec!["pr", "view", "--json", "url"];
    args.extend(number.as_deref());
    let output = run(folder, &args, b"")?;
    if output.status.success() {
        let found: Found = serde_json::from_slice(&output.stdout).context("cannot read gh")?;
        return found.url.parse();
    }
    let complaint = complaint_of(&output);
    let says = |words| complaint.contains(words);
    ensure!(!says("HTTP 401"), Error::NoLogin);
    match number {
        Some(number) if says("Could not resolve to a PullRequest") => {
            bail!(Error::NoPullRequest(format!("with the number {number}")))
        }
        None if says("no pull requests found") || says("current branch") => {
            bail!(Error::NoPullRequest("for this branch".into()))
        }
        _ => bail!("gh could not find the pull request: {complaint}"),
    }
}

/// One request. With `input` it is a POST. An answer with any status is no failure here.
pub fn api(folder: &Path, host: &str, endpoint: &str, input: Option<&Value>) -> Result<Response> {
    let mut args = vec!["api", "--include", "--hostname", host, endpoint];
    if input.is_some() {
        args.extend(["--input", "-"]);
    }
    let input = input.map(Value::to_string).unwrap_or_default();
    let output = run(folder, &args, input.as_bytes())?;
    let response = Response::parse(&String::from_utf8_lossy(&output.stdout));
    let response = response
        .with_context(|| format!("gh could not reach {host}: {}", complaint_of(&output)))?;
    ensure!(response.status != UNAUTHORIZED, Error::NoLogin);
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

fn run(folder: &Path, args: &[&str], input: &[u8]) -> Result<Output> {
    // From a file, a request is whole even if this process is killed while `gh` reads it.
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    let output = Command::new("gh")
        .args(args)
        .current_dir(folder)
        .env("GH_PROMPT_DISABLED", "1")
        .env("GH_NO_UPDATE_NOTIFIER", "1")
        // Each of these would change what it prints.
        .env_remove("GH_FORCE_TTY")
        .env_remove("CLICOLOR_FORCE")
        .env_remove("GH_DEBUG")
        .env_remove("DEBUG")
        .stdin(stdin)
        .output();
    let output = match output {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(Error::NoGh),
        other => other.context("cannot run gh")?,
    };
    ensure!(output.status.code() != Some(NEEDS_LOGIN), Error::NoLogin);
    Ok(output)
}

fn complaint_of(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).trim().to_owned()
}
