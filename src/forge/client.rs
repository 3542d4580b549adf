//! Requests that keep to GitHub's limits, and its refusals as errors.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Address;
use super::gh::{self, Response};

/// GitHub asks for this much between two changes.
const BETWEEN_CHANGES: Duration = Duration::from_secs(1);

/// The wait after a rate limit that names no time. It doubles with each attempt.
const FIRST_BACKOFF: Duration = Duration::from_secs(60);

/// A longer wait is left to the user.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

const ATTEMPTS: u32 = 4;

/// Is told how long a rate limit is being waited out.
pub type OnWait<'a> = &'a dyn Fn(Duration);

/// GitHub's own words for why it turned a request down.
#[derive(Debug, thiserror::Error)]
#[error("GitHub answered: {0}")]
pub(super) struct Refusal(pub String);

pub struct Client<'a> {
    pub address: Address,
    folder: PathBuf,
    on_wait: OnWait<'a>,
    last_change: Cell<Option<Instant>>,
}

impl<'a> Client<'a> {
    pub fn new(folder: &Path, address: Address, on_wait: OnWait<'a>) -> Client<'a> {
        Client {
            address,
            folder: folder.into(),
            on_wait,
            last_change: Cell::new(None),
        }
    }

    /// The part of the answer's data that is at the JSON pointer `at`.
    pub(super) fn graphql<T: DeserializeOwned>(
        &self,
        document: &str,
        variables: Value,
        at: &str,
    ) -> Result<T> {
        let is_change = document.starts_with("mutation");
        let input = json!({ "query": document, "variables": variables });
        let response = self.request("graphql", Some(&input), is_change)?;
        decode(response.body["data"].pointer(at).unwrap_or(&Value::Null))
    }

    /// One page of a REST list, and whether there is another.
    pub(super) fn page<T: DeserializeOwned>(&self, endpoint: &str) -> Result<(Vec<T>, bool)> {
        let response = self.request(endpoint, None, false)?;
        let links = response.header("link").unwrap_or("");
        Ok((decode(&response.body)?, links.contains("rel=\"next\"")))
    }

    fn request(&self, endpoint: &str, input: Option<&Value>, is_change: bool) -> Result<Response> {
        let mut attempt = 0;
        loop {
            if is_change && let Some(last) = self.last_change.get() {
                thread::sleep(pause(BETWEEN_CHANGES).saturating_sub(last.elapsed()));
            }
            let response = gh::api(&self.folder, &self.address.host, endpoint, input)?;
            if is_change {
                self.last_change.set(Some(Instant::now()));
            }
            let may_retry = attempt + 1 < ATTEMPTS;
            if let Some(wait) = rate_limit(&response, attempt, SystemTime::now()) {
                ensure!(
                    may_retry && wait <= LONGEST_WAIT,
                    "GitHub's rate limit is reached; try again in {} min",
                    wait.as_secs().div_ceil(60).max(1)
                );
                (self.on_wait)(wait);
                thread::sleep(wait);
            } else if response.status >= 500 && may_retry && !is_change {
                // A change that timed out may have been made, so only a read is repeated.
                thread::sleep(pause(Duration::from_secs(1 << attempt)));
            } else if let Some(refusal) = refusal(&response) {
                bail!(Refusal(refusal));
            } else {
                return Ok(response);
            }
            attempt += 1;
        }
    }
}

/// A wait that we choose ourselves. The tests' fake server needs none.
fn pause(usual: Duration) -> Duration {
    let is_skipped = std::env::var_os("REVIEW_SUMMARY_TEST_NO_PAUSES").is_some();
    if is_skipped { Duration::ZERO } else { usual }
}

fn decode<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(value).context("cannot read GitHub's answer")
}

/// How long to wait, if the request was turned down for a rate limit.
fn rate_limit(response: &Response, attempt: u32, now: SystemTime) -> Option<Duration> {
    let refusal = refusal(response)?.to_lowercase();
    let seconds = |name| response.header(name)?.parse().ok().map(Duration::from_secs);
    let is_used_up = response.header("x-ratelimit-remaining") == Some("0");
    let says_so = refusal.contains("rate limit") || refusal.contains("too quickly");
    let has_time = response.status == 403 && (is_used_up || seconds("retry-after").is_some());
    if !(says_so || has_time || response.status == 429) {
        return None;
    }
    if let Some(wait) = seconds("retry-after") {
        return Some(wait);
    }
    if is_used_up
        && let Some(since_epoch) = seconds("x-ratelimit-reset")
        && let Some(reset) = UNIX_EPOCH.checked_add(since_epoch)
    {
        // The clocks may differ a little.
        return Some(reset.duration_since(now).unwrap_or_default() + Duration::from_secs(1));
    }
    Some(FIRST_BACKOFF * (1 << attempt))
}

/// What went wrong, if anything did. GraphQL reports errors under the status 200.
fn refusal(response: &Response) -> Option<String> {
    let errors = response.body["errors"].as_array().into_iter().flatten();
    let errors = errors.filter_map(|error| error.as_str().or(error["message"].as_str()));
    let mut reasons: Vec<_> = errors.map(String::from).collect();
    if response.status >= 300 {
        let message = response.body["message"]
            .as_str()
            .unwrap_or("no reason given");
        reasons.insert(0, format!("{message} (HTTP {})", response.status));
    }
    (!reasons.is_empty()).then(|| reasons.join("; "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(head: &str, body: &str, attempt: u32, seconds: Option<u64>) {
        let response = Response::parse(&format!("HTTP/2.0 {head}\r\n\r\n{body}")).unwrap();
        let now = UNIX_EPOCH + Duration::from_secs(1000);
        let wait = rate_limit(&response, attempt, now);
        assert_eq!(wait.map(|wait| wait.as_secs()), seconds);
    }

    #[test]
    fn a_rate_limit_is_waited_out_for_as_long_as_github_says() {
        let used_up = "X-Ratelimit-Remaining: 0\r\nX-Ratelimit-Reset: 1030";
        let in_graphql = r#"{"errors":[{"message":"API rate limit exceeded"}]}"#;
        let secondary = r#"{"message":"You have exceeded a secondary rate limit"}"#;
        check("403 Forbidden\nRetry-After: 7", "{}", 0, Some(7));
        check(&format!("200 OK\n{used_up}"), in_graphql, 0, Some(31));
        check("403 Forbidden", secondary, 0, Some(60));
        check("429 Too Many Requests", "", 1, Some(120));
        check(&format!("200 OK\n{used_up}"), r#"{"data":{}}"#, 0, None);
        check("403 Forbidden", r#"{"message":"Not yours"}"#, 0, None);
    }
}
