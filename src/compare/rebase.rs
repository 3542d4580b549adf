//! Carrying a snapshot over to a newer commit, so that upstream's work is no change since it.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::copied_work::{Stretch, stretches};
use super::diff::Diff;
use super::gone_lines;
use super::later_names::later_names;
use super::merge::Merge;
use super::revision::Revision;
use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::model::{self, ChangeKind, CommitId, Content, RelPath, Text};
use crate::vcs::BaseMove;

/// What a snapshot gets where upstream changed the same lines as it did.
#[derive(Clone, Copy)]
pub enum Conflicts {
    /// A text that differs from the work tree, so that the resolution shows as a change.
    ShowResolution,
    TakeUpstream,
}

/// The names of a file that upstream changed. Either side may have renamed it.
struct Names {
    older: RelPath,
    ours: RelPath,
    theirs: RelPath,
}

/// `snapshot` on its new base, with what came from upstream merged in, and nothing else.
pub fn rebase(
    sources: &Sources,
    mut snapshot: Snapshot,
    moved: &BaseMove,
    conflicts: Conflicts,
) -> Result<Snapshot> {
    for intake in &moved.intakes {
        for stretch in stretches(sources, intake)?.iter() {
            change_base(sources, &mut snapshot, &stretch.from)?;
            let gone = gone_lines::find(sources, &snapshot, stretch)?;
            take_in(sources, &mut snapshot, stretch, conflicts)?;
            gone_lines::delete(sources, &mut snapshot, &gone)?;
        }
    }
    change_base(sources, &mut snapshot, &moved.onto)?;
    Ok(snapshot)
}

/// Makes in `snapshot` the change from `from` to `to`, in each of `paths`. All stand on one commit.
pub fn apply(
    sources: &Sources,
    snapshot: &mut Snapshot,
    [from, to]: [&Snapshot; 2],
    paths: &[&RelPath],
) -> Result<()> {
    for batch in model::batches(paths, sources.likely_sizes(from.base.as_ref(), paths)) {
        let ours = snapshot.contents(sources, batch)?;
        let (older, theirs) = (from.contents(sources, batch)?, to.contents(sources, batch)?);
        let now = sources.in_work_tree(batch)?;
        for (index, path) in batch.iter().enumerate() {
            let sides = [&ours, &older, &theirs, &now].map(|all| all[index].as_ref());
            let content = merged(sides, Conflicts::ShowResolution);
            if !is_same(content.as_ref(), sides[0]) {
                snapshot.set(path, content.as_ref());
            }
        }
    }
    Ok(())
}

/// Moves a snapshot that stands on the start of `stretch` to the end of it.
fn take_in(
    sources: &Sources,
    snapshot: &mut Snapshot,
    stretch: &Stretch,
    conflicts: Conflicts,
) -> Result<()> {
    keep_files(
        sources,
        snapshot,
        stretch.with_copies.files.keys().collect(),
    )?;
    let names = changed_on_both_sides(sources, snapshot, stretch)?;
    let older = &stretch.with_copies;
    let onto = Revision::Commit(stretch.onto.clone());

    let paths: Vec<_> = names.iter().map(|names| &names.theirs).collect();
    for batch in model::batches(&names, sources.likely_sizes(onto.commit(), &paths)) {
        let paths = |name: fn(&Names) -> &RelPath| Vec::from_iter(batch.iter().map(name));
        let ours = snapshot.contents(sources, &paths(|it| &it.ours))?;
        let older = older.contents(sources, &paths(|it| &it.older))?;
        let theirs = onto.contents(sources, &paths(|it| &it.theirs))?;
        let now = sources.in_work_tree(&paths(Names::merged))?;
        for (index, names) in batch.iter().enumerate() {
            let sides = [&ours, &older, &theirs, &now].map(|all| all[index].as_ref());
            let content = merged(sides, conflicts);
            snapshot.files.remove(&names.ours);
            // A file that is upstream's as it stands needs no copy in the snapshot.
            if *names.merged() != names.theirs || !is_same(content.as_ref(), sides[2]) {
                snapshot.set(names.merged(), content.as_ref());
            }
        }
    }
    snapshot.base = Some(stretch.onto.clone());
    Ok(())
}

