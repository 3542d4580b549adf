//! The last round's verdict, as the event and the first words of a review on the forge.

use anyhow::Result;

use super::placement::Placer;
use super::plan::Planner;
use super::preview::Entry;
use crate::compare::{Diff, Revision, Snapshot};
use crate::exchange::pull_request::digests;
use crate::forge::body::Part;
use crate::forge::{Event, PullRequest, Thread};
use crate::model::Verdict;
use crate::review::current::Review;
use crate::store::{Role, RoundRecord};

/// Adds the verdict to the plan, unless it was sent. One that is held back goes with a later push.
pub(super) fn add(
    planner: &mut Planner,
    review: &Review,
    placer: &mut Placer,
    pull_request: &PullRequest,
) -> Result<()> {
    let Planner {
        forge,
        local,
        options,
        plan,
        ..
    } = planner;
    let Some(round) = &local.last_round else {
        return Ok(());
    };
    let key = digests::verdict_key(round);
    // A verdict that someone has replied to is pulled as a thread, and linked as one.
    let starts_with_it = |thread: &Thread| thread.posts[0].key() == Some(key.as_str());
    if local.is_linked(Role::Verdict, &key) || pull_request.threads.iter().any(starts_with_it) {
        return Ok(());
    }
    let noun = forge.noun;
    let (event, how) = match round.verdict {
        _ if pull_request.is_own => (
            Event::Comment,
            format!("as a comment, since the {noun} is yours"),
        ),
        Verdict::Accept => (Event::Approve, format!("APPROVES the {noun}")),
        Verdict::Revise | Verdict::Reject => (Event::RequestChanges, "requests changes".into()),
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
        _ if !forge.takes(&part) => Some(format!("its message is too long for {}", forge.name)),
        Event::Approve if !is_what_was_accepted(review, placer, pull_request, round)? => {
            Some(format!("the {noun}'s head is not what you accepted"))
        }
        Event::Approve if !options.may_approve => {
            Some("only you can approve, when you are asked".into())
        }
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
        how,
        text: part.visible(),
    });
    plan.review.event = event;
    plan.review.body.push(part);
    Ok(())
}

/// A forge records an approval against the head, so there each file that the pull request changes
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
