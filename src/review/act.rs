//! Acting on one comment, whichever kind it is.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::vanishing::vanished;
use super::{Document, Scan, Session, checked_text};
use crate::markers::{self, Draft, Marker, MarkerEdit};
use crate::model::{Category, Comment, Line, RelPath, Reply, Severity, Status};
use crate::store::{self, ReviewId};
use crate::workspace::Skipped;

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "verb", rename_all = "lowercase")]
pub enum Action {
    Reply {
        text: String,
        #[serde(default)]
        addressed: bool,
    },
    Edit {
        text: Option<String>,
        category: Option<Category>,
        severity: Option<Severity>,
    },
    Resolve,
    Reopen,
    Delete,
}

/// Where the comment with some id lives.
pub(super) enum Home {
    Review(ReviewId),
    File(RelPath),
}

impl Session {
    /// Acts on a comment in the store or on disk.
    pub fn act(&self, id: &str, action: Action) -> Result<()> {
        let Home::File(path) = self.home_of(id)? else {
            return self.act_on_annotation(id, action);
        };
        self.rewrite(&path, |document| self.act_on_marker(document, id, action))
    }

    pub fn act_on_annotation(&self, id: &str, action: Action) -> Result<()> {
        let (action, author) = (action.checked()?, Some(self.author()));
        self.store()?.with_context(|| unknown(id))?;
        self.write(|review| {
            let Some(mut annotation) = review.writer.annotation(review.id, id)? else {
                let holders = review.writer.reviews_with(id)?;
                let closed = review
                    .earlier
                    .iter()
                    .map(|record| record.id)
                    .rfind(|id| holders.contains(id));
                let closed = closed.with_context(|| self.unknown_here(id))?;
                bail!(
                    "comment {id} belongs to review {closed}, which is closed and can only be read"
                );
            };
            let status = action.status_after(annotation.status);
            match action {
                Action::Delete => return review.writer.delete_annotation(review.id, id),
                Action::Reply { text, .. } => review.writer.add_reply(
                    review.id,
                    id,
                    &Reply {
                        author,
                        text,
                        created_at: Some(store::now()),
                    },
                )?,
                Action::Edit {
                    text,
                    category,
                    severity,
                } => {
                    annotation.text = text.unwrap_or(annotation.text);
                    annotation.category = category.or(annotation.category);
                    annotation.severity = severity.or(annotation.severity);
                }
                Action::Resolve | Action::Reopen if status == annotation.status => {}
                Action::Resolve | Action::Reopen => {
                    review
                        .writer
                        .add_turn(review.id, review.round(), status, id)?
                }
            }
            if status == Status::Open && annotation.status != Status::Open {
                review.keep_baseline(&annotation)?;
            }
            annotation.status = status;
            review.writer.update_annotation(review.id, &annotation)
        })
    }

    /// The text of `document` once the action is done.
    pub fn act_on_marker(&self, document: &Document, id: &str, action: Action) -> Result<Vec<u8>> {
        let action = action.checked()?;
        let Some((marker, _)) = document.marker(id) else {
            return self.act_on_vanished(document, id, action);
        };
        let (Document { text, language, .. }, status) =
            (document, action.status_after(marker.status));
        let set_status = MarkerEdit {
            status: Some(status),
            ..MarkerEdit::default()
        };
        match action {
            Action::Delete => self.remove_markers(document, |_, comment| comment.id == id),
            Action::Edit {
                text: new_text,
                category,
                severity,
            } => markers::rewrite(
                text,
                language,
                marker,
                &MarkerEdit {
                    text: new_text,
                    category,
                    severity,
                    status: None,
                },
            ),
            Action::Reply { text: reply, .. } => {
                let replied = markers::reply(text, language, marker, &self.author(), &reply)?;
                if status == marker.status {
                    return Ok(replied);
                }
                let marker = markers::parse(&replied, language)
                    .into_iter()
                    .find(|other| other.line == marker.line && other.column == marker.column);
                markers::rewrite(
                    &replied,
                    language,
                    &marker.context("the marker did not read back")?,
                    &set_status,
                )
            }
            Action::Resolve | Action::Reopen if status == marker.status => Ok(text.to_vec()),
            Action::Resolve | Action::Reopen => {
                markers::rewrite(text, language, marker, &set_status)
                    .inspect(|_| self.note_markers(document, &[id.into()], Some(status)))
            }
        }
    }

