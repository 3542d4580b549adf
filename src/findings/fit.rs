//! Whether a report speaks of the text that a file has now.
//!
//! A piped or copied report has no age, and few tools quote the code that they saw. But a message
//! names things, a range lies between words, and a replacement repeats most of what it replaces.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use super::dialect::FixText;
use super::region::{Excerpt, Region, SourceFile};
use super::{Finding, Fix};
use crate::model::LineRange;

/// How far the lines that a fix was made for are looked for.
const MAX_SHIFT: usize = 50;
/// The lines of a taller fix are not looked for, since that would be slow.
const MAX_SHIFTED_HEIGHT: usize = 20;

/// A fix may add or remove these without its message saying so.
const KEYWORDS: &str =
    "and as def elif else false for from function if import in is lambda none not or return true";

/// What messages call the characters that are in no word.
const NAMES_OF_MARKS: [(&str, &str); 8] = [
    (",", "comma"),
    (";", "semicolon"),
    ("()", "parenthes"),
    ("'\"", "quote"),
    ("#", "comment"),
    (" \t\r\n", "space"),
    (" \t\r\n", "blank"),
    (" \t\r\n", "indent"),
];

/// In lower case.
type Words = BTreeSet<String>;

/// Whether a finding shows that its file has changed since the report. Then the report's other
/// findings in that file cannot be trusted either.
pub fn is_of_other_text(finding: &Finding, source: &SourceFile) -> bool {
    if finding
        .file_length
        .is_some_and(|it| !source.may_have_length(it))
    {
        return true;
    }
    let Some(region) = finding.region else {
        return false;
    };
    let Some(stated) = source.lines_of(region) else {
        return true;
    };
    if source.starts_past_line_end(region) {
        return true;
    }
    if let Some(snippet) = &finding.snippet {
        return source.find(snippet, stated).is_some_and(|it| it != stated);
    }
    // A finding with no fix may be about something that is missing, or about half a word.
    let Some(fix) = &finding.fix else {
        return false;
    };
    let range = source.excerpt(region).filter(|_| is_predictable(finding));
    range.is_some_and(|it| is_ragged(&it)) || is_for_other_lines(finding, fix, stated, source)
}

/// Drops each fix that is not borne out by the text in its place, where its tool's would be.
pub fn drop_unsure_fixes(findings: &mut [Finding], source: &SourceFile) {
    // Findings may share a fix, as the unused names of one import do.
    let mut messages = HashMap::<String, Words>::new();
    for finding in findings.iter() {
        if let Some(fix) = &finding.fix {
            let said = messages.entry(fix.region.describe()).or_default();
            said.extend(words(&finding.message));
        }
    }
    for finding in findings {
        let is_sure = |fix: &Fix| {
            let said = &messages[&fix.region.describe()];
            is_borne_out(finding, fix, said, source) == Some(true)
        };
        if is_predictable(finding) && !finding.fix.as_ref().is_some_and(is_sure) {
            finding.fix = None;
        }
    }
}

/// Whether it is a published rule's fix, with no snippet to go by. Any other fix, such as a model's,
/// may differ from the code in any way. So may whole lines from a tool that has not been tried.
fn is_predictable(finding: &Finding) -> bool {
    let is_mechanical = |fix: &Fix| match fix.region {
        Region::Columns { start, .. } if start.1 > 1 => true,
        _ => matches!(fix.stands_for, FixText::Region),
    };
    let is_published = finding.url.is_some();
    is_published && finding.snippet.is_none() && finding.fix.as_ref().is_some_and(is_mechanical)
}

/// Whether a range has half a word, or white space that a linter would have left out.
fn is_ragged(range: &Excerpt) -> bool {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let joins = |left: &str, right: &str| left.ends_with(is_word) && right.starts_with(is_word);
    if joins(range.before, range.text) || joins(range.text, range.after) {
        return true;
    }
    let last_line = range.text.rsplit('\n').next().unwrap_or_default();
    let is_whole_lines =
        range.before.is_empty() && (range.after.is_empty() || last_line.is_empty());
    let is_padded = range.text.starts_with(char::is_whitespace)
        || (last_line.ends_with(char::is_whitespace) && !is_blank(last_line));
    is_padded && !is_whole_lines && !is_blank(range.text)
}

/// Whether a fix has little in common with its lines, and the report shows that it means others:
/// the message quotes only names that are not there, or the fix resembles some lines nearby.
fn is_for_other_lines(
    finding: &Finding,
    fix: &Fix,
    stated: LineRange,
    source: &SourceFile,
) -> bool {
    let Some(rows) = source.lines_of(fix.region).map(|it| it.rows()) else {
        return true;
    };
    let new = words(&fix.text);
    let resembles = |lines: &str| 2 * words(lines).intersection(&new).count() >= new.len();
    let lines = source.rows(rows.clone());
    if !new.is_empty() && resembles(lines) {
        return false;
    }

    let names = quoted_words(&finding.message);
    let places = [lines, source.rows(stated.rows()), &fix.text];
    if !names.is_empty() && places.iter().all(|it| names.is_disjoint(&words(it))) {
        return true;
    }

    // A word or two are found nearby by chance. A predictable fix has a stricter test to pass.
    if new.len() < 3 || rows.len() > MAX_SHIFTED_HEIGHT || is_predictable(finding) {
        return false;
    }
    let mut starts = rows.start.saturating_sub(MAX_SHIFT)..=rows.start + MAX_SHIFT;
    starts.any(|start| resembles(source.rows(start..start + rows.len())))
}

