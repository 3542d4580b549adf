//! Whether a claim's evidence is more than a format, or more than comments in code.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use bstr::ByteSlice;

use crate::compare::mechanical::{EditKind, Mechanical};
use crate::compare::{FileDiff, Hunk};
use crate::markers::{Language, lexer};
use crate::model::{Category, Comment, Content, Mode, Reach, Side};
use crate::summary::{Evidence, FileEvidence};

/// What the evidence amounts to, if that is too little for a comment of this category.
pub fn shortfall(comment: &Comment, evidence: &Evidence) -> Result<Option<Reach>> {
    use Category::*;
    if matches!(comment.category, Some(Style | Nitpick))
        || evidence.files.iter().any(|file| file.note_pick.is_some())
    {
        return Ok(None);
    }
    if all_files(evidence, |file| is_only_format(&file.diff, file, |_| true))? {
        return Ok(Some(Reach::OnlyFormat));
    }
    let needs_code = matches!(comment.category, Some(Bug | Security | Performance))
        && !evidence.files.iter().any(is_on_a_comment);
    // A comment leaves a blank line behind, which only a parsed language would call a format.
    let has_code = |line: &[u8]| !line.trim_ascii().is_empty();
    let is_only_comments =
        |file: &FileEvidence| is_only_format(&without_comments(&file.diff), file, has_code);
    Ok((needs_code && all_files(evidence, is_only_comments)?).then_some(Reach::OnlyComments))
}

/// Whether each file in which a hunk bears the claim out passes the test.
fn all_files(evidence: &Evidence, test: impl Fn(&FileEvidence) -> Result<bool>) -> Result<bool> {
    for file in &evidence.files {
        if file.bearing_out().next().is_some() && !test(file)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether each line that `counts`, and that `diff` changes within the evidence, is a format.
/// `diff` has the same rows as the file's own.
fn is_only_format(diff: &FileDiff, file: &FileEvidence, counts: fn(&[u8]) -> bool) -> Result<bool> {
    let hunks: Vec<&Hunk> = file.bearing_out().collect();
    let is_in_evidence = |side, row: usize| {
        let rows = |hunk: &Hunk| match side {
            Side::Old => hunk.old.clone(),
            Side::New => hunk.new.clone(),
        };
        let next = hunks.partition_point(|hunk| rows(hunk).end <= row);
        hunks
            .get(next)
            .is_some_and(|hunk| rows(hunk).contains(&row))
    };
    let changed = diff.passages(0).concat();
    let mut lines = Vec::new();
    for line in &changed {
        let (side, row) = line.place();
        if counts(line.bytes) && is_in_evidence(side, row) {
            lines.push(line);
        }
    }
    if lines.is_empty() {
        return Ok(true);
    }

    // A format keeps every word, so most fixes can be told from a format without parsing.
    let mut all_words = HashSet::new();
    for line in &changed {
        all_words.extend(words(line.bytes).map(|word| (line.place().0, word)));
    }
    let is_kept = |word| {
        [Side::Old, Side::New]
            .iter()
            .all(|&it| all_words.contains(&(it, word)))
    };
    if !lines.iter().flat_map(|line| words(line.bytes)).all(is_kept) {
        return Ok(false);
    }
    let mechanical = Mechanical::among(&[diff], None)?;
    Ok(lines.iter().all(|line| {
        let (side, row) = line.place();
        let edit = mechanical.explaining(&diff.file.path, side, row);
        edit.is_some_and(|edit| edit.id.kind == EditKind::Format)
    }))
}

pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = line.split(|byte| !byte.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty())
}

/// Whether the commented lines hold comments, and no code.
fn is_on_a_comment(file: &FileEvidence) -> bool {
    let has_text = |text: &[u8], rows: &Range<usize>| {
        let mut lines = text.lines().take(rows.end).skip(rows.start);
        lines.any(|line| !line.trim_ascii().is_empty())
    };
    let (diff, text) = (&file.diff, &file.diff.old_text);
    file.own
        .as_ref()
        .is_some_and(|own| has_text(text, &own.old) && !has_text(&code_of(diff, text), &own.old))
}

fn without_comments(diff: &FileDiff) -> FileDiff {
    let content = |text| Some(Content::new(Mode::File, code_of(diff, text)));
    let (old, new) = (content(&diff.old_text), content(&diff.new_text));
    FileDiff::ignoring_markers(&diff.file.path, old, new)
}

/// One of a file's texts without its comments and the spaces before them. The rows stay.
fn code_of(diff: &FileDiff, text: &[u8]) -> Vec<u8> {
    let language = Language::detect(Some(diff.file.path.as_str()), None, text);
    let mut code = Vec::new();
    let mut copied = 0;
    for comment in lexer::lex(text, language).comments {
        let before = &text[copied..comment.range.start];
        code.extend(before.trim_end_with(|it| it == ' ' || it == '\t'));
        let line_ends = text[comment.range.clone()].iter();
        code.extend(line_ends.filter(|byte| matches!(byte, b'\r' | b'\n')));
        copied = comment.range.end;
    }
    code.extend(&text[copied..]);
    code
}
