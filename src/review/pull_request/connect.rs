//! Finding the review's pull request, and being alone with it.

use std::fs::{File, TryLockError};

use anyhow::{Result, bail, ensure};

use crate::forge::{Client, OnWait, PullRequest};
use crate::model::Error;
use crate::review::context::Context;
use crate::review::current::Review;

/// The pull request with this number, else the one that the review used last, else the branch's.
pub fn connect<'a>(
    review: &Review,
    number: Option<u32>,
    on_wait: OnWait<'a>,
) -> Result<(Client<'a>, PullRequest)> {
    let workspace = &review.context.workspace;
    let consequence = "it has no pull request";
    ensure!(
        workspace.vcs().is_some(),
        Error::NoRepository { consequence }
    );
    let read = |client: Client<'a>| client.pull_request().map(|found| (client, found));
    let find = || Client::find(workspace.root(), number, on_wait);
    let Some(url) = last_used(review)?.filter(|_| number.is_none()) else {
        return read(find()?);
    };
    let (client, found) = read(Client::new(workspace.root(), url.parse()?, on_wait))?;
    // A branch can outlast its pull request, and get another.
    if found.is_closed
        && let Ok(newer) = find()
        && newer.address != client.address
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

fn last_used(review: &Review) -> Result<Option<String>> {
    for record in review.earlier.iter().chain(&review.record).rev() {
        if let Some(url) = review.sources.store()?.pull_request(record.id)? {
            return Ok(Some(url));
        }
    }
    Ok(None)
}
