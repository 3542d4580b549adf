//! A comment's suggestions as small diffs among its prose.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Serialize;

use super::excerpt::CodeLine;
use crate::compare::{Sign, changed_words, exact_hunks};
use crate::model::{Comment, spelled_out};

/// Up to this many unchanged lines between two changes are shown.
const MAX_GAP: usize = 2;

/// A stretch of a comment's text.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Prose(String),
    /// Its diff from the commented lines as they were. Unchanged lines between two passages are
    /// left out.
    Suggestion(Vec<Vec<CodeLine>>),
}

/// The comment's text in order. `None` if it has no suggestion, and so is all prose.
pub fn parts(comment: &Comment) -> Option<Vec<Part>> {
    let suggestions = comment.suggestions();
    if suggestions.is_empty() {
        return None;
    }
    let prose = |text: &str| (!text.trim().is_empty()).then(|| Part::Prose(text.trim().into()));
    let quote = spelled_out(comment.quote.as_deref().unwrap_or_default());
    let was = Vec::from_iter(quote.split('\n'));
    let (mut parts, mut copied) = (Vec::new(), 0);
    for suggestion in &suggestions {
        parts.extend(prose(&comment.text[copied..suggestion.span.start]));
        let lines = Vec::from_iter(suggestion.lines.iter().map(|line| spelled_out(line)));
        let lines = Vec::from_iter(lines.iter().map(AsRef::as_ref));
        parts.push(Part::Suggestion(passages(&was, &lines)));
        copied = suggestion.span.end;
    }
    parts.extend(prose(&comment.text[copied..]));
    Some(parts)
}

/// The text for a list that has one line for it: `Off by one ± for i in 0..n {`.
pub fn short_text(comment: &Comment) -> Cow<'_, str> {
    let Some(parts) = parts(comment) else {
        return comment.text.as_str().into();
    };
    let shortened = |part: &Part| match part {
        Part::Prose(prose) => prose.clone(),
        Part::Suggestion(passages) => {
            let lines = || passages.iter().flatten();
            let is_new =
                |line: &&CodeLine| line.sign == Sign::Added && !line.text.trim().is_empty();
            match lines().find(is_new) {
                Some(line) => format!("± {}", line.text.trim()),
                None if lines().all(|line| line.sign == Sign::Removed) => "± (delete)".into(),
                None => "±".into(),
            }
        }
    };
    Vec::from_iter(parts.iter().map(shortened)).join(" ").into()
}

fn passages(old: &[&str], new: &[&str]) -> Vec<Vec<CodeLine>> {
    let text = |lines: &[&str]| String::from_iter(lines.iter().flat_map(|line| [line, "\n"]));
    let hunks = exact_hunks(text(old).as_bytes(), text(new).as_bytes());
    if hunks.is_empty() {
        return vec![code_lines(Sign::Same, old, Vec::new())];
    }
    let mut passages = Vec::new();
    for group in hunks.chunk_by(|above, below| below.old.start - above.old.end <= MAX_GAP) {
        let (mut passage, mut row) = (Vec::new(), group[0].old.start);
        for hunk in group {
            let (removed, added) = (&old[hunk.old.clone()], &new[hunk.new.clone()]);
            let [old_words, new_words] = changed_words(removed, added);
            let unchanged = &old[row..hunk.old.start];
            passage.extend(code_lines(Sign::Same, unchanged, Vec::new()));
            passage.extend(code_lines(Sign::Removed, removed, old_words));
            passage.extend(code_lines(Sign::Added, added, new_words));
            row = hunk.old.end;
        }
        passages.push(passage);
    }
    passages
}

pub(super) fn code_lines(sign: Sign, lines: &[&str], words: Vec<Vec<[usize; 2]>>) -> Vec<CodeLine> {
    let mut words = words.into_iter();
    let code_line = |text: &&str| CodeLine {
        line: None,
        sign,
        text: text.to_string(),
        is_commented: false,
        words: words.next().unwrap_or_default(),
    };
    lines.iter().map(code_line).collect()
}
