//! A push as the reviewer is shown it. It quotes nobody else's text, since an agent may ask for it.

use schemars::JsonSchema;
use serde::Serialize;

use super::plan::{Change, Plan};
use crate::forge::{Address, NewThread, PullRequest};
use crate::model::{Comment, CommentId, Digest, Side, short_id};

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PushPreview")]
pub struct Preview {
    /// As in `owner/name#12`.
    pub name: String,
    pub url: String,
    /// In the order that they are sent.
    pub going: Vec<Entry>,
    /// What would go too, if it were picked.
    pub unpicked: Vec<Entry>,
    pub notes: Vec<String>,
    /// Stands for all that would be sent, and for the pull request as it was.
    pub digest: Digest,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "PushEntry")]
pub struct Entry {
    /// `None` for the verdict.
    pub id: Option<CommentId>,
    pub place: String,
    /// What it goes as, or why it has to be picked.
    pub how: String,
    /// As a reader on GitHub will see it. Empty for a resolution.
    pub text: String,
}

impl Preview {
    pub fn new(address: &Address, pull_request: &PullRequest, plan: &Plan) -> Preview {
        Preview {
            name: address.to_string(),
            url: address.url.clone(),
            going: plan.going.clone(),
            unpicked: plan.unpicked.clone(),
            notes: plan.notes.clone(),
            digest: Digest(short_id(&[
                &format!("{pull_request:?}"),
                &format!("{plan:?}"),
            ])),
        }
    }
}

impl Entry {
    pub fn new(comment: &Comment, how: &str, text: String) -> Entry {
        Entry {
            id: Some(comment.id.clone()),
            place: comment.place(),
            how: how.into(),
            text,
        }
    }

    pub fn of_thread(comment: &Comment, thread: &NewThread) -> Entry {
        let how = match thread.lines {
            Some(lines) if lines.side == Side::Old => "comment on lines of the base",
            Some(_) => "comment",
            None if comment.line.is_some() => "file comment, since GitHub's diff lacks these lines",
            None => "file comment",
        };
        let mut entry = Entry::new(comment, how, thread.as_sent().visible());
        if let Some(lines) = thread.lines {
            entry.place = format!("{}:{}", thread.path, lines.range);
        }
        entry
    }

    pub fn of_change(comment: &Comment, change: &Change) -> Entry {
        match change {
            Change::Reply(part) => Entry::new(comment, "reply", part.visible()),
            Change::Edit(part) => Entry::new(comment, "edit", part.visible()),
            Change::SetResolved(true) => Entry::new(comment, "resolve", String::new()),
            Change::SetResolved(false) => Entry::new(comment, "reopen", String::new()),
        }
    }
}
