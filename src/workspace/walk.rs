//! Visiting every text file, in parallel.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use ignore::gitignore::gitconfig_excludes_path;
use ignore::{DirEntry, WalkBuilder, WalkState};

use super::{Skipped, Workspace, files};
use crate::model::{RelPath, is_repository_folder};

impl Workspace {
    /// Calls `visit` with each text file in `under`, or everywhere if that is empty, and keeps what
    /// it returns.
    ///
    /// Ignore files count with or without git. A file is passed over unless some stretch of it is
    /// `wanted`.
    pub fn walk<T: Send>(
        &self,
        under: &[RelPath],
        wanted: impl Fn(&[u8]) -> bool + Sync,
        visit: impl Fn(&RelPath, &[u8]) -> Option<T> + Sync,
    ) -> (Vec<(RelPath, T)>, Skipped) {
        // Asking git for its ignore files takes as long as reading hundreds of files. So the walk
        // begins with the usual ones, and is done again in the rare case that git names others.
        if let Some(vcs) = self.vcs().filter(|_| self.root.join(".git").exists()) {
            let (found, files) = thread::scope(|scope| {
                let files = scope.spawn(|| self.ignore_files.get_or_init(|| vcs.ignore_files()));
                let found = self.walk_with(&self.plain_walker(under), &wanted, &visit);
                (found, files.join().expect("asking does not panic"))
            });
            let is_usual =
                |personal: &PathBuf| gitconfig_excludes_path().as_ref() == Some(personal);
            if files.apart.is_none() && files.personal.as_ref().is_none_or(is_usual) {
                return found;
            }
        }
        self.walk_with(&self.walker(under), wanted, visit)
    }

    fn walk_with<T: Send>(
        &self,
        walker: &WalkBuilder,
        wanted: impl Fn(&[u8]) -> bool + Sync,
        visit: impl Fn(&RelPath, &[u8]) -> Option<T> + Sync,
    ) -> (Vec<(RelPath, T)>, Skipped) {
        let (sender, outcomes) = mpsc::channel();
        walker.build_parallel().run(|| {
            let (sender, wanted, visit) = (sender.clone(), &wanted, &visit);
            let mut window = Box::new([0; files::WINDOW]);
            Box::new(move |entry| {
                // A file that cannot be opened goes on too, so that `read` says why.
                if let Ok(entry) = entry
                    && is_file(&entry)
                    && files::is_worth_reading(entry.path(), &mut window, wanted).unwrap_or(true)
                    && let Some(path) = self.name_of(&entry)
                {
                    let outcome = self.read(&path).map(|text| visit(&path, &text));
                    sender
                        .send((path, outcome))
                        .expect("the receiver outlives the walk");
                }
                WalkState::Continue
            })
        });
        drop(sender);

        let (mut found, mut skipped) = (Vec::new(), Skipped::default());
        for (path, outcome) in outcomes {
            match outcome {
                Ok(value) => found.extend(value.map(|value| (path, value))),
                Err(why) => skipped.note(&path, &why),
            }
        }
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        found.dedup_by(|a, b| a.0 == b.0);
        (found, skipped)
    }

    /// The files that a walk would read, found one at a time.
    pub fn paths(&self) -> impl Iterator<Item = RelPath> {
        self.walker(&[])
            .build()
            .flatten()
            .filter(is_file)
            .filter_map(|entry| self.name_of(&entry))
    }

    /// Whether a walk of everything reaches `path`.
    pub fn reaches(&self, path: &RelPath) -> bool {
        let mut matcher = self.walker(&[]).build_matchers().remove(0);
        let is_ignored = matcher.matched(path, false).is_ignore();
        !is_ignored && !self.is_nested(path)
    }

    /// Drops the paths that an `.ignore` file names. Git's own ignore files are not consulted,
    /// since they do not apply to tracked files.
    pub fn drop_ignored(&self, paths: &mut Vec<&RelPath>) {
        let mut walker = self.plain_walker(&[]);
        let mut matcher = walker
            .git_ignore(false)
            .git_global(false)
            .git_exclude(false)
            .build_matchers()
            .remove(0);
        paths.retain(|path| !matcher.matched(path, false).is_ignore());
    }

    /// A walker that also has the ignore files which only version control knows of.
    fn walker(&self, under: &[RelPath]) -> WalkBuilder {
        let mut walker = self.plain_walker(under);
        let Some(vcs) = self.vcs() else {
            return walker;
        };
        // Like git, it passes over an ignore file that is missing.
        let files = self.ignore_files.get_or_init(|| vcs.ignore_files());
        if let Some(personal) = &files.personal {
            walker.git_global(false).add_ignore(personal);
        }
        if let Some(apart) = &files.apart {
            // The walker knows the top of a work tree by a `.git` or a `.jj`.
            let has_top = self.root.join(".jj").exists();
            walker.require_git(has_top).add_ignore(apart);
            let own_folder = vcs.shared_folder().to_owned();
            let root = self.root.clone();
            walker.filter_entry(move |entry| {
                !is_repository_folder(entry.file_name()) && root.join(entry.path()) != own_folder
            });
        }
        walker
    }

    /// A walker that has only the ignore files which it finds by itself.
    fn plain_walker(&self, under: &[RelPath]) -> WalkBuilder {
        // The kernel resolves each part of a path on every open, so a relative root is faster.
        let root = if std::env::current_dir().is_ok_and(|cwd| cwd == self.root) {
            Path::new(".")
        } else {
            &self.root
        };
        let mut starts = under.iter().map(|path| root.join(path));
        let mut walker = WalkBuilder::new(starts.next().unwrap_or_else(|| root.into()));
        for start in starts {
            walker.add(start);
        }
        // Inside git, `require_git` keeps out the ignore files above the work tree, as git does.
        walker
            .hidden(false)
            .require_git(self.vcs.is_some())
            .current_dir(&self.root);
        walker.filter_entry(|entry| !is_repository_folder(entry.file_name()));
        walker
    }

    /// `None` for a file of a nested work tree. Few files get this far, so asking here costs less
    /// than asking of every folder.
    fn name_of(&self, entry: &DirEntry) -> Option<RelPath> {
        let path = entry.path();
        let path = RelPath::new(path.strip_prefix(&self.root).unwrap_or(path)).ok()?;
        (!self.is_nested(&path)).then(|| self.as_git_spells(path))
    }

    /// Whether a file is in a work tree inside this one, which is a workspace of its own.
    fn is_nested(&self, path: &RelPath) -> bool {
        let file = self.root.join(path);
        let mut folders = file
            .ancestors()
            .skip(1)
            .take_while(|&folder| folder != self.root);
        let is_top = |folder: &Path| folder.join(".git").exists() || folder.join(".jj").exists();
        self.vcs.is_some() && folders.any(is_top)
    }
}

fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file())
}
