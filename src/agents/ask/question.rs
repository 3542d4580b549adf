//! `ask`: a question is an annotation, and the answer is a reply to it. The question is stored
//! first, by a request of its own, so that no failure can lose it.

use anyhow::{Context as _, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ASK_AN_AGENT, Asking, author, changes, first_answer, progress};
use crate::comments::act::open_annotation;
use crate::comments::annotate::{About, Annotate};
use crate::comments::by_id::{self, Whereabouts};
use crate::comments::markers::Document;
use crate::comments::{annotations, placing, reply};
use crate::model::{
    self, Audience, Category, CommentId, Error, RelPath, Reply, ReviewId, Severity, Side, Status,
};
use crate::reading::since;
use crate::review::context::Context;
use crate::review::input::{MAX_TEXT_BYTES, checked_text};
use crate::review::request::{Allowed, Effect, Request};
use crate::review::{current, writing};
use crate::store::Annotation;
use crate::summary::{StandIns, cut, question_prompt};

/// The rest of a longer answer is cut off. A character takes up to four bytes, and one marks the cut.
const MAX_ANSWER_CHARS: usize = MAX_TEXT_BYTES / 4 - 1;

/// Fails if no question may be asked. It goes before `annotate`, which is allowed more widely.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckAsking {}

impl Request for CheckAsking {
    const NAME: &'static str = "check_asking";
    const ALLOWED: Allowed = Allowed::Reviewer(ASK_AN_AGENT);
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        since::ensure_not_accepted(&current::open(context)?)
    }
}

/// The annotation for a new question.
pub fn new_question(path: Option<RelPath>, about: About, text: String) -> Annotate {
    Annotate {
        path,
        about,
        text,
        category: Some(Category::Question),
        severity: Some(Severity::Info),
        private: false,
    }
}

/// Makes a comment ready to be asked, and gives the annotation whose thread is to get the answer.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RaiseComment {
    pub id: CommentId,
    /// A further question, which joins the thread.
    pub text: Option<String>,
}

impl Request for RaiseComment {
    const NAME: &'static str = "raise";
    const ALLOWED: Allowed = Allowed::Reviewer(ASK_AN_AGENT);
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    type Answer = CommentId;

    fn answer(self, context: &Context) -> Result<CommentId> {
        let text = self.text.map(|it| checked_text("question", &it));
        let (id, text) = (self.id, text.transpose()?);
        if let Whereabouts::File(path) = by_id::whereabouts(context, &id)? {
            context.run(CheckAsking {})?;
            return context.run(beside_marker(context, path, &id, text)?);
        }
        writing::write(context, |review| {
            let annotation = open_annotation(review, &id)?;
            ensure!(
                !annotation.is_private,
                "this annotation is private, so no agent may see it"
            );
            ensure!(!model::is_withheld(&annotation.origin), Error::NotAdmitted);
            match text {
                Some(text) => reply::to_annotation(review, annotation, text, false),
                None => Ok(()),
            }
        })?;
        Ok(id)
    }
}

/// A marker's thread is in its file, which asking must not change. So its words are asked in an
/// annotation on the same code.
fn beside_marker(
    context: &Context,
    path: RelPath,
    id: &CommentId,
    further: Option<String>,
) -> Result<Annotate> {
    let document = Document::open(&context.workspace, &path)?;
    let found = document.marker(id);
    let (marker, comment) = found.ok_or_else(|| Error::UnknownComment(id.clone()))?;
    let lines = marker.subject.unwrap_or(marker.line.into());
    let about = About::Lines {
        line: lines.start(),
        end_line: lines.end(),
        side: Side::New,
        quote: None,
    };
    let text = match further {
        Some(further) => format!("{}\n\n{further}", comment.text),
        None => comment.text.clone(),
    };
    Ok(new_question(Some(path), about, text))
}

/// Puts an annotation's thread to the agent, and adds the answer to it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    pub id: CommentId,
    pub asking: Asking,
}

#[derive(Serialize, JsonSchema)]
pub struct AgentAnswer {
    pub by: String,
    pub text: String,
    /// Where the thread was when it was asked, as in `src/net.rs:40`.
    place: String,
}

impl Request for Ask {
    const NAME: &'static str = "ask";
    const ALLOWED: Allowed = Allowed::Reviewer(ASK_AN_AGENT);
    const EFFECT: Effect = Effect::WaitsAndWrites;
    type Answer = AgentAnswer;

    fn answer(self, context: &Context) -> Result<AgentAnswer> {
        let watch = progress::watch(context, &self.asking);
        let review = current::open(context)?;
        let asked = review.stored(|store, review| store.annotation(review, &self.id))?;
        let (asked, record) = Option::zip(asked, review.record.as_ref())
            .ok_or_else(|| by_id::unknown(context, &self.id))?;
        let place = placing::place(&review, &[&asked.anchor])?.remove(0);
        let comment = annotations::as_comment(asked.clone(), place);

        let author = author::of(&review, Some(&comment))?;
        let answerers = self.asking.answerers(context, author)?;
        let (answerer, text) = first_answer(&answerers, &watch, |answerer| {
            let patches = match answerer.is_author() {
                true => changes::of_file(&review, comment.path.as_ref())?,
                false => changes::of_all(&review, comment.path.as_ref())?,
            };
            let prompt = question_prompt(&comment, &patches, answerer.is_author());
            let stand_ins = StandIns::of(&prompt);
            let answer = answerer.run(&stand_ins.put_in_with_legend(&prompt), &watch)?;
            checked_text(
                "answer",
                &cut(&stand_ins.take_out(&answer), MAX_ANSWER_CHARS),
            )
        })?;
        let answer = AgentAnswer {
            by: answerer.signature(),
            text,
            place: comment.place(),
        };
        store_answer(context, record.id, &asked, &answer)?;
        Ok(answer)
    }
}

/// The answer goes to the review that was asked in, whatever has been checked out since.
fn store_answer(
    context: &Context,
    review: ReviewId,
    asked: &Annotation,
    answer: &AgentAnswer,
) -> Result<()> {
    let reply = Reply {
        author: Some(answer.by.clone()),
        text: answer.text.clone(),
        created_at: Some(model::now()),
        origin: None,
    };
    context.store_for_writing()?.write(|writer| {
        let now = writer.unfiltered_annotation(review, &asked.id)?;
        let now = now.context("the question was deleted before its answer came")?;
        writer.add_reply(review, &now.id, &reply)?;
        writer.describe(|write| {
            (write.actor, write.is_reserved) = (reply.author.clone(), false);
            write.comment = Some(now.id.clone());
        });
        // Any other comment asks for more than an answer, and a colleague's is theirs to close.
        let is_own_question = now.category == Some(Category::Question) && now.origin.is_none();
        // What was written while the agent thought has not been answered.
        let is_as_asked = now.text == asked.text && now.replies.len() == asked.replies.len();
        let is_answered = is_own_question && is_as_asked && now.status == Status::Open;
        writer.set_answered(review, &now.id, is_answered)
    })
}
