//! Why a change was made, and the agent's own account of it. Nothing here is parsed.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::compare::Diff;
use crate::model::{self, Audience, CommitId, WITHHELD_TEXT};
use crate::reading::since::{self, Since};
use crate::reading::{Comparison, Tab};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::other_checkouts;
use crate::review::request::Request;
use crate::store::{Store, TurnRecord};
use crate::turns;
use crate::vcs::Commit;

/// A change that has more is explained by its newest.
const MAX_COMMITS: usize = 200;

#[derive(Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Why {
    /// Prompts, approved plans, the pull request and commits, each from the oldest on.
    pub asked: Vec<Asked>,
    /// The agent's last message. It is a claim, and no evidence.
    pub account: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Asked {
    pub source: AskedIn,
    pub text: String,
}

model::words! {
    AskedIn in "kebab-case" { Prompt, Plan, PullRequest, Commit }
}

/// The part of a tab's brief that can be drawn at once.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetWhy {
    pub tab: Tab,
}

impl Request for GetWhy {
    const NAME: &'static str = "why";
    const AUDIENCE: Audience = Audience::Reviewer;
    type Answer = Why;

    fn answer(self, context: &Context) -> Result<Why> {
        why(&current::open(context)?, &self.tab.comparison()?)
    }
}

pub(super) fn why(review: &Review, comparison: &Comparison) -> Result<Why> {
    let mut why = Why {
        asked: Vec::new(),
        account: None,
    };
    let (start, commits) = commits(review, comparison)?;
    if let Some(store) = review.context.store()? {
        let turns = match &comparison.since {
            Since::Turn(id) => vec![turns::chosen(review.context, *id)?],
            Since::Commit(_) => {
                let until = comparison.until.as_deref();
                let work = since::in_review(review, &comparison.since, until)?;
                turns_of_work(review, &work, start.as_ref(), &commits)?
            }
            _ => turns_of_work(review, review.changeset()?, start.as_ref(), &commits)?,
        };
        why.add_turns(store, &turns)?;
    }
    if let Some(description) = review.stored(Store::description)? {
        let may_see =
            description.is_trusted || review.context.caller.audience == Audience::Reviewer;
        let text = if may_see {
            &description.text
        } else {
            WITHHELD_TEXT
        };
        why.add(AskedIn::PullRequest, text);
    }
    for commit in commits.iter().rev() {
        why.add(
            AskedIn::Commit,
            commit.message.lines().next().unwrap_or_default(),
        );
    }
    Ok(why)
}

impl Why {
    fn add(&mut self, source: AskedIn, text: &str) {
        let text = text.trim().to_owned();
        // A plan ends a turn, and the next is on the same prompt.
        let last = self.asked.last().filter(|_| source == AskedIn::Prompt);
        if !text.is_empty() && last.is_none_or(|last| last.text != text) {
            self.asked.push(Asked { source, text });
        }
    }

    fn add_turns(&mut self, store: &Store, turns: &[TurnRecord]) -> Result<()> {
        let mut plans = Vec::new();
        for turn in turns {
            let words = store.turn_words(turn.id)?;
            self.add(AskedIn::Prompt, &words.prompt.unwrap_or_default());
            plans.extend(words.plan);
            self.account = words.account.or(self.account.take());
        }
        for plan in plans {
            self.add(AskedIn::Plan, &plan);
        }
        Ok(())
    }
}

/// The commit that the work starts from, and the commits since, newest first. A round and what is
/// unread are parts of the work under review, and have its reasons.
fn commits(review: &Review, comparison: &Comparison) -> Result<(Option<CommitId>, Vec<Commit>)> {
    let named = |name| other_checkouts::commit(&review.context.workspace, name);
    let start = match &comparison.since {
        Since::Turn(_) => None,
        Since::Commit(name) => Some(named(name)?),
        _ => review.base()?.map(|base| base.commit.clone()),
    };
    let (Some(start), Some((vcs, checkout))) = (start, review.repository()?) else {
        return Ok((None, Vec::new()));
    };
    let until = comparison.until.as_deref().map(named).transpose()?;
    let commits = match until.or(checkout.commit.clone()) {
        Some(end) if end != start => vcs.commits_between(&start, &end, MAX_COMMITS)?,
        _ => Vec::new(),
    };
    Ok((Some(start), commits))
}

/// A work tree's turns may be about any work that was done there. A turn belongs to `work` if it
/// was taken on that work's commits or branch, and changed one of that work's files. The turns in
/// which the same agent only talked count too, since "do it" means nothing without them.
fn turns_of_work(
    review: &Review,
    work: &Diff,
    start: Option<&CommitId>,
    commits: &[Commit],
) -> Result<Vec<TurnRecord>> {
    let (Some((_, checkout)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(Vec::new());
    };
    // A branch of its own still names the work after a rebase. The default branch names none.
    let is_whole_branch = base.fork.is_some() && start == Some(&base.commit);
    let branch = checkout.branch.as_ref().filter(|_| is_whole_branch);
    let is_of_work = |id: &CommitId| start == Some(id) || commits.iter().any(|it| it.id == *id);

    // Talk from before the last accept was about that work.
    let accepted = review
        .earlier
        .last()
        .filter(|_| start == Some(&base.commit));
    let accepted_at = accepted.and_then(|it| it.closed_at.as_ref());

    let store = review.sources.store()?;
    let (mut turns, mut authors) = (Vec::new(), Vec::new());
    for turn in store.turns(&checkout.worktree)? {
        let (began_on, _upstream) = store.snapshot_commits(turn.checkpoint)?;
        let is_on_branch = branch.is_some() && store.turn_words(turn.id)?.branch.as_ref() == branch;
        if turn.agent.is_none() || !(is_on_branch || began_on.as_ref().is_some_and(is_of_work)) {
            continue;
        }
        if turn.end.as_ref().is_some_and(|end| !end.has_changes) {
            turns.extend(Some(turn).filter(|it| Some(&it.started_at) >= accepted_at));
        } else if has_changed(review.context, &turn, work) {
            authors.push(turn.agent.clone());
            turns.push(turn);
        }
    }
    turns.retain(|turn| authors.contains(&turn.agent));
    Ok(turns)
}

/// A turn whose commit is gone has no diff, and gets the benefit of the doubt.
fn has_changed(context: &Context, turn: &TurnRecord, work: &Diff) -> bool {
    match turns::diff(context, Some(turn.id), None) {
        Ok(own) => own.files().iter().any(|it| work.file(&it.path).is_some()),
        Err(_) => true,
    }
}
