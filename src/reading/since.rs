//! The words of `--since`, and the two revisions that each stands for.

use std::str::FromStr;

use anyhow::{Result, ensure};

use super::read_text;
use crate::comments::markers::remarks;
use crate::compare::{Diff, Revision, Sources};
use crate::model::TurnId;
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::{last_round, other_checkouts};
use crate::turns;
use crate::vcs::Vcs;

/// The old side of a diff.
#[derive(Clone, PartialEq)]
pub enum Since {
    Base,
    Round,
    Read,
    /// Up to the turn's end, if it has ended. `None` is the latest turn that changed anything.
    Turn(Option<TurnId>),
    /// Any other word names a commit.
    Commit(String),
}

impl FromStr for Since {
    type Err = anyhow::Error;

    fn from_str(word: &str) -> Result<Since> {
        Ok(match word {
            "base" => Since::Base,
            "round" => Since::Round,
            "read" => Since::Read,
            "turn" => Since::Turn(None),
            // No branch can have a colon in its name.
            other => match other.strip_prefix("turn:").and_then(|id| id.parse().ok()) {
                Some(id) => Since::Turn(Some(id)),
                None => Since::Commit(other.into()),
            },
        })
    }
}

/// From `since` to the commit `until`, else to the work tree.
pub fn between<'a>(context: &'a Context, since: &Since, until: Option<&str>) -> Result<Diff<'a>> {
    let to = match until {
        Some(until) => Revision::Commit(other_checkouts::commit(&context.workspace, until)?),
        None => Revision::WorkTree,
    };
    match since {
        Since::Base => {
            vcs_of(context)?;
            let review = current::open(context)?;
            Diff::new(&review.sources, review.base_revision()?, to)?.with_undone()
        }
        Since::Round => {
            last_round::since_last_round(&last_round::review_with_last_round(context)?, to)
        }
        Since::Read => {
            vcs_of(context)?;
            let review = current::open(context)?;
            if until.is_none() {
                return read_text::unread(&review);
            }
            let from = Revision::Snapshot(read_text::load(&review)?.snapshot);
            Diff::new(&review.sources, from, to)?.ignoring(remarks::exempt(context)?)
        }
        Since::Turn(id) => {
            vcs_of(context)?;
            turns::diff(context, *id, until.is_some().then_some(to))
        }
        Since::Commit(revision) => since_commit(context, revision, until, to),
    }
}

/// This needs no review, so it works whatever state the store is in. `until` is the name of `to`.
fn since_commit<'a>(
    context: &'a Context,
    revision: &str,
    until: Option<&str>,
    to: Revision,
) -> Result<Diff<'a>> {
    let sources = Sources::new(&context.workspace, None);
    let from = other_checkouts::commit(&context.workspace, revision)?;
    let have_diverged = match &to {
        Revision::Commit(to) => !vcs_of(context)?.is_ancestor(&from, to)?,
        _ => false,
    };
    let mut diff = Diff::new(&sources, Revision::Commit(from), to)?;
    if have_diverged && let Some(until) = until {
        diff.add_note(format!(
            "what {revision} has and {until} lacks shows as undone"
        ));
    }
    Ok(diff)
}

pub fn vcs_of(context: &Context) -> Result<&dyn Vcs> {
    context.require_vcs("there is no changeset")
}

/// Fails while the files are as they were accepted. A question or a guide is no feedback, so it must
/// not take the accept back by beginning another review.
pub fn ensure_not_accepted(review: &Review) -> Result<()> {
    if review.record.is_some() || review.earlier.is_empty() {
        return Ok(());
    }
    // With no review open, the read text is what was accepted.
    ensure!(
        !read_text::load(review)?.diff.files().is_empty(),
        "this work is accepted; `start` or a comment begins another review"
    );
    Ok(())
}
