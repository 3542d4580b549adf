//! The review's own changes that came back in a step of upstream's, by a squash or a cherry-pick.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::diff::Diff;
use super::hunks::exact_hunks;
use super::later_names::later_names;
use super::merge::Merge;
use super::rebase::{Names, is_same, texts};
use super::revision::Revision;
use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::model::{self, CommitId, Content, RelPath};
use crate::vcs::{ChangedPath, ChangedPaths, Intake, Recorded};

pub struct CopiedWork {
    /// The start of the step, with the changes that the review's own work had made already.
    pub older: Snapshot,
    /// The name at the end of the step, for each file of that work that upstream renamed.
    pub renamed: HashMap<RelPath, RelPath>,
}

impl CopiedWork {
    pub fn find(sources: &Sources, intake: &Intake) -> Result<CopiedWork> {
        let mut copied = CopiedWork {
            older: Snapshot::of(Some(intake.from.clone())),
            renamed: HashMap::new(),
        };
        if let Some(own_work) = intake.own_work.first() {
            let own = sources.changed_paths(&intake.from, Some(own_work))?;
            let upstream = sources.changed_paths(&intake.from, Some(&intake.onto))?;
            let sides = Sides {
                sources,
                intake,
                own_work,
                own: &own,
                upstream: &upstream,
            };
            copied.add_last_versions(&sides)?;
            copied.add_earlier_versions(&sides)?;
            copied.add_rewritten_copies(&sides)?;
        }
        Ok(copied)
    }

    /// Adds what upstream shares with the work's last commit.
    fn add_last_versions(&mut self, sides: &Sides) -> Result<()> {
        let (sources, Intake { from, onto, .. }) = (sides.sources, sides.intake);
        let mut kept = Vec::from_iter(&sides.own.paths);
        kept.retain(|file| !is_deleted(file));
        self.renamed = sides.renamed_upstream(kept.iter().map(|file| &file.path))?;

        let names = sides.changed_by_both(&self.renamed)?;
        let paths: Vec<_> = names.iter().map(|names| &names.theirs).collect();
        for batch in model::batches(&names, sources.likely_sizes(Some(onto), &paths)) {
            let read = |commit, name: fn(&Names) -> &RelPath| {
                sources.in_commit_unless_filtered(commit, &Vec::from_iter(batch.iter().map(name)))
            };
            let ours = read(sides.own_work, |it| &it.ours)?;
            let before = read(from, |it| &it.older)?;
            let theirs = read(onto, |it| &it.theirs)?;
            for (index, names) in batch.iter().enumerate() {
                let versions = [&ours, &before, &theirs].map(|all| all[index].as_ref());
                if versions[0].is_none() && versions[2].is_none() {
                    self.older.set(&names.older, None);
                } else if let Some(shared) = with_shared_changes(versions) {
                    self.older.set(&names.older, Some(&shared));
                }
            }
        }
        Ok(())
    }

