//! `pr push`: showing what would go to the pull request, and then sending just that.

use anyhow::{Context as _, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Ours, Plan, Preview, PushOptions};
use crate::exchange::pull_request;
use crate::forge::{Client, ForgeError, OnWait, PullRequest};
use crate::model::Digest;
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::request::{Allowed, Effect, Request};
use crate::summary::counted;

struct Prepared<'a> {
    client: Client<'a>,
    pull_request: PullRequest,
    ours: Ours,
    plan: Plan,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PreviewPush {
    pub options: PushOptions,
}

impl Request for PreviewPush {
    const NAME: &'static str = "pr_preview";
    const ALLOWED: Allowed = Allowed::Reviewer("push a review");
    const EFFECT: Effect = Effect::WaitsAndWrites;
    type Answer = Preview;

    fn answer(self, context: &Context) -> Result<Preview> {
        let options = &self.options;
        let _lock = pull_request::lock(context)?;
        let review = current::open(context)?;
        let prepared = prepare(&review, options, &context.on_wait)?;
        // The last push may have been killed when all was sent, and nothing was linked yet.
        if !options.is_dry_run && !prepared.ours.links.is_empty() {
            save_links(&review, &prepared.client, &prepared.ours)?;
        }
        Ok(prepared.preview())
    }
}

/// Sends what the preview with this digest showed. The answer is what the reviewer should know.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Push {
    pub options: PushOptions,
    pub digest: Digest,
}

impl Request for Push {
    const NAME: &'static str = "pr_push";
    const ALLOWED: Allowed = Allowed::Reviewer("push a review");
    const EFFECT: Effect = Effect::WaitsAndWrites;
    type Answer = Vec<String>;

    fn answer(self, context: &Context) -> Result<Vec<String>> {
        let context = &mut context.fresh();
        let _lock = pull_request::lock(context)?;
        context.look_again();
        let review = current::open(context)?;
        let prepared = prepare(&review, &self.options, &context.on_wait)?;
        ensure!(
            prepared.preview().digest == self.digest,
            ForgeError::ChangedSincePreview
        );

        let Prepared {
            client,
            pull_request,
            mut ours,
            plan,
        } = prepared;
        let sent = pull_request::send(&client, pull_request, &mut ours, &plan);
        save_links(&review, &client, &ours)?;
        sent.context("the push stopped, and another will send only what is missing")
    }
}

fn prepare<'a>(
    review: &Review,
    options: &PushOptions,
    on_wait: OnWait<'a>,
) -> Result<Prepared<'a>> {
    let (client, mut pull_request) = pull_request::connect(review, None, on_wait)?;
    let as_read = pull_request.clone();
    let mut ours = Ours::load(review, &client.address.url)?;
    ours.recognise(&mut pull_request);
    let mut plan = pull_request::plan(review, &client, &pull_request, &ours, options)?;
    let left_behind = note_on_accepted(review, &client, as_read, &plan)?;
    plan.notes.extend(left_behind);
    // GitHub allows only one, and submitting it would publish drafts that were never shown here.
    let has_draft = pull_request
        .pending
        .as_ref()
        .is_some_and(|it| !it.is_leftover);
    ensure!(
        !has_draft || plan.going.is_empty(),
        "you have a pending review on {}; submit or discard it there first",
        client.address.url
    );
    Ok(Prepared {
        client,
        pull_request,
        ours,
        plan,
    })
}

/// After an accept, a pull or any feedback begins another review, and a push then sends that one.
/// What the accepted one has yet to send must not be forgotten in silence.
fn note_on_accepted(
    review: &Review,
    client: &Client,
    mut pull_request: PullRequest,
    plan: &Plan,
) -> Result<Option<String>> {
    let (Some(_), Some(record)) = (&review.record, review.earlier.last()) else {
        return Ok(None);
    };
    // One that was never about this pull request matters only if there is nothing else to push.
    let (id, url) = (record.id, &client.address.url);
    let was_linked = review.sources.store()?.pull_request(id)?.as_ref() == Some(url);
    if !was_linked && !plan.going.is_empty() {
        return Ok(None);
    }
    let accepted = current::beside(review, record.clone());
    let mut ours = Ours::load(&accepted, url)?;
    ours.recognise(&mut pull_request);
    let options = PushOptions {
        may_approve: true,
        ..PushOptions::default()
    };
    let unsent = pull_request::plan(&accepted, client, &pull_request, &ours, &options)?.going;
    let note = format!(
        "the accepted review has {} not pushed yet: `review-summary pr push --review {id}`",
        counted(unsent.len(), "item")
    );
    Ok((!unsent.is_empty()).then_some(note))
}

/// It opens no review, since the one that is pushed may be accepted.
fn save_links(review: &Review, client: &Client, ours: &Ours) -> Result<()> {
    let Some(id) = ours.review else {
        return Ok(());
    };
    let store = review.sources.store()?;
    store.write(|writer| writer.set_links(id, &client.address.url, &ours.links))
}

impl Prepared<'_> {
    fn preview(&self) -> Preview {
        Preview::new(&self.client.address, &self.pull_request, &self.plan)
    }
}
