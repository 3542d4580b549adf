//! Which findings a review has already, so that importing again adds nothing.
//!
//! A finding comes again in two ways. The same report may be read after the code has changed, and
//! then only the report tells. Or the tool may have run again, and then the line numbers differ but
//! the finding is where tracking has taken the earlier one.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::place::{Located, LocatedFile};
use crate::comments::annotations;
use crate::model::{Code, Comment, CommentId, CommentOrigin, OriginKind, RelPath, short_id};
use crate::review::writing::Writing;

pub struct Identity {
    /// The same only for the same result in the same report.
    pub id: CommentId,
    /// The same for what a tool says alike in any run: by its fingerprint, else by its words.
    likeness: String,
}

impl Identity {
    /// For the comment's origin, where it names the last report that had the finding.
    pub fn key(&self) -> String {
        format!("{}:{}", self.likeness, self.id)
    }
}

/// One for each of the file's findings.
pub fn identities(file: &LocatedFile) -> impl Iterator<Item = Identity> {
    let path = file.target.path.as_ref().map_or("", RelPath::as_str);
    let report = short_id(&[path, &file.reported]);
    file.findings.iter().map(move |located| {
        let finding = &located.finding;
        // A message may name a line, which moves too.
        let words = || finding.message.replace(|c: char| c.is_ascii_digit(), "");
        let said = finding.fingerprint.clone().unwrap_or_else(words);
        let rule = finding.rule.as_deref().unwrap_or_default();
        // A tool may spell its name one way in each format, as in `ESLint` and `eslint`.
        let tool = finding.tool.to_lowercase();
        Identity {
            id: short_id(&[&report, &located.position.to_string()]).into(),
            likeness: short_id(&[&tool, rule, &said]),
        }
    })
}

pub struct KnownFindings {
    keys: HashSet<String>,
    /// By path and likeness, those that no finding of this report has been taken for yet.
    unmatched: HashMap<(Option<RelPath>, String), Vec<Comment>>,
}

impl KnownFindings {
    pub fn of(review: &Writing) -> Result<KnownFindings> {
        let mut known = KnownFindings {
            keys: HashSet::new(),
            unmatched: HashMap::new(),
        };
        for comment in annotations::placed(review)?.annotations {
            if let Some(origin) = &comment.origin
                && origin.kind == OriginKind::Finding
                && let Some((likeness, _)) = origin.key.split_once(':')
            {
                known.keys.insert(origin.key.clone());
                let group = (comment.path.clone(), likeness.to_owned());
                known.unmatched.entry(group).or_default().push(comment);
            }
        }
        Ok(known)
    }

    /// Whether the review has the finding. One from an earlier run takes this report's key.
    pub fn recognise(
        &mut self,
        review: &Writing,
        file: &LocatedFile,
        located: &Located,
        identity: &Identity,
    ) -> Result<bool> {
        let writer = review.writer;
        if self.keys.contains(&identity.key()) || writer.has_had(review.id, &identity.id)? {
            return Ok(true);
        }
        let group = (file.target.path.clone(), identity.likeness.clone());
        let alike = self.unmatched.entry(group).or_default();
        let is_there = |comment: &Comment| match (comment.range(), located.lines) {
            (Some(ours), Some(theirs)) => {
                comment.code != Some(Code::Deleted) && ours.overlaps(theirs)
            }
            (ours, theirs) => ours == theirs,
        };
        let by_fingerprint =
            || (located.finding.fingerprint.is_some() && alike.len() == 1).then_some(0);
        let Some(index) = alike.iter().position(is_there).or_else(by_fingerprint) else {
            return Ok(false);
        };
        let comment = alike.remove(index);
        let origin = comment.origin.map(|origin| CommentOrigin {
            key: identity.key(),
            ..origin
        });
        writer.set_origin(review.id, &comment.id, &origin)?;
        Ok(true)
    }
}
