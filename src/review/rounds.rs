//! Ending a round, and reading what the rounds came to.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::current::{Review, Writing};
use super::scopes::Survey;
use super::{Session, base, checked_text};
use crate::model::{Comment, Kind, Status, Verdict};
use crate::store::{self, RoundFile, Store};
use crate::summary::{self, Answering, Export, Overview, Round};

impl Session {
    /// Ends the round that is under way. `Accept` closes the review.
    pub fn submit(&self, verdict: Verdict, message: Option<&str>) -> Result<Round> {
        let message = message
            .filter(|text| !text.trim().is_empty())
            .map(|text| checked_text("message", text))
            .transpose()?;
        self.write(|review| {
            let Survey {
                mut overview,
                marked,
                lapsed,
            } = review.survey()?;
            // A score belongs to its round even if its lines did not last until the end of it.
            overview.scores.extend(
                lapsed
                    .into_iter()
                    .filter(|scored| scored.round == Some(review.round())),
            );
            let submitted_at = Some(store::now());
            let round = Round {
                verdict: Some(verdict),
                message,
                submitted_at,
                ..review.round_so_far(&overview)?
            };
            let upstream = review
                .checkout()?
                .map(|(git, head)| base::upstream_point(git, head))
                .transpose()?
                .flatten();
            let (files, markers) = (review.keep_files()?, review.see_markers(&marked)?);
            review
                .writer
                .add_round(review.id, &round, upstream.as_deref(), &files, &markers)?;
            if verdict == Verdict::Accept {
                review.update(|record| record.closed_at.clone_from(&round.submitted_at))?;
            }
            Ok(round)
        })
    }

    /// The rounds that have ended, oldest first.
    pub fn rounds(&self) -> Result<Vec<Round>> {
        self.review()?.ended_rounds()
    }

    /// The review scope and its trend: the rounds that have ended, if any, and then the one under way.
    pub fn overview_and_trend(&self) -> Result<(Overview, Vec<Round>)> {
        let review = self.review()?;
        let (overview, mut rounds) = (review.survey()?.overview, review.ended_rounds()?);
        if rounds
            .last()
            .is_some_and(|last| last.verdict != Some(Verdict::Accept))
        {
            rounds.push(review.round_so_far(&overview)?);
        }
        Ok((overview, rounds))
    }

    pub fn prompt(&self) -> Result<String> {
        let answering = Answering {
            binary: &std::env::current_exe()?,
            root: self.workspace.root(),
        };
        Ok(summary::prompt(&self.overview()?, &answering))
    }

    pub fn export<'a>(&self, overview: &'a Overview) -> Export<'a> {
        Export::new(overview, store::now())
    }
}

impl Review<'_> {
    /// The last round that ended. An accept stands only until a file differs from what was accepted.
    pub fn standing_verdict(&self) -> Result<Option<Round>> {
        let last = self.ended_rounds()?.pop();
        let is_outdated = last.is_some()
            && self.record.is_none()
            && self.file_states()?.iter().any(|file| !file.reviewed);
        Ok(last.filter(|_| !is_outdated))
    }

    /// Until new feedback follows an accept, these are the accepted review's.
    pub fn ended_rounds(&self) -> Result<Vec<Round>> {
        Ok([
            self.just_accepted(Store::rounds)?,
            self.stored(Store::rounds)?,
        ]
        .concat())
    }

    fn round_so_far(&self, overview: &Overview) -> Result<Round> {
        let seen = self.seen_markers()?;
        let before: HashMap<_, _> = seen
            .iter()
            .map(|seen| (&seen.comment.id, seen.comment.status))
            .collect();
        let is_new = |comment: &&Comment| match comment.kind {
            Kind::Annotation => comment.round == Some(self.round()),
            Kind::Marker => !before.contains_key(&comment.id),
        };
        let turned = |status: Status| {
            let mut ids: HashSet<_> = self
                .stored(|store, id| store.turned(id, self.round(), status))?
                .into_iter()
                .collect();
            // A marker's status can also be changed by typing.
            let markers = overview
                .standing()
                .filter(|comment| comment.kind == Kind::Marker && comment.status == status);
            let typed = markers.filter(|comment| {
                before.get(&comment.id).copied().unwrap_or(Status::Open) != status
            });
            ids.extend(typed.map(|comment| comment.id.clone()));
            anyhow::Ok(ids.len())
        };
        let raised: Vec<_> = overview.standing().filter(is_new).collect();
        Ok(Round::so_far(
            overview,
            &raised,
            turned(Status::Resolved)?,
            turned(Status::Open)?,
        ))
    }
}

impl Writing<'_> {
    fn keep_files(&self) -> Result<Vec<RoundFile>> {
        let workspace = &self.session.workspace;
        let changed = self.changeset()?.files().iter();
        // A rename is kept as its two halves, so that the old name is known to have been gone.
        let paths = changed.flat_map(|file| {
            [
                Some(&file.path),
                Some(&file.old_path).filter(|old| **old != file.path),
            ]
        });
        let keep = |path| {
            let blob = workspace
                .text(path)
                .ok()
                .map(|text| self.writer.add_blob(&text))
                .transpose()?;
            Ok(RoundFile {
                path: path.clone(),
                fingerprint: workspace.fingerprint(path),
                blob,
            })
        };
        paths.flatten().map(keep).collect()
    }
}
