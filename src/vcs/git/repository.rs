//! A git repository, and the questions about its refs, commits and settings.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::{fs, thread};

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::answers::Answers;
use super::discovery::{self, Location};
use super::head_start::HeadStart;
use super::refs::Refs;
use super::spelling::Spellings;
use crate::model::{Checkout, CommitId};

/// A value lives for one request, and keeps git's answers for that long.
#[derive(Clone)]
pub struct Git {
    pub root: PathBuf,
    /// The folder with this work tree's `HEAD`.
    pub folder: PathBuf,
    /// The folder that all the work trees share.
    pub common_folder: PathBuf,
    /// No `.git` at the top of the work tree leads to `folder`.
    pub is_apart: bool,
    pub stand_in: Option<StandIn>,
    /// In a Jujutsu repository, what changes when jj runs.
    pub also_watched: Option<PathBuf>,
    /// Why git stands in for another back end, if the user should know.
    pub warning: Option<&'static str>,
    pub spellings: Spellings,
    settings: OnceLock<Vec<(String, String)>>,
    refs: OnceLock<Refs>,
    answers: Arc<Mutex<Answers>>,
    head_start: Arc<Mutex<HeadStart>>,
}

/// A branch that is taken to be checked out, in place of what really is.
#[derive(Clone)]
pub struct StandIn {
    pub branch: String,
    pub tip: CommitId,
}

impl Git {
    /// The repository that git would use in `start`, unless it would look in a folder above.
    pub fn at(start: &Path) -> Option<Git> {
        Git::in_location(discovery::at(start)?)
    }

    /// The repository in `folder`, with a work tree that it does not know of.
    pub fn apart(root: &Path, folder: &Path) -> Option<Git> {
        Git::in_location(Location {
            root: root.into(),
            folder: folder.into(),
            is_apart: true,
        })
    }

    fn in_location(location: Location) -> Option<Git> {
        let Location {
            root,
            folder,
            is_apart,
        } = location;
        let common_folder = match fs::read_to_string(folder.join("commondir")) {
            Ok(path) => folder.join(path.trim()).canonicalize().ok()?,
            Err(_) => folder.clone(),
        };
        Some(Git {
            root,
            folder,
            common_folder,
            is_apart,
            stand_in: None,
            also_watched: None,
            warning: None,
            spellings: Spellings::default(),
            settings: OnceLock::new(),
            refs: OnceLock::new(),
            answers: Arc::default(),
            head_start: Arc::default(),
        })
    }

    pub fn standing_in(&self, stand_in: StandIn) -> Git {
        Git {
            stand_in: Some(stand_in),
            ..self.clone()
        }
    }

    /// What to call the checked-out commit in a command.
    pub fn head_name(&self) -> &str {
        self.stand_in.as_ref().map_or("HEAD", |it| it.tip.as_str())
    }

    /// Git's own name for this work tree, which outlasts moving it.
    pub fn worktree_name(&self) -> String {
        if self.stand_in.is_some() {
            return String::new();
        }
        match self.folder.file_name() {
            Some(id) if self.folder != self.common_folder => {
                format!("worktrees/{}", id.to_string_lossy())
            }
            _ => Checkout::FIRST_WORKTREE.into(),
        }
    }

    /// `None` if there is no such branch, or it has no commit.
    pub fn branch_tip(&self, branch: &str) -> Result<Option<CommitId>> {
        let branch = self.usual_refs()?.branch(branch);
        Ok(branch.map(|it| it.commit.clone()))
    }

    /// The commit that `revision` names, if there is one.
    pub fn resolve(&self, revision: &str) -> Result<Option<CommitId>> {
        let commit = format!("{revision}^{{commit}}");
        let id = self.ask(&["rev-parse", "-q", "--verify", "--end-of-options", &commit])?;
        Ok(id.map(CommitId::from))
    }

    /// The base of a repository with no commit. Its id depends on the repository's hash function.
    pub fn empty_tree(&self) -> Result<CommitId> {
        let id = self.ask(&["hash-object", "-t", "tree", "--stdin"])?;
        Ok(id.context("git gave no id for the empty tree")?.into())
    }

    /// The newest commit that `one` shares with any of `others`.
    pub fn merge_base(&self, one: &str, others: &[&str]) -> Result<Option<CommitId>> {
        // If all are known to be one commit, git need not be asked.
        if let Some(commit) = self.known_commit(one)
            && others
                .iter()
                .all(|it| self.known_commit(it) == Some(commit))
        {
            return Ok(Some(commit.clone()));
        }
        let id_of = |name| self.known_commit(name).map_or(name, CommitId::as_str);
        let other_ids = Vec::from_iter(others.iter().copied().map(id_of));
        if let Some(commit) = self.answers().ancestry.merge_base(id_of(one), &other_ids) {
            return Ok(Some(commit.clone()));
        }
        let args = [&["merge-base", "--end-of-options", one], others].concat();
        let key: Vec<_> = args.iter().map(|&arg| arg.to_owned()).collect();
        if let Some(known) = self.answers().merge_bases.get(&key) {
            return Ok(known.clone());
        }
        let id = self.ask(&args)?.map(CommitId::from);
        self.answers().merge_bases.insert(key, id.clone());
        Ok(id)
    }

