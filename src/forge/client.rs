//! Requests that keep to a forge's limits, and its refusals as errors.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Address;
use super::program::{Program, Response};
use crate::vcs::Vcs;

/// GitHub asks for this much between two changes, and GitLab takes sixty notes a minute.
const BETWEEN_CHANGES: Duration = Duration::from_secs(1);

/// The wait after a rate limit that names no time. It doubles with each attempt.
const FIRST_BACKOFF: Duration = Duration::from_secs(60);

/// A longer wait is left to the user.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub(super) const ATTEMPTS: u32 = 4;

const GRAPHQL: &str = "graphql";

/// The types of GraphQL error that another attempt would meet again.
const LASTING_ERRORS: [&str; 3] = ["NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES"];

/// Called with the length of a wait for a rate limit, as the wait begins.
pub type OnWait<'a> = &'a dyn Fn(Duration);

/// The forge's own words for why it turned a request down.
#[derive(Debug, thiserror::Error)]
#[error("{forge} answered: {reason}")]
pub(super) struct Refusal {
    forge: &'static str,
    pub status: u16,
    pub reason: String,
}

pub(super) struct Client<'a> {
    pub address: Address,
    program: Program,
    on_wait: OnWait<'a>,
    last_change: Cell<Option<Instant>>,
}

impl<'a> Client<'a> {
    pub fn new(vcs: &dyn Vcs, address: Address, on_wait: OnWait<'a>) -> Client<'a> {
        Client {
            program: Program::new(address.forge, vcs),
            address,
            on_wait,
            last_change: Cell::new(None),
        }
    }

    pub fn get<T: DeserializeOwned>(&self, endpoint: &str) -> Result<T> {
        self.decode(&self.request("GET", endpoint, None, false)?.body)
    }

    pub fn get_text(&self, endpoint: &str) -> Result<String> {
        Ok(self.request("GET", endpoint, None, false)?.text)
    }

    /// Every page of a REST list. `endpoint` already has a query, which sets the size of a page.
    pub fn get_all<T: DeserializeOwned>(&self, endpoint: &str) -> Result<Vec<T>> {
        let mut all = Vec::new();
        for page in 1.. {
            let response = self.request("GET", &format!("{endpoint}&page={page}"), None, false)?;
            all.extend(self.decode::<Vec<T>>(&response.body)?);
            // GitLab drops what the viewer may not read, so even an empty page may not be the last.
            let header = |name| response.header(name).unwrap_or("");
            if !header("link").contains("rel=\"next\"") && header("x-next-page").is_empty() {
                break;
            }
        }
        Ok(all)
    }

    pub fn change(&self, method: &str, endpoint: &str, input: Value) -> Result<()> {
        self.request(method, endpoint, Some(&input), true).map(drop)
    }

    /// The part of the answer's data that is at the JSON pointer `at`.
    pub fn graphql<T: DeserializeOwned>(
        &self,
        document: &str,
        variables: Value,
        at: &str,
    ) -> Result<T> {
        let is_change = document.starts_with("mutation");
        let input = json!({ "query": document, "variables": variables });
        let response = self.request("POST", GRAPHQL, Some(&input), is_change)?;
        self.decode(response.body["data"].pointer(at).unwrap_or(&Value::Null))
    }

    fn request(
        &self,
        method: &str,
        endpoint: &str,
        input: Option<&Value>,
        is_change: bool,
    ) -> Result<Response> {
        let (forge, host) = (self.address.forge.name, &self.address.host);
        let mut attempt = 0;
        loop {
            if is_change && let Some(last) = self.last_change.get() {
                thread::sleep(pause(BETWEEN_CHANGES).saturating_sub(last.elapsed()));
            }
            let response = self.program.api(host, method, endpoint, input)?;
            if is_change {
                self.last_change.set(Some(Instant::now()));
            }
            // Only GraphQL reports errors under the status 200. Elsewhere they are a file's text.
            let status = response.status;
            let Some(reason) = refusal(&response).filter(|_| status >= 300 || endpoint == GRAPHQL)
            else {
                return Ok(response);
            };
            let may_retry = attempt + 1 < ATTEMPTS;
            if let Some(wait) = rate_limit(&response, attempt, SystemTime::now()) {
                ensure!(
                    may_retry && wait <= LONGEST_WAIT,
                    "{forge}'s rate limit is reached; try again in {} min",
                    wait.as_secs().div_ceil(60).max(1)
                );
                (self.on_wait)(wait);
                thread::sleep(wait);
            } else if may_retry && !is_change && is_transient(&response) {
                // A change that timed out may have been made, so only a read is repeated.
                back_off(attempt);
            } else {
                bail!(Refusal {
                    forge,
                    status,
                    reason
                });
            }
            attempt += 1;
        }
    }

    fn decode<T: DeserializeOwned>(&self, value: &Value) -> Result<T> {
        let forge = self.address.forge.name;
        T::deserialize(value).with_context(|| format!("cannot read {forge}'s answer"))
    }
}

/// `None` if the forge turned the request down with one of `statuses`.
pub(super) fn unless_refused<T>(statuses: &[u16], result: Result<T>) -> Result<Option<T>> {
    let is_expected = |refusal: &Refusal| statuses.contains(&refusal.status);
    match result {
        Err(error) if error.downcast_ref().is_some_and(is_expected) => Ok(None),
        other => other.map(Some),
    }
}

/// Waits before a read that failed is repeated.
pub(super) fn back_off(attempt: u32) {
    thread::sleep(pause(Duration::from_secs(1 << attempt)));
}

/// A wait that we choose ourselves. The tests' fake server needs none.
fn pause(usual: Duration) -> Duration {
    let is_skipped = std::env::var_os("REVIEW_SUMMARY_TEST_NO_PAUSES").is_some();
    if is_skipped { Duration::ZERO } else { usual }
}

/// Whether a failure may be over by the next attempt, as a time-out may.
fn is_transient(response: &Response) -> bool {
    let is_lasting = |kind: &str| LASTING_ERRORS.contains(&kind);
    match response.status {
        200 => !response.body["errors"][0]["type"]
            .as_str()
            .is_some_and(is_lasting),
        status => status >= 500,
    }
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

/// What went wrong, if anything did.
fn refusal(response: &Response) -> Option<String> {
    let errors = response.body["errors"].as_array().into_iter().flatten();
    let errors = errors.filter_map(|error| error.as_str().or(error["message"].as_str()));
    let mut reasons: Vec<_> = errors.map(String::from).collect();
    if response.status >= 300 {
        // GitLab's reason can be a list or an object, and can be under another key.
        let message = match (&response.body["message"], &response.body["error"]) {
            (Value::Null, Value::Null) => "no reason given".into(),
            (Value::String(text), _) | (Value::Null, Value::String(text)) => text.clone(),
            (Value::Null, other) | (other, _) => other.to_string(),
        };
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
    fn a_rate_limit_is_waited_out_for_as_long_as_the_forge_says() {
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
