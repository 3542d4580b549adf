//! Noting where the user is as they begin to type a comment.

use anyhow::Result;

use super::anchoring;
use crate::model::{RelPath, Side};
use crate::review::context::Context;
use crate::review::current;
use crate::review::origin::Origin;

/// `about` is the file whose text is to be kept, if any.
pub fn begin(context: &Context, about: Option<(RelPath, Side)>) -> Result<Origin> {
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
        text: text.map(|text| text.to_vec().into()),
    })
}
