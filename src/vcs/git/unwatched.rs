//! The entries of the index whose edits `git status` does not report.

use std::fs;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;

use super::repository::Git;
use crate::model::CommitId;

/// Each entry of its output is `<letter> <mode> <id> <stage>\t<name>`.
const LIST_INDEX: [&str; 4] = ["ls-files", "-z", "-v", "--stage"];

#[derive(Default)]
pub struct Unwatched {
    /// The files that are marked `assume-unchanged` or `skip-worktree`.
    pub files: Vec<Vec<u8>>,
    /// Marked `skip-worktree` and not on disk, as outside a sparse checkout. That is no deletion.
    pub left_out: Vec<Vec<u8>>,
    /// Each with the commit that the index names.
    pub submodules: Vec<(Vec<u8>, CommitId)>,
}

impl Unwatched {
    /// `run` runs git on `index`, and `any_commit` tells how long this repository's ids are.
    pub fn read(
        git: &Git,
        index: &Path,
        any_commit: &CommitId,
        run: impl FnOnce(&[&str]) -> Result<Vec<u8>>,
    ) -> Result<Unwatched> {
        let mut unwatched = Unwatched::default();
        let id_bytes = any_commit.as_str().len() / 2;
        if fs::read(index).is_ok_and(|index| is_all_watched(&index, id_bytes)) {
            return Ok(unwatched);
        }
        let is_sparse = git.is_turned_on("core.sparsecheckout");
        for entry in run(&LIST_INDEX)?.split_str("\0") {
            let Some((header, name)) = entry.split_once_str("\t") else {
                continue;
            };
            let is_on_disk = || {
                git.root
                    .join(name.to_path_lossy())
                    .symlink_metadata()
                    .is_ok()
            };
            // `S` stands for `skip-worktree`, and lower case for `assume-unchanged`.
            match Vec::from_iter(header.to_str_lossy().split(' '))[..] {
                ["S" | "s", ..] if is_sparse && !is_on_disk() => {
                    unwatched.left_out.push(name.into())
                }
                [_, "160000", id, _] => {
                    let commit = id.to_owned().into();
                    unwatched.submodules.push((name.into(), commit));
                }
                ["S" | "s" | "h", ..] => unwatched.files.push(name.into()),
                _ => {}
            }
        }
        Ok(unwatched)
    }
}

/// A glance at the index, which saves starting git in most repositories; see gitformat-index(5).
/// It knows only version 2, which git leaves behind once a file is marked `skip-worktree`.
fn is_all_watched(index: &[u8], id_bytes: usize) -> bool {
    const MODE_AT: usize = 24;
    const ID_AT: usize = 40;
    const SUBMODULE_MODE: [u8; 4] = 0o160_000_u32.to_be_bytes();
    const ASSUME_UNCHANGED: u8 = 0x80;
    /// The extension of an index that keeps most of its entries in another file.
    const SPLIT_INDEX: &[u8] = b"link";

    let header = index.strip_prefix(b"DIRC\0\0\0\x02");
    let Some((count, mut rest)) = header.and_then(<[u8]>::split_first_chunk) else {
        return false;
    };
    let flags_at = ID_AT + id_bytes;
    let name_at = flags_at + 2;
    for _ in 0..u32::from_be_bytes(*count) {
        let Some(name_bytes) = rest.get(name_at..).and_then(|name| name.find_byte(0)) else {
            return false;
        };
        if rest[MODE_AT..].starts_with(&SUBMODULE_MODE) || rest[flags_at] & ASSUME_UNCHANGED != 0 {
            return false;
        }
        let entry_bytes = (name_at + name_bytes + 1).next_multiple_of(8);
        rest = rest.get(entry_bytes..).unwrap_or_default();
    }
    !rest.contains_str(SPLIT_INDEX)
}
