//! Finding each result's file and lines in this workspace.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use anyhow::Result;

use super::{FindingsQuery, earlier_texts};
use crate::comments::anchoring::ResolvedTarget;
use crate::compare::{self, FileDiff};
use crate::findings::{Finding, LeftOut, Region, Report, SourceFile, fit};
use crate::model::{LineRange, RelPath, Side};
use crate::review::current::Review;
use crate::workspace::Workspace;

/// A suggestion replaces its comment's lines, so the comment grows to take in the fix. One that is
/// further away than this, such as an import at the top, would hide what the comment is about.
const MAX_LINES_TO_FIX: usize = 10;

/// The findings in one file, or those about the whole review.
pub struct LocatedFile {
    pub target: ResolvedTarget,
    pub findings: Vec<Located>,
    /// Everything that the report says of the file, also what is left out.
    pub reported: String,
    /// Whether the file has changed since the report was made.
    pub has_changed_since: bool,
}

pub struct Located {
    pub finding: Finding,
    /// Its place among the file's results in the report.
    pub position: usize,
    pub lines: Option<LineRange>,
    /// What `lines` should be.
    pub suggestion: Option<Vec<String>>,
}

/// Takes the report's findings, and counts there those that are left out.
pub fn by_file(
    review: &Review,
    report: &mut Report,
    query: &FindingsQuery,
) -> Result<Vec<LocatedFile>> {
    let workspace = &review.context.workspace;
    if query.only_changed_lines {
        review.context.require_vcs("there are no changed lines")?;
    }
    let mut found = HashMap::new();
    let mut by_path = BTreeMap::<_, Vec<_>>::new();
    for finding in mem::take(&mut report.findings) {
        let path = found
            .entry(finding.paths.clone())
            .or_insert_with(|| file_among(workspace, &finding.paths, query));
        match path {
            None if !finding.paths.is_empty() => report.leave_out(LeftOut::NoFile),
            path => by_path.entry(path.clone()).or_default().push(finding),
        }
    }

    let has_fix = |findings: &[Finding]| findings.iter().any(|it| it.fix.is_some());
    let with_fixes = by_path.iter().filter(|(_, findings)| has_fix(findings));
    let with_fixes = Vec::from_iter(with_fixes.flat_map(|(path, _)| path));
    let mut earlier_texts = earlier_texts::of(review, &with_fixes)?;

    let mut files = Vec::new();
    for (path, mut findings) in by_path {
        let text = path.as_ref().and_then(|path| workspace.text(path).ok());
        let source = text.as_ref().map(|text| SourceFile::new(text));
        let changes = match path.as_ref().filter(|_| query.only_changed_lines) {
            Some(path) => Some(review.changeset()?.load(path)?),
            None => None,
        };
        let reported = findings.iter().map(as_reported).collect();
        let is_notebook = path
            .as_ref()
            .is_some_and(|it| it.as_str().ends_with(".ipynb"));
        let changed_at = path.as_ref().and_then(|path| workspace.changed_at(path));
        let is_outdated = |source| fit::is_outdated(&findings, source);
        let has_changed_since = changed_at > report.made_at
            || (!is_notebook && source.as_ref().is_some_and(is_outdated));
        if let Some(source) = source.as_ref().filter(|_| !has_changed_since) {
            let earlier = path.as_ref().and_then(|path| earlier_texts.remove(path));
            let earlier = Vec::from_iter(earlier.iter().flatten().map(|it| SourceFile::new(it)));
            fit::drop_unsure_fixes(&mut findings, source, &earlier);
        }
        let mut kept = Vec::new();
        for (position, mut finding) in findings.into_iter().enumerate() {
            if is_notebook {
                // A linter numbers the lines of a notebook's cells, and not those of its JSON.
                (finding.region, finding.fix) = (None, None);
            }
            let source = source.as_ref();
            match locate(
                finding,
                position,
                source,
                has_changed_since,
                changes.as_ref(),
            ) {
                Ok(located) => kept.push(located),
                Err(why) => report.leave_out(why),
            }
        }
        if !kept.is_empty() {
            let target = ResolvedTarget {
                path,
                text,
                range: None,
                side: Side::New,
            };
            files.push(LocatedFile {
                target,
                findings: kept,
                reported,
                has_changed_since,
            });
        }
    }
    Ok(files)
}

/// The first of `paths` that names a file of this workspace.
fn file_among(workspace: &Workspace, paths: &[String], query: &FindingsQuery) -> Option<RelPath> {
    // A tool that ran on Windows puts backslashes between folders.
    let with_slashes = paths.iter().map(|path| path.replace('\\', "/"));
    for spelling in paths.iter().cloned().chain(with_slashes) {
        for folder in [query.folder, workspace.root()] {
            if let Ok(path) = workspace.file(&folder.join(&spelling))
                && workspace.has_file(&path)
                && workspace.nested_root(&path).is_none()
            {
                return Some(path);
            }
        }
    }
    None
}

fn as_reported(finding: &Finding) -> String {
    let place = finding.region.map(Region::describe).unwrap_or_default();
    let rule = finding.rule.as_deref().unwrap_or_default();
    format!("{}\0{rule}\0{}\0{place}\0", finding.tool, finding.message)
}

/// `changes` is `Some` if only changed lines count, and `Some(None)` if the file has none. A file
/// with no `source`, such as a binary one, can only be commented on as a whole.
fn locate(
    finding: Finding,
    position: usize,
    source: Option<&SourceFile>,
    has_changed_since: bool,
    changes: Option<&Option<FileDiff>>,
) -> Result<Located, LeftOut> {
    let (mut lines, mut fixed) = (None, None);
    if let (Some(source), Some(region)) = (source, finding.region) {
        let stated = source.lines_of(region).ok_or(LeftOut::PastTheEnd)?;
        let found = match &finding.snippet {
            Some(snippet) => source.find(snippet, stated),
            None => Some(stated),
        };
        lines = found.or(Some(stated));
        // Once the code has moved or changed, the fix would land on something else.
        if let Some(fix) = &finding.fix
            && !has_changed_since
            && source.is_as_reported(region, finding.snippet.as_deref())
            && let Some(fix_lines) = source.lines_of(fix.region)
            && fix_lines.overlaps(stated.widened(MAX_LINES_TO_FIX))
        {
            fixed = source.fixed(fix, stated);
        }
    }
    if changes.is_some_and(|changes| !is_changed(changes.as_ref(), lines)) {
        return Err(LeftOut::Unchanged);
    }
    let (fixed_lines, suggestion) = fixed.unzip();
    Ok(Located {
        finding,
        position,
        lines: fixed_lines.or(lines),
        suggestion,
    })
}

fn is_changed(changes: Option<&FileDiff>, lines: Option<LineRange>) -> bool {
    match (changes, lines) {
        (None, _) => false,
        // Where the hunks are not known, no line is known to be unchanged.
        (Some(changes), Some(lines)) if changes.why_no_hunks().is_none() => {
            let mut hunks = changes.hunks.iter();
            hunks.any(|hunk| compare::touches(&hunk.new, &lines.rows()))
        }
        (Some(_), _) => true,
    }
}
