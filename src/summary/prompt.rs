//! The review as Markdown that an agent can act on with nothing else.
//!
//! What people wrote goes only into block quotes, code spans and fences, none of which it can leave.

use std::fmt::Display;
use std::path::Path;

use super::{Figures, Overview, counted, one_line, printable, state};
use crate::model::{Code, Comment, Kind, Scored, Verdict};

/// Quoted code is cut to these, since the place says where the rest is.
const MAX_QUOTED_LINES: usize = 80;
const MAX_QUOTED_WIDTH: usize = 400;

/// What the agent needs to answer from a shell.
pub struct Answering<'a> {
    pub binary: &'a Path,
    pub root: &'a Path,
}

pub fn prompt(overview: &Overview, answering: &Answering) -> String {
    let mut blocks = vec![format!("# Review of {}", span(&overview.name))];
    if let Some((round, verdict)) = overview
        .last_round
        .as_ref()
        .and_then(|round| Some((round, round.verdict?)))
    {
        let meaning = match verdict {
            Verdict::Accept => "The changes are accepted.",
            Verdict::Revise => "Address the comments, then ask for another review.",
            Verdict::Reject => "The changes are not wanted as they are.",
        };
        blocks.push(format!(
            "Verdict on round {}: **{verdict}**. {meaning}",
            round.round
        ));
        blocks.extend(round.message.as_deref().map(block_quote));
    }
    blocks.push(totals(overview));

    let mut unresolved: Vec<_> = overview
        .standing()
        .filter(|comment| comment.is_unresolved())
        .collect();
    unresolved.sort_by_key(|comment| (comment.severity.is_none(), comment.severity));
    blocks.push("## Unresolved comments".into());
    blocks.push(
        if unresolved.is_empty() {
            "None."
        } else {
            "Most severe first. Lines are as the files are now."
        }
        .into(),
    );
    for (index, comment) in unresolved.iter().enumerate() {
        blocks.extend(comment_blocks(index + 1, comment));
    }
    if !overview.scores.is_empty() {
        blocks.extend([
            "## Scores".into(),
            "From 1 (bad) to 5 (great), lowest first.".into(),
            scores(&overview.scores),
        ]);
    }
    blocks.extend(["## How to answer".into(), how_to_answer(answering)]);
    printable(&blocks.join("\n\n")).into_owned() + "\n"
}

fn totals(overview: &Overview) -> String {
    fn nonzero(counts: impl IntoIterator<Item = (impl Display, usize)>) -> Option<String> {
        let counts = counts
            .into_iter()
            .filter(|(_, count)| *count > 0)
            .map(|(word, count)| format!("{word} {count}"));
        counts.reduce(|all, next| format!("{all}, {next}"))
    }
    let Figures {
        summary,
        categories,
        severities,
        unresolved,
        ..
    } = Figures::of(overview);
    let lines = [
        overview
            .base_label
            .as_ref()
            .map(|base| format!("Base: {}", span(base))),
        Some(format!("{} · {unresolved} unresolved", summary.line())),
        nonzero(severities).map(|counts| format!("Severities: {counts}")),
        nonzero(categories).map(|counts| format!("Categories: {counts}")),
        (summary.total_scores > 0).then(|| format!("Average score: {:.1}", summary.average_score)),
    ];
    lines
        .into_iter()
        .flatten()
        .map(|line| format!("- {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}

fn comment_blocks(number: usize, comment: &Comment) -> Vec<String> {
    let place = if comment.path.is_some() {
        span(&comment.place())
    } else {
        "The whole review".into()
    };
    let by = |author: &Option<String>| {
        author
            .as_deref()
            .map_or(String::new(), |name| format!(" by {}", span(name)))
    };
    let facts = [
        Some(format!("id {}", span(comment.id.as_str()))),
        comment.category.map(|category| category.to_string()),
        comment.severity.map(|severity| severity.to_string()),
        Some(format!("{}{}", comment.kind, by(&comment.author))),
        state(comment),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let mut blocks = vec![
        format!("### {number}. {place}"),
        facts,
        block_quote(&comment.text),
    ];
    for reply in &comment.replies {
        blocks.extend([
            format!("Reply{}:", by(&reply.author)),
            block_quote(&reply.text),
        ]);
    }
    if let Some(quote) = comment
        .quote
        .as_deref()
        .filter(|quote| !quote.trim().is_empty())
    {
        let caption = match (comment.kind, comment.code) {
            (Kind::Marker, _) => "The line it is about:",
            (_, Some(Code::Edited | Code::Deleted)) => "The code as it was:",
            _ => "The code:",
        };
        blocks.extend([caption.into(), fence(quote)]);
    }
    blocks
}

fn scores(scores: &[Scored]) -> String {
    let mut scores: Vec<_> = scores.iter().collect();
    scores.sort_by_key(|scored| scored.score);
    let item = |scored: &Scored| {
        let first = scored
            .quote
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty());
        let code = first.map_or(String::new(), |line| format!(": {}", span(&cut(line, 100))));
        format!(
            "- {}/5 {}{code}",
            scored.score,
            span(&format!("{}:{}", scored.path, scored.range()))
        )
    };
    scores.into_iter().map(item).collect::<Vec<_>>().join("\n")
}

fn how_to_answer(Answering { binary, root }: &Answering) -> String {
    let program = shell_words::join([&*binary.to_string_lossy(), "-C", &root.to_string_lossy()]);
    let command = format!("{program} --author YOUR_NAME reply ID -m 'What you did' --addressed");
    format!(
        "Answer every comment. Mark it addressed only once the change is made: the reviewer sees the diff beside \
         your reply. If you disagree or have a question, reply without marking it. Use whichever you have:\n\n\
         - The `reply` tool of the `review-summary` MCP server, with `id`, `text` and `addressed: true`.\n\
         - The command {}\n\
         - For a marker, add `addressed` in its parentheses: `REVIEW(@name, addressed): …`.\n\n\
         Do not delete markers or mark anything resolved: that is for the reviewer.",
        span(&command)
    )
}

fn block_quote(text: &str) -> String {
    let lines = printable(text)
        .lines()
        .map(|line| format!("> {line}").trim_end().to_owned())
        .collect::<Vec<_>>();
    if lines.is_empty() {
        ">".into()
    } else {
        lines.join("\n")
    }
}

fn span(text: &str) -> String {
    let (ticks, pad) = (
        ticks_around(text, 1),
        if text.contains('`') { " " } else { "" },
    );
    format!("{ticks}{pad}{}{pad}{ticks}", one_line(text))
}

fn fence(code: &str) -> String {
    let ticks = ticks_around(code, 3);
    let shown: Vec<_> = code
        .lines()
        .take(MAX_QUOTED_LINES)
        .map(|line| cut(line, MAX_QUOTED_WIDTH))
        .collect();
    let left_out = code.lines().count() - shown.len();
    let rest = if left_out > 0 {
        format!("\n\n({} left out.)", counted(left_out, "more line"))
    } else {
        String::new()
    };
    format!("{ticks}\n{}\n{ticks}{rest}", shown.join("\n"))
}

/// More backticks than any run of them in `text`.
fn ticks_around(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn cut(line: &str, width: usize) -> String {
    line.char_indices()
        .nth(width)
        .map_or_else(|| line.into(), |(end, _)| format!("{}…", &line[..end]))
}
