//! Reading an export back in.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::current::Writing;
use super::give::Spot;
use super::quotes::text_with;
use super::{Session, checked_text};
use crate::model::{Code, Comment, Kind, LineRange, RelPath, Scored, Side};
use crate::store::{Anchor, Annotation, Store, StoredScore};
use crate::summary::EXPORT_VERSION;

pub const MAX_IMPORT_BYTES: u64 = 64 << 20;

/// What was new.
#[derive(Default)]
pub struct Imported {
    pub annotations: usize,
    pub replies: usize,
    pub scores: usize,
    /// Markers are left out: they travel in the files.
    pub markers: usize,
}

#[derive(Deserialize)]
struct Export {
    version: u32,
    comments: Vec<Value>,
    scores: Vec<Value>,
}

impl Session {
    /// Adds the annotations, replies and scores of an export that the review lacks: all of them, or none.
    pub fn import(&self, json: &str) -> Result<Imported> {
        let export: Export = serde_json::from_str(json)
            .context("this is not an export from `summary --format json`")?;
        ensure!(
            export.version <= EXPORT_VERSION,
            "the export has version {}; update to read it",
            export.version
        );
        let mut comments: Vec<Comment> = entries("comments", export.comments, check_comment)?;
        let mut scores: Vec<Scored> = entries("scores", export.scores, check_score)?;
        let markers = comments
            .extract_if(.., |comment| comment.kind == Kind::Marker)
            .count();
        scores.retain(|scored| scored.kind == Kind::Annotation);
        let mut imported = Imported {
            markers,
            ..Imported::default()
        };
        if comments.is_empty() && scores.is_empty() {
            return Ok(imported);
        }
        self.write(|review| {
            comments
                .into_iter()
                .try_for_each(|comment| review.import_comment(comment, &mut imported))?;
            let known: HashSet<_> = review
                .stored(Store::scores)?
                .into_iter()
                .map(|stored| stored.id)
                .collect();
            for scored in scores
                .into_iter()
                .filter(|scored| !known.contains(&scored.id))
            {
                let quoted = (scored.quote.as_str(), scored.range(), Code::Unchanged);
                let spot = review.find_again(Some(scored.path.clone()), Side::New, Some(quoted))?;
                let Scored {
                    id,
                    author,
                    score,
                    round,
                    created_at,
                    ..
                } = scored;
                let anchor = review.backdated(&spot, round, created_at)?;
                review.writer.add_score(
                    review.id,
                    &StoredScore {
                        id,
                        anchor,
                        author,
                        score,
                    },
                )?;
                imported.scores += 1;
            }
            Ok(imported)
        })
    }
}

impl Writing<'_> {
    fn import_comment(&self, comment: Comment, imported: &mut Imported) -> Result<()> {
        imported.annotations += usize::from(
            self.writer
                .restore_annotation(self.id, Some(&comment.id))?
                .is_some(),
        );
        if let Some(known) = self.writer.annotation(self.id, &comment.id)? {
            let new: Vec<_> = comment
                .replies
                .iter()
                .filter(|reply| !known.replies.contains(reply))
                .collect();
            imported.replies += new.len();
            return new
                .into_iter()
                .try_for_each(|reply| self.writer.add_reply(self.id, &known.id, reply));
        }
        let code = comment.code.unwrap_or(Code::Unchanged);
        let quoted = comment
            .quote
            .as_deref()
            .zip(comment.range())
            .map(|(quote, near)| (quote, near, code));
        let spot = self.find_again(
            comment.path.clone(),
            comment.side.unwrap_or(Side::New),
            quoted,
        )?;
        let Comment {
            id,
            author,
            text,
            category,
            severity,
            status,
            replies,
            round,
            created_at,
            ..
        } = comment;
        let anchor = self.backdated(&spot, round, created_at)?;
        imported.annotations += 1;
        imported.replies += replies.len();
        self.writer.add_annotation(
            self.id,
            &Annotation {
                id,
                anchor,
                author,
                text,
                category,
                severity,
                status,
                replies,
            },
        )
    }

    /// Where quoted lines are in this workspace, given where they were in the other and what had become of them.
    fn find_again(
        &self,
        path: Option<RelPath>,
        side: Side,
        quoted: Option<(&str, LineRange, Code)>,
    ) -> Result<Spot> {
        let text = path
            .as_ref()
            .map(|path| self.text_on(side, path))
            .transpose()?
            .flatten();
        let is_old = side == Side::Old;
        let Some((quote, near, code)) = quoted else {
            return Ok(Spot {
                path,
                text,
                range: None,
                is_old,
            });
        };
        let (text, range) = text_with(text.unwrap_or_default(), quote.as_bytes(), near, code);
        Ok(Spot {
            path,
            text: Some(text),
            range: Some(range),
            is_old,
        })
    }

    /// An anchor with the time that the export gives, and its round as far as this review has come.
    fn backdated(
        &self,
        spot: &Spot,
        round: Option<u32>,
        created_at: Option<String>,
    ) -> Result<Anchor> {
        let now = self.anchor(spot)?;
        let round = round.map_or(now.round, |round| round.clamp(1, now.round));
        Ok(Anchor {
            round,
            created_at: created_at.unwrap_or_else(|| now.created_at.clone()),
            ..now
        })
    }
}

fn entries<T: DeserializeOwned>(
    key: &str,
    values: Vec<Value>,
    check: fn(&T) -> Result<()>,
) -> Result<Vec<T>> {
    let mut ids = HashMap::new();
    let mut entry = |index: usize, value: &Value| {
        let entry = T::deserialize(value)?;
        check(&entry)?;
        let twin = ids.insert(value["id"].to_string(), index);
        ensure!(
            twin.is_none(),
            "its id is also that of {key}[{}]",
            twin.unwrap_or_default()
        );
        Ok(entry)
    };
    let named = |(index, value)| {
        entry(index, value)
            .with_context(|| format!("nothing was imported: {key}[{index}] (id {})", value["id"]))
    };
    values.iter().enumerate().map(named).collect()
}

fn check_comment(comment: &Comment) -> Result<()> {
    if comment.kind == Kind::Marker {
        return Ok(());
    }
    check_origin(&comment.id, &comment.created_at)?;
    checked_text("comment", &comment.text)?;
    comment
        .replies
        .iter()
        .try_for_each(|reply| checked_text("reply", &reply.text).map(drop))?;
    ensure!(
        comment.line.is_none() || comment.path.is_some(),
        "it has a line but no path"
    );
    ensure!(
        comment.line.is_none() || comment.quote.is_some(),
        "it has a line but no quote"
    );
    ensure!(
        comment.end_line.is_none() || comment.line <= comment.end_line,
        "its end_line is before its line"
    );
    Ok(())
}

fn check_score(scored: &Scored) -> Result<()> {
    ensure!(
        scored.line <= scored.end_line,
        "its end_line is before its line"
    );
    check_origin(&scored.id, &scored.created_at)
}

fn check_origin(id: &str, created_at: &Option<String>) -> Result<()> {
    let is_plain = id.starts_with(|c: char| c.is_ascii_alphanumeric())
        && id
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    ensure!(
        is_plain && id.len() <= 64,
        "an id is 1 to 64 letters, digits, dashes and underscores"
    );
    created_at
        .as_deref()
        .map(humantime::parse_rfc3339)
        .transpose()
        .map(drop)
        .context("its created_at is not a time in UTC")
}
