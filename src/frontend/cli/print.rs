//! Comments and reviews as text.

use std::path::{Path, PathBuf};

use anstyle::Style;

use super::brief_runs::style_of;
use super::terminal::{
    BLUE, BOLD, CYAN, Cell, DIM, GREEN, PLAIN, RED, Terminal, YELLOW, cell, warn_of,
};
use crate::agents::inbox::InboxEntry;
use crate::agents::inbox_words;
use crate::compare::Sign;
use crate::exchange::coverage::ImportedCoverage;
use crate::exchange::findings::ImportedFindings;
use crate::exchange::import::Imported;
use crate::model::{Comment, CommentOrigin, Line, Party, RelPath, Severity};
use crate::rounds::check::Check;
use crate::rounds::prune::Pruned;
use crate::rounds::reviews::ListedReview;
use crate::summary::{
    CodeLine, Detail, Excerpt, Part, brief, counted, headline, one_line, parts, state,
};

const OUTSIDE: &str = "(outside data)";

pub fn comments(out: &mut Terminal, comments: &[Comment]) {
    let mut rows = Vec::new();
    for same_file in comments.chunk_by(|a, b| a.path == b.path) {
        let path = same_file[0].path.as_ref();
        rows.push(vec![cell(BOLD, path.map_or("(review)", RelPath::as_str))]);
        let lines = |comment: &Comment| {
            comment
                .range()
                .map_or(String::new(), |range| format!("L{range}"))
        };
        rows.extend(same_file.iter().map(|comment| row(comment, lines(comment))));
    }
    out.table("  ", &rows);
}

/// `path:line:column: text`, with paths that open from `here`, a folder of the workspace.
pub fn quickfix(out: &mut Terminal, comments: &[Comment], here: &Path) {
    for comment in comments {
        let headline = match comment.origin {
            Some(_) => format!("{OUTSIDE} {}", headline(comment)),
            None => headline(comment),
        };
        let Some(path) = comment.path.as_ref().map(AsRef::<Path>::as_ref) else {
            out.line(&format!("(review) {headline}"));
            continue;
        };
        let path = one_line(&seen_from(here, path).to_string_lossy());
        let line = comment.line.unwrap_or(Line::FIRST);
        let column = comment.column.unwrap_or(1);
        out.line(&format!("{path}:{line}:{column}: {headline}"));
    }
}

/// The way from `folder` to `path`. Both are relative to the workspace's root.
fn seen_from(folder: &Path, path: &Path) -> PathBuf {
    let mut up = PathBuf::new();
    for top in folder.ancestors() {
        if let Ok(below) = path.strip_prefix(top) {
            return up.join(below);
        }
        up.push("..");
    }
    path.into()
}

pub fn detail(out: &mut Terminal, detail: &Detail) {
    let comment = &detail.comment;
    let mut facts = row(comment, comment.place());
    facts.pop();
    let state = state(comment).unwrap_or_else(|| comment.status.to_string());
    facts.push(cell(state_style(comment), state));
    out.table("", &[facts]);
    for part in parts(comment).unwrap_or_else(|| vec![Part::Prose(comment.text.clone())]) {
        match part {
            Part::Prose(prose) => out.line(&format!("\n{prose}")),
            Part::Suggestion(lines) => {
                out.styled(&[(PLAIN, "\n"), (BOLD, "Suggestion")]);
                passages(out, &lines);
            }
        }
    }
    for reply in &comment.replies {
        out.styled(&[
            (PLAIN, "\n  ↳ "),
            (CYAN, &author(&reply.author, &reply.origin)),
        ]);
        for line in reply.text.lines() {
            out.line(&format!("    {line}"));
        }
    }
    for intervention in &comment.interventions {
        let was = intervention.was.as_ref();
        let was = was.map_or(String::new(), |was| format!("; it was: {was}"));
        let line = format!(
            "{} in round {}{was}",
            intervention.label(),
            intervention.round
        );
        out.styled(&[(PLAIN, "\n  "), (YELLOW, &one_line(&line))]);
    }
    if let Some(was) = &detail.was {
        out.styled(&[(PLAIN, "\n"), (BOLD, "As it was")]);
        for line in was.lines() {
            out.line(&format!("{:8}{line}", ""));
        }
    }
    for shown in &detail.excerpts {
        excerpt(out, shown);
    }
    if let Some(note) = &detail.note {
        out.styled(&[(PLAIN, "\n"), (YELLOW, &format!("Not compared: {note}."))]);
    }
}

