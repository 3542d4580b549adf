//! `diff`: what differs between two revisions.

pub mod grep;

use std::ops::Range;

use anyhow::{Result, ensure};
use bstr::ByteSlice;

use self::grep::Pattern;
use super::since::{Since, between, vcs_of};
use crate::comments::annotations;
use crate::comments::markers::Document;
use crate::compare::mechanical::{Edit, Mechanical};
use crate::compare::{self, ChangedFile, Diff, FileDiff, Hunk, Revision};
use crate::model::{Charset, Comment, CommentId, NoText, RelPath, Side, sort_by_place};
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Allowed, Request};
use crate::summary::{DiffFile, DiffHunk};

pub struct DiffQuery {
    pub since: Since,
    /// A commit, in place of the work tree.
    pub until: Option<String>,
    /// With any paths, only those files and folders.
    pub under: Vec<RelPath>,
    /// With a pattern, only the hunks in which a changed line matches.
    pub grep: Option<Pattern>,
}

/// The answer to a [`DiffQuery`]. A file's hunks are worked out as it is visited.
pub struct DiffReport<'a> {
    context: &'a Context,
    query: DiffQuery,
    diff: Diff<'a>,
}

/// A comment, and the rows that it is on.
type CommentLines = (CommentId, Side, Range<usize>);

/// The report reads its files as they are visited, so it lasts only as long as the request.
pub struct ShowDiff<'a> {
    pub query: DiffQuery,
    pub print: &'a mut dyn FnMut(&DiffReport) -> Result<()>,
}

impl Request for ShowDiff<'_> {
    const NAME: &'static str = "diff";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        (self.print)(&diff(context, self.query)?)
    }
}

fn diff(context: &Context, mut query: DiffQuery) -> Result<DiffReport<'_>> {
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

impl DiffReport<'_> {
    /// What the list of files may have missed.
    pub fn notes(&self) -> &[String] {
        self.diff.notes()
    }

    /// Whether it is the changeset, and nothing has changed.
    pub fn is_empty_changeset(&self) -> bool {
        let is_changeset = self.query.since == Since::Base && self.query.until.is_none();
        is_changeset && self.diff.files().is_empty()
    }

    /// Visits each file, by path.
    pub fn for_each(&self, mut visit: impl FnMut(FileDiff) -> Result<()>) -> Result<()> {
        let mut files: Vec<&ChangedFile> = self.diff.files().iter().collect();
        files.retain(|file| self.is_asked_for(file));
        for file in self.diff.load_each(&files) {
            let mut file = file?;
            if let Some(pattern) = &self.query.grep {
                pattern.narrow(&mut file);
                if file.hunks.is_empty() {
                    continue;
                }
            }
            visit(file)?;
        }
        Ok(())
    }

    /// Whether a file may lack some of its hunks, so that the lines between the rest differ too.
    pub fn is_narrowed(&self) -> bool {
        self.query.grep.is_some()
    }

    /// Of the whole comparison, since a move or a repeat may reach beyond the files asked for.
    pub fn mechanical(&self) -> Result<Mechanical> {
        Mechanical::of(&self.diff)
    }

    /// The edits that have lines in the files asked for.
    pub fn edits<'m>(&self, mechanical: &'m Mechanical) -> impl Iterator<Item = &'m Edit> {
        let is_asked_for = |path| self.diff.file(path).is_some_and(|it| self.is_asked_for(it));
        mechanical
            .edits()
            .filter(move |edit| edit.paths().any(is_asked_for))
    }

    /// One file as a patch, or why it can have none.
    pub fn patch(&self, file: &FileDiff) -> Result<Result<Vec<u8>, NoText>> {
        let narrowed = self.is_narrowed().then(|| file.as_its_hunks());
        compare::patch(narrowed.as_ref().unwrap_or(file), vcs_of(self.context)?)
    }

    /// Every file with its hunks, and each hunk with the comments on its lines.
    pub fn files(&self, mechanical: &Mechanical) -> Result<Vec<DiffFile>> {
        // A comment's lines are the work tree's or the base's, and mean nothing in other commits.
        let has_comments = self.query.until.is_none();
        let mut annotations = Vec::new();
        if has_comments {
            annotations = annotations::placed(&current::open(self.context)?)?.annotations;
            annotations.retain(|it| it.side == Some(Side::New) || self.query.since == Since::Base);
            sort_by_place(&mut annotations);
        }
        let mut reports = Vec::new();
        self.for_each(|file| {
            let mut lines = annotation_lines(&annotations, &file.file.path);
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
            let hunks = DiffHunk::of_file(&file, mechanical, comments_on);
            reports.push(DiffFile::new(&file, hunks));
            Ok(())
        })?;
        Ok(reports)
    }

    fn is_asked_for(&self, file: &ChangedFile) -> bool {
        let under = &self.query.under;
        under.is_empty() || under.iter().any(|top| file.is_within(top))
    }

    /// Whether the new side is a turn's end, and the work tree's file has other lines by now.
    fn has_changed_since(&self, file: &FileDiff) -> bool {
        let now = || self.context.workspace.text(&file.file.path);
        matches!(self.diff.revision(Side::New), Revision::Snapshot(_))
            && !now().is_ok_and(|now| now.lines().eq(file.new_text.lines()))
    }
}

/// Each annotation on lines of one file, with its rows. `annotations` are sorted by path.
fn annotation_lines(annotations: &[Comment], path: &RelPath) -> Vec<CommentLines> {
    let first = annotations.partition_point(|it| it.path.as_ref() < Some(path));
    let rest = annotations[first..].iter();
    let mut lines = Vec::new();
    for annotation in rest.take_while(|it| it.path.as_ref() == Some(path)) {
        if let (Some(side), Some(range)) = (annotation.side, annotation.range()) {
            lines.push((annotation.id.clone(), side, range.rows()));
        }
    }
    lines
}

/// Each marker of a file, with its rows from the line that it is about to its last reply.
fn marker_lines(file: &FileDiff) -> Vec<CommentLines> {
    let document = Document::new(
        Some(file.file.path.clone()),
        Charset::UNDECLARED,
        file.new_text.clone(),
    );
    let lines = document.pairs().map(|(marker, comment)| {
        let first = marker.subject.map_or(marker.line, |lines| lines.start());
        let rows = first.row()..marker.last_line.row() + 1;
        (comment.id.clone(), Side::New, rows)
    });
    lines.collect()
}
