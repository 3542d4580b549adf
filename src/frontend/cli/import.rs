//! `review-summary import`.

use std::path::Path;

use anyhow::{Context as _, Result};

use super::input;
use super::terminal::{Terminal, warn_of};
use crate::exchange::coverage::ImportedCoverage;
use crate::exchange::findings::{FindingsQuery, ImportedFindings};
use crate::exchange::import::{Import, ImportText, MAX_IMPORT_BYTES};
use crate::exchange::import_export::ImportedExport;
use crate::review::context::Context;
use crate::summary::counted;
use crate::workspace;

pub fn run(
    out: &mut Terminal,
    context: &Context,
    file: &Path,
    cwd: &Path,
    only_changed_lines: bool,
) -> Result<()> {
    let written_at = input::written_at(file);
    let text = input::text(file, MAX_IMPORT_BYTES)
        .with_context(|| format!("cannot import {}", file.display()))?;
    let path = (!input::is_stdin(file)).then(|| workspace::resolve(file));
    let import = ImportText {
        text: &text,
        path: path.as_deref(),
        query: FindingsQuery {
            folder: cwd,
            only_changed_lines,
            written_at,
        },
    };
    match context.run(import)? {
        Import::Coverage(imported) => print_coverage(out, &imported),
        Import::Export(imported) => print_export(out, &imported),
        Import::Findings(imported) => print_findings(out, &imported),
    }
    Ok(())
}

fn print_export(out: &mut Terminal, imported: &ImportedExport) {
    let annotations = counted(imported.annotations, "annotation");
    let replies = counted(imported.replies, "reply");
    let scores = counted(imported.scores, "score");
    out.line(&format!("Imported {annotations}, {replies} and {scores}."));
    reopened_and_raised(out, "annotation", imported.reopened, imported.raised);
    if imported.markers > 0 {
        let markers = counted(imported.markers, "marker");
        out.line(&format!("Left out {markers}: markers travel in the files."));
    }
}

fn print_findings(out: &mut Terminal, imported: &ImportedFindings) {
    let added = counted(imported.added, "finding");
    out.line(&match imported.with_suggestion {
        0 => format!("Imported {added}."),
        count => format!("Imported {added}, {count} with a suggestion."),
    });
    reopened_and_raised(out, "finding", imported.reopened, imported.raised);
    let total: usize = imported.left_out.values().sum();
    if total > 0 {
        let reasons = imported.left_out.iter();
        let reasons = Vec::from_iter(reasons.map(|(why, count)| format!("{count} {why}")));
        out.line(&format!("Left out {total}: {}.", reasons.join(", ")));
    }
    let warning = |tool| format!("{tool} did not finish, so findings may be missing");
    warn_of(&Vec::from_iter(imported.failed_tools.iter().map(warning)));
    let warning = |path| format!("{path} is newer than the report, so its fixes were dropped");
    warn_of(&Vec::from_iter(imported.newer_files.iter().map(warning)));
}

fn print_coverage(out: &mut Terminal, imported: &ImportedCoverage) {
    const MAX_NAMED_FILES: usize = 10;
    let files = counted(imported.files, "file");
    out.line(&format!("Imported the coverage of {files}."));
    if imported.unknown_files > 0 {
        out.line(&format!(
            "Left out {}: not in this workspace.",
            imported.unknown_files
        ));
    }
    let mut names = Vec::from_iter(imported.outdated_files.iter().map(ToString::to_string));
    if names.len() > MAX_NAMED_FILES {
        let rest = names.split_off(MAX_NAMED_FILES - 1);
        names.push(format!("each of {} more files", rest.len()));
    }
    let warning = |name| format!("{name} has changed since the report, so it was left out");
    warn_of(&Vec::from_iter(names.iter().map(warning)));
}

fn reopened_and_raised(out: &mut Terminal, noun: &str, reopened: usize, raised: usize) {
    if reopened > 0 {
        out.line(&format!("Reopened {}.", counted(reopened, noun)));
    }
    if raised > 0 {
        let raised = counted(raised, noun);
        out.line(&format!("Raised the severity of {raised}."));
    }
}
