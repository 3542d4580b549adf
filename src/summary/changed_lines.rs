//! A mechanical edit's example, or a change on the way of a move, as the lines to show.

use super::excerpt::CodeLine;
use super::suggestion::code_lines;
use crate::compare::mechanical::Change;
use crate::compare::{Sign, changed_words};
use crate::model::Line;

impl CodeLine {
    /// The source and then what it became, with the words that differ marked.
    pub fn of_change(change: &Change) -> Vec<CodeLine> {
        let [removed, added] = [&change.removed, &change.added]
            .map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
        let [old_words, new_words] = changed_words(&removed, &added);
        let mut lines = code_lines(Sign::Removed, &removed, old_words);
        let added = code_lines(Sign::Added, &added, new_words);
        for (row, mut line) in change.rows.new.clone().zip(added) {
            line.line = Some(Line::from_row(row));
            lines.push(line);
        }
        lines
    }
}
