//! What was last worked out about each comment and file. Right after a save it is used again, for
//! every file but the saved one.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::comments::placing::Placed;
use crate::model::{CommentId, Flag, Reach, RelPath};
use crate::workspace::Workspace;

#[derive(Default)]
pub struct LastResults {
    pub places: Kept<CommentId, Placed>,
    pub judgements: Kept<CommentId, (Option<Flag>, Option<Reach>)>,
    pub has_no_markers: Kept<RelPath, bool>,
}

/// Results by key, each with the file that it depends on.
pub struct Kept<K, T>(Mutex<HashMap<K, (RelPath, T)>>);

impl<K: Clone + Eq + Hash, T: Clone> Kept<K, T> {
    /// `None` unless the result still holds.
    pub fn get(&self, workspace: &Workspace, key: &K) -> Option<T> {
        let results = self.lock();
        let (path, result) = results.get(key)?;
        workspace.is_as_last_seen(path).then(|| result.clone())
    }

    /// It keeps nothing unless the workspace remembers its last look, since `get` would not use it.
    pub fn keep(&self, workspace: &Workspace, key: &K, path: Option<&RelPath>, result: &T) {
        if let Some(path) = path.filter(|_| workspace.remembers()) {
            self.lock()
                .insert(key.clone(), (path.clone(), result.clone()));
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<K, (RelPath, T)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K, T> Default for Kept<K, T> {
    fn default() -> Self {
        Kept(Mutex::default())
    }
}
