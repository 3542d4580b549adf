//! Which side of which review another plugin's buffer shows. The editor asks before it acts there.

use anyhow::{Context as _, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::copies;
use crate::model::{Audience, Side};
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Files, Request};

#[derive(Serialize, JsonSchema)]
pub struct CopySide {
    side: Side,
    /// Whether it is of the base, or of a commit that leads to the base.
    is_before_change: bool,
    /// Whose review gets its feedback, if that is not this checkout's.
    elsewhere: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetCopySide {}

impl Request for GetCopySide {
    const NAME: &'static str = "copy_side";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = CopySide;

    fn answer(self, context: &Context) -> Result<CopySide> {
        let copy = context.caller.copy.as_ref();
        let review = current::open(context)?;
        let side = copies::side(&review, copy.context("this buffer is not a file")?);
        let (vcs, checkout) = review.repository()?.unzip();
        let leads_to_base = match (vcs, &context.at, review.base()?) {
            (Some(vcs), Some(commit), Some(base)) => vcs.is_ancestor(commit, &base.commit)?,
            _ => false,
        };
        let branch = checkout.and_then(|it| it.branch.clone());
        let is_elsewhere = context.workspace.is_reached_from_another();
        Ok(CopySide {
            side,
            is_before_change: side == Side::Old || leads_to_base,
            elsewhere: is_elsewhere.then(|| branch.unwrap_or("another stack".into())),
        })
    }
}
