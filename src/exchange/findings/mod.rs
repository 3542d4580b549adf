//! From another tool's report to annotations.

mod known;
mod place;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use self::known::{Identity, KnownFindings};
use self::place::{Located, LocatedFile};
use crate::comments::anchoring;
use crate::findings::{Finding, LeftOut, Report};
use crate::model::{CommentOrigin, OriginKind, Status, Trust, suggestion_block};
use crate::review::context::Context;
use crate::review::input::MAX_TEXT_BYTES;
use crate::review::writing::{self, Writing};
use crate::review::{current, last_round};
use crate::store::{Anchor, Annotation, SnapshotId};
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
    pub left_out: BTreeMap<LeftOut, usize>,
    pub failed_tools: BTreeSet<String>,
    pub notes: Vec<String>,
}

/// Adds the findings that the review lacks: all of them, or none.
pub fn import(
    context: &Context,
    mut report: Report,
    query: &FindingsQuery,
) -> Result<ImportedFindings> {
    report.made_at = report.made_at.into_iter().chain([query.written_at]).min();
    let files = place::by_file(&current::open(context)?, &mut report, query)?;
    let count: usize = files.iter().map(|file| file.findings.len()).sum();
    ensure!(
        count <= MAX_FINDINGS,
        "nothing was imported: {count} findings are over the limit of {MAX_FINDINGS}"
    );
    let mut imported = ImportedFindings {
        left_out: report.left_out,
        failed_tools: report.failed_tools,
        notes: files.iter().filter_map(dropped_fixes_note).collect(),
        ..ImportedFindings::default()
    };
    if count > 0 {
        writing::write(context, |review| add_new(review, &files, &mut imported))?;
    }
    Ok(imported)
}

fn dropped_fixes_note(file: &LocatedFile) -> Option<String> {
    let has_fix = file.findings.iter().any(|it| it.finding.fix.is_some());
    let path = file.target.path.as_ref()?;
    (has_fix && file.has_changed_since)
        .then(|| format!("{path} is newer than the report, so its fixes were dropped"))
}

fn add_new(review: &Writing, files: &[LocatedFile], imported: &mut ImportedFindings) -> Result<()> {
    let mut known = KnownFindings::of(review)?;
    let mut new = Vec::new();
    for file in files {
        let mut anchor = None;
        for (located, identity) in file.findings.iter().zip(known::identities(file)) {
            if known.recognise(review, file, located, &identity)? {
                *imported.left_out.entry(LeftOut::Known).or_default() += 1;
                continue;
            }
            let anchor = match &anchor {
                Some(anchor) => anchor,
                None => anchor.insert(anchoring::anchor(review, &file.target)?),
            };
            new.push((located, identity, anchor.clone()));
        }
    }
    if new.is_empty() {
        return Ok(());
    }
    let snapshot = last_round::snapshot_for_comment(review)?;
    for (located, identity, anchor) in new {
        let (text, has_suggestion) = text_of(located);
        let annotation = annotation(located, identity, text, anchor, snapshot);
        review.writer.add_annotation(review.id, &annotation)?;
        imported.added += 1;
        imported.with_suggestion += usize::from(has_suggestion);
    }
    Ok(())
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
        author: Some(tool_name(finding)),
        text,
        category: Some(finding.category),
        severity: Some(finding.severity),
        status: Status::Open,
        replies: Vec::new(),
        snapshot,
        origin: Some(CommentOrigin {
            kind: OriginKind::Finding,
            name: tool_name(finding),
            key: identity.key(),
            url: finding.url.clone(),
            trust: Trust::Trusted,
        }),
        id: identity.id,
        is_private: false,
        needs_picking: true,
    }
}

fn tool_name(finding: &Finding) -> String {
    match one_line(&finding.tool).trim() {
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
