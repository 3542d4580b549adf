//! Finding the review's pull request, and locking out other pulls and pushes.

use std::fs::{File, TryLockError};

use anyhow::{Result, bail};

use crate::forge::{self, Address, Forge, PullRequest, State, Wanted};
use crate::model::Error;
use crate::review::context::Context;
use crate::review::current::Review;

const NO_REPOSITORY: &str = "it has no pull request";

/// The pull request with this number, else the one that the review used last, else the branch's.
pub fn connect<'a>(
    review: &Review<'a>,
    number: Option<u32>,
) -> Result<(Box<dyn Forge + 'a>, PullRequest)> {
    let context = review.context;
    let vcs = context.require_vcs(NO_REPOSITORY)?;
    let read = |address| {
        let forge = forge::open(vcs, address, &context.on_wait);
        forge.pull_request().map(|found| (forge, found))
    };
    let Some(url) = last_used(review)?.filter(|_| number.is_none()) else {
        return read(find(review, number)?);
    };
    let (forge, found) = read(url.parse()?)?;
    // A branch can outlast its pull request, and get another.
    if found.state != State::Open
        && let Ok(newer) = find(review, None)
        && newer.url != url
    {
        return read(newer);
    }
    Ok((forge, found))
}

/// Says that the pull request is closed or merged, if it is.
pub fn note_on_state(address: &Address, pull_request: &PullRequest) -> Option<String> {
    let (noun, state) = (address.forge.noun, pull_request.state);
    (state != State::Open).then(|| format!("the {noun} is {state}"))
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
        let consequence = NO_REPOSITORY;
        bail!(Error::NoRepository { consequence });
    };
    let wanted = match number {
        Some(number) => Some(Wanted::Number(number)),
        None if checkout.is_stack() => checkout.branch.as_deref().map(Wanted::OfBookmark),
        None => Some(Wanted::OfCheckout),
    };
    forge::find(vcs, wanted)
}

fn last_used(review: &Review) -> Result<Option<String>> {
    for record in review.earlier.iter().chain(&review.record).rev() {
        if let Some(url) = review.sources.store()?.pull_request(record.id)? {
            return Ok(Some(url));
        }
    }
    Ok(None)
}
