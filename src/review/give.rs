//! Giving feedback: annotations, scores and new markers.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::current::{Review, Writing};
use super::quotes::text_with;
use super::{Document, Session, checked_text, new_id};
use crate::markers::{self, Draft};
use crate::model::{
    Category, Code, Line, LineRange, Lines, RelPath, Score, Severity, Side, Status,
};
use crate::store::{self, Anchor, Annotation, Store, StoredScore};
use crate::summary::counted;
use crate::workspace::{NoText, Text};

/// What an annotation is about.
pub enum Target {
    Review,
    File(RelPath),
    Lines {
        path: RelPath,
        range: LineRange,
        side: Side,
        /// Those lines as the user saw them, if the file may have changed since.
        quote: Option<Vec<u8>>,
    },
}

pub struct NewAnnotation {
    pub target: Target,
    pub text: String,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
}

/// A target with the text that it points into.
#[derive(Default)]
pub(super) struct Spot {
    pub path: Option<RelPath>,
    pub text: Option<Text>,
    pub range: Option<LineRange>,
    pub is_old: bool,
}

impl Session {
    /// Returns the new id.
    pub fn annotate(&self, new: NewAnnotation) -> Result<String> {
        let text = checked_text("comment", &new.text)?;
        let (spot, author) = (self.review()?.spot(new.target)?, Some(self.author()));
        self.write(|review| {
            let annotation = Annotation {
                id: new_id(),
                anchor: review.anchor(&spot)?,
                author,
                text,
                category: new.category.or(Some(Category::Suggestion)),
                severity: new.severity.or(Some(Severity::Minor)),
                status: Status::Open,
                replies: Vec::new(),
            };
            review
                .writer
                .add_annotation(review.id, &annotation)
                .map(|()| annotation.id)
        })
    }

    /// Scores lines, in place of the scores that lie within them. `None` clears every score that touches them.
    pub fn score(&self, path: RelPath, range: LineRange, score: Option<Score>) -> Result<()> {
        let review = self.review()?;
        let spot = review.spot(Target::Lines {
            path,
            range,
            side: Side::New,
            quote: None,
        })?;
        if score.is_none() && review.record.is_none() {
            return Ok(());
        }
        let author = Some(self.author());
        self.write(|review| {
            let scores = review.stored(Store::scores)?;
            let places = review.place(
                &scores
                    .iter()
                    .map(|stored| &stored.anchor)
                    .collect::<Vec<_>>(),
            )?;
            let is_covered = |other| {
                if score.is_some() {
                    range.contains(other)
                } else {
                    range.overlaps(other)
                }
            };
            let replaced = scores.iter().zip(places).filter(|(_, place)| {
                place.path == spot.path
                    && place.code != Some(Code::Deleted)
                    && place.range.is_some_and(is_covered)
            });
            let replaced: Vec<_> = replaced.map(|(stored, _)| stored.id.as_str()).collect();
            if let Some(score) = score {
                review.writer.add_score(
                    review.id,
                    &StoredScore {
                        id: new_id(),
                        anchor: review.anchor(&spot)?,
                        author,
                        score,
                    },
                )?;
            }
            review.writer.delete_scores(review.id, &replaced)
        })
    }

    /// The text of `document` with a new marker about `line`.
    pub fn mark(&self, document: &Document, line: Line, text: &str) -> Result<Vec<u8>> {
        let draft = Draft {
            author: self.author(),
            text: checked_text("comment", text)?,
            category: None,
            severity: None,
            commentstring: None,
        };
        Ok(markers::insert(&document.text, document.language, line, &draft)?.0)
    }
}

impl Review<'_> {
    fn spot(&self, target: Target) -> Result<Spot> {
        let workspace = &self.session.workspace;
        if let Target::File(path) | Target::Lines { path, .. } = &target
            && let Some(root) = workspace.nested_root(path).map(Path::display)
        {
            bail!("{path} is in the repository {root}, which has its own review; use `-C {root}`");
        }
        match target {
            Target::Review => Ok(Spot::default()),
            Target::File(path) => match workspace.text(&path) {
                Err(NoText::Missing) if self.changeset()?.file(&path).is_none() => {
                    bail!("{path} does not exist")
                }
                text => Ok(Spot {
                    path: Some(path),
                    text: text.ok(),
                    ..Spot::default()
                }),
            },
            Target::Lines {
                path,
                range,
                side,
                quote,
            } => {
                let text = match side {
                    Side::New => workspace.text(&path).map_err(|why| anyhow!("{path} {why}")),
                    Side::Old => self
                        .text_on(side, &path)?
                        .with_context(|| format!("{path} has no text in the base")),
                };
                let (text, range) = match quote {
                    Some(quote) => {
                        text_with(text.unwrap_or_default(), &quote, range, Code::Unchanged)
                    }
                    None => (text?, range),
                };
                let count = Lines::new(&text).count();
                let place = if side == Side::Old {
                    format!("{path} in the base")
                } else {
                    path.to_string()
                };
                ensure!(
                    range.rows().end <= count,
                    "line {} is past the end of {place}, which has {}",
                    range.end(),
                    counted(count, "line")
                );
                Ok(Spot {
                    path: Some(path),
                    text: Some(text),
                    range: Some(range),
                    is_old: side == Side::Old,
                })
            }
        }
    }
}

impl Writing<'_> {
    pub fn anchor(&self, spot: &Spot) -> Result<Anchor> {
        Ok(Anchor {
            path: spot.path.clone(),
            side: if spot.is_old { Side::Old } else { Side::New },
            blob: spot
                .text
                .as_ref()
                .map(|text| self.writer.add_blob(text))
                .transpose()?,
            range: spot.range,
            round: self.round(),
            created_at: store::now(),
        })
    }
}
