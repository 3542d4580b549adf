//! This side of the exchange: a review's annotations, its verdict and its links.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::digests::{self, VERDICT_PREFIX, is_pulled};
use crate::forge::{Post, PullRequest, Subject, Thread};
use crate::model::{CommentId, Reply, ReviewId, Status};
use crate::review::current::Review;
use crate::store::{Annotation, Link, Links, Role, RoundRecord};

#[derive(Default)]
pub struct LocalSide {
    /// The open review, else the one that was accepted last, whose verdict may still have to go.
    pub review: Option<ReviewId>,
    /// Includes private and withheld ones, which would otherwise look deleted or edited.
    pub annotations: Vec<Annotation>,
    pub last_round: Option<RoundRecord>,
    pub links: Links,
}

impl LocalSide {
    /// Loading also links what earlier pushes have sent, and moves replies back into their threads.
    pub fn load(review: &Review, url: &str, pull_request: &mut PullRequest) -> Result<LocalSide> {
        let mut local = LocalSide::default();
        let mut newest_first = review.earlier.iter().chain(&review.record).rev().peekable();
        if let Some(newest) = newest_first.peek() {
            let store = review.sources.store()?;
            local.review = Some(newest.id);
            local.annotations = store.unfiltered_annotations(newest.id)?;
            local.last_round = store.rounds(newest.id)?.pop();
        }
        let present = ids_in(&pull_request.threads);
        for record in newest_first {
            let links = review.sources.store()?.links(record.id, url)?;
            // A review that follows an accept goes on from what the earlier ones have seen, and
            // one of those may have been pushed since.
            if local.links.is_empty() {
                local.links = links;
                continue;
            }
            for (id, link) in links.into_iter().filter(|(id, _)| present.contains(id)) {
                local.links.entry(id).or_insert(link);
            }
        }
        local.recognise(pull_request);
        Ok(local)
    }

    /// Links what a push has sent, and notes where the two sides have come to agree. It needs no
    /// record of the push, so it works as well after one that was killed.
    pub fn recognise(&mut self, pull_request: &mut PullRequest) {
        let annotations: HashMap<_, _> = self
            .annotations
            .iter()
            .map(|it| (it.id.as_str(), it))
            .collect();
        let mut replies = HashMap::new();
        for annotation in &self.annotations {
            for reply in &annotation.replies {
                replies.insert(digests::reply_key(&annotation.id, reply), annotation);
            }
        }
        let mut linked: HashSet<_> = self.links.values().map(|it| it.local.clone()).collect();
        for thread in &pull_request.threads {
            for (index, post) in thread.posts.iter().enumerate() {
                let Some(key) = post.key().filter(|_| !self.links.contains_key(&post.id)) else {
                    continue;
                };
                let annotation = annotations.get(key).filter(|_| index == 0);
                if key.starts_with(VERDICT_PREFIX) {
                    self.links
                        .insert(post.id.clone(), link_to(post, Role::Verdict, key));
                } else if replies.contains_key(key) && linked.insert(key.into()) {
                    self.links
                        .insert(post.id.clone(), link_to(post, Role::Reply, key));
                } else if let Some(annotation) = annotation
                    && linked.insert(key.into())
                {
                    link_sent_thread(&mut self.links, thread, annotation);
                }
            }
        }
        for thread in &pull_request.threads {
            let link = self.links.get(&thread.id);
            if let Some(annotation) = link.and_then(|it| annotations.get(it.local.as_str())) {
                note_agreement(&mut self.links, thread, annotation);
            }
        }
        regroup(&self.links, &replies, &mut pull_request.threads);
    }

    /// The id that a thread's annotation has, or would be given.
    pub fn id_of(&self, thread: &Thread) -> CommentId {
        let link = self.links.get(&thread.id);
        link.map_or_else(|| digests::id_for(thread), |it| it.local.clone().into())
    }

    /// What the forge knows an annotation's thread or text by, and the link.
    pub fn link_of(&self, role: Role, annotation: &Annotation) -> Option<(&String, &Link)> {
        find_link(&self.links, role, annotation.id.as_str())
    }

    pub fn is_linked(&self, role: Role, key: &str) -> bool {
        find_link(&self.links, role, key).is_some()
    }

    /// Whether its text was edited here since the two sides last agreed on it.
    pub fn is_edited(&self, annotation: &Annotation) -> bool {
        let link = self.link_of(Role::Comment, annotation);
        link.is_some_and(|(_, it)| it.agreed != digests::of_annotation(annotation))
    }

