//! A diff as JSON. Every key is public.

use schemars::JsonSchema;
use serde::Serialize;

use crate::compare::mechanical::{Change, Edit, EditKind, Mechanical, Span};
use crate::compare::{DiffLine, FileDiff, Hunk};
use crate::model::{ChangeKind, Charset, CommentId, Line, RelPath};

/// A repeat lists at most this many lines that still have its old form.
const MAX_REMAINING: usize = 100;

/// One entry of `diff --format json`.
#[derive(Serialize)]
pub struct DiffFile {
    path: RelPath,
    old_path: RelPath,
    kind: ChangeKind,
    added: usize,
    deleted: usize,
    note: Option<String>,
    hunks: Vec<DiffHunk>,
}

/// A side with no lines has the number of the line that follows the gap.
#[derive(Clone, Serialize, JsonSchema)]
pub struct DiffHunk {
    pub old_line: Line,
    pub old_count: usize,
    pub line: Line,
    pub count: usize,
    /// The removed lines and then the added ones, each led by `-` or `+`.
    pub lines: Vec<String>,
    /// For each of `lines`, the id of the mechanical edit that explains it.
    pub mechanical: Vec<Option<String>>,
    pub comments: Vec<CommentId>,
}

/// A move, a repeat or a format.
#[derive(Serialize, JsonSchema)]
pub struct DiffEdit {
    id: String,
    kind: EditKind,
    title: String,
    /// How many removed and added lines it explains.
    lines: usize,
    #[serde(flatten)]
    of_move: Option<MoveKeys>,
    #[serde(flatten)]
    of_repeat: Option<RepeatKeys>,
}

#[derive(Serialize, JsonSchema)]
struct MoveKeys {
    from: MoveEnd,
    to: MoveEnd,
    /// What changed on the way.
    changes: Vec<MoveChange>,
}

#[derive(Serialize, JsonSchema)]
struct MoveEnd {
    path: RelPath,
    line: Line,
    end_line: Line,
}

#[derive(Serialize, JsonSchema)]
struct MoveChange {
    old_line: Line,
    line: Line,
    lines: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct RepeatKeys {
    /// The first lines of the changed files that still have the old form.
    remaining: Vec<RemainingLine>,
    remaining_count: usize,
}

#[derive(Serialize, JsonSchema)]
struct RemainingLine {
    path: RelPath,
    line: Line,
}

impl DiffFile {
    pub fn new(diff: &FileDiff, hunks: Vec<DiffHunk>) -> DiffFile {
        DiffFile {
            path: diff.file.path.clone(),
            old_path: diff.file.old_path.clone(),
            kind: diff.file.kind,
            added: diff.added(),
            deleted: diff.deleted(),
            note: diff.note(),
            hunks,
        }
    }
}

impl DiffHunk {
    pub fn of_file(
        diff: &FileDiff,
        mechanical: &Mechanical,
        comments_on: impl Fn(&Hunk) -> Vec<CommentId>,
    ) -> Vec<Self> {
        // With no context, each hunk is a passage of its own.
        let passages = diff.hunks.iter().zip(diff.passages(0));
        let reports = passages.map(|(hunk, passage)| {
            let lines = passage.iter().map(|line| {
                // A carriage return stays, or a change of line ends would show two equal lines.
                let text = Charset::UNDECLARED.decode(line.bytes);
                let text = text.strip_suffix('\n').unwrap_or(&text);
                format!("{}{text}", line.sign.symbol())
            });
            let rows = passage.iter().map(DiffLine::place);
            let edits = rows.map(|(side, row)| mechanical.explaining(&diff.file.path, side, row));
            DiffHunk {
                old_line: Line::from_row(hunk.old.start),
                old_count: hunk.old.len(),
                line: Line::from_row(hunk.new.start),
                count: hunk.new.len(),
                lines: lines.collect(),
                mechanical: edits.map(|edit| Some(edit?.id.to_string())).collect(),
                comments: comments_on(hunk),
            }
        });
        reports.collect()
    }
}

impl From<&Edit> for DiffEdit {
    fn from(edit: &Edit) -> DiffEdit {
        let remaining = edit.remaining.iter().map(|(path, row)| RemainingLine {
            path: path.clone(),
            line: Line::from_row(*row),
        });
        DiffEdit {
            id: edit.id.to_string(),
            kind: edit.id.kind,
            title: edit.title.clone(),
            lines: edit.lines,
            of_move: edit.ends().map(|ends| MoveKeys {
                from: MoveEnd::from(&ends.old),
                to: MoveEnd::from(&ends.new),
                changes: edit.changes.iter().map(MoveChange::from).collect(),
            }),
            of_repeat: (edit.id.kind == EditKind::Repeat).then(|| RepeatKeys {
                remaining: remaining.take(MAX_REMAINING).collect(),
                remaining_count: edit.remaining.len(),
            }),
        }
    }
}

impl From<&Span> for MoveEnd {
    fn from(span: &Span) -> MoveEnd {
        MoveEnd {
            path: span.path.clone(),
            line: Line::from_row(span.rows.start),
            end_line: Line::from_row(span.rows.end - 1),
        }
    }
}

impl From<&Change> for MoveChange {
    fn from(change: &Change) -> MoveChange {
        let removed = change.removed.iter().map(|line| format!("-{line}"));
        let added = change.added.iter().map(|line| format!("+{line}"));
        MoveChange {
            old_line: Line::from_row(change.rows.old.start),
            line: Line::from_row(change.rows.new.start),
            lines: removed.chain(added).collect(),
        }
    }
}
