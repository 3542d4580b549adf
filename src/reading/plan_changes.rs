//! `plan_changes`: how a plan differs from its version before.

use anyhow::{Context as _, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::comments::CommentsByFile;
use super::file_view::{FileView, view_of_picked};
use crate::comments::markers::Document;
use crate::compare::FileDiff;
use crate::model::{Audience, Content, Mode};
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Files, Request};
use crate::workspace::PlanCopy;

/// It is asked in the plan's copy. The answer is `None` for a first version.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ViewPlanChanges {}

impl Request for ViewPlanChanges {
    const NAME: &'static str = "plan_changes";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::AsDisplayed;
    type Answer = Option<FileView>;

    fn answer(self, context: &Context) -> Result<Option<FileView>> {
        let copy = context.workspace.plan().context("this is not a plan")?;
        let Some(store) = context.repository_store()? else {
            return Ok(None);
        };
        let Some(earlier) = store.plan(copy.id)?.and_then(|plan| plan.earlier_text) else {
            return Ok(None);
        };
        let path = PlanCopy::path();
        let document = Document::open(&context.workspace, &path)?;
        let earlier = Content::new(Mode::File, earlier.into_bytes());
        let now = Content::new(Mode::File, document.stored.clone());
        let diff = FileDiff::ignoring_markers(&path, Some(earlier), Some(now));
        let hunks = diff.hunks.clone();
        let review = current::open(context)?;
        view_of_picked(&review, diff, &hunks, false, &CommentsByFile::new()).map(Some)
    }
}
