//! A file's evidence as the lines to show.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use super::evidence::FileEvidence;
use super::text::counted;
use crate::compare::{Sign, changed_words};
use crate::model::{ChangeKind, Charset, Line, LineRange, Lines, Reach, RelPath, spelled_out};

/// Unchanged lines shown on either side.
const CONTEXT: usize = 2;

#[derive(Serialize, JsonSchema)]
pub struct Excerpt {
    pub path: Option<RelPath>,
    pub remarks: Vec<FileRemark>,
    /// Nothing is left out within a passage. Between two, something is.
    pub passages: Vec<Vec<CodeLine>>,
}

/// What else to know of a file's evidence, such as `reaches 1 line beyond the comment`.
#[derive(Clone, Serialize, JsonSchema)]
pub struct FileRemark {
    pub text: String,
    pub kind: RemarkKind,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RemarkKind {
    Fact,
    /// The agent did more than it was asked to, or more than it seems.
    Warning,
    /// Says what the excerpt leaves out, so a view of the whole file needs none.
    LeftOut,
}

impl RemarkKind {
    pub fn of(self, text: impl Into<String>) -> FileRemark {
        FileRemark {
            text: text.into(),
            kind: self,
        }
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct CodeLine {
    /// `None` for a line that is gone.
    pub line: Option<Line>,
    pub sign: Sign,
    /// With its invisible characters spelled out.
    pub text: String,
    pub is_commented: bool,
    /// The words that changed, as byte ranges of `text`.
    pub words: Vec<[usize; 2]>,
}

impl Excerpt {
    pub fn of(file: &FileEvidence, charset: Charset) -> Excerpt {
        let old = Lines::in_charset(&file.diff.old_text, charset);
        let new = Lines::in_charset(&file.diff.new_text, charset);
        let own = file.own.as_ref();
        let own_old = own.map_or(0..0, |own| own.old.clone());
        let own_new = own.map(|own| own.new.clone());
        let mut builder = Builder::new(&new, own_new);
        for (hunk, pick) in file.diff.hunks.iter().zip(&file.picks) {
            builder.unchanged_until(hunk.new.start, pick.is_some());
            if pick.is_none() {
                builder.skip_until(hunk.new.end);
                continue;
            }
            let removed = hunk.old.clone().map(|row| CodeLine {
                line: None,
                ..code_line(&old, row, Sign::Removed, own_old.contains(&row))
            });
            builder.hunk(removed.collect(), hunk.new.clone());
        }
        Excerpt {
            path: Some(file.diff.file.path.clone()),
            remarks: remarks(file),
            passages: builder.finish(),
        }
    }

    /// Lines as they are, where there is nothing to compare them with.
    pub fn in_place(path: Option<RelPath>, lines: &Lines, range: LineRange) -> Excerpt {
        Excerpt {
            path,
            remarks: Vec::new(),
            passages: Builder::new(lines, Some(range.rows())).finish(),
        }
    }
}

fn remarks(file: &FileEvidence) -> Vec<FileRemark> {
    use RemarkKind::{Fact, LeftOut, Warning};
    let diff = &file.diff;
    let mut remarks = Vec::new();
    match diff.file.kind {
        ChangeKind::Renamed => {
            remarks.push(Fact.of(format!("renamed from {}", diff.file.old_path)))
        }
        _ if diff.new.is_none() && diff.old.is_some() => remarks.push(Fact.of("deleted")),
        _ if diff.old.is_none() && diff.new.is_some() => remarks.push(Fact.of("new")),
        _ => {}
    }
    if diff.has_change_beside_hunks() || file.picked().next().is_some() {
        remarks.extend(diff.note().map(|note| Fact.of(note)));
    }
    for hunk in file.picked() {
        let beyond = file.beyond(hunk);
        if beyond > 0 {
            let lines = counted(beyond, "line");
            remarks.push(Warning.of(format!("reaches {lines} beyond the comment")));
        }
    }
    if file.picks.contains(&Some(Reach::Elsewhere)) || file.note_pick == Some(Reach::Elsewhere) {
        remarks.push(Fact.of("a reply points here"));
    }
    let others = file.other_hunks();
    if others > 0 {
        let hunks = counted(others, "other hunk");
        remarks.push(LeftOut.of(format!("{hunks} in this file")));
    }
    remarks
}

/// Goes down the new text. Context never runs past a hunk that is left out, or the lines on either
/// side of it would look like neighbours.
struct Builder<'a> {
    new: &'a Lines<'a>,
    /// The commented rows, which are shown even if nothing changed there.
    own: Option<Range<usize>>,
    passages: Vec<Vec<CodeLine>>,
    row: usize,
    follows_shown_hunk: bool,
}

impl<'a> Builder<'a> {
    fn new(new: &'a Lines<'a>, own: Option<Range<usize>>) -> Builder<'a> {
        Builder {
            new,
            own,
            passages: vec![Vec::new()],
            row: 0,
            follows_shown_hunk: false,
        }
    }

