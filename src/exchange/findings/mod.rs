//! From another tool's report to annotations.

mod already_imported;
mod earlier_texts;
mod place;
mod reported_again;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use self::already_imported::{Identity, KnownFindings};
use self::place::{Located, LocatedFile};
use self::reported_again::{Match, News};
use crate::comments::anchoring;
use crate::findings::{Finding, LeftOut, Report};
use crate::model::{
    CommentOrigin, OriginKind, RelPath, SnapshotId, Status, Trust, suggestion_block,
};
use crate::review::context::Context;
use crate::review::input::MAX_TEXT_BYTES;
use crate::review::writing::{self, Writing};
use crate::review::{current, last_round};
use crate::store::{Anchor, Annotation, FindingRecord};
use crate::summary::one_line;

/// More than anyone will read, and each would slow every later look at the review.
const MAX_FINDINGS: usize = 10_000;

/// The rest of a comment's limit is for its suggestion.
const MAX_MESSAGE_BYTES: usize = MAX_TEXT_BYTES / 2;

pub struct FindingsQuery<'a> {
    /// A relative path is looked for here first, and then at the top of the workspace.
    pub folder: &'a Path,
    pub only_changed_lines: bool,
    /// When the report was written. A file that is newer may no longer be what the tool saw.
    pub written_at: SystemTime,
}

#[derive(Default)]
pub struct ImportedFindings {
    pub added: usize,
    /// Of those that were added.
    pub with_suggestion: usize,
    /// Findings that were fixed and resolved, and have come back.
    pub reopened: usize,
    /// Findings that are more severe than before.
    pub raised: usize,
    pub left_out: BTreeMap<LeftOut, usize>,
    /// The files whose fixes were dropped, since they are newer than the report.
    pub newer_files: Vec<RelPath>,
    pub failed_tools: BTreeSet<String>,
}

/// Adds the findings that the review lacks: all of them, or none.
pub fn import(
    context: &Context,
    mut report: Report,
    query: &FindingsQuery,
) -> Result<ImportedFindings> {
    report.made_at = report.made_at.into_iter().chain([query.written_at]).min();
    let review = current::open(context)?;
    let files = place::by_file(&review, &mut report, query)?;
    let count: usize = files.iter().map(|file| file.findings.len()).sum();
    ensure!(
        count <= MAX_FINDINGS,
        "nothing was imported: {count} findings are over the limit of {MAX_FINDINGS}"
    );
    let has_fix = |file: &LocatedFile| file.findings.iter().any(|it| it.finding.fix.is_some());
    let newer = files
        .iter()
        .filter(|it| it.has_changed_since && has_fix(it));
    let mut imported = ImportedFindings {
        left_out: report.left_out.clone(),
        failed_tools: report.failed_tools.clone(),
        newer_files: newer.filter_map(|it| it.target.path.clone()).collect(),
        ..ImportedFindings::default()
    };
    // A report with no findings still tells which of the review's are fixed.
    if count > 0 || review.record.is_some() {
        writing::write(context, |review| {
            merge(review, &report, &files, &mut imported)
        })?;
    }
    Ok(imported)
}

fn merge(
    review: &Writing,
    report: &Report,
    files: &[LocatedFile],
    imported: &mut ImportedFindings,
) -> Result<()> {
    let mut known = KnownFindings::of(review)?;
    let mut dismissed = KnownFindings::dismissed_before(review)?;
    let mut new = Vec::new();
    for file in files {
        let mut anchor = None;
        for (located, identity) in file.findings.iter().zip(already_imported::identities(file)) {
            let same = known.take_same(&identity);
            let is_repeat = same.is_some();
            if let Some(comment) = same.or_else(|| known.take_alike(file, located, &identity)) {
                let found = Match {
                    comment,
                    file,
                    located,
                    identity,
                    is_repeat,
                };
                imported.count_known(reported_again::note_reported(review, report, &found)?);
            } else if review.writer.has_had(review.id, &identity.id)?
                || dismissed.has_as_severe(file, located, &identity)
            {
                imported.count_known(News::default());
            } else {
                let anchor = match &anchor {
                    Some(anchor) => anchor,
                    None => anchor.insert(anchoring::anchor(review, &file.target)?),
                };
                new.push((located, identity, anchor.clone()));
            }
        }
    }
    reported_again::note_unreported(review, report, known.into_unmatched())?;
    if new.is_empty() {
        return Ok(());
    }
    let snapshot = last_round::snapshot_for_comment(review)?;
    for (located, identity, anchor) in new {
        let (text, has_suggestion) = text_of(located);
        let annotation = annotation(located, identity, text, anchor, snapshot);
        review.writer.add_annotation(review.id, &annotation)?;
        let record = FindingRecord {
            severity: annotation.severity,
            ..FindingRecord::default()
        };
        review
            .writer
            .save_finding(review.id, &annotation.id, &record)?;
        imported.added += 1;
        imported.with_suggestion += usize::from(has_suggestion);
    }
    Ok(())
}

impl ImportedFindings {
    fn count_known(&mut self, news: News) {
        self.reopened += usize::from(news.is_reopened);
        self.raised += usize::from(news.is_raised);
        if !news.is_reopened && !news.is_raised {
            *self.left_out.entry(LeftOut::Known).or_default() += 1;
        }
    }
}

fn annotation(
    located: &Located,
    identity: Identity,
    text: String,
    anchor: Anchor,
    snapshot: Option<SnapshotId>,
) -> Annotation {
    let finding = &located.finding;
    Annotation {
        anchor: Anchor {
            range: located.lines,
            ..anchor
        },
        author: Some(tool_name(&finding.tool)),
        text,
        category: Some(finding.category),
        severity: Some(finding.severity),
        status: Status::Open,
        changed_at: None,
        replies: Vec::new(),
        snapshot,
        origin: Some(CommentOrigin {
            kind: OriginKind::Finding,
            name: tool_name(&finding.tool),
            key: identity.key(),
            url: finding.url.clone(),
            trust: Trust::Trusted,
        }),
        id: identity.id,
        is_private: false,
        is_answered: false,
        needs_picking: true,
    }
}

fn tool_name(tool: &str) -> String {
    match one_line(tool).trim() {
        "" => "linter".into(),
        name => name.into(),
    }
}

/// The rule, the message and any suggestion, and whether there is one.
fn text_of(located: &Located) -> (String, bool) {
    let Finding { rule, message, .. } = &located.finding;
    let mut text = message.trim().replace("\r\n", "\n");
    if text.is_empty() {
        text = match located.finding.fix {
            Some(_) => "The tool would change this, and gives no reason.".into(),
            None => "The tool reports this, and gives no reason.".into(),
        };
    }
    if let Some(rule) = rule.as_ref().filter(|rule| !text.starts_with(*rule)) {
        text = format!("{}: {text}", one_line(rule));
    }
    let is_past_limit = |(at, _): &(usize, char)| *at >= MAX_MESSAGE_BYTES;
    if let Some((cut, _)) = text.char_indices().find(is_past_limit) {
        text.replace_range(cut.., "…");
    }
    if let Some(suggestion) = &located.suggestion {
        let with_suggestion = format!("{text}\n\n{}", suggestion_block(suggestion));
        if with_suggestion.len() <= MAX_TEXT_BYTES {
            return (with_suggestion, true);
        }
    }
    (text, false)
}
