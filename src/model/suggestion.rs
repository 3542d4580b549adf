//! Replacement lines in a comment's text, fenced as on GitHub.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::{Comment, Kind, Side};

const INFO_WORD: &str = "suggestion";

#[derive(Debug)]
pub struct Suggestion {
    /// What replaces the commented lines, without line ends. With none, those are deleted.
    pub lines: Vec<String>,
    /// The bytes of the comment's text that it takes, fences included.
    pub span: Range<usize>,
}

impl Comment {
    /// Only the work tree's lines can be replaced, and a marker has no lines of its own.
    pub fn can_carry_suggestion(&self) -> bool {
        self.kind == Kind::Annotation && self.side == Some(Side::New) && self.line.is_some()
    }

    /// Several are alternatives: each replaces all of the commented lines.
    pub fn suggestions(&self) -> Vec<Suggestion> {
        if !self.can_carry_suggestion() || !self.text.contains(INFO_WORD) {
            return Vec::new();
        }
        parse(&self.text)
    }
}

/// The block that suggests `lines`, in a fence that they cannot close.
pub fn suggestion_block(lines: &[String]) -> String {
    let code: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let fence = backticks_around(&code, 3);
    format!("{fence}{INFO_WORD}\n{code}{fence}")
}

/// A run of backticks that is longer than any in `text`, so that `text` cannot close it.
pub fn backticks_around(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn parse(text: &str) -> Vec<Suggestion> {
    let mut suggestions = Vec::new();
    let mut code: Option<String> = None;
    // A suggestion in a block quote is only being quoted, so it does not count.
    let mut quote_depth = 0;
    for (event, span) in Parser::new(text).into_offset_iter() {
        match (event, &mut code) {
            (Event::Start(Tag::BlockQuote(_)), _) => quote_depth += 1,
            (Event::End(TagEnd::BlockQuote(_)), _) => quote_depth -= 1,
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _)
                if quote_depth == 0 && info.split_whitespace().next() == Some(INFO_WORD) =>
            {
                code = Some(String::new());
            }
            (Event::Text(part), Some(code)) => code.push_str(&part),
            (Event::End(TagEnd::CodeBlock), Some(whole)) => {
                let lines = whole.lines().map(String::from).collect();
                suggestions.push(Suggestion { lines, span });
                code = None;
            }
            _ => {}
        }
    }
    suggestions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &[&[&str]]) {
        let found: Vec<_> = parse(text).into_iter().map(|it| it.lines).collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn the_lines_are_taken_exactly() {
        check(
            "Why:\n```suggestion\n\ta  \n\n    b\n```\nSee?",
            &[&["\ta  ", "", "    b"]],
        );
        check("```suggestion\r\na\r\nb\r\n```\r\n", &[&["a", "b"]]);
        check("```suggestion\nnever closed", &[&["never closed"]]);
    }

    #[test]
    fn an_empty_one_deletes_and_a_blank_one_does_not() {
        check("```suggestion\n```", &[&[]]);
        check("```suggestion\n\n```", &[&[""]]);
    }

    #[test]
    fn a_longer_fence_holds_a_shorter_one() {
        check(
            "````suggestion\n```sh\nmake\n```\n````",
            &[&["```sh", "make", "```"]],
        );
        check("~~~ suggestion\n```\n~~~", &[&["```"]]);
    }

    #[test]
    fn the_indentation_of_the_fence_is_no_part_of_the_code() {
        check(
            "Or\n  ```suggestion\n      a\n b\n  ```",
            &[&["    a", "b"]],
        );
        check("1. Or\n   ```suggestion\n     a\n   ```", &[&["  a"]]);
    }

    #[test]
    fn each_block_is_a_suggestion() {
        check(
            "```suggestion\na\n```\nor\n```suggestion\nb\n```",
            &[&["a"], &["b"]],
        );
    }

    #[test]
    fn other_blocks_and_quoted_ones_are_not() {
        check("```suggestions\na\n```", &[]);
        check("```rust suggestion\na\n```", &[]);
        check("> ```suggestion\n> a\n> ```", &[]);
        check("````md\n```suggestion\na\n```\n````", &[]);
        check("Like\n\n    ```suggestion\n    a\n    ```", &[]);
    }
}