fn excerpt(out: &mut Terminal, excerpt: &Excerpt) {
    let path = excerpt.path.as_ref().map_or("", RelPath::as_str);
    let remarks: String = excerpt
        .remarks
        .iter()
        .map(|it| format!(" · {it}"))
        .collect();
    out.styled(&[
        (PLAIN, "\n"),
        (BOLD, &one_line(path)),
        (DIM, &one_line(&remarks)),
    ]);
    passages(out, &excerpt.passages);
}

/// A bar in the margin marks the commented lines.
pub fn passages(out: &mut Terminal, passages: &[Vec<CodeLine>]) {
    for (index, passage) in passages.iter().enumerate() {
        if index > 0 {
            out.styled(&[(DIM, "    ⋮")]);
        }
        for line in passage {
            let style = match line.sign {
                Sign::Same if line.is_commented => PLAIN,
                Sign::Same => DIM,
                Sign::Removed => RED,
                Sign::Added => GREEN,
            };
            let number = line.line.map_or(String::new(), |number| number.to_string());
            let bar = if line.is_commented { '▌' } else { ' ' };
            let text = format!("{} {}", line.sign.symbol(), line.text);
            out.styled(&[(DIM, format!("{bar}{number:>4} ")), (style, text)]);
        }
    }
}

pub fn reviews(out: &mut Terminal, reviews: &[ListedReview]) {
    let row = |review: &ListedReview| {
        let state = match (&review.closed_at, review.current) {
            (Some(_), _) => cell(DIM, "closed"),
            (None, true) => cell(GREEN, "current"),
            (None, false) => cell(PLAIN, "open"),
        };
        vec![
            cell(YELLOW, review.id),
            cell(BOLD, review.name.as_deref().unwrap_or("(no branch)")),
            state,
            cell(PLAIN, counted(review.rounds as usize, "round")),
            cell(DIM, &review.created_at),
            cell(PLAIN, format!("{} unresolved", review.unresolved)),
        ]
    };
    out.table("", &reviews.iter().map(row).collect::<Vec<_>>());
}

pub fn inbox(out: &mut Terminal, entries: &[InboxEntry]) {
    let mut rows = Vec::new();
    for entry in entries {
        let is_ours = entry.waiting_on == Some(Party::Reviewer);
        let mut row = vec![
            cell(BOLD, inbox_words::name(entry)),
            cell(if is_ours { YELLOW } else { DIM }, inbox_words::turn(entry)),
        ];
        row.extend(inbox_words::counts(entry).map(|count| cell(PLAIN, count)));
        row.push(cell(DIM, inbox_words::age(entry)));
        row.push(cell(DIM, entry.worktree.display()));
        row.extend(entry.note.as_ref().map(|note| cell(YELLOW, note)));
        rows.push(row);
        for run in entry.runs.phrases() {
            rows.push(vec![cell(style_of(run.outcome), format!("  {}", run.text))]);
        }
    }
    out.table("", &rows);
}

pub fn check(out: &mut Terminal, check: &Check) {
    let rows = |comments: &[Comment]| -> Vec<_> {
        comments.iter().map(|it| row(it, it.place())).collect()
    };
    out.table("", &rows(&check.reasons));
    for other in &check.related {
        let (id, owner) = (other.record.id, &other.record.owner);
        let heading = if other.comments.is_empty() {
            format!("Review {id}, of {owner}, has only lesser comments on this work.")
        } else {
            format!("In review {id}, of {owner}, which `reviews --take {id}` moves here:")
        };
        out.line(&heading);
        out.table("", &rows(&other.comments));
    }
    match check.failures() {
        0 => out.styled(&[(GREEN, "Passed: no unresolved comment stands in the way.")]),
        count => out.styled(&[(
            RED,
            format!("Failed: {}.", counted(count, "unresolved comment")),
        )]),
    }
    if check.saw_only_markers {
        let files = check.base.as_ref().map_or(String::new(), |base| {
            format!(", in files changed since {base}")
        });
        out.line(&format!(
            "Only markers were checked{files}: annotations stay in the reviewer's clone."
        ));
    }
}