    /// The work may have gone on since it was copied, or been undone. So of each file, the version
    /// that counts is the one that accounts for most of upstream's text.
    fn add_earlier_versions(&mut self, sides: &Sides) -> Result<()> {
        let (sources, Intake { from, onto, .. }) = (sides.sources, sides.intake);
        let Some(vcs) = sources.workspace.vcs() else {
            return Ok(());
        };
        let versions = vcs.versions(from, &sides.intake.own_work)?.into_iter();
        let (deletions, mut versions): (Vec<_>, Vec<_>) = versions.partition(Recorded::is_deletion);
        let gone_upstream = paths_of(sides.upstream, is_deleted);
        let gone_here = paths_of(sides.own, is_deleted);
        for Recorded { path, .. } in &deletions {
            if gone_upstream.contains(path) && !gone_here.contains(path) {
                self.older.set(path, None);
            }
        }

        versions.retain(|it| !matches!(self.older.files.get(&it.path), Some(None)));
        let kept = paths_of(sides.own, |file| !is_deleted(file));
        let dropped = BTreeSet::from_iter(versions.iter().map(|it| &it.path));
        let dropped = dropped.into_iter().filter(|path| !kept.contains(path));
        self.renamed.extend(sides.renamed_upstream(dropped)?);
        let written = paths_of(sides.upstream, |file| !is_deleted(file));
        versions.retain(|it| written.contains(&it.path) || self.renamed.contains_key(&it.path));

        let paths: Vec<_> = versions.iter().map(|it| &it.path).collect();
        for batch in model::batches(&versions, sources.likely_sizes(Some(onto), &paths)) {
            let paths: Vec<_> = batch.iter().map(|it| &it.path).collect();
            let their_names = paths.iter().map(|&it| self.renamed.get(it).unwrap_or(it));
            let their_names = Vec::from_iter(their_names);
            let ours = sources.recorded(&Vec::from_iter(batch))?;
            let before = sources.in_commit_unless_filtered(from, &paths)?;
            let theirs = sources.in_commit_unless_filtered(onto, &their_names)?;
            let so_far = self.older.contents(sources, &paths)?;
            let mut best: HashMap<_, _> = paths.iter().copied().zip(so_far).collect();
            for (index, &path) in paths.iter().enumerate() {
                let versions = [&ours, &before, &theirs].map(|all| all[index].as_ref());
                if let Some(shared) = with_shared_changes(versions)
                    && distance(Some(&shared), versions[2])
                        < distance(best[path].as_ref(), versions[2])
                {
                    self.older.set(path, Some(&shared));
                    best.insert(path, Some(shared));
                }
            }
        }
        Ok(())
    }

    /// Upstream may have rewritten a copy before the step ends, and the lines that the work deleted
    /// would then pass for upstream's deletions. So its earlier versions are compared too.
    fn add_rewritten_copies(&mut self, sides: &Sides) -> Result<()> {
        let (sources, Intake { from, onto, .. }) = (sides.sources, sides.intake);
        let is_edited = |file: &ChangedPath| file.is_in_old && !is_deleted(file);
        let edited = &paths_of(sides.own, is_edited) & &paths_of(sides.upstream, is_edited);
        let Some(vcs) = sources.workspace.vcs().filter(|_| !edited.is_empty()) else {
            return Ok(());
        };
        let mut versions = vcs.versions(from, std::slice::from_ref(onto))?;
        versions.retain(|it| edited.contains(&it.path));

        let paths: Vec<_> = versions.iter().map(|it| &it.path).collect();
        for batch in model::batches(&versions, sources.likely_sizes(Some(onto), &paths)) {
            let paths: Vec<_> = batch.iter().map(|it| &it.path).collect();
            let ours = sources.in_commit_unless_filtered(sides.own_work, &paths)?;
            let before = sources.in_commit_unless_filtered(from, &paths)?;
            let theirs = sources.recorded(&Vec::from_iter(batch))?;
            for (index, &path) in paths.iter().enumerate() {
                let versions = [&ours, &before, &theirs].map(|all| all[index].as_ref());
                if let Some(shared) = with_shared_changes(versions)
                    && let Some(so_far) = self.older.contents(sources, &[path])?.remove(0)
                    && let Some([more, before, known]) =
                        texts([Some(&shared), versions[1], Some(&so_far)])
                {
                    let text = Merge::new(&more, &before, &known).taking_theirs();
                    self.older.set(path, Some(&Content::new(so_far.mode, text)));
                }
            }
        }
        Ok(())
    }
}

/// What the review's own work and upstream each changed, since the start of a step.
struct Sides<'a, 's> {
    sources: &'a Sources<'s>,
    intake: &'a Intake,
    own_work: &'a CommitId,
    own: &'a ChangedPaths,
    upstream: &'a ChangedPaths,
}

