//! Starting git before it is needed, since its start takes longer than most of its answers.

use std::mem;

use anyhow::Result;

use super::repository::Git;
use super::running::Running;
use super::{changed_paths, contents};

/// The files of a usual change are shared between this many.
const READERS: usize = 2;

/// The processes that a look at the changeset needs. Whoever needs one first takes it.
#[derive(Default)]
pub struct HeadStart {
    pub status: Option<Running>,
    pub readers: Vec<Running>,
}

pub fn give(git: &Git) -> Result<()> {
    if git.stand_in.is_none() {
        let status = changed_paths::start_status(git)?;
        git.head_start().status = Some(status);
    }
    for _ in 0..READERS {
        let reader = contents::start_reader(git)?;
        git.head_start().readers.push(reader);
    }
    Ok(())
}

pub fn abandon(git: &Git) {
    let HeadStart { status, readers } = mem::take(&mut *git.head_start());
    for unused in status.into_iter().chain(readers) {
        unused.abandon();
    }
}
