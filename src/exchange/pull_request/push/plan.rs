//! Working out what a push sends. The preview and the push are made from the same plan.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::placement::{Placer, quoted_place};
use super::plan_verdict;
use super::preview::Entry;
use crate::comments::{annotations, placing};
use crate::exchange::pull_request::connect;
use crate::exchange::pull_request::digests::{self, is_pulled};
use crate::exchange::pull_request::local_side::LocalSide;
use crate::forge::body::{self, Part};
use crate::forge::{Forge, NewReview, NewThread, Profile, PullRequest, Thread};
use crate::model::{Comment, CommentId, Error, ReviewId, is_same_name};
use crate::review::current::Review;
use crate::store::{Annotation, Role};

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PushOptions {
    /// Findings, older annotations and conflicting edits are sent only if they are listed here.
    pub picked: Vec<CommentId>,
    /// A person will read the preview and answer it.
    pub may_approve: bool,
    /// Nothing is sent, and nothing is stored.
    pub is_dry_run: bool,
    /// An earlier review to push, in place of the one that the request is about.
    pub review: Option<ReviewId>,
}

#[derive(Debug, Default)]
pub struct Plan {
    pub review: NewReview,
    /// What follows the review, each in the thread of an annotation.
    pub changes: Vec<(CommentId, Change)>,
    /// The review and the changes, as the preview lists them.
    pub going: Vec<Entry>,
    pub unpicked: Vec<Entry>,
    pub notes: Vec<String>,
}

/// In the order that they are sent.
#[derive(Debug)]
pub enum Change {
    Reply(Part),
    Edit(Part),
    SetResolved(bool),
}

pub(super) struct Planner<'a> {
    pub forge: &'static Profile,
    pub local: &'a LocalSide,
    pub options: &'a PushOptions,
    /// Text under any other name is attributed to its author.
    own_names: Vec<String>,
    pub plan: Plan,
}

pub fn plan(
    review: &Review,
    forge: &dyn Forge,
    pull_request: &PullRequest,
    local: &LocalSide,
    options: &PushOptions,
) -> Result<Plan> {
    let public: Vec<_> = local
        .annotations
        .iter()
        .filter(|it| !it.is_private)
        .collect();
    for id in &options.picked {
        ensure!(
            public.iter().any(|it| it.id == *id),
            Error::UnknownComment(id.clone())
        );
    }
    let mut own_names = vec![review.context.author()];
    own_names.extend(review.context.workspace.user_name());
    let mut planner = Planner {
        forge: forge.address().forge,
        local,
        options,
        own_names,
        plan: Plan::default(),
    };
    let mut placer = Placer::new(review, forge, pull_request);
    plan_verdict::add(&mut planner, review, &mut placer, pull_request)?;

    let threads: HashMap<_, _> = pull_request.threads.iter().map(|it| (&it.id, it)).collect();
    let anchors: Vec<_> = public.iter().map(|it| &it.anchor).collect();
    let mut follow_ups = Vec::new();
    for (annotation, place) in public.into_iter().zip(placing::place(review, &anchors)?) {
        let comment = annotations::as_comment(annotation.clone(), place);
        let remote = match local.link_of(Role::Thread, annotation) {
            Some((id, _)) => threads
                .get(id)
                .map_or(Remote::Gone, |thread| Remote::Thread(thread)),
            None if is_pulled(&annotation.origin) => Remote::Gone,
            None => match planner.add_annotation(annotation, &comment, &mut placer)? {
                Some(remote) => remote,
                None => continue,
            },
        };
        follow_ups.push((annotation, comment, remote));
    }
    // Replies are sent first, then edits, then resolutions.
    for (annotation, comment, remote) in &follow_ups {
        planner.add_replies(annotation, comment, remote);
    }
    for (annotation, comment, remote) in &follow_ups {
        planner.add_edit(annotation, comment, remote);
    }
    for (annotation, comment, remote) in &follow_ups {
        planner.add_resolution(annotation, comment, remote);
    }
    let mut plan = planner.plan;
    plan.notes.extend(notes_on_internal(local, pull_request));
    if !plan.going.is_empty() {
        plan.notes
            .extend(connect::note_on_state(forge.address(), pull_request));
    }
    Ok(plan)
}

