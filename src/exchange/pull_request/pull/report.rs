//! What a pull did.

use crate::forge::{Post, Profile};
use crate::model::CommentId;
use crate::summary::counted;

#[derive(Default)]
pub struct PullReport {
    /// As in `owner/name#12`.
    pub name: String,
    pub threads: usize,
    /// In threads that were here already.
    pub replies: usize,
    pub edited: usize,
    pub deleted: usize,
    pub resolved: usize,
    pub reopened: usize,
    /// Threads whose severity has changed, as when a request for changes is made or lifted.
    pub raised: usize,
    pub lowered: usize,
    /// How many texts now wait to be admitted, from this pull or an earlier one.
    pub withheld: usize,
    pub notes: Vec<String>,
}

impl PullReport {
    /// Says where the real text of a new post is, if `gh` may have printed another.
    pub fn note_rewriting(&mut self, forge: &Profile, id: &CommentId, post: &Post) {
        if let Some(form) = forge.first_doubt(&post.part.text, "") {
            let url = &post.url;
            let note = format!("{id} has `{form}`, which gh may have rewritten: see {url}");
            self.notes.push(note);
        }
    }

    /// `Pulled owner/name#12: 3 new threads, 1 resolved.`
    pub fn sentence(&self) -> String {
        let counts = [
            (self.threads, counted(self.threads, "new thread")),
            (self.replies, counted(self.replies, "new reply")),
            (self.edited, format!("{} edited", self.edited)),
            (self.deleted, format!("{} deleted", self.deleted)),
            (self.resolved, format!("{} resolved", self.resolved)),
            (self.reopened, format!("{} reopened", self.reopened)),
            (self.raised, format!("{} more severe", self.raised)),
            (self.lowered, format!("{} less severe", self.lowered)),
        ];
        let news = counts.into_iter().filter(|(count, _)| *count > 0);
        let news: Vec<_> = news.map(|(_, words)| words).collect();
        match news.is_empty() {
            true => format!("Pulled {}: nothing new.", self.name),
            false => format!("Pulled {}: {}.", self.name, news.join(", ")),
        }
    }
}
