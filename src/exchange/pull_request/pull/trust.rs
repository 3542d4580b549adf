//! Whose words may reach an agent unread.

use crate::forge::{Address, Post};
use crate::model::{CommentOrigin, Trust};

/// Gives each post its origin.
pub struct Origins {
    pub address: Address,
    pub trusted_bots: Vec<String>,
}

impl Origins {
    pub fn of(&self, post: &Post) -> CommentOrigin {
        let is_trusted = post.is_own || post.has_write_access || self.is_trusted_bot(post);
        CommentOrigin {
            kind: self.address.forge.origin,
            name: self.address.to_string(),
            key: post.id.clone(),
            url: Some(post.url.clone()),
            trust: if is_trusted {
                Trust::Trusted
            } else {
                Trust::Withheld
            },
        }
    }

    /// An admission lasts until the text is edited. All other trust is worked out afresh.
    pub fn refresh(&self, origin: &mut Option<CommentOrigin>, post: &Post, is_edited: bool) {
        if let Some(origin) = origin
            .as_mut()
            .filter(|it| it.kind == self.address.forge.origin)
            && (is_edited || origin.trust != Trust::Admitted)
        {
            *origin = self.of(post);
        }
    }

    /// A person can have the same name as a bot, so the name alone is not enough.
    fn is_trusted_bot(&self, post: &Post) -> bool {
        let bare = |name: &str| name.trim_end_matches("[bot]").to_lowercase();
        let is_listed = |name| self.trusted_bots.iter().any(|bot| bare(bot) == bare(name));
        post.is_bot && post.author.as_deref().is_some_and(is_listed)
    }
}
