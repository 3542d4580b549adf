//! `read`: everything that the reading tab draws of one file.

use std::ops::Range;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::comments::{self, CommentsByFile};
use super::covered::Reports;
use super::{Displayed, Reading, Tab};
use crate::blocks::Blocks;
use crate::comments::for_editor::ShownComment;
use crate::compare::{FileDiff, Hunk, RowMap, changed_words};
use crate::evidence::claims;
use crate::markers::Language;
use crate::model::{
    Audience, ChangeKind, Digest, Line, Lines, RelPath, Side, Text, invisible_runs,
};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::request::{Files, Request};
use crate::summary::counted;

/// A block's title is cut to this, since a minified file is one line.
const MAX_TITLE_CHARS: usize = 200;

/// Lines are 1-based.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ReadFile")]
pub struct FileView {
    pub path: RelPath,
    kind: ChangeKind,
    digest: Digest,
    shows: Shows,
    /// What the lines do not say.
    pub notes: Vec<String>,
    has_unread_note: bool,
    old_lines: Vec<String>,
    /// Only for `Shows::Commit`.
    new_lines: Vec<String>,
    hunks: Vec<ViewHunk>,
    old_unread: Vec<Line>,
    new_unread: Vec<Line>,
    /// The added lines that never ran.
    uncovered: Vec<Line>,
    old_words: Vec<WordSpan>,
    new_words: Vec<WordSpan>,
    old_invisible: Vec<LabelledRun>,
    new_invisible: Vec<LabelledRun>,
    blocks: Vec<TitledBlock>,
    /// For each old line, the base's line that it is, or 0. `None` if the old text is the base's.
    base_lines: Option<Vec<usize>>,
    /// Their lines are those of the two texts on display.
    comments: Vec<ShownComment>,
}

/// A line, and the start and the end of the bytes that changed in it.
type WordSpan = [usize; 3];

/// Characters of a changed line that cannot be seen, by their bytes.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "InvisibleRun")]
struct LabelledRun {
    line: Line,
    start: usize,
    stop: usize,
    label: String,
}

/// What the window holds.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Shows {
    /// The work tree's file, in its own buffer.
    File,
    /// The new text, which is not the work tree's.
    Commit,
    /// The old text, since there is no new one.
    Deleted,
    /// Only the notes: the file has no lines, or none that are at hand.
    Notes,
}

/// On a side without lines, `line` is the one that they would go before.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ReadHunk")]
pub struct ViewHunk {
    old_line: Line,
    old_count: usize,
    line: Line,
    count: usize,
    /// The id of the mechanical edit that explains all its lines. Only a brief's hunks have one.
    edit: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct TitledBlock {
    line: Line,
    end_line: usize,
    title: String,
}

/// The answer is `None` if the comparison has no such file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ViewFile {
    tab: Tab,
    /// In place of the file that the user is in.
    path: Option<RelPath>,
}

impl Request for ViewFile {
    const NAME: &'static str = "read_file";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::AsDisplayed;
    type Answer = Option<FileView>;

    fn answer(self, context: &Context) -> Result<Option<FileView>> {
        let (tab, path) = (&self.tab, &context.file_or(self.path)?);
        let review = current::open(context)?;
        let mut found = None;
        let reading = Reading::new(&review, &tab.comparison()?, &tab.memory(context))?;
        reading.for_each(&[path], |displayed| found = Some(displayed))?;
        let comments = comments::comments_in(&review, &[path])?;
        let view = |displayed| view(&review, &reading, tab, &displayed, &comments);
        found.map(view).transpose()
    }
}

pub(super) fn view(
    review: &Review,
    reading: &Reading,
    tab: &Tab,
    displayed: &Displayed,
    comments: &CommentsByFile,
) -> Result<FileView> {
    let (hunks, _) = tab.hunks(displayed);
    let shows = shows(review, &displayed.diff, reading.ends_at_work_tree());
    view_of_hunks(review, displayed, &hunks, shows, comments)
}

