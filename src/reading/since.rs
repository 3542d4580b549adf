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
    match since {
        // This needs no review, so it works whatever state the store is in.
        Since::Commit(name) => since_commit(&Sources::new(&context.workspace, None), name, until),
        _ => in_review(&current::open(context)?, since, until),
    }
}

/// The same, for a caller that has the review open. The work tree is then listed only once.
pub fn in_review<'a>(review: &Review<'a>, since: &Since, until: Option<&str>) -> Result<Diff<'a>> {
    let (context, sources) = (review.context, &review.sources);
    if *since != Since::Round {
        vcs_of(context)?;
    }
    let to = || new_side(sources, until);
    match since {
        Since::Base => Diff::new(sources, review.base_revision()?, to()?)?.with_undone(),
        Since::Round => {
            let accepted = last_round::accepted_before_first_round(review)?;
            last_round::since_last_round(accepted.as_ref().unwrap_or(review), to()?)
        }
        Since::Read if until.is_none() => read_text::unread(review),
        Since::Read => {
            let from = Revision::Snapshot(read_text::load(review)?.snapshot);
            Diff::new(sources, from, to()?)?.ignoring(remarks::exempt(context)?)
        }
        Since::Turn(id) => turns::diff(context, *id, until.is_some().then(to).transpose()?),
        Since::Commit(name) => since_commit(sources, name, until),
    }
}

fn new_side(sources: &Sources, until: Option<&str>) -> Result<Revision> {
    Ok(match until {
        Some(until) => Revision::Commit(other_checkouts::commit(sources.workspace, until)?),
        None => Revision::WorkTree,
    })
}

fn since_commit<'a>(sources: &Sources<'a>, name: &str, until: Option<&str>) -> Result<Diff<'a>> {
    let to = new_side(sources, until)?;
    let from = other_checkouts::commit(sources.workspace, name)?;
    let have_diverged = match (&to, sources.workspace.vcs()) {
        (Revision::Commit(to), Some(vcs)) => !vcs.is_ancestor(&from, to)?,
        _ => false,
    };
    let mut diff = Diff::new(sources, Revision::Commit(from), to)?;
    if have_diverged && let Some(until) = until {
        diff.add_note(format!("what {name} has and {until} lacks shows as undone"));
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
