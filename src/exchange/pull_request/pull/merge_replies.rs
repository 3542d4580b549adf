//! Taking a thread's replies.

use std::collections::HashSet;

use super::merge_threads::{Merger, text_of};
use crate::exchange::pull_request::digests::{self, is_pulled};
use crate::forge::Post;
use crate::model::Reply;
use crate::store::{Annotation, Role};

impl Merger<'_, '_> {
    /// Adds, edits and deletes replies to match `posts`. Existing replies keep their order, and
    /// those that have not been pushed stay.
    pub(super) fn take_replies(&mut self, annotation: &mut Annotation, posts: &[Post]) {
        let id = annotation.id.clone();
        let key_of = |reply: &Reply| digests::reply_key(&id, reply);
        let mut keys_there = HashSet::new();
        for post in posts {
            let link = self.local.links.get(&post.id);
            let key = link.map_or(&post.id, |link| &link.local);
            let Some(reply) = annotation.replies.iter_mut().find(|it| key_of(it) == *key) else {
                self.add_reply(annotation, post);
                self.report.replies += 1;
                keys_there.insert(post.id.clone());
                continue;
            };
            let is_pulled = is_pulled(&reply.origin);
            let is_edited = match link {
                Some(link) => !digests::is_as_agreed(post, link),
                None => reply.text != text_of(post, is_pulled),
            };
            if is_edited {
                reply.text = self.forge.restored(&text_of(post, is_pulled), &reply.text);
                self.report.edited += 1;
            }
            let agreed = digests::of_post(post, is_pulled);
            self.link(&post.id, Role::Reply, &key_of(reply), agreed);
            self.origins.refresh(&mut reply.origin, post, is_edited);
            keys_there.insert(key_of(reply));
        }
        let is_deleted = |reply: &mut Reply| {
            !keys_there.contains(&key_of(reply))
                && self.local.is_linked(Role::Reply, &key_of(reply))
        };
        self.report.deleted += annotation.replies.extract_if(.., is_deleted).count();
    }

    pub(super) fn add_reply(&mut self, annotation: &mut Annotation, post: &Post) {
        self.report.note_rewriting(self.forge, &annotation.id, post);
        annotation.replies.push(Reply {
            author: post.author.clone(),
            text: text_of(post, true),
            created_at: Some(post.created_at.clone()),
            origin: Some(self.origins.of(post)),
        });
        self.link(
            &post.id,
            Role::Reply,
            &post.id,
            digests::of_post(post, true),
        );
    }
}