pub fn imported(
    out: &mut Terminal,
    &Imported {
        annotations,
        replies,
        scores,
        reopened,
        raised,
        markers,
    }: &Imported,
) {
    let replies = if replies == 1 {
        "1 reply".into()
    } else {
        format!("{replies} replies")
    };
    out.line(&format!(
        "Imported {}, {replies} and {}.",
        counted(annotations, "annotation"),
        counted(scores, "score")
    ));
    reopened_and_raised(out, "annotation", reopened, raised);
    if markers > 0 {
        out.line(&format!(
            "Left out {}: markers travel in the files.",
            counted(markers, "marker")
        ));
    }
}

pub fn findings(out: &mut Terminal, imported: &ImportedFindings) {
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

pub fn coverage(out: &mut Terminal, imported: &ImportedCoverage) {
    const MAX_NAMED_FILES: usize = 10;
    let files = counted(imported.files, "file");
    out.line(&format!("Imported the coverage of {files}."));
    if imported.strangers > 0 {
        out.line(&format!(
            "Left out {}: not in this workspace.",
            imported.strangers
        ));
    }
    let mut names = Vec::from_iter(imported.other_texts.iter().map(ToString::to_string));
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

pub fn pruned(out: &mut Terminal, pruned: &Pruned, is_all: bool) {
    let counts = [
        (pruned.reviews, "closed review"),
        (pruned.turns, "turn"),
        (pruned.plans, "plan"),
        (pruned.runs, "run"),
        (pruned.covered_files, "covered file"),
    ];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    let what: Vec<_> = counts.map(|(count, noun)| counted(count, noun)).collect();
    if what.is_empty() {
        return out.line(if is_all {
            "Nothing to prune: no review is closed."
        } else {
            "Nothing to prune: no review was closed over 30 days ago. --all prunes newer ones too."
        });
    }
    out.line(&format!(
        "Pruned {} and freed {}. The store is now {}.",
        what.join(", "),
        size(pruned.bytes_before.saturating_sub(pruned.bytes_after)),
        size(pruned.bytes_after)
    ));
}

fn size(bytes: u64) -> String {
    if bytes < 1 << 20 {
        format!("{} KiB", bytes >> 10)
    } else {
        format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
    }
}

fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Critical => RED,
        Severity::Major => YELLOW,
        Severity::Minor => BLUE,
        Severity::Info => DIM,
    }
}

fn row(comment: &Comment, place: String) -> Vec<Cell> {
    let state = state(comment).map_or(String::new(), |state| format!("({state}) "));
    let mut text = state + &brief(comment);
    if let Some(heading) = comment.subheading() {
        text += &format!(" § {heading}");
    }
    vec![
        cell(DIM, &comment.id),
        cell(PLAIN, place),
        cell(CYAN, author(&comment.author, &comment.origin)),
        cell(
            PLAIN,
            comment
                .category
                .map_or(String::new(), |category| category.to_string()),
        ),
        comment.severity.map_or(cell(PLAIN, ""), |severity| {
            cell(severity_style(severity), severity)
        }),
        cell(state_style(comment), text),
    ]
}

fn state_style(comment: &Comment) -> Style {
    match comment.flag {
        Some(_) => YELLOW,
        None if comment.is_unresolved() => PLAIN,
        None => DIM,
    }
}

/// Agents run these commands too, so text from outside is labelled.
fn author(name: &Option<String>, origin: &Option<CommentOrigin>) -> String {
    let name = name.as_ref().map(|name| format!("@{}", one_line(name)));
    let label = origin.as_ref().map(|_| OUTSIDE.to_owned());
    Vec::from_iter(name.into_iter().chain(label)).join(" ")
}
