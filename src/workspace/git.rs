//! Running `git` so that it only reads: no lock, no hook, no filter, no network, whatever the settings say.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;
use std::thread;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::files::{self, MAX_FILE_BYTES};
use super::resolve;
use crate::model::RelPath;

const NO_GIT: &str = "cannot run git; is it installed and on PATH?";

/// What a hook or a shell may have set, which would point git at another repository or index.
const INHERITED: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
];

pub struct Git {
    root: PathBuf,
    folder: PathBuf,
    common_folder: PathBuf,
    config: OnceLock<Vec<(String, String)>>,
}

#[derive(Clone, Debug)]
pub struct Head {
    /// During a rebase, the branch being rebased. `None` when detached.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<String>,
}

impl Git {
    /// The repository whose work tree starts at `root`, if one does.
    pub(super) fn at(root: &Path) -> Option<Git> {
        let entry = root.join(".git");
        let folder = match entry.is_file() {
            true => resolve(
                &root.join(
                    fs::read_to_string(&entry)
                        .ok()?
                        .strip_prefix("gitdir:")?
                        .trim(),
                ),
            ),
            false => entry,
        };
        let shared = fs::read_to_string(folder.join("commondir"));
        let common_folder = shared.map_or_else(
            |_| folder.clone(),
            |path| resolve(&folder.join(path.trim())),
        );
        let is_repository = folder.join("HEAD").exists();
        is_repository.then(|| Git {
            root: root.into(),
            folder,
            common_folder,
            config: OnceLock::new(),
        })
    }

