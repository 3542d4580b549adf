//! Carrying a snapshot over to a newer commit, so that upstream's work is no change since it.

use anyhow::Result;

use super::diff::Diff;
use super::merge::Merge;
use super::revision::Revision;
use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::model::{self, ChangeKind, CommitId, Content, RelPath, Text};

/// What a snapshot gets where upstream changed the same lines as it did.
#[derive(Clone, Copy)]
pub enum Conflicts {
    /// A side that differs from the work tree, so that the resolution shows as a change.
    ShowResolution,
    TakeUpstream,
}

/// `snapshot`, with what changed from the commit `from` to the commit `onto` merged in.
pub fn rebase(
    sources: &Sources,
    mut snapshot: Snapshot,
    from: &CommitId,
    onto: &CommitId,
    conflicts: Conflicts,
) -> Result<Snapshot> {
    if from == onto {
        return Ok(snapshot);
    }
    change_base(sources, &mut snapshot, from)?;
    snapshot.base = Some(onto.clone());
    let upstream = sources.changed_paths(from, Some(onto))?;

    // The name in `from` and the name in `onto` of each file that both sides changed.
    let mut names = Vec::new();
    let mut may_have_renames = false;
    for changed in &upstream.paths {
        if snapshot.files.contains_key(&changed.path) {
            names.push((changed.path.clone(), changed.path.clone()));
            may_have_renames |= changed.is_in_new == Some(false);
        }
    }
    let from = Revision::Commit(from.clone());
    let onto = Revision::Commit(onto.clone());
    if may_have_renames {
        let upstream = Diff::new(sources, from.clone(), onto.clone())?;
        follow_renames(&upstream, &mut snapshot, &mut names);
    }

    let paths: Vec<_> = names.iter().map(|(_, new_name)| new_name).collect();
    for batch in model::batches(&names, sources.likely_sizes(onto.commit(), &paths)) {
        let (old_names, new_names): (Vec<_>, Vec<_>) = batch.iter().map(|(a, b)| (a, b)).unzip();
        let ours = snapshot.contents(sources, &new_names)?;
        let older = from.contents(sources, &old_names)?;
        let theirs = onto.contents(sources, &new_names)?;
        let now = sources.in_work_tree(&new_names)?;
        for (index, path) in new_names.iter().enumerate() {
            let sides = [&ours, &older, &theirs, &now].map(|all| all[index].as_ref());
            match (merged(sides, conflicts), conflicts) {
                (Some(content), _) => snapshot.set(path, Some(&content)),
                (None, Conflicts::TakeUpstream) => _ = snapshot.files.remove(path),
                (None, Conflicts::ShowResolution) => {}
            }
        }
    }
    Ok(snapshot)
}

/// Moves each file that upstream renamed to its new name, both in the snapshot and in `names`.
fn follow_renames(upstream: &Diff, snapshot: &mut Snapshot, names: &mut [(RelPath, RelPath)]) {
    for (old_name, new_name) in names {
        if let Some(file) = upstream.file(old_name)
            && file.kind == ChangeKind::Renamed
            && !snapshot.files.contains_key(&file.path)
            && let Some(own) = snapshot.files.remove(old_name)
        {
            *new_name = file.path.clone();
            snapshot.files.insert(file.path.clone(), own);
        }
    }
}

/// Makes `base` the snapshot's commit, without changing what any of its files holds.
fn change_base(sources: &Sources, snapshot: &mut Snapshot, base: &CommitId) -> Result<()> {
    if let Some(old_base) = snapshot.base.clone() {
        let differing = sources.changed_paths(&old_base, Some(base))?;
        let mut paths: Vec<_> = differing.paths.iter().map(|file| &file.path).collect();
        paths.retain(|path| !snapshot.files.contains_key(path));
        for (path, content) in paths.iter().zip(snapshot.contents(sources, &paths)?) {
            snapshot.set(path, content.as_ref());
        }
    }
    snapshot.base = Some(base.clone());
    Ok(())
}

/// One file, given as ours, the older one, theirs and the work tree's. `None` where ours or theirs
/// is deleted or is not text, so that there are no lines to merge.
fn merged(
    [ours, older, theirs, now]: [Option<&Content>; 4],
    conflicts: Conflicts,
) -> Option<Content> {
    let (ours, theirs) = (ours?, theirs?);
    if older.is_some_and(|older| older.is_same(ours)) {
        return Some(theirs.clone());
    }
    let text_or_empty = |side: Option<&Content>| side.map_or(Ok(Text::default()), Content::text);
    let older_text = text_or_empty(older).ok()?;
    let (our_text, their_text) = (ours.text().ok()?, theirs.text().ok()?);
    let merge = Merge::new(&our_text, &older_text, &their_text);
    let text = match conflicts {
        Conflicts::ShowResolution => merge.differing_from(&text_or_empty(now).unwrap_or_default()),
        Conflicts::TakeUpstream => merge.taking_theirs(),
    };
    let we_kept_the_mode = older.is_some_and(|older| older.mode == ours.mode);
    let mode = if we_kept_the_mode {
        theirs.mode
    } else {
        ours.mode
    };
    Some(Content::new(mode, text))
}
