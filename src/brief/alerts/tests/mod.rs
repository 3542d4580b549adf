//! What became of the tests: `test-removed`, `test-skipped` and `assertion-changed`.

mod case;
mod pairing;

use std::collections::{BTreeSet, HashSet};

pub use self::case::TestFile;
use self::case::{Case, CaseMark, Excerpt};
use super::{AlertKind, Cause, Finding, Span};
use crate::brief::words::{self, Renames, Word};
use crate::model::Side;
use crate::summary::counted;
use crate::syntax::MarkKind;

pub(super) fn findings<'a>(
    files: impl Iterator<Item = &'a TestFile> + Clone,
    renames: &Renames,
) -> Vec<Finding> {
    let old = Vec::from_iter(files.clone().flat_map(|file| &file.old));
    let new = Vec::from_iter(files.flat_map(|file| &file.new));
    let successors = pairing::successors(&old, &new, renames);

    let mut findings = Vec::new();
    let mut predecessors = vec![None; new.len()];
    for (&old, successor) in old.iter().zip(successors) {
        let Some(index) = successor else {
            findings.push(removed(old));
            continue;
        };
        predecessors[index] = Some(old);
        findings.extend(weakened(old, new[index], renames));
        findings.extend(shortened(old, new[index], renames));
    }
    for (new, old) in new.iter().zip(predecessors) {
        findings.extend(new_mark(old, new).map(|mark| marked(new, mark)));
    }
    findings
}

fn removed(old: &Case) -> Finding {
    let text = match old.is_left_in_file {
        true => format!("`{}` no longer runs", old.name),
        false => format!("`{}` was removed", old.name),
    };
    let finding = Finding::new(AlertKind::TestRemoved, old.span(), text).named(&old.name);
    match old.path.folders().next().filter(|_| old.is_file_deleted) {
        Some(folder) => finding.caused_by(Cause::DeletedFrom(folder.into())),
        None => finding,
    }
}

/// What a test that still exists no longer checks.
fn weakened(old: &Case, new: &Case, renames: &Renames) -> Option<Finding> {
    if !new.is_collected {
        let text = format!("`{}` no longer runs", old.name);
        let mut finding = Finding::new(AlertKind::TestRemoved, new.span(), text);
        finding.spans.clear();
        return Some(finding.named(&old.name));
    }
    let (mut lost, mut gained) = (Vec::new(), Vec::from_iter(&new.assertions));
    for assertion in &old.assertions {
        let renamed = words::renamed(&assertion.words, renames);
        let is_same = |it: &&Excerpt| it.words == assertion.words || it.words == renamed;
        match gained.iter().position(is_same) {
            Some(index) => _ = gained.remove(index),
            None => lost.push(assertion),
        }
    }
    if !lost.is_empty() {
        return Some(changed_assertions(old, &lost, new, &gained));
    }
    // The same assertions under another name, about other inputs, are another test.
    let is_same_test = old.name == new.name
        || words::only_grew(&old.body, &new.body)
        || words::only_grew(&words::renamed(&old.body, renames), &new.body);
    if is_same_test {
        return None;
    }
    let mut finding = removed(old);
    finding.fact.text = format!("`{}` was rewritten as `{}`", old.name, new.name);
    finding.spans.push(new.span());
    Some(finding)
}

/// A table that has fewer rows than it had. A row that was only edited still runs.
fn shortened(old: &Case, new: &Case, renames: &Renames) -> Option<Finding> {
    let (before, after) = (old.table.as_ref()?, new.table.as_ref()?);
    let left: HashSet<_> = after.iter().map(|row| &row.words).collect();
    let is_left = |row: &Excerpt| {
        left.contains(&row.words) || left.contains(&words::renamed(&row.words, renames))
    };
    let lost = Vec::from_iter(
        before
            .iter()
            .filter(|row| !row.is_added_again && !is_left(row)),
    );
    let count = before.len().saturating_sub(after.len()).min(lost.len());
    if count == 0 || !new.is_collected {
        return None;
    }
    let span = |row: &&Excerpt| Span::new(&old.path, Side::Old, row.rows.clone());
    let text = format!("`{}` lost {}", old.name, counted(count, "case"));
    let mut finding = Finding::new(AlertKind::TestRemoved, span(&lost[0]), text);
    finding.fact.before = quote(&lost);
    finding.spans = lost.iter().map(span).collect();
    Some(finding.named(&old.name))
}

