//! Starting git before it is needed, since its start takes longer than most of its answers.

use std::mem;

use anyhow::Result;

use super::repository::Git;
use super::running::Running;
use super::{changed_paths, contents};

/// The processes that a look at the changeset needs. Whoever needs one first takes it.
#[derive(Default)]
pub struct HeadStart {
    pub status: Option<Running>,
    pub reader: Option<Running>,
}

pub fn give(git: &Git) -> Result<()> {
    if git.stand_in.is_none() {
        let status = changed_paths::start_status(git)?;
        git.head_start().status = Some(status);
    }
    let reader = contents::start_reader(git)?;
    git.head_start().reader = Some(reader);
    Ok(())
}

pub fn abandon(git: &Git) {
    let HeadStart { status, reader } = mem::take(&mut *git.head_start());
    for unused in [status, reader].into_iter().flatten() {
        unused.abandon();
    }
}
