//! `summary`: everything in the review scope, for the dashboard and the export.

use anyhow::Result;

use crate::listing::{overview, trend};
use crate::model::Audience;
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Allowed, Request};
use crate::summary::{Overview, Round};

pub struct GetOverview;

impl Request for GetOverview {
    const NAME: &'static str = "overview";
    const ALLOWED: Allowed = Allowed::Anyone;
    const AUDIENCE: Audience = Audience::WithPrivate;
    type Answer = Overview;

    fn answer(self, context: &Context) -> Result<Overview> {
        overview::overview(&current::open_for_changeset(context)?)
    }
}

/// The overview with its line counts, and the trend.
pub struct GetDashboard;

impl Request for GetDashboard {
    const NAME: &'static str = "dashboard";
    const ALLOWED: Allowed = Allowed::Anyone;
    const AUDIENCE: Audience = Audience::WithPrivate;
    type Answer = (Overview, Vec<Round>);

    fn answer(self, context: &Context) -> Result<(Overview, Vec<Round>)> {
        let review = current::open_for_changeset(context)?;
        let overview = overview::with_line_counts(&review)?;
        let trend = trend::trend(&review, &overview)?;
        Ok((overview, trend))
    }
}