    /// The folder with this work tree's `HEAD`.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn common_folder(&self) -> &Path {
        &self.common_folder
    }

    /// Git's own name for this work tree, which outlasts moving it: `main-worktree` or `worktrees/<id>`.
    pub fn worktree(&self) -> String {
        match self.folder.file_name() {
            Some(id) if self.folder != self.common_folder => {
                format!("worktrees/{}", id.to_string_lossy())
            }
            _ => "main-worktree".into(),
        }
    }

    pub fn is_shallow(&self) -> bool {
        self.common_folder.join("shallow").exists()
    }

    pub fn head(&self) -> Result<Head> {
        let rebasing = |state| fs::read_to_string(self.folder.join(state).join("head-name")).ok();
        let name = self.ask(&["symbolic-ref", "-q", "HEAD"])?;
        let name = name
            .or_else(|| rebasing("rebase-merge"))
            .or_else(|| rebasing("rebase-apply"));
        let branch =
            name.and_then(|name| Some(name.trim().strip_prefix("refs/heads/")?.to_owned()));
        Ok(Head {
            branch,
            commit: self.commit("HEAD")?,
        })
    }

    /// The commit that is being merged in, while a merge waits to be committed.
    pub fn merging(&self) -> Option<String> {
        Some(
            fs::read_to_string(self.folder.join("MERGE_HEAD"))
                .ok()?
                .lines()
                .next()?
                .into(),
        )
    }

    /// The commit that `revision` names, if there is one.
    pub fn commit(&self, revision: &str) -> Result<Option<String>> {
        self.ask(&[
            "rev-parse",
            "-q",
            "--verify",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
    }

    /// Whether `revision` names a local or remote branch.
    pub fn is_branch(&self, revision: &str) -> Result<bool> {
        let name = self.ask(&[
            "rev-parse",
            "-q",
            "--verify",
            "--symbolic-full-name",
            "--end-of-options",
            revision,
        ])?;
        Ok(name.is_some_and(|name| {
            name.starts_with("refs/heads/") || name.starts_with("refs/remotes/")
        }))
    }

    /// The newest commit that `one` shares with any of `others`.
    pub fn merge_base(&self, one: &str, others: &[&str]) -> Result<Option<String>> {
        self.ask(&[&["merge-base", "--end-of-options", one], others].concat())
    }

    /// The base of a repository with no commit. Its id depends on the repository's hash function.
    pub fn empty_tree(&self) -> Result<String> {
        self.ask(&["hash-object", "-t", "tree", "--stdin"])?
            .context("git gave no id for the empty tree")
    }

    pub fn has_object(&self, id: &str) -> Result<bool> {
        Ok(self
            .ask(&["cat-file", "-e", "--end-of-options", id])?
            .is_some())
    }

    /// The refs that match `patterns`, a line each in `format`.
    pub fn refs(&self, format: &str, patterns: &[&str]) -> Result<Vec<String>> {
        let output =
            self.run(&[&["for-each-ref", &format!("--format={format}")], patterns].concat())?;
        Ok(output.to_str_lossy().lines().map(String::from).collect())
    }

    /// The value that counts for a lower-case key.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.config()
            .iter()
            .rfind(|(name, _)| name == key)
            .map(|(_, value)| value.as_str())
    }

    /// The new name of each file that was renamed between two commits.
    pub fn renames(&self, from: &str, to: &str) -> Result<HashMap<RelPath, RelPath>> {
        let listing = self.run(&[
            "diff-tree",
            "-r",
            "-z",
            "-M",
            "-l1000",
            "--diff-filter=R",
            "--name-status",
            from,
            to,
        ])?;
        let fields: Vec<_> = listing.split_str("\0").collect();
        let named = |name: &[u8]| RelPath::new(name.to_str().ok()?).ok();
        Ok(fields
            .chunks_exact(3)
            .filter_map(|entry| named(entry[1]).zip(named(entry[2])))
            .collect())
    }

    /// Each path's text in `commit`. `None` where it is absent, binary or over the limit.
    pub fn texts(&self, commit: &str, paths: &[&RelPath]) -> Result<Vec<Option<Vec<u8>>>> {
        let mut blobs = self.blobs(commit, paths)?;
        blobs
            .iter_mut()
            .for_each(|blob| _ = blob.take_if(|bytes| files::decode(bytes).is_err()));
        Ok(blobs)
    }

    pub(super) fn blobs(&self, commit: &str, paths: &[&RelPath]) -> Result<Vec<Option<Vec<u8>>>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let mut requests = String::new();
        for path in paths {
            let mut name = format!("{commit}:{path}");
            // Requests are lines, so a name with a line end is asked for by its id.
            if name.contains(['\n', '\r']) {
                name = self
                    .ask(&["rev-parse", "-q", "--verify", &name])?
                    .unwrap_or_default();
            }
            requests.extend([&name, "\n"]);
        }
        let mut command = self.command(&["cat-file", "--batch", "--buffer"]);
        let mut git = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context(NO_GIT)?;
        let (mut input, output) = git
            .stdin
            .take()
            .zip(git.stdout.take())
            .expect("both are piped");
        let blobs = thread::scope(|scope| {
            scope.spawn(move || input.write_all(requests.as_bytes()));
            let mut output = BufReader::with_capacity(64 << 10, output);
            paths
                .iter()
                .map(|_| read_blob(&mut output))
                .collect::<io::Result<_>>()
        });
        answer("cat-file", git.wait_with_output()?)?;
        Ok(blobs?)
    }

    /// Runs a command that reads the work tree, where `.gitattributes` could otherwise start a filter program.
    pub(super) fn run_unfiltered(&self, args: &[&str]) -> Result<Vec<u8>> {
        let keys = self
            .config()
            .iter()
            .map(|(key, _)| key)
            .filter(|key| key.starts_with("filter."));
        let mut command = self.command(args);
        command.env("GIT_CONFIG_COUNT", keys.clone().count().to_string());
        for (index, key) in keys.enumerate() {
            command
                .env(format!("GIT_CONFIG_KEY_{index}"), key)
                .env(format!("GIT_CONFIG_VALUE_{index}"), "");
        }
        answer(args[0], command.output().context(NO_GIT)?)
    }

    pub(super) fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        answer(args[0], self.command(args).output().context(NO_GIT)?)
    }

    /// Runs a command that exits 1 to say "there is none".
    fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        let output = self.command(args).output().context(NO_GIT)?;
        if output.status.code() == Some(1) {
            return Ok(None);
        }
        Ok(Some(
            answer(args[0], output)?
                .trim_end()
                .to_str_lossy()
                .into_owned(),
        ))
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.arg("-C")
            .arg(&self.root)
            .args(["--no-optional-locks", "--literal-pathspecs"]);
        git.args([
            "-c",
            "core.fsmonitor=false",
            "-c",
            "core.hooksPath=/dev/null",
        ])
        .args(args);
        git.env("GIT_NO_LAZY_FETCH", "1")
            .stdin(Stdio::null())
            .stderr(Stdio::piped());
        INHERITED.iter().for_each(|name| _ = git.env_remove(name));
        git
    }

    fn config(&self) -> &[(String, String)] {
        self.config.get_or_init(|| {
            // If git cannot read its settings, the next command fails too, and says why.
            let listing = self.run(&["config", "--list", "-z"]).unwrap_or_default();
            let listing = listing.to_str_lossy();
            let entries = listing
                .split_terminator('\0')
                .map(|entry| entry.split_once('\n').unwrap_or((entry, "")));
            entries
                .map(|(key, value)| (key.into(), value.into()))
                .collect()
        })
    }
}

fn answer(subcommand: &str, output: Output) -> Result<Vec<u8>> {
    ensure!(
        output.status.success(),
        "git {subcommand} failed: {}",
        output.stderr.trim().as_bstr()
    );
    Ok(output.stdout)
}

/// One answer of `cat-file --batch`: `<id> <type> <size>` and the content, or `<name> missing`.
fn read_blob(output: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    let mut fields = header.trim_end().rsplit(' ');
    let Some(size) = fields.next().and_then(|size| size.parse::<u64>().ok()) else {
        return Ok(None);
    };
    let mut content = output.take(size + 1);
    if fields.next() != Some("blob") || size > MAX_FILE_BYTES {
        return io::copy(&mut content, &mut io::sink()).map(|_| None);
    }
    let mut blob = vec![0; size as usize + 1];
    content.read_exact(&mut blob)?;
    blob.pop();
    Ok(Some(blob))
}
