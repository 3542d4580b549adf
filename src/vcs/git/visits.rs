//! HEAD's reflog, cut at each switch. It still tells what was done on a branch that is gone.

use std::time::{Duration, SystemTime};

use super::reflog::{self, ReflogEntry};
use super::repository::Git;
use crate::model::Checkout;
use crate::vcs::LeftWork;

/// How many of a ref's moves are searched.
pub const MAX_MOVES: usize = 2000;

/// The time that HEAD spent on one branch, or detached.
#[derive(Default)]
pub struct Visit {
    /// `None` for a detached HEAD, and for the visit that still goes on.
    pub branch: Option<String>,
    /// Oldest first, from the switch that began it.
    pub moves: Vec<ReflogEntry>,
}

/// Oldest first. The last one still goes on.
pub fn read(git: &Git) -> Vec<Visit> {
    let mut visits = Vec::new();
    let mut visit = Visit::default();
    // A work tree with no commit has no log.
    for entry in reflog::of_head(git, MAX_MOVES).unwrap_or_default() {
        if let Some(switch) = entry.switch() {
            let was_at = |it: &ReflogEntry| it.commit.as_str() == switch.from;
            let was_detached = visit.moves.last().is_some_and(was_at);
            visit.branch = (!was_detached).then(|| switch.from.to_owned());
            visits.push(std::mem::take(&mut visit));
        }
        visit.moves.push(entry);
    }
    visits.push(visit);
    visits
}

/// HEAD's moves while `owner` was checked out, oldest first.
pub fn moves_on(visits: &[Visit], owner: &Checkout) -> Vec<ReflogEntry> {
    let mut own = visits.iter().filter(|visit| visit.branch == owner.branch);
    if owner.branch.is_some() {
        return own.flat_map(|visit| visit.moves.clone()).collect();
    }
    let is_its_commit = |entry: &ReflogEntry| Some(&entry.commit) == owner.commit.as_ref();
    let last = own.rfind(|visit| visit.moves.iter().any(is_its_commit));
    last.map(|visit| visit.moves.clone()).unwrap_or_default()
}

/// A branch's own `log`, after the moves of any earlier branch of its name. Deleting a branch
/// deletes its log, but not its review.
pub fn with_earlier(visits: &[Visit], owner: &Checkout, log: &[ReflogEntry]) -> Vec<ReflogEntry> {
    let mut moves = moves_on(visits, owner);
    moves.retain(|entry| log.first().is_none_or(|first| entry.time <= first.time));
    moves.extend_from_slice(log);
    moves
}

pub fn left_since(git: &Git, time: SystemTime) -> Vec<LeftWork> {
    let is_new_commit = |entry: &ReflogEntry| {
        entry.makes_a_commit() && SystemTime::UNIX_EPOCH + Duration::from_secs(entry.time) >= time
    };
    let mut ended = read(git);
    ended.pop();
    let mut left = Vec::new();
    for Visit { branch, moves } in ended {
        if let Some(first_step) = moves.windows(2).find(|step| is_new_commit(&step[1])) {
            left.push(LeftWork {
                start: first_step[0].commit.clone(),
                owner: Checkout {
                    worktree: git.worktree_name(),
                    branch,
                    commit: moves.last().map(|entry| entry.commit.clone()),
                    changes: Vec::new(),
                },
            });
        }
    }
    left
}
