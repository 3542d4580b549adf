//! The forms in which the two sides are compared. They are stored, so the recipes must not change.

use crate::forge::body::Part;
use crate::forge::{Post, Thread, carets, reach};
use crate::model::{CommentId, CommentOrigin, OriginKind, Reply, Status, short_id};
use crate::store::{Annotation, Link, RoundRecord};

pub const VERDICT_PREFIX: &str = "verdict-";

/// Whether a text came from a pull request, as against being written or imported here.
pub fn is_pulled(origin: &Option<CommentOrigin>) -> bool {
    origin
        .as_ref()
        .is_some_and(|it| matches!(it.kind, OriginKind::Github | OriginKind::Gitlab))
}

/// The id of a pulled thread's annotation. It is the same in every clone, so that importing an
/// export and pulling do not both add the thread.
pub fn id_for(thread: &Thread) -> CommentId {
    short_id(&[&thread.id]).into()
}

/// A reply has no id. One that was written here is never edited, so its content serves as its key.
pub fn reply_key(annotation: &CommentId, reply: &Reply) -> String {
    if let Some(origin) = &reply.origin {
        return origin.key.clone();
    }
    let [author, time] = [&reply.author, &reply.created_at].map(|it| it.as_deref().unwrap_or(""));
    format!(
        "reply-{}",
        short_id(&[annotation.as_str(), author, time, &reply.text])
    )
}

pub fn verdict_key(round: &RoundRecord) -> String {
    let (number, verdict) = (round.number.to_string(), round.verdict.to_string());
    format!(
        "{VERDICT_PREFIX}{}",
        short_id(&[&number, &verdict, &round.submitted_at])
    )
}

/// A text as it is sent. Markdown cannot hold a NUL, so a picture of one goes in its place.
pub fn plain_part(text: &str) -> Part {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text = text.replace('\0', "␀");
    Part {
        text: text.trim().into(),
        ..Part::default()
    }
}

/// An annotation as it is sent. The category and severity of a pulled one stay local, so changing
/// them is no edit.
pub fn part_of(annotation: &Annotation) -> Part {
    let tags = (
        annotation.category.unwrap_or_default(),
        annotation.severity.unwrap_or_default(),
    );
    let has_tags = tags != Default::default() && !is_pulled(&annotation.origin);
    Part {
        tags: has_tags.then_some(tags),
        ..plain_part(&annotation.text)
    }
}

pub fn of_annotation(annotation: &Annotation) -> String {
    of_part(&part_of(annotation))
}

/// The digest that the local copy of a post has if the two agree. A pulled copy includes the
/// post's place and byline, while a text written here got those only when it was pushed.
pub fn of_post(post: &Post, is_pulled: bool) -> String {
    match is_pulled {
        true => of_part(&plain_part(&post.part.without_tags())),
        false => of_part(&Part {
            tags: post.part.tags,
            ..plain_part(&post.part.text)
        }),
    }
}

pub fn is_as_agreed(post: &Post, link: &Link) -> bool {
    link.agreed == of_post(post, true) || link.agreed == of_post(post, false)
}

pub fn of_state(is_resolved: bool) -> String {
    let status = if is_resolved {
        Status::Resolved
    } else {
        Status::Open
    };
    status.to_string()
}

/// GitHub's side is known only as `gh` prints it, and GitLab's words for a suggestion differ from
/// ours. So both sides are compared in a form that loses those differences.
fn of_part(part: &Part) -> String {
    short_id(&[&carets::as_printed(&reach::all_bare(&part.visible()))])
}
