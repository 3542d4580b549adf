//! The files that a review is read against, when it is not this checkout's.
//!
//! Those are the files of the work tree that has its branch or, if none has, of the branch's tip.

use anyhow::{Context as _, Result};
use bstr::ByteSlice;

use super::context::Context;
use super::current::{self, Review};
use super::editor::FileCopy;
use super::index::ReviewIndex;
use crate::model::{Checkout, CommitId, Error, Lines, Side, Text};
use crate::vcs::Vcs;
use crate::workspace::Workspace;

/// Turns `context` to the review that its caller asked for, by its id or by a commit.
pub fn enter(mut context: Context) -> Result<Context> {
    let mut owner = owner_of_review(&context)?;
    if let Some(revision) = &context.caller.at {
        let commit = commit(&context.workspace, revision)?;
        owner = vcs_of(&context.workspace)?.owner_of(revision, &commit)?;
        context.at = Some(commit);
        if owner.is_some() && shows_old_text(&context)? {
            owner = None;
        }
    }
    if let Some(owner) = owner
        && let Some(owning) = workspace_of(&context.workspace, &owner)?
    {
        context.workspace = owning.reached_from(context.workspace);
    }
    Ok(context)
}

/// Whether the review has changed the file, and the copy is from before that.
pub fn has_old_text(review: &Review, copy: &FileCopy) -> bool {
    let Ok(changeset) = review.changeset() else {
        return false;
    };
    // Some plugins display a file's last line end as one more line.
    let is_same = |old: Text| {
        Lines::new(old.trim_end()).as_slice() == Lines::new(copy.text.trim_end()).as_slice()
    };
    let old = || changeset.text(Side::Old, &copy.path);
    changeset.file(&copy.path).is_some() && old().is_ok_and(|old| old.is_ok_and(is_same))
}

/// Whether the caller's copy is this review's old side. In a diff against a `main` that has moved
/// on, the left side is a commit of `main`, but feedback on it belongs here.
fn shows_old_text(context: &Context) -> Result<bool> {
    Ok(match &context.caller.copy {
        Some(copy) => has_old_text(&current::open(context)?, copy),
        None => false,
    })
}

fn owner_of_review(context: &Context) -> Result<Option<Checkout>> {
    let Some(id) = context.caller.review else {
        return Ok(None);
    };
    let store = context.store()?.ok_or(Error::UnknownReview(id))?;
    let mut all = ReviewIndex::read(context, store)?.all.into_iter();
    Ok(all.find(|record| record.id == id).map(|it| it.owner))
}

/// The commit that a user's words name.
pub fn commit(workspace: &Workspace, revision: &str) -> Result<CommitId> {
    let unknown = || format!("{revision:?} is not a commit here");
    vcs_of(workspace.asked())?
        .commit(revision)?
        .with_context(unknown)
}

fn vcs_of(workspace: &Workspace) -> Result<&dyn Vcs> {
    let consequence = "there are no commits";
    Ok(workspace.vcs().ok_or(Error::NoRepository { consequence })?)
}

/// The workspace that has `owner`'s files. `None` if that is `here`, or if they are gone.
fn workspace_of(here: &Workspace, owner: &Checkout) -> Result<Option<Workspace>> {
    let Some(vcs) = here.vcs() else {
        return Ok(None);
    };
    if has_checked_out(vcs, owner)? {
        return Ok(None);
    }
    for root in vcs.worktrees()? {
        let other = Workspace::holding(&root, &root)?;
        if let Some(vcs) = other.vcs()
            && has_checked_out(vcs, owner)?
        {
            return Ok(Some(other));
        }
    }
    here.as_if_on(owner)
}

fn has_checked_out(vcs: &dyn Vcs, owner: &Checkout) -> Result<bool> {
    Ok(match owner.branch {
        _ if owner.is_stack() => vcs.branch_history(None)?.is_here(owner),
        Some(_) => vcs.checkout()?.branch == owner.branch,
        None => vcs.worktree() == owner.worktree,
    })
}
