//! The files of a pull request's commits: from the clone where it has them, else from the forge.

use std::collections::HashMap;

use anyhow::Result;

use crate::comments::anchoring;
use crate::forge::{Forge, PullRequest, Subject, Thread};
use crate::model::{CommitId, RelPath, Side, Text};
use crate::review::current::Review;

/// Holds what was fetched, so that no request is made while the store is locked for writing.
pub struct CommitFiles {
    base: CommitId,
    known: HashMap<(CommitId, Side, RelPath), Option<Text>>,
}

impl CommitFiles {
    pub fn new(pull_request: &PullRequest) -> CommitFiles {
        CommitFiles {
            base: pull_request.base.clone(),
            known: HashMap::new(),
        }
    }

    /// A file on one side of the pull request's diff, as that was when `head` was its head.
    pub fn fetch(
        &mut self,
        review: &Review,
        forge: &dyn Forge,
        head: &CommitId,
        side: Side,
        path: &RelPath,
    ) -> Result<Option<Text>> {
        let key = (head.clone(), side, path.clone());
        if let Some(text) = self.known.get(&key) {
            return Ok(text.clone());
        }
        let Some(vcs) = review.context.workspace.vcs() else {
            return Ok(None);
        };
        let text = match side {
            Side::New if vcs.has_commit(head)? => anchoring::text_at(review, head, path)?.ok(),
            Side::New => {
                let here = anchoring::text_on(review, side, path)?.unwrap_or_default();
                let here = String::from_utf8_lossy(&here);
                let printed = forge.text(head, path)?;
                let profile = forge.address().forge;
                printed.map(|text| profile.restored(&text, &here).into_bytes().into())
            }
            Side::Old => match vcs.shared_commit(head, &self.base)? {
                Some(fork) => anchoring::text_at(review, &fork, path)?.ok(),
                None => None,
            },
        };
        self.known.insert(key, text.clone());
        Ok(text)
    }

    /// Fetches the text that a thread was begun on.
    pub fn fetch_for(&mut self, review: &Review, forge: &dyn Forge, thread: &Thread) -> Result<()> {
        if let Some((commit, side, path)) = key_of(thread) {
            self.fetch(review, forge, &commit, side, &path)?;
        }
        Ok(())
    }

    pub fn fetched_for(&self, thread: &Thread) -> Option<Text> {
        self.known.get(&key_of(thread)?)?.clone()
    }
}

fn key_of(thread: &Thread) -> Option<(CommitId, Side, RelPath)> {
    let (path, side) = match &thread.subject {
        Subject::ReviewBody { .. } | Subject::General => return None,
        // The forge names the very commit, so the file is read as that commit has it.
        Subject::Lines {
            old_file: Some(old),
            ..
        } => {
            return Some((old.commit.clone(), Side::New, RelPath::new(&old.path).ok()?));
        }
        Subject::File { path } => (path, Side::New),
        Subject::Lines { path, side, .. } => (path, *side),
    };
    Some((thread.commit.clone()?, side, RelPath::new(path).ok()?))
}
