//! Visiting every text file, in parallel.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::mpsc;

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, WalkBuilder, WalkState};

use super::Workspace;
use super::files::{self, MAX_FILE_BYTES, NoText};
use crate::model::RelPath;

impl Workspace {
    /// Calls `visit` with the path and text of each file in `under` (everywhere if empty), and keeps what it returns.
    ///
    /// Ignore files count with or without git. A file is passed over unless some stretch of it is `wanted`.
    pub fn walk<T: Send>(
        &self,
        under: &[RelPath],
        wanted: impl Fn(&[u8]) -> bool + Sync,
        visit: impl Fn(&RelPath, &[u8]) -> Option<T> + Sync,
    ) -> (Vec<(RelPath, T)>, Skipped) {
        let (sender, outcomes) = mpsc::channel();
        self.walker(under).build_parallel().run(|| {
            let (sender, wanted, visit, mut window) = (
                sender.clone(),
                &wanted,
                &visit,
                Box::new([0; files::WINDOW]),
            );
            Box::new(move |entry| {
                // A file that cannot be opened goes on too, so that `read` says why.
                let is_wanted = |entry: &DirEntry| {
                    files::sift(entry.path(), &mut window, wanted).unwrap_or(true)
                };
                if let Some(path) = entry
                    .ok()
                    .filter(is_file)
                    .filter(is_wanted)
                    .and_then(|entry| self.name_of(&entry))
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
        let is_ignored = self
            .walker(&[])
            .build_matchers()
            .remove(0)
            .matched(path, false)
            .is_ignore();
        !is_ignored && !self.is_nested(path)
    }

    /// Drops the paths that an `.ignore` file names. Git has the say on its own ignore files, which spare tracked files.
    pub fn drop_ignored(&self, paths: &mut Vec<&RelPath>) {
        let mut walker = self.walker(&[]);
        let mut matcher = walker
            .git_ignore(false)
            .git_global(false)
            .git_exclude(false)
            .build_matchers()
            .remove(0);
        paths.retain(|path| !matcher.matched(path, false).is_ignore());
    }

    fn walker(&self, under: &[RelPath]) -> WalkBuilder {
        // The kernel resolves each part of a path on every open, so the root's are spared where they can be.
        let root = if std::env::current_dir().is_ok_and(|cwd| cwd == self.root) {
            Path::new(".")
        } else {
            &self.root
        };
        let mut starts = under.iter().map(|path| root.join(path));
        let mut walker = WalkBuilder::new(starts.next().unwrap_or_else(|| root.into()));
        starts.for_each(|start| _ = walker.add(start));
        // Inside git, `require_git` keeps out the ignore files above the work tree, as git does.
        walker
            .hidden(false)
            .require_git(self.git.is_some())
            .current_dir(&self.root);
        walker.filter_entry(|entry| entry.file_name() != ".git");
        walker
    }

    /// Few files get as far as being named, so asking here whether one is nested costs less than asking of every folder.
    fn name_of(&self, entry: &DirEntry) -> Option<RelPath> {
        let path = RelPath::new(
            entry
                .path()
                .strip_prefix(&self.root)
                .unwrap_or(entry.path()),
        )
        .ok()?;
        (!self.is_nested(&path)).then_some(path)
    }

    /// Whether a file is in a work tree inside this one, which is a workspace of its own.
    fn is_nested(&self, path: &RelPath) -> bool {
        let file = self.root.join(path);
        let mut folders = file
            .ancestors()
            .skip(1)
            .take_while(|&folder| folder != self.root);
        self.git.is_some() && folders.any(|folder| folder.join(".git").exists())
    }
}

fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file())
}

/// Files that might hold markers, and were not read.
#[derive(Clone, Debug, Default)]
pub struct Skipped {
    too_large: BTreeSet<String>,
    unreadable: BTreeSet<String>,
}

impl Skipped {
    pub fn note(&mut self, path: &RelPath, why: &NoText) {
        match why {
            NoText::TooLarge => _ = self.too_large.insert(path.to_string()),
            NoText::Unreadable(_) => _ = self.unreadable.insert(path.to_string()),
            NoText::Missing | NoText::NotAFile | NoText::Binary => {}
        }
    }

    pub fn forget(&mut self, path: &RelPath) {
        self.too_large.remove(path.as_str());
        self.unreadable.remove(path.as_str());
    }

    /// One line for the user for each reason.
    pub fn notes(&self) -> Vec<String> {
        let note = |names: &BTreeSet<String>, why: fmt::Arguments| {
            let (first, count) = (names.first()?, names.len());
            let (files, more) = if count == 1 {
                ("file", "")
            } else {
                ("files", ", …")
            };
            Some(format!("{count} {files} skipped, {why}: {first}{more}"))
        };
        let too_large = note(
            &self.too_large,
            format_args!("over {} MiB", MAX_FILE_BYTES >> 20),
        );
        too_large
            .into_iter()
            .chain(note(&self.unreadable, format_args!("unreadable")))
            .collect()
    }
}

/// The files whose markers count, by the user's `include` and `exclude` globs. Everything by default.
#[derive(Default)]
pub struct Eligible {
    include: Option<Gitignore>,
    exclude: Option<Gitignore>,
}

impl Eligible {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Eligible> {
        let compile = |globs: &[String]| {
            let mut builder = GitignoreBuilder::new("");
            for glob in globs {
                builder
                    .add_line(None, glob)
                    .with_context(|| format!("bad glob {glob:?}"))?;
            }
            anyhow::Ok(Some(builder.build()?).filter(|set| !set.is_empty()))
        };
        Ok(Eligible {
            include: compile(include)?,
            exclude: compile(exclude)?,
        })
    }

    pub fn allows(&self, path: &RelPath) -> bool {
        let matches = |set: &Gitignore| {
            set.matched_path_or_any_parents(Path::new(path.as_str()), false)
                .is_ignore()
        };
        self.include.as_ref().is_none_or(matches) && !self.exclude.as_ref().is_some_and(matches)
    }
}
