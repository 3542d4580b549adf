//! What is hidden by an ignore rule that no diff would show.
//!
//! Such a rule is in `info/exclude`, in the user's own ignore file, or in a `.gitignore` that is
//! itself ignored. An agent may have written the rule, so a rule file that is newer than the base
//! hides nothing that is newer too.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use etcetera::base_strategy::{BaseStrategy, Xdg};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::folders;
use super::repository::Git;
use crate::model::{CommitId, is_repository_folder};

/// The rules of some ignore files, each read once.
struct Rules<'a> {
    root: &'a Path,
    by_file: HashMap<PathBuf, Gitignore>,
}

/// Of the `ignored` names, the files and the folders that were written since `base`, and whose
/// private rule file was also written since `base`. All paths are relative to the root.
pub fn newly_hidden(git: &Git, base: &CommitId, ignored: &[&[u8]]) -> BTreeSet<PathBuf> {
    let mut ignored: BTreeSet<_> = ignored.iter().map(|it| it.to_path_lossy()).collect();
    ignored.retain(|path| !path.iter().any(is_repository_folder));
    let ignored: BTreeSet<&Path> = ignored.iter().map(AsRef::as_ref).collect();
    let mut rules = Rules {
        root: &git.root,
        by_file: HashMap::new(),
    };
    let outside_files = files_outside_work_tree(git);

    let mut by_rule_file = HashMap::<PathBuf, Vec<&Path>>::new();
    for &path in &ignored {
        let files_above = path.ancestors().skip(1).map(|it| it.join(".gitignore"));
        let (mut private, of_project): (Vec<_>, Vec<_>) =
            files_above.partition(|file| ignored.contains(file.as_path()));
        private.extend(outside_files.iter().cloned());
        if let Some(file) = rules.first_to_ignore(path, &private)
            && rules.first_to_ignore(path, &of_project).is_none()
        {
            by_rule_file.entry(file.clone()).or_default().push(path);
        }
    }

    // A rebase on a newer commit must not make the work's own rules old.
    let first_base = git.answers().first_base.clone();
    let base = first_base.as_ref().unwrap_or(base);
    let mut began = None;
    let mut newly_hidden = BTreeSet::new();
    for (rule_file, mut paths) in by_rule_file {
        let folder = rule_file.parent().filter(|it| it.is_relative());
        if let Some(folder) = folder.filter(|it| is_all_ignored(&git.root, it, &ignored)) {
            paths = vec![folder];
        }
        paths.retain(|path| !folders::is_made_by_a_tool(&git.root, path));
        if paths.is_empty() {
            continue;
        }
        let began = *began.get_or_insert_with(|| arrival_of(git, base));
        let is_new = |path: &Path| written_at(&git.root.join(path)) >= began;
        if is_new(&rule_file) {
            paths.retain(|path| folders::files_in(git, path).iter().any(|it| is_new(it)));
            newly_hidden.extend(paths.into_iter().map(PathBuf::from));
        }
    }
    newly_hidden
}

/// The private rule files that apply to the whole work tree, as absolute paths.
fn files_outside_work_tree(git: &Git) -> Vec<PathBuf> {
    let personal = match git.setting("core.excludesfile") {
        Some(setting) => match setting.strip_prefix("~/") {
            Some(in_home) => std::env::home_dir().map(|home| home.join(in_home)),
            None => Some(git.root.join(setting)),
        },
        None => Xdg::new().ok().map(|it| it.config_dir().join("git/ignore")),
    };
    let exclude = git.common_folder.join("info/exclude");
    [exclude].into_iter().chain(personal).collect()
}

impl Rules<'_> {
    /// The first of `files` that has a rule for `path`, if that rule ignores it.
    fn first_to_ignore<'f>(&mut self, path: &Path, files: &'f [PathBuf]) -> Option<&'f PathBuf> {
        let root = self.root;
        let is_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
        let path = root.join(path.components().as_path());
        for file in files {
            let rules = self.by_file.entry(file.clone()).or_insert_with(|| {
                let folder = file.parent().filter(|it| it.is_relative());
                let mut builder = GitignoreBuilder::new(root.join(folder.unwrap_or(root)));
                // Like git, this passes over a missing file and a malformed rule.
                builder.add(root.join(file));
                builder.build().unwrap_or_else(|_| Gitignore::empty())
            });
            let rule = rules.matched_path_or_any_parents(&path, is_folder);
            if !rule.is_none() {
                return rule.is_ignore().then_some(file);
            }
        }
        None
    }
}

/// False for the root, which always has the repository in it.
fn is_all_ignored(root: &Path, folder: &Path, ignored: &BTreeSet<&Path>) -> bool {
    let Ok(entries) = fs::read_dir(root.join(folder)) else {
        return false;
    };
    let mut paths = entries.flatten().map(|it| folder.join(it.file_name()));
    paths.all(|path| ignored.contains(path.as_path()))
}

/// When a commit was made or fetched. Its own date has only whole seconds, so the time of its file
/// is preferred. With no commit yet, everything is new.
fn arrival_of(git: &Git, commit: &CommitId) -> SystemTime {
    let (folder, name) = commit.as_str().split_at(2);
    let object = git.common_folder.join("objects").join(folder).join(name);
    let of_object = fs::metadata(object).and_then(|it| it.modified());
    of_object.unwrap_or_else(|_| {
        let date = git.ask(&["rev-list", "-1", "--timestamp", commit.as_str(), "--"]);
        let date = date.ok().flatten().unwrap_or_default();
        let seconds = date.split(' ').next().and_then(|it| it.parse().ok());
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.unwrap_or(0))
    })
}

/// Unlike the time of modification, this cannot be set back.
fn written_at(path: &Path) -> SystemTime {
    let since_epoch = |it: fs::Metadata| Duration::new(it.ctime() as u64, it.ctime_nsec() as u32);
    SystemTime::UNIX_EPOCH + path.symlink_metadata().map(since_epoch).unwrap_or_default()
}
