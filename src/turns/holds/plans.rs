//! Storing the versions of a plan, and gathering what the reviewer said about one.

use std::fs;

use anyhow::{Context as _, Result, ensure};

use super::live;
use crate::comments::annotations;
use crate::comments::markers::Document;
use crate::compare::FileDiff;
use crate::model::{self, Agent, Comment, Content, Mode, PlanId, Status, Verdict, sort_by_place};
use crate::review::context::Context;
use crate::review::current;
use crate::store::{PlanRecord, Subject, Writer};
use crate::summary::{self, PlanFeedback};
use crate::workspace::{PlanCopy, Workspace};

/// A repository keeps this many versions of plans.
const MAX_PLANS: usize = 50;

const MAX_PLAN_BYTES: usize = 1 << 20;

/// Stores a plan as the next version of the agent's last, unless that one was accepted.
pub fn store(context: &Context, agent: &Agent, text: &str) -> Result<PlanId> {
    ensure!(
        text.len() <= MAX_PLAN_BYTES,
        "the plan is over the limit of {} MiB",
        MAX_PLAN_BYTES >> 20
    );
    let worktree = context.workspace.worktree();
    context.store_for_writing()?.write(|writer| {
        let copy_of = |id| PlanCopy::new(writer.folder(), id);
        let last = writer.last_plan(&worktree, &agent.session)?;
        // A plan that comes again after a time-out keeps the comments that it has.
        if let Some((id, last)) = &last
            && last.verdict.is_none()
            && last.text == text
            && copy_of(*id).file().exists()
        {
            return Ok(*id);
        }
        let earlier = last.map(|(_, last)| last);
        let earlier = earlier.filter(|last| last.verdict != Some(Verdict::Accept));
        let id = writer.add_plan(&PlanRecord {
            worktree,
            session: agent.session.clone(),
            version: earlier.as_ref().map_or(1, |earlier| earlier.version + 1),
            text: text.into(),
            earlier_text: earlier.map(|earlier| earlier.text),
            created_at: model::now(),
            verdict: None,
        })?;
        copy_of(id).create(text)?;
        for (old, _) in writer.plan_times()?.into_iter().skip(MAX_PLANS) {
            remove_unless_held(writer, old)?;
        }
        Ok(id)
    })
}

/// Returns whether it was removed.
pub fn remove_unless_held(writer: &Writer, id: PlanId) -> Result<bool> {
    let holds = live(writer)?;
    if holds.iter().any(|hold| hold.subject == Subject::Plan(id)) {
        return Ok(false);
    }
    writer.remove_plan(id)?;
    PlanCopy::new(writer.folder(), id).remove();
    Ok(true)
}

/// The markers, annotations and edits in a plan's copy, as it is on disk.
pub fn feedback(context: &Context, id: PlanId) -> Result<PlanFeedback> {
    let gone = "the plan is no longer stored";
    let store = context.repository_store()?.context(gone)?;
    let plan = store.plan(id)?.context(gone)?;
    let root = PlanCopy::new(store.folder(), id).root();
    let workspace = Workspace::holding(&root, &root)?;
    ensure!(workspace.plan().is_some(), gone);
    let copy = Context::new(workspace, context.caller.clone());

    let path = PlanCopy::path();
    let document = Document::open(&copy.workspace, &path)?;
    let stored = annotations::placed(&current::open(&copy)?)?;
    let mut comments: Vec<Comment> = [document.comments.clone(), stored.annotations].concat();
    comments.retain(|comment| comment.status != Status::Resolved);
    sort_by_place(&mut comments);
    let written = Content::new(Mode::File, plan.text.into_bytes());
    let edited = Content::new(Mode::File, document.stored.clone());
    Ok(PlanFeedback {
        comments,
        scores: stored.scores.into_iter().chain(document.scores()).collect(),
        edits: FileDiff::ignoring_markers(&path, Some(written), Some(edited)),
    })
}

/// What the agent is told of a plan that was turned down. If that is over `max_bytes`, it gets the
/// beginning, and the name of a file that has it all.
pub fn instruction(
    context: &Context,
    id: PlanId,
    verdict: Verdict,
    message: Option<&str>,
    max_bytes: usize,
) -> Result<String> {
    let whole = summary::plan_prompt(&feedback(context, id)?, verdict, message);
    if whole.len() <= max_bytes {
        return Ok(whole);
    }
    let file = PlanCopy::new(context.workspace.store_folder(), id).feedback_file();
    fs::write(&file, &whole).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(summary::plan_prompt_within(&whole, &file, max_bytes))
}
