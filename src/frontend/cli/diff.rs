//! `review-summary diff`, in each of its formats.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use serde_json::json;

use super::args::DiffFormat;
use super::print;
use super::terminal::{
    BOLD, CYAN, Cell, DIM, GREEN, PLAIN, RED, Terminal, YELLOW, cell, complain, warn_of,
};
use crate::compare::mechanical::{Edit, EditId, EditKind, Mechanical};
use crate::compare::{DiffLine, FileDiff, Sign};
use crate::model::{ChangeKind, Charset, RelPath};
use crate::reading::diff::DiffReport;
use crate::summary::{CodeLine, DiffEdit, counted, one_line};

const CONTEXT: usize = 3;

/// How many of the lines that still have a repeat's old form are named.
const MAX_PLACES: usize = 10;

pub fn print(out: &mut Terminal, report: &DiffReport, format: DiffFormat) -> Result<()> {
    warn_of(report.notes());
    match format {
        // The work may be committed on the default branch, where it is the base itself.
        DiffFormat::Text if report.is_empty_changeset() => {
            let hint = "no file has changed since the base; to review commits, `start --base REV`";
            complain("note", hint);
            Ok(())
        }
        DiffFormat::Text if report.is_narrowed() => bare_hunks(out, report),
        DiffFormat::Text => text(out, report),
        DiffFormat::Stat => stat(out, report),
        DiffFormat::Patch => patch(out, report),
        DiffFormat::Json => {
            let mechanical = report.mechanical()?;
            let edits = Vec::from_iter(report.edits(&mechanical).map(DiffEdit::from));
            out.json(&json!({ "files": report.files(&mechanical)?, "mechanical": edits }));
            Ok(())
        }
    }
}

/// Each mechanical edit, and then each file with the lines that no edit explains.
fn text(out: &mut Terminal, report: &DiffReport) -> Result<()> {
    let mechanical = report.mechanical()?;
    let mut is_first = true;
    let mut separate = |out: &mut Terminal| {
        if !std::mem::take(&mut is_first) {
            out.line("");
        }
    };
    for edit in report.edits(&mechanical) {
        separate(out);
        print_edit(out, edit);
    }
    report.for_each(|file| {
        separate(out);
        print_heading(out, &file);
        print_lines(out, &file, &mechanical);
        Ok(())
    })
}

/// Every line of each hunk, since a fold might hide the line that matched.
fn bare_hunks(out: &mut Terminal, report: &DiffReport) -> Result<()> {
    let mut is_first = true;
    report.for_each(|file| {
        if !std::mem::take(&mut is_first) {
            out.line("");
        }
        print_heading(out, &file);
        for (index, passage) in file.passages(0).iter().enumerate() {
            if index > 0 {
                print_gap(out, Vec::new());
            }
            let shows_returns = has_mixed_line_ends(passage);
            for line in passage {
                print_line(out, line, shows_returns);
            }
        }
        Ok(())
    })
}

fn print_heading(out: &mut Terminal, file: &FileDiff) {
    let mut heading = row(file);
    heading[0].0 = BOLD;
    out.table("", &[heading]);
}

fn print_edit(out: &mut Terminal, edit: &Edit) {
    let paths: HashSet<_> = edit.places.iter().map(|place| &place.new.path).collect();
    let extent = match edit.id.kind {
        EditKind::Move => counted(edit.lines, "line"),
        EditKind::Repeat => {
            let places = counted(edit.places.len(), "place");
            format!("{places} in {}", counted(paths.len(), "file"))
        }
        EditKind::Format => {
            let lines = counted(edit.lines, "line");
            format!("{lines} in {}", counted(paths.len(), "file"))
        }
    };
    out.styled(&[
        (CYAN, format!("{} {}  ", edit.id, edit.id.kind)),
        (BOLD, one_line(&edit.title)),
        (DIM, format!("  {extent}")),
    ]);
    if !edit.changes.is_empty() {
        out.styled(&[(PLAIN, "      "), (YELLOW, "Changed on the way:")]);
    }
    let changes = edit.example.iter().chain(&edit.changes);
    print::passages(out, &Vec::from_iter(changes.map(CodeLine::of_change)));

    let place = |(path, row): &(RelPath, usize)| format!("{path}:{}", row + 1);
    let mut places: Vec<_> = edit.remaining.iter().take(MAX_PLACES).map(place).collect();
    if edit.remaining.len() > MAX_PLACES {
        places.push(format!("and {} more", edit.remaining.len() - MAX_PLACES));
    }
    if !places.is_empty() {
        let text = one_line(&format!("The old form remains: {}", places.join(", ")));
        out.styled(&[(PLAIN, "      "), (YELLOW, &text)]);
    }
}

/// Prints the changed lines that no edit explains, with their context. A `⋮` stands for each
/// stretch of the other lines.
fn print_lines(out: &mut Terminal, file: &FileDiff, mechanical: &Mechanical) {
    let path = &file.file.path;
    let edit_of = |line: &DiffLine| {
        let (side, row) = line.place();
        mechanical.edit_with(path, side, row)
    };
    let needs_reading = |line: &DiffLine| line.sign != Sign::Same && edit_of(line).is_none();
    let mut folded = Vec::new();
    let mut has_gap = false;
    for passage in file.passages(CONTEXT) {
        // A carriage return is shown only where it may be all that changed.
        let shows_returns = has_mixed_line_ends(&passage);
        for (index, line) in passage.iter().enumerate() {
            let near = index.saturating_sub(CONTEXT)..passage.len().min(index + CONTEXT + 1);
            if edit_of(line).is_none() && passage[near].iter().any(needs_reading) {
                if std::mem::take(&mut has_gap) {
                    print_gap(out, std::mem::take(&mut folded));
                }
                print_line(out, line, shows_returns);
            } else {
                folded.extend(edit_of(line).map(|edit| edit.id));
                has_gap = true;
            }
        }
        has_gap = true;
    }
    if !folded.is_empty() {
        print_gap(out, folded);
    }
}

/// `folded` has the edit of each changed line in the gap.
fn print_gap(out: &mut Terminal, folded: Vec<EditId>) {
    let mut text = String::from("    ⋮");
    if !folded.is_empty() {
        let ids = Vec::from_iter(BTreeSet::from_iter(&folded).iter().map(ToString::to_string));
        text += &format!(" {}: {}", counted(folded.len(), "line"), ids.join(", "));
    }
    out.styled(&[(DIM, text)]);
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

fn print_line(out: &mut Terminal, line: &DiffLine, shows_return: bool) {
    let (number, style) = match line.sign {
        Sign::Same => ((line.new_row + 1).to_string(), PLAIN),
        Sign::Added => ((line.new_row + 1).to_string(), GREEN),
        Sign::Removed => (String::new(), RED),
    };
    let text = Charset::UNDECLARED.decode(line.bytes);
    let text = if shows_return {
        text.strip_suffix('\n').unwrap_or(&text)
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
