//! Working out what a push sends. The preview and the push are made from the same plan.

mod follow_ups;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::digests::{self, is_pulled};
use super::ours::Ours;
use super::placement::{Placement, Placer, quoted_place};
use super::preview::Entry;
use super::verdict;
use crate::comments::{annotations, placing};
use crate::forge::body::{self, Part};
use crate::forge::{Client, NewReview, NewThread, PullRequest, Thread};
use crate::model::{Comment, CommentId, Error, is_same_name};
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

struct Planner<'a> {
    ours: &'a Ours,
    options: &'a PushOptions,
    /// Text under any other name is attributed to its author.
    own_names: Vec<String>,
    plan: Plan,
}

pub fn plan(
    review: &Review,
    client: &Client,
    pull_request: &PullRequest,
    ours: &Ours,
    options: &PushOptions,
) -> Result<Plan> {
    let public: Vec<_> = ours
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
        ours,
        options,
        own_names,
        plan: Plan::default(),
    };
    let mut placer = Placer::new(review, client, pull_request);
    verdict::add(
        &mut planner.plan,
        review,
        &mut placer,
        pull_request,
        ours,
        options,
    )?;

    let threads: HashMap<_, _> = pull_request.threads.iter().map(|it| (&it.id, it)).collect();
    let anchors: Vec<_> = public.iter().map(|it| &it.anchor).collect();
    let mut follow_ups = Vec::new();
    for (annotation, place) in public.into_iter().zip(placing::place(review, &anchors)?) {
        let comment = annotations::as_comment(annotation.clone(), place);
        let remote = match ours.link_of(Role::Thread, annotation) {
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
    if pull_request.is_closed && !plan.going.is_empty() {
        plan.notes.push("the pull request is closed".into());
    }
    Ok(plan)
}

/// Where an annotation is on GitHub, or will be once the review is sent.
enum Remote<'a> {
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
            None => annotation
                .needs_picking
                .then(|| "an older annotation".to_owned()),
        };
        if let Some(why) = why
            && !self.is_picked(comment, &why)
        {
            return Ok(None);
        }
        let mut part = Part {
            place: quoted_place(comment),
            by: self.attribution(annotation),
            key: Some(annotation.id.to_string()),
            ..digests::part_of(annotation)
        };
        let (path, lines) = match placer.place(&annotation.anchor, comment)? {
            Placement::Lines(path, lines) => (path, Some(lines)),
            Placement::File(path) => (path, None),
            Placement::Body => {
                let is_added = self.add_to_body(comment, "in the review's body", part);
                return Ok(is_added.then_some(Remote::NewBody));
            }
        };
        // GitHub already shows which file a file comment is about.
        if comment.line.is_none() {
            part.place = None;
        }
        if !self.fits(comment, &part) {
            return Ok(None);
        }
        let thread = NewThread {
            path: path.to_string(),
            lines,
            part,
        };
        self.plan.going.push(Entry::of_thread(comment, &thread));
        self.plan.review.threads.push(thread);
        Ok(Some(Remote::NewThread))
    }

    /// Returns whether there was room.
    fn add_to_body(&mut self, comment: &Comment, how: &str, part: Part) -> bool {
        let whole = body::join(self.plan.review.body.iter().chain([&part]));
        if whole.chars().count() > body::MAX_CHARS {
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
    fn is_picked(&mut self, comment: &Comment, why: &str) -> bool {
        let is_picked = self.options.picked.contains(&comment.id);
        if !is_picked {
            self.plan
                .unpicked
                .push(Entry::new(comment, why, comment.text.clone()));
        }
        is_picked
    }

    fn fits(&mut self, comment: &Comment, part: &Part) -> bool {
        let fits = part.fits();
        if !fits {
            self.note(comment, "has a text that is too long for GitHub");
        }
        fits
    }

    fn attribution(&self, annotation: &Annotation) -> Option<String> {
        match &annotation.origin {
            Some(origin) => Some(origin.name.clone()),
            None => self.other_than_us(&annotation.author),
        }
    }

    fn other_than_us(&self, author: &Option<String>) -> Option<String> {
        let is_us = |name: &String| self.own_names.iter().any(|own| is_same_name(own, name));
        author.clone().filter(|name| !is_us(name))
    }

    fn note(&mut self, comment: &Comment, what: &str) {
        let note = format!("{} ({}) {what}", comment.id, comment.place());
        self.plan.notes.push(note);
    }
}
