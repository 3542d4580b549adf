//! Reading a report of the lines that tests ran: lcov, Cobertura or Go's cover profile.

mod cobertura;
mod go;
mod lcov;
mod paths;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;

use crate::model::RelPath;

const MAX_REPORT_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub struct Report {
    /// By the names that the report has for them.
    files: BTreeMap<String, FileLines>,
    /// The folders that those names start from, where the report says.
    sources: Vec<String>,
    /// Each name starts with its module's, as in `example.com/app/net/fetch.go`.
    has_import_paths: bool,
}

/// What a report says of one file. Several records may speak of one line.
#[derive(Default)]
pub struct FileLines(Vec<Span>);

/// Lines count from 1.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    last: u32,
    has_run: bool,
}

/// A report's files, by their places in a workspace.
pub struct Located {
    pub files: BTreeMap<RelPath, FileLines>,
    /// The names that stand for no file of the workspace, or for more than one.
    pub strangers: Vec<String>,
}

impl Report {
    pub fn read(path: &Path) -> Result<Report> {
        let read = || {
            let file = File::open(path)?;
            ensure!(
                file.metadata()?.len() <= MAX_REPORT_BYTES,
                "it is larger than the limit of {} MiB",
                MAX_REPORT_BYTES >> 20
            );
            let mut bytes = Vec::new();
            file.take(MAX_REPORT_BYTES).read_to_end(&mut bytes)?;
            let report = Report::parse(&encoding_rs::UTF_8.decode(&bytes).0)?;
            report.context("it has no DA lines, and is neither Cobertura nor a Go cover profile")
        };
        read().with_context(|| format!("cannot read the coverage report {}", path.display()))
    }

    /// `None` if the text does not begin as a coverage report does.
    pub fn parse(text: &str) -> Result<Option<Report>> {
        let start = text.trim_start();
        let (format, report) = if start.starts_with('<') {
            ("Cobertura report", cobertura::parse(text))
        } else if start.starts_with("mode:") {
            ("Go cover profile", go::parse(text))
        } else if ["TN:", "SF:", "DA:", "#"]
            .iter()
            .any(|it| start.starts_with(it))
        {
            ("lcov report", lcov::parse(text))
        } else {
            return Ok(None);
        };
        let report = report.with_context(|| format!("the {format} is malformed"))?;
        if report.files.values().all(|lines| lines.0.is_empty()) {
            bail!("the {format} has no lines");
        }
        Ok(Some(report))
    }

    fn file(&mut self, name: &str) -> &mut FileLines {
        // A tool that ran on Windows puts backslashes between folders.
        self.files.entry(name.replace('\\', "/")).or_default()
    }
}

impl FileLines {
    /// Adds one line, given its number and its count of runs as a report writes them.
    fn add_line(&mut self, number: &str, runs: &str) -> Option<()> {
        let number = number.trim().parse().ok()?;
        self.add(number, number, runs)
    }

    /// `None` if `runs` is no number. Tools write `1e+06`, and a counter that overflowed is negative.
    fn add(&mut self, first: u32, last: u32, runs: &str) -> Option<()> {
        let runs: f64 = runs.trim().parse().ok().filter(|it: &f64| it.is_finite())?;
        // Line 0 stands for code that a compiler added.
        if first > 0 {
            let has_run = runs != 0.0;
            self.0.push(Span {
                first,
                last,
                has_run,
            });
        }
        Some(())
    }

    /// For each line of `text`, whether any record says that it ran. A line that no record has is
    /// `None`. So is the whole answer if the report shows that it was made for another text.
    pub fn on(&self, text: &[u8]) -> Option<Vec<Option<bool>>> {
        let is_blank = Vec::from_iter(text.lines().map(|line| line.trim().is_empty()));
        if self.0.iter().any(|it| it.last as usize > is_blank.len()) {
            return None;
        }
        let rows = self.by_row(is_blank.len());
        fits_the_blank_lines(&rows, &is_blank).then_some(rows)
    }

    /// The same for a file of this length, whether the report fits it or not.
    pub fn by_row(&self, line_count: usize) -> Vec<Option<bool>> {
        let mut spans = self.0.clone();
        spans.sort_unstable_by_key(|span| (span.has_run, span.first));
        let mut rows = vec![None; line_count];
        for same_kind in spans.chunk_by(|a, b| a.has_run == b.has_run) {
            // No row is filled twice, however many spans overlap.
            let mut filled = 0;
            for span in same_kind {
                let start = filled.max(span.first as usize - 1).min(line_count);
                filled = filled.max(span.last as usize).min(line_count);
                rows[start..filled].fill(Some(span.has_run));
            }
        }
        rows
    }
}

/// A piped or copied report has no age. But a tool lists either every line of a file, or stretches
/// that begin and end with code. Once lines have shifted, that seldom holds.
fn fits_the_blank_lines(rows: &[Option<bool>], is_blank: &[bool]) -> bool {
    /// More than one function at the top of a file is likely to have.
    const MANY_BLANKS: usize = 10;
    let is_listed = |row: usize| rows.get(row).is_some_and(Option::is_some);
    let Some(first_gap) = rows.iter().position(Option::is_none) else {
        return true;
    };
    let blanks = Vec::from_iter((0..rows.len()).filter(|&row| is_blank[row] && is_listed(row)));
    let was_every_line = blanks.len() >= MANY_BLANKS && !(first_gap..rows.len()).any(is_listed);
    let is_edge = |&row: &usize| row == 0 || !is_listed(row - 1) || !is_listed(row + 1);
    !was_every_line && !blanks.iter().any(is_edge)
}

/// Says which line of a report is at fault.
fn fault(row: usize, line: &str, what: &str) -> String {
    const SHOWN_CHARS: usize = 60;
    let start = String::from_iter(line.chars().take(SHOWN_CHARS));
    format!("line {}, `{start}`, {what}", row + 1)
}
