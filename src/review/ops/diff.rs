//! `diff`: what differs between two revisions.

use std::ops::Range;
use std::str::FromStr;

use anyhow::{Result, ensure};
use bstr::ByteSlice;

use crate::compare::{self, ChangedFile, Diff, FileDiff, Hunk, Revision, Sources};
use crate::model::{ChangeKind, CommentId, NoText, RelPath, Side, Text, TurnId};
use crate::review::context::Context;
use crate::review::markers::Document;
use crate::review::reading::in_reading_order;
use crate::review::{annotations, current, homes, last_round, read_text, turns};
use crate::summary::{DiffFile, DiffHunk};
use crate::vcs::Vcs;

/// The old side of a diff.
#[derive(Clone, PartialEq)]
pub enum Since {
    Base,
    Round,
    Read,
    /// Its new side is the turn's end, if it has one. `None` is the latest that changed anything.
    Turn(Option<TurnId>),
    /// Any other word names a commit.
    Commit(String),
}

pub struct DiffQuery {
    pub since: Since,
    /// A commit, in place of the work tree.
    pub until: Option<String>,
    /// With any paths, only those files and folders.
    pub under: Vec<RelPath>,
}

/// The answer to a [`DiffQuery`]. A file's hunks are worked out as it is visited.
pub struct DiffReport<'a> {
    context: &'a Context,
    query: DiffQuery,
    diff: Diff<'a>,
}

/// For the pane beside a file.
pub struct EarlierText {
    /// The files to step through, in the order of reading.
    pub files: Vec<RelPath>,
    /// The changed links and submodules, which no window can show.
    pub unshown: Vec<RelPath>,
    /// The old text of the file that was asked about. A new file has an empty one.
    pub text: Result<Text, NoText>,
    /// Whether that file is gone from the work tree, although a buffer may still have it.
    pub is_deleted: bool,
    /// What changed in that file that its lines do not show.
    pub note: Option<String>,
    /// Whether that file has both kinds of line end now.
    pub has_mixed_line_ends: bool,
}

impl FromStr for Since {
    type Err = anyhow::Error;

    fn from_str(word: &str) -> Result<Since> {
        Ok(match word {
            "base" => Since::Base,
            "round" => Since::Round,
            "read" => Since::Read,
            "turn" => Since::Turn(None),
            // No branch can have a colon in its name.
            other => match other.strip_prefix("turn:").and_then(|id| id.parse().ok()) {
                Some(id) => Since::Turn(Some(id)),
                None => Since::Commit(other.into()),
            },
        })
    }
}

pub fn diff(context: &Context, mut query: DiffQuery) -> Result<DiffReport<'_>> {
    let diff = between(context, &query.since, query.until.as_deref())?;
    let workspace = &context.workspace;
    for top in &mut query.under {
        if diff.files().iter().any(|file| file.is_within(top)) {
            continue;
        }
        // A path that was mistyped would otherwise look like one that has not changed.
        let full_path = workspace.root().join(&*top);
        let is_known = full_path.exists() || diff.text(Side::New, top)? != Err(NoText::Missing);
        ensure!(is_known, "{top} does not exist");
        // A link that has not changed itself stands for its target.
        if let Ok(Some(target)) = workspace.relative(&full_path) {
            *top = target;
        }
    }
    Ok(DiffReport {
        context,
        query,
        diff,
    })
}

pub fn earlier_text(
    context: &Context,
    since: &Since,
    path: Option<&RelPath>,
) -> Result<EarlierText> {
    let diff = between(context, since, None)?;
    let paths: Vec<_> = diff.files().iter().map(|file| &file.path).collect();
    let ordered = in_reading_order(vcs_of(context)?, &paths)?;
    let paths = ordered.into_iter().map(|(_, path)| path.clone());
    let (files, unshown) = paths.partition(|path| context.workspace.can_open(path));
    let text = match path.map(|path| diff.text(Side::Old, path)).transpose()? {
        None | Some(Err(NoText::Missing | NoText::NotAFile)) => Ok(Text::default()),
        Some(text) => text,
    };
    let file = path.and_then(|path| diff.file(path).filter(|it| it.old_path == *path));
    let loaded = path.map(|path| diff.load(path)).transpose()?.flatten();
    let now = path.and_then(|path| context.workspace.text(path).ok());
    Ok(EarlierText {
        note: loaded.and_then(|file| file.note()),
        has_mixed_line_ends: now.is_some_and(|text| compare::line_ends(&text) == Some("mixed")),
        files,
        unshown,
        text,
        is_deleted: file
            .is_some_and(|file| matches!(file.kind, ChangeKind::Deleted | ChangeKind::Renamed)),
    })
}

