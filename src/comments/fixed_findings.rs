//! Whether a finding was fixed, or only dismissed. Only a fixed one is reopened by a later report.

use anyhow::Result;

use super::{annotations, placing};
use crate::model::{Code, Comment, ContentHash, Lines, Status};
use crate::review::current::Review;
use crate::review::writing::Writing;
use crate::store::Annotation;

/// Call it before the status changes. A finding counts as fixed if its lines have changed since
/// the last report, or if it is addressed by a change elsewhere in its file.
pub fn note_resolution(review: &Writing, finding: &Annotation) -> Result<()> {
    let place = placing::place(&**review, &[&finding.anchor])?.remove(0);
    let comment = annotations::as_comment(finding.clone(), place);
    let mut record = review.writer.finding(review.id, &finding.id)?;
    let lines = changed_lines(review, &comment);
    record.is_fixed |= lines != record.lines
        || (finding.status == Status::Addressed && has_file_changed(review, finding, &comment));
    record.lines = lines;
    review.writer.save_finding(review.id, &finding.id, &record)
}

/// A digest of the comment's lines as they are now. `None` if they are as they were at first.
pub fn changed_lines(review: &Review, comment: &Comment) -> Option<ContentHash> {
    let lines = match comment.code? {
        Code::Unchanged => return None,
        Code::Deleted => String::new(),
        Code::Edited => {
            let text = review.context.workspace.text(comment.path.as_ref()?).ok()?;
            Lines::new(&text).quote(comment.range()?)
        }
    };
    let words: String = lines.split_whitespace().collect();
    Some(ContentHash::of(words.as_bytes()))
}

/// Whether the finding's file differs from the text that it was first reported on. `comment` is
/// the finding where it is now.
pub fn has_file_changed(review: &Review, finding: &Annotation, comment: &Comment) -> bool {
    let workspace = &review.context.workspace;
    let text = comment.path.as_ref().and_then(|it| workspace.text(it).ok());
    text.map(|text| ContentHash::of(&text)) != finding.anchor.blob
}
