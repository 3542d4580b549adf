//! What is written in a comment on a forge, and reading it back. No I/O.
//!
//! Each text that is pushed ends in an HTML comment with its key, which a forge does not show.
//! That is how a push that was killed can tell what has already arrived.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Category, Severity};

const END_OF_PLACE: &str = "<!-- review-summary -->";

/// A text may itself contain one of our HTML comments. It is sent with a zero-width space in it,
/// so that it is not read back as a key.
const LIVE: &str = "<!-- review-summary";
const DEFUSED: &str = "<!-- \u{200b}review-summary";

static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<!-- review-summary:([\w-]+) -->").expect("it is valid"));

/// One text, with what is said about it. A review's body may have several.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// What it is about, where the forge cannot show that.
    pub place: Option<String>,
    pub tags: Option<(Category, Severity)>,
    /// Who wrote it, if that was not the one who pushed it.
    pub by: Option<String>,
    pub text: String,
    pub key: Option<String>,
}

impl Part {
    /// Any body reads as a part. One that no push made has only a text.
    pub fn parse(body: &str) -> Part {
        let body = body.replace("\r\n", "\n");
        let Some(key) = KEY.captures(&body).map(|found| found[1].to_owned()) else {
            let text = restored(&body);
            return Part {
                text,
                ..Part::default()
            };
        };
        let body = KEY.replace_all(&body, "");
        let (place, mut rest) = match body.split_once(END_OF_PLACE) {
            Some((place, rest)) => (Some(restored(place)), rest.trim()),
            None => (None, body.trim()),
        };
        let tags = take_paragraph(&mut rest, |paragraph| {
            let inside = paragraph.strip_prefix("**")?.strip_suffix("**")?;
            let (category, severity) = inside.split_once(" · ")?;
            category.parse().ok().zip(severity.parse().ok())
        });
        let by = take_paragraph(&mut rest, |paragraph| {
            let name = paragraph
                .strip_prefix("_Written by `")?
                .strip_suffix("`:_")?;
            Some(name.to_owned())
        });
        Part {
            place,
            tags,
            by,
            text: restored(rest),
            key: Some(key),
        }
    }

    /// What a reader on the forge sees.
    pub fn visible(&self) -> String {
        let paragraphs = [&self.place, &self.tags_line(), &self.by_line()];
        let mut paragraphs: Vec<_> = paragraphs.into_iter().flatten().cloned().collect();
        paragraphs.push(self.text.clone());
        paragraphs.join("\n\n")
    }

    /// [`Part::visible`] less the category and severity, which an annotation keeps in fields.
    pub fn without_tags(&self) -> String {
        Part {
            tags: None,
            ..self.clone()
        }
        .visible()
    }

    fn tags_line(&self) -> Option<String> {
        let (category, severity) = self.tags?;
        Some(format!("**{category} · {severity}**"))
    }

    /// The name is in a code span, so that the forge does not take it for a mention.
    fn by_line(&self) -> Option<String> {
        let name = self.by.as_ref()?.replace(['`', '\n', '<'], " ");
        Some(format!("_Written by `{name}`:_"))
    }
}

/// The body that is sent.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}\n\n{END_OF_PLACE}\n\n", place.replace(LIVE, DEFUSED))?;
        }
        for line in [self.tags_line(), self.by_line()].into_iter().flatten() {
            write!(f, "{line}\n\n")?;
        }
        f.write_str(&self.text.replace(LIVE, DEFUSED))?;
        match &self.key {
            Some(key) => write!(f, "\n\n<!-- review-summary:{key} -->"),
            None => Ok(()),
        }
    }
}

/// The parts of a review's body. What was typed after the last key belongs to the last part.
pub fn split(body: &str) -> Vec<Part> {
    let mut ends: Vec<_> = KEY.find_iter(body).map(|found| found.end()).collect();
    ends.pop();
    ends.push(body.len());
    let mut start = 0;
    let mut parts = Vec::new();
    for end in ends {
        parts.push(Part::parse(&body[start..end]));
        start = end;
    }
    parts
}

pub fn join<'a>(parts: impl IntoIterator<Item = &'a Part>) -> String {
    let bodies: Vec<_> = parts.into_iter().map(Part::to_string).collect();
    bodies.join("\n\n")
}

fn restored(text: &str) -> String {
    text.trim().replace(DEFUSED, LIVE)
}

/// Takes the first paragraph off `text`, if `read` makes something of it.
fn take_paragraph<T>(text: &mut &str, read: impl Fn(&str) -> Option<T>) -> Option<T> {
    let (paragraph, rest) = text.split_once("\n\n")?;
    let value = read(paragraph)?;
    *text = rest;
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keyed(key: &str, text: &str) -> Part {
        Part {
            text: text.into(),
            key: Some(key.into()),
            ..Part::default()
        }
    }

    #[test]
    fn parts_read_back_as_they_were_written() {
        let full = Part {
            place: Some("On `a.rs:3`:\n\n```\n<!-- review-summary -->\n```".into()),
            tags: Some((Category::Bug, Severity::Major)),
            by: Some("builder".into()),
            ..keyed("a1", "One.\n\nTwo.")
        };
        let parts = [full, keyed("b2", "Not a key: <!-- review-summary:a1 -->")];
        assert_eq!(split(&join(&parts)), parts);
        assert_eq!(split(&join(&parts).replace('\n', "\r\n")), parts);
    }

    #[test]
    fn what_is_typed_below_a_key_is_kept() {
        let edited = format!("{}\nAnd more.", keyed("a1", "One."));
        assert_eq!(split(&edited), [keyed("a1", "One.\n\n\nAnd more.")]);
    }
}
