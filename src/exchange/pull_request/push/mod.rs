//! `pr push`: showing what would go to the pull request, and then sending just that.

mod placement;
mod plan;
mod plan_follow_ups;
mod plan_verdict;
mod preview;
mod send_plan;

use anyhow::{Context as _, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use self::plan::Plan;
pub use self::plan::PushOptions;
pub use self::preview::{LeftBehind, Preview};
use super::connect;
use super::local_side::LocalSide;
use crate::forge::{Forge, ForgeError, PullRequest};
use crate::model::Digest;
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::request::{Allowed, Effect, Request};

struct Prepared<'a> {
    forge: Box<dyn Forge + 'a>,
    pull_request: PullRequest,
    local: LocalSide,
    plan: Plan,
    left_behind: Option<LeftBehind>,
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
        let _lock = connect::lock(context)?;
        let review = open(context, options)?;
        let prepared = prepare(&review, options)?;
        // The last push may have been killed when all was sent, and nothing was linked yet.
        if !options.is_dry_run && !prepared.local.links.is_empty() {
            save_links(&review, &*prepared.forge, &prepared.local)?;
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
        let _lock = connect::lock(context)?;
        context.look_again();
        let review = open(context, &self.options)?;
        let prepared = prepare(&review, &self.options)?;
        ensure!(
            prepared.preview().digest == self.digest,
            ForgeError::ChangedSincePreview(prepared.forge.address().forge)
        );

        let Prepared {
            forge, mut local, ..
        } = prepared;
        let sent = send_plan::send(&*forge, prepared.pull_request, &mut local, &prepared.plan);
        save_links(&review, &*forge, &local)?;
        sent.context("the push stopped, and another will send only what is missing")
    }
}

fn open<'a>(context: &'a Context, options: &PushOptions) -> Result<Review<'a>> {
    match options.review {
        Some(id) => current::open_by_id(context, id),
        None => current::open(context),
    }
}

fn prepare<'a>(review: &Review<'a>, options: &PushOptions) -> Result<Prepared<'a>> {
    let (forge, mut pull_request) = connect::connect(review, None)?;
    let as_read = pull_request.clone();
    let local = LocalSide::load(review, &forge.address().url, &mut pull_request)?;
    let plan = plan::plan(review, &*forge, &pull_request, &local, options)?;
    let left_behind = left_behind(review, &*forge, as_read, &plan)?;
    // GitHub allows only one pending review, and submitting it would publish drafts that were never
    // shown here.
    let has_draft = pull_request
        .pending
        .as_ref()
        .is_some_and(|it| !it.is_leftover);
    ensure!(
        !has_draft || plan.going.is_empty(),
        "you have a pending review on {}; submit or discard it there first",
        forge.address().url
    );
    Ok(Prepared {
        forge,
        pull_request,
        local,
        plan,
        left_behind,
    })
}

/// After an accept, a pull or any feedback begins another review, and a push then sends that one.
/// What the accepted one has yet to send must not be forgotten in silence.
fn left_behind(
    review: &Review,
    forge: &dyn Forge,
    mut pull_request: PullRequest,
    plan: &Plan,
) -> Result<Option<LeftBehind>> {
    let (Some(_), Some(record)) = (&review.record, review.earlier.last()) else {
        return Ok(None);
    };
    // An accepted review that was never about this pull request matters only if there is nothing
    // else to push.
    let (id, url) = (record.id, &forge.address().url);
    let was_linked = review.sources.store()?.pull_request(id)?.as_ref() == Some(url);
    if !was_linked && !plan.going.is_empty() {
        return Ok(None);
    }
    let accepted = current::beside(review, record.clone());
    let local = LocalSide::load(&accepted, url, &mut pull_request)?;
    let options = PushOptions {
        may_approve: true,
        ..PushOptions::default()
    };
    let unsent = plan::plan(&accepted, forge, &pull_request, &local, &options)?;
    let items = unsent.going.len();
    Ok((items > 0).then_some(LeftBehind { review: id, items }))
}

/// Writes straight to the store, since the review that is pushed may be accepted, and an ordinary
/// write would begin a new one.
fn save_links(review: &Review, forge: &dyn Forge, local: &LocalSide) -> Result<()> {
    let Some(id) = local.review else {
        return Ok(());
    };
    let store = review.sources.store()?;
    store.write(|writer| writer.set_links(id, &forge.address().url, &local.links))
}

impl Prepared<'_> {
    fn preview(&self) -> Preview {
        Preview {
            left_behind: self.left_behind,
            ..Preview::new(self.forge.address(), &self.pull_request, &self.plan)
        }
    }
}