impl DiffReport<'_> {
    /// What the list of files may have missed.
    pub fn notes(&self) -> &[String] {
        self.diff.notes()
    }

    /// Visits each file, by path.
    pub fn for_each(&self, mut visit: impl FnMut(FileDiff) -> Result<()>) -> Result<()> {
        let under = &self.query.under;
        let mut files: Vec<&ChangedFile> = self.diff.files().iter().collect();
        files.retain(|file| under.is_empty() || under.iter().any(|top| file.is_within(top)));
        self.diff
            .load_each(&files)
            .try_for_each(|file| visit(file?))
    }

    /// One file as a patch, or why it can have none.
    pub fn patch(&self, file: &FileDiff) -> Result<Result<Vec<u8>, NoText>> {
        compare::patch(file, vcs_of(self.context)?)
    }

    /// Every file with its hunks, and each hunk with the comments on its lines.
    pub fn files(&self) -> Result<Vec<DiffFile>> {
        // A comment's lines are the work tree's or the base's, and mean nothing in other commits.
        let has_comments = self.query.until.is_none();
        let mut annotations = Vec::new();
        if has_comments {
            annotations = annotations::placed(&current::open(self.context)?)?.annotations;
            annotations.retain(|it| it.side == Some(Side::New) || self.query.since == Since::Base);
            annotations.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        }
        let mut reports = Vec::new();
        self.for_each(|file| {
            let path = Some(&file.file.path);
            let first = annotations.partition_point(|it| it.path.as_ref() < path);
            let own = annotations[first..].iter();
            let mut lines = Vec::new();
            for annotation in own.take_while(|it| it.path.as_ref() == path) {
                if let (Some(side), Some(range)) = (annotation.side, annotation.range()) {
                    lines.push((annotation.id.clone(), side, range.rows()));
                }
            }
            if has_comments {
                lines.extend(marker_lines(&file));
            }
            if self.has_changed_since(&file) {
                lines.clear();
            }
            let comments_on = |hunk: &Hunk| {
                let touching = lines.iter().filter(|(_, side, rows)| match side {
                    Side::New => compare::touches(&hunk.new, rows),
                    Side::Old => compare::touches(&hunk.old, rows),
                });
                touching.map(|(id, ..)| id.clone()).collect()
            };
            let hunks = DiffHunk::of_file(&file, comments_on);
            reports.push(DiffFile::new(&file, hunks));
            Ok(())
        })?;
        Ok(reports)
    }

    /// Whether the new side is a turn's end, and the work tree's file has other lines by now.
    fn has_changed_since(&self, file: &FileDiff) -> bool {
        let now = || self.context.workspace.text(&file.file.path);
        matches!(self.diff.revision(Side::New), Revision::Snapshot(_))
            && !now().is_ok_and(|now| now.lines().eq(file.new_text.lines()))
    }
}

/// Each marker of a file, with its rows from the line that it is about to its last reply.
fn marker_lines(file: &FileDiff) -> Vec<(CommentId, Side, Range<usize>)> {
    let document = Document::new(Some(file.file.path.clone()), None, file.new_text.clone());
    let lines = document.pairs().map(|(marker, comment)| {
        let first = marker.subject.map_or(marker.line, |lines| lines.start());
        let rows = first.row()..marker.last_line.row() + 1;
        (comment.id.clone(), Side::New, rows)
    });
    lines.collect()
}

pub fn between<'a>(context: &'a Context, since: &Since, until: Option<&str>) -> Result<Diff<'a>> {
    let commit = |revision: &str| homes::commit(&context.workspace, revision).map(Revision::Commit);
    let to = until.map_or(Ok(Revision::WorkTree), commit)?;
    match since {
        Since::Base => {
            vcs_of(context)?;
            let review = current::open(context)?;
            Diff::new(&review.sources, review.base_revision()?, to)
        }
        Since::Round => {
            last_round::since_last_round(&last_round::review_with_last_round(context)?, to)
        }
        Since::Read => {
            vcs_of(context)?;
            let review = current::open(context)?;
            if until.is_none() {
                return read_text::unread(&review);
            }
            let from = Revision::Snapshot(read_text::load(&review)?.snapshot);
            Diff::new(&review.sources, from, to)?.ignoring_markers()
        }
        Since::Turn(id) => {
            vcs_of(context)?;
            turns::diff(context, *id, until.is_some().then_some(to))
        }
        // This needs no review, so it works whatever state the store is in.
        Since::Commit(revision) => {
            let sources = Sources::new(&context.workspace, None);
            let from = commit(revision)?;
            let has_parted = match (&from, &to, until) {
                (Revision::Commit(from), Revision::Commit(to), Some(until)) => {
                    (!vcs_of(context)?.is_ancestor(from, to)?).then_some(until)
                }
                _ => None,
            };
            let mut diff = Diff::new(&sources, from, to)?;
            if let Some(until) = has_parted {
                diff.add_note(format!(
                    "what {revision} has and {until} lacks shows as undone"
                ));
            }
            Ok(diff)
        }
    }
}

pub fn vcs_of(context: &Context) -> Result<&dyn Vcs> {
    context.require_vcs("there is no changeset")
}
