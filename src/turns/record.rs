//! Starting and ending turns. Both take a snapshot of the work tree, and neither writes to git.

use std::collections::BTreeSet;

use anyhow::Result;

use super::changes::differ;
use super::holds;
use super::uncommitted::Uncommitted;
use crate::comments::markers::{after_turn, remarks};
use crate::compare::{ChangedFile, Diff, Sources};
use crate::model::{self, Agent, Ending, SnapshotId};
use crate::review::context::Context;
use crate::review::{left_work, writing};
use crate::store::{Subject, TurnEnd, TurnRecord, Writer};
use crate::summary;

/// A work tree keeps this many turns.
const MAX_TURNS: usize = 50;

pub struct NewTurn<'a> {
    /// `None` for a checkpoint that is taken by hand.
    pub agent: Option<&'a Agent>,
    /// Its first line becomes the label.
    pub prompt: &'a str,
}

/// A write to the store, with the work tree as it is now.
struct Recording<'a> {
    context: &'a Context,
    writer: &'a Writer<'a>,
    sources: Sources<'a>,
    worktree: String,
    now: SnapshotId,
    /// What the snapshot left out.
    note: Option<String>,
}

/// Takes a checkpoint, which also ends the agent's last turn and one that was begun by hand.
/// Returns a note for the user if the checkpoint left anything out.
pub fn start(context: &Context, new: &NewTurn) -> Result<Option<String>> {
    let label = summary::first_line(new.prompt);
    record(context, |recording| {
        let writer = recording.writer;
        let mut open = writer.turns(&recording.worktree)?;
        open.retain(|turn| turn.end.is_none());
        for turn in open {
            let is_own = turn.agent.as_ref() == new.agent;
            if is_own && turn.label == label && !recording.differs_from(turn.checkpoint) {
                // A hook that is set up twice hears of each prompt twice.
                writer.remove_turn(turn.id)?;
            } else if is_own || turn.agent.is_none() {
                recording.end(turn, Ending::Superseded)?;
            }
        }
        if let Some(agent) = new.agent {
            holds::drop_earlier(writer, agent, |_| true)?;
        }
        writer.save_turn(&TurnRecord {
            id: writer.next_turn_number()?,
            worktree: recording.worktree.clone(),
            agent: new.agent.cloned(),
            label,
            started_at: model::now(),
            checkpoint: recording.now,
            end: None,
        })?;
        recording.drop_old_turns()?;
        Ok(recording.note.clone())
    })
}

/// Ends the agent's last turn, if it has one here. One that had ended is made longer, since an
/// agent can go on with no prompt: another hook may tell it to, or a background job wake it.
pub fn end(context: &Context, agent: &Agent, ending: Ending) -> Result<Option<TurnRecord>> {
    let Some(turn) = last_of(context, agent)? else {
        return Ok(None);
    };
    // After a turn's first end, the reviewer may have been the one to delete a marker.
    if turn.end.is_none() {
        after_turn::keep_erased_words(context, turn.checkpoint);
    }
    remarks::record_after_turn(context);
    record(context, |recording| {
        // Read again, now that no other hook can write.
        let last = last_of(context, agent)?;
        last.map(|turn| recording.end(turn, ending)).transpose()
    })
}

pub fn last_of(context: &Context, agent: &Agent) -> Result<Option<TurnRecord>> {
    let Some(store) = context.store()? else {
        return Ok(None);
    };
    let mut turns = store.turns(&context.workspace.worktree())?.into_iter();
    Ok(turns.rfind(|turn| turn.agent.as_ref() == Some(agent)))
}

fn record<T>(context: &Context, change: impl FnOnce(&Recording) -> Result<T>) -> Result<T> {
    let uncommitted = Uncommitted::list(context, "there are no checkpoints")?;
    let store = context.store_for_writing()?;
    store.write(|writer| {
        let sources = Sources::new(&context.workspace, Some(store));
        let worktree = uncommitted.checkout.worktree.clone();
        let newly_ignored = newly_ignored(&sources, &worktree, &uncommitted.diff)?;
        let (now, note) = uncommitted.save(writer, &newly_ignored)?;
        let recording = Recording {
            now,
            context,
            writer,
            sources,
            worktree,
            note,
        };
        for turn in writer.turns(&recording.worktree)? {
            if turn.is_overdue() {
                recording.end(turn, Ending::Expired)?;
            }
        }
        change(&recording)
    })
}

/// The files of a running turn's checkpoint that git no longer lists, although they are there.
/// Left out of the turn's end, a file that is now ignored would look deleted.
fn newly_ignored(sources: &Sources, worktree: &str, listed: &Diff) -> Result<Vec<ChangedFile>> {
    let store = sources.store()?;
    let mut paths = BTreeSet::new();
    for turn in store.turns(worktree)?.iter().filter(|it| it.end.is_none()) {
        let files = store.snapshot(turn.checkpoint)?.files;
        paths.extend(files.into_iter().map(|file| file.path));
    }
    paths.retain(|path| listed.file(path).is_none() && sources.workspace.has_file(path));
    Ok(paths.iter().map(ChangedFile::modified).collect())
}

impl Recording<'_> {
    fn end(&self, mut turn: TurnRecord, ending: Ending) -> Result<TurnRecord> {
        let is_still_answered = |end: TurnEnd| end.is_answered && !self.differs_from(end.snapshot);
        let is_answered = turn.end.take().is_some_and(is_still_answered);
        let has_changes = self.differs_from(turn.checkpoint);
        // After a checkpoint that was taken by hand, only a commit could hide the changes.
        let head_at = |id| anyhow::Ok(self.writer.snapshot_commits(id)?.0);
        let needs_review = turn.agent.is_some() || head_at(turn.checkpoint)? != head_at(self.now)?;
        if has_changes && !is_answered && needs_review {
            // A review that is stored while the turn is under way keeps the base from before it.
            self.writer.save_turn(&turn)?;
            writing::write_with(self.context, self.writer, |_| Ok(()))?;
        }
        if turn.agent.is_some() {
            left_work::put_under_review(self.context, self.writer, &turn.started_at)?;
        }
        turn.end = Some(TurnEnd {
            number: self.writer.next_turn_number()?,
            at: model::now(),
            ending,
            snapshot: self.now,
            has_changes,
            is_answered,
        });
        self.writer.save_turn(&turn)?;
        Ok(turn)
    }

    fn differs_from(&self, snapshot: SnapshotId) -> bool {
        differ(&self.sources, snapshot, self.now)
    }

    /// A long talk that changes nothing does not push out the last turn that did.
    fn drop_old_turns(&self) -> Result<()> {
        let turns = self.writer.turns(&self.worktree)?;
        let has_changes = |turn: &&TurnRecord| turn.end.as_ref().is_some_and(|end| end.has_changes);
        let last_with_changes = turns.iter().rfind(has_changes).map(|turn| turn.id);
        let held = holds::live(self.writer)?;
        let may_go = |turn: &&TurnRecord| {
            let is_held = held.iter().any(|it| it.subject == Subject::Turn(turn.id));
            turn.end.is_some() && !is_held && Some(turn.id) != last_with_changes
        };
        let surplus = turns.len().saturating_sub(MAX_TURNS);
        for turn in turns.iter().filter(may_go).take(surplus) {
            self.writer.remove_turn(turn.id)?;
        }
        Ok(())
    }
}
