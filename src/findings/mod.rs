//! Other tools' reports, read into one shape. Nothing here touches a file.

mod rdjson;
mod region;
mod sarif;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use serde_json::{Deserializer, Value};

pub use self::region::{Region, SourceFile};
use crate::model::{Category, Severity};

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub left_out: BTreeMap<LeftOut, usize>,
    /// The tools that say that they did not finish, so that results may be missing.
    pub failed_tools: BTreeSet<String>,
}

/// One result, as its tool gave it.
#[derive(Debug)]
pub struct Finding {
    pub tool: String,
    pub rule: Option<String>,
    /// Where the rule is explained.
    pub url: Option<String>,
    pub message: String,
    pub severity: Severity,
    pub category: Category,
    /// The paths that its file may have here, likeliest first. With none it is about the review.
    pub paths: Vec<String>,
    pub region: Option<Region>,
    /// The code that the tool saw there.
    pub snippet: Option<String>,
    pub fix: Option<Fix>,
    /// What the tool knows it by from run to run.
    pub fingerprint: Option<String>,
}

/// A replacement of one stretch of the finding's own file.
#[derive(Debug)]
pub struct Fix {
    pub region: Region,
    pub text: String,
}

/// Why a result did not become a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum LeftOut {
    #[strum(to_string = "already in the review")]
    Known,
    #[strum(to_string = "suppressed")]
    Suppressed,
    #[strum(to_string = "passing or not applicable")]
    Passing,
    #[strum(to_string = "gone since the tool's baseline")]
    Absent,
    #[strum(to_string = "off the changed lines")]
    Unchanged,
    #[strum(to_string = "in a file that is not in this workspace")]
    NoFile,
    #[strum(to_string = "past the end of the file")]
    PastTheEnd,
}

/// `None` if `text` is in none of the formats.
pub fn parse(text: &str) -> Result<Option<Report>> {
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    let Some(Ok(first)) = values.next() else {
        return Ok(None);
    };
    let has = |key: &str| first.get(key).is_some();
    let read = if has("comments") {
        // This is our own export, which is imported as comments.
        return Ok(None);
    } else if has("runs") {
        sarif::read
    } else if has("message") || has("location") {
        rdjson::read_diagnostic
    } else if has("diagnostics") || has("source") {
        rdjson::read_result
    } else {
        return Ok(None);
    };

    // Rdjsonl has a value on each line. Reports in the other formats may be joined that way too.
    let mut report = Report::default();
    for (index, value) in [Ok(first)].into_iter().chain(values).enumerate() {
        let outcome = value.map_err(Into::into);
        let outcome = outcome.and_then(|value| read(&value, &mut report));
        outcome.with_context(|| match index {
            0 => "nothing was imported".to_owned(),
            _ => format!("nothing was imported: entry {}", index + 1),
        })?;
    }
    Ok(Some(report))
}

impl Report {
    pub fn leave_out(&mut self, why: LeftOut) {
        *self.left_out.entry(why).or_default() += 1;
    }
}
