//! Comparing a commit with a work tree that git keeps no index for, as in Jujutsu.
//!
//! Without an index every file must be read. So for a large work tree one is kept in the user's
//! cache, where git notes the files that it has seen unchanged. Losing it costs only time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;
use etcetera::BaseStrategy;

use super::changed_paths::OPTIONS;
use super::listing::{Listing, Untracked};
use super::repository::Git;
use super::unwatched::Unwatched;
use crate::model::{CommitId, short_id};
use crate::vcs::ChangedPaths;

/// An index of about a thousand files. Fewer are read in no time.
const MIN_CACHED_BYTES: u64 = 80_000;

/// A cached index is removed once it has not been written for this long.
const MAX_UNUSED: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The settings are about git's own index and conversions, so they must not shape this one.
const SETTINGS: [(&str, &str); 6] = [
    ("core.splitIndex", "false"),
    ("core.sparseCheckout", "false"),
    ("core.ignoreStat", "false"),
    ("core.autocrlf", "false"),
    ("core.safecrlf", "false"),
    ("core.attributesFile", "/dev/null"),
];

impl Git {
    /// The paths that may differ from `from` on disk. The files of `tracked` count even where they
    /// are ignored. `heads` are the commits that may be merged without what is on disk.
    pub fn changed_on_disk(
        &self,
        from: &CommitId,
        tracked: &CommitId,
        heads: &[CommitId],
    ) -> Result<ChangedPaths> {
        let scratch = tempfile::tempdir()?;
        let index = scratch.path().join("index");
        let no_attributes = self.empty_tree()?;
        let variables = [
            ("GIT_INDEX_FILE", index.as_os_str()),
            ("GIT_ATTR_SOURCE", no_attributes.as_str().as_ref()),
        ];
        let run = |args: &[&str]| self.start_unfiltered(args, &SETTINGS, &variables)?.output();

        let cached = cached_index(&self.root);
        let has_copy = cached.as_ref().is_some_and(|it| copy(it, &index).is_ok());
        let read_tree = ["read-tree", "--no-recurse-submodules", tracked.as_str()];
        // `--reset` keeps what is noted of the files that the tree has not changed.
        if !has_copy || run(&[&read_tree[..], &["--reset", "-i"]].concat()).is_err() {
            _ = fs::remove_file(&index);
            run(&read_tree)?;
        }
        let since = |commit: &CommitId| {
            let command = ["diff-index", "--raw"];
            run(&[&command[..], &OPTIONS, &[commit.as_str(), "--"]].concat())
        };
        let compare = || {
            run(&["update-index", "-q", "--ignore-submodules", "--refresh"])?;
            let since_heads = heads.iter().map(since).collect::<Result<Vec<_>>>()?;
            anyhow::Ok((since(from)?, since_heads))
        };
        let others = ["ls-files", "-z", "--others", "--exclude-standard"];
        let list_others = |options: &[&str]| run(&[&others[..], options].concat());
        let list_untracked = || {
            let ignored = list_others(&["--ignored", "--directory"])?;
            anyhow::Ok((list_others(&["--exclude=.jj"])?, ignored))
        };
        let (differing, untracked) = rayon::join(compare, list_untracked);
        let ((since_from, since_heads), (listed, ignored)) = (differing?, untracked?);
        if let Some(cached) = cached {
            _ = update_cache(&index, &cached);
        }
        let untracked = Untracked {
            listed: names_in(&listed),
            ignored: names_in(&ignored),
        };
        let unwatched = Unwatched::read(self, &index, from, run)?;
        let listing = Listing::without_index(&since_from, &since_heads);
        Ok(listing.finish(self, from, &untracked, &unwatched))
    }
}

fn names_in(output: &[u8]) -> Vec<&[u8]> {
    output.split_str("\0").filter(|it| !it.is_empty()).collect()
}

fn cached_index(root: &Path) -> Option<PathBuf> {
    let cache = etcetera::choose_base_strategy().ok()?.cache_dir();
    let name = short_id(&[&root.to_string_lossy()]);
    Some(cache.join("review-summary/indexes").join(name))
}

/// The copy keeps the time, by which git knows the files that changed too recently to be trusted.
fn copy(from: &Path, to: &Path) -> Result<()> {
    let (mut from, mut to) = (File::open(from)?, File::create(to)?);
    std::io::copy(&mut from, &mut to)?;
    Ok(to.set_modified(from.metadata()?.modified()?)?)
}

/// Replaces the cached index, and removes those of work trees that are no longer reviewed.
fn update_cache(index: &Path, cached: &Path) -> Result<()> {
    let is_large = fs::metadata(index)?.len() >= MIN_CACHED_BYTES;
    let Some(folder) = cached.parent().filter(|_| is_large) else {
        return Ok(());
    };
    fs::create_dir_all(folder)?;
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    copy(index, draft.path())?;
    draft.persist(cached)?;
    for other in fs::read_dir(folder)?.flatten() {
        let age = other.metadata()?.modified()?.elapsed().unwrap_or_default();
        if age > MAX_UNUSED {
            fs::remove_file(other.path())?;
        }
    }
    Ok(())
}
