//! A triage as text for a terminal. The caller makes it printable.

use crate::frontend::next_step;
use crate::summary::counted;
use crate::triage::{Item, Report, StepName, ThemeReport, excerpt};

/// How many items stand for a theme, or for the input.
const SAMPLE: usize = 3;

/// The current step, and what comes next.
pub fn step(report: &Report) -> String {
    let draft = if report.draft {
        " (a draft by the built-in analyst)"
    } else {
        ""
    };
    let (advancing, flagged): (Vec<_>, Vec<_>) =
        report.themes.iter().partition(|theme| theme.advance);
    let mut blocks = Vec::new();
    match report.step {
        StepName::Clarify => blocks.extend([
            reading(report),
            "Nothing in it describes a concrete behaviour.".into(),
        ]),
        StepName::Format => blocks.push(reading(report)),
        StepName::Themes => {
            blocks.push(format!(
                "{} in {}{draft}",
                counted(report.themes.len(), "theme"),
                counted(report.items.len(), "item")
            ));
            blocks.extend(advancing.iter().map(|theme| sampled(theme, report)));
            if !flagged.is_empty() {
                blocks.push("Flagged, and held unless you name or advance them:".into());
                blocks.extend(flagged.iter().map(|theme| sampled(theme, report)));
            }
        }
        StepName::Files | StepName::Proposals | StepName::Chosen | StepName::Done => {
            if report.step == StepName::Files {
                blocks.push(format!("Files{draft}"));
            }
            blocks.extend(advancing.iter().map(|theme| match theme {
                ThemeReport { applied: true, .. } => applied(theme, report),
                _ if theme.options.is_empty() => files(theme),
                _ => options(theme),
            }));
        }
    }
    blocks.push(next(report));
    blocks.join("\n\n")
}

pub fn next(report: &Report) -> String {
    format!("Next: {}", next_step::on_command_line(report.step))
}

pub fn files(theme: &ThemeReport) -> String {
    let mut lines = vec![heading(theme)];
    for file in &theme.files {
        lines.push(format!(
            "    {}:{}  {}",
            one_line(file.path),
            file.line,
            file.reason
        ));
        let tests = if file.tests.is_empty() {
            String::new()
        } else {
            format!("; tests: {}", list(file.tests))
        };
        lines.push(format!(
            "        coverage: {} (from {}){tests}",
            file.coverage, file.coverage_from
        ));
        lines.extend(
            file.todos
                .iter()
                .map(|todo| format!("        line {}: {}", todo.line, todo.text)),
        );
    }
    if theme.files.is_empty() {
        lines.push(format!(
            "    No file matches; name one with `triage files {} --add PATH`",
            theme.id
        ));
    }
    if !theme.set_aside.is_empty() {
        lines.push(format!(
            "    Read and set aside: {}",
            list(&theme.set_aside)
        ));
    }
    if !theme.left_out.is_empty() {
        lines.push(format!(
            "    Left out for size, so not read: {}",
            list(theme.left_out)
        ));
    }
    lines.join("\n")
}

/// What was changed for a theme, and every item that this answers.
pub fn applied(theme: &ThemeReport, report: &Report) -> String {
    let mut lines = vec![heading(theme)];
    for option in theme
        .options
        .iter()
        .filter(|option| Some(option.option) == theme.chosen)
    {
        lines.push(format!(
            "    Applied option {}: {}",
            option.option,
            list(option.changes)
        ));
    }
    lines.push("    It answers:".into());
    lines.extend(theme.items.iter().map(|&id| item(report.item(id))));
    lines.join("\n")
}

fn options(theme: &ThemeReport) -> String {
    let mut lines = vec![heading(theme)];
    for option in &theme.options {
        let chosen = if Some(option.option) == theme.chosen {
            " (chosen)"
        } else {
            ""
        };
        lines.push(format!(
            "    {}: {}{chosen}",
            option.option, option.approach
        ));
        lines.push(format!("        {}", option.reason));
        lines.extend(
            option
                .changes
                .iter()
                .map(|change| format!("        {change}")),
        );
        lines.extend(option.flags.iter().map(|flag| format!("        ! {flag}")));
    }
    lines.join("\n")
}

fn reading(Report { reading, items, .. }: &Report) -> String {
    let mut lines = vec![format!(
        "Read {} from {}, as {}",
        counted(items.len(), "item"),
        reading.name,
        reading.format
    )];
    if let Some(text) = &reading.text_column {
        lines.push(format!("    Columns:        {}", list(&reading.columns)));
        lines.push(format!("    Text column:    {}", one_line(text)));
    }
    let source = reading
        .source_column
        .as_ref()
        .map_or("none, so each item is its own source".into(), one_line);
    lines.push(format!("    Source column:  {source}"));
    if reading.skipped > 0 {
        let skipped = counted(reading.skipped, "record");
        lines.push(format!("    Skipped:        {skipped} with no text"));
    }
    lines.push(String::new());
    lines.extend(items.iter().take(SAMPLE).map(item));
    lines.join("\n")
}

fn sampled(theme: &ThemeReport, report: &Report) -> String {
    let mut lines = vec![heading(theme), format!("    {}", theme.intent)];
    let (shown, more) = theme.items.split_at(theme.items.len().min(SAMPLE));
    lines.extend(shown.iter().map(|&id| item(report.item(id))));
    if !more.is_empty() {
        let ids = excerpt(&list(more), 80);
        lines.push(format!("    and {} more: {ids}", more.len()));
    }
    lines.join("\n")
}

fn heading(theme: &ThemeReport) -> String {
    let mentions = counted(theme.mentions, "mention");
    format!(
        "{}. {}  [{}, {}, {mentions}]",
        theme.id, theme.title, theme.category, theme.severity
    )
}

fn item(item: &Item) -> String {
    let source = item
        .source
        .as_ref()
        .map(|source| format!("{}: ", excerpt(source, 30)))
        .unwrap_or_default();
    format!("    #{} {source}{}", item.id, excerpt(&item.text, 100))
}

fn list(things: &[impl ToString]) -> String {
    things.iter().map(one_line).collect::<Vec<_>>().join(", ")
}

fn one_line(thing: &impl ToString) -> String {
    crate::summary::one_line(&thing.to_string())
}
