//! The lines of a file that match a theme, and the parts around them that stand for a large file.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::matching::{ThemeVocabulary, Words};

/// How many lines are given on each side of a match.
const CONTEXT: usize = 15;
/// A line with a clue outranks any that only has words.
const CLUE: f32 = 1000.0;

/// A score for each line. A word counts less the more lines have it. `clues` are string keys and
/// searches, which are also looked for as they are written.
pub fn line_scores(text: &str, words: &Words, clues: &[String]) -> Vec<f32> {
    let words = words.clone().and(Words::of_text(&clues.join(" ")));
    let vocabulary = ThemeVocabulary::of(std::slice::from_ref(&words));
    let query = vocabulary.query(&words);
    let mut matcher = vocabulary.matcher();
    let mut holders = FxHashMap::<_, f32>::default();
    let mut hits_by_line = Vec::new();
    for line in text.lines() {
        let mut hits = Vec::new();
        matcher.line(line, |term, field| hits.push((term, field)));
        hits.sort_unstable();
        hits.dedup();
        for &(term, _) in &hits {
            *holders.entry(term).or_default() += 1.0;
        }
        hits_by_line.push(hits);
    }
    let clues: Vec<_> = clues.iter().map(|clue| clue.to_lowercase()).collect();
    let mut scores = Vec::new();
    for (line, hits) in text.lines().zip(hits_by_line) {
        let has_clue = clues.iter().any(|clue| line.to_lowercase().contains(clue));
        let mut score = if has_clue { CLUE } else { 0.0 };
        for (term, field) in hits {
            score += query.0[&term].weight * field.weight() / holders[&term].sqrt();
        }
        scores.push(score);
    }
    scores
}

/// The rows around the best lines that together fit `room` bytes, in the order of the file.
pub fn best_rows(text: &str, scores: &[f32], mut room: usize) -> Vec<Range<usize>> {
    let sizes: Vec<_> = text.lines().map(|line| line.len() + 1).collect();
    let mut matches: Vec<_> = (0..sizes.len()).filter(|&row| scores[row] > 0.0).collect();
    matches.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    // The top of a file says what it is, so it gets any room that is left.
    matches.push(0);
    let mut is_taken = vec![false; sizes.len()];
    for row in matches {
        let rows = row.saturating_sub(CONTEXT)..sizes.len().min(row + CONTEXT + 1);
        let new = rows.clone().filter(|&row| !is_taken[row]);
        if let Some(left) = room.checked_sub(new.map(|row| sizes[row]).sum()) {
            room = left;
            is_taken[rows].fill(true);
        }
    }
    let mut parts = Vec::new();
    let mut start = 0;
    for run in is_taken.chunk_by(|a, b| a == b) {
        if run[0] {
            parts.push(start..start + run.len());
        }
        start += run.len();
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clue_comes_before_a_word_and_a_word_before_the_top() {
        let mut lines = vec!["pass"; 400];
        lines[100] = "export(note)";
        lines[300] = "show(MSG_7)";
        let text = lines.join("\n");
        let scores = line_scores(&text, &Words::of_text("export"), &["msg_7".into()]);
        let rows = |room| format!("{:?}", best_rows(&text, &scores, room));
        assert_eq!(rows(170), "[285..316]");
        assert_eq!(rows(340), "[85..116, 285..316]");
        assert_eq!(rows(9000), "[0..16, 85..116, 285..316]");
    }
}
