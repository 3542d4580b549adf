//! Starting git before it is needed, since its start takes longer than most of its answers.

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

impl Drop for HeadStart {
    fn drop(&mut self) {
        let unused = [self.status.take(), self.reader.take()];
        unused.into_iter().flatten().for_each(Running::abandon);
    }
}
