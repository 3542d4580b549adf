//! The words that changed within a hunk.

use std::collections::HashSet;

use crate::tracking;

/// In a larger hunk nobody looks for single words.
const MAX_BYTES: usize = 32 << 10;

/// Marking more of a line than this says no more than its sign does.
const MAX_MARKED_PERCENT: usize = 75;

/// For each line, the byte ranges of its changed words.
pub type WordRanges = Vec<Vec<[usize; 2]>>;

struct Word<'a> {
    line: usize,
    start: usize,
    text: &'a str,
}

/// The changed words of the removed lines, and those of the added ones.
pub fn changed_words(removed: &[&str], added: &[&str]) -> [WordRanges; 2] {
    let mut ranges = [removed, added].map(|lines| vec![Vec::new(); lines.len()]);
    let size: usize = removed.iter().chain(added).map(|line| line.len()).sum();
    if removed.is_empty() || added.is_empty() || size > MAX_BYTES {
        return ranges;
    }
    let (old, new) = (only_in(removed, added), only_in(added, removed));
    let (old, new) = if old.iter().chain(&new).all(|line| line.is_empty()) {
        // Only the spacing changed, so that is what to mark.
        (words(removed), words(added))
    } else {
        (words(&old), words(&new))
    };
    let input = tracking::intern(old.iter().map(|it| it.text), new.iter().map(|it| it.text));
    for hunk in tracking::between(&input) {
        mark(&mut ranges[0], &old[hunk.old]);
        mark(&mut ranges[1], &new[hunk.new]);
    }
    for (side, lines) in ranges.iter_mut().zip([removed, added]) {
        for (in_line, line) in side.iter_mut().zip(lines) {
            join_across_spaces(in_line, line);
            let marked: usize = in_line.iter().map(|[start, end]| end - start).sum();
            if 100 * marked > MAX_MARKED_PERCENT * line.trim().len() {
                in_line.clear();
            }
        }
    }
    ranges
}

/// `lines`, with those that `other` has at any indent left empty. Otherwise the end of a line that
/// was only indented could be paired with the end of a new one, and look changed.
fn only_in<'a>(lines: &[&'a str], other: &[&str]) -> Vec<&'a str> {
    let other: HashSet<_> = other.iter().map(|line| line.trim()).collect();
    let unless_shared = |line: &&'a str| {
        if other.contains(line.trim()) {
            ""
        } else {
            *line
        }
    };
    lines.iter().map(unless_shared).collect()
}

/// Runs of letters and digits, runs of spaces, and each other character alone.
fn words<'a>(lines: &[&'a str]) -> Vec<Word<'a>> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut words = Vec::new();
    for (line, text) in lines.iter().enumerate() {
        let mut start = 0;
        while let Some(first) = text[start..].chars().next() {
            let rest = &text[start..];
            let length = match first {
                _ if is_name(first) => rest.find(|c| !is_name(c)),
                ' ' | '\t' => rest.find(|c| c != first),
                _ => Some(first.len_utf8()),
            };
            let text = &rest[..length.unwrap_or(rest.len())];
            words.push(Word { line, start, text });
            start += text.len();
        }
    }
    words
}

fn mark(ranges: &mut WordRanges, words: &[Word]) {
    for word in words {
        let end = word.start + word.text.len();
        match ranges[word.line].last_mut() {
            Some(last) if last[1] == word.start => last[1] = end,
            _ => ranges[word.line].push([word.start, end]),
        }
    }
}

/// A space between two changed words often matches one elsewhere, which would only break the mark.
fn join_across_spaces(ranges: &mut Vec<[usize; 2]>, line: &str) {
    ranges.dedup_by(|next, last| {
        let is_only_space = line[last[1]..next[0]].trim().is_empty();
        if is_only_space {
            last[1] = next[1];
        }
        is_only_space
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_that_differ_are_marked() {
        let added = ["let größe = count(items, limit);", "totally_new()"];
        let [old, new] = changed_words(&["let größe = count(items);"], &added);
        assert_eq!(old, [Vec::<[usize; 2]>::new()]);
        let [start, end] = new[0][0];
        assert_eq!((&added[0][start..end], new[0].len()), (", limit", 1));
        assert!(new[1].is_empty());
    }

    #[test]
    fn a_line_that_was_only_indented_has_marks_only_if_nothing_else_changed() {
        let wrapped = ["with lock:", "  send(data, now)", "done()"];
        let [old, new] = changed_words(&["send(data, now)"], &wrapped);
        assert!(old.iter().chain(&new).all(Vec::is_empty));
        let [_, new] = changed_words(&["send(data, now)"], &["  send(data, now)"]);
        assert_eq!(new, [[[0, 2]]]);
    }

    #[test]
    fn changed_words_in_a_row_are_one_mark() {
        let [_, new] = changed_words(&["we keep it for a while"], &["we keep it for two days"]);
        assert_eq!(new, [[[15, 23]]]);
    }
}
