//! Noting where the user is as they begin to type a comment.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::anchoring;
use crate::model::{Audience, Side};
use crate::review::context::Context;
use crate::review::current;
use crate::review::origin::Origin;
use crate::review::request::{Files, Request};

/// The request that saves the comment passes the answer back.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Begin {
    /// Given if the comment is about the text of the file that the user is in.
    side: Option<Side>,
}

impl Request for Begin {
    const NAME: &'static str = "begin";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::AsDisplayed;
    type Answer = Origin;

    fn answer(self, context: &Context) -> Result<Origin> {
        let about = context.file().ok().zip(self.side);
        let review = current::open(context)?;
        let text = match (about, &context.caller.copy) {
            (Some(_), Some(copy)) => Some(copy.text.clone()),
            (Some((path, side)), None) => anchoring::text_on(&review, side, &path)?.ok(),
            (None, _) => None,
        };
        let checkout = review.repository()?.map(|(_, checkout)| checkout.clone());
        Ok(Origin {
            checkout: checkout.unwrap_or_default(),
            review: review.record.as_ref().map(|record| record.id),
            // A review whose base is gone can still be commented on.
            base: review.base().ok().flatten().cloned(),
            text: text.map(|text| text[..].into()),
        })
    }
}
