//! What a later report changes about the findings that the review has already.

use std::collections::HashSet;

use anyhow::Result;

use super::already_imported::Identity;
use super::place::{Located, LocatedFile};
use super::tool_name;
use crate::comments::{fixed_findings, reopen};
use crate::findings::{LeftOut, Report};
use crate::model::{self, Comment, CommentOrigin, Reply, Status};
use crate::review::writing::Writing;
use crate::store::FindingRecord;

/// A finding of the report, and the comment that the review has for it.
pub struct Match<'a> {
    pub comment: Comment,
    pub file: &'a LocatedFile,
    pub located: &'a Located,
    pub identity: Identity,
    /// Whether the report says just what an earlier one said of the file.
    pub is_repeat: bool,
}

#[derive(Default)]
pub struct News {
    pub is_reopened: bool,
    pub is_raised: bool,
}

/// Reopens a finding that was fixed and has come back, and raises one that is more severe now.
pub fn note_reported(review: &Writing, report: &Report, found: &Match) -> Result<News> {
    let (writer, id, finding) = (review.writer, &found.comment.id, &found.located.finding);
    let Some(mut annotation) = writer.annotation(review.id, id)? else {
        return Ok(News::default());
    };
    let before = writer.finding(review.id, id)?;
    let mut record = before.clone();
    let mut news = News::default();

    let is_worse_than = |known: Option<_>| known.is_none_or(|it| finding.severity < it);
    if is_worse_than(before.severity) {
        record.severity = Some(finding.severity);
        news.is_raised = is_worse_than(annotation.severity);
    }
    if news.is_raised {
        annotation.severity = Some(finding.severity);
        writer.update_annotation(review.id, &annotation)?;
    }

    let lines = fixed_findings::changed_lines(review, &found.comment);
    if is_of_todays_code(report, found, &before, lines.as_ref()) {
        news.is_reopened = before.is_fixed && annotation.status == Status::Resolved;
        (record.lines, record.is_fixed) = (lines, false);
    }
    if record != before {
        writer.save_finding(review.id, id, &record)?;
    }
    if !found.is_repeat {
        let origin = annotation.origin.clone().map(|origin| CommentOrigin {
            key: found.identity.key(),
            ..origin
        });
        writer.set_origin(review.id, id, &origin)?;
    }
    if news.is_reopened {
        reopen::annotation(review, annotation, None)?;
        let reply = Reply {
            author: Some(tool_name(&finding.tool)),
            text: "Reported again, after it was fixed.".into(),
            created_at: Some(model::now()),
            origin: None,
        };
        writer.add_reply(review.id, id, &reply)?;
    }
    Ok(news)
}

/// False for a report that may be from before the fix, since that one tells nothing new.
fn is_of_todays_code(
    report: &Report,
    found: &Match,
    record: &FindingRecord,
    lines: Option<&model::ContentHash>,
) -> bool {
    let is_fix_in_place = lines.is_some() && (!record.is_fixed || lines == record.lines.as_ref());
    let resolved_at = found
        .comment
        .changed_at
        .as_deref()
        .and_then(model::parse_time);
    let is_after_resolution = resolved_at.is_some() && report.made_at > resolved_at;
    !(found.is_repeat && is_fix_in_place) && (!found.file.has_changed_since || is_after_resolution)
}

/// Notes as fixed the findings that their tool no longer reports, where the file has changed.
pub fn note_unreported(
    review: &Writing,
    report: &Report,
    unreported: impl Iterator<Item = Comment>,
) -> Result<()> {
    if report.left_out.contains_key(&LeftOut::Unchanged) {
        // The finding may be among those that were left out.
        return Ok(());
    }
    let finished = report.tools.difference(&report.failed_tools);
    let finished: HashSet<_> = finished.map(|it| tool_name(it).to_lowercase()).collect();
    let has_run = |comment: &Comment| {
        let origin = comment.origin.as_ref();
        origin.is_some_and(|it| finished.contains(&it.name.to_lowercase()))
    };
    let writer = review.writer;
    for comment in unreported.filter(has_run) {
        let record = writer.finding(review.id, &comment.id)?;
        if !record.is_fixed
            && let Some(annotation) = writer.annotation(review.id, &comment.id)?
            && fixed_findings::has_file_changed(review, &annotation, &comment)
        {
            let record = FindingRecord {
                lines: fixed_findings::changed_lines(review, &comment),
                is_fixed: true,
                ..record
            };
            writer.save_finding(review.id, &comment.id, &record)?;
        }
    }
    Ok(())
}
