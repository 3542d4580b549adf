//! `start`: pinning the review's base.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Base;
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Request};
use crate::review::writing;
use crate::vcs::Vcs;

/// Stores the review now. The answer describes its base.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// A base that the user chose.
    pub base: Option<String>,
    /// That base is a branch to advance with. Otherwise it is the base for good.
    pub follow: bool,
}

impl Request for Start {
    const NAME: &'static str = "start";
    const ALLOWED: Allowed = Allowed::Reviewer("set the base");
    const EFFECT: Effect = Effect::Writes;
    type Answer = Option<String>;

    fn answer(self, context: &Context) -> Result<Option<String>> {
        let Some(revision) = self.base else {
            return writing::write(context, |review| Ok(review.base()?.map(Base::to_string)));
        };
        let base = if self.follow {
            let vcs = repository(context)?;
            vcs.following_base(&vcs.checkout()?, &revision)?
        } else {
            fixed_base(context, &revision)?
        };
        writing::write(context, |review| {
            review.update_record(|record| record.base = Some(base.clone()))
        })?;
        Ok(Some(base.to_string()))
    }
}

pub fn fixed_base(context: &Context, revision: &str) -> Result<Base> {
    repository(context)?.named_base(revision)
}

fn repository(context: &Context) -> Result<&dyn Vcs> {
    context.require_vcs("there is no base to set")
}
