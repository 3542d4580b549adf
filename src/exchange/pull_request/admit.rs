//! `pr admit`: letting an outsider's text through to agents, once the reviewer has read it.

use anyhow::{Context as _, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comments::{annotations, placing};
use crate::model::{self, Audience, CommentId, CommentOrigin, Digest, Trust, short_id};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::request::{Allowed, Effect, Files, Request};
use crate::review::writing;
use crate::store::{Annotation, Store};
use crate::summary::printable;

/// A comment's text or a reply's that waits to be admitted.
#[derive(Serialize, JsonSchema)]
pub struct WithheldText {
    pub id: CommentId,
    pub place: String,
    pub author: Option<String>,
    pub is_reply: bool,
    /// All of it, with invisible characters spelled out.
    pub text: String,
    /// Names this very text, so that an edit that is pulled in the meantime is not admitted.
    pub digest: Digest,
}

/// The texts that wait to be admitted. No audience filters them, so a front end must show them only
/// to a person.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListWithheld {}

impl Request for ListWithheld {
    const NAME: &'static str = "withheld";
    const ALLOWED: Allowed = Allowed::Reviewer("admit outside text");
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = Vec<WithheldText>;

    fn answer(self, context: &Context) -> Result<Vec<WithheldText>> {
        withheld_in(&current::open(context)?)
    }
}

pub fn withheld_in(review: &Review) -> Result<Vec<WithheldText>> {
    let mut all = review.stored(Store::unfiltered_annotations)?;
    all.retain_mut(|annotation| !withheld_of(annotation).is_empty());
    let places = placing::place(review, &Vec::from_iter(all.iter().map(|it| &it.anchor)))?;
    let mut texts = Vec::new();
    for (annotation, place) in all.into_iter().zip(places) {
        let comment = annotations::as_comment(annotation, place);
        let own = (&comment.author, &comment.text, &comment.origin);
        let replies = comment
            .replies
            .iter()
            .map(|it| (&it.author, &it.text, &it.origin));
        for (index, (author, text, origin)) in [own].into_iter().chain(replies).enumerate() {
            if let Some(origin) = origin.as_ref().filter(|_| model::is_withheld(origin)) {
                texts.push(WithheldText {
                    id: comment.id.clone(),
                    place: comment.place(),
                    author: author.clone(),
                    is_reply: index > 0,
                    text: spelled_out(text),
                    digest: digest_of(text, origin),
                });
            }
        }
    }
    Ok(texts)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Admit {
    pub id: CommentId,
    pub digest: Digest,
}

impl Request for Admit {
    const NAME: &'static str = "admit";
    const ALLOWED: Allowed = Allowed::Reviewer("admit outside text");
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        const CHANGED: &str = "that text has changed or gone since it was shown";
        ensure!(context.store()?.is_some(), CHANGED);
        writing::write(context, |review| {
            let annotation = review.writer.unfiltered_annotation(review.id, &self.id)?;
            let mut annotation = annotation.context(CHANGED)?;
            let mut texts = withheld_of(&mut annotation).into_iter();
            let found = texts.find(|(text, origin)| digest_of(text, origin) == self.digest);
            let (_, origin) = found.context(CHANGED)?;
            origin.trust = Trust::Admitted;
            review.writer.rewrite_annotation(review.id, &annotation)
        })
    }
}

fn withheld_of(annotation: &mut Annotation) -> Vec<(&String, &mut CommentOrigin)> {
    let own = (&annotation.text, &mut annotation.origin);
    let replies = annotation
        .replies
        .iter_mut()
        .map(|it| (&it.text, &mut it.origin));
    let mut texts = Vec::new();
    for (text, origin) in [own].into_iter().chain(replies) {
        if let Some(origin) = origin.as_mut().filter(|it| it.trust == Trust::Withheld) {
            texts.push((text, origin));
        }
    }
    texts
}

fn digest_of(text: &str, origin: &CommentOrigin) -> Digest {
    Digest(short_id(&[&origin.key, text]))
}

fn spelled_out(text: &str) -> String {
    let code_points = |run: &model::InvisibleRun| run.characters.escape_unicode().to_string();
    model::replace_invisible(&printable(text), code_points).into_owned()
}
