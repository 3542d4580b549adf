//! What a turn changed.

use std::cmp::Reverse;

use anyhow::{Context as _, Result, ensure};

use super::overlap;
use crate::compare::{Diff, Revision, Snapshot, Sources};
use crate::model::{Ending, Error, SnapshotId, TurnId};
use crate::review::context::Context;
use crate::store::TurnRecord;

/// From a turn's checkpoint to `until`, else to its end, else to the work tree. With no id it is
/// the latest turn that changed anything.
pub fn diff(context: &Context, id: Option<TurnId>, until: Option<Revision>) -> Result<Diff<'_>> {
    let store = context.store()?.ok_or(Error::NoTurn)?;
    let sources = Sources::new(&context.workspace, Some(store));
    let turns = store.turns(&context.workspace.worktree())?;
    let turn = choose(&sources, &turns, id)?;
    let mut diff = diff_of(&sources, turn, until)?;
    for note in notes_on(turn, &turns) {
        diff.add_note(note);
    }
    Ok(diff)
}

/// The turn that [`diff`] compares.
pub fn chosen(context: &Context, id: Option<TurnId>) -> Result<TurnRecord> {
    let store = context.store()?.ok_or(Error::NoTurn)?;
    let sources = Sources::new(&context.workspace, Some(store));
    choose(&sources, &store.turns(&context.workspace.worktree())?, id).cloned()
}

fn choose<'t>(
    sources: &Sources,
    turns: &'t [TurnRecord],
    id: Option<TurnId>,
) -> Result<&'t TurnRecord> {
    let Some(id) = id else {
        return latest_with_changes(sources, turns);
    };
    let named = turns.iter().find(|turn| turn.id == id);
    named.with_context(|| format!("this work tree has no turn {id}"))
}

/// Whether any file differs between two snapshots. True if they cannot be compared.
pub fn differ(sources: &Sources, one: SnapshotId, other: SnapshotId) -> bool {
    let compare = || Diff::new(sources, load(sources, one)?, load(sources, other)?);
    one != other && !compare().is_ok_and(|diff| diff.files().is_empty())
}

/// The latest turn that changed anything, else the latest of all.
fn latest_with_changes<'t>(sources: &Sources, turns: &'t [TurnRecord]) -> Result<&'t TurnRecord> {
    let mut turns = Vec::from_iter(turns);
    // Of turns that overlap, the one that stopped last is the one that was just announced.
    turns.sort_by_key(|turn| match &turn.end {
        Some(end) if end.ending == Ending::Stopped => Reverse(end.number),
        _ => Reverse(turn.id),
    });
    for turn in &turns {
        let has_changes = match &turn.end {
            Some(end) => end.has_changes,
            None => !diff_of(sources, turn, None)?.files().is_empty(),
        };
        if has_changes {
            return Ok(turn);
        }
    }
    Ok(turns.first().ok_or(Error::NoTurn)?)
}

fn diff_of<'a>(
    sources: &Sources<'a>,
    turn: &TurnRecord,
    until: Option<Revision>,
) -> Result<Diff<'a>> {
    let to = match (until, &turn.end) {
        (Some(until), _) => until,
        (None, Some(end)) => load(sources, end.snapshot)?,
        (None, None) => Revision::WorkTree,
    };
    Diff::new(sources, load(sources, turn.checkpoint)?, to)
}

fn load(sources: &Sources, id: SnapshotId) -> Result<Revision> {
    let snapshot = Snapshot::load(sources, id)?;
    if let (Some(vcs), Some(commit)) = (sources.workspace.vcs(), &snapshot.base) {
        ensure!(
            vcs.has_commit(commit)?,
            "this turn was taken on the commit {}, which no longer exists",
            commit.short()
        );
    }
    Ok(Revision::Snapshot(snapshot))
}

/// Why the diff may hold more than this agent's work.
fn notes_on(turn: &TurnRecord, all: &[TurnRecord]) -> Vec<String> {
    let mut others = Vec::new();
    for other in all.iter().filter(|other| overlap(turn, other)) {
        others.extend(other.agent.as_ref().map(ToString::to_string));
    }
    others.sort();
    others.dedup();

    let mut notes = Vec::new();
    if !others.is_empty() {
        let others = others.join(", ");
        notes.push(format!(
            "this turn overlaps with {others}, whose edits may show in it"
        ));
    }
    let ending = turn.end.as_ref().map(|end| end.ending);
    let is_end_unknown = matches!(ending, Some(Ending::Superseded | Ending::Expired));
    if turn.agent.is_some() && (is_end_unknown || turn.is_overdue()) {
        notes.push("this turn's agent never said that it stopped, so later edits may show".into());
    }
    notes
}
