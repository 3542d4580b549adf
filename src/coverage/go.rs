//! Go's cover profile, whose lines are `FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT`.

use anyhow::{Context, Result};

use super::{Report, fault};

pub fn parse(text: &str) -> Result<Report> {
    let mut report = Report {
        has_import_paths: true,
        ..Report::default()
    };
    for (row, line) in text.lines().enumerate() {
        let line = line.trim();
        // Profiles that were joined with `cat` each have a mode.
        if !line.is_empty() && !line.starts_with("mode:") {
            let expected = "is not FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT";
            add_block(&mut report, line).with_context(|| fault(row, line, expected))?;
        }
    }
    Ok(report)
}

fn add_block(report: &mut Report, line: &str) -> Option<()> {
    let (name, block) = line.rsplit_once(':')?;
    let (place, counts) = block.split_once(' ')?;
    let (start, end) = place.split_once(',')?;
    let (first, last) = (line_of(start)?, line_of(end)?);
    let (statements, runs) = counts.split_once(' ')?;
    let file = report.file(name);
    match statements.parse::<u32>().ok()? {
        _ if last < first => None,
        0 => Some(()),
        _ => file.add(first, last, runs),
    }
}

fn line_of(position: &str) -> Option<u32> {
    let (line, column) = position.split_once('.')?;
    column.parse::<u32>().and(line.parse()).ok()
}
