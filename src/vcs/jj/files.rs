//! The files of commits and of the workspace, as jj sees them.
//!
//! Git reads them, since jj would have to take a snapshot to see the disk. Where a commit has
//! conflicts, git holds a folder for each side. The first side is read as the commit's files, and
//! jj is asked for the conflicted ones, with the conflict markers that it would write to disk.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;

use super::repository::{Jj, quoted};
use crate::model::{CommitId, Content, Mode, RelPath};
use crate::vcs::git::{folders, superseded};
use crate::vcs::{ChangedPath, ChangedPaths, Files, Recorded};

const CONFLICT_FOLDERS: &str = ".jjconflict-";
const FIRST_SIDE: &str = ".jjconflict-side-0";

pub fn between(jj: &Jj, from: &CommitId, to: &CommitId) -> Result<ChangedPaths> {
    let (from, to) = (Tree::of(jj, from)?, Tree::of(jj, to)?);
    let mut changed = jj.git.changed_paths(&from.id, Some(&to.id))?;
    add_conflicts(&mut changed, &(&from.conflicts | &to.conflicts));
    let inherited = inherited_conflicts(jj, &from, &to.commit)?;
    changed.paths.retain(|it| !inherited.contains(&it.path));
    Ok(changed)
}

pub fn in_workspace(jj: &Jj, from: &CommitId) -> Result<ChangedPaths> {
    let from = Tree::of(jj, from)?;
    let working_copy = jj.graph()?.working_copy().id.clone();
    let tracked = tree_id(jj, &working_copy)?;
    let heads = commits_to_be_merged(jj, &from.commit)?;
    let mut changed = jj.git.changed_on_disk(&from.id, &tracked, &heads)?;
    changed.superseded = superseded_in_stack(jj, &from.commit)?;
    add_conflicts(&mut changed, &from.conflicts);

    let root = &jj.location.root;
    for path in inherited_conflicts(jj, &from, &working_copy)? {
        let written = with_conflict_markers(jj, &working_copy, &path)?;
        let file = root.join(&path);
        if file.is_file() && fs::read(file).is_ok_and(|on_disk| on_disk == written) {
            changed.paths.retain(|it| it.path != path);
        }
    }
    let is_workspace = |folder: &Path| folders::is_own_work_tree(&jj.git, &root.join(folder));
    changed
        .paths
        .retain(|it| !it.path.folders().any(is_workspace));
    let left_out = take_outside_sparse_patterns(jj, &mut changed)?;
    if !left_out.is_empty() {
        // The working copy's commit may have changed them before they left the disk.
        let heads = std::slice::from_ref(&tracked);
        let recorded = jj.git.changed_on_disk(&from.id, &tracked, heads)?.recorded;
        let hidden = recorded
            .into_iter()
            .filter(|it| left_out.contains(&it.path));
        changed.recorded.extend(hidden);
    }
    Ok(changed)
}

/// The commits that could be merged without what is on disk. These are the tops of the stack, if
/// the working copy is further down. A working copy with no description cannot be pushed, so then
/// its parent counts, unless the parent has conflicts and cannot be pushed either.
fn commits_to_be_merged(jj: &Jj, base: &CommitId) -> Result<Vec<CommitId>> {
    let graph = jj.graph()?;
    let tops = graph.heads_above();
    if !tops.is_empty() {
        return tops.iter().map(|top| tree_id(jj, &top.id)).collect();
    }
    let head = graph.head();
    let is_in_stack = graph.stack().iter().any(|commit| commit.id == *head);
    if graph.working_copy().is_described || head == base || !is_in_stack {
        return Ok(Vec::new());
    }
    let tree = tree_id(jj, head)?;
    Ok(Vec::from_iter((tree == *head).then_some(tree)))
}

fn superseded_in_stack(jj: &Jj, base: &CommitId) -> Result<Vec<Recorded>> {
    let graph = jj.graph()?;
    let stack = graph.stack();
    if stack.len() == 1 {
        return Ok(Vec::new());
    }
    let tips = Vec::from_iter(
        graph
            .heads_above()
            .into_iter()
            .chain([graph.working_copy()]),
    );
    let tips = Vec::from_iter(tips.iter().map(|it| it.id.as_str()));
    let mut versions = superseded::since(&jj.git, base, &tips)?;
    versions.retain(|it| !it.path.as_str().starts_with(CONFLICT_FOLDERS));
    Ok(versions)
}

