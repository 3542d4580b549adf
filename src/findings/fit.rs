//! Whether a report speaks of the text that a file has now.
//!
//! A piped or copied report has no age, and few tools quote the code that they saw. So a fix is
//! tried on today's text and on the file's earlier versions, to see which of them it was made for.

use std::collections::HashMap;

use super::dialect::FixText;
use super::region::{Excerpt, Region, SourceFile};
use super::wording::{
    explains, is_blank, is_named, mentions, quoted_words, repeats_some, unclosed, words,
};
use super::{Finding, Fix};
use crate::model::LineRange;

/// How far the lines that a fix was made for are looked for.
const MAX_SHIFT: usize = 50;
/// The lines of a taller fix are not looked for, since that would be slow.
const MAX_SHIFTED_HEIGHT: usize = 20;
/// Enough for some hundreds of findings that share a fix. Each of them reads it all.
const MAX_SHARED_MESSAGE_BYTES: usize = 16 << 10;

/// Whether any of a file's findings shows that the report was made for another text.
pub fn is_outdated(findings: &[Finding], source: &SourceFile) -> bool {
    findings.iter().any(|it| is_of_other_text(it, source))
}

/// Drops each fix that may have been made for other code than `source` has in its place.
pub fn drop_unsure_fixes(findings: &mut [Finding], source: &SourceFile, earlier: &[SourceFile]) {
    // Findings may share a fix, as the unused names of one import do.
    let mut messages = HashMap::<String, String>::new();
    for finding in findings.iter() {
        if let Some(fix) = &finding.fix {
            let said = messages.entry(fix.region.describe()).or_default();
            if said.len() < MAX_SHARED_MESSAGE_BYTES {
                *said += &format!("{}\n", finding.message);
            }
        }
    }
    let earlier = Vec::from_iter(earlier.iter().filter(|it| !is_outdated(findings, it)));
    for finding in findings {
        let Some(fix) = &finding.fix else { continue };
        let said = &messages[&fix.region.describe()];
        let fits = |text| is_borne_out(finding, fix, said, text) == Some(true);
        let is_rival = |text| target_of(fix, text) != target_of(fix, source) && fits(text);
        let has_rival = earlier.iter().copied().any(is_rival);
        let is_sure = if is_predictable(finding) {
            fits(source) && !has_rival
        } else {
            // A model may well rewrite a line in a way that would suit the line before it too.
            finding.snippet.is_some() || !has_rival || (finding.url.is_none() && fits(source))
        };
        if !is_sure {
            finding.fix = None;
        }
    }
}

/// The code that a fix replaces. Where that is only white space, the code around it too.
fn target_of(fix: &Fix, source: &SourceFile) -> Option<String> {
    let range = source.excerpt(fix.region)?;
    let code = match is_blank(range.text) {
        true => &[range.before, range.text, range.after].concat(),
        false => range.text,
    };
    // A commit may have other line ends than the work tree.
    Some(code.replace('\r', ""))
}

fn is_of_other_text(finding: &Finding, source: &SourceFile) -> bool {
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

/// Whether it is a published rule's fix, with no snippet to go by. Any other fix, such as a model's,
/// may differ from the code in any way. So may whole lines from a tool that has not been tried.
fn is_predictable(finding: &Finding) -> bool {
    let is_within_line = |region| {
        matches!(
            region,
            Region::Columns {
                start: (_, 2..),
                ..
            }
        )
    };
    let is_mechanical = |fix: &Fix| match (fix.stands_for, fix.region) {
        (FixText::Region, _) => true,
        (_, Region::Columns { end, .. }) => {
            is_within_line(fix.region)
                || (end.1.is_some() && finding.region.is_some_and(is_within_line))
        }
        _ => false,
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

/// Whether the report accounts for the text that `fix` replaces. `said` has the messages that the
/// fix answers.
fn is_borne_out(finding: &Finding, fix: &Fix, said: &str, source: &SourceFile) -> Option<bool> {
    let range = source.excerpt(finding.region?)?;
    let (old, new) = (source.excerpt(fix.region)?.text, fix.text.as_str());
    let is_about_space = !range.text.is_empty() && is_blank(range.text);
    let is_misplaced = if is_about_space {
        let should_end_line = mentions(said, &["trailing", "contains"]);
        is_blank(new) && (!is_blank(old) || (should_end_line && !range.after.is_empty()))
    } else {
        // Something is added to a whole expression, and not to a part of one.
        range.text.len() > 1 && is_blank(old) && unclosed(range.text) != unclosed("")
    };
    if old == new || is_misplaced {
        return Some(false);
    }
    let is_named = |text: &str| is_named(text, &finding.message);
    let is_range_named = !is_blank(range.text) && is_named(range.text);
    if is_range_named && is_statement_removed(range.text, old, new) {
        return Some(true);
    }
    if !explains(said, old, new) {
        return Some(false);
    }
    // Any message may have the word "a".
    if repeats_some(old, new) || is_range_named || (is_named(old) && old != "a") {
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

/// Whether a statement goes whole for the name that it starts with, as `print(…)` or `unused = 1`
/// does. No linter removes a call to anything else.
fn is_statement_removed(name: &str, old: &str, new: &str) -> bool {
    let Some(rest) = old.trim().strip_prefix(name) else {
        return false;
    };
    let is_call = rest.starts_with('(') && rest.ends_with(')');
    let is_assignment = rest.trim_start().starts_with(['=', ':']) && !rest.contains('(');
    let is_whole = (is_call || is_assignment) && unclosed(old) == unclosed(new);
    is_whole && matches!(new.trim(), "" | "pass")
}

/// Whether a range is the end of a line, or some lines without their margins.
fn ends_with_its_line(range: &Excerpt) -> bool {
    let follows_code = !range.before.is_empty() && !range.before.ends_with('\n');
    let is_last =
        range.after.is_empty() || ["}", "//"].iter().any(|it| range.after.starts_with(it));
    match is_blank(range.text) {
        true => follows_code && (is_last || range.text.contains('\n')),
        false => is_blank(range.before) && range.after.is_empty(),
    }
}