    /// Undoes the deletion of an annotation, or the last deletion. Returns its id.
    pub fn restore(&self, id: Option<&str>) -> Result<String> {
        const NOTHING: &str = "there is no such deletion to undo in this round";
        ensure!(self.review()?.record.is_some(), NOTHING);
        self.write(|review| {
            review
                .writer
                .restore_annotation(review.id, id)?
                .context(NOTHING)
        })
    }

    /// Removes the resolved markers from every file on disk. Returns how many there were.
    pub fn clean(&self) -> Result<usize> {
        let mut removed = 0;
        for (path, comments) in &Scan::new(&self.workspace, &[]).files {
            let resolved = comments
                .iter()
                .filter(|comment| !comment.is_unresolved())
                .count();
            if resolved > 0 {
                self.rewrite(path, |document| self.cleaned(document))?;
                removed += resolved;
            }
        }
        Ok(removed)
    }

    /// The text of `document` without its resolved markers.
    pub fn cleaned(&self, document: &Document) -> Result<Vec<u8>> {
        self.remove_markers(document, |marker, _| marker.status == Status::Resolved)
    }

    /// Looks in this branch's reviews, then on disk. A store that cannot be read does not hide a marker.
    pub(super) fn home_of(&self, id: &str) -> Result<Home> {
        let review = self.review();
        let stored = review.as_ref().ok().map(|review| {
            let holders = self
                .store()?
                .map(|store| store.reviews_with(id))
                .transpose()?
                .unwrap_or_default();
            let mut ours = review
                .record
                .iter()
                .chain(review.earlier.iter().rev())
                .map(|record| record.id);
            anyhow::Ok(ours.find(|review| holders.contains(review)))
        });
        if let Some(Ok(Some(review))) = stored {
            return Ok(Home::Review(review));
        }
        let holds = |comments: &[Comment]| comments.iter().any(|comment| comment.id == id);
        if let Some((path, _)) = Scan::new(&self.workspace, &[])
            .files
            .into_iter()
            .find(|(_, all)| holds(all))
        {
            return Ok(Home::File(path));
        }
        // The review also shows markers that vanished, and those in changed files that a scan ignores.
        let review = review?;
        stored.transpose()?;
        let changed = review
            .changeset()
            .map_or(&[][..], |changeset| changeset.files());
        let marked = self.marked(
            changed.iter().map(|file| &file.path).collect(),
            &mut Skipped::default(),
        );
        let seen = review.seen_markers()?.into_iter().map(|seen| seen.comment);
        let mut others = marked
            .into_iter()
            .flat_map(|document| document.comments)
            .chain(seen);
        others
            .find(|comment| comment.id == id)
            .and_then(|comment| comment.path)
            .map(Home::File)
            .with_context(|| self.unknown_here(id))
    }

    /// For an id that this branch does not know, but another's review may.
    fn unknown_here(&self, id: &str) -> UnknownId {
        let holder = || {
            let holder = self.store().ok()??.reviews_with(id).ok()?.pop()?;
            let (record, _) = self
                .reviews()
                .ok()?
                .into_iter()
                .find(|(record, _)| record.id == holder)?;
            Some((holder, record.owner.branch))
        };
        UnknownId {
            holder: holder(),
            ..unknown(id)
        }
    }

