//! `pr pull`: bringing a pull request's threads into the review.

mod anchors;
mod merge_replies;
mod merge_threads;
mod report;
mod trust;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::report::PullReport;
use self::trust::Origins;
use super::commit_files::CommitFiles;
use super::local_side::LocalSide;
use super::{admit, connect};
use crate::forge::{Address, PullRequest};
use crate::model::Error;
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::request::{Allowed, Effect, Request};
use crate::review::writing;
use crate::store::Description;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pull {
    pub number: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct PullOutcome {
    pub sentence: String,
    /// How many texts wait to be admitted.
    pub withheld: usize,
    pub notes: Vec<String>,
}

impl Request for Pull {
    const NAME: &'static str = "pr_pull";
    const ALLOWED: Allowed = Allowed::Anyone;
    const EFFECT: Effect = Effect::WaitsAndWrites;
    type Answer = PullOutcome;

    fn answer(self, context: &Context) -> Result<PullOutcome> {
        ensure!(context.caller.review.is_none(), Error::ReviewIsOnlyRead);
        let _lock = connect::lock(context)?;
        let review = current::open(context)?;
        let branch = branch_of(&review)?;
        let (forge, mut pull_request) = connect::connect(&review, self.number)?;
        let address = forge.address();
        if self.number.is_some() {
            ensure_may_choose(&review, address)?;
        }

        let local = LocalSide::load(&review, &address.url, &mut pull_request)?;
        let mut files = CommitFiles::new(&pull_request);
        let news = Vec::from_iter(pull_request.threads.iter().filter(|it| local.has_news(it)));
        for thread in &news {
            let id = local.id_of(thread);
            if review.record.is_none() || !local.annotations.iter().any(|it| it.id == id) {
                files.fetch_for(&review, &*forge, thread)?;
            }
        }

        let mut report = PullReport::default();
        match (&review.record, local.review) {
            // An accept stands until there is something new to review.
            (None, Some(accepted)) if news.is_empty() => {
                let (store, url) = (review.sources.store()?, &address.url);
                store.write(|writer| writer.set_links(accepted, url, &local.links))?;
            }
            _ => writing::write(context, |review| {
                ensure!(
                    branch_of(review)? == branch,
                    "the branch was switched during the pull"
                );
                let vcs = context.workspace.vcs();
                let origins = Origins {
                    address: address.clone(),
                    trusted_bots: vcs.map(|vcs| vcs.trusted_bots()).unwrap_or_default(),
                };
                report = merge_threads::merge(review, &mut pull_request, &origins, &files)?;
                let description = Description {
                    text: format!("{}\n\n{}", pull_request.title, pull_request.body),
                    is_trusted: pull_request.is_own || pull_request.is_by_insider,
                };
                review.writer.set_description(review.id, &description)?;
                report.withheld = admit::withheld_in(review)?.len();
                Ok(())
            })?,
        }
        report.name = address.to_string();
        let notes = &mut report.notes;
        notes.extend(connect::note_on_state(address, &pull_request));
        notes.extend(note_on_head(&review, address, &pull_request)?);
        Ok(PullOutcome {
            sentence: report.sentence(),
            withheld: report.withheld,
            notes: report.notes,
        })
    }
}

/// The reviewer's next push goes to the pull request that was pulled last, so an agent may name only
/// the one that the review has anyway.
fn ensure_may_choose(review: &Review, named: &Address) -> Result<()> {
    let allowed = review.context.ensure_may_review("choose the pull request");
    allowed.or_else(|refusal| match connect::connect(review, None) {
        Ok((usual, _)) if usual.address().url == named.url => Ok(()),
        _ => Err(refusal),
    })
}

fn branch_of(review: &Review) -> Result<Option<String>> {
    Ok(review
        .repository()?
        .and_then(|(_, checkout)| checkout.branch.clone()))
}

/// Threads are placed in the files that are here, which may not be the pull request's.
fn note_on_head(
    review: &Review,
    address: &Address,
    pull_request: &PullRequest,
) -> Result<Option<String>> {
    let Some(vcs) = review.context.workspace.vcs() else {
        return Ok(None);
    };
    let head = &pull_request.head;
    // This is git's HEAD, and jj's working copy, which can itself have been pushed.
    let is_here = match vcs.commit("@")? {
        Some(commit) => vcs.shared_commit(head, &commit)?.as_ref() == Some(head),
        None => false,
    };
    let note = format!(
        "the {}'s head {} is not in what is checked out",
        address.forge.noun,
        head.short()
    );
    Ok((!is_here).then_some(note))
}
