//! `inbox`: every work tree of the repository, and whose turn it is there.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::comments::annotations;
use crate::comments::markers::{documents_with_markers, remarks};
use crate::compare::{Diff, Revision};
use crate::model::{self, Comment, Party, RelPath, ReviewId, Verdict};
use crate::reading::line_counts;
use crate::review::context::{Caller, Context};
use crate::review::current::{self, Review};
use crate::review::last_round;
use crate::review::request::{Allowed, Request};
use crate::runs::{self, Runs};
use crate::store::Store;
use crate::summary::FileState;
use crate::turns::{self, holds};
use crate::verify::stops;
use crate::workspace::{Eligible, Skipped, Workspace};

/// One work tree. Its fields are the public JSON of `inbox`.
#[derive(Default, Serialize)]
pub struct InboxEntry {
    #[serde(serialize_with = "lossy")]
    pub worktree: PathBuf,
    pub branch: Option<String>,
    /// `None` until it has feedback.
    pub review: Option<ReviewId>,
    pub waiting_on: Option<Party>,
    /// How many lines are unread.
    pub unread: usize,
    /// The answers that await the reviewer's decision.
    pub answered: usize,
    pub unresolved: usize,
    /// How many files are unread. An image counts too, although it has no lines.
    pub unread_files: usize,
    /// An agent's hook waits for a verdict.
    pub held: bool,
    /// An agent is in the middle of a turn.
    pub running: bool,
    #[serde(flatten)]
    pub runs: Runs,
    pub last_activity: Option<String>,
    /// The request was made in this work tree.
    pub current: bool,
    /// Why the work tree could not be read, if it could not. The counts then mean nothing.
    pub note: Option<String>,
}

/// The work trees that wait on the reviewer come first, and among equals the most recently active.
pub struct ListWorkTrees;

impl Request for ListWorkTrees {
    const NAME: &'static str = "inbox";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Vec<InboxEntry>;

    fn answer(self, context: &Context) -> Result<Vec<InboxEntry>> {
        let vcs = context.require_vcs("there are no work trees")?;
        let caller = Caller {
            review: None,
            ..context.caller.clone()
        };
        let eligible = &context.workspace.eligible;
        let read = |root: &PathBuf| {
            let entry =
                read_worktree(root, caller.clone(), eligible.clone()).unwrap_or_else(|error| {
                    InboxEntry {
                        note: Some(format!("{error:#}")),
                        ..InboxEntry::default()
                    }
                });
            InboxEntry {
                worktree: root.clone(),
                current: root == vcs.root(),
                ..entry
            }
        };
        let mut entries: Vec<_> = vcs.worktrees()?.par_iter().map(read).collect();
        entries.sort_by_cached_key(|entry| (entry.rank(), Reverse(entry.last_activity.clone())));
        Ok(entries)
    }
}

fn read_worktree(root: &Path, caller: Caller, eligible: Arc<Eligible>) -> Result<InboxEntry> {
    let mut workspace = Workspace::holding(root, root)?;
    workspace.eligible = eligible;
    let context = Context::new(workspace, caller);
    let review = current::open(&context)?;
    let files = line_counts::file_states(&review)?;
    let changed = changed_since_accept(&review)?;
    let documents = documents_with_markers(&context, changed, &mut Skipped::default());
    // Either the reviewer has yet to submit such a marker, or an agent wrote it.
    let has_new_markers = !remarks::presumed(&review, &documents)?.is_empty();
    let mut comments = annotations::placed(&review)?.annotations;
    comments.extend(documents.into_iter().flat_map(|it| it.comments));
    let answers = stops::answers(&review, comments.iter())?;
    let (held, running) = agents_in(&context)?;

    let unread = files.iter().filter(|file| !file.reviewed);
    let unread_lines = unread.clone().flat_map(|file| file.lines);
    let mut entry = InboxEntry {
        branch: review.repository()?.and_then(|(_, it)| it.branch.clone()),
        review: review.record.as_ref().map(|record| record.id),
        unread: unread_lines.map(|lines| lines.unread).sum(),
        unread_files: unread.count(),
        answered: answers.len(),
        unresolved: comments.iter().filter(|it| it.is_unresolved()).count(),
        held,
        running,
        runs: runs::of_work(&review, &Revision::WorkTree)?,
        last_activity: last_activity(&review, &files, &comments)?,
        ..InboxEntry::default()
    };
    let is_unanswered =
        |comment: &Comment| comment.is_unresolved() && answers.iter().all(|it| it.id != comment.id);
    let author_owes = comments.iter().any(is_unanswered) && is_verdict_pending(&review)?;
    entry.waiting_on = entry.whose_turn(author_owes, has_new_markers);
    Ok(entry)
}

