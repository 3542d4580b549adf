//! What English wording gives away: whether an item complains, of what kind and how badly.

use super::language::is_foreign;
use super::wording::{Plain, Wording};
use crate::triage::feedback::Item;
use crate::triage::terms::terms;
use crate::triage::theme::{ThemeCategory, ThemeKind, ThemeSeverity};

static APPROVAL: Wording = Wording::named("approval");
static ASIDE: Wording = Wording::named("aside");
static CONTRAST: Wording = Wording::named("contrast");
static CRITICAL: Wording = Wording::named("critical");
static DENIAL: Wording = Wording::named("denial");
static DISPLEASURE: Wording = Wording::named("displeasure");
static FAULTY: Wording = Wording::named("faulty");
static GENERAL: Wording = Wording::named("general");
static HINT: Wording = Wording::named("hint");
static PRAISE: Wording = Wording::named("praise");
static QUESTION: Wording = Wording::named("question");
static REASSURANCE: Wording = Wording::named("reassurance");
static RESERVATION: Wording = Wording::named("reservation");
static SAYING: Wording = Wording::named("saying");
static WORKS: Wording = Wording::named("works");

/// The first whose wording occurs wins, so a slow thing that also fails is a bug.
static CATEGORIES: [(ThemeCategory, Wording); 5] = [
    (ThemeCategory::Content, Wording::named("content")),
    (ThemeCategory::Bug, Wording::named("bug")),
    (ThemeCategory::Performance, Wording::named("performance")),
    (ThemeCategory::Feature, Wording::named("feature")),
    (ThemeCategory::Ux, Wording::named("ux")),
];

/// How many characters of a text are judged and grouped.
const OPENING: usize = 2000;

const HAPPY_EMOJI: [char; 10] = ['👍', '👌', '👏', '❤', '♥', '😍', '🥰', '😊', '💯', '🔥'];

/// Judges one item by itself.
pub fn kind(item: &Item) -> ThemeKind {
    judge(opening(&item.text), item.stars)
}

pub fn is_praise(text: &str) -> bool {
    judge(text, None) == ThemeKind::Praise
}

fn judge(text: &str, stars: Option<u8>) -> ThemeKind {
    let said = Plain::new(text);
    let rest = without_reassurance(&said);
    let is_praised = has_praise(&said, &rest);
    let is_explicit = explicit_category(&rest).is_some() || !is_praised && rest.has(&FAULTY);
    if is_foreign(said.as_str(), is_explicit || is_praised) {
        return ThemeKind::Foreign;
    }
    if is_explicit {
        return ThemeKind::Complaint;
    }
    let names_nothing = || subjects(text).is_empty();
    let is_displeased = rest.has(&DISPLEASURE) || rest.has(&QUESTION);
    let is_pleased = match stars {
        Some(..=2) => false,
        Some(5) => true,
        Some(4) => !is_displeased,
        _ if is_displeased => false,
        _ => is_praised || text.contains(HAPPY_EMOJI) || rest.has(&APPROVAL) && names_nothing(),
    };
    // A complaint that is lost among praise costs more than praise that is listed as a complaint.
    let is_doubt = |it: Plain| it.has(&DENIAL) || it.has(&FAULTY);
    let has_doubts = rest.after(&CONTRAST).is_some_and(is_doubt);
    if is_pleased && !has_doubts {
        ThemeKind::Praise
    } else if names_nothing() {
        ThemeKind::Noise
    } else {
        ThemeKind::Complaint
    }
}

/// Whether the item is praise and nothing else, so that no reader could find a complaint in it.
pub fn is_only_praise(item: &Item) -> bool {
    kind(item) == ThemeKind::Praise && subjects(&item.text).is_empty()
}

pub fn category(text: &str) -> ThemeCategory {
    let said = Plain::new(opening(text));
    let rest = without_reassurance(&said);
    explicit_category(&rest).unwrap_or_else(|| {
        let is_pleased = || has_praise(&said, &rest) && !rest.has(&DISPLEASURE);
        if rest.has(&RESERVATION) || rest.has(&HINT) && !is_pleased() {
            ThemeCategory::Bug
        } else {
            ThemeCategory::Other
        }
    })
}

pub fn severity(text: &str) -> ThemeSeverity {
    match category(text) {
        _ if is_critical(text) => ThemeSeverity::Critical,
        ThemeCategory::Bug | ThemeCategory::Performance => ThemeSeverity::Important,
        _ => ThemeSeverity::Minor,
    }
}

/// Whether the item names anything that was tried, visited or expected. "Slow and broken" does not.
pub fn is_concrete(item: &Item) -> bool {
    let text = opening(&item.text);
    let said = Plain::new(text);
    match kind(item) {
        ThemeKind::Foreign => true,
        ThemeKind::Noise => false,
        // One unknown word beside praise is as likely slang or a name.
        ThemeKind::Praise => said.has(&WORKS) || said.has(&REASSURANCE) || subjects(text).len() > 1,
        ThemeKind::Complaint => {
            is_critical(text) || text.contains(char::is_whitespace) && !subjects(text).is_empty()
        }
    }
}

/// The part of a text that is judged and grouped. Splitting is quadratic, so an essay counts by its
/// start.
pub fn opening(text: &str) -> &str {
    text.char_indices()
        .nth(OPENING)
        .map_or(text, |(end, _)| &text[..end])
}

