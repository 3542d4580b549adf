//! What follows the review: replies, edits and resolutions.

use super::plan::{Change, Planner, Remote};
use super::preview::Entry;
use crate::exchange::pull_request::digests::{self, is_pulled};
use crate::exchange::pull_request::local_side;
use crate::forge::body::{self, Part};
use crate::forge::{Profile, Subject, Thread};
use crate::model::{Comment, Status};
use crate::store::Annotation;

impl Planner<'_> {
    pub(super) fn add_replies(
        &mut self,
        annotation: &Annotation,
        comment: &Comment,
        remote: &Remote,
    ) {
        for (key, reply) in self.local.unsent_replies(annotation) {
            let mut part = Part {
                by: self.other_than_us(&reply.author),
                key: Some(key),
                ..digests::plain_part(&reply.text)
            };
            let replied_to = match remote {
                Remote::Gone => return self.note(comment, "has no thread there to reply to"),
                Remote::NewBody => Some("the comment above".into()),
                Remote::Thread(Thread {
                    subject: Subject::ReviewBody { .. },
                    posts,
                    ..
                }) => Some(posts[0].url.clone()),
                Remote::Thread(thread) if !thread.can_reply => {
                    return self.note(comment, "is in a thread that you may not reply to");
                }
                Remote::Thread(_) | Remote::NewThread => None,
            };
            if let Some(replied_to) = replied_to {
                part.place = Some(in_reply_to(&replied_to));
                self.add_to_body(comment, "reply, in the review's body", part);
            } else if self.fits(comment, &part) {
                self.add_change(comment, Change::Reply(part));
            }
        }
    }

    pub(super) fn add_edit(&mut self, annotation: &Annotation, comment: &Comment, remote: &Remote) {
        let Remote::Thread(thread) = remote else {
            return;
        };
        let first = local_side::first_post(&self.local.links, thread);
        let Some((post, link)) = first.filter(|_| self.local.is_edited(annotation)) else {
            return;
        };
        if !post.is_own {
            return self.note(comment, "is someone else's, so your edit stays here");
        }
        let is_edited_there = !digests::is_as_agreed(post, link);
        let conflict = format!("would replace an edit made on {}", self.forge.name);
        if is_edited_there && !self.is_picked(comment, &conflict) {
            return;
        }
        let (here, there) = (digests::part_of(annotation), post.part.clone());
        // A pulled text includes the post's place and byline, and its tags are never pushed.
        let part = match is_pulled(&annotation.origin) {
            true => Part {
                tags: there.tags,
                key: there.key,
                ..here
            },
            false => Part {
                tags: here.tags,
                text: here.text,
                ..there
            },
        };
        if would_garble(self.forge, thread, &part, is_pulled(&annotation.origin)) {
            let why = "would be sent with text that gh may have rewritten, so edit it on GitHub";
            return self.note(comment, why);
        }
        if part.to_string() != post.part.to_string() && self.fits(comment, &part) {
            self.add_change(comment, Change::Edit(part));
        }
    }

    pub(super) fn add_resolution(
        &mut self,
        annotation: &Annotation,
        comment: &Comment,
        remote: &Remote,
    ) {
        let is_resolved = annotation.status == Status::Resolved;
        let is_sent = match remote {
            Remote::NewThread => is_resolved,
            Remote::Thread(thread) if !matches!(thread.subject, Subject::ReviewBody { .. }) => {
                let is_changed =
                    self.local.links[&thread.id].agreed != digests::of_state(is_resolved);
                if is_changed && !thread.can_toggle {
                    self.note(comment, "is in a thread that you may not resolve or reopen");
                }
                let is_sent = is_changed && thread.can_toggle;
                if is_sent && is_resolved && self.local.has_news(thread) {
                    self.note(
                        comment,
                        "would be resolved with text that you have not pulled",
                    );
                }
                is_sent
            }
            Remote::Thread(_) | Remote::NewBody | Remote::Gone => false,
        };
        if is_sent {
            self.add_change(comment, Change::SetResolved(is_resolved));
        }
    }

    fn add_change(&mut self, comment: &Comment, change: Change) {
        self.plan.going.push(Entry::of_change(comment, &change));
        self.plan.changes.push((comment.id.clone(), change));
    }
}

/// The place of a reply that goes in a review's body.
pub(super) fn in_reply_to(replied_to: &str) -> String {
    format!("In reply to {replied_to}:")
}

/// An edit replaces a whole body, and so sends back whatever in that body was read through `gh`.
fn would_garble(forge: &Profile, thread: &Thread, edited: &Part, is_pulled: bool) -> bool {
    let mut read_back = Vec::from_iter(edited.place.clone());
    if is_pulled {
        read_back.push(edited.text.clone());
    }
    if let Subject::ReviewBody { whole_body, .. } = &thread.subject {
        let others = body::split(whole_body).into_iter();
        read_back.extend(
            others
                .filter(|it| it.key != edited.key)
                .map(|it| it.visible()),
        );
    }
    forge.first_doubt(&read_back.join("\n"), "").is_some()
}
