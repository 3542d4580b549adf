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
    let size: usize = removed.iter().chain(added).map(|line| line.len()).sum();
    if removed.is_empty() || added.is_empty() || size > MAX_BYTES {
        return [removed, added].map(|lines| vec![Vec::new(); lines.len()]);
    }
    let (old, new) = (only_in(removed, added), only_in(added, removed));
    let mut sides = if old.iter().chain(&new).all(|line| line.is_empty()) {
        // Only the spacing changed, so that is what to mark.
        [words(removed), words(added)]
    } else {
        let is_indent = |word: &Word| word.start == 0 && word.text.trim().is_empty();
        let mut sides = [words(&old), words(&new)];
        for side in &mut sides {
            side.retain(|word| !is_indent(word));
        }
        sides
    };

    // A line that is all new, such as a comment above an edited line, may take that line's words
    // by chance. So the words are compared again without such lines.
    let lines = [removed, added];
    let first = marks(&sides, lines);
    for ((words, ranges), lines) in sides.iter_mut().zip(&first).zip(lines) {
        let marked = ranges.iter().zip(lines);
        let is_new = Vec::from_iter(marked.map(|(ranges, line)| is_mostly_marked(ranges, line)));
        if is_new.contains(&false) {
            words.retain(|word| !is_new[word.line]);
        }
    }
    let mut second = marks(&sides, lines);
    for (ranges, line) in second.iter_mut().flatten().zip(removed.iter().chain(added)) {
        if is_mostly_marked(ranges, line) {
            ranges.clear();
        }
    }
    second
}

fn marks([old, new]: &[Vec<Word>; 2], lines: [&[&str]; 2]) -> [WordRanges; 2] {
    let mut ranges = lines.map(|lines| vec![Vec::new(); lines.len()]);
    let input = tracking::intern(old.iter().map(|it| it.text), new.iter().map(|it| it.text));
    for hunk in tracking::between(&input) {
        mark(&mut ranges[0], &old[hunk.old]);
        mark(&mut ranges[1], &new[hunk.new]);
    }
    for (in_line, line) in ranges.iter_mut().flatten().zip(lines.concat()) {
        join_across_spaces(in_line, line);
    }
    ranges
}

fn is_mostly_marked(ranges: &[[usize; 2]], line: &str) -> bool {
    let marked: usize = ranges.iter().map(|[start, end]| end - start).sum();
    100 * marked > MAX_MARKED_PERCENT * line.trim().len()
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
    fn comments_added_above_an_edited_line_take_none_of_its_words() {
        let edited = "    return send(data, 30);";
        for comment in [
            "    // Slow.",
            "    // We return early, as a caller cannot wait for ever.",
        ] {
            let [_, new] = changed_words(&["    return send(data, 10);"], &[comment, edited]);
            assert_eq!(new[1], [[22, 24]], "{comment}");
        }
    }

    #[test]
    fn changed_words_in_a_row_are_one_mark() {
        let [_, new] = changed_words(&["we keep it for a while"], &["we keep it for two days"]);
        assert_eq!(new, [[[15, 23]]]);
    }
}
