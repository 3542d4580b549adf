//! Taking what has happened on a pull request into the review.

mod replies;

use std::collections::HashSet;

use anyhow::Result;

use super::anchors::Anchors;
use super::digests::{self, is_pulled};
use super::ours::{self, Ours};
use super::pulled::Pulled;
use super::texts::Texts;
use super::trust::Origins;
use crate::comments::{reopen, resolve};
use crate::forge::{Post, PullRequest, Subject, Thread, carets};
use crate::model::{CommentId, Severity, Status, Trust};
use crate::review::writing::Writing;
use crate::store::{Annotation, Link, Role};

/// In place of the first text of a thread, whose replies are still there.
const DELETED_TEXT: &str = "(Deleted on GitHub.)";

struct Merger<'r, 'a> {
    review: &'r Writing<'a>,
    anchors: Anchors<'r, 'a>,
    origins: &'r Origins,
    ours: Ours,
    pulled: Pulled,
}

pub fn merge(
    review: &Writing,
    pull_request: &mut PullRequest,
    origins: &Origins,
    texts: &Texts,
) -> Result<Pulled> {
    let url = &origins.address.url;
    let mut ours = Ours::load(review, url)?;
    ours.recognise(pull_request);
    let mut merger = Merger {
        review,
        anchors: Anchors::new(review, texts),
        origins,
        ours,
        pulled: Pulled::default(),
    };
    for thread in &pull_request.threads {
        merger.take_thread(thread)?;
    }
    merger.take_deletions(&pull_request.threads)?;
    review
        .writer
        .set_links(review.id, url, &merger.ours.links)?;
    Ok(merger.pulled)
}

impl Merger<'_, '_> {
    fn take_thread(&mut self, thread: &Thread) -> Result<()> {
        let (writer, review) = (self.review.writer, self.review.id);
        let id = self.ours.id_of(thread);
        if self.ours.has_news(thread) {
            let restored = writer.restore_annotation(review, Some(&id))?;
            self.pulled.threads += usize::from(restored.is_some());
        }
        match writer.unfiltered_annotation(review, &id)? {
            Some(annotation) => self.update(annotation, thread),
            None if self.ours.has_news(thread) => self.add(id, thread),
            None => Ok(()),
        }
    }

    fn add(&mut self, id: CommentId, thread: &Thread) -> Result<()> {
        let post = &thread.posts[0];
        let origin = self.origins.of(post);
        let (category, severity) = match post.part.tags {
            // Someone from outside does not get to decide what `check` fails on.
            _ if origin.trust == Trust::Withheld => Default::default(),
            Some(tags) => tags,
            None => (Default::default(), severity_of(thread)),
        };
        let mut annotation = Annotation {
            id,
            anchor: self.anchors.anchor(thread)?,
            author: post.author.clone(),
            text: post.part.without_tags(),
            category: Some(category),
            severity: Some(severity),
            status: if thread.is_resolved {
                Status::Resolved
            } else {
                Status::Open
            },
            changed_at: None,
            replies: Vec::new(),
            snapshot: self.anchors.snapshot(thread)?,
            origin: Some(origin),
            is_private: false,
            needs_picking: false,
        };
        self.pulled.note_rewriting(&annotation.id, post);
        self.link_thread(&annotation, thread);
        for post in &thread.posts[1..] {
            self.add_reply(&mut annotation, post);
        }
        self.pulled.threads += 1;
        self.review
            .writer
            .add_annotation(self.review.id, &annotation)
    }

    fn update(&mut self, mut annotation: Annotation, thread: &Thread) -> Result<()> {
        // It came in an export. From here on GitHub's text and state count.
        if !self.ours.links.contains_key(&thread.id) {
            self.link_thread(&annotation, thread);
        }
        let before = annotation.clone();
        let has_first = self.take_text(&mut annotation, thread);
        let first_reply = if has_first { 1 } else { 0 };
        self.take_replies(&mut annotation, &thread.posts[first_reply..]);
        if !annotation.says_the_same(&before) {
            self.review
                .writer
                .rewrite_annotation(self.review.id, &annotation)?;
        }

        let state = digests::of_state(thread.is_resolved);
        if self.ours.links[&thread.id].agreed == state {
            return Ok(());
        }
        self.link(&thread.id, Role::Thread, annotation.id.as_str(), state);
        if thread.is_resolved {
            self.pulled.resolved += 1;
            resolve::annotation(self.review, annotation)
        } else {
            self.pulled.reopened += 1;
            reopen::annotation(self.review, annotation, None)
        }
    }