impl Sides<'_, '_> {
    /// The new name of each of the work's `paths` that upstream had, and renamed.
    fn renamed_upstream<'p>(
        &self,
        paths: impl Iterator<Item = &'p RelPath>,
    ) -> Result<HashMap<RelPath, RelPath>> {
        let own = paths_of(self.own, |_| true);
        let mut new_names = paths_of(self.upstream, |file| !file.is_in_old);
        new_names.retain(|name| !own.contains(name));
        if new_names.is_empty() {
            return Ok(HashMap::new());
        }
        // Upstream still has a file that it wrote, and an old one that it did not delete.
        let written = paths_of(self.upstream, |file| !is_deleted(file));
        let deleted = paths_of(self.upstream, is_deleted);
        let old = paths_of(self.own, |file| file.is_in_old);
        let is_absent = |path: &&RelPath| {
            deleted.contains(*path) || !written.contains(*path) && !old.contains(*path)
        };
        let absent = Vec::from_iter(paths.filter(is_absent));
        let Intake { from, onto, .. } = self.intake;
        let mut renamed = later_names(self.sources, from, onto, &absent)?;
        renamed.retain(|_, name| new_names.contains(&*name));
        Ok(renamed)
    }

    /// The files that both sides changed, with their name on each.
    fn changed_by_both(&self, renamed: &HashMap<RelPath, RelPath>) -> Result<Vec<Names>> {
        let mut own = paths_of(self.own, |_| true);
        let mut upstreams = paths_of(self.upstream, |_| true);
        own.extend(renamed.values());
        upstreams.extend(renamed.keys());

        // A file that one side gave a name of its own has not gone, and is compared under that name.
        let renames_of = |side: &ChangedPaths, tip: &CommitId, others: &HashSet<&RelPath>| {
            let mut new_names = HashMap::new();
            let has_gone = |it: &ChangedPath| is_deleted(it) && others.contains(&it.path);
            if side.paths.iter().any(has_gone) {
                let [from, to] = [&self.intake.from, tip].map(|it| Revision::Commit(it.clone()));
                for file in Diff::new(self.sources, from, to)?.files() {
                    if !others.contains(&file.path) {
                        new_names.insert(file.old_path.clone(), file.path.clone());
                    }
                }
            }
            anyhow::Ok(new_names)
        };
        let our_names = renames_of(self.own, self.own_work, &upstreams)?;
        let mut their_names = renames_of(self.upstream, &self.intake.onto, &own)?;
        their_names.extend(renamed.clone());

        let paths = self.own.paths.iter().map(|file| &file.path);
        let names = |path: &RelPath| Names {
            older: path.clone(),
            ours: our_names.get(path).unwrap_or(path).clone(),
            theirs: their_names.get(path).unwrap_or(path).clone(),
        };
        let in_both = paths.filter(|path| upstreams.contains(path));
        Ok(in_both.map(names).collect())
    }
}

fn paths_of(side: &ChangedPaths, is_wanted: fn(&ChangedPath) -> bool) -> HashSet<&RelPath> {
    let wanted = side.paths.iter().filter(|file| is_wanted(file));
    wanted.map(|file| &file.path).collect()
}

fn is_deleted(file: &ChangedPath) -> bool {
    file.is_in_new == Some(false)
}

/// `before`, with the changes that both sides made to it. `None` if there are none.
fn with_shared_changes([ours, before, theirs]: [Option<&Content>; 3]) -> Option<Content> {
    let upstreams = ours.and(theirs)?;
    if is_same(ours, theirs) {
        return (!is_same(before, theirs)).then(|| upstreams.clone());
    }
    let [ours, old_text, theirs] = texts([ours, before, theirs])?;
    let text = Merge::new(&ours, &old_text, &theirs).shared_changes();
    (text != *old_text).then(|| Content::new(before.unwrap_or(upstreams).mode, text))
}

/// How many lines differ. Files that differ and are not text are as far apart as can be.
fn distance(one: Option<&Content>, other: Option<&Content>) -> usize {
    if is_same(one, other) {
        return 0;
    }
    let Some([one, other]) = texts([one, other]) else {
        return usize::MAX;
    };
    let hunks = exact_hunks(&one, &other).into_iter();
    hunks.map(|hunk| hunk.old.len() + hunk.new.len()).sum()
}
