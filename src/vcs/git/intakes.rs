//! Telling upstream's work from a review's own, when its base moves from one commit to another.
//!
//! The review's own work can be in the newer commit too: it was pushed, merged or squashed there.
//! So the move is cut into the steps that upstream made, and the commits between them are skipped.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use bstr::ByteSlice;

use super::repository::Git;
use crate::model::CommitId;
use crate::vcs::{Intake, WorkOn};

/// A copy is looked for of only this many of the last commits. Each has all the work before it.
const MAX_UNLANDED_COMMITS: usize = 200;

pub type Commits<'a> = HashSet<&'a CommitId>;

/// The commits that were made after `from`, on the way to `onto` and to some other tips.
pub struct History {
    from: CommitId,
    onto: CommitId,
    /// Each commit with its parents. Newest first, and never before one of its children.
    commits: Vec<(CommitId, Vec<CommitId>)>,
    positions: HashMap<CommitId, usize>,
}

impl History {
    /// Of `tips` that were made in the same second, the first counts as the newest.
    pub fn read(
        git: &Git,
        from: &CommitId,
        onto: &CommitId,
        tips: &[&CommitId],
    ) -> Result<History> {
        let mut args = vec!["rev-list", "--parents", "--date-order", "--ignore-missing"];
        args.extend(tips.iter().map(|tip| tip.as_str()));
        args.extend([onto.as_str(), "--not", from.as_str(), "--"]);
        Ok(History::parse(from, onto, &git.run(&args)?.to_str_lossy()))
    }

    /// Each line of `listing` is a commit and then its parents.
    fn parse(from: &CommitId, onto: &CommitId, listing: &str) -> History {
        let mut commits = Vec::new();
        for line in listing.lines() {
            let mut ids = line.split(' ').map(|id| CommitId::from(id.to_owned()));
            commits.extend(ids.next().map(|commit| (commit, ids.collect())));
        }
        let ids = commits.iter().map(|(commit, _)| commit.clone());
        History {
            from: from.clone(),
            onto: onto.clone(),
            positions: ids.zip(0..).collect(),
            commits,
        }
    }

    /// `tip` and its ancestors, as far as they were made after `from`.
    pub fn up_to<'a>(&'a self, tip: &'a CommitId) -> Commits<'a> {
        let mut reached = self.reach(tip, |_| true);
        reached.retain(|commit| self.positions.contains_key(*commit));
        reached
    }

    /// `start` and its descendants.
    fn on_from<'a>(&'a self, start: &'a CommitId) -> Commits<'a> {
        let mut reached = Commits::from([start]);
        for (commit, parents) in self.commits.iter().rev() {
            if parents.iter().any(|parent| reached.contains(parent)) {
                reached.insert(commit);
            }
        }
        reached
    }

    /// The steps from `from` to `onto` that are none of the `own` commits, oldest first.
    pub fn intakes(&self, own: &Commits) -> Vec<Intake> {
        let mut intakes = Vec::new();
        let mut next = Some(&self.onto);
        while let Some(onto) = next {
            let history = self.up_to(onto);
            let landed = self.newest(history.intersection(own).copied());
            let from = landed.unwrap_or(&self.from);
            let work = self.work_beside(own, from, onto);
            intakes.extend(self.cut_at_starts(from, onto, &work));
            // Own work that stands on `from` or on something older leaves no step before it.
            let start = landed.and_then(|tip| self.start_of(tip, own));
            next = start.filter(|start| self.positions.contains_key(*start));
        }
        intakes.reverse();
        intakes
    }

    /// The way from `from` to `onto`, newest first. It is cut at each commit that the work stood
    /// on, since a step can have a copy only of work that was there before it.
    fn cut_at_starts(&self, from: &CommitId, onto: &CommitId, work: &[WorkOn]) -> Vec<Intake> {
        let mut starts = Vec::from_iter(work.iter().map(|(start, _)| start));
        starts.sort_by_key(|start| self.age(start));
        starts.dedup();
        let after_from = self.on_from(from);
        let mut cuts = vec![onto];
        for start in starts {
            let is_after_from = *from == self.from || after_from.contains(start);
            if is_after_from && self.up_to(cuts[cuts.len() - 1]).contains(start) {
                cuts.push(start);
            }
        }
        cuts.push(from);
        cuts.dedup();

        let mut work = work.to_vec();
        let mut steps = Vec::new();
        for (onto, from) in cuts.iter().zip(&cuts[1..]) {
            work.retain(|(start, _)| start != *onto);
            steps.push(Intake {
                own_work: work.clone(),
                ..Intake::new(from, onto)
            });
        }
        steps
    }

