//! Comments and reviews as text.

use std::path::{Path, PathBuf};

use anstyle::Style;

use super::brief_runs::style_of;
use super::terminal::{BLUE, BOLD, CYAN, Cell, DIM, GREEN, PLAIN, RED, Terminal, YELLOW, cell};
use crate::agents::inbox::InboxEntry;
use crate::agents::inbox_words;
use crate::compare::Sign;
use crate::model::{Comment, CommentOrigin, Line, Party, RelPath, Severity};
use crate::rounds::check::Check;
use crate::rounds::prune::Pruned;
use crate::rounds::reviews::ListedReview;
use crate::summary::{
    CodeLine, Detail, Excerpt, Part, counted, headline, one_line, parts, short_text, state,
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
        .map(|it| format!(" · {}", it.text))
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
    if !check.recorded.is_empty() {
        out.line("Settled only in the work tree, and still staged or committed:");
        out.table("", &rows(&check.recorded));
    }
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
    let mut text = state + &short_text(comment);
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
