//! `annotate`: a comment that is kept in the store, outside the files.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::anchoring::{self, Target};
use super::evidence_start;
use crate::model::{
    Audience, ByteString, Category, CommentId, Line, LineRange, RelPath, Severity, Side, Status,
};
use crate::review::context::Context;
use crate::review::input::checked_text;
use crate::review::request::{Allowed, Effect, Files, Request};
use crate::review::{current, last_round, writing};
use crate::store::Annotation;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Annotate {
    /// In place of the file that the user is in.
    pub path: Option<RelPath>,
    pub about: About,
    pub text: String,
    /// `None` takes the default.
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    #[serde(default)]
    pub private: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "what", rename_all = "lowercase", deny_unknown_fields)]
pub enum About {
    Review,
    File,
    Lines {
        line: Line,
        end_line: Line,
        side: Side,
        /// What the lines said when the user began to type.
        quote: Option<ByteString>,
    },
}

impl Request for Annotate {
    const NAME: &'static str = "annotate";
    const ALLOWED: Allowed = Allowed::Anyone;
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = CommentId;

    fn answer(self, context: &Context) -> Result<CommentId> {
        let text = checked_text("comment", &self.text)?;
        let target = anchoring::resolve(&current::open(context)?, self.target(context)?)?;
        let author = context.author();
        writing::write(context, |review| {
            let annotation = Annotation {
                id: CommentId::random(),
                anchor: anchoring::anchor(review, &target)?,
                author: Some(author),
                text,
                category: Some(self.category.unwrap_or_default()),
                severity: Some(self.severity.unwrap_or_default()),
                status: Status::Open,
                changed_at: None,
                replies: Vec::new(),
                snapshot: last_round::snapshot_for_comment(review)?,
                origin: None,
                is_private: self.private,
                needs_picking: false,
                is_answered: false,
            };
            review.writer.add_annotation(review.id, &annotation)?;
            let id = annotation.id.clone();
            review.writer.describe(|write| write.comment = Some(id));
            if context.at.is_some() || context.caller.copy.is_some() {
                // What later revisions did to the lines is no answer to this comment.
                evidence_start::restart(review, &annotation)?;
            }
            Ok(annotation.id)
        })
    }
}

impl Annotate {
    fn target(&self, context: &Context) -> Result<Target> {
        let path = || context.file_or(self.path.clone());
        Ok(match &self.about {
            About::Review => Target::Review,
            About::File => Target::File(path()?),
            About::Lines {
                line,
                end_line,
                side,
                quote,
            } => Target::Lines {
                path: path()?,
                range: LineRange::new(*line, *end_line),
                side: *side,
                quote: quote.as_ref().map(|quote| context.in_file_encoding(quote)),
            },
        })
    }
}

/// The tags that an annotation gets if it is given none.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetDefaultTags {}

#[derive(Default, Serialize, JsonSchema)]
pub struct DefaultTags {
    category: Category,
    severity: Severity,
}

impl Request for GetDefaultTags {
    const NAME: &'static str = "default_tags";
    type Answer = DefaultTags;

    fn answer(self, _: &Context) -> Result<DefaultTags> {
        Ok(DefaultTags::default())
    }
}
