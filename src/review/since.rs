//! The files as they were when a round ended, beside what they are now.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::current::Review;
use super::{Session, base};
use crate::model::RelPath;
use crate::store::{Base, Store};
use crate::tracking;
use crate::workspace::Text;

/// A file now, and as it was. A side that is missing or is not text is empty.
pub(super) struct Comparison {
    pub path: RelPath,
    pub old_path: RelPath,
    pub before: Text,
    pub now: Text,
    /// What happened to it that no hunk shows.
    pub remark: Option<String>,
}

impl Session {
    /// The review with the last round that ended on this branch: the current one, else the one accepted before it.
    pub(super) fn last_submitted(&self) -> Result<Review<'_>> {
        self.workspace
            .git()
            .context("this folder is not in a git repository, so a round records no files")?;
        let review = self.review()?;
        let last = review
            .record
            .iter()
            .chain(review.earlier.last())
            .find(|record| record.rounds > 0);
        self.review_by_id(Some(
            last.context("no round has ended yet; `submit` ends one")?
                .id,
        ))
    }

    /// The files that differ from the last round, by path, less what was taken in from upstream since.
    pub(super) fn since_last_round(&self) -> Result<Vec<Comparison>> {
        let review = self.last_submitted()?;
        let round = review.rounds_ended();
        let (git, head) = review.checkout()?.expect("it is in git");
        // A base that does not advance says nothing of a rebase, so the upstream commit stands in for it.
        if let Some(then) = review.stored(|store, id| store.round_upstream(id, round))?
            && review.base_in_round(round)?.as_ref() == review.base()?.map(|base| &base.commit)
            && git.has_object(&then)?
            && let Some(upstream) = base::upstream_point(git, head)?
            && let commit = base::caught_up(git, head, &then, &upstream)?
            && commit != then
        {
            return review
                .against(Base {
                    commit,
                    name: None,
                    fork: None,
                    is_fixed: true,
                })
                .comparisons(Some(then));
        }
        review.comparisons(review.base_in_round(round)?)
    }
}

impl Review<'_> {
    pub fn rounds_ended(&self) -> u32 {
        self.record.as_ref().map_or(0, |record| record.rounds)
    }

    /// The text that each of `paths` had when `round` ended, with what a rebase brought in since. Round 0 is the base.
    pub fn texts_in_round(&self, round: u32, paths: &[&RelPath]) -> Result<HashMap<RelPath, Text>> {
        if round == 0 {
            return self.base_texts(paths.iter().copied());
        }
        self.rebased_texts(round, self.base_in_round(round)?, paths)
    }

    fn base_in_round(&self, round: u32) -> Result<Option<String>> {
        Ok(self
            .stored(Store::rounds)?
            .into_iter()
            .find(|ended| ended.round == round)
            .and_then(|ended| ended.base))
    }

    /// The texts of `round`, carried over from the commit `then` to the base.
    fn rebased_texts(
        &self,
        round: u32,
        then: Option<String>,
        paths: &[&RelPath],
    ) -> Result<HashMap<RelPath, Text>> {
        let Some((git, base)) = self.session.workspace.git().zip(self.base()?) else {
            return Ok(HashMap::new());
        };
        let kept = self.stored(|store, id| store.round_files(id, round))?;
        let kept: HashMap<_, _> = kept
            .into_iter()
            .map(|file| (file.path, file.blob))
            .collect();
        let mut old_bases = match then.filter(|then| *then != base.commit) {
            Some(then) => git.texts(&then, paths)?,
            None => Vec::new(),
        }
        .into_iter();

        let mut texts = HashMap::new();
        for (path, new_base) in paths.iter().zip(git.texts(&base.commit, paths)?) {
            let text = match (kept.get(*path), old_bases.next().flatten(), new_base) {
                (None, _, new_base) => new_base,
                (Some(None), ..) => None,
                (Some(Some(blob)), Some(old), Some(new)) => {
                    Some(tracking::rebased(&self.blob(blob)?, &old, &new))
                }
                (Some(Some(blob)), ..) => Some(self.blob(blob)?),
            };
            texts.extend(text.map(|text| ((*path).clone(), Arc::new(text))));
        }
        Ok(texts)
    }

    fn comparisons(&self, then: Option<String>) -> Result<Vec<Comparison>> {
        let (workspace, round) = (&self.session.workspace, self.rounds_ended());
        let kept = self.stored(|store, id| store.round_files(id, round))?;
        let kept: HashMap<_, _> = kept
            .into_iter()
            .map(|file| (file.path, file.fingerprint))
            .collect();
        let changed = self
            .changeset()?
            .files()
            .iter()
            .flat_map(|file| [&file.path, &file.old_path]);
        let paths = Vec::from_iter(kept.keys().chain(changed).collect::<BTreeSet<_>>());
        let before = self.rebased_texts(round, then, &paths)?;

        let (mut files, mut gone, mut added) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths {
            let (before, now) = (before.get(path).cloned(), workspace.text(path).ok());
            let (list, remark) = match (&before, &now) {
                (Some(_), Some(_)) => (&mut files, None),
                (None, Some(now)) => (&mut added, now.is_empty().then_some("new empty file")),
                (_, None) if kept.get(path) == Some(&workspace.fingerprint(path)) => continue,
                (_, None) if workspace.has_file(path) => {
                    (&mut files, Some("new content that is not text"))
                }
                (Some(before), None) => {
                    (&mut gone, before.is_empty().then_some("empty file deleted"))
                }
                (None, None) => (&mut files, Some("deleted, and was not text")),
            };
            let (before, now) = (
                before.filter(|_| remark.is_none()).unwrap_or_default(),
                now.unwrap_or_default(),
            );
            let remark = remark.map(String::from);
            list.push(Comparison {
                path: path.clone(),
                old_path: path.clone(),
                before,
                now,
                remark,
            });
        }
        let olds: Vec<_> = gone.iter().map(|file| file.before.as_slice()).collect();
        let pairs = tracking::renames(
            &olds,
            &added
                .iter()
                .map(|file| file.now.as_slice())
                .collect::<Vec<_>>(),
        );
        for (from, to) in pairs {
            (added[to].old_path, added[to].before) = (
                gone[from].path.clone(),
                std::mem::take(&mut gone[from].before),
            );
            added[to].remark = Some(format!("renamed from {}", gone[from].path));
        }
        files.extend(gone.into_iter().chain(added));
        files.retain(|file| {
            file.remark.is_some() || !tracking::hunks(&file.before, &file.now).is_empty()
        });
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}
