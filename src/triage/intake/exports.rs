//! The habits of the stores' and GitHub's exports.

use std::sync::LazyLock;

use regex::Regex;

use super::record::Record;
use crate::triage::terms::one_line;

const MAX_ISSUE_BODY: usize = 32 << 10;

/// Whether a source is what a service prints for anyone whose name it does not give.
pub fn is_anonymous(source: &str) -> bool {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        let user = "user|nutzer|utilisateur|usu[aá]rio|utente|gebruiker|пользователь";
        let google = format!(r"(?:\w+ )?(?:google[ -](?:{user})|(?:{user}) (?:\w+ )?google)");
        let nobody = r"anonymous(?: user)?|unknown|ghost|\[deleted\]|n/a|null|none|-";
        Regex::new(&format!("(?i)^(?:{google}|{nobody})$")).unwrap()
    });
    PLACEHOLDER.is_match(&one_line(source))
}

/// From `4`, `4.0`, `4 stars`, `4/5` or `★★★★☆`.
pub fn stars(cell: &str) -> Option<u8> {
    let number = cell.strip_suffix("/5").unwrap_or(cell).split(' ').next()?;
    let drawn = cell.matches(['★', '⭐']).count() as f32;
    let stars = number.parse().unwrap_or(drawn);
    (1.0..=5.0).contains(&stars).then(|| stars.round() as u8)
}

/// GitHub's REST list of issues has the pull requests too.
pub fn is_pull_request(record: &Record) -> bool {
    record.iter().any(|(name, _)| name == "pull_request.url")
}

/// A body may hold a log of any length, and one such issue must not stop the whole export.
pub fn issue_body(body: &str) -> String {
    let mut body = without_template(body);
    if let Some((end, _)) = body.char_indices().find(|&(at, _)| at >= MAX_ISSUE_BODY) {
        body.truncate(end);
        body.push_str("\n[the rest is left out]");
    }
    body
}

/// An issue's body without its form's own words, which would make all the issues look alike.
fn without_template(body: &str) -> String {
    static TEMPLATE: LazyLock<Regex> = LazyLock::new(|| {
        let heading = r"#{2,6} .*";
        let checkbox = r"[-*] \[[ xX]\] (?:I |This ).*";
        Regex::new(&format!(
            r"(?s:<!--.*?-->)|(?m:^(?:{heading}|{checkbox}|_No response_)$)"
        ))
        .unwrap()
    });
    let rest = TEMPLATE.replace_all(body, "");
    let lines = rest.lines().filter(|line| !line.trim().is_empty());
    lines.collect::<Vec<_>>().join("\n")
}