    /// Returns whether the thread still starts with the annotation's own text.
    fn take_text(&mut self, annotation: &mut Annotation, thread: &Thread) -> bool {
        let is_edited_here = self.ours.is_edited(annotation);
        let Some((post, link)) = ours::first_post(&self.ours.links, thread) else {
            if !is_edited_here && self.ours.link_of(Role::Comment, annotation).is_some() {
                annotation.text = DELETED_TEXT.into();
                // No outside words are left to withhold.
                if let Some(origin) = &mut annotation.origin {
                    origin.trust = Trust::Trusted;
                }
                self.pulled.deleted += 1;
            }
            return false;
        };
        let (post, is_pulled) = (post.clone(), is_pulled(&annotation.origin));
        let is_edited_there = !digests::is_as_agreed(&post, link);
        if is_edited_there && is_edited_here {
            let (id, url) = (&annotation.id, &post.url);
            let note = format!("{id} was edited on both sides, and keeps your text: see {url}");
            self.pulled.notes.push(note);
            return true;
        }
        if is_edited_there {
            let text = text_of(&post, is_pulled);
            // A text that was written here is applied and pushed as it is, so it must stay real.
            if !is_pulled && carets::first_doubt(&text, &annotation.text).is_some() {
                let (id, url) = (&annotation.id, &post.url);
                self.pulled.notes.push(format!(
                    "{id} keeps your text, since gh may have rewritten the edit at {url}"
                ));
                return true;
            }
            annotation.text = carets::restored(&text, &annotation.text);
            if !is_pulled {
                let (category, severity) = post.part.tags.unwrap_or_default();
                (annotation.category, annotation.severity) = (Some(category), Some(severity));
            }
            let agreed = digests::of_post(&post, is_pulled);
            self.link(&post.id, Role::Comment, annotation.id.as_str(), agreed);
            self.pulled.edited += 1;
        }
        self.origins
            .refresh(&mut annotation.origin, &post, is_edited_there);
        true
    }

    /// Deletes the annotations of threads that are gone, unless that would lose words of ours.
    fn take_deletions(&mut self, threads: &[Thread]) -> Result<()> {
        let (writer, review) = (self.review.writer, self.review.id);
        let posts = threads.iter().flat_map(|it| &it.posts).map(|it| &it.id);
        let present: HashSet<_> = threads.iter().map(|it| &it.id).chain(posts).collect();
        for annotation in &self.ours.annotations {
            let thread = self.ours.link_of(Role::Thread, annotation);
            if thread.is_none_or(|(id, _)| present.contains(id)) {
                continue;
            }
            let id = &annotation.id;
            if self.ours.is_edited(annotation) || !self.ours.unsent_replies(annotation).is_empty() {
                let kept = Annotation {
                    needs_picking: true,
                    ..annotation.clone()
                };
                writer.rewrite_annotation(review, &kept)?;
                let note = format!("{id} was deleted on GitHub, and is kept for what you added");
                self.pulled.notes.push(note);
            } else {
                writer.delete_annotation(review, id)?;
                self.pulled.deleted += 1;
            }
        }
        let links = &mut self.ours.links;
        links.retain(|id, link| present.contains(id) || link.role == Role::Verdict);
        Ok(())
    }

    fn link_thread(&mut self, annotation: &Annotation, thread: &Thread) {
        let id = annotation.id.as_str();
        let state = digests::of_state(annotation.status == Status::Resolved);
        self.link(&thread.id, Role::Thread, id, state);
        let text = digests::of_annotation(annotation);
        self.link(&thread.posts[0].id, Role::Comment, id, text);
    }

    fn link(&mut self, remote: &str, role: Role, local: &str, agreed: String) {
        let link = Link {
            role,
            local: local.into(),
            agreed,
        };
        self.ours.links.insert(remote.into(), link);
    }
}

fn text_of(post: &Post, is_pulled: bool) -> String {
    match is_pulled {
        true => post.part.without_tags(),
        false => post.part.text.clone(),
    }
}

/// A request for changes blocks a merge on GitHub, so its threads are Major here.
fn severity_of(thread: &Thread) -> Severity {
    match thread.subject {
        _ if thread.requests_changes => Severity::Major,
        Subject::Review { .. } => Severity::Info,
        Subject::File { .. } | Subject::Lines { .. } => Severity::default(),
    }
}
