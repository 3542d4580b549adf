//! The last round's verdict, as the event and the first words of a review on GitHub.

use anyhow::Result;

use super::digests;
use super::ours::Ours;
use super::placement::Placer;
use super::plan::{Plan, PushOptions};
use super::preview::Entry;
use crate::compare::{Diff, Revision, Snapshot};
use crate::forge::body::Part;
use crate::forge::{Event, PullRequest};
use crate::model::Verdict;
use crate::review::current::Review;
use crate::store::{Role, RoundRecord};

/// Adds the verdict to the plan, unless it was sent. One that is held back goes with a later push.
pub fn add(
    plan: &mut Plan,
    review: &Review,
    placer: &mut Placer,
    pull_request: &PullRequest,
    ours: &Ours,
    options: &PushOptions,
) -> Result<()> {
    let Some(round) = &ours.last_round else {
        return Ok(());
    };
    let key = digests::verdict_key(round);
    if ours.is_linked(Role::Verdict, &key) {
        return Ok(());
    }
    let (event, how) = match round.verdict {
        _ if pull_request.is_own => (
            Event::Comment,
            "as a comment, since the pull request is yours",
        ),
        Verdict::Accept => (Event::Approve, "APPROVES the pull request"),
        Verdict::Revise | Verdict::Reject => (Event::RequestChanges, "requests changes"),
    };
    let mut text = format!("Verdict: **{}**", round.verdict);
    if let Some(message) = &round.message {
        text = format!("{text}\n\n{message}");
    }
    let part = Part {
        key: Some(key),
        ..digests::plain_part(&text)
    };

    let obstacle = match event {
        _ if !part.fits() => Some("its message is too long for GitHub"),
        Event::Approve if !is_what_was_accepted(review, placer, pull_request, round)? => {
            Some("the pull request's head is not what you accepted")
        }
        Event::Approve if !options.may_approve => Some("only you can approve, when you are asked"),
        _ => None,
    };
    if let Some(obstacle) = obstacle {
        plan.notes
            .push(format!("the verdict stays here: {obstacle}"));
        return Ok(());
    }
    plan.going.push(Entry {
        id: None,
        place: "(verdict)".into(),
        how: how.into(),
        text: part.visible(),
    });
    plan.review.event = event;
    plan.review.body.push(part);
    Ok(())
}

/// GitHub records an approval against the head, so there each file that the pull request changes
/// must be as it was when the round was accepted.
fn is_what_was_accepted(
    review: &Review,
    placer: &mut Placer,
    pull_request: &PullRequest,
    round: &RoundRecord,
) -> Result<bool> {
    let (Some(vcs), Some(snapshot)) = (review.context.workspace.vcs(), round.snapshot) else {
        return Ok(false);
    };
    if !vcs.has_commit(&pull_request.head)? {
        return Ok(false);
    }
    let accepted = Revision::Snapshot(Snapshot::load(&review.sources, snapshot)?);
    let head = Revision::Commit(pull_request.head.clone());
    let difference = Diff::new(&review.sources, accepted, head)?;
    let changed = placer.patches()?;
    let mut names = difference
        .files()
        .iter()
        .flat_map(|it| [&it.path, &it.old_path]);
    Ok(!names.any(|path| changed.contains_key(path.as_str())))
}
