//! Gathering the feedback of a file, the review or the workspace.

use anyhow::{Result, ensure};

use super::current::Review;
use super::placing::Placed;
use super::{Document, Scan, Session, base};
use crate::model::{Code, Comment, Kind, LineRange, ListScope, RelPath, Scored};
use crate::store::{Annotation, Store, StoredScore};
use crate::summary::Overview;
use crate::workspace::Skipped;

const SHALLOW: &str = "this clone is shallow and has no merge base, so the changed files may be the wrong ones; \
                       run `git fetch --unshallow`, and fetch the base branch if it is not here";

#[derive(Default)]
pub struct Feedback {
    /// By path, then line.
    pub comments: Vec<Comment>,
    pub scores: Vec<Scored>,
    /// What the user should know was left out.
    pub notes: Vec<String>,
}

/// The stored feedback, each piece where it is now.
#[derive(Default)]
pub(super) struct Stored {
    pub annotations: Vec<Comment>,
    pub scores: Vec<Scored>,
    /// Scores whose lines were since edited or deleted.
    pub lapsed: Vec<Scored>,
}

impl Session {
    /// The file scope. If the store cannot be read, the markers come with a note that says why.
    pub fn in_file(&self, document: &Document) -> Feedback {
        let mut feedback = Feedback::default();
        if document
            .path
            .as_ref()
            .is_none_or(|path| self.eligible.allows(path))
        {
            feedback.comments.clone_from(&document.comments);
            feedback.scores.extend(document.scores());
        }
        if let Some(path) = &document.path {
            self.add_stored(&mut feedback, |other| other == Some(path));
        }
        feedback
    }

    /// The workspace scope, or the part of it in `under`, with the markers of `scan` and of unsaved buffers.
    pub fn in_workspace(&self, scan: &Scan, under: &[RelPath]) -> Feedback {
        let unsaved = self.workspace.unsaved();
        let mut feedback = Feedback {
            notes: scan.skipped.notes(),
            ..Feedback::default()
        };
        let on_disk = scan
            .files
            .iter()
            .filter(|(path, _)| !unsaved.contains_key(path) && self.eligible.allows(path));
        feedback
            .comments
            .extend(on_disk.flat_map(|(_, comments)| comments.iter().cloned()));
        let edited = self.marked(unsaved.keys().collect(), &mut Skipped::default());
        feedback
            .comments
            .extend(edited.into_iter().flat_map(|document| document.comments));
        self.add_stored(&mut feedback, |path| is_under(under, path));
        feedback
    }

    /// The comments on disk and in the store, or those of the files and folders in `under`.
    pub fn list(&self, scope: ListScope, under: &[RelPath]) -> Result<Feedback> {
        // Markers are listed beside a store that cannot be read, but not in place of a review that was asked for.
        self.review.map(|_| self.review()).transpose()?;
        let feedback = match scope {
            ListScope::Workspace => self.in_workspace(&Scan::new(&self.workspace, under), under),
            ListScope::Review => {
                let Overview {
                    mut comments,
                    notes,
                    ..
                } = self.overview()?;
                comments.retain(|comment| is_under(under, comment.path.as_ref()));
                Feedback {
                    comments,
                    notes,
                    ..Feedback::default()
                }
            }
        };
        for top in under
            .iter()
            .filter(|top| !self.workspace.root().join(top).exists())
        {
            let mut paths = feedback
                .comments
                .iter()
                .filter_map(|comment| comment.path.as_ref());
            ensure!(
                paths.any(|path| path.is_within(top)),
                "{top} does not exist"
            );
        }
        Ok(feedback)
    }

    /// The review scope.
    pub fn overview(&self) -> Result<Overview> {
        Ok(self.review()?.survey()?.overview)
    }

    /// Whether the review has annotations or scores.
    pub fn has_feedback(&self) -> Result<bool> {
        self.review()?.stored(Store::has_feedback)
    }

    fn add_stored(&self, feedback: &mut Feedback, is_wanted: impl Fn(Option<&RelPath>) -> bool) {
        let added = self.review().and_then(|review| {
            review.flag_markers(&mut feedback.comments, |path| is_wanted(Some(path)))?;
            let Stored {
                annotations,
                scores,
                ..
            } = review.placed()?;
            feedback.comments.extend(
                annotations
                    .into_iter()
                    .filter(|comment| is_wanted(comment.path.as_ref())),
            );
            feedback.scores.extend(
                scores
                    .into_iter()
                    .filter(|scored| is_wanted(Some(&scored.path))),
            );
            Ok(())
        });
        feedback
            .notes
            .extend(added.err().map(|error| format!("{error:#}")));
        sort(&mut feedback.comments);
    }
}

