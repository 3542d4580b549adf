//! Finding the review's pull request, and locking out other pulls and pushes.

use std::fs::{File, TryLockError};

use anyhow::{Result, bail};

use crate::forge::{self, Address, Client, ForgeError, OnWait, PullRequest, Wanted};
use crate::model::Error;
use crate::review::context::Context;
use crate::review::current::Review;

/// The pull request with this number, else the one that the review used last, else the branch's.
pub fn connect<'a>(
    review: &Review,
    number: Option<u32>,
    on_wait: OnWait<'a>,
) -> Result<(Client<'a>, PullRequest)> {
    let read = |address| {
        let client = Client::new(review.context.workspace.root(), address, on_wait);
        client.pull_request().map(|found| (client, found))
    };
    let Some(url) = last_used(review)?.filter(|_| number.is_none()) else {
        return read(find(review, number)?);
    };
    let (client, found) = read(url.parse()?)?;
    // A branch can outlast its pull request, and get another.
    if found.is_closed
        && let Ok(newer) = find(review, None)
        && newer != client.address
    {
        return read(newer);
    }
    Ok((client, found))
}

/// Held while a pull or a push runs. Two pushes would both send what is new, and a pull would take
/// what a push had just linked for deleted.
pub fn lock(context: &Context) -> Result<File> {
    // A review that is not stored yet has no folder, but the repository has one.
    let workspace = &context.workspace;
    let folder = workspace
        .vcs()
        .map_or(workspace.root(), |vcs| vcs.shared_folder());
    let file = File::open(folder)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!("another pull or push is running; try again"),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

fn find(review: &Review, number: Option<u32>) -> Result<Address> {
    let Some((vcs, checkout)) = review.repository()? else {
        let consequence = "it has no pull request";
        bail!(Error::NoRepository { consequence });
    };
    let wanted = match (number, &checkout.branch) {
        (Some(number), _) => Wanted::Number(number),
        (None, _) if !checkout.is_stack() => Wanted::OfCheckout,
        // Jujutsu leaves git with no branch checked out.
        (None, Some(bookmark)) => Wanted::OfBranch(bookmark),
        (None, None) => bail!(ForgeError::NoPullRequest(
            "for this stack, which has no bookmark".into()
        )),
    };
    let git_folder = (!vcs.is_known_to_git()).then(|| vcs.shared_folder());
    forge::find(vcs.root(), git_folder, wanted)
}

fn last_used(review: &Review) -> Result<Option<String>> {
    for record in review.earlier.iter().chain(&review.record).rev() {
        if let Some(url) = review.sources.store()?.pull_request(record.id)? {
            return Ok(Some(url));
        }
    }
    Ok(None)
}