    /// Passes the unchanged rows before `end`, and keeps those near a shown hunk or the comment.
    fn unchanged_until(&mut self, end: usize, precedes_shown_hunk: bool) {
        let start = self.row;
        let borders_these_rows = |own: &Range<usize>| own.start <= end && start <= own.end;
        let own = self.own.clone().filter(borders_these_rows);
        for row in start..end.min(self.new.as_slice().len()) {
            let is_near =
                |own: &Range<usize>| own.start <= row + CONTEXT && row < own.end + CONTEXT;
            let is_shown = (self.follows_shown_hunk && row < start + CONTEXT)
                || (precedes_shown_hunk && end <= row + CONTEXT)
                || own.as_ref().is_some_and(is_near);
            if is_shown {
                let line = self.line_of_new(row, Sign::Same);
                self.current().push(line);
            } else {
                self.end_passage();
            }
        }
        self.row = end;
    }

    fn skip_until(&mut self, end: usize) {
        self.end_passage();
        self.row = end;
        self.follows_shown_hunk = false;
    }

    fn hunk(&mut self, mut removed: Vec<CodeLine>, rows: Range<usize>) {
        self.row = rows.end;
        self.follows_shown_hunk = true;
        let mut added: Vec<_> = rows.map(|row| self.line_of_new(row, Sign::Added)).collect();
        let [old_words, new_words] = changed_words(&texts(&removed), &texts(&added));
        for (line, words) in removed.iter_mut().zip(old_words) {
            line.words = words;
        }
        for (line, words) in added.iter_mut().zip(new_words) {
            line.words = words;
        }
        self.current().extend(removed.into_iter().chain(added));
    }

    fn finish(mut self) -> Vec<Vec<CodeLine>> {
        self.unchanged_until(usize::MAX, false);
        self.passages.retain(|passage| !passage.is_empty());
        self.passages
    }

    fn line_of_new(&self, row: usize, sign: Sign) -> CodeLine {
        let is_commented = self.own.as_ref().is_some_and(|own| own.contains(&row));
        code_line(self.new, row, sign, is_commented)
    }

    fn end_passage(&mut self) {
        if !self.current().is_empty() {
            self.passages.push(Vec::new());
        }
    }

    fn current(&mut self) -> &mut Vec<CodeLine> {
        self.passages.last_mut().expect("it starts with one")
    }
}

fn code_line(lines: &Lines, row: usize, sign: Sign, is_commented: bool) -> CodeLine {
    let line = Line::from_row(row);
    CodeLine {
        line: Some(line),
        sign,
        text: spelled_out(&lines.decoded(row)).into_owned(),
        is_commented,
        words: Vec::new(),
    }
}

fn texts(lines: &[CodeLine]) -> Vec<&str> {
    lines.iter().map(|line| line.text.as_str()).collect()
}
