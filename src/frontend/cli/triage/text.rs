//! A triage as text for a terminal. The caller makes it printable.

use crate::frontend::next_step;
use crate::summary::counted;
use crate::triage::{Item, Report, SkipKind, StepName, ThemeKind, ThemeReport, excerpt};

/// How many items stand for a theme, or for the input.
const SAMPLE_ITEMS: usize = 3;
/// How many held themes are listed after gate 1.
const MAX_HELD_THEMES: usize = 10;
/// How many characters of the columns' names are listed. GitHub's issues have a hundred columns.
const MAX_COLUMNS_CHARS: usize = 300;

/// The current step, and what comes next.
pub fn step(report: &Report) -> String {
    let draft = if report.draft {
        " (a draft by the built-in analyst)"
    } else {
        ""
    };
    let (advancing, held): (Vec<_>, Vec<_>) = report.themes.iter().partition(|it| it.advance);
    let (flagged, counted_only): (Vec<_>, Vec<_>) =
        held.into_iter().partition(|it| it.kind.may_advance());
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
            if !counted_only.is_empty() {
                blocks.push("Counted, and never advanced:".into());
                blocks.extend(counted_only.iter().map(|theme| sampled(theme, report)));
            }
        }
        StepName::Files | StepName::Proposals | StepName::Chosen | StepName::Done => {
            if report.step == StepName::Files {
                blocks.push(format!("Files{draft}"));
            }
            blocks.extend(advancing.iter().map(|theme| approved(theme, report)));
            if !flagged.is_empty() {
                blocks.push(held_back(&flagged));
            }
        }
    }
    blocks.push(next(report));
    blocks.join("\n\n")
}

pub fn next(report: &Report) -> String {
    let asking = report.themes.iter().find(|theme| !theme.looked.is_empty());
    let next = if let Some(batches) = report.batches {
        format!(
            "answer batch {} of {}, from `triage prompt`; the table stays until the last is in",
            batches.answered + 1,
            batches.total
        )
    } else if let Some(theme) = asking {
        format!(
            "give the model what it asked for, with `triage prompt {}`",
            theme.id
        )
    } else if report.step == StepName::Done && !report.themes.iter().any(|theme| theme.applied) {
        "every theme is skipped; bring one back with `triage approve THEME`".into()
    } else {
        next_step::on_command_line(report.step)
    };
    format!("Next: {next}")
}

/// An approved theme, as far as it has come.
pub fn approved(theme: &ThemeReport, report: &Report) -> String {
    if let Some(skip) = theme.skipped {
        let why = match skip.kind {
            SkipKind::ByUser => "Skipped",
            SkipKind::NoCodeChange => "Skipped, as the agent says that it needs no code change:",
            SkipKind::CannotBePlaced => "Skipped, as the agent cannot place it in the code:",
        };
        let reason = skip
            .reason
            .iter()
            .map(|reason| format!("\n        {reason}"));
        return format!("{}\n    {why}{}", heading(theme), String::from_iter(reason));
    }
    let mut lines = vec![match theme {
        ThemeReport { applied: true, .. } => applied(theme, report),
        _ if theme.options.is_empty() => files(theme),
        _ => options(theme),
    }];
    for finding in theme.looked {
        let read = Some(list(&finding.read)).filter(|read| !read.is_empty());
        let note = finding.note.as_ref().map(|note| excerpt(note, 100));
        let found = Vec::from_iter(read.into_iter().chain(note)).join("; ");
        lines.push(format!(
            "    The model asked for “{}”: {found}",
            finding.asked
        ));
    }
    lines.join("\n")
}

fn held_back(themes: &[&ThemeReport]) -> String {
    let (shown, more) = themes.split_at(themes.len().min(MAX_HELD_THEMES));
    let mut lines = vec!["Held, until you name them in `triage approve THEME...`:".to_owned()];
    lines.extend(shown.iter().map(|theme| format!("    {}", heading(theme))));
    if !more.is_empty() {
        lines.push(format!(
            "    and {} more, in `triage show --format json`",
            more.len()
        ));
    }
    lines.join("\n")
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
        for todo in file.todos {
            lines.push(format!("        line {}: {}", todo.line, todo.text));
        }
    }
    if theme.files.is_empty() {
        lines.push(format!(
            "    No file matches; name one with `triage files {} --add PATH`",
            theme.id
        ));
    }
    for (label, paths) in [
        ("Read and set aside", list(&theme.set_aside)),
        ("Read in parts, for their size", list(&theme.in_parts)),
        ("Left out for size, so not read", list(theme.left_out)),
    ] {
        if !paths.is_empty() {
            lines.push(format!("    {label}: {paths}"));
        }
    }
    lines.join("\n")
}

/// What was changed for a theme, and every item that this answers.
fn applied(theme: &ThemeReport, report: &Report) -> String {
    let mut lines = vec![heading(theme)];
    let mut options = theme.options.iter();
    if let Some(chosen) = options.find(|it| Some(it.option) == theme.chosen) {
        let changes = list(chosen.changes);
        lines.push(format!("    Applied option {}: {changes}", chosen.option));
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
        for change in option.changes {
            lines.push(format!("        {change}"));
        }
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
        let columns = excerpt(&list(&reading.columns), MAX_COLUMNS_CHARS);
        lines.push(format!("    Columns:        {columns}"));
        lines.push(format!("    Text column:    {}", one_line(text)));
    }
    if let Some(title) = &reading.title_column {
        lines.push(format!("    Title column:   {}", one_line(title)));
    }
    if let Some(stars) = &reading.stars_column {
        lines.push(format!("    Stars column:   {}", one_line(stars)));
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
    lines.extend(items.iter().take(SAMPLE_ITEMS).map(item));
    lines.join("\n")
}

fn sampled(theme: &ThemeReport, report: &Report) -> String {
    let mut lines = vec![heading(theme), format!("    {}", theme.intent)];
    let (shown, more) = theme.items.split_at(theme.items.len().min(SAMPLE_ITEMS));
    lines.extend(shown.iter().map(|&id| item(report.item(id))));
    if !more.is_empty() {
        let ids = excerpt(&list(more), 80);
        lines.push(format!("    and {} more: {ids}", more.len()));
    }
    lines.join("\n")
}

fn heading(theme: &ThemeReport) -> String {
    let mentions = counted(theme.mentions, "mention");
    let labels = match theme.kind {
        ThemeKind::Complaint => format!("{}, {}, {mentions}", theme.category, theme.severity),
        ThemeKind::Foreign => mentions,
        kind => format!("{kind}, {mentions}"),
    };
    format!("{}. {}  [{labels}]", theme.id, theme.title)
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
