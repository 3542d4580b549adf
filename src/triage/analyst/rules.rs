//! What English wording gives away: where one complaint ends, what kind it is and how bad.

use std::sync::LazyLock;

use regex::Regex;

use crate::triage::terms::terms;
use crate::triage::theme::{ThemeCategory, ThemeSeverity};

/// The first kind whose wording occurs wins, so a slow thing that also fails is a bug.
static KINDS: LazyLock<[(ThemeCategory, Regex); 6]> = LazyLock::new(|| {
    [
        (
            ThemeCategory::Content,
            r"typos?|misspel\w+|spelling|grammar|\w*translat\w+|wording|outdated|documentation
            |docs",
        ),
        (
            ThemeCategory::Bug,
            r"crash\w*|bugs?|buggy|errors?|fail\w*|broken?|breaks|glitch\w*|corrupt\w*|wrong
            |incorrect\w*|lost|los[ei]\w+|disappear\w*|vanish\w*|blank|stuck|duplicat\w+|twice
            |nothing\ happens|stop\w*\ working|cuts?\ off",
        ),
        (
            ThemeCategory::Performance,
            r"slow\w*|lag\w*|sluggish|freez\w+|frozen?|hangs?|hanging|forever|ages|tim\w+\ ?out
            |drain\w*|unresponsive|takes?\ (?:\w+\ ){0,3}(?:long|seconds|minutes|hours)|faster",
        ),
        (
            ThemeCategory::Ux,
            r"confus\w+|unclear|hard\ to|difficult|can.?t\ find|cannot\ find
            |where\ (?:is|are|do|can)|how\ (?:do|can)\ i|too\ (?:small|big|many)|tiny|clutter\w*
            |\w*intuitive|clunky|ugly|hidden|buried|unreadable|no\ idea",
        ),
        (
            ThemeCategory::Feature,
            r"please\ (?:add|offer|support|let|allow)|would\ (?:love|like|be)|d\ (?:love|like)
            |wish|feature|option\ to|(?:can|could)\ you\ add|any\ plans|is\ there\ an?|no\ way\ to
            |ability\ to|let\ me\ (?:choose|pick)|needs?\ an?",
        ),
        (
            ThemeCategory::Bug,
            r"can.?t|cannot|unable|won.?t|(?:does|did|is|do|has|have|are|was|could)\ ?n.?t
            |not\ \w+ing|never|missing|no\ longer",
        ),
    ]
    .map(|(category, pattern)| (category, wording(pattern)))
});

/// Lost work, lost money, lost access, or someone else's data.
static CRITICAL: LazyLock<Regex> = LazyLock::new(|| {
    wording(
        r"crash\w*|data\ loss
        |(?:lost|los[ei]\w+|deleted|erased|wiped)\ (?:all|my|our|every\w*|hours|data|work)
        |corrupt\w*
        |(?:data|work|everything)\ (?:\w+\ ){0,2}(?:gone|lost|deleted|disappeared|vanished)
        |(?:charged|billed)\ (?:\w+\ )?twice|double.(?:charg|bill)\w+|locked\ out
        |(?:can.?t|cannot|unable\ to)\ (?:log|sign)\ ?in\w*|security\ (?:hole|flaw|issue|bug)
        |vulnerab\w+|breach\w*|leak(?:ed|s|ing)|hacked|(?:someone\ else|another\ \w+).s",
    )
});

pub fn category(text: &str) -> ThemeCategory {
    let kind = KINDS
        .iter()
        .find(|(_, wording)| wording.is_match(text))
        .map(|(category, _)| *category);
    kind.unwrap_or_else(|| {
        if CRITICAL.is_match(text) {
            ThemeCategory::Bug
        } else {
            ThemeCategory::Other
        }
    })
}

pub fn severity(text: &str) -> ThemeSeverity {
    match category(text) {
        _ if CRITICAL.is_match(text) => ThemeSeverity::Critical,
        ThemeCategory::Bug | ThemeCategory::Performance => ThemeSeverity::Important,
        _ => ThemeSeverity::Minor,
    }
}

