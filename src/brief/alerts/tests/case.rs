//! What is kept of a test, to compare it with the tests of other files.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ops::Range;

use bstr::ByteSlice;

use crate::brief::alerts::Span;
use crate::brief::version::{Version, Versions};
use crate::brief::words::{self, Word};
use crate::model::{RelPath, Side};
use crate::summary::first_line;
use crate::syntax::{self, Mark, MarkKind};

/// A mark whose text has one of these depends on something.
const CONDITIONS: &[&str] = &["if", "unless", "assum", "importor", "cfg", "enabled"];

/// These only look as if they did.
const FIRM_MARKS: &[&str] = &["xspecify", "cfg(any())", "cfg(false)", "enabled = false"];

/// The tests of one file that are not the same on both sides.
pub struct TestFile {
    /// Only those that ran.
    pub(super) old: Vec<Case>,
    pub(super) new: Vec<Case>,
}

pub(super) struct Case {
    /// The name that the diff lists its file by.
    pub path: RelPath,
    pub side: Side,
    pub name: String,
    pub group: Vec<String>,
    /// From its name to its end.
    pub rows: Range<usize>,
    /// The hunk that has its name.
    pub hunk: Option<usize>,
    pub is_collected: bool,
    /// Of an old test: whether the new text has some of it, as when it is commented out.
    pub is_left_in_file: bool,
    pub is_file_deleted: bool,
    pub body: Vec<Word>,
    pub assertions: Vec<Excerpt>,
    /// The rows of its table of cases.
    pub table: Option<Vec<Excerpt>>,
    pub marks: Vec<CaseMark>,
}

/// An assertion, or a row of a table.
pub(super) struct Excerpt {
    pub words: Vec<Word>,
    pub text: String,
    pub rows: Range<usize>,
    /// Of an old row: whether the file's added lines have it, as when a table was split.
    pub is_added_again: bool,
}

pub(super) struct CaseMark {
    pub kind: MarkKind,
    pub text: String,
    /// Its first byte.
    pub start: usize,
    pub rows: Range<usize>,
    pub is_changed: bool,
    pub has_condition: bool,
    /// Whether it is on the test's group or file.
    pub is_shared: bool,
}

impl TestFile {
    pub fn of(versions: &Versions) -> TestFile {
        let mut old = Vec::new();
        if versions.are_comparable() {
            old = cases(&versions.old, versions.path());
            old.retain(|case| case.is_collected);
        }
        let mut new = cases(&versions.new, versions.path());
        drop_unchanged(&mut old, &mut new);

        let lines = versions.new.lines.as_slice();
        let added = versions.new.changed_rows().filter_map(|row| lines.get(row));
        let added = bstr::join("\n", added);
        let added_words = LazyCell::new(|| versions.new.changed_words());
        for case in &mut old {
            let is_kept = |it: &Excerpt| versions.old.hunk_at(it.rows.start).is_none();
            case.is_left_in_file = case.hunk.is_none()
                || case.assertions.iter().any(is_kept)
                || has_word(&added, &case.name);
            case.is_file_deleted = versions.diff.new.is_none();
            for row in case.table.iter_mut().flatten() {
                row.is_added_again = words::has_run(&added_words, &row.words);
            }
        }
        TestFile { old, new }
    }
}

impl Case {
    pub fn span(&self) -> Span {
        Span::new(&self.path, self.side, self.rows.clone())
    }

    /// Stands for all that an alert could be about.
    fn substance(&self) -> Word {
        let excerpts = self.assertions.iter().chain(self.table.iter().flatten());
        let excerpts = Vec::from_iter(excerpts.map(|it| &it.words));
        let marks = Vec::from_iter(self.marks.iter().map(|it| (it.kind, it.has_condition)));
        let identity = (&self.group, &self.name, self.is_collected);
        Word::of_all((identity, &self.body, excerpts, marks))
    }
}

/// Most tests of a changed file are as they were, and need be neither kept nor paired.
fn drop_unchanged(old: &mut Vec<Case>, new: &mut Vec<Case>) {
    let counts = |cases: &[Case]| {
        let mut counts = HashMap::<Word, usize>::new();
        for case in cases {
            *counts.entry(case.substance()).or_default() += 1;
        }
        counts
    };
    let (old_counts, new_counts) = (counts(old), counts(new));
    for (cases, mut on_other_side) in [(old, new_counts), (new, old_counts)] {
        cases.retain(|case| match on_other_side.get_mut(&case.substance()) {
            Some(left @ 1..) => {
                *left -= 1;
                false
            }
            _ => true,
        });
    }
}

fn cases(version: &Version, path: &RelPath) -> Vec<Case> {
    let Some(syntax) = version.syntax() else {
        return Vec::new();
    };
    let mut cases = Vec::new();
    for test in syntax.tests(version.path) {
        let definition = &syntax.definitions()[test.definition];
        let marks = test.marks.iter();
        let marks = marks.map(|mark| case_mark(version, mark, test.definition));
        // To expect an error is to assert it.
        let errors = test
            .marks
            .iter()
            .filter(|it| it.kind == MarkKind::ExpectedError);
        let assertions = errors.map(|it| it.span.clone()).chain(test.assertions);
        cases.push(Case {
            path: path.clone(),
            side: version.side,
            name: test.name,
            group: test.group,
            rows: definition.name_row..definition.rows.end,
            hunk: version.hunk_at(definition.name_row),
            is_collected: test.is_collected,
            is_left_in_file: false,
            is_file_deleted: false,
            body: version.words(definition.signature.end..definition.range.end),
            assertions: excerpts(version, assertions.collect()),
            table: test.table.map(|rows| excerpts(version, rows)),
            marks: marks.collect(),
        });
    }
    cases
}

fn excerpts(version: &Version, spans: Vec<syntax::Span>) -> Vec<Excerpt> {
    let excerpts = spans.into_iter().map(|span| Excerpt {
        words: version.words(span.range.clone()),
        text: version.quote(span.range),
        rows: span.rows,
        is_added_again: false,
    });
    excerpts.collect()
}

fn case_mark(version: &Version, mark: &Mark, test: usize) -> CaseMark {
    let text = first_line(&version.quote(mark.span.range.clone())).unwrap_or_default();
    // A reason may have any words.
    let code = text.split(['"', '\'']).next().unwrap_or_default();
    let code = code.to_lowercase();
    CaseMark {
        kind: mark.kind,
        start: mark.span.range.start,
        rows: mark.span.rows.clone(),
        is_changed: version.first_hunk_in(&mark.span.rows).is_some(),
        has_condition: !FIRM_MARKS.iter().any(|mark| code.starts_with(mark))
            && CONDITIONS.iter().any(|word| code.contains(word)),
        is_shared: mark.on != Some(test),
        text,
    }
}

fn has_word(text: &[u8], word: &str) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut starts = text.find_iter(word);
    starts.any(|start| !text.get(start + word.len()).is_some_and(is_letter))
}
