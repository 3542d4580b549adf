//! The runs and the coverage of `review-summary brief`, as text.

use anstyle::Style;

use super::brief::{heading, print_rest};
use super::terminal::{CYAN, DIM, GREEN, PLAIN, RED, Terminal, YELLOW};
use crate::brief::Coverage;
use crate::model::LineRange;
use crate::runs::{RunOutcome, Runs};
use crate::summary::one_line;

/// Only the text is cut to these limits. The JSON is whole.
const MAX_OUTPUT_LINES: usize = 6;
const MAX_UNCOVERED: usize = 12;

pub fn style_of(outcome: RunOutcome) -> Style {
    match outcome {
        RunOutcome::Passed => GREEN,
        RunOutcome::Failed => RED,
        RunOutcome::Outdated | RunOutcome::Unknown => YELLOW,
    }
}

pub fn print_runs(out: &mut Terminal, runs: &Runs) {
    if !runs.runs.is_empty() || runs.no_run.is_some() {
        heading(out, "Runs");
    }
    if let Some(sentence) = &runs.no_run {
        out.styled(&[(YELLOW, format!("  {sentence}"))]);
    }
    for run in &runs.runs {
        let folder = run.folder.as_ref().map(|it| format!(", in {it}"));
        let remark = format!("  by {}{}", run.by, folder.unwrap_or_default());
        out.styled(&[
            (PLAIN, format!("  {}", one_line(&run.command))),
            (DIM, one_line(&remark)),
        ]);
        let outcome = format!("    {}", one_line(&run.text));
        out.styled(&[(style_of(run.outcome), outcome)]);
        if run.status != Some(0) && run.changed_since.is_empty() {
            let earlier = run.output.lines().count().saturating_sub(MAX_OUTPUT_LINES);
            for line in run.output.lines().skip(earlier) {
                out.styled(&[(DIM, "    │ "), (PLAIN, line)]);
            }
        }
    }
}

pub fn print_coverage(out: &mut Terminal, coverage: &Coverage) {
    let Some(totals) = &coverage.totals else {
        return;
    };
    heading(out, "Coverage");
    out.line(&format!("  {}", totals.text));
    for lines in coverage.uncovered.iter().take(MAX_UNCOVERED) {
        let path = one_line(lines.path.as_str());
        let range = LineRange::new(lines.line, lines.end_line);
        out.styled(&[(CYAN, format!("    {path}:{range}"))]);
    }
    let rest = coverage.uncovered.len().saturating_sub(MAX_UNCOVERED);
    print_rest(out, "    ", rest);
}
