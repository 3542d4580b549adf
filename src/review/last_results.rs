//! What was last worked out about each comment. Right after a save, that stands for the comments
//! in the other files.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::placing::Placed;
use crate::model::{CommentId, Flag, Reach, RelPath};
use crate::workspace::Workspace;

#[derive(Default)]
pub struct LastResults {
    pub places: ByComment<Placed>,
    pub judgements: ByComment<(Option<Flag>, Option<Reach>)>,
}

/// Each result, with the file that its comment was in.
pub struct ByComment<T>(Mutex<HashMap<CommentId, (RelPath, T)>>);

impl<T: Clone> ByComment<T> {
    /// `None` unless the result still holds.
    pub fn get(&self, workspace: &Workspace, id: &CommentId) -> Option<T> {
        let results = self.lock();
        let (path, result) = results.get(id)?;
        workspace.is_as_last_seen(path).then(|| result.clone())
    }

    /// Only a workspace that remembers its look will be asked again, so no other keeps anything.
    pub fn keep(&self, workspace: &Workspace, id: &CommentId, path: Option<&RelPath>, result: &T) {
        if let Some(path) = path.filter(|_| workspace.remembers()) {
            self.lock()
                .insert(id.clone(), (path.clone(), result.clone()));
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<CommentId, (RelPath, T)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for ByComment<T> {
    fn default() -> Self {
        ByComment(Mutex::default())
    }
}
