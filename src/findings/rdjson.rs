//! Reviewdog's formats: rdjson is one result with many diagnostics, and rdjsonl a diagnostic a
//! line.
//!
//! They are protocol buffers written as JSON, so any field may be missing, and 0 means "not given".

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::region::{Region, Unit};
use super::{Finding, Fix, Report};
use crate::model::{Category, Line, LineRange, Severity};

pub fn read_result(result: &Value, report: &mut Report) -> Result<()> {
    let DiagnosticResult {
        source,
        severity,
        diagnostics,
    } = DiagnosticResult::deserialize(result)?;
    for (index, value) in diagnostics.iter().flatten().enumerate() {
        let read = || {
            let mut diagnostic = Diagnostic::deserialize(value)?;
            diagnostic.source = diagnostic.source.or_else(|| source.clone());
            diagnostic.into_finding(severity_of(&severity))
        };
        let finding = read().with_context(|| format!("diagnostics[{index}]"))?;
        report.findings.push(finding);
    }
    Ok(())
}

pub fn read_diagnostic(diagnostic: &Value, report: &mut Report) -> Result<()> {
    let finding = Diagnostic::deserialize(diagnostic)?.into_finding(None)?;
    report.findings.push(finding);
    Ok(())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DiagnosticResult {
    source: Option<Source>,
    severity: Value,
    diagnostics: Option<Vec<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Diagnostic {
    message: String,
    location: Option<Location>,
    severity: Value,
    source: Option<Source>,
    code: Option<Code>,
    suggestions: Option<Vec<Suggestion>>,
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

impl Diagnostic {
    fn into_finding(self, usual_severity: Option<Severity>) -> Result<Finding> {
        ensure!(!self.message.trim().is_empty(), "it has no message");
        let tool = self.source.and_then(|it| it.name).unwrap_or_default();
        // The format counts bytes, but ruff counts characters.
        let unit = match tool.as_str() {
            "ruff" => Unit::Character,
            _ => Unit::Byte,
        };
        // Several suggestions are the parts of one fix, so none of them will do alone.
        let fix = match self.suggestions.as_deref() {
            Some([only]) => only.to_fix(unit),
            _ => None,
        };
        let location = self.location.unwrap_or_default();
        let code = self.code.unwrap_or_default();
        let severity = severity_of(&self.severity).or(usual_severity);
        Ok(Finding {
            tool,
            rule: code.value,
            url: code.url,
            message: self.message,
            severity: severity.unwrap_or_default(),
            category: Category::default(),
            paths: Vec::from_iter(location.path.filter(|path| !path.is_empty())),
            region: location.range.and_then(|range| range.to_region(unit)),
            snippet: None,
            fix,
            fingerprint: None,
        })
    }
}

impl Suggestion {
    fn to_fix(&self, unit: Unit) -> Option<Fix> {
        let region = self.range.as_ref()?.to_region(unit)?;
        let mut text = self.text.clone().unwrap_or_default();
        if matches!(region, Region::Lines(_)) && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        Some(Fix { region, text })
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
fn severity_of(value: &Value) -> Option<Severity> {
    match value.to_string().trim_matches('"').to_uppercase().as_str() {
        "ERROR" | "1" => Some(Severity::Major),
        "WARNING" | "2" => Some(Severity::Minor),
        "INFO" | "3" => Some(Severity::Info),
        _ => None,
    }
}
