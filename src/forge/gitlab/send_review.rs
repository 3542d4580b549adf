//! Sending new threads and a verdict.
//!
//! Each thread is published by itself. GitLab's drafts could hold them back until all are there,
//! but publishing drafts together also publishes those that were typed in the browser.

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::{GitLab, PROFILE, as_sent, position, wire};
use crate::forge::client::{Refusal, unless_refused};
use crate::forge::reach::Reach;
use crate::forge::{Event, ForgeError, NewReview, NewThread, PullRequest, Spot, body};

const REQUEST_CHANGES: &str = "mutation RequestChanges($project: ID!, $number: String!) {
  mergeRequestRequestChanges(input: { projectPath: $project, iid: $number }) { errors }
}";

/// What GitLab answers to a position that it does not take.
const BAD_REQUEST: u16 = 400;

impl GitLab<'_> {
    pub(super) fn publish(
        &self,
        pull_request: &PullRequest,
        review: &NewReview,
    ) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for thread in &review.threads {
            let spot = self.start_thread(pull_request, thread)?;
            if spot != thread.spot() {
                notes.push(thread.note_on_move(&PROFILE, spot));
            }
        }
        // The verdict's key says that the verdict is there, so it goes after the event.
        let refused = match review.event {
            Event::Comment => None,
            Event::Approve => self.approve(pull_request)?,
            Event::RequestChanges => self.request_changes()?,
        };
        notes.extend(refused.map(|what| {
            format!("GitLab refused your {what}, so the verdict went only as a comment")
        }));
        if !review.body.is_empty() {
            // A note is no thread, so it does not hold up the merge until it is resolved.
            let body = as_sent(&body::join(&review.body), None);
            self.change("POST", "notes", json!({ "body": body }))?;
        }
        Ok(notes)
    }

    /// Returns where it went: the best spot that GitLab takes.
    fn start_thread(&self, pull_request: &PullRequest, thread: &NewThread) -> Result<Spot> {
        let send = |spot| {
            let lines = thread.lines.filter(|_| spot == Spot::Lines);
            let commented = lines.map(|lines| Reach::of_range(lines.range));
            let body = as_sent(&thread.part_at(spot).to_string(), commented);
            let mut input = json!({ "body": body });
            if let Some(position) = position::of_new_thread(pull_request, thread, spot) {
                input["position"] = position;
            }
            self.change("POST", "discussions", input)
        };
        let spots = [Spot::Lines, Spot::File].into_iter();
        for spot in spots.skip_while(|spot| *spot != thread.spot()) {
            let sent = unless_refused(&[BAD_REQUEST], send(spot));
            let sent = sent.with_context(|| format!("cannot comment on {}", thread.path()))?;
            if sent.is_some() {
                return Ok(spot);
            }
        }
        send(Spot::General).map(|()| Spot::General)
    }

    /// Returns what was refused, if it was. GitLab also refuses if the head has moved, which is a
    /// failure.
    fn approve(&self, pull_request: &PullRequest) -> Result<Option<String>> {
        let Err(error) = self.change("POST", "approve", json!({ "sha": pull_request.head })) else {
            return Ok(None);
        };
        // GitLab answers 401 to someone who may not approve, and to someone who already has. If
        // the login is really lost, the next request says so.
        if !matches!(error.downcast_ref(), Some(ForgeError::NoLogin(_))) {
            return Err(error);
        }
        let endpoint = format!("{}/approvals", self.merge_request());
        let approvals: wire::Approvals = self.client.get(&endpoint)?;
        let viewer = self.viewer()?;
        let has_approved = approvals.approved_by.iter().any(|it| it.user.id == viewer);
        Ok((!has_approved).then(|| "approval".into()))
    }

    /// Returns what was refused, if it was. Only an assigned reviewer may request changes.
    fn request_changes(&self) -> Result<Option<String>> {
        let address = &self.client.address;
        let variables = json!({ "project": address.project, "number": address.number.to_string() });
        let at = "/mergeRequestRequestChanges/errors";
        let reason = match self
            .client
            .graphql::<Vec<String>>(REQUEST_CHANGES, variables, at)
        {
            Ok(errors) if errors.is_empty() => return Ok(None),
            Ok(errors) => errors.join("; "),
            // An older GitLab does not know the mutation.
            Err(error) => match error.downcast_ref() {
                Some(Refusal { status, reason, .. }) if *status < 500 => reason.clone(),
                _ => bail!(error),
            },
        };
        // An earlier approval must not outlast this verdict. With none, the answer is 404.
        let taken_back = self.change("POST", "unapprove", json!({}));
        unless_refused(&[403, 404], taken_back)?;
        Ok(Some(format!("request for changes ({reason})")))
    }
}