/// Any diff that ends at the work tree, in which only the picked changes are left to read.
pub fn view_of_picked(
    review: &Review,
    diff: FileDiff,
    picked: &[Hunk],
    is_note_picked: bool,
    comments: &CommentsByFile,
) -> Result<FileView> {
    let shows = shows(review, &diff, true);
    let has_changed = super::differs(&diff);
    let displayed = Displayed::new(diff.into(), None, None);
    let lines = |rows: fn(&Hunk) -> Range<usize>| {
        Vec::from_iter(picked.iter().flat_map(rows).map(Line::from_row))
    };
    let mut view = view_of_hunks(review, &displayed, &displayed.diff.hunks, shows, comments)?;
    // Otherwise a note would explain why a changed file has no hunks.
    view.notes.retain(|_| has_changed);
    Ok(FileView {
        old_unread: lines(|hunk| hunk.old.clone()),
        new_unread: lines(|hunk| hunk.new.clone()),
        has_unread_note: is_note_picked,
        ..view
    })
}

fn view_of_hunks(
    review: &Review,
    displayed: &Displayed,
    hunks: &[Hunk],
    shows: Shows,
    comments: &CommentsByFile,
) -> Result<FileView> {
    let (diff, path) = (&*displayed.diff, &displayed.diff.file.path);
    let workspace = &review.context.workspace;
    let [old, new] = [&diff.old_text, &diff.new_text]
        .map(|text| Lines::in_charset(text, workspace.charset(path, text)));
    let base = base_text(review, diff)?;
    let unread = |side| displayed.unread_rows(side, hunks);
    let [old_words, new_words] = words(&old, &new, hunks);
    let mut comments = comments.get(path).cloned().unwrap_or_default();
    claims::judge_all(review, &mut comments)?;
    let is_work_tree = shows != Shows::Commit;
    comments::move_to_displayed_lines(review, diff, is_work_tree, &base, &mut comments);
    if !is_work_tree {
        comments::track_to_displayed_text(review, &diff.new_text, &mut comments)?;
    }
    let never_ran = Reports::of(review)?.added_lines(diff).never_ran;
    Ok(FileView {
        path: path.clone(),
        kind: diff.file.kind,
        digest: displayed.digest(),
        shows,
        notes: notes(displayed),
        has_unread_note: displayed.has_unread_note(),
        old_lines: decoded(&old),
        new_lines: match shows {
            Shows::Commit => decoded(&new),
            _ => Vec::new(),
        },
        hunks: hunks.iter().map(|it| ViewHunk::new(it, None)).collect(),
        old_unread: unread(Side::Old).into_iter().map(Line::from_row).collect(),
        new_unread: unread(Side::New).into_iter().map(Line::from_row).collect(),
        uncovered: never_ran.into_iter().map(Line::from_row).collect(),
        old_words,
        new_words,
        old_invisible: invisible(&old, hunks.iter().flat_map(|hunk| hunk.old.clone())),
        new_invisible: invisible(&new, hunks.iter().flat_map(|hunk| hunk.new.clone())),
        blocks: blocks(diff, &new),
        base_lines: base_lines(diff, &base, old.as_slice().len()),
        comments: ShownComment::all(comments),
    })
}

fn shows(review: &Review, diff: &FileDiff, ends_at_work_tree: bool) -> Shows {
    let has_lines = diff.new.as_ref().is_some_and(|new| new.text().is_ok());
    let (workspace, path) = (&review.context.workspace, &diff.file.path);
    // A turn that has ended is of a snapshot, but its files are mostly still as it left them.
    let is_same = || workspace.text(path).is_ok_and(|text| text == diff.new_text);
    let is_work_tree = ends_at_work_tree && diff.file.shown_version().is_none();
    let is_on_disk = || is_work_tree || (review.context.at.is_none() && is_same());
    match has_lines {
        true if is_on_disk() && workspace.can_open(path) => Shows::File,
        true => Shows::Commit,
        false if diff.hunks.is_empty() => Shows::Notes,
        false => Shows::Deleted,
    }
}

