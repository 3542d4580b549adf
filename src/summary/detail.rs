//! One comment with its evidence.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::diff::{DiffEdit, DiffHunk};
use super::evidence::{Evidence, FileEvidence};
use super::excerpt::{CodeLine, Excerpt, RemarkKind};
use crate::compare::Sign;
use crate::compare::mechanical::{Edit, Mechanical};
use crate::model::{Charset, Code, Comment, CommentId, RelPath, Side};
use crate::tracking;

/// `show --format json`: the comment's keys, and these.
#[derive(Serialize, JsonSchema)]
pub struct Detail {
    #[serde(flatten)]
    pub comment: Comment,
    /// The commented lines as they are now. `None` if they were deleted.
    pub now: Option<String>,
    /// From those lines as they were to `now`, each led by ` `, `-` or `+`. `None` if unchanged.
    pub diff: Option<String>,
    /// The evidence: each hunk that bears on the comment since it was made or last reopened.
    pub hunks: Vec<EvidenceHunk>,
    /// The moves, repeats and formats in those hunks.
    pub mechanical: Vec<DiffEdit>,
    /// How many more hunks the files of the evidence have.
    pub other_hunks: usize,
    /// Those of the files that have changed.
    pub changed_files: Vec<RelPath>,
    /// Why the evidence may not be whole.
    pub note: Option<String>,
    /// Those of the commented lines, as they were, that the excerpts do not show.
    #[serde(skip)]
    pub was: Option<String>,
    #[serde(skip)]
    pub excerpts: Vec<Excerpt>,
}

#[derive(Serialize, JsonSchema)]
pub struct EvidenceHunk {
    pub path: RelPath,
    #[serde(flatten)]
    pub hunk: DiffHunk,
    /// How many lines it changes beyond the commented ones, if it is on those.
    pub beyond: usize,
}

/// The commented lines themselves, whatever happened around them.
#[derive(Default)]
pub struct CommentedLines {
    /// `None` if they are unchanged.
    pub was: Option<String>,
    /// `None` if they were deleted.
    pub now: Option<String>,
    /// To show where the evidence has no such lines.
    pub in_place: Option<Excerpt>,
}

impl Detail {
    pub fn new(comment: Comment, lines: CommentedLines, evidence: &Evidence) -> Detail {
        let edits = edits_in(evidence);
        let mut excerpts =
            Vec::from_iter(edits.iter().filter_map(|edit| changes_within_move(edit)));
        if evidence.files.iter().all(|file| file.own.is_none()) {
            excerpts.extend(lines.in_place);
        }
        let (mut hunks, mut changed_files) = (Vec::new(), Vec::new());
        for file in &evidence.files {
            let diff = &file.diff;
            let has_changed = !diff.hunks.is_empty() || diff.has_change_beside_hunks();
            if has_changed {
                changed_files.push(diff.file.path.clone());
            }
            if has_changed || file.own.is_some() {
                let charset = match comment.path.as_ref() == Some(&file.diff.file.path) {
                    true => comment.encoding,
                    false => Charset::UNDECLARED,
                };
                excerpts.push(Excerpt::of(file, charset));
            }
            hunks.extend(picked_hunks(file, &evidence.mechanical, &comment.id));
        }
        let now = lines.now.as_deref();
        let diff = lines.was.as_ref().map(|was| signed(was, now));
        let has_gone = comment.side == Some(Side::Old) || comment.code != Some(Code::Unchanged);
        let was = lines.was.or(comment.quote.clone().filter(|_| has_gone));
        Detail {
            was: was.and_then(|was| not_shown(&was, &excerpts)),
            now: lines.now,
            diff,
            hunks,
            mechanical: edits.into_iter().map(DiffEdit::from).collect(),
            other_hunks: evidence.files.iter().map(|it| it.other_hunks()).sum(),
            changed_files,
            note: evidence.unknown.clone(),
            excerpts,
            comment,
        }
    }
}

