//! The commits of the work under review.

use anyhow::Result;

use crate::review::context::Context;
use crate::review::current;
use crate::vcs::Commit;

/// A branch that has more is shown by its newest.
const MAX_COMMITS: usize = 200;

/// Those since the base, newest first.
pub fn commits(context: &Context) -> Result<Vec<Commit>> {
    let review = current::open(context)?;
    let (Some((vcs, checkout)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(Vec::new());
    };
    match &checkout.commit {
        Some(head) => vcs.commits_between(&base.commit, head, MAX_COMMITS),
        None => Ok(Vec::new()),
    }
}