fn notes(displayed: &Displayed) -> Vec<String> {
    let diff = &displayed.diff;
    let mut notes = Vec::new();
    if diff.file.kind == ChangeKind::Renamed {
        notes.push(format!("renamed from {}", diff.file.old_path));
    }
    notes.extend(diff.note());
    match displayed.count_left_out() {
        0 => {}
        count => notes.push(format!(
            "this comparison leaves out {}",
            counted(count, "unread line")
        )),
    }
    notes
}

fn decoded(lines: &Lines) -> Vec<String> {
    let rows = 0..lines.as_slice().len();
    rows.map(|row| lines.decoded(row).into_owned()).collect()
}

/// The changed words of the old side, and those of the new.
fn words(old: &Lines, new: &Lines, hunks: &[Hunk]) -> [Vec<WordSpan>; 2] {
    let (mut old_words, mut new_words) = (Vec::new(), Vec::new());
    for hunk in hunks.iter().filter(|it| !it.old.is_empty()) {
        let removed: Vec<_> = hunk.old.clone().map(|row| old.decoded(row)).collect();
        let added: Vec<_> = hunk.new.clone().map(|row| new.decoded(row)).collect();
        let removed: Vec<&str> = removed.iter().map(AsRef::as_ref).collect();
        let added: Vec<&str> = added.iter().map(AsRef::as_ref).collect();
        let [in_removed, in_added] = changed_words(&removed, &added);
        add_words(&mut old_words, hunk.old.clone(), in_removed);
        add_words(&mut new_words, hunk.new.clone(), in_added);
    }
    [old_words, new_words]
}

fn add_words(words: &mut Vec<WordSpan>, rows: Range<usize>, by_row: Vec<Vec<[usize; 2]>>) {
    for (row, ranges) in rows.zip(by_row) {
        for [start, end] in ranges {
            words.push([row + 1, start, end]);
        }
    }
}

fn invisible(lines: &Lines, rows: impl Iterator<Item = usize>) -> Vec<LabelledRun> {
    let mut labelled = Vec::new();
    for row in rows {
        for run in invisible_runs(&lines.decoded(row)) {
            labelled.push(LabelledRun {
                line: Line::from_row(row),
                start: run.bytes.start,
                stop: run.bytes.end,
                label: run.label(),
            });
        }
    }
    labelled
}

fn blocks(diff: &FileDiff, new: &Lines) -> Vec<TitledBlock> {
    // A new file has no unchanged lines to fold.
    if diff.old_text.is_empty() {
        return Vec::new();
    }
    let language = Language::detect(Some(diff.file.path.as_str()), None, &diff.new_text);
    let mut blocks = Vec::new();
    for rows in Blocks::by_indentation(&diff.new_text, language).titled() {
        let header = new.decoded(rows.start);
        let title = header.trim().trim_end_matches(['{', ':', ' ']);
        blocks.push(TitledBlock {
            line: Line::from_row(rows.start),
            end_line: rows.end.min(new.count()),
            title: title.chars().take(MAX_TITLE_CHARS).collect(),
        });
    }
    blocks
}

/// The changeset is only needed to follow a rename, and listing it is most of the work.
fn base_text(review: &Review, diff: &FileDiff) -> Result<Text> {
    if review.context.workspace.vcs().is_none() {
        return Ok(Text::default());
    }
    let path = &diff.file.path;
    let text = match review.base_revision()?.content(&review.sources, path)? {
        Some(content) => content.text(),
        None => review.changeset()?.text(Side::Old, path)?,
    };
    Ok(text.unwrap_or_default())
}

fn base_lines(diff: &FileDiff, base: &Text, count: usize) -> Option<Vec<usize>> {
    let to_base = RowMap::new(&diff.old_text, base);
    let line_of = |row| to_base.get(row).map_or(0, |row| row + 1);
    (!to_base.is_identity()).then(|| (0..count).map(line_of).collect())
}

impl ViewHunk {
    pub fn new(hunk: &Hunk, edit: Option<String>) -> ViewHunk {
        ViewHunk {
            old_line: Line::from_row(hunk.old.start),
            old_count: hunk.old.len(),
            line: Line::from_row(hunk.new.start),
            count: hunk.new.len(),
            edit,
        }
    }
}
