//! Telling the user of files that might hold markers, and were not read.

use std::collections::BTreeSet;

use crate::model::{MAX_FILE_BYTES, NoText, RelPath};

#[derive(Clone, Debug, Default)]
pub struct Skipped {
    too_large: BTreeSet<RelPath>,
    unreadable: BTreeSet<RelPath>,
}

impl Skipped {
    pub fn note(&mut self, path: &RelPath, why: &NoText) {
        match why {
            NoText::TooLarge => _ = self.too_large.insert(path.clone()),
            NoText::Unreadable(_) => _ = self.unreadable.insert(path.clone()),
            _ => {}
        }
    }

    pub fn forget(&mut self, path: &RelPath) {
        self.too_large.remove(path);
        self.unreadable.remove(path);
    }

    /// One line for the user for each reason.
    pub fn notes(&self) -> Vec<String> {
        let too_large = format!("over {} MiB", MAX_FILE_BYTES >> 20);
        let notes = [
            note(&self.too_large, &too_large),
            note(&self.unreadable, "unreadable"),
        ];
        notes.into_iter().flatten().collect()
    }
}

fn note(paths: &BTreeSet<RelPath>, why: &str) -> Option<String> {
    let first = paths.first()?;
    Some(match paths.len() {
        1 => format!("1 file skipped, {why}: {first}"),
        count => format!("{count} files skipped, {why}: {first}, …"),
    })
}