/// The mechanical edits that have lines in the picked hunks.
fn edits_in(evidence: &Evidence) -> Vec<&Edit> {
    let mut edits = BTreeMap::new();
    for file in &evidence.files {
        let path = &file.diff.file.path;
        for hunk in file.picked() {
            let removed = hunk.old.clone().map(|row| (Side::Old, row));
            for (side, row) in removed.chain(hunk.new.clone().map(|row| (Side::New, row))) {
                let edit = evidence.mechanical.edit_with(path, side, row);
                edits.extend(edit.map(|edit| (edit.id, edit)));
            }
        }
    }
    edits.into_values().collect()
}

/// For a move, what changed on the way. Its two ends are too far apart to compare by eye.
fn changes_within_move(edit: &Edit) -> Option<Excerpt> {
    let ends = edit.ends()?;
    let (from, line) = (&ends.old.path, ends.old.rows.start + 1);
    let outcome = match edit.changes.is_empty() {
        true => RemarkKind::Fact.of("nothing changed on the way"),
        false => RemarkKind::Warning.of("changed on the way"),
    };
    let origin = RemarkKind::Fact.of(format!("moved from {from}:{line}"));
    Some(Excerpt {
        path: Some(ends.new.path.clone()),
        remarks: vec![origin, outcome],
        passages: edit.changes.iter().map(CodeLine::of_change).collect(),
    })
}

/// The hunks of one file that bear on the comment `id`.
fn picked_hunks(file: &FileEvidence, mechanical: &Mechanical, id: &CommentId) -> Vec<EvidenceHunk> {
    let mut picked = Vec::new();
    let reports = DiffHunk::of_file(&file.diff, mechanical, |_| vec![id.clone()]);
    for ((hunk, report), pick) in file.diff.hunks.iter().zip(reports).zip(&file.picks) {
        if pick.is_some() {
            picked.push(EvidenceHunk {
                path: file.diff.file.path.clone(),
                hunk: report,
                beyond: file.beyond(hunk),
            });
        }
    }
    picked
}

/// `quote` with `⋮` for each run of lines that the excerpts show. `None` if they show them all.
fn not_shown(quote: &str, excerpts: &[Excerpt]) -> Option<String> {
    const GAP: &str = "⋮";
    let lines = excerpts.iter().flat_map(|it| it.passages.iter().flatten());
    let shown: HashSet<_> = lines.map(|line| line.text.trim()).collect();
    let mut kept = Vec::new();
    for line in quote.lines() {
        let is_shown = line.trim().is_empty() || shown.contains(line.trim());
        let follows_kept = kept.last().is_some_and(|last| *last != GAP);
        // A brace or an empty line matches too easily, so it is kept if the line above was.
        if !is_shown || (follows_kept && !line.contains(char::is_alphanumeric)) {
            kept.push(line);
        } else if follows_kept {
            kept.push(GAP);
        }
    }
    kept.pop_if(|last| *last == GAP);
    (!kept.is_empty()).then(|| kept.join("\n"))
}

/// Every line of both texts, each led by its sign.
fn signed(was: &str, now: Option<&str>) -> String {
    let old = format!("{was}\n");
    let new = now.map_or(String::new(), |now| format!("{now}\n"));
    let (old_lines, new_lines) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    let mut signed = Vec::new();
    let mut add = |sign: Sign, lines: &[&str]| {
        signed.extend(lines.iter().map(|line| format!("{}{line}", sign.symbol())));
    };
    let mut next = 0;
    for hunk in tracking::hunks(old.as_bytes(), new.as_bytes()) {
        add(Sign::Same, &new_lines[next..hunk.new.start]);
        add(Sign::Removed, &old_lines[hunk.old]);
        next = hunk.new.end;
        add(Sign::Added, &new_lines[hunk.new]);
    }
    add(Sign::Same, &new_lines[next..]);
    signed.join("\n")
}
