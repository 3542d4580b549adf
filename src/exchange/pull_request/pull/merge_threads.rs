//! Taking what has happened on a pull request into the review.

use anyhow::Result;

use super::anchors::Anchors;
use super::report::PullReport;
use super::trust::Origins;
use crate::comments::{reopen, resolve};
use crate::exchange::pull_request::commit_files::CommitFiles;
use crate::exchange::pull_request::digests::{self, is_pulled};
use crate::exchange::pull_request::local_side::{self, LocalSide};
use crate::forge::{ChangeRequest, Post, Profile, PullRequest, Subject, Thread, reach};
use crate::model::{Category, CommentId, Severity, Status, Trust};
use crate::review::writing::Writing;
use crate::store::{Annotation, Link, Role};

pub(super) struct Merger<'r, 'a> {
    review: &'r Writing<'a>,
    anchors: Anchors<'r, 'a>,
    pub forge: &'static Profile,
    pub origins: &'r Origins,
    pub local: LocalSide,
    pub report: PullReport,
}

pub fn merge(
    review: &Writing,
    pull_request: &mut PullRequest,
    origins: &Origins,
    files: &CommitFiles,
) -> Result<PullReport> {
    let url = &origins.address.url;
    let mut merger = Merger {
        review,
        anchors: Anchors::new(review, files),
        forge: origins.address.forge,
        origins,
        local: LocalSide::load(review, url, pull_request)?,
        report: PullReport::default(),
    };
    for thread in &pull_request.threads {
        merger.take_thread(thread)?;
    }
    merger.take_deletions(&pull_request.threads)?;
    review
        .writer
        .set_links(review.id, url, &merger.local.links)?;
    Ok(merger.report)
}

impl Merger<'_, '_> {
    fn take_thread(&mut self, thread: &Thread) -> Result<()> {
        let (writer, review) = (self.review.writer, self.review.id);
        let id = self.local.id_of(thread);
        if self.local.has_news(thread) {
            let restored = writer.restore_annotation(review, Some(&id))?;
            self.report.threads += usize::from(restored.is_some());
        }
        match writer.unfiltered_annotation(review, &id)? {
            Some(annotation) => self.update(annotation, thread),
            None if self.local.has_news(thread) => self.add(id, thread),
            None => Ok(()),
        }
    }