    /// The replies that were written here and have not gone, each with its key.
    pub fn unsent_replies<'a>(&self, annotation: &'a Annotation) -> Vec<(String, &'a Reply)> {
        let mut unsent = Vec::new();
        for reply in annotation.replies.iter().filter(|it| it.origin.is_none()) {
            let key = digests::reply_key(&annotation.id, reply);
            let is_repeated = unsent.iter().any(|(other, _)| *other == key);
            if !is_repeated && !self.is_linked(Role::Reply, &key) {
                unsent.push((key, reply));
            }
        }
        unsent
    }

    /// Whether a thread that has no annotation should get one. One that was deleted here, or closed
    /// with its review, comes back only if someone has written in it or reopened it.
    pub fn has_news(&self, thread: &Thread) -> bool {
        let is_new = |post: &Post| match self.links.get(&post.id) {
            Some(link) => link.role != Role::Verdict && !digests::is_as_agreed(post, link),
            None => true,
        };
        let was_resolved = |link: &Link| link.agreed == digests::of_state(true);
        let is_reopened =
            !thread.is_resolved && self.links.get(&thread.id).is_some_and(was_resolved);
        is_reopened || thread.posts.iter().any(is_new)
    }
}

/// Every id that a link to one of `threads` can have.
pub fn ids_in(threads: &[Thread]) -> HashSet<String> {
    let mut ids = HashSet::new();
    for thread in threads {
        ids.extend([thread.id.clone(), severity_id(thread)]);
        ids.extend(thread.posts.iter().map(|post| post.id.clone()));
    }
    ids
}

/// A severity has no id on the forge, so its link is kept under this one.
pub fn severity_id(thread: &Thread) -> String {
    format!("severity of {}", thread.id)
}

/// The post that is an annotation's own text, unless that was deleted.
pub fn first_post<'t>(links: &'t Links, thread: &'t Thread) -> Option<(&'t Post, &'t Link)> {
    let post = thread.posts.first()?;
    let link = links.get(&post.id).filter(|it| it.role == Role::Comment)?;
    Some((post, link))
}

fn link_to(post: &Post, role: Role, key: &str) -> Link {
    Link {
        role,
        local: key.into(),
        agreed: digests::of_post(post, false),
    }
}

fn link_sent_thread(links: &mut Links, thread: &Thread, annotation: &Annotation) {
    let (post, id) = (&thread.posts[0], annotation.id.as_str());
    let mut text = link_to(post, Role::Comment, id);
    // No link says what was sent. If the post was edited there, ours is taken for the text
    // that was sent, so that a pull takes the edit.
    if post.is_edited {
        text.agreed = digests::of_annotation(annotation);
    }
    links.insert(post.id.clone(), text);
    let state = Link {
        role: Role::Thread,
        local: id.into(),
        agreed: digests::of_state(false),
    };
    links.insert(thread.id.clone(), state);
}

fn note_agreement(links: &mut Links, thread: &Thread, annotation: &Annotation) {
    if thread.is_resolved == (annotation.status == Status::Resolved)
        && let Some(link) = links.get_mut(&thread.id)
    {
        link.agreed = digests::of_state(thread.is_resolved);
    }
    let post = &thread.posts[0];
    let theirs = digests::of_post(post, is_pulled(&annotation.origin));
    if let Some(link) = links
        .get_mut(&post.id)
        .filter(|it| it.role == Role::Comment)
        && theirs == digests::of_annotation(annotation)
    {
        link.agreed = theirs;
    }
}

/// A review's body takes no replies, so a push puts them in the body of the review that it sends.
/// This moves each back into its thread.
fn regroup(links: &Links, replies: &HashMap<String, &Annotation>, threads: &mut Vec<Thread>) {
    let mut strays = Vec::new();
    for thread in std::mem::take(threads) {
        match thread_replied_to(links, replies, &thread) {
            Some(id) => strays.push((id, thread.posts)),
            None => threads.push(thread),
        }
    }
    for (id, posts) in strays {
        if let Some(thread) = threads.iter_mut().find(|it| it.id == *id) {
            thread.posts.extend(posts);
        }
    }
}

/// The id of the thread that `thread` belongs in, if it is really a reply in a review's body.
fn thread_replied_to<'l>(
    links: &'l Links,
    replies: &HashMap<String, &Annotation>,
    thread: &Thread,
) -> Option<&'l String> {
    if !matches!(thread.subject, Subject::ReviewBody { .. }) {
        return None;
    }
    let link = links.get(&thread.posts[0].id)?;
    let annotation = replies.get(&link.local)?;
    let (id, _) = find_link(links, Role::Thread, annotation.id.as_str())?;
    Some(id)
}

fn find_link<'l>(links: &'l Links, role: Role, local: &str) -> Option<(&'l String, &'l Link)> {
    links
        .iter()
        .find(|(_, link)| link.role == role && link.local == local)
}