pub fn contents(jj: &Jj, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<Option<Content>>> {
    let tree = Tree::of(jj, commit)?;
    let mut contents = jj.git.contents(&tree.id, paths)?;
    for (path, content) in paths.iter().zip(&mut contents) {
        if tree.conflicts.contains(path) {
            let text = with_conflict_markers(jj, commit, path)?;
            let mode = content.as_ref().map(|side| side.mode);
            let mode = mode.filter(|mode| mode.is_file()).unwrap_or(Mode::File);
            *content = Some(Content::new(mode, text));
        }
    }
    Ok(contents)
}

/// Jj passes over `.gitattributes`, and converts line ends only where its own setting says so.
pub fn convert_for_commit(jj: &Jj, files: &mut [(&RelPath, &mut Content)]) {
    let mut converts = None;
    let is_set = || {
        let setting = jj.setting("working-copy.eol-conversion");
        setting.is_some_and(|it| it != "none")
    };
    for (_, content) in files {
        if let Ok(bytes) = &content.bytes
            && content.mode.is_file()
            && bytes.contains_str("\r\n")
            && !bytes.contains(&0)
            && *converts.get_or_insert_with(is_set)
        {
            content.bytes = Ok(bytes.replace("\r\n", "\n").into());
        }
    }
}

/// What git must be given to read a commit's files.
pub fn tree_id(jj: &Jj, commit: &CommitId) -> Result<CommitId> {
    let side = format!("{commit}:{FIRST_SIDE}");
    let side = jj.git.ask(&["rev-parse", "-q", "--verify", &side])?;
    Ok(side.map_or_else(|| commit.clone(), CommitId::from))
}

struct Tree {
    commit: CommitId,
    /// What git reads: the commit itself, or the first side if it has conflicts.
    id: CommitId,
    conflicts: BTreeSet<RelPath>,
}

impl Tree {
    fn of(jj: &Jj, commit: &CommitId) -> Result<Tree> {
        let id = tree_id(jj, commit)?;
        let mut conflicts = BTreeSet::new();
        if id != *commit {
            let template = r#"if(self.conflict(), self.path() ++ "\0")"#;
            let names = jj.run(&["file", "list", "-r", commit.as_str(), "-T", template])?;
            conflicts = paths_in(&names);
        }
        Ok(Tree {
            commit: commit.clone(),
            id,
            conflicts,
        })
    }
}

/// A conflicted file as jj writes it to disk.
fn with_conflict_markers(jj: &Jj, commit: &CommitId, path: &RelPath) -> Result<Vec<u8>> {
    let file = format!("root-file:{}", quoted(path.as_str()));
    jj.run(&["file", "show", "-r", commit.as_str(), "--", &file])
}

/// The conflicts of `from` that are the same in `to`. Their texts may differ all the same, since
/// after a rebase the conflict markers in each commit name that commit.
fn inherited_conflicts(jj: &Jj, from: &Tree, to: &CommitId) -> Result<BTreeSet<RelPath>> {
    if from.conflicts.is_empty() {
        return Ok(BTreeSet::new());
    }
    let (start, end) = (from.commit.as_str(), to.as_str());
    // A renamed file has two names.
    let template = r#"self.source().path() ++ "\0" ++ self.target().path() ++ "\0""#;
    let names = jj.run(&["diff", "--from", start, "--to", end, "-T", template])?;
    Ok(&from.conflicts - &paths_in(&names))
}

/// From names that each end in a NUL.
fn paths_in(names: &[u8]) -> BTreeSet<RelPath> {
    let names = names.to_str_lossy();
    let paths = names.split('\0').filter_map(|it| RelPath::new(it).ok());
    paths.collect()
}

/// Git saw only one side of each of `conflicts`, so their contents must tell if they differ.
fn add_conflicts(changed: &mut ChangedPaths, conflicts: &BTreeSet<RelPath>) {
    changed.paths.retain(|it| !conflicts.contains(&it.path));
    for path in conflicts {
        changed.paths.push(ChangedPath::unsure(path));
    }
}

/// A file outside a sparse workspace's patterns is not on disk, and yet was not deleted.
fn take_outside_sparse_patterns(jj: &Jj, changed: &mut ChangedPaths) -> Result<BTreeSet<RelPath>> {
    let root = &jj.location.root;
    let is_missing = |path: &RelPath| root.join(path).symlink_metadata().is_err();
    if !changed.paths.iter().any(|it| is_missing(&it.path)) {
        return Ok(BTreeSet::new());
    }
    let listing = jj.run(&["sparse", "list"])?;
    let listing = listing.to_str_lossy();
    let is_wanted = |path: &RelPath| {
        let mut patterns = listing.lines();
        patterns.any(|pattern| pattern == "." || Path::new(path.as_str()).starts_with(pattern))
    };
    let left_out = changed.paths.extract_if(.., |it| !is_wanted(&it.path));
    Ok(left_out.map(|it| it.path).collect())
}
