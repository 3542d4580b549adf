//! `start`: pinning the review's base.

use anyhow::Result;

use crate::model::{Base, Error};
use crate::review::context::Context;
use crate::review::writing;

/// Stores the review now. With a revision, that is its base for good. Returns the base.
pub fn start(context: &Context, revision: Option<&str>) -> Result<Option<Base>> {
    let Some(revision) = revision else {
        return writing::write(context, |review| Ok(review.base()?.cloned()));
    };
    let base = named_base(context, revision)?;
    writing::write(context, |review| {
        review.update_record(|record| record.base = Some(base.clone()))
    })?;
    Ok(Some(base))
}

pub fn named_base(context: &Context, revision: &str) -> Result<Base> {
    let consequence = "there is no base to set";
    let vcs = context.workspace.vcs();
    vcs.ok_or(Error::NoRepository { consequence })?
        .named_base(revision)
}
