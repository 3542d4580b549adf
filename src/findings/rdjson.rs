//! Reviewdog's formats: rdjson is one result with many diagnostics, and rdjsonl a diagnostic a
//! line.
//!
//! They are protocol buffers written as JSON, so any field may be missing, and 0 means "not given".

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::dialect::{Dialect, Format};
use super::json::{self, Entries};
use super::region::{Region, Unit};
use super::{Finding, Fix, Report};
use crate::model::{Category, Line, LineRange, Severity};

pub fn read_result(result: &RawValue, report: &mut Report) -> Result<()> {
    let DiagnosticResult {
        source,
        severity,
        diagnostics,
    } = json::decode(result)?;
    let tool = source.as_ref().and_then(|source| source.name.clone());
    report.tools.extend(tool);
    for (index, value) in diagnostics.unwrap_or_default().0.into_iter().enumerate() {
        let mut read = || {
            let mut diagnostic: Diagnostic = json::decode(value)?;
            diagnostic.source = diagnostic.source.or_else(|| source.clone());
            report.add(diagnostic.into_finding(severity_of(severity))?)
        };
        read().with_context(|| format!("diagnostics[{index}]"))?;
    }
    Ok(())
}

pub fn read_diagnostic(diagnostic: &RawValue, report: &mut Report) -> Result<()> {
    report.add(json::decode::<Diagnostic>(diagnostic)?.into_finding(None)?)
}

#[derive(Deserialize)]
struct DiagnosticResult<'a> {
    source: Option<Source>,
    #[serde(borrow)]
    severity: Option<&'a RawValue>,
    #[serde(borrow)]
    diagnostics: Option<Entries<'a>>,
}

#[derive(Deserialize)]
struct Diagnostic<'a> {
    message: Option<String>,
    location: Option<Location>,
    #[serde(borrow)]
    severity: Option<&'a RawValue>,
    source: Option<Source>,
    code: Option<Code>,
    #[serde(borrow)]
    suggestions: Option<Entries<'a>>,
}

#[derive(Clone, Deserialize)]
struct Source {
    name: Option<String>,
}

#[derive(Default, Deserialize)]
struct Code {
    value: Option<String>,
    url: Option<String>,
}

#[derive(Default, Deserialize)]
struct Location {
    path: Option<String>,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Suggestion {
    range: Option<Range>,
    text: Option<String>,
}

#[derive(Deserialize)]
struct Range {
    start: Option<Position>,
    end: Option<Position>,
}

#[derive(Clone, Copy, Deserialize)]
struct Position {
    line: Option<u32>,
    column: Option<usize>,
}

impl Diagnostic<'_> {
    fn into_finding(self, usual_severity: Option<Severity>) -> Result<Finding> {
        let tool = self.source.and_then(|it| it.name).unwrap_or_default();
        let dialect = Dialect::of(&tool, Format::Rdjson);
        // Several suggestions are the parts of one fix, so none of them will do alone.
        let fix = match self.suggestions.unwrap_or_default().0[..] {
            [only] => json::decode::<Suggestion>(only)?.to_fix(dialect),
            _ => None,
        };
        let location = self.location.unwrap_or_default();
        let code = self.code.unwrap_or_default();
        let severity = severity_of(self.severity).or(usual_severity);
        Ok(Finding {
            tool,
            rule: code.value.filter(|rule| !rule.is_empty()),
            url: code.url,
            message: self.message.unwrap_or_default(),
            severity: severity.unwrap_or_default(),
            category: Category::default(),
            paths: Vec::from_iter(location.path.filter(|path| !path.is_empty())),
            region: location
                .range
                .and_then(|range| range.to_region(dialect.unit)),
            snippet: None,
            file_length: None,
            fix,
            fingerprint: None,
        })
    }
}

impl Suggestion {
    fn to_fix(&self, dialect: Dialect) -> Option<Fix> {
        let region = self.range.as_ref()?.to_region(dialect.unit)?;
        let mut text = self.text.clone().unwrap_or_default();
        if matches!(region, Region::Lines(_)) && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        Some(Fix {
            region,
            text,
            stands_for: dialect.fix_text,
        })
    }
}

impl Range {
    fn to_region(&self, unit: Unit) -> Option<Region> {
        let given = |position: Option<Position>| {
            let Position { line, column } = position?;
            Some((Line::new(line?)?, column.filter(|&column| column > 0)))
        };
        let start = given(self.start)?;
        let end = given(self.end).unwrap_or(start);
        Some(match (start.1, end.1) {
            (None, None) => Region::Lines(LineRange::new(start.0, end.0)),
            (column, _) => Region::Columns {
                start: (start.0, column.unwrap_or(1)),
                end,
                unit,
            },
        })
    }
}

/// An enum may be written as its name or as its number.
fn severity_of(value: Option<&RawValue>) -> Option<Severity> {
    match value?.get().trim_matches('"').to_uppercase().as_str() {
        "ERROR" | "1" => Some(Severity::Major),
        "WARNING" | "2" => Some(Severity::Minor),
        "INFO" | "3" => Some(Severity::Info),
        _ => None,
    }
}
