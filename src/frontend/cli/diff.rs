//! `review-summary diff`, in each of its formats.

use anyhow::Result;
use serde_json::json;

use super::args::DiffFormat;
use super::terminal::{BOLD, Cell, DIM, GREEN, PLAIN, RED, Terminal, YELLOW, cell, warn_of};
use crate::compare::{DiffLine, FileDiff, Sign};
use crate::model::ChangeKind;
use crate::reading::diff::DiffReport;
use crate::summary::{counted, one_line};

const CONTEXT: usize = 3;

pub fn print(out: &mut Terminal, report: &DiffReport, format: DiffFormat) -> Result<()> {
    warn_of(report.notes());
    match format {
        DiffFormat::Text => text(out, report),
        DiffFormat::Stat => stat(out, report),
        DiffFormat::Patch => patch(out, report),
        DiffFormat::Json => {
            out.json(&json!({ "files": report.files()? }));
            Ok(())
        }
    }
}

fn text(out: &mut Terminal, report: &DiffReport) -> Result<()> {
    let mut is_first = true;
    report.for_each(|file| {
        if !std::mem::take(&mut is_first) {
            out.line("");
        }
        let mut heading = row(&file);
        heading[0].0 = BOLD;
        out.table("", &[heading]);
        let decode = file.decoder();
        for (index, passage) in file.passages(CONTEXT).iter().enumerate() {
            if index > 0 {
                out.styled(&[(DIM, "    ⋮")]);
            }
            // A carriage return is shown only where it may be all that changed.
            let shows_returns = has_mixed_line_ends(passage);
            for line in passage {
                print_line(out, line, &decode(line), shows_returns);
            }
        }
        Ok(())
    })
}

fn stat(out: &mut Terminal, report: &DiffReport) -> Result<()> {
    let mut rows = Vec::new();
    let (mut added, mut deleted) = (0, 0);
    report.for_each(|file| {
        added += file.added();
        deleted += file.deleted();
        rows.push(row(&file));
        Ok(())
    })?;
    if !rows.is_empty() {
        out.table("", &rows);
        let files = counted(rows.len(), "file");
        out.styled(&[(BOLD, format!("{files}, +{added} -{deleted}"))]);
    }
    Ok(())
}

fn patch(out: &mut Terminal, report: &DiffReport) -> Result<()> {
    report.for_each(|file| {
        match report.patch(&file)? {
            Ok(patch) => out.bytes(&patch),
            Err(why) => {
                let path = &file.file.path;
                warn_of(&[format!("the patch leaves out {path}, which {why}")]);
            }
        }
        Ok(())
    })
}

/// A file's name, its kind, its line counts and its note.
fn row(diff: &FileDiff) -> Vec<Cell> {
    let file = &diff.file;
    let name = match file.kind {
        ChangeKind::Renamed => format!("{} → {}", file.old_path, file.path),
        _ => file.path.to_string(),
    };
    vec![
        cell(PLAIN, one_line(&name)),
        cell(DIM, file.kind),
        cell(GREEN, format!("+{}", diff.added())),
        cell(RED, format!("-{}", diff.deleted())),
        cell(YELLOW, diff.note().unwrap_or_default()),
    ]
}

fn print_line(out: &mut Terminal, line: &DiffLine, text: &str, shows_return: bool) {
    let (number, style) = match line.sign {
        Sign::Same => ((line.new_row + 1).to_string(), PLAIN),
        Sign::Added => ((line.new_row + 1).to_string(), GREEN),
        Sign::Removed => (String::new(), RED),
    };
    let text = if shows_return {
        text.strip_suffix('\n').unwrap_or(text)
    } else {
        text.lines().next().unwrap_or_default()
    };
    let text = format!("{} {text}", line.sign.symbol());
    out.styled(&[(DIM, format!("{number:>5} ")), (style, text)]);
}

fn has_mixed_line_ends(passage: &[DiffLine]) -> bool {
    let ended = passage.iter().filter(|line| line.bytes.ends_with(b"\n"));
    let mut is_crlf = ended.map(|line| line.bytes.ends_with(b"\r\n"));
    let first = is_crlf.next();
    is_crlf.any(|other| Some(other) != first)
}