/// The stems that say what a text is about, as against what is wrong or right with it.
pub fn subjects(text: &str) -> Vec<String> {
    let rest = without_reassurance(&Plain::new(text)).without(&WORKS);
    let is_subject = |word| {
        let word = Plain::new(word);
        let is_verdict = word.has(&PRAISE) || word.has(&DENIAL) || word.has(&FAULTY);
        !is_verdict && !word.has(&GENERAL) && explicit_category(&word).is_none()
    };
    terms(rest.as_str())
        .filter(|term| is_subject(term.word))
        .map(|term| term.stem)
        .collect()
}

pub fn is_critical(text: &str) -> bool {
    without_reassurance(&Plain::new(opening(text))).has(&CRITICAL)
}

/// Whether it is about the review itself, or only asks for a fix.
pub fn is_aside(text: &str) -> bool {
    Plain::new(text).has(&ASIDE)
}

/// `rest` is what was `said`, [`without_reassurance`].
fn has_praise(said: &Plain, rest: &Plain) -> bool {
    let was_reassuring = rest.as_str() != said.as_str();
    was_reassuring || rest.has(&PRAISE) || rest.has(&WORKS)
}

fn explicit_category(text: &Plain) -> Option<ThemeCategory> {
    let (category, _) = CATEGORIES.iter().find(|(_, wording)| text.has(wording))?;
    Some(*category)
}

fn without_reassurance(text: &Plain) -> Plain {
    text.without(&SAYING).without(&REASSURANCE)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn item(text: &str, stars: Option<u8>) -> Item {
        Item {
            id: crate::model::ItemId(1),
            text: text.into(),
            source: None,
            stars,
        }
    }

    #[test]
    fn wording_gives_a_category_and_a_severity() {
        for (text, expected) in [
            ("The app crashes when I attach a photo", "Bug Critical"),
            ("App force closes on start", "Bug Critical"),
            ("Unfortunately the app has stopped", "Bug Critical"),
            ("I can’t log in since Monday", "Bug Critical"),
            ("Instantly closes after the splash", "Bug Critical"),
            ("All my notes vanished", "Bug Critical"),
            ("Upload stuck on wifi", "Bug Important"),
            ("Downloads are deleted on uninstall", "Bug Important"),
            ("Nice app. The total is wrong.", "Bug Important"),
            ("The button doesn t work", "Bug Important"),
            ("Please add a way to duplicate a note", "Feature Minor"),
            ("Missing a sleep timer", "Feature Minor"),
            ("Dark mode please", "Feature Minor"),
            ("Can we get folders?", "Feature Minor"),
            ("I have never been to Rome", "Other Minor"),
            ("I was charged twice", "Bug Critical"),
            ("The reset email never arrives", "Bug Important"),
            ("No crashes now, but it does not sync", "Bug Important"),
            ("Search takes about ten seconds", "Performance Important"),
            ("I can't find the share button", "UX Minor"),
            ("Please add a dark mode", "Feature Minor"),
            ("Add a widget please", "Feature Minor"),
            ("It should have a dark theme", "Feature Minor"),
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
    fn an_item_is_judged_by_its_words_and_its_stars() {
        use ThemeKind::*;
        for (text, stars, expected) in [
            ("Never crashes, best app I have used", None, Praise),
            ("Haven't had any bugs or crashes", None, Praise),
            ("Works perfectly", None, Praise),
            ("Used to crash, now it is great", None, Praise),
            ("Never had an issue with it crashing", None, Praise),
            ("You won't go wrong with this planner", None, Praise),
            ("Great when you are sat stuck in traffic", None, Praise),
            ("Upload stuck on wifi", Some(5), Complaint),
            ("I never leave the house without it", None, Praise),
            ("I can't rotate without it crashing", None, Complaint),
            ("The alarm won't stop playing", None, Complaint),
            ("Love it, but the upload got stuck", Some(5), Complaint),
            ("I can't live without my lists", None, Praise),
            ("👍👍", None, Praise),
            ("It doesn't work", None, Complaint),
            ("It doesn't work well", None, Complaint),
            ("Love it, but I can't rename a folder", None, Complaint),
            ("The new editor is not very good", None, Complaint),
            ("Great app. Crashes on export.", Some(5), Complaint),
            ("Why was there a fee? Thanks", None, Complaint),
            ("I keep my recipes in it", None, Complaint),
            ("I keep my recipes in it", Some(5), Praise),
            ("Great, another subscription", Some(1), Complaint),
            ("This app sucks", None, Noise),
            ("...", None, Noise),
            ("Die App stürzt beim Start ab und ist weg", None, Foreign),
            ("Die beste App und sehr einfach", Some(5), Foreign),
            ("No puedo abrir la aplicación", None, Foreign),
            ("Приложение вылетает", None, Foreign),
            ("Café search crashes", None, Complaint),
        ] {
            assert_eq!(kind(&item(text, stars)), expected, "{text}");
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
            "Love it",
            "Kool",
        ] {
            assert!(!is_concrete(&item(text, None)), "{text}");
        }
        for text in ["Login is broken", "It crashes", "Der Export bricht ab"] {
            assert!(is_concrete(&item(text, None)), "{text}");
        }
    }
}