/// Whether the report accounts for the text that `fix` replaces. `said` has the words of the
/// messages that the fix answers.
fn is_borne_out(finding: &Finding, fix: &Fix, said: &Words, source: &SourceFile) -> Option<bool> {
    let range = source.excerpt(finding.region?)?;
    let (old, new) = (source.excerpt(fix.region)?.text, fix.text.as_str());
    let is_about_space = !range.text.is_empty() && is_blank(range.text);
    if unclosed(old) != unclosed(new) || (is_about_space && !words(old).is_empty()) {
        return Some(false);
    }
    let is_named = |text: &str| is_named(text, &finding.message);
    let is_range_named = !is_blank(range.text) && is_named(range.text);

    // A statement goes whole for what it starts with, as in `print(…)` or `unused = …`.
    let removes_statement = words(new).is_subset(&words("pass"));
    if removes_statement && is_range_named && old.trim_start().starts_with(range.text) {
        return Some(true);
    }
    if has_unexplained_word(old, new, said) {
        return Some(false);
    }
    if repeats_some(old, new) {
        return Some(!has_unexplained_word(new, old, said));
    }
    // Any message may have the word "a".
    if is_range_named || (is_named(old) && !old.eq_ignore_ascii_case("a")) {
        return Some(true);
    }
    let names = quoted_words(&finding.message);
    let has_name = |text: &str| !names.is_disjoint(&words(text));
    if is_blank(old) {
        // The fix only adds something or changes the layout, so only its place can be checked.
        return Some(has_name(range.text) || ends_with_its_line(&range));
    }
    // The message quotes what goes, or what takes the place of a keyword.
    let quotes_new = finding.message.contains(&format!("`{new}`"));
    Some(has_name(old) || (quotes_new && !words(old).is_empty()))
}

/// Whether a range is the end of a line, or some lines without their margins.
fn ends_with_its_line(range: &Excerpt) -> bool {
    let follows_code = !range.before.is_empty() && !range.before.ends_with('\n');
    match is_blank(range.text) {
        true => follows_code && (range.after.is_empty() || range.text.contains('\n')),
        false => is_blank(range.before) && range.after.is_empty(),
    }
}

/// Whether `message` has each of the text's words or, if that has none, names its characters.
fn is_named(text: &str, message: &str) -> bool {
    let own = words(text);
    if !own.is_empty() {
        return own.is_subset(&words(message));
    }
    let message = message.to_lowercase();
    let mut named = NAMES_OF_MARKS.iter().filter(|it| message.contains(it.1));
    let is_made_of = |marks: &str| {
        let is_mark = |it: char| marks.contains(it);
        text.contains(is_mark) && text.chars().all(|it| is_mark(it) || it.is_whitespace())
    };
    named.any(|(marks, _)| is_made_of(marks))
}

/// Whether `text` has a word that is neither in `other` nor among those `said`.
fn has_unexplained_word(text: &str, other: &str, said: &Words) -> bool {
    // A message names what is imported, but not always its module or its alias.
    static AROUND_IMPORT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bfrom [\w.]+ import\b|\bas \w+").unwrap());
    let (own, other) = (words(&AROUND_IMPORT.replace_all(text, "")), words(other));
    own.difference(&other).any(|word| {
        word.len() > 1 && !said.contains(word) && !KEYWORDS.split(' ').any(|it| it == word)
    })
}

/// How many brackets a text leaves open, and whether it leaves a quote open.
fn unclosed(text: &str) -> (isize, bool) {
    let count = |marks: [char; 3]| text.matches(marks).count().cast_signed();
    let brackets = count(['(', '[', '{']) - count([')', ']', '}']);
    (brackets, count(['\'', '"', '`']) % 2 == 1)
}

/// The words that a message has in backticks or quotes.
fn quoted_words(message: &str) -> Words {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"`[^`]+`|"[^"]+"|\B'[^']+'\B"#).unwrap());
    let quoted = QUOTED.find_iter(message);
    quoted.flat_map(|it| words(it.as_str())).collect()
}

fn words(text: &str) -> Words {
    let parts = text.split(|it: char| !it.is_alphanumeric());
    let words = parts.filter(|it| !it.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Whether `new` has a word of `old`, or else all that `old` has apart from quotes.
fn repeats_some(old: &str, new: &str) -> bool {
    let is_mark = |it: &char| !it.is_whitespace() && !matches!(it, '\'' | '"');
    let marks = BTreeSet::from_iter(old.chars().filter(is_mark));
    let has_every_mark = !marks.is_empty() && marks.iter().all(|&it| new.contains(it));
    has_every_mark || !words(old).is_disjoint(&words(new))
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}
