//! Which findings a review has already, so that importing again adds nothing.
//!
//! A finding comes again in two ways. The same report may be read after the code has changed, and
//! then only the report tells. Or the tool may have run again, and then the line numbers differ but
//! the finding is where tracking has taken the earlier one.

use std::collections::HashMap;

use anyhow::Result;

use super::place::{Located, LocatedFile};
use crate::comments::annotations;
use crate::model::{Code, Comment, CommentId, OriginKind, RelPath, short_id};
use crate::review::current::{self, Review};
use crate::review::writing::Writing;

/// Each review that is searched has all its comments placed.
const MAX_EARLIER_REVIEWS: usize = 10;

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
    /// Those that no finding of this report has been taken for yet.
    unmatched: HashMap<CommentId, Comment>,
    by_key: HashMap<String, CommentId>,
    by_path_and_likeness: HashMap<(Option<RelPath>, String), Vec<CommentId>>,
}

impl KnownFindings {
    pub fn of(review: &Review) -> Result<KnownFindings> {
        Ok(KnownFindings::new(annotations::placed(review)?.annotations))
    }

    /// Those that the last reviews of this branch resolved without a fix.
    pub fn dismissed_before(review: &Writing) -> Result<KnownFindings> {
        let mut dismissed = Vec::new();
        for record in review.earlier.iter().rev().take(MAX_EARLIER_REVIEWS) {
            let earlier = current::beside(review, record.clone());
            for comment in annotations::placed(&earlier)?.annotations {
                if !comment.is_unresolved()
                    && !review.writer.finding(record.id, &comment.id)?.is_fixed
                {
                    dismissed.push(comment);
                }
            }
        }
        Ok(KnownFindings::new(dismissed))
    }

    fn new(comments: Vec<Comment>) -> KnownFindings {
        let mut known = KnownFindings {
            unmatched: HashMap::new(),
            by_key: HashMap::new(),
            by_path_and_likeness: HashMap::new(),
        };
        for comment in comments {
            if let Some(origin) = &comment.origin
                && origin.kind == OriginKind::Finding
                && let Some((likeness, _)) = origin.key.split_once(':')
            {
                let id = &comment.id;
                known.by_key.insert(origin.key.clone(), id.clone());
                let group = (comment.path.clone(), likeness.to_owned());
                let alike = known.by_path_and_likeness.entry(group).or_default();
                alike.push(id.clone());
                known.unmatched.insert(id.clone(), comment);
            }
        }
        known
    }

    /// The comment that this very result was imported as, or was last taken for.
    pub fn take_same(&mut self, identity: &Identity) -> Option<Comment> {
        let id = self.by_key.get(&identity.key()).unwrap_or(&identity.id);
        self.unmatched.remove(id)
    }

    /// The comment that an earlier run made of the finding.
    pub fn take_alike(
        &mut self,
        file: &LocatedFile,
        located: &Located,
        identity: &Identity,
    ) -> Option<Comment> {
        let group = (file.target.path.clone(), identity.likeness.clone());
        let alike = self.by_path_and_likeness.get_mut(&group)?;
        alike.retain(|id| self.unmatched.contains_key(id));
        let is_there = |id: &&CommentId| {
            let comment = &self.unmatched[*id];
            match (comment.range(), located.lines) {
                (Some(ours), Some(theirs)) => {
                    comment.code != Some(Code::Deleted) && ours.overlaps(theirs)
                }
                (ours, theirs) => ours == theirs,
            }
        };
        let is_only_one = located.finding.fingerprint.is_some() && alike.len() == 1;
        let by_fingerprint = alike.first().filter(|_| is_only_one);
        let id = alike.iter().find(is_there).or(by_fingerprint)?;
        self.unmatched.remove(id)
    }

    /// Whether it has the finding, and not as a less severe one.
    pub fn has_as_severe(
        &mut self,
        file: &LocatedFile,
        located: &Located,
        identity: &Identity,
    ) -> bool {
        let comment = self.take_alike(file, located, identity);
        let severity = comment.and_then(|it| it.severity);
        severity.is_some_and(|it| it <= located.finding.severity)
    }

    pub fn into_unmatched(self) -> impl Iterator<Item = Comment> {
        self.unmatched.into_values()
    }
}
