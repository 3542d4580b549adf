//! The markers as the last round saw them, kept up with renames and with what the reviewer has done since.

use std::collections::HashMap;

use anyhow::Result;

use super::current::{Review, Writing};
use super::{Document, Session};
use crate::markers::{self, Language};
use crate::model::{RelPath, Status};
use crate::store::{SeenMarker, Store};
use crate::workspace::Text;

impl Review<'_> {
    /// In the order of their files. Each has the path that its file has now, and the id that goes with that.
    pub fn seen_markers(&self) -> Result<Vec<SeenMarker>> {
        let mut all = self.stored(Store::seen_markers)?;
        let files = all
            .iter()
            .filter_map(|seen| Some((seen.comment.path.as_ref()?, seen.blob.as_str())));
        let blank = |path: &RelPath, text: Text| {
            Text::new(markers::blank(
                &text,
                Language::detect(Some(path.as_str()), None, &text),
            ))
        };
        let new_names = self.new_names(files.collect(), blank)?;
        let mut occurrences = HashMap::<_, u32>::new();
        for SeenMarker { comment, .. } in &mut all {
            let Some(path) = comment.path.as_ref().and_then(|path| new_names.get(path)) else {
                continue;
            };
            let author = comment.author.as_deref().unwrap_or_default();
            let occurrence = occurrences
                .entry((path, author, comment.text.as_str()))
                .or_default();
            *occurrence += 1;
            comment.id = markers::id(path.as_str(), author, &comment.text, *occurrence);
            comment.path = Some(path.clone());
        }
        Ok(all)
    }
}

impl Writing<'_> {
    /// The markers of `documents`, to compare with in the next round.
    pub fn see_markers(&self, documents: &[Document]) -> Result<Vec<SeenMarker>> {
        let before = self.seen_markers()?;
        let before: HashMap<_, _> = before.iter().map(|seen| (&seen.comment.id, seen)).collect();
        let mut all = Vec::new();
        for document in documents {
            let blob = self
                .writer
                .add_blob(&markers::blank(&document.text, document.language))?;
            for (marker, comment) in document.markers.iter().zip(&document.comments) {
                // A claim is judged against the code from before it was made, however many rounds it waits.
                let (blob, subject) = match (comment.status, before.get(&comment.id)) {
                    (Status::Addressed, Some(seen)) => (&seen.blob, seen.subject),
                    (Status::Addressed, None) => (&blob, None),
                    _ => (&blob, marker.subject),
                };
                all.push(SeenMarker {
                    comment: comment.clone(),
                    blob: blob.clone(),
                    subject,
                });
            }
        }
        Ok(all)
    }

    /// Notes that the reviewer gave markers a status, or with `None` took them out, so that none counts as vanished.
    pub fn note_markers(
        &self,
        document: &Document,
        ids: &[String],
        status: Option<Status>,
    ) -> Result<()> {
        let mut all = self.seen_markers()?;
        let Some(status) = status else {
            all.retain(|seen| !ids.contains(&seen.comment.id));
            return self.writer.set_markers(self.id, &all);
        };
        for seen in all.iter_mut().filter(|seen| ids.contains(&seen.comment.id)) {
            seen.comment.status = status;
            // A fix that was turned down cannot bear out the next claim.
            if let Some((marker, _)) = document
                .marker(&seen.comment.id)
                .filter(|_| status == Status::Open)
            {
                seen.blob = self
                    .writer
                    .add_blob(&markers::blank(&document.text, document.language))?;
                seen.subject = marker.subject;
            }
        }
        self.writer.set_markers(self.id, &all)?;
        ids.iter()
            .try_for_each(|id| self.writer.add_turn(self.id, self.round(), status, id))
    }
}

impl Session {
    /// Notes a change in the review, if there is one. The text is a marker's only state, so a failure undoes nothing.
    pub(super) fn note_markers(&self, document: &Document, ids: &[String], status: Option<Status>) {
        let note = |review: &Writing| review.note_markers(document, ids, status);
        let noted = self.review().and_then(|review| {
            if review.record.is_some() {
                self.write(note)
            } else {
                Ok(())
            }
        });
        if let Err(error) = noted {
            tracing::warn!("a change to a marker was not noted in the review: {error:#}");
        }
    }
}
