//! What is kept of one file once its texts are let go.

use std::sync::Arc;

use super::UnparsedFile;
use super::alerts::Clues;
use super::outline::Definitions;
use super::version::Versions;
use crate::compare::FileDiff;
use crate::compare::per_file::FileMemo;
use crate::model::{ChangeKind, RelPath};
use crate::reading::order::{self, FileGroup, Names};
use crate::store::RevertedHunk;
use crate::syntax::Unparsed;

pub struct Survey {
    pub path: RelPath,
    pub kind: ChangeKind,
    pub changed_lines: usize,
    pub names: Arc<Names>,
    pub definitions: Definitions,
    pub clues: Clues,
    unparsed: Option<Failure>,
}

enum Failure {
    Parsing(Unparsed),
    /// Why a side has no lines.
    Reading(String),
}

impl Survey {
    pub fn of(diff: &FileDiff, reverted: &[RevertedHunk]) -> Arc<Survey> {
        static RECENT: FileMemo<Survey> = FileMemo::empty();
        let is_here =
            |hunk: &&RevertedHunk| [&diff.file.path, &diff.file.old_path].contains(&&hunk.path);
        let reverted = Vec::from_iter(reverted.iter().filter(is_here));
        let their_lines = Vec::from_iter(reverted.iter().map(|it| (&it.deleted, &it.added)));
        RECENT.get_or_make(diff, their_lines, || Survey::new(diff, &reverted))
    }

    fn new(diff: &FileDiff, reverted: &[&RevertedHunk]) -> Survey {
        let versions = Versions::of(diff);
        let unread_side = diff.why_no_hunks().map(Failure::Reading);
        Survey {
            path: diff.file.path.clone(),
            kind: diff.file.kind,
            changed_lines: diff.added() + diff.deleted(),
            names: Names::of(diff),
            definitions: Definitions::of(&versions),
            clues: Clues::of(&versions, reverted),
            unparsed: unread_side.or(versions.why_unparsed().map(Failure::Parsing)),
        }
    }

    /// Nobody expects settings, data or images to be parsed.
    pub fn as_unparsed(&self, group: FileGroup) -> Option<UnparsedFile> {
        let is_code = group != FileGroup::Generated && !order::is_docs_or_data(&self.path);
        let why = match self.unparsed.as_ref()? {
            Failure::Parsing(Unparsed::UnknownLanguage) | Failure::Reading(_) if !is_code => {
                return None;
            }
            Failure::Parsing(why) => why.to_string(),
            Failure::Reading(sentence) => {
                let why = sentence.strip_prefix(self.path.as_str())?;
                why.trim_start().to_owned()
            }
        };
        let path = self.path.clone();
        Some(UnparsedFile { path, why })
    }
}