/// An internal thread is a private annotation here, so nothing that is added to it goes. The
/// reviewer must not believe that a colleague has been answered.
fn notes_on_internal(local: &LocalSide, pull_request: &PullRequest) -> Vec<String> {
    let mut notes = Vec::new();
    for thread in pull_request.threads.iter().filter(|it| it.is_internal) {
        let id = local.id_of(thread);
        let mut private = local.annotations.iter().filter(|it| it.is_private);
        let annotation = private.find(|it| it.id == id);
        if annotation.is_some_and(|it| !local.unsent_replies(it).is_empty()) {
            let url = &thread.posts[0].url;
            notes.push(format!(
                "{id} is private, so your reply stays here; answer it at {url}"
            ));
        }
    }
    notes
}

/// Where an annotation is on the forge, or will be once the review is sent.
pub(super) enum Remote<'a> {
    Thread(&'a Thread),
    NewThread,
    NewBody,
    /// It was deleted there, or came from another pull request.
    Gone,
}

impl Planner<'_> {
    /// Adds a new annotation to the review that is sent. `None` if it is not sent.
    fn add_annotation(
        &mut self,
        annotation: &Annotation,
        comment: &Comment,
        placer: &mut Placer,
    ) -> Result<Option<Remote<'static>>> {
        let why = match &annotation.origin {
            Some(origin) => Some(format!("a finding of {}", origin.name)),
            None if annotation.is_answered => Some("an answered question".to_owned()),
            None => annotation
                .needs_picking
                .then(|| "an older annotation".to_owned()),
        };
        if let Some(why) = why
            && !self.is_picked(comment, &why)
        {
            return Ok(None);
        }
        let part = Part {
            place: quoted_place(comment),
            by: self.attribution(annotation),
            key: Some(annotation.id.to_string()),
            ..digests::part_of(annotation)
        };
        let (paths, lines) = placer.place(&annotation.anchor, comment)?.unzip();
        if paths.is_none() && self.forge.has_review_body {
            let is_added = self.add_to_body(comment, "in the review's body", part);
            return Ok(is_added.then_some(Remote::NewBody));
        }
        if !self.fits(comment, &part) {
            return Ok(None);
        }
        let thread = NewThread {
            paths,
            lines: lines.flatten(),
            part,
            is_about_lines: comment.line.is_some(),
        };
        self.plan
            .going
            .push(Entry::of_thread(self.forge, comment, &thread));
        self.plan.review.threads.push(thread);
        Ok(Some(Remote::NewThread))
    }

    /// Returns whether there was room.
    pub fn add_to_body(&mut self, comment: &Comment, how: &str, part: Part) -> bool {
        let whole = body::join(self.plan.review.body.iter().chain([&part]));
        if whole.chars().count() > self.forge.max_chars {
            self.note(comment, "does not fit in this review's body");
            return false;
        }
        self.plan
            .going
            .push(Entry::new(comment, how, part.visible()));
        self.plan.review.body.push(part);
        true
    }

    /// Whether the user picked the comment. If not, the preview offers it.
    pub fn is_picked(&mut self, comment: &Comment, why: &str) -> bool {
        let is_picked = self.options.picked.contains(&comment.id);
        if !is_picked {
            self.plan
                .unpicked
                .push(Entry::new(comment, why, comment.text.clone()));
        }
        is_picked
    }

    pub fn fits(&mut self, comment: &Comment, part: &Part) -> bool {
        let fits = self.forge.takes(part);
        if !fits {
            let why = format!("has a text that is too long for {}", self.forge.name);
            self.note(comment, &why);
        }
        fits
    }

    fn attribution(&self, annotation: &Annotation) -> Option<String> {
        match &annotation.origin {
            Some(origin) => Some(origin.name.clone()),
            None => self.other_than_us(&annotation.author),
        }
    }

    pub fn other_than_us(&self, author: &Option<String>) -> Option<String> {
        let is_us = |name: &String| self.own_names.iter().any(|own| is_same_name(own, name));
        author.clone().filter(|name| !is_us(name))
    }

    pub fn note(&mut self, comment: &Comment, what: &str) {
        let note = format!("{} ({}) {what}", comment.id, comment.place());
        self.plan.notes.push(note);
    }
}
