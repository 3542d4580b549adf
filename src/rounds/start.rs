//! `start`: pinning the review's base.

use anyhow::Result;

use crate::model::Base;
use crate::review::context::Context;
use crate::review::writing;
use crate::vcs::Vcs;

/// A base that the user chose.
pub struct NamedBase {
    pub revision: String,
    /// It is a branch to advance with. Otherwise it is the base for good.
    pub follow: bool,
}

/// Stores the review now, and returns its base.
pub fn start(context: &Context, named: Option<NamedBase>) -> Result<Option<Base>> {
    let Some(NamedBase { revision, follow }) = named else {
        return writing::write(context, |review| Ok(review.base()?.cloned()));
    };
    let base = if follow {
        let vcs = repository(context)?;
        vcs.following_base(&vcs.checkout()?, &revision)?
    } else {
        fixed_base(context, &revision)?
    };
    writing::write(context, |review| {
        review.update_record(|record| record.base = Some(base.clone()))
    })?;
    Ok(Some(base))
}

pub fn fixed_base(context: &Context, revision: &str) -> Result<Base> {
    repository(context)?.named_base(revision)
}

fn repository(context: &Context) -> Result<&dyn Vcs> {
    context.require_vcs("there is no base to set")
}
