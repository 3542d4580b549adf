//! A push as the reviewer is shown it. It quotes nobody else's text.

use schemars::JsonSchema;
use serde::Serialize;

use super::plan::{Change, Plan};
use crate::forge::{Address, NewThread, Profile, PullRequest};
use crate::model::{Comment, CommentId, Digest, ReviewId, Side, short_id};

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
    pub left_behind: Option<LeftBehind>,
    /// Stands for all that would be sent, and for the pull request as it was.
    pub digest: Digest,
}

/// What the accepted review has yet to send, now that another review has begun.
#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct LeftBehind {
    pub review: ReviewId,
    pub items: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "PushEntry")]
pub struct Entry {
    /// `None` for the verdict.
    pub id: Option<CommentId>,
    pub place: String,
    /// What it goes as, or why it has to be picked.
    pub how: String,
    /// As a reader on the forge will see it. Empty for a resolution.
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
            left_behind: None,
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

    pub fn of_thread(forge: &Profile, comment: &Comment, thread: &NewThread) -> Entry {
        let how = match (&thread.paths, thread.lines) {
            (None, _) => "general comment".into(),
            (_, Some(lines)) if lines.side == Side::Old => "comment on lines of the base".into(),
            (_, Some(_)) => "comment".into(),
            (_, None) if thread.is_about_lines => {
                format!(
                    "file comment, since {}'s diff lacks these lines",
                    forge.name
                )
            }
            (_, None) => "file comment".into(),
        };
        let mut entry = Entry::new(comment, &how, thread.part_at(thread.spot()).visible());
        if let (Some(paths), Some(lines)) = (&thread.paths, thread.lines) {
            entry.place = format!("{}:{}", paths.new, lines.range);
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