    /// Whether git has given `commit` as a ref's or as a merge base, which spares asking it.
    pub fn is_known_to_exist(&self, commit: &CommitId) -> bool {
        self.known_commit(commit.as_str()).is_some() || self.answers().is_merge_base(commit)
    }

    /// The commit that `HEAD`, a full name or an id stands for, if the refs have told that.
    pub fn known_commit(&self, name: &str) -> Option<&CommitId> {
        self.refs.get()?.commit_of(name)
    }

    /// The newest commit that two share. `None` also where one was pruned, or is the empty tree.
    pub fn shared_commit(&self, one: &CommitId, other: &CommitId) -> Result<Option<CommitId>> {
        let is_lost = |commit: &CommitId| anyhow::Ok(self.resolve(commit.as_str())?.is_none());
        match self.merge_base(one.as_str(), &[other.as_str()]) {
            Err(_) if is_lost(one)? || is_lost(other)? => Ok(None),
            shared => shared,
        }
    }

    /// A commit counts as its own ancestor.
    pub fn is_ancestor(&self, older: &CommitId, newer: &CommitId) -> Result<bool> {
        Ok(older == newer || self.shared_commit(older, newer)?.as_ref() == Some(older))
    }

    /// The local branches and the remotes' default ones. They are read once.
    pub fn usual_refs(&self) -> Result<&Refs> {
        if let Some(refs) = self.refs.get() {
            return Ok(refs);
        }
        // Whatever needs the refs goes on to need the settings, so both are read at once.
        let (refs, _) = thread::scope(|scope| {
            let settings = scope.spawn(|| self.settings());
            (Refs::read(self), settings.join())
        });
        let refs = refs?;
        Ok(self.refs.get_or_init(|| refs))
    }

    /// The refs that match `patterns`, a line each in `format`.
    pub fn refs(&self, format: &str, patterns: &[&str]) -> Result<Vec<String>> {
        let format = format!("--format={format}");
        let output = self.run(&[&["for-each-ref", &format], patterns].concat())?;
        Ok(output.to_str_lossy().lines().map(String::from).collect())
    }

    /// The value that counts for a key. Its section and its name are in lower case.
    pub fn setting(&self, key: &str) -> Option<&str> {
        let (_, value) = self.settings().iter().rfind(|(name, _)| name == key)?;
        Some(value)
    }

    /// Every value of a key that may be set several times.
    pub fn values_of(&self, key: &'static str) -> impl Iterator<Item = &str> {
        let settings = self.settings().iter().filter(move |(name, _)| name == key);
        settings.map(|(_, value)| value.as_str())
    }

    pub fn is_turned_on(&self, key: &str) -> bool {
        self.setting(key).is_some() && !self.is_turned_off(key)
    }

    pub fn is_turned_off(&self, key: &str) -> bool {
        let means_off = |value: &str| ["false", "no", "off", "0", ""].contains(&value);
        self.setting(key)
            .is_some_and(|value| means_off(&value.to_lowercase()))
    }

    /// Whether objects may be missing that git would fetch when it needs them.
    pub fn is_partial_clone(&self) -> bool {
        let mut keys = self.settings().iter().map(|(key, _)| key);
        keys.any(|key| key.ends_with(".promisor") || key == "extensions.partialclone")
    }

    pub fn remote_urls(&self) -> impl Iterator<Item = (&str, &str)> {
        self.settings().iter().filter_map(|(key, url)| {
            let name = key.strip_prefix("remote.")?.strip_suffix(".url")?;
            Some((name, url.as_str()))
        })
    }

    /// The keys of the settings that define filters.
    pub fn filter_settings(&self) -> impl Iterator<Item = &str> {
        let keys = self.settings().iter().map(|(key, _)| key.as_str());
        keys.filter(|key| key.starts_with("filter."))
    }

    /// For each hook that the settings define, the key that turns it on or off.
    pub fn hook_switches(&self) -> Vec<String> {
        let keys = self.settings().iter().map(|(key, _)| key);
        let names = keys.filter_map(|key| key.strip_prefix("hook.")?.strip_suffix(".event"));
        names.map(|name| format!("hook.{name}.enabled")).collect()
    }

    pub fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().expect("no holder panics")
    }

    pub fn head_start(&self) -> MutexGuard<'_, HeadStart> {
        self.head_start.lock().expect("no holder panics")
    }

    fn settings(&self) -> &[(String, String)] {
        self.settings.get_or_init(|| {
            // If git cannot read its settings, the next command fails too, and says why.
            let listing = self.run(&["config", "--list", "-z"]).unwrap_or_default();
            let mut settings = Vec::new();
            for entry in listing.to_str_lossy().split_terminator('\0') {
                let (key, value) = entry.split_once('\n').unwrap_or((entry, "true"));
                settings.push((key.to_owned(), value.to_owned()));
            }
            settings
        })
    }
}
