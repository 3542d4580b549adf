//! Other tools' reports, read into one shape. Nothing here touches a file.

mod dialect;
pub mod fit;
pub mod json;
mod rdjson;
mod region;
mod sarif;
mod wording;

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use self::dialect::FixText;
use self::json::MAX_ENTRIES;
pub use self::region::{Region, SourceFile};
use crate::model::{Category, Severity};

/// Any number of results can name one long text of their rule, so a small report can say much more.
const MAX_TOTAL_TEXT_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub left_out: BTreeMap<LeftOut, usize>,
    /// The tools that ran, even if they found nothing.
    pub tools: BTreeSet<String>,
    /// The tools that say that they did not finish, so that results may be missing.
    pub failed_tools: BTreeSet<String>,
    /// When the first of the tools read the files, if that is known.
    pub made_at: Option<SystemTime>,
    text_bytes: usize,
}

/// One result, as its tool gave it.
#[derive(Debug)]
pub struct Finding {
    pub tool: String,
    pub rule: Option<String>,
    /// Where the rule is explained.
    pub url: Option<String>,
    /// Empty if the tool gave none, as for a formatter's change.
    pub message: String,
    pub severity: Severity,
    pub category: Category,
    /// The paths that its file may have here, likeliest first. With none it is about the review.
    pub paths: Vec<String>,
    pub region: Option<Region>,
    /// The code that the tool saw there.
    pub snippet: Option<String>,
    /// How many bytes its file had.
    pub file_length: Option<usize>,
    pub fix: Option<Fix>,
    /// What the tool knows it by from run to run.
    pub fingerprint: Option<String>,
}

/// A replacement of one stretch of the finding's own file.
#[derive(Debug)]
pub struct Fix {
    pub region: Region,
    pub text: String,
    pub stands_for: FixText,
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

/// The keys that tell the formats apart.
#[derive(Deserialize)]
struct TopKeys<'a> {
    #[serde(borrow)]
    version: Option<&'a RawValue>,
    comments: Option<IgnoredAny>,
    runs: Option<IgnoredAny>,
    message: Option<IgnoredAny>,
    location: Option<IgnoredAny>,
    diagnostics: Option<IgnoredAny>,
    source: Option<IgnoredAny>,
}

/// `None` if `text` is in none of the formats.
pub fn parse(text: &str) -> Result<Option<Report>> {
    if !text.trim_start().starts_with('{') {
        return Ok(None);
    }
    // Rdjsonl has a value on each line. Reports in the other formats may be joined that way too.
    let values = Deserializer::from_str(text).into_iter::<&RawValue>();
    let mut report = Report::default();
    let mut reader = None;
    for (index, value) in values.enumerate() {
        let nothing_imported = || match index {
            0 => "nothing was imported".to_owned(),
            _ => format!("nothing was imported: entry {}", index + 1),
        };
        let value = value.map_err(why_not_json).with_context(nothing_imported)?;
        if index == 0 {
            reader = reader_of(json::decode(value).with_context(nothing_imported)?);
        }
        let Some(read) = reader else {
            return Ok(None);
        };
        read(value, &mut report).with_context(nothing_imported)?;
    }
    Ok(Some(report))
}

type Reader = fn(&RawValue, &mut Report) -> Result<()>;

fn reader_of(keys: TopKeys) -> Option<Reader> {
    // SARIF's version is a string, and that of our own export a number.
    let has_sarif_version = keys.version.is_some_and(|it| it.get().starts_with('"'));
    if keys.comments.is_some() {
        None
    } else if keys.runs.is_some() {
        Some(sarif::read)
    } else if keys.message.is_some() || keys.location.is_some() {
        Some(rdjson::read_diagnostic)
    } else if keys.diagnostics.is_some() || keys.source.is_some() {
        Some(rdjson::read_result)
    } else {
        has_sarif_version.then_some(sarif::read)
    }
}

fn why_not_json(error: serde_json::Error) -> anyhow::Error {
    match error.is_eof() {
        true => anyhow!("the JSON is cut off, at line {}", error.line()),
        false => anyhow!("this is not valid JSON: {error}"),
    }
}

impl Report {
    pub fn leave_out(&mut self, why: LeftOut) {
        *self.left_out.entry(why).or_default() += 1;
    }

    fn add(&mut self, finding: Finding) -> Result<()> {
        let says_something = !finding.message.trim().is_empty()
            || finding.rule.is_some()
            || !finding.paths.is_empty();
        ensure!(says_something, "it has no message, rule or location");
        ensure!(
            self.findings.len() < MAX_ENTRIES,
            "the report is over the limit of {MAX_ENTRIES} entries"
        );
        let texts = [&finding.tool, &finding.message].into_iter();
        let texts = texts.chain(&finding.rule).chain(&finding.url);
        self.text_bytes += texts.chain(&finding.paths).map(String::len).sum::<usize>();
        ensure!(
            self.text_bytes <= MAX_TOTAL_TEXT_BYTES,
            "the findings' texts are over the limit of {} MiB",
            MAX_TOTAL_TEXT_BYTES >> 20
        );
        self.tools.insert(finding.tool.clone());
        self.findings.push(finding);
        Ok(())
    }
}