    fn add(&mut self, id: CommentId, thread: &Thread) -> Result<()> {
        let post = &thread.posts[0];
        let (category, severity) = self.tags_of(thread, thread.request);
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
            origin: Some(self.origins.of(post)),
            // No agent reads a private annotation, so none can quote it in public.
            is_private: thread.is_internal,
            needs_picking: false,
            is_answered: false,
        };
        self.report.note_rewriting(self.forge, &annotation.id, post);
        self.link_thread(&annotation, thread);
        self.link_severity(&annotation, thread, severity);
        for post in &thread.posts[1..] {
            self.add_reply(&mut annotation, post);
        }
        self.report.threads += 1;
        self.review
            .writer
            .add_annotation(self.review.id, &annotation)
    }

    fn update(&mut self, mut annotation: Annotation, thread: &Thread) -> Result<()> {
        // An annotation with no link came in an export. From here on the forge's text and state
        // count.
        if !self.local.links.contains_key(&thread.id) {
            self.link_thread(&annotation, thread);
        }
        let before = annotation.clone();
        let has_first = self.take_text(&mut annotation, thread);
        self.take_severity(&mut annotation, thread);
        if has_first {
            self.take_reach(&mut annotation, thread)?;
        }
        let first_reply = if has_first { 1 } else { 0 };
        self.take_replies(&mut annotation, &thread.posts[first_reply..]);
        if !annotation.says_the_same(&before) {
            self.review
                .writer
                .rewrite_annotation(self.review.id, &annotation)?;
        }

        let state = digests::of_state(thread.is_resolved);
        if self.local.links[&thread.id].agreed == state {
            return Ok(());
        }
        self.link(&thread.id, Role::Thread, annotation.id.as_str(), state);
        if thread.is_resolved {
            self.report.resolved += 1;
            resolve::annotation(self.review, annotation)
        } else {
            self.report.reopened += 1;
            reopen::annotation(self.review, annotation, None)
        }
    }

    /// Returns whether the thread still starts with the annotation's own text.
    fn take_text(&mut self, annotation: &mut Annotation, thread: &Thread) -> bool {
        let is_edited_here = self.local.is_edited(annotation);
        let Some((post, link)) = local_side::first_post(&self.local.links, thread) else {
            if !is_edited_here && self.local.link_of(Role::Comment, annotation).is_some() {
                annotation.text = format!("(Deleted on {}.)", self.forge.name);
                // No outside words are left to withhold.
                if let Some(origin) = &mut annotation.origin {
                    origin.trust = Trust::Trusted;
                }
                self.report.deleted += 1;
            }
            return false;
        };
        let (post, is_pulled) = (post.clone(), is_pulled(&annotation.origin));
        let is_edited_there = !digests::is_as_agreed(&post, link);
        if is_edited_there && is_edited_here {
            let (id, url) = (&annotation.id, &post.url);
            let note = format!("{id} was edited on both sides, and keeps your text: see {url}");
            self.report.notes.push(note);
            return true;
        }
        if is_edited_there {
            let text = text_of(&post, is_pulled);
            // A text that was written here is applied and pushed as it is, so it must stay real.
            if !is_pulled && self.forge.first_doubt(&text, &annotation.text).is_some() {
                let (id, url) = (&annotation.id, &post.url);
                self.report.notes.push(format!(
                    "{id} keeps your text, since gh may have rewritten the edit at {url}"
                ));
                return true;
            }
            annotation.text = self.forge.restored(&text, &annotation.text);
            if !is_pulled {
                let (category, severity) = post.part.tags.unwrap_or_default();
                (annotation.category, annotation.severity) = (Some(category), Some(severity));
            }
            let agreed = digests::of_post(&post, is_pulled);
            self.link(&post.id, Role::Comment, annotation.id.as_str(), agreed);
            self.report.edited += 1;
        }
        self.origins
            .refresh(&mut annotation.origin, &post, is_edited_there);
        true
    }

    /// A pulled thread's severity follows the forge, as when a request for changes is made or
    /// lifted. A severity that the reviewer has chosen stays.
    fn take_severity(&mut self, annotation: &mut Annotation, thread: &Thread) {
        if !is_pulled(&annotation.origin) {
            return;
        }
        let (_, now) = self.tags_of(thread, thread.request);
        let link = self.local.links.get(&local_side::severity_id(thread));
        // An export and an older store have no such link. The thread is then taken to have been
        // pulled while its request was in force.
        let (_, in_force) = self.tags_of(thread, thread.request.and(Some(ChangeRequest::InForce)));
        let before = link
            .and_then(|it| it.agreed.parse().ok())
            .unwrap_or(in_force);
        if annotation.severity == Some(before) {
            annotation.severity = Some(now);
            // The most severe comes first in the order.
            self.report.raised += usize::from(now < before);
            self.report.lowered += usize::from(now > before);
        }
        self.link_severity(annotation, thread, now);
    }

    /// On GitLab, an edit can give a suggestion other lines, while an anchor never changes. Such a
    /// suggestion is made to name its reach, so that it is never applied to the anchor's lines.
    fn take_reach(&mut self, annotation: &mut Annotation, thread: &Thread) -> Result<()> {
        let Subject::Lines {
            range,
            quote,
            reach: Some(reach),
            ..
        } = &thread.subject
        else {
            return Ok(());
        };
        let text = reach::spelled_out(&annotation.text, *reach);
        if text != annotation.text
            && !self.local.is_edited(annotation)
            && !self.anchors.is_on(&annotation.anchor, *range, quote)?
        {
            annotation.text = text;
            let (id, url) = (&annotation.id, &thread.posts[0].url);
            let note = format!("{id} has a suggestion that is now for other lines: see {url}");
            self.report.notes.push(note);
        }
        Ok(())
    }

    fn tags_of(&self, thread: &Thread, request: Option<ChangeRequest>) -> (Category, Severity) {
        let post = &thread.posts[0];
        match post.part.tags {
            // Someone from outside does not get to decide what `check` fails on.
            _ if self.origins.of(post).trust == Trust::Withheld => Default::default(),
            Some(tags) => tags,
            None => (Category::default(), severity_of(thread, request)),
        }
    }

    /// Deletes the annotations of threads that are gone, unless that would lose words of ours.
    fn take_deletions(&mut self, threads: &[Thread]) -> Result<()> {
        let (writer, review) = (self.review.writer, self.review.id);
        let present = local_side::ids_in(threads);
        for annotation in &self.local.annotations {
            let thread = self.local.link_of(Role::Thread, annotation);
            if thread.is_none_or(|(id, _)| present.contains(id)) {
                continue;
            }
            let id = &annotation.id;
            if self.local.is_edited(annotation) || !self.local.unsent_replies(annotation).is_empty()
            {
                let kept = Annotation {
                    needs_picking: true,
                    ..annotation.clone()
                };
                writer.rewrite_annotation(review, &kept)?;
                let forge = self.forge.name;
                let note = format!("{id} was deleted on {forge}, and is kept for what you added");
                self.report.notes.push(note);
            } else {
                writer.delete_annotation(review, id)?;
                self.report.deleted += 1;
            }
        }
        let links = &mut self.local.links;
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

    fn link_severity(&mut self, annotation: &Annotation, thread: &Thread, severity: Severity) {
        let (remote, local) = (local_side::severity_id(thread), annotation.id.as_str());
        self.link(&remote, Role::Severity, local, severity.to_string());
    }

    pub fn link(&mut self, remote: &str, role: Role, local: &str, agreed: String) {
        let link = Link {
            role,
            local: local.into(),
            agreed,
        };
        self.local.links.insert(remote.into(), link);
    }
}

pub(super) fn text_of(post: &Post, is_pulled: bool) -> String {
    match is_pulled {
        true => post.part.without_tags(),
        false => post.part.text.clone(),
    }
}

/// A request for changes blocks a merge, so its threads are Major here.
fn severity_of(thread: &Thread, request: Option<ChangeRequest>) -> Severity {
    match thread.subject {
        _ if request == Some(ChangeRequest::InForce) => Severity::Major,
        Subject::ReviewBody { .. } => Severity::Info,
        Subject::General | Subject::File { .. } | Subject::Lines { .. } => Severity::default(),
    }
}
