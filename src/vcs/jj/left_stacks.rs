//! The stacks that the working copy was on and has left, from the operation log.

use std::time::SystemTime;

use anyhow::Result;
use serde::Deserialize;

use super::repository::Jj;
use super::{base, operations, stacks};
use crate::model::{ChangeId, Checkout, CommitId};
use crate::vcs::{Checkouts, LeftWork};

#[derive(Deserialize)]
struct WorkingCopy {
    id: CommitId,
    change: ChangeId,
}

pub fn since(jj: &Jj, time: SystemTime) -> Result<Vec<LeftWork>> {
    let seconds = time.duration_since(SystemTime::UNIX_EPOCH)?.as_secs();
    let operations = operations::since(jj, seconds).into_iter();
    let revsets = Vec::from_iter(operations.map(|it| format!("at_operation({}, @)", it.id)));
    if revsets.is_empty() {
        return Ok(Vec::new());
    }
    let revset = format!("({}) ~ empty()", revsets.join("|"));
    let fields = ["json(self.commit_id())", "json(self.change_id())"];
    // It fails if the workspace is newer than one of the operations.
    let copies = jj.rows::<WorkingCopy>(&["log", "--no-graph", "-r", &revset], &fields);

    let mut known = jj.checkout()?;
    let mut left = Vec::new();
    // The newest version of a change comes first, and so does the top of a stack.
    for copy in copies.unwrap_or_default() {
        if known.changes.contains(&copy.change) {
            continue;
        }
        let there = jj.standing_in(&copy.id);
        let owner = Checkout {
            worktree: jj.worktree(),
            ..stacks::checkout(&there)?
        };
        known.add_changes(&owner.changes);
        let start = base::find(&there, &owner, None)?.commit;
        left.push(LeftWork { owner, start });
    }
    Ok(left)
}