impl Names {
    /// If both sides renamed it and the work tree keeps our name, that is found as a later rename.
    fn merged(&self) -> &RelPath {
        if self.theirs == self.older {
            &self.ours
        } else {
            &self.theirs
        }
    }
}

/// The files that `stretch` changes, and that the snapshot has its own text of.
fn changed_on_both_sides(
    sources: &Sources,
    snapshot: &Snapshot,
    stretch: &Stretch,
) -> Result<Vec<Names>> {
    let (older, renamed) = (&stretch.with_copies, &stretch.renamed);
    let upstream = sources.changed_paths(&stretch.from, Some(&stretch.onto))?;
    let mut changed = Vec::from_iter(&upstream.paths);
    changed.retain(|file| snapshot.files.contains_key(&file.path));
    // A deletion or a rename that came back as a copy of the review's own is not upstream's.
    changed.retain(|file| !matches!(older.files.get(&file.path), Some(None)));

    // Looking for renames reads files, so it is done only on a side that lacks one of these.
    let diff_to = |to| Diff::new(sources, Revision::Snapshot(older.clone()), to);
    let we_lack_one = changed.iter().any(|it| snapshot.files[&it.path].is_none());
    let they_lack_one = changed.iter().any(|it| it.is_in_new == Some(false));
    let ours = we_lack_one.then(|| diff_to(Revision::Snapshot(snapshot.clone())));
    let theirs = they_lack_one.then(|| diff_to(Revision::Commit(stretch.onto.clone())));
    let (ours, theirs) = (ours.transpose()?, theirs.transpose()?);

    // A copy of a new file is at neither end of the stretch, if upstream has renamed it.
    let mut paths = BTreeSet::from_iter(changed.iter().map(|file| &file.path));
    paths.extend(renamed.keys());

    let mut renamed = renamed.clone();
    if let Some(theirs) = &theirs {
        renamed.extend(renamed_and_rewritten(sources, stretch, theirs, &paths)?);
    }

    let mut all = Vec::new();
    for path in paths {
        let name_in = |diff: &Option<Diff>| {
            let renamed = diff.as_ref()?.file(path)?;
            (renamed.kind == ChangeKind::Renamed).then(|| renamed.path.clone())
        };
        let our_name = name_in(&ours);
        let mut their_name = renamed.get(path).cloned().or_else(|| name_in(&theirs));
        // A name that the snapshot has for another file cannot be taken.
        if their_name != our_name {
            their_name.take_if(|name| snapshot.files.get(name).is_some_and(Option::is_some));
        }
        all.push(Names {
            older: path.clone(),
            ours: our_name.unwrap_or_else(|| path.clone()),
            theirs: their_name.unwrap_or_else(|| path.clone()),
        });
    }
    // Where both gave a file the same new name, that name is not also a file that both added.
    let renamed = all.iter().filter(|names| names.ours != names.older);
    let new_names: HashSet<_> = renamed.map(|names| names.theirs.clone()).collect();
    all.retain(|names| names.ours != names.older || !new_names.contains(&names.older));
    Ok(all)
}

/// The new names of those `paths` that changed too much for the `diff` of `stretch` to pair.
fn renamed_and_rewritten(
    sources: &Sources,
    stretch: &Stretch,
    diff: &Diff,
    paths: &BTreeSet<&RelPath>,
) -> Result<HashMap<RelPath, RelPath>> {
    let paths_of = |kind| {
        let of_kind = diff.files().iter().filter(|file| file.kind == kind);
        BTreeSet::from_iter(of_kind.map(|file| &file.path))
    };
    let (added, deleted) = (paths_of(ChangeKind::Added), paths_of(ChangeKind::Deleted));
    if added.is_empty() {
        return Ok(HashMap::new());
    }
    let deleted = Vec::from_iter(deleted.intersection(paths).copied());
    let mut renamed = later_names(sources, &stretch.from, &stretch.onto, &deleted)?;
    renamed.retain(|_, name| added.contains(&*name));
    Ok(renamed)
}