impl InboxEntry {
    fn whose_turn(&self, author_owes_answers: bool, has_new_markers: bool) -> Option<Party> {
        if self.held {
            Some(Party::Reviewer)
        } else if self.running || author_owes_answers {
            Some(Party::Author)
        } else if self.answered > 0 || self.unread_files > 0 || has_new_markers {
            Some(Party::Reviewer)
        } else {
            None
        }
    }

    fn rank(&self) -> u8 {
        match self.waiting_on {
            Some(Party::Reviewer) if self.held => 0,
            Some(Party::Reviewer) => 1,
            None if self.note.is_some() => 2,
            Some(Party::Author) => 3,
            None => 4,
        }
    }
}

/// The changed files, less those that are as they were accepted, whose markers wait on nobody.
fn changed_since_accept<'r>(review: &'r Review) -> Result<Vec<&'r RelPath>> {
    let mut paths = Vec::from_iter(review.changeset()?.files().iter().map(|file| &file.path));
    if let Some(accepted) = review.earlier.last().or(review.carried.as_ref())
        && let Some(snapshot) = review
            .sources
            .store()?
            .round_snapshot(accepted.id, accepted.rounds)?
    {
        let then = Revision::Snapshot(last_round::load_with_upstream(review, snapshot)?);
        let since = Diff::new(&review.sources, then, Revision::WorkTree)?;
        paths.retain(|path| since.file(path).is_some());
    }
    Ok(paths)
}

/// Whether a hook waits there, and whether a turn is running.
fn agents_in(context: &Context) -> Result<(bool, bool)> {
    let Some(store) = context.store()? else {
        return Ok((false, false));
    };
    let worktree = context.workspace.worktree();
    let is_held = holds::live(store)?.iter().any(|it| it.worktree == worktree);
    let is_running = turns::list(context)?.iter().any(|it| it.is_running);
    Ok((is_held, is_running))
}

/// Whether the last verdict asked for changes, and no agent's turn has ended since.
fn is_verdict_pending(review: &Review) -> Result<bool> {
    let rounds = review.stored(Store::rounds)?;
    let Some(round) = rounds.last().filter(|it| it.verdict != Verdict::Accept) else {
        return Ok(false);
    };
    let worktree = review.context.workspace.worktree();
    let turns = review.sources.store()?.turns(&worktree)?;
    let of_agents = turns.iter().filter(|turn| turn.agent.is_some());
    // Times are in whole seconds. Within one, a turn that the verdict answered came first.
    let has_ended_since = of_agents.flat_map(|turn| &turn.end).any(|end| {
        end.at > round.submitted_at || (end.at == round.submitted_at && !end.is_answered)
    });
    Ok(!has_ended_since)
}

/// The latest edit, comment, reply, verdict, or start or end of a turn.
fn last_activity(
    review: &Review,
    files: &[FileState],
    comments: &[Comment],
) -> Result<Option<String>> {
    let workspace = &review.context.workspace;
    let edits = files.iter().flat_map(|it| workspace.touched_at(&it.path));
    let mut times = Vec::from_iter(edits.max().map(model::timestamp));
    for comment in comments {
        times.extend(comment.created_at.clone());
        times.extend(comment.replies.iter().flat_map(|it| it.created_at.clone()));
    }
    let last_round = review.stored(Store::rounds)?.pop();
    times.extend(last_round.map(|round| round.submitted_at));
    times.extend(review.earlier.last().and_then(|it| it.closed_at.clone()));
    if let Some(store) = review.context.store()? {
        for turn in store.turns(&workspace.worktree())? {
            times.push(turn.end.map_or(turn.started_at, |end| end.at));
        }
    }
    Ok(times.into_iter().max())
}

fn lossy<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}
