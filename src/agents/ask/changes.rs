//! The review's diff, as far as it fits in a prompt.

use anyhow::Result;

use crate::compare::{self, ChangedFile};
use crate::model::{Charset, RelPath};
use crate::reading::order;
use crate::review::current::Review;
use crate::summary::Patches;

/// About 50,000 tokens.
const MAX_BYTES: usize = 200_000;
/// No more files than this are read to fill that room.
const MAX_FILES: usize = 500;

/// The patch of one file, which need not have changed.
pub fn of_file(review: &Review, path: Option<&RelPath>) -> Result<Patches> {
    let changeset = review.changeset()?;
    let file = path.and_then(|path| changeset.file(path));
    patches(review, file.as_slice())
}

/// The patches of all files: that of `first`, and then by group, so that lock files come last.
pub fn of_all(review: &Review, first: Option<&RelPath>) -> Result<Patches> {
    let Some(vcs) = review.context.workspace.vcs() else {
        return Ok(Patches::default());
    };
    let changeset = review.changeset()?;
    let paths = Vec::from_iter(changeset.files().iter().map(|file| &file.path));
    let mut ordered = order::by_path(vcs, &paths, |_| false)?;
    ordered.sort_by_key(|&(_, path)| Some(path) != first);
    let files = ordered.iter().filter_map(|(_, path)| changeset.file(path));
    patches(review, &Vec::from_iter(files))
}

fn patches(review: &Review, files: &[&ChangedFile]) -> Result<Patches> {
    let mut patches = Patches {
        text: String::new(),
        left_out: files.len(),
    };
    let Some(vcs) = review.context.workspace.vcs() else {
        return Ok(patches);
    };
    for file in review
        .changeset()?
        .load_each(&files[..files.len().min(MAX_FILES)])
    {
        let file = file?;
        if file.why_no_hunks().is_none()
            && let Ok(patch) = compare::patch(&file, vcs)?
            && patches.text.len() + patch.len() <= MAX_BYTES
        {
            patches.text += &Charset::UNDECLARED.decode(&patch);
            patches.left_out -= 1;
        }
    }
    Ok(patches)
}