/// Makes `base` the snapshot's commit, without changing what any of its files holds.
fn change_base(sources: &Sources, snapshot: &mut Snapshot, base: &CommitId) -> Result<()> {
    if let Some(old_base) = snapshot.base.clone() {
        let differing = sources.changed_paths(&old_base, Some(base))?;
        let paths = differing.paths.iter().map(|file| &file.path);
        keep_files(sources, snapshot, paths.collect())?;
    }
    snapshot.base = Some(base.clone());
    Ok(())
}

/// Gives the snapshot its own copy of each path, so that a new base does not change it.
fn keep_files(sources: &Sources, snapshot: &mut Snapshot, mut paths: Vec<&RelPath>) -> Result<()> {
    paths.retain(|path| !snapshot.files.contains_key(path));
    for (path, content) in paths.iter().zip(snapshot.contents(sources, &paths)?) {
        snapshot.set(path, content.as_ref());
    }
    Ok(())
}

/// One file, given as ours, the older one, theirs and the work tree's. `None` is no file.
fn merged(
    [ours, older, theirs, now]: [Option<&Content>; 4],
    conflicts: Conflicts,
) -> Option<Content> {
    if is_same(older, theirs) {
        return ours.cloned();
    }
    if is_same(older, ours) || is_same(ours, theirs) {
        return theirs.cloned();
    }
    // A change of mode is no conflict with a change of bytes.
    if let (Some(ours), Some(older), Some(theirs)) = (ours, older, theirs)
        && ours.mode != theirs.mode
        && [ours, older, theirs].iter().all(|it| it.mode.is_file())
    {
        let mode = if ours.mode == older.mode {
            theirs.mode
        } else {
            ours.mode
        };
        let sides = [Some(ours), Some(older), Some(theirs), now].map(|it| Some(it?.in_mode(mode)));
        return merged(sides.each_ref().map(Option::as_ref), conflicts);
    }
    // Where a side wins whole, it is the one that the work tree did not go with.
    let whole = match conflicts {
        Conflicts::TakeUpstream => theirs,
        Conflicts::ShowResolution if ours.is_some() != theirs.is_some() => {
            ours.or(theirs).filter(|_| now.is_none())
        }
        Conflicts::ShowResolution if is_same(now, ours) => theirs,
        Conflicts::ShowResolution => ours,
    };
    let Some([our_text, older_text, their_text]) = texts([ours, older, theirs]) else {
        return whole.cloned();
    };
    let merge = Merge::new(&our_text, &older_text, &their_text);
    let text = match conflicts {
        Conflicts::TakeUpstream if ours.and(theirs).is_none() => return theirs.cloned(),
        Conflicts::TakeUpstream => merge.taking_theirs(),
        // Of a file that one side lacks, only the lines that the other added are left. The rest
        // would count as read if the file came back under another name.
        Conflicts::ShowResolution => {
            merge.differing_from(&now.and_then(|now| now.text().ok()).unwrap_or_default())
        }
    };
    let we_changed_the_mode = |ours: &&Content| older.is_none_or(|older| older.mode != ours.mode);
    if text.is_empty() && ours.and(theirs).is_none() {
        return None;
    }
    let mode = ours.filter(we_changed_the_mode).or(theirs).or(ours)?.mode;
    Some(Content::new(mode, text))
}

/// A file that is not there has an empty text. `None` if any is not text.
pub(super) fn texts<const N: usize>(sides: [Option<&Content>; N]) -> Option<[Text; N]> {
    let text_of = |side: Option<&Content>| side.map_or(Ok(Text::default()), Content::text).ok();
    let texts: Vec<_> = sides.into_iter().map(text_of).collect::<Option<_>>()?;
    texts.try_into().ok()
}

pub(super) fn is_same(one: Option<&Content>, other: Option<&Content>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => one.is_same(other),
        _ => one.is_none() && other.is_none(),
    }
}
