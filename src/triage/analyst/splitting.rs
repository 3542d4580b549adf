//! Where one complaint of an item ends and the next begins.

use std::sync::LazyLock;

use regex::Regex;

use super::rules::{category, is_praise, opening, subjects};
use crate::triage::theme::ThemeCategory;

/// A clause is longer than this many bytes, so that the comma in "Also, the…" does not end one.
const MAX_LEAD_IN: usize = 16;

/// The separate complaints in an item. It errs towards one, since a wrong split invents a theme.
pub fn complaints(text: &str) -> Vec<&str> {
    static JOINT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[.!?;]\s+|\n\s*|,?\s+(?:and|plus)\s+|,\s+").unwrap());
    static ANNOUNCED: LazyLock<Regex> = LazyLock::new(|| {
        let lead = "also|plus|another (?:thing|issue|problem)|separately|second(?:ly)?\
                    |on top of that|by the way|btw";
        Regex::new(&format!(
            r"(?i)^(?:(?:oh,? )?and )?(?:(?:{lead})\b|[-*•] |\d\) )"
        ))
        .unwrap()
    });
    static REFERS_BACK: LazyLock<Regex> = LazyLock::new(|| {
        let opener = "i|we|but|so|then|now|which|because|when|why|what|keeps?|says|gets?|got|still";
        let pronoun = "it|this|that|they|them|same";
        Regex::new(&format!(r"(?i-u)\b(?:^(?:{opener})|{pronoun})\b")).unwrap()
    });

    let joints: Vec<_> = JOINT.find_iter(opening(text)).collect();
    let (mut parts, mut start) = (Vec::new(), 0);
    for (index, joint) in joints.iter().enumerate() {
        let before = &text[start..joint.start()];
        let rest = &text[joint.end()..];
        let mut ends = joints[index + 1..]
            .iter()
            .map(|next| next.start())
            .filter(|&end| end > joint.end() + MAX_LEAD_IN);
        let clause = &text[joint.end()..ends.next().unwrap_or(opening(text).len())];
        let complains = |text| category(text) != ThemeCategory::Other;
        let stands_alone =
            || !REFERS_BACK.is_match(clause) && complains(clause) && complains(before);
        let is_announced = ANNOUNCED.is_match(rest) && !is_praise(before) && !is_praise(clause);
        if (is_announced || stands_alone()) && have_different_subjects(before, clause) {
            parts.push(before);
            start = joint.end();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Whether each names something, and they name nothing in common.
fn have_different_subjects(first: &str, second: &str) -> bool {
    let (first, second) = (subjects(first), subjects(second));
    !first.is_empty() && !second.is_empty() && !second.iter().any(|stem| first.contains(stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_splits_only_between_separate_complaints() {
        for expected in [
            "The export crashes| and |search is slow.",
            "Sync fails on wifi|. |Also, please add a dark mode.",
            "- the font is tiny|\n|- reminders come late",
            "It crashed when I pasted a photo and I lost my note.",
            "Export fails. The export dialog then hangs forever.",
            "Sync is broken. It never finishes on my tablet.",
            "Copy and paste is broken",
            "I love the editor. Also, please add a dark mode.",
        ] {
            let parts: Vec<_> = expected.split('|').step_by(2).collect();
            assert_eq!(complaints(&expected.replace('|', "")), parts);
        }
    }
}
