//! The writes of one theme, with what it takes to undo them.
//!
//! A journal is stored before the first write and dropped after the last, so one found in the store
//! means that a process died in between.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::tree::Tree;
use crate::model::{MAX_FILE_BYTES, RelPath};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Journal(pub Vec<JournalEntry>);

/// `None` is no file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JournalEntry {
    pub path: RelPath,
    pub before: Option<String>,
    pub after: Option<String>,
    /// The permissions to keep, so that a script stays executable when it is edited, moved or put
    /// back.
    pub mode: Option<u32>,
}

impl Journal {
    /// Fails if any file is no longer as the edits found it.
    pub fn check(&self, tree: Tree) -> Result<()> {
        self.0.iter().try_for_each(|entry| entry.check(tree))
    }

    /// Writes file by file. After an error, [`Journal::undo`] is due.
    pub fn write(&self, tree: Tree) -> Result<()> {
        for entry in &self.0 {
            entry.check(tree)?;
            entry.put(&entry.after, tree)?;
        }
        Ok(())
    }

    /// Takes back every write that happened. A file that someone has edited since is theirs, and
    /// stays.
    pub fn undo(&self, tree: Tree) -> Result<()> {
        for entry in self.0.iter().rev() {
            tree.discard_draft(&entry.path);
            if entry.is_written(tree) {
                entry.put(&entry.before, tree)?;
            }
        }
        Ok(())
    }
}

impl JournalEntry {
    fn check(&self, tree: Tree) -> Result<()> {
        let found = tree.read(&self.path, MAX_FILE_BYTES as usize)?;
        ensure!(
            found == self.before,
            "{} changed while the agent was working",
            self.path
        );
        Ok(())
    }

    fn is_written(&self, tree: Tree) -> bool {
        tree.read(&self.path, self.after.as_ref().map_or(0, String::len))
            .is_ok_and(|found| found == self.after)
    }

    fn put(&self, content: &Option<String>, tree: Tree) -> Result<()> {
        match content {
            Some(text) => tree.write(&self.path, text, self.mode.map(Permissions::from_mode)),
            None => tree.remove(&self.path),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn fixture() -> (tempfile::TempDir, Journal) {
        let root = tempfile::tempdir().unwrap();
        let entry = |path: &str, before: Option<&str>, after: Option<&str>| {
            before.inspect(|text| fs::write(root.path().join(path), text).unwrap());
            let (before, after) = (before.map(String::from), after.map(String::from));
            JournalEntry {
                path: RelPath::new(path).unwrap(),
                before,
                after,
                mode: Some(0o755),
            }
        };
        let entries = vec![
            entry("a", Some("1"), Some("2")),
            entry("new/b", None, Some("3")),
            entry("c", Some("4"), None),
        ];
        (root, Journal(entries))
    }

    fn contents(tree: Tree) -> String {
        let line = |path| {
            Some(format!(
                "{path}={}",
                fs::read_to_string(tree.0.join(path)).ok()?
            ))
        };
        ["a", "c", "new/b"]
            .into_iter()
            .filter_map(line)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn undoing_after_any_number_of_writes_restores_the_tree() {
        for (done, written) in ["a=1 c=4", "a=2 c=4", "a=2 c=4 new/b=3", "a=2 new/b=3"]
            .into_iter()
            .enumerate()
        {
            let (root, journal) = fixture();
            let tree = Tree(root.path());
            Journal(journal.0[..done].to_vec()).write(tree).unwrap();
            assert_eq!(contents(tree), written);
            journal.undo(tree).unwrap();
            assert_eq!(contents(tree), "a=1 c=4");
            assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
        }
    }

    #[test]
    fn someone_elses_edit_is_neither_overwritten_nor_undone() {
        let (root, journal) = fixture();
        let tree = Tree(root.path());
        fs::write(root.path().join("c"), "mine").unwrap();
        assert_eq!(
            journal.write(tree).unwrap_err().to_string(),
            "c changed while the agent was working"
        );
        journal.undo(tree).unwrap();
        assert_eq!(contents(tree), "a=1 c=mine");
    }
}