    /// The own work that a step may bring: `from` lacks the commits, and they are not newer than
    /// `onto`. That has a copy of them, or the commits themselves if they were since rewritten.
    fn work_beside(&self, own: &Commits, from: &CommitId, onto: &CommitId) -> Vec<WorkOn> {
        let (earlier, newer) = (self.up_to(from), self.on_from(onto));
        // An own commit that is not listed had landed before the base began to move.
        let mut commits = Vec::from_iter(self.commits.iter().map(|(commit, _)| commit));
        commits.retain(|commit| own.contains(commit) && !earlier.contains(commit));
        commits.retain(|commit| !newer.contains(commit));
        let unlanded = Commits::from_iter(commits.iter().copied());
        let mut work = Vec::new();
        for commit in commits.into_iter().take(MAX_UNLANDED_COMMITS).rev() {
            let start = self.start_of(commit, &unlanded);
            work.extend(start.map(|start| (start.clone(), commit.clone())));
        }
        work
    }

    /// The commit that `run` stands on: the newest commit below `tip` that is not one of `run`.
    fn start_of<'a>(&'a self, tip: &'a CommitId, run: &Commits) -> Option<&'a CommitId> {
        let reached = self.reach(tip, |commit| run.contains(commit));
        let is_of_run = |commit: &CommitId| run.contains(commit) && reached.contains(commit);
        let commits = self.commits.iter().filter(|(commit, _)| is_of_run(commit));
        // Commits that are not listed have no age. Of those, the one merged in last is the newest.
        let parents = commits.flat_map(|(_, parents)| parents.iter().rev());
        self.newest(parents.filter(|parent| !run.contains(parent)))
    }

    /// `tip`, and the parents of each commit reached that `goes_on`.
    fn reach<'a>(&'a self, tip: &'a CommitId, goes_on: impl Fn(&CommitId) -> bool) -> Commits<'a> {
        let mut reached = Commits::new();
        let mut pending = vec![tip];
        while let Some(commit) = pending.pop() {
            if reached.insert(commit)
                && goes_on(commit)
                && let Some(&position) = self.positions.get(commit)
            {
                pending.extend(&self.commits[position].1);
            }
        }
        reached
    }

    /// Of several that have the same age, it is the first.
    fn newest<'a>(&self, commits: impl Iterator<Item = &'a CommitId>) -> Option<&'a CommitId> {
        commits.min_by_key(|commit| self.age(commit))
    }

    /// Only the order means anything. A commit that is not listed is `from`, or older.
    fn age(&self, commit: &CommitId) -> usize {
        let unlisted = self.commits.len() + usize::from(*commit != self.from);
        self.positions.get(commit).copied().unwrap_or(unlisted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The base moves from `B` to `onto`, through commits that are listed with their parents. The
    /// review's own commits are in lower case. A step is shown as `FROM-ONTO`, and then each own
    /// commit that it lacks, as `/Bw` for `w` on `B`.
    #[track_caller]
    fn check(listing: &str, onto: &str, expected: &str) {
        let [from, onto] = ["B", onto].map(|name| CommitId::from(name.to_owned()));
        let history = History::parse(&from, &onto, &listing.replace(", ", "\n"));
        let commits = history.commits.iter().map(|(commit, _)| commit);
        let own = commits.filter(|it| it.as_str().starts_with(char::is_lowercase));
        let show = |step: &Intake| {
            let work = step.own_work.iter().map(|(on, it)| format!("/{on}{it}"));
            format!("{}-{}{}", step.from, step.onto, String::from_iter(work))
        };
        let steps: Vec<_> = history.intakes(&own.collect()).iter().map(show).collect();
        assert_eq!(steps.join(" "), expected, "{listing}");
    }

    #[test]
    fn own_commits_that_landed_are_skipped() {
        check("x w, w B", "w", "");
        check("U w, w B", "U", "w-U");
        check("M U w, U B, w B", "M", "w-M");
        check("V x, x U, U w, w B", "V", "w-U x-V");
    }

    #[test]
    fn each_step_names_the_own_work_that_it_may_have_a_copy_of() {
        check("U B", "U", "B-U");
        check("y U, U B, x w, w B", "U", "B-U/Bw/Bx");
        check("y V, V U, x U, U B, w B", "V", "B-U/Bw U-V/Bw/Ux");
        check("m x U, U w, x w, w B", "U", "w-U/wx");
        check("y V, V x, x U, U w, w B", "V", "w-U x-V");
        check("V m, m w U, U B, w B", "V", "B-U/Bw m-V");
        check("N M x, x B, M B w, w B", "N", "x-N/Bw");
    }

    #[test]
    fn work_from_before_the_move_stands_on_what_it_merged_last() {
        check("U B, m w Y, w X", "U", "B-U/Xw/Ym");
        check("U B, m w X, w Y", "U", "B-U/Yw/Xm");
    }
}
