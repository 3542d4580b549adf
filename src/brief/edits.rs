//! The mechanical edits as the reading tab shows them: a stop for each, and the hunks to fold.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Alert, Fact};
use crate::compare::mechanical::{Change, Edit, EditId, EditKind, Mechanical, Span};
use crate::compare::{FileDiff, Hunk};
use crate::model::{Digest, Line, Lines, RelPath, Side};
use crate::reading::file_view::ViewHunk;
use crate::reading::{Displayed, Reading, Tab};
use crate::summary::CodeLine;

/// Of each side of an example.
const MAX_EXAMPLE_LINES: usize = 6;

#[derive(Serialize, JsonSchema)]
pub struct TabEdits {
    edits: Vec<TabEdit>,
    /// The files that have mechanical lines.
    files: BTreeMap<String, SplitFile>,
}

#[derive(Serialize, JsonSchema)]
struct TabEdit {
    id: String,
    kind: EditKind,
    title: String,
    /// How many deleted and added lines it explains.
    lines: usize,
    /// The titles of the other edits that were made in those lines too.
    also: BTreeSet<String>,
    example: Vec<CodeLine>,
    /// What changed on the way of a move.
    changes: Vec<Vec<CodeLine>>,
    /// For a move, where it left and where it arrived.
    places: Vec<Spot>,
    /// The lines that still have a repeat's old form.
    remaining: Vec<Spot>,
}

#[derive(Serialize, JsonSchema)]
struct Spot {
    path: RelPath,
    side: Side,
    line: Line,
}

#[derive(Serialize, JsonSchema)]
struct SplitFile {
    digest: Digest,
    /// The file's hunks, cut wherever the edit that explains their lines changes.
    hunks: Vec<ViewHunk>,
    /// By the id of the edit that explains them.
    unread: BTreeMap<String, UnreadLines>,
}

#[derive(Default, Serialize, JsonSchema)]
struct UnreadLines {
    old: Vec<Line>,
    new: Vec<Line>,
}

/// A piece of a hunk, and the edit that explains all its lines.
type Part = (Hunk, Option<EditId>);

pub fn in_tab(
    tab: &Tab,
    reading: &Reading,
    mechanical: &Mechanical,
    alerts: &[Alert],
) -> Result<TabEdits> {
    let facts = Vec::from_iter(
        alerts
            .iter()
            .flat_map(|it| it.each.iter().chain([&it.fact])),
    );
    let mut paths = reading.paths();
    paths.retain(|path| mechanical.lines_in(path) > 0);
    let (mut files, mut examples) = (BTreeMap::new(), HashMap::<EditId, Change>::new());
    reading.for_each(&paths, |displayed| {
        // Marking a file's last line marks its note too, and no stop shows a note. A rename can be
        // marked on its own, so the tab has that done first.
        if displayed.diff.has_change_beside_lines_and_name() || displayed.diff.has_third_version() {
            return;
        }
        let (path, (hunks, _)) = (&displayed.diff.file.path, tab.hunks(&displayed));
        let mut parts = split(path, &hunks, mechanical);
        // No fold hides an alert, so its lines are read in their place.
        for fact in facts.iter().filter(|fact| fact.path == *path) {
            for (_, edit) in parts.iter_mut().filter(|(hunk, _)| is_on(fact, hunk)) {
                *edit = None;
            }
        }
        for (hunk, edit) in &parts {
            // The example of a move is its arrival, if that is on display. A blank line is none.
            let is_needed = |id: &EditId| {
                let lacks_new_lines = |known: &Change| known.added.concat().trim().is_empty();
                let known = examples.get(id);
                known.is_none_or(|known| lacks_new_lines(known) && !hunk.new.is_empty())
            };
            if let Some(id) = edit.filter(is_needed) {
                examples.insert(id, example(&displayed.diff, hunk));
            }
        }
        files.insert(path.to_string(), split_file(&displayed, &parts));
    })?;

    let mut also = edits_within_others(mechanical);
    let mut edits = Vec::new();
    for edit in mechanical.edits() {
        if let Some(first_lines) = examples.get(&edit.id) {
            let also = also.remove(&edit.id).unwrap_or_default();
            edits.push(tab_edit(edit, first_lines, also));
        }
    }
    Ok(TabEdits { edits, files })
}

