//! An agent that goes to another work tree in the middle of a turn, as it may to isolate its work.

use anyhow::Result;

use super::record;
use crate::compare::Snapshot;
use crate::model::{Agent, Ending};
use crate::review::context::Context;
use crate::store::TurnRecord;
use crate::workspace::Workspace;

/// Ends the agent's running turn where it began, and carries it on in this work tree.
///
/// No checkpoint was taken here, so the turn is measured from a commit: the one that it began on
/// if this work tree has that, and otherwise the one that is checked out.
pub fn follow(context: &Context, agent: &Agent) -> Result<()> {
    let (Some(store), Some(vcs)) = (context.store()?, context.workspace.vcs()) else {
        return Ok(());
    };
    let left_turn = || {
        let mut turns = store.turns_anywhere()?.into_iter();
        let last = turns.rfind(|turn| turn.agent.as_ref() == Some(agent));
        anyhow::Ok(last.filter(|turn| turn.end.is_none() && turn.worktree != vcs.worktree()))
    };
    let Some(left) = left_turn()? else {
        return Ok(());
    };
    let head = vcs.checkout()?.commit;
    let (began_on, _upstream) = store.snapshot_commits(left.checkpoint)?;
    let start = match (began_on, head) {
        (Some(then), Some(head)) if vcs.is_ancestor(&then, &head)? => Some(then),
        (_, head) => head,
    };
    // The turn starts here before it ends there, so a second hook finds it in one of the two.
    store.write(|writer| {
        // Read again, now that no other hook can write.
        let Some(left) = left_turn()? else {
            return Ok(());
        };
        let (id, words) = (writer.next_turn_number()?, store.turn_words(left.id)?);
        writer.save_turn(&TurnRecord {
            id,
            worktree: vcs.worktree(),
            checkpoint: Snapshot::of(start).save(writer)?,
            ..left
        })?;
        writer.add_turn_words(id, &words)
    })?;

    for root in vcs.worktrees()? {
        let there = Context::new(Workspace::holding(&root, &root)?, context.caller.clone());
        if there.workspace.worktree() == left.worktree {
            record::end(&there, agent, Ending::Stopped)?;
        }
    }
    Ok(())
}
