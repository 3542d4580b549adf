//! Which lines a suggestion replaces. No I/O.
//!
//! Here and on GitHub, a bare `suggestion` block replaces the commented lines. On GitLab it
//! replaces one line, and `suggestion:-2+1` also replaces the two above that and the one below.

use std::fmt;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;

use crate::model::{Line, LineRange};

const BARE: &str = "suggestion";

/// GitLab cuts a longer reach down to this, and would then replace the wrong lines. So a longer
/// suggestion is sent under a word that GitLab shows as plain code.
const FURTHEST: usize = 100;
const TOO_LONG: &str = "long-suggestion";

static INFO_WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(long-)?suggestion(?::(?:-(\d+))?(?:\+(\d+))?)?$").expect("it is valid")
});

/// How many lines a suggestion replaces beside the one that its comment is at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reach {
    above: usize,
    below: usize,
}

struct Block {
    reach: Reach,
    is_bare: bool,
}

impl Reach {
    /// A comment on a range is at the last line.
    pub fn of_range(range: LineRange) -> Reach {
        Reach {
            above: range.rows().len() - 1,
            below: 0,
        }
    }

    /// That of the first suggestion in a text from GitLab.
    pub fn of_first(text: &str) -> Option<Reach> {
        let mut first = None;
        rewrite(text, |block| {
            first.get_or_insert(block.reach);
            None
        });
        first
    }

    pub fn around(self, line: Line) -> LineRange {
        let first = line.row().saturating_sub(self.above);
        let last = line.row().saturating_add(self.below);
        LineRange::new(Line::from_row(first), Line::from_row(last))
    }
}

/// The info word.
impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = if self.above > FURTHEST {
            TOO_LONG
        } else {
            BARE
        };
        write!(f, "{word}:-{}+{}", self.above, self.below)
    }
}

/// Our text for GitLab, in a thread whose lines are `commented`.
pub fn spelled_out(text: &str, commented: Reach) -> String {
    rewrite(text, |block| block.is_bare.then(|| commented.to_string()))
}

/// GitLab's text for us. A suggestion for other lines than the `commented` ones names its reach,
/// so that it is never applied to those.
pub fn bare_where_it_fits(text: &str, commented: Reach) -> String {
    rewrite(text, |block| match block.reach == commented {
        true => Some(BARE.into()),
        false => block.is_bare.then(|| block.reach.to_string()),
    })
}

/// The form in which a text is the same on both sides.
pub fn all_bare(text: &str) -> String {
    rewrite(text, |block| (!block.is_bare).then(|| BARE.into()))
}

/// Gives each suggestion the info word that `word_for` has for it, if any.
fn rewrite(text: &str, mut word_for: impl FnMut(Block) -> Option<String>) -> String {
    let (mut rewritten, mut done) = (String::new(), 0);
    for (event, span) in Parser::new(text).into_offset_iter() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else {
            continue;
        };
        let block = info.split_whitespace().next().and_then(block_of);
        if let Some(word) = block.and_then(&mut word_for) {
            let from_word = text[span.start..].trim_start_matches(['`', '~', ' ', '\t']);
            let after_word = from_word.trim_start_matches(|c: char| !c.is_whitespace());
            rewritten += &text[done..text.len() - from_word.len()];
            rewritten += &word;
            done = text.len() - after_word.len();
        }
    }
    rewritten + &text[done..]
}

fn block_of(info_word: &str) -> Option<Block> {
    let found = INFO_WORD.captures(info_word)?;
    let count = |group: usize| {
        let digits = found.get(group).map_or("0", |it| it.as_str());
        usize::from(digits.parse().unwrap_or(u16::MAX))
    };
    let is_too_long = found.get(1).is_some();
    let above = match is_too_long {
        true => count(2),
        false => count(2).min(FURTHEST),
    };
    let below = count(3).min(FURTHEST);
    Some(Block {
        reach: Reach { above, below },
        is_bare: info_word == BARE,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_with(words: &[&str]) -> String {
        String::from_iter(words.iter().map(|it| format!("Or\n ``` {it}\nx\n```\n")))
    }

    #[test]
    fn a_suggestion_comes_back_as_it_was_sent() {
        for (range, sent) in [
            ("7", "suggestion:-0+0"),
            ("5-7", "suggestion:-2+0"),
            ("1-151", "long-suggestion:-150+0"),
        ] {
            let reach = Reach::of_range(range.parse().unwrap());
            let ours = text_with(&["suggestion", "suggestions"]);
            let theirs = spelled_out(&ours, reach);
            assert_eq!(theirs, text_with(&[sent, "suggestions"]));
            assert_eq!(Reach::of_first(&theirs), Some(reach));
            assert_eq!(bare_where_it_fits(&theirs, reach), ours);
        }
    }

    #[test]
    fn only_the_suggestions_for_the_commented_lines_are_bare() {
        let theirs = text_with(&["suggestion:-1+2", "suggestion", "suggestion:+2"]);
        let reach = Reach::of_first(&theirs).unwrap();
        assert_eq!(reach.around(Line::from_row(4)).to_string(), "4-7");
        let ours = text_with(&["suggestion", "suggestion:-0+0", "suggestion:+2"]);
        assert_eq!(bare_where_it_fits(&theirs, reach), ours);
        assert_eq!(all_bare(&ours), text_with(&["suggestion"; 3]));
    }
}