fn split(path: &RelPath, hunks: &[Hunk], mechanical: &Mechanical) -> Vec<Part> {
    let edit_at = |side, row| mechanical.explaining(path, side, row).map(|edit| edit.id);
    let next_edit =
        |side, rows: &Range<usize>| (!rows.is_empty()).then(|| edit_at(side, rows.start));
    let take_run = |side, rows: &mut Range<usize>, edit| {
        let start = rows.start;
        while next_edit(side, rows) == Some(edit) {
            rows.start += 1;
        }
        start..rows.start
    };
    let mut parts = Vec::new();
    for Hunk { mut old, mut new } in hunks.iter().cloned() {
        loop {
            // Lines that no edit explains go first, so that an edit's two sides stay together.
            let edit = match (next_edit(Side::Old, &old), next_edit(Side::New, &new)) {
                (None, None) => break,
                (Some(None), _) | (_, Some(None)) => None,
                (Some(edit), _) | (None, Some(edit)) => edit,
            };
            let old = take_run(Side::Old, &mut old, edit);
            let new = take_run(Side::New, &mut new, edit);
            parts.push((Hunk { old, new }, edit));
        }
    }
    parts
}

fn is_on(fact: &Fact, hunk: &Hunk) -> bool {
    let rows = hunk.rows_on(fact.side);
    !rows.is_empty() && rows.start <= fact.end_line.row() && fact.line.row() < rows.end
}

fn split_file(displayed: &Displayed, parts: &[Part]) -> SplitFile {
    let mut unread = BTreeMap::<String, UnreadLines>::new();
    let mut hunks = Vec::new();
    for (hunk, edit) in parts {
        let edit = edit.map(|id| id.to_string());
        if let Some(id) = &edit {
            let rows = |side| displayed.unread_rows(side, std::slice::from_ref(hunk));
            let lines = |side| rows(side).into_iter().map(Line::from_row);
            let of_edit = unread.entry(id.clone()).or_default();
            of_edit.old.extend(lines(Side::Old));
            of_edit.new.extend(lines(Side::New));
        }
        hunks.push(ViewHunk::new(hunk, edit));
    }
    SplitFile {
        digest: displayed.digest(),
        hunks,
        unread,
    }
}

fn example(diff: &FileDiff, hunk: &Hunk) -> Change {
    let first_lines = |lines: Lines, rows: &Range<usize>| {
        let rows = rows.clone().take(MAX_EXAMPLE_LINES);
        Vec::from_iter(rows.map(|row| lines.decoded(row).into_owned()))
    };
    Change {
        rows: hunk.clone(),
        removed: first_lines(Lines::new(&diff.old_text), &hunk.old),
        added: first_lines(Lines::new(&diff.new_text), &hunk.new),
    }
}

/// A line that needs several edits counts for one. That edit's stop must name the others.
fn edits_within_others(mechanical: &Mechanical) -> HashMap<EditId, BTreeSet<String>> {
    let mut titles = HashMap::<EditId, BTreeSet<String>>::new();
    for edit in mechanical.edits().filter(|it| it.ends().is_none()) {
        for Span { path, rows } in edit.places.iter().map(|place| &place.new) {
            let owners = rows.clone();
            let owners = owners.filter_map(|row| mechanical.explaining(path, Side::New, row));
            for owner in owners.filter(|owner| owner.id != edit.id) {
                titles
                    .entry(owner.id)
                    .or_default()
                    .insert(edit.title.clone());
            }
        }
    }
    titles
}

fn tab_edit(edit: &Edit, first_lines: &Change, also: BTreeSet<String>) -> TabEdit {
    let spot = |path: &RelPath, side, row| Spot {
        path: path.clone(),
        side,
        line: Line::from_row(row),
    };
    let mut places = Vec::new();
    for place in &edit.places {
        if edit.ends().is_some() || place.new.rows.is_empty() {
            places.push(spot(&place.old.path, Side::Old, place.old.rows.start));
        }
        if !place.new.rows.is_empty() {
            places.push(spot(&place.new.path, Side::New, place.new.rows.start));
        }
    }
    let remaining = edit.remaining.iter();
    TabEdit {
        id: edit.id.to_string(),
        kind: edit.id.kind,
        title: edit.title.clone(),
        lines: edit.lines,
        also,
        example: CodeLine::of_change(edit.example.as_ref().unwrap_or(first_lines)),
        changes: edit.changes.iter().map(CodeLine::of_change).collect(),
        places,
        remaining: Vec::from_iter(remaining.map(|(path, row)| spot(path, Side::New, *row))),
    }
}
