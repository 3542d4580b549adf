//! Running `git` in a repository so that it only reads.
//!
//! Whatever the settings say, git takes no lock, runs no hook or filter, and fetches nothing.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::{env, fs, io, thread};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::answers::Answers;
use super::discovery::{self, Location};
use super::refs::Refs;
use crate::model::{Checkout, CommitId};

const NO_GIT: &str = "cannot run git; is it installed and on PATH?";

/// The first git that takes settings from the environment, which is how filters are turned off.
const MIN_VERSION: [u32; 2] = [2, 31];

/// What a hook or a shell may have set, which would point git at another repository or index.
const INHERITED: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
];

/// It lives for one operation, and keeps what git has told it.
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
    settings: OnceLock<Vec<(String, String)>>,
    refs: OnceLock<Refs>,
    answers: Arc<Mutex<Answers>>,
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
            settings: OnceLock::new(),
            refs: OnceLock::new(),
            answers: Arc::default(),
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
        match self.folder.file_name() {
            _ if self.stand_in.is_some() => String::new(),
            Some(id) if self.folder != self.common_folder => {
                format!("worktrees/{}", id.to_string_lossy())
            }
            _ => "main-worktree".into(),
        }
    }

    pub fn head(&self) -> Result<Checkout> {
        if let Some(StandIn { branch, tip }) = &self.stand_in {
            return Ok(Checkout {
                worktree: self.worktree_name(),
                branch: Some(branch.clone()),
                commit: Some(tip.clone()),
                changes: Vec::new(),
            });
        }
        let mut branches = self.usual_refs()?.branches();
        if let Some((name, branch)) = branches.find(|(_, branch)| branch.is_checked_out) {
            return Ok(Checkout {
                worktree: self.worktree_name(),
                branch: Some(name.into()),
                commit: Some(branch.commit.clone()),
                changes: Vec::new(),
            });
        }
        // HEAD is detached during a rebase, and the branch is named in the rebase's folder.
        let full_name = self.ask(&["symbolic-ref", "-q", "HEAD"])?;
        let full_name = full_name.or_else(|| self.rebase_state("head-name"));
        let branch = match full_name {
            Some(name) => name.strip_prefix("refs/heads/").map(String::from),
            None => self.bisected_branch()?,
        };
        Ok(Checkout {
            worktree: self.worktree_name(),
            branch,
            commit: self.resolve("HEAD")?,
            changes: Vec::new(),
        })
    }

    /// The branch that a bisect will return to, if one is under way.
    fn bisected_branch(&self) -> Result<Option<String>> {
        let Ok(start) = fs::read_to_string(self.folder.join("BISECT_START")) else {
            return Ok(None);
        };
        let name = start.trim();
        Ok(self.branch_tip(name)?.map(|_| name.to_owned()))
    }

    /// `None` if there is no such branch, or it has no commit.
    pub fn branch_tip(&self, branch: &str) -> Result<Option<CommitId>> {
        Ok(self
            .usual_refs()?
            .branch(branch)
            .map(|it| it.commit.clone()))
    }

    /// One file of the rebase that is under way, if one is.
    pub fn rebase_state(&self, file: &str) -> Option<String> {
        let read = |folder| self.state_of_checkout(&format!("{folder}/{file}"));
        let state = read("rebase-merge").or_else(|| read("rebase-apply"))?;
        Some(state.trim().to_owned())
    }

    /// The commit that is being merged in, while a merge waits to be committed.
    pub fn merging(&self) -> Option<String> {
        let commits = self.state_of_checkout("MERGE_HEAD")?;
        commits.lines().next().map(String::from)
    }

    /// A branch that only stands in has nothing under way.
    fn state_of_checkout(&self, file: &str) -> Option<String> {
        let state = fs::read_to_string(self.folder.join(file)).ok();
        state.filter(|_| self.stand_in.is_none())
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
        if let Some(commit) = self.known_commit(one)
            && others
                .iter()
                .all(|it| self.known_commit(it) == Some(commit))
        {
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

    /// Whether git has given `commit` as a ref's or as a merge base, which shows that it exists.
    pub fn has_met(&self, commit: &CommitId) -> bool {
        let is_merge_base = || {
            let answers = self.answers();
            answers
                .merge_bases
                .values()
                .flatten()
                .any(|id| id == commit)
        };
        self.known_commit(commit.as_str()).is_some() || is_merge_base()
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

    pub fn usual_refs(&self) -> Result<&Refs> {
        if let Some(refs) = self.refs.get() {
            return Ok(refs);
        }
        // Whatever needs the refs goes on to need the settings.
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

    /// The keys of the settings that define filters.
    pub fn filter_settings(&self) -> impl Iterator<Item = &str> {
        let keys = self.settings().iter().map(|(key, _)| key.as_str());
        keys.filter(|key| key.starts_with("filter."))
    }

    pub fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        stdout_of(args, self.command(args).output().context(NO_GIT)?)
    }

    /// Runs a command that exits 1 to say "there is none".
    pub fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        let output = self.command(args).output().context(NO_GIT)?;
        if output.status.code() == Some(1) {
            return Ok(None);
        }
        let answer = stdout_of(args, output)?;
        Ok(Some(answer.trim_end().to_str_lossy().into_owned()))
    }

    /// Runs a command that reads the work tree, where `.gitattributes` could start a filter.
    pub fn run_unfiltered(&self, args: &[&str]) -> Result<Vec<u8>> {
        self.run_unfiltered_with(args, &[], &[])
    }

    /// The same, with more settings and environment variables.
    pub fn run_unfiltered_with(
        &self,
        args: &[&str],
        settings: &[(&str, &str)],
        variables: &[(&str, &OsStr)],
    ) -> Result<Vec<u8>> {
        if self.filter_settings().next().is_some() {
            self.require_min_version()?;
        }
        let mut command = self.command(args);
        // Settings that the user gave through these variables, such as `safe.directory`, stay.
        let given = env::var("GIT_CONFIG_COUNT").unwrap_or_default();
        let mut count: usize = given.parse().unwrap_or(0);
        let no_filters = self.filter_settings().map(|key| (key, ""));
        for (key, value) in no_filters.chain(settings.iter().copied()) {
            command.env(format!("GIT_CONFIG_KEY_{count}"), key);
            command.env(format!("GIT_CONFIG_VALUE_{count}"), value);
            count += 1;
        }
        command.env("GIT_CONFIG_COUNT", count.to_string());
        command.envs(variables.iter().copied());
        stdout_of(args, command.output().context(NO_GIT)?)
    }

    pub fn run_with_input(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        self.stream(args, input, |output| {
            let mut all = Vec::new();
            output.read_to_end(&mut all).map(|_| all)
        })
    }

    /// Gives a command `input`, and lets `read` take its output as it comes.
    pub fn stream<T>(
        &self,
        args: &[&str],
        input: &[u8],
        read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>,
    ) -> Result<T> {
        let mut command = self.command(args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut git = command.spawn().context(NO_GIT)?;
        let mut stdin = git.stdin.take().expect("it is piped");
        let stdout = git.stdout.take().expect("it is piped");
        // Writing has a thread of its own, or both sides could wait on a full pipe.
        let value = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            read(&mut BufReader::with_capacity(64 << 10, stdout))
        });
        stdout_of(args, git.wait_with_output()?)?;
        Ok(value?)
    }

    pub fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().expect("no holder panics")
    }

    fn require_min_version(&self) -> Result<()> {
        // It prints such as `git version 2.39.5 (Apple Git-154)`.
        let answer = self.ask(&["version"])?.unwrap_or_default();
        let version = answer.split(' ').nth(2).unwrap_or_default();
        let numbers = version
            .split('.')
            .map_while(|part| part.parse::<u32>().ok());
        let [major, minor] = MIN_VERSION;
        ensure!(
            numbers.ge(MIN_VERSION),
            "git {version} cannot be kept from running the filters in its settings; \
             update to git {major}.{minor} or later"
        );
        Ok(())
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.arg("-C").arg(&self.root);
        git.args(["--no-optional-locks", "--literal-pathspecs"]);
        git.args(["-c", "core.fsmonitor=false"]);
        git.args(["-c", "core.hooksPath=/dev/null"]);
        git.args(args);
        git.env("GIT_NO_LAZY_FETCH", "1");
        // A git from before that variable does try to fetch, and is allowed no way to.
        git.env("GIT_ALLOW_PROTOCOL", "");
        git.stdin(Stdio::null()).stderr(Stdio::piped());
        for name in INHERITED {
            git.env_remove(name);
        }
        if self.is_apart {
            git.env("GIT_DIR", &self.folder);
            git.env("GIT_WORK_TREE", &self.root);
        }
        git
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

fn stdout_of(args: &[&str], output: Output) -> Result<Vec<u8>> {
    let complaint = output.stderr.trim().as_bstr();
    ensure!(
        output.status.success(),
        "git {} failed: {complaint}",
        args[0]
    );
    Ok(output.stdout)
}
