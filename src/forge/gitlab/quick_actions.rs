//! Keeping text from running as a command. No I/O.
//!
//! GitLab takes a line such as `/close` or `/merge` out of a note, and runs it as the sender. So a
//! line that looks like one is sent with a backslash before it, which Markdown does not show.

use std::sync::LazyLock;

use regex::Regex;

/// A command, or one that is escaped. Those get another backslash, so that reading is exact.
static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\\*/\w+(\s|$)").expect("it is valid"));

/// The start of anything in which a fence may be no fence: other fences, quotes, mathematics,
/// front matter and HTML. Our own hidden comments end on their line.
static MAY_HIDE_A_FENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"``|~~~|^\s*(>>>|\$\$|---|\+\+\+|;;;|<)").expect("it is valid"));

pub fn defused(body: &str) -> String {
    // GitLab drops these before it looks for commands.
    let body = body.replace('\r', "");
    with_commands(&body, |line| format!("\\{line}"))
}

pub fn restored(body: &str) -> String {
    with_commands(body, |line| line.strip_prefix('\\').unwrap_or(line).into())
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

/// GitLab runs nothing in a code block, where a backslash would show and would spoil a suggestion.
/// But its releases disagree on what a code block is. So only the plainest kind counts, and only
/// up to the first line that they might read in different ways.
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
    use pulldown_cmark::{Event, Parser, Tag};

    use super::*;

    #[test]
    fn only_what_could_run_is_escaped() {
        for (ours, sent) in [
            ("/close\nor\n/Label ~x", "\\/close\nor\n\\/Label ~x"),
            ("\r/mer\rge", "\\/merge"),
            ("\\/close", "\\\\/close"),
            ("/usr/bin\n// a\n a /close", "/usr/bin\n// a\n a /close"),
            ("```sh\n/x\n```\n/x", "```sh\n/x\n```\n\\/x"),
            ("```\n/x", "```\n\\/x"),
            ("~~~\n/x\n~~~", "~~~\n\\/x\n~~~"),
            ("<!--\n```\n-->\n/x\n```", "<!--\n```\n-->\n\\/x\n```"),
        ] {
            assert_eq!(defused(ours), sent);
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
