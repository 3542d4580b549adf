//! Asking `gh` for a pull request's URL.

use anyhow::{Result, bail};

use crate::forge::Wanted;
use crate::forge::client::{self, ATTEMPTS};
use crate::forge::find::Remote;
use crate::forge::program::Program;

const NOT_FOUND: [&str; 3] = [
    "Could not resolve to a PullRequest",
    "no pull requests found",
    "current branch",
];

/// A gateway's error, and the words for a query that ran out of time.
const TRANSIENT: [&str; 2] = ["HTTP 5", "Something went wrong"];

pub(super) fn url_of(gh: &Program, wanted: Wanted) -> Result<Option<String>> {
    match wanted {
        Wanted::Number(number) => view(gh, Some(&number.to_string())),
        Wanted::OfCheckout => view(gh, None),
        Wanted::OfBookmark(bookmark) => {
            for head in heads(bookmark, &gh.remotes) {
                if let Some(url) = view(gh, Some(&head))? {
                    return Ok(Some(url));
                }
            }
            Ok(None)
        }
    }
}

/// The names that a bookmark can have on GitHub, the likeliest first. In a fork it is known only
/// as `OWNER:bookmark`. Jujutsu pushes to `origin` unless it is told otherwise.
fn heads(bookmark: &str, remotes: &[Remote]) -> Vec<String> {
    let mut heads = vec![bookmark.to_owned()];
    for remote in remotes {
        let in_fork = format!("{}:{bookmark}", remote.owner);
        match remote.name.as_str() {
            "origin" if remotes.len() > 1 => heads.insert(0, in_fork),
            _ => heads.push(in_fork),
        }
    }
    heads
}

fn view(gh: &Program, which: Option<&str>) -> Result<Option<String>> {
    let mut args = vec!["pr", "view", "--json", "url", "--"];
    args.extend(which);
    let mut attempt = 0;
    loop {
        let complaint = match gh.json(&args)? {
            Ok(found) => return Ok(found["url"].as_str().map(String::from)),
            Err(complaint) => complaint,
        };
        let says = |phrases: &[&str]| phrases.iter().any(|words| complaint.contains(words));
        if says(&NOT_FOUND) {
            return Ok(None);
        }
        if !says(&TRANSIENT) || attempt + 1 == ATTEMPTS {
            bail!("gh could not find the pull request: {complaint}");
        }
        client::back_off(attempt);
        attempt += 1;
    }
}