/// Whether the text names anything that was tried, visited or expected. "Slow and broken" does not.
pub fn is_concrete(text: &str) -> bool {
    CRITICAL.is_match(text) || !subjects(text).is_empty()
}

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
        wording(
            r"^(?:i|we|but|so|then|now|which|because|when|why|what)|it|this|that|they|them|same",
        )
    });

    let joints: Vec<_> = JOINT.find_iter(opening(text)).collect();
    let (mut parts, mut start) = (Vec::new(), 0);
    for (index, joint) in joints.iter().enumerate() {
        let before = &text[start..joint.start()];
        let rest = &text[joint.end()..];
        // "Also, the…" has a joint of its own before the clause that it announces.
        let mut ends = joints[index + 1..]
            .iter()
            .map(|next| next.start())
            .filter(|&end| end > joint.end() + 16);
        let clause = &text[joint.end()..ends.next().unwrap_or(opening(text).len())];
        let complains = |text| category(text) != ThemeCategory::Other;
        let stands_alone =
            || !REFERS_BACK.is_match(clause) && complains(clause) && complains(before);
        if ANNOUNCED.is_match(rest) || stands_alone() {
            let (old, new) = (subjects(before), subjects(clause));
            if !old.is_empty() && !new.is_empty() && !new.iter().any(|stem| old.contains(stem)) {
                parts.push(before);
                start = joint.end();
            }
        }
    }
    parts.push(&text[start..]);
    parts
}

/// The part of a text that is split and grouped. Splitting is quadratic, so an essay counts by its
/// start.
pub fn opening(text: &str) -> &str {
    text.char_indices()
        .nth(2000)
        .map_or(text, |(end, _)| &text[..end])
}

/// The stems that say what a text is about, as against what is wrong with it.
fn subjects(text: &str) -> Vec<String> {
    let is_subject = |word| !is_general(word) && category(word) == ThemeCategory::Other;
    terms(text)
        .filter(|term| is_subject(term.word))
        .map(|term| term.stem)
        .collect()
}

/// Whether the word helps to group complaints, yet names nothing.
pub fn is_general(word: &str) -> bool {
    static GENERAL: LazyLock<Regex> = LazyLock::new(|| {
        wording(
            r"work\w*|fix\w*|problems?|issues?|improve\w*|unusable|times?|users?|people|customers?
            |complain\w*|new|update|version|asap|wish",
        )
    });
    GENERAL.is_match(word)
}

/// Whole words in any case. ASCII classes keep the match on the fast engine whatever the text
/// holds.
fn wording(pattern: &str) -> Regex {
    let pattern = pattern.replace(r"\w", "[a-z]");
    Regex::new(&format!(r"(?ix)(?-u:\b)(?:{pattern})(?-u:\b)")).expect("the patterns are constants")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wording_gives_a_category_and_a_severity() {
        for (text, expected) in [
            ("The app crashes when I attach a photo", "Bug Critical"),
            ("I can’t log in since Monday", "Bug Critical"),
            ("I was charged twice", "Bug Critical"),
            ("The reset email never arrives", "Bug Important"),
            ("Search takes about ten seconds", "Performance Important"),
            ("I can't find the share button", "UX Minor"),
            ("Please add a dark mode", "Feature Minor"),
            ("The German translation is wrong", "Content Minor"),
            ("Too expensive", "Other Minor"),
        ] {
            assert_eq!(
                format!("{} {}", category(text), severity(text)),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn feelings_alone_are_not_concrete() {
        for text in [
            "This app sucks",
            "It doesn't work, please fix!!",
            "Slow, buggy and confusing.",
            "Users are unhappy",
            "👎",
        ] {
            assert!(!is_concrete(text), "{text}");
        }
        for text in ["Login is broken", "It crashes", "Der Export bricht ab"] {
            assert!(is_concrete(text), "{text}");
        }
    }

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
        ] {
            let parts: Vec<_> = expected.split('|').step_by(2).collect();
            assert_eq!(complaints(&expected.replace('|', "")), parts);
        }
    }
}
