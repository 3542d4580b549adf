//! The files that a review is read against, when it is not this checkout's.
//!
//! Those are the files of the work tree that has its branch or, if none has, of the branch's tip.

use anyhow::{Context as _, Result};

use super::context::Context;
use super::index::ReviewIndex;
use crate::model::{Checkout, CommitId, Error};
use crate::workspace::Workspace;

/// Turns `context` to the review that its caller asked for, by its id or by a commit.
pub fn enter(mut context: Context) -> Result<Context> {
    let mut owner = owner_of_review(&context)?;
    if let Some(revision) = &context.caller.at {
        let (commit, branch) = commit_and_branch(&context.workspace, revision)?;
        context.at = Some(commit);
        owner = branch.map(|branch| Checkout {
            branch: Some(branch),
            ..Checkout::default()
        });
    }
    if let Some(owner) = owner
        && let Some(home) = workspace_of(&context.workspace, &owner)?
    {
        context.workspace = home;
    }
    Ok(context)
}

fn owner_of_review(context: &Context) -> Result<Option<Checkout>> {
    let Some(id) = context.caller.review else {
        return Ok(None);
    };
    let store = context.store()?.ok_or(Error::UnknownReview(id))?;
    let mut all = ReviewIndex::read(context, store)?.all.into_iter();
    Ok(all.find(|record| record.id == id).map(|it| it.owner))
}

/// The commit that `revision` names, and its branch if that is another than the one here.
fn commit_and_branch(workspace: &Workspace, revision: &str) -> Result<(CommitId, Option<String>)> {
    let consequence = "there are no commits";
    let vcs = workspace.vcs().ok_or(Error::NoRepository { consequence })?;
    let unknown = || format!("{revision:?} is not a commit here");
    let commit = vcs.commit(revision)?.with_context(unknown)?;
    let branch = vcs.branch_of(revision, &commit)?;
    Ok((commit, branch))
}

/// `None` if that is `here`, and if nothing is left of `owner` to read.
fn workspace_of(here: &Workspace, owner: &Checkout) -> Result<Option<Workspace>> {
    let Some(vcs) = here.vcs() else {
        return Ok(None);
    };
    let is_owner = |checkout: Checkout| match owner.branch {
        Some(_) => checkout.branch == owner.branch,
        None => checkout.worktree == owner.worktree,
    };
    if is_owner(vcs.checkout()?) {
        return Ok(None);
    }
    for root in vcs.worktrees()? {
        let other = Workspace::holding(&root, &root)?;
        if let Some(vcs) = other.vcs()
            && is_owner(vcs.checkout()?)
        {
            return Ok(Some(other.reached_from(here)));
        }
    }
    match &owner.branch {
        Some(branch) => here.as_if_on(branch),
        None => Ok(None),
    }
}