/// The review scope, with what only ending a round needs.
pub(super) struct Survey {
    pub overview: Overview,
    pub marked: Vec<Document>,
    pub lapsed: Vec<Scored>,
}

impl Review<'_> {
    pub fn survey(&self) -> Result<Survey> {
        let (changeset, mut skipped) = (self.changeset()?, Skipped::default());
        let marked = self.session.marked(
            changeset.files().iter().map(|file| &file.path).collect(),
            &mut skipped,
        );
        let mut comments = marked
            .iter()
            .flat_map(|document| document.comments.iter().cloned())
            .collect();
        self.flag_markers(&mut comments, |_| true)?;
        let Stored {
            annotations,
            mut scores,
            lapsed,
        } = self.placed()?;
        comments.extend(annotations);
        sort(&mut comments);
        scores.extend(marked.iter().flat_map(Document::scores));
        scores.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));

        let mut notes = skipped.notes();
        if let Some(((git, head), base)) = self.checkout()?.zip(self.base()?)
            && base::is_cut_off(git, head, base)?
        {
            notes.push(SHALLOW.into());
        }
        let overview = Overview {
            name: self.name()?,
            base: self.base()?.map(|base| base.commit.clone()),
            base_label: self.base()?.map(ToString::to_string),
            round: self.round(),
            comments,
            scores,
            files: self.file_states()?,
            last_round: self.standing_verdict()?,
            notes,
        };
        Ok(Survey {
            overview,
            marked,
            lapsed,
        })
    }

    pub fn placed(&self) -> Result<Stored> {
        let (annotations, scores) = (
            self.stored(Store::annotations)?,
            self.stored(Store::scores)?,
        );
        let anchors = annotations
            .iter()
            .map(|annotation| &annotation.anchor)
            .chain(scores.iter().map(|s| &s.anchor));
        let mut places = self.place(&anchors.collect::<Vec<_>>())?.into_iter();
        let annotations = annotations
            .into_iter()
            .zip(&mut places)
            .map(|(stored, place)| comment(stored, place));
        let mut all = Stored {
            annotations: annotations.collect(),
            ..Stored::default()
        };
        self.flag_claims(&mut all.annotations)?;
        for (score, place) in scores.into_iter().zip(places) {
            let has_lapsed = matches!(place.code, Some(Code::Edited | Code::Deleted));
            if has_lapsed {
                &mut all.lapsed
            } else {
                &mut all.scores
            }
            .extend(scored(score, place));
        }
        Ok(all)
    }
}

pub(super) fn comment(annotation: Annotation, place: Placed) -> Comment {
    let Annotation {
        id,
        anchor,
        author,
        text,
        category,
        severity,
        status,
        replies,
    } = annotation;
    Comment {
        id,
        kind: Kind::Annotation,
        path: place.path,
        line: place.range.map(LineRange::start),
        end_line: place.range.map(LineRange::end),
        column: place.range.map(|_| 1),
        author,
        text,
        category,
        severity,
        status,
        section: None,
        code: place.code,
        side: place.range.map(|_| anchor.side),
        quote: place.quote,
        round: Some(anchor.round),
        created_at: Some(anchor.created_at),
        replies,
        flag: None,
    }
}

fn scored(
    StoredScore {
        id,
        anchor,
        author,
        score,
    }: StoredScore,
    place: Placed,
) -> Option<Scored> {
    Some(Scored {
        id,
        kind: Kind::Annotation,
        path: place.path?,
        line: place.range?.start(),
        end_line: place.range?.end(),
        score,
        author,
        quote: place.quote?,
        round: Some(anchor.round),
        created_at: Some(anchor.created_at),
    })
}

fn is_under(tops: &[RelPath], path: Option<&RelPath>) -> bool {
    tops.is_empty() || path.is_some_and(|path| tops.iter().any(|top| path.is_within(top)))
}

fn sort(comments: &mut [Comment]) {
    comments.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
}
