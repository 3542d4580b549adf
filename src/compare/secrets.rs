//! Secrets that one commit adds and a later one removes. The history is merged too, and keeps them.
//!
//! Every branch has versions that were replaced, so only those that may hold a secret are shown.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::Result;
use bstr::ByteSlice;
use regex::bytes::Regex;

use super::sources::Sources;
use crate::model::{Content, Line, RelPath, batches};
use crate::vcs::Recorded;

/// A larger file that is still there is a lock file or other output, and slow to read in each version.
const MAX_FILE_BYTES: u64 = 256 << 10;

/// Those of `versions` that are the first of their file to hold some secret.
pub fn first_to_hold_one<'v>(
    sources: &Sources,
    versions: &'v [Recorded],
) -> Result<Vec<&'v Recorded>> {
    let mut versions = Vec::from_iter(versions);
    versions.retain(|it| sources.workspace.size(&it.path) <= Some(MAX_FILE_BYTES));
    let paths = Vec::from_iter(versions.iter().map(|it| &it.path));
    let mut known = HashSet::new();
    let mut first = Vec::new();
    for batch in batches(&versions, sources.likely_sizes(None, &paths)) {
        for (&version, content) in batch.iter().zip(sources.recorded(batch)?) {
            let count = known.len();
            for (_, secret) in secrets_in(&version.path, bytes_of(content.as_ref())) {
                known.insert((&version.path, secret.to_vec()));
            }
            if known.len() > count {
                first.push(version);
            }
        }
    }
    Ok(first)
}

/// The first line of `version` with a secret that none of `others` has.
pub fn only_in(path: &RelPath, version: &Content, others: [Option<&Content>; 2]) -> Option<Line> {
    let text = bytes_of(Some(version));
    let is_elsewhere = |secret| others.iter().any(|it| bytes_of(*it).contains_str(secret));
    let mut secrets = secrets_in(path, text).into_iter();
    let (offset, _) = secrets.find(|&(_, secret)| !is_elsewhere(secret))?;
    Some(Line::from_row(text[..offset].find_iter("\n").count()))
}

/// Each with its offset. In a file that is named for holding secrets, every line is one.
fn secrets_in<'t>(path: &RelPath, text: &'t [u8]) -> Vec<(usize, &'t [u8])> {
    static FILE_OF_SECRETS: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r"\.env(\.(local|dev|development|staging|prod|production))*$",
            r"\.(pem|key|p12|pfx|jks|keystore|netrc|pypirc|pgpass)$",
            r"(^|/)id_(rsa|ecdsa|ed25519)$",
            r"(^|[/._-])(secret|credential)s?(\.(json|yaml|yml|toml|ini|txt))?$",
        ])
    });
    static LINE: LazyLock<Regex> = LazyLock::new(|| any_of(&[r"(?m)^[ \t]*[^\s#][^\r\n]*"]));
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r"-----BEGIN [A-Z ]*PRIVATE KEY-----\s*\S+",
            // The prefixes that AWS, GitHub, GitLab, Google, npm, Slack and others give their keys.
            r"\b(AKIA|ASIA)[A-Z0-9]{16}\b",
            r"\b(gh[opsur]_|github_pat_|glpat-|AIza|xox[abps]-|sk-|[rs]k_live_)[\w-]{20,}",
            r"\bnpm_[A-Za-z0-9]{36}",
            // A password in a URL, and a quoted value with a digit under a telling name.
            r"://[\w.-]+:[\w!%*+.=-]{8,}@",
            r#"(?i:password|secret|token|(api|access|secret)_?key)["']? *[:=] *["'](\d[^\s"']{7,}|[^\s"']+\d[^\s"']{3,}|[^\s"']{6,}\d)["']"#,
        ])
    });
    let is_file_of_secrets = FILE_OF_SECRETS.is_match(path.as_str().as_bytes());
    let pattern = if is_file_of_secrets { &LINE } else { &SECRET };
    let found = pattern.find_iter(text);
    found.map(|it| (it.start(), it.as_bytes())).collect()
}

fn any_of(patterns: &[&str]) -> Regex {
    Regex::new(&format!("(?-u){}", patterns.join("|"))).expect("it is well formed")
}

fn bytes_of(content: Option<&Content>) -> &[u8] {
    match content.map(|it| &it.bytes) {
        Some(Ok(bytes)) => bytes,
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_looks_like_a_secret_is_one() {
        let key = format!("AKIA{}", "X7".repeat(8));
        for (path, text, is_secret) in [
            (".env", "A=1", true),
            ("deploy/prod.env", "A=1", true),
            ("config/secrets.yml", "a: 1", true),
            (".env", "# Nothing yet\n", false),
            (".env.example", "A=1", false),
            ("src/secrets.rs", "fn load() {}", false),
            ("a.py", &format!("connect('{key}')"), true),
            ("a.py", "DB_PASSWORD = 'correct4horse'", true),
            ("a.py", "url = 'pg://app:correcthorse@db'", true),
            ("a.py", "password = read('password1')", false),
            ("a.py", "token = 'identifier'", false),
            ("a.md", "a task-runner-with-a-very-long-name", false),
        ] {
            let found = secrets_in(&RelPath::new(path).unwrap(), text.as_bytes());
            assert_eq!(!found.is_empty(), is_secret, "{path}: {text}");
        }
    }
}