    /// Resolving or deleting one lets it go; reopening it writes it back.
    fn act_on_vanished(&self, document: &Document, id: &str, action: Action) -> Result<Vec<u8>> {
        let fates = self
            .review()
            .and_then(|review| review.fates_in(document))
            .unwrap_or_default();
        let ghost = vanished(document, &fates)
            .into_iter()
            .find(|comment| comment.id == id);
        let Comment {
            author,
            text,
            category,
            severity,
            line,
            ..
        } = ghost.context("that marker has changed or gone since it was shown")?;
        match action {
            Action::Resolve | Action::Delete => {
                self.write(|review| review.note_markers(document, &[id.into()], None))?;
                Ok(document.text.to_vec())
            }
            Action::Reopen => {
                let draft = Draft {
                    author: author.unwrap_or_else(|| self.author()),
                    text,
                    category,
                    severity,
                    commentstring: None,
                };
                let (text, _) = markers::insert(
                    &document.text,
                    document.language,
                    line.unwrap_or(Line::FIRST),
                    &draft,
                )?;
                self.note_markers(document, &[id.into()], Some(Status::Open));
                Ok(text)
            }
            Action::Reply { .. } | Action::Edit { .. } => {
                bail!("that marker was removed; reopen it to write it back")
            }
        }
    }

    fn remove_markers(
        &self,
        document: &Document,
        goes: impl Fn(&Marker, &Comment) -> bool,
    ) -> Result<Vec<u8>> {
        let going = document
            .markers
            .iter()
            .zip(&document.comments)
            .filter(|(marker, comment)| goes(marker, comment));
        let (going, ids): (Vec<_>, Vec<_>) = going
            .map(|(marker, comment)| (marker, comment.id.clone()))
            .unzip();
        markers::remove(&document.text, document.language, &going)
            .inspect(|_| self.note_markers(document, &ids, None))
    }

    fn rewrite(
        &self,
        path: &RelPath,
        edit: impl FnOnce(&Document) -> Result<Vec<u8>>,
    ) -> Result<()> {
        ensure!(
            self.review.is_none(),
            "--review only reads; leave it out to change a marker"
        );
        let _lock = self.workspace.lock_files()?;
        let document = self.document(path)?;
        let text = edit(&document)?;
        if text == *document.text {
            Ok(())
        } else {
            self.workspace.replace(path, &document.text, &text)
        }
    }
}

impl Action {
    fn checked(self) -> Result<Action> {
        Ok(match self {
            Action::Reply { text, addressed } => Action::Reply {
                text: checked_text("reply", &text)?,
                addressed,
            },
            Action::Edit {
                text: None,
                category: None,
                severity: None,
            } => {
                bail!("nothing to change; give a new text, category or severity")
            }
            Action::Edit {
                text,
                category,
                severity,
            } => Action::Edit {
                text: text
                    .map(|text| checked_text("comment", &text))
                    .transpose()?,
                category,
                severity,
            },
            other => other,
        })
    }

    fn status_after(&self, status: Status) -> Status {
        match self {
            Action::Resolve => Status::Resolved,
            Action::Reopen => Status::Open,
            // A late claim does not overrule the reviewer.
            Action::Reply {
                addressed: true, ..
            } if status == Status::Open => Status::Addressed,
            _ => status,
        }
    }
}

/// A type of its own, so that each front end can add how its user lists the comments.
#[derive(Debug)]
pub struct UnknownId {
    id: String,
    /// Another review that has it, and that review's branch.
    holder: Option<(ReviewId, Option<String>)>,
}

pub(super) fn unknown(id: &str) -> UnknownId {
    UnknownId {
        id: id.into(),
        holder: None,
    }
}

impl fmt::Display for UnknownId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "no comment has the id {:?}; it may be deleted, or a marker that was since edited",
            self.id
        )?;
        match &self.holder {
            Some((review, Some(branch))) => {
                write!(f, ". It is in review {review}, of the branch {branch}")
            }
            Some((review, None)) => write!(f, ". It is in review {review}, of a detached HEAD"),
            None => Ok(()),
        }
    }
}
