//! A diff as JSON. Every key is public.

use schemars::JsonSchema;
use serde::Serialize;

use crate::compare::{FileDiff, Hunk};
use crate::model::{ChangeKind, CommentId, Line, RelPath};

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
    pub comments: Vec<CommentId>,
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
    pub fn of_file(diff: &FileDiff, comments_on: impl Fn(&Hunk) -> Vec<CommentId>) -> Vec<Self> {
        let decode = diff.decoder();
        // With no context, each hunk is a passage of its own.
        let passages = diff.hunks.iter().zip(diff.passages(0));
        let reports = passages.map(|(hunk, passage)| {
            let lines = passage.iter().map(|line| {
                // A carriage return stays, or a change of line ends would show two equal lines.
                let text = decode(line);
                let text = text.strip_suffix('\n').unwrap_or(&text);
                format!("{}{text}", line.sign.symbol())
            });
            DiffHunk {
                old_line: Line::from_row(hunk.old.start),
                old_count: hunk.old.len(),
                line: Line::from_row(hunk.new.start),
                count: hunk.new.len(),
                lines: lines.collect(),
                comments: comments_on(hunk),
            }
        });
        reports.collect()
    }
}
