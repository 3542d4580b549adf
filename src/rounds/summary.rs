//! `summary`: everything in the review scope, for the dashboard and the export.

use anyhow::Result;

use crate::listing::{overview, trend};
use crate::review::context::Context;
use crate::review::current;
use crate::summary::{Overview, Round};

pub fn overview(context: &Context) -> Result<Overview> {
    overview::overview(&current::open_for_changeset(context)?)
}

pub fn overview_and_trend(context: &Context) -> Result<(Overview, Vec<Round>)> {
    let review = current::open_for_changeset(context)?;
    let overview = overview::with_line_counts(&review)?;
    let trend = trend::trend(&review, &overview)?;
    Ok((overview, trend))
}
