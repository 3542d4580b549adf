//! Reading what `git status` and git's diffs print.

use bstr::ByteSlice;

use super::contents::TreeEntry;
use crate::model::{CommitId, Mode};

const SUBMODULE_MODE: &[u8] = b"160000";

/// One path in the output of a command with `--raw`.
pub struct RawEntry<'a> {
    pub name: &'a [u8],
    pub old: Option<TreeEntry>,
    pub new: Option<TreeEntry>,
}

pub fn is_submodule(entry: &Option<TreeEntry>) -> bool {
    entry.as_ref().is_some_and(|it| it.mode == Mode::Submodule)
}

/// Reads pairs of `:<old mode> <new mode> <old id> <new id> <letter>` and a name.
pub fn raw_entries(output: &[u8]) -> impl Iterator<Item = RawEntry<'_>> {
    let mut fields = output.split_str("\0");
    std::iter::from_fn(move || {
        Some(raw_entry(
            fields.next()?.strip_prefix(b":")?,
            fields.next()?,
        ))
    })
}

/// The same, where a commit's id comes before its entries.
pub fn entries_by_commit(output: &[u8]) -> Vec<(CommitId, Vec<RawEntry<'_>>)> {
    let mut commits = Vec::<(CommitId, Vec<_>)>::new();
    let mut fields = output.split_str("\0");
    while let Some(field) = fields.next().map(<[u8]>::trim_ascii) {
        let Some(header) = field.strip_prefix(b":") else {
            commits.push((field.to_str_lossy().into_owned().into(), Vec::new()));
            continue;
        };
        if let (Some(name), Some((_, entries))) = (fields.next(), commits.last_mut()) {
            entries.push(raw_entry(header, name));
        }
    }
    commits
}

fn raw_entry<'a>(header: &[u8], name: &'a [u8]) -> RawEntry<'a> {
    let header: Vec<_> = header.split_str(" ").collect();
    RawEntry {
        name,
        old: entry_in(&header, 0, 2),
        new: entry_in(&header, 1, 3),
    }
}

fn entry_in(fields: &[&[u8]], mode: usize, id: usize) -> Option<TreeEntry> {
    let [mode, id] = [fields.get(mode)?, fields.get(id)?].map(|it| it.to_str_lossy());
    TreeEntry::new(&mode, &id)
}

/// A tracked file in the output of `status --porcelain=v2`.
///
/// ```text
/// 1 <XY> <sub> <HEAD's mode> <index's mode> <work tree's mode> <HEAD's id> <index's id> <name>
/// u <XY> <sub> <three stages' modes> <work tree's mode> <three stages' ids> <name>
/// ```
///
/// `X` says how the index differs from HEAD, and `Y` how the work tree differs from the index.
pub struct StatusLine<'a> {
    pub name: &'a [u8],
    pub in_head: Option<TreeEntry>,
    pub in_index: Option<TreeEntry>,
    /// The work tree differs from the index.
    pub is_edited: bool,
    pub is_conflicted: bool,
    /// In the work tree.
    pub is_submodule: bool,
}

impl StatusLine<'_> {
    pub fn parse(line: &[u8]) -> Option<StatusLine<'_>> {
        let (field_count, work_tree_mode_field) = match line.first()? {
            b'1' => (9, 5),
            b'u' => (11, 6),
            _ => return None,
        };
        let fields: Vec<_> = line.splitn_str(field_count, " ").collect();
        let is_conflicted = line.starts_with(b"u");
        let entry = |mode, id| entry_in(&fields, mode, id).filter(|_| !is_conflicted);
        Some(StatusLine {
            name: fields.get(field_count - 1)?,
            in_head: entry(3, 6),
            in_index: entry(4, 7),
            is_edited: *fields.get(1)?.get(1)? != b'.',
            is_conflicted,
            is_submodule: *fields.get(work_tree_mode_field)? == SUBMODULE_MODE,
        })
    }
}