fn changed_assertions(old: &Case, lost: &[&Excerpt], new: &Case, gained: &[&Excerpt]) -> Finding {
    let span = |case: &Case, it: &Excerpt| Span::new(&case.path, case.side, it.rows.clone());
    let mut spans = Vec::from_iter(gained.iter().map(|it| span(new, it)));
    spans.extend(lost.iter().map(|it| span(old, it)));

    let subject = match old.name == new.name {
        true => format!("`{}`", old.name),
        false => format!("`{}`, now `{}`,", old.name, new.name),
    };
    let text = match (gained.is_empty(), lost.len()) {
        (true, 1) => format!("{subject} lost an assertion"),
        (true, count) => format!("{subject} lost {count} assertions"),
        (false, 1) => format!("{subject} has a changed assertion"),
        (false, count) => format!("{subject} has {count} changed assertions"),
    };
    let mut finding = Finding::new(AlertKind::AssertionChanged, spans[0].clone(), text);
    (finding.fact.before, finding.fact.after) = (quote(lost), quote(gained));
    finding.spans = spans;
    let cause = Cause::Edit(edit_between(lost, gained));
    finding.named(&old.name).caused_by(cause)
}

fn quote(excerpts: &[&Excerpt]) -> Option<String> {
    let texts = Vec::from_iter(excerpts.iter().map(|it| it.text.as_str()));
    (!texts.is_empty()).then(|| texts.join("\n"))
}

/// Stands for the words that went and those that came, whatever is around them.
fn edit_between(lost: &[&Excerpt], gained: &[&Excerpt]) -> Word {
    let words_of = |assertions: &[&Excerpt]| {
        BTreeSet::from_iter(assertions.iter().flat_map(|it| it.words.iter().copied()))
    };
    let (before, after) = (words_of(lost), words_of(gained));
    match (&before - &after, &after - &before) {
        // Words that only changed places say nothing of the edit.
        (went, came) if went.is_empty() && came.is_empty() => Word::of_all(before),
        edit => Word::of_all(edit),
    }
}

/// A mark that the test did not have before, or that had a condition and now has none.
fn new_mark<'a>(old: Option<&Case>, new: &'a Case) -> Option<&'a CaseMark> {
    let mut marks = Vec::from_iter(&new.marks);
    marks.sort_by_key(|mark| !mark.is_changed);
    let Some(old) = old else {
        let is_news = |it: &&CaseMark| it.is_changed && it.kind != MarkKind::ExpectedError;
        return marks.into_iter().find(is_news).filter(|_| new.is_collected);
    };
    marks.into_iter().find(|mark| {
        let count = |case: &Case, only_firm: bool| {
            let of_kind = case.marks.iter().filter(|it| it.kind == mark.kind);
            of_kind
                .filter(|it| !(only_firm && it.has_condition))
                .count()
        };
        count(new, false) > count(old, false) || count(new, true) > count(old, true)
    })
}

fn marked(test: &Case, mark: &CaseMark) -> Finding {
    let state = match (mark.kind, mark.has_condition) {
        (MarkKind::Skip, true) => "may be skipped",
        (MarkKind::Skip, false) => "is skipped",
        (MarkKind::ExpectedFailure | MarkKind::ExpectedError, _) => "is expected to fail",
        (MarkKind::Focus, _) => "runs alone",
    };
    let text = match mark.text == test.name {
        true => format!("`{}` {state}, by its name", test.name),
        false => format!("`{}` {state}, by `{}`", test.name, mark.text),
    };
    let span = Span::new(&test.path, Side::New, mark.rows.clone());
    let finding = Finding::new(AlertKind::TestSkipped, span, text).named(&test.name);
    if !mark.is_shared {
        return finding;
    }
    finding.caused_by(Cause::Mark(
        test.path.clone(),
        mark.start,
        mark.text.clone(),
    ))
}
