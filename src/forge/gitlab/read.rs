//! Reading a merge request, every page of it.

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use super::{GitLab, HIDDEN, PROFILE, position, quick_actions, wire};
use crate::forge::body::Part;
use crate::forge::client::unless_refused;
use crate::forge::{ChangeRequest, ForgeError, Post, PullRequest, State, Subject, Thread, reach};
use crate::model::{self, Side};

/// The facts about the merge request that reading a thread needs.
struct MergeRequestFacts {
    viewer: u64,
    can_reply: bool,
    can_resolve_any: bool,
    /// The reviewers whose request for changes stands.
    objectors: Vec<u64>,
}

impl GitLab<'_> {
    pub(super) fn read(&self) -> Result<PullRequest> {
        let found = unless_refused(&[404], self.client.get(&self.merge_request()))?;
        let missing = ForgeError::NoPullRequest(&PROFILE, self.client.address.to_string());
        let mut overview: wire::MergeRequest = found.ok_or(missing)?;
        self.project_id.set(Some(overview.project_id));
        let commits = match overview.diff_refs.take() {
            Some(commits) => commits,
            None => self.newest_version()?,
        };
        let viewer = self.viewer()?;
        let discussions = self.discussions(viewer)?;

        let author = overview.author.as_ref().map(|user| user.id);
        let mut people = BTreeSet::from_iter(author.into_iter().chain([viewer]));
        let notes = discussions.iter().flat_map(|it| &it.notes);
        people.extend(notes.filter_map(wire::Note::writer));
        self.look_up(people)?;

        let is_own = author == Some(viewer);
        let can_push = self.person(Some(viewer)).has_write_access;
        let facts = MergeRequestFacts {
            viewer,
            can_reply: can_push || overview.discussion_locked != Some(true),
            can_resolve_any: can_push || is_own,
            objectors: self.objectors(&overview)?,
        };
        let threads = discussions.iter().map(|it| self.thread(it, &facts));
        let is_from_fork = overview.source_project_id != Some(overview.project_id);
        Ok(PullRequest {
            id: overview.id.to_string(),
            title: overview.title,
            body: overview.description.unwrap_or_default(),
            is_by_insider: self.person(author).has_write_access && !is_from_fork,
            state: match overview.state.as_str() {
                "merged" => State::Merged,
                "closed" => State::Closed,
                _ => State::Open,
            },
            head: commits.head_sha,
            base: commits.start_sha,
            fork: commits.base_sha,
            is_own,
            threads: threads.collect(),
            pending: None,
        })
    }

    fn newest_version(&self) -> Result<wire::DiffRefs> {
        let endpoint = format!("{}/versions", self.merge_request());
        let versions: Vec<wire::DiffRefs> = self.client.get(&endpoint)?;
        let newest = versions.into_iter().next();
        newest.context("GitLab has not made the merge request's diff yet; try again in a moment")
    }

    /// The threads, and of the general conversation only what a push put there. None is empty.
    fn discussions(&self, viewer: u64) -> Result<Vec<wire::Discussion>> {
        let endpoint = format!("{}/discussions?per_page=100", self.merge_request());
        let mut discussions: Vec<wire::Discussion> = self.client.get_all(&endpoint)?;
        discussions.retain_mut(|discussion| {
            discussion.notes.retain(|note| !note.system);
            let Some(first) = discussion.notes.first() else {
                return false;
            };
            let is_pushed =
                first.writer() == Some(viewer) && Part::parse(&first.body).key.is_some();
            // A thread is internal or public as a whole, and so is its annotation.
            if !first.is_internal() {
                discussion.notes.retain(|note| !note.is_internal());
            }
            !discussion.individual_note || is_pushed
        });
        Ok(discussions)
    }

    fn objectors(&self, overview: &wire::MergeRequest) -> Result<Vec<u64>> {
        if overview.reviewers.as_ref().is_none_or(Vec::is_empty) {
            return Ok(Vec::new());
        }
        let endpoint = format!("{}/reviewers?per_page=100", self.merge_request());
        let reviewers = unless_refused(HIDDEN, self.client.get_all::<wire::Reviewer>(&endpoint))?;
        let objectors = reviewers.into_iter().flatten();
        let objectors = objectors.filter(|it| it.state == "requested_changes");
        Ok(objectors.map(|it| it.user.id).collect())
    }

    fn thread(&self, discussion: &wire::Discussion, facts: &MergeRequestFacts) -> Thread {
        let (notes, viewer) = (&discussion.notes, facts.viewer);
        let (first, starter) = (&notes[0], notes[0].writer());
        let subject = position::subject_of(first);
        let posts = notes.iter().map(|note| self.post(note, &subject, viewer));
        let mut resolvable = notes.iter().filter(|note| note.resolvable);
        // The viewer's own request comes from a push, which must not change their severities.
        let is_objection = starter.is_some_and(|id| id != viewer && facts.objectors.contains(&id));
        Thread {
            id: discussion.id.clone(),
            commit: first.position.as_ref().and_then(|it| it.head_sha.clone()),
            posts: posts.collect(),
            subject,
            is_resolved: first.resolvable && resolvable.all(|note| note.resolved == Some(true)),
            can_reply: facts.can_reply,
            can_toggle: first.resolvable && facts.can_resolve_any,
            request: is_objection.then_some(ChangeRequest::InForce),
            is_internal: first.is_internal(),
        }
    }

    fn post(&self, note: &wire::Note, subject: &Subject, viewer: u64) -> Post {
        let mut body = quick_actions::restored(&note.body);
        if let Some(commented) = commented_lines(subject) {
            body = reach::bare_where_it_fits(&body, commented);
        }
        let person = self.person(note.writer());
        // A self-hosted GitLab gives times in its own zone.
        let created_at = model::parse_time(&note.created_at).map(model::timestamp);
        Post {
            id: note.id.to_string(),
            url: format!("{}#note_{}", self.client.address.url, note.id),
            author: note.author.as_ref().map(|user| user.username.clone()),
            is_bot: person.is_bot,
            has_write_access: person.has_write_access,
            is_own: note.writer() == Some(viewer),
            created_at: created_at.unwrap_or_else(model::now),
            // A note's time also changes when it is resolved, or moved by a push.
            is_edited: false,
            part: Part::parse(&body),
        }
    }
}

/// The lines that a bare suggestion in a thread stands for. `None` where none can be applied.
pub(super) fn commented_lines(subject: &Subject) -> Option<reach::Reach> {
    match subject {
        Subject::Lines {
            side: Side::New,
            range,
            reach,
            ..
        } => Some(reach.unwrap_or(reach::Reach::of_range(*range))),
        _ => None,
    }
}
