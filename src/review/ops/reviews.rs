//! `reviews`: every review of the repository.

use anyhow::Result;

use crate::review::context::Context;
use crate::review::index::ReviewIndex;
use crate::store::ReviewRecord;

/// Oldest first, each with whether it is the current one.
pub fn reviews(context: &Context) -> Result<Vec<(ReviewRecord, bool)>> {
    let Some(store) = context.store()? else {
        return Ok(Vec::new());
    };
    let index = ReviewIndex::read(context, store)?;
    let current = index.current().map(|record| record.id);
    let listed = index
        .all
        .iter()
        .map(|it| (it.clone(), Some(it.id) == current));
    Ok(listed.collect())
}
