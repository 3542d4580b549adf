//! A mechanical edit's example, or a change on the way of a move, as the lines to show.

use super::excerpt::CodeLine;
use crate::compare::mechanical::Change;
use crate::compare::{Sign, changed_words};
use crate::model::Line;

impl CodeLine {
    /// The source and then what it became, with the words that differ marked.
    pub fn of_change(change: &Change) -> Vec<CodeLine> {
        let [removed, added] = [&change.removed, &change.added]
            .map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
        let [old_words, new_words] = changed_words(&removed, &added);
        let code_line = |line, sign, text: &str, words| CodeLine {
            line,
            sign,
            text: text.into(),
            is_commented: false,
            words,
        };
        let mut lines = Vec::new();
        for (text, words) in removed.iter().zip(old_words) {
            lines.push(code_line(None, Sign::Removed, text, words));
        }
        for ((row, text), words) in change.rows.new.clone().zip(added).zip(new_words) {
            lines.push(code_line(
                Some(Line::from_row(row)),
                Sign::Added,
                text,
                words,
            ));
        }
        lines
    }
}
