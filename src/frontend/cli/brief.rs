//! `review-summary brief`, as text.

use super::brief_runs::{print_coverage, print_runs};
use super::terminal::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Terminal, YELLOW, cell};
use crate::brief::why::{AskedIn, Why};
use crate::brief::{Alert, Brief, BriefFile, DefinitionChange, Fact, LineTotals};
use crate::model::Side;
use crate::reading::order::{FileGroup, Guide};
use crate::summary::{counted, one_line};

/// Only the text is cut to these limits. The JSON is whole.
const MAX_TEXT_LINES: usize = 12;
const MAX_DEFINITIONS: usize = 12;
const MAX_FACTS: usize = 12;

pub fn print(out: &mut Terminal, brief: &Brief) {
    let files = counted(brief.files.len(), "file");
    out.styled(&[(BOLD, files), (PLAIN, format!(", {}", totals(brief.lines)))]);
    print_why(out, &brief.why);
    if !brief.alerts.is_empty() {
        heading(out, "Alerts");
        brief.alerts.iter().for_each(|it| print_alert(out, it));
    }
    print_runs(out, &brief.runs);
    print_coverage(out, &brief.coverage);
    match &brief.guide {
        Some(guide) => print_chapters(out, guide, &brief.files),
        None => print_groups(out, &brief.files),
    }
    if !brief.unparsed.is_empty() {
        heading(out, "Not parsed");
        for file in &brief.unparsed {
            out.line(&format!("  {} {}", one_line(file.path.as_str()), file.why));
        }
    }
}

fn print_groups(out: &mut Terminal, files: &[BriefFile]) {
    for files in files.chunk_by(|a, b| a.group == b.group) {
        heading(out, title(files[0].group));
        files.iter().for_each(|file| print_file(out, file));
    }
}

fn print_chapters(out: &mut Terminal, guide: &Guide, files: &[BriefFile]) {
    for files in files.chunk_by(|a, b| a.chapter == b.chapter) {
        let title = files[0].chapter.as_deref().unwrap_or_default();
        match guide.chapters.iter().position(|it| it.title == title) {
            Some(index) => {
                heading(out, &format!("The agent's guide, {}. {title}", index + 1));
                if files.iter().any(|file| file.lines.unread > 0) {
                    print_text(out, (PLAIN, "  │ "), &guide.chapters[index].text);
                }
            }
            None => heading(out, title),
        }
        files.iter().for_each(|file| print_file(out, file));
    }
}

fn totals(lines: LineTotals) -> String {
    let changed = counted(lines.changed, "changed line");
    let (unread, mechanical) = (lines.unread, lines.mechanical);
    format!("{changed}: {unread} unread, {mechanical} mechanical")
}

pub fn heading(out: &mut Terminal, text: &str) {
    out.line("");
    out.styled(&[(BOLD, text)]);
}

fn title(group: FileGroup) -> &'static str {
    match group {
        FileGroup::Plan => "Plans and specs",
        FileGroup::Source => "Source",
        FileGroup::Tests => "Tests",
        FileGroup::Docs => "Docs and data",
        FileGroup::Generated => "Generated",
    }
}

fn print_why(out: &mut Terminal, why: &Why) {
    for same_source in why.asked.chunk_by(|a, b| a.source == b.source) {
        let source = same_source[0].source;
        let title = match source {
            AskedIn::Prompt => "Prompts",
            AskedIn::Plan => "The approved plan",
            AskedIn::PullRequest => "The pull request",
            AskedIn::Commit => "Commits",
        };
        heading(out, title);
        let mut texts = Vec::from_iter(same_source.iter().map(|it| it.text.clone()));
        if source == AskedIn::Commit {
            texts = vec![texts.join("\n")];
        }
        for (index, text) in texts.iter().enumerate() {
            if index > 0 {
                out.line("");
            }
            print_text(out, (PLAIN, "  │ "), text);
        }
    }
    if let Some(account) = &why.account {
        heading(out, "The agent's own account");
        print_text(out, (PLAIN, "  │ "), account);
    }
}

/// The margin keeps somebody's text from passing for a part of the brief.
fn print_text(out: &mut Terminal, (style, margin): (anstyle::Style, &str), text: &str) {
    for line in text.lines().take(MAX_TEXT_LINES) {
        out.styled(&[(DIM, margin), (style, line)]);
    }
    let rest = text.lines().skip(MAX_TEXT_LINES).count();
    if rest > 0 {
        out.styled(&[(DIM, format!("{margin}… {}", counted(rest, "more line")))]);
    }
}

fn print_alert(out: &mut Terminal, alert: &Alert) {
    let fact = &alert.fact;
    let (style, state) = match fact.unread {
        true => (YELLOW, ""),
        false => (DIM, "  (settled)"),
    };
    out.styled(&[
        (style, format!("  {:<17}  ", fact.kind.to_string())),
        (CYAN, place(fact)),
        (DIM, state.into()),
    ]);
    out.line(&format!("    {}", one_line(&fact.text)));
    for (style, margin, code) in [
        (RED, "    - ", &fact.before),
        (GREEN, "    + ", &fact.after),
    ] {
        print_text(out, (style, margin), code.as_deref().unwrap_or_default());
    }
    let shown = alert.each.iter().take(MAX_FACTS);
    let row = |it: &Fact| {
        vec![
            cell(PLAIN, it.name.clone().unwrap_or_default()),
            cell(DIM, place(it)),
        ]
    };
    out.table("      ", &Vec::from_iter(shown.map(row)));
    print_rest(out, "      ", alert.each.len().saturating_sub(MAX_FACTS));
}

fn place(fact: &Fact) -> String {
    let side = if fact.side == Side::Old { " (old)" } else { "" };
    one_line(&format!("{}:{}{side}", fact.path, fact.line))
}

fn print_file(out: &mut Terminal, file: &BriefFile) {
    let mut lines = counted(file.lines.changed, "line");
    if file.lines.mechanical > 0 {
        lines += &format!(", {} mechanical", file.lines.mechanical);
    }
    out.styled(&[
        (CYAN, format!("  {}", one_line(file.path.as_str()))),
        (DIM, format!("  {}, {lines}", file.kind)),
    ]);
    let mut rows = Vec::new();
    for definition in file.definitions.iter().take(MAX_DEFINITIONS) {
        let style = match definition.change {
            DefinitionChange::Added => GREEN,
            DefinitionChange::Removed => RED,
            DefinitionChange::Signature => YELLOW,
            DefinitionChange::Changed | DefinitionChange::Moved => DIM,
        };
        rows.push(vec![
            cell(style, format!("{:<9}", definition.change.to_string())),
            cell(PLAIN, &definition.name),
            cell(DIM, definition.note.as_deref().unwrap_or_default()),
        ]);
    }
    out.table("    ", &rows);
    print_rest(out, "    ", file.definitions.len() - rows.len());
}

pub fn print_rest(out: &mut Terminal, indent: &str, count: usize) {
    if count > 0 {
        out.styled(&[(DIM, format!("{indent}… {count} more"))]);
    }
}
