//! Keeping text from running as a command. No I/O.
//!
//! GitLab takes a line such as `/close` or `/merge` out of a note, and runs it as the sender. So a
//! line that looks like one is sent with a backslash before it, which Markdown does not show.
//!
//! In a code block a backslash would show, and would spoil a suggestion. A block that every GitLab
//! knows for code goes as it is. Any other is indented by a space, which Markdown takes off again.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;

/// A command, perhaps after backslashes. A line that has backslashes gets one more, so that reading
/// it back gives exactly the text that was sent.
static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\\*/\w+(\s|$)").expect("it is valid"));

/// The start of anything in which a fence may be no fence: other fences, quotes, mathematics,
/// front matter and HTML. Our own hidden comments end on their line.
static MAY_HIDE_A_FENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"``|~~~|^\s*(>>>|\$\$|---|\+\+\+|;;;|<)").expect("it is valid"));

/// The line above and below a block that we have indented. No text that we send has it already,
/// since [`Part`](crate::forge::body::Part) alters whatever starts like one of our hidden comments.
const INDENT_MARK: &str = "<!-- review-summary indented -->";

pub fn defused(body: &str) -> String {
    // GitLab drops these before it looks for commands.
    let body = body.replace('\r', "");
    with_commands(&indented(&body), |line| format!("\\{line}"))
}

pub fn restored(body: &str) -> String {
    let unescaped = with_commands(body, |line| line.strip_prefix('\\').unwrap_or(line).into());
    let (mut lines, mut is_indented) = (Vec::new(), false);
    for line in unescaped.split('\n') {
        if line == INDENT_MARK {
            is_indented = !is_indented;
        } else {
            let unindented = line.strip_prefix(' ').filter(|_| is_indented);
            lines.push(unindented.unwrap_or(line));
        }
    }
    lines.join("\n")
}

/// Indents each fenced block in which a line would otherwise be escaped.
fn indented(body: &str) -> String {
    let lines = Vec::from_iter(body.split('\n'));
    let is_code = which_are_code(&lines);
    let would_be_escaped = |row: usize| !is_code[row] && COMMAND.is_match(lines[row]);
    let (mut result, mut done) = (Vec::new(), 0);
    for rows in unindented_blocks(body) {
        if rows.clone().any(would_be_escaped) {
            result.extend(lines[done..rows.start].iter().map(|it| it.to_string()));
            result.push(INDENT_MARK.into());
            result.extend(lines[rows.clone()].iter().map(|it| format!(" {it}")));
            done = rows.end;
            // A block that is never closed would show the mark.
            result.extend((done < lines.len()).then(|| INDENT_MARK.into()));
        }
    }
    result.extend(lines[done..].iter().map(|it| it.to_string()));
    result.join("\n")
}

/// The rows of each code block whose fence starts its line, fences included.
fn unindented_blocks(body: &str) -> Vec<Range<usize>> {
    let line_ends = Vec::from_iter(body.match_indices('\n').map(|(at, _)| at));
    let row_of = |offset: usize| line_ends.partition_point(|end| *end < offset);
    let mut blocks = Vec::new();
    for (event, span) in Parser::new(body).into_offset_iter() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) = event
            && (span.start == 0 || body[..span.start].ends_with('\n'))
        {
            blocks.push(row_of(span.start)..row_of(span.end - 1) + 1);
        }
    }
    blocks
}

fn with_commands(body: &str, rewrite: impl Fn(&str) -> String) -> String {
    let lines = Vec::from_iter(body.split('\n'));
    let mut rewritten = Vec::new();
    for (line, is_code) in lines.iter().zip(which_are_code(&lines)) {
        match !is_code && COMMAND.is_match(line) {
            true => rewritten.push(rewrite(line)),
            false => rewritten.push((*line).to_owned()),
        }
    }
    rewritten.join("\n")
}

/// GitLab runs nothing in a code block, but its releases disagree on what a code block is. So only
/// the plainest kind counts, and only up to the first line that they might read in different ways.
fn which_are_code(lines: &[&str]) -> Vec<bool> {
    let mut is_code = vec![false; lines.len()];
    let mut row = 0;
    while let Some(line) = lines.get(row) {
        row += 1;
        if let Some(info) = line.strip_prefix("```").filter(|it| !it.contains('`')) {
            let length = lines[row..].iter().position(|it| it.contains("```"));
            let end = length.map(|length| row + length);
            match end {
                Some(end) if lines[end] == "```" && (end > row || !info.is_empty()) => {
                    is_code[row..end].fill(true);
                    row = end + 1;
                }
                _ => break,
            }
        } else if may_hide_a_fence(line) {
            break;
        }
    }
    is_code
}

fn may_hide_a_fence(line: &str) -> bool {
    let is_ours = line.starts_with("<!-- review-summary") && line.ends_with("-->");
    let has_open_span = line.matches('`').count() % 2 == 1;
    has_open_span || (!is_ours && MAY_HIDE_A_FENCE.is_match(line))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn only_what_could_run_is_escaped() {
        for (ours, sent) in [
            ("/close\nor\n/Label ~x", "\\/close\nor\n\\/Label ~x"),
            ("\r/mer\rge", "\\/merge"),
            ("\\/close", "\\\\/close"),
            ("/usr/bin\n// a\n a /close", "/usr/bin\n// a\n a /close"),
            ("```sh\n/x\n```\n/x", "```sh\n/x\n```\n\\/x"),
            ("- ```\n/x\n  ```", "- ```\n\\/x\n  ```"),
            ("<!--\n```\n-->\n/x\n```", "<!--\n```\n-->\n\\/x\n```"),
        ] {
            assert_eq!(defused(ours), sent);
        }
    }

    #[test]
    fn a_block_that_may_not_pass_for_code_runs_nothing_and_shows_the_same_lines() {
        let shown = |text: &str| {
            let texts = Parser::new(text).filter_map(|event| match event {
                Event::Text(text) => Some(text.to_string()),
                _ => None,
            });
            String::from_iter(texts)
        };
        for ours in [
            "```\n/target",
            "~~~suggestion\n/target\n\n\t\\/dist\n~~~\n/close",
            "````suggestion\n```\n/target\n```\n````",
            "- An odd ` mark\n```suggestion\n/target\n```\n\n---\n```\n/dist\n```",
            "<details>\n\n```suggestion\n/target\n```\n\n</details>",
        ] {
            let sent = defused(ours);
            assert!(!sent.contains("\n/"), "{sent}");
            assert_eq!(shown(&sent), shown(ours));
            assert_eq!(restored(&sent), ours);
        }
    }

    fn text() -> impl Strategy<Value = String> {
        let line = "(|/x|/x|\\\\/x|```|```|```a|````| ```|- ```|~~~|`|<p>|<!--|-->|> a|- a|a)";
        prop::collection::vec(line, 0..10).prop_map(|lines| lines.join("\n"))
    }

    proptest! {
        #![proptest_config(Config {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn a_command_is_left_only_in_code_and_the_text_comes_back(ours in text()) {
            let sent = defused(&ours);
            prop_assert_eq!(&restored(&sent), &ours);
            let mut code = Vec::from_iter(Parser::new(&sent).into_offset_iter());
            code.retain(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
            for (at, _) in format!("\n{sent}").match_indices("\n/") {
                prop_assert!(code.iter().any(|(_, span)| span.contains(&at)), "{}", sent);
            }
        }
    }
}
