//! Each command's latest run, against the text under review, in plain words.

use std::cell::OnceCell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::checks;
use crate::compare::{Diff, Revision, Snapshot};
use crate::model::{self, Actor, CommitId, RelPath, SnapshotId};
use crate::reading::order::is_docs_or_data;
use crate::review::current::Review;
use crate::store::{RunRecord, Store};
use crate::summary::{counted, cut, one_line};
use crate::turns;

/// More changed files than this are only counted.
const MAX_NAMED_FILES: usize = 3;
/// A view with little room has this many phrases.
const MAX_PHRASES: usize = 3;
/// A phrase has this much of a command.
const MAX_PHRASE_COMMAND_CHARS: usize = 40;
/// A shell's status for a program that it cannot find.
const NOT_FOUND: i32 = 127;

#[derive(Default, Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Runs {
    /// Each command's latest run, newest first.
    pub runs: Vec<Run>,
    /// Set if hooks saw an agent change code, and there is no run.
    pub no_run: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Run {
    pub command: String,
    /// Where it ran, if not at the top of the work tree.
    pub folder: Option<RelPath>,
    /// An agent's name, or `reviewer`.
    pub by: String,
    pub started_at: String,
    /// Null where it is not known, as after a pipe.
    pub status: Option<i32>,
    pub changed_since: Vec<RelPath>,
    pub outcome: RunOutcome,
    /// The outcome in words.
    pub text: String,
    /// Its last lines.
    pub output: String,
    #[serde(skip)]
    snapshot: SnapshotId,
}

/// A command and its outcome on one line, for a view that has little room.
#[derive(Serialize, JsonSchema)]
pub struct RunPhrase {
    pub outcome: RunOutcome,
    pub text: String,
}

model::words! {
    RunOutcome in "lowercase" {
        Failed,
        Passed,
        /// It passed on another text, or a later run has answered its failure.
        Outdated,
        Unknown,
    }
}

/// The runs of the work under review, each compared with `text`.
pub fn of_work(review: &Review, text: &Revision) -> Result<Runs> {
    let Some(store) = review.context.store()? else {
        return Ok(Runs::default());
    };
    let work = Work {
        review,
        store,
        commits: OnceCell::new(),
    };
    let mut changes = HashMap::new();
    let mut runs: Vec<Run> = Vec::new();
    for record in store.runs(&review.context.workspace.worktree())? {
        let is_same_command = |it: &Run| it.command == record.command && it.folder == record.folder;
        if runs.iter().any(is_same_command) {
            continue;
        }
        let changed = match changes.entry(record.snapshot) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(changed_since(review, record.snapshot, text)?),
        };
        if let Some(changed) = changed
            && (changed.is_empty()
                || work.includes(&record.started_at, &record.branch, record.snapshot)?)
        {
            let mut run = Run::new(review, record, changed.clone(), text);
            if run.outcome == RunOutcome::Failed && runs.iter().any(|later| later.supersedes(&run))
            {
                run.outcome = RunOutcome::Outdated;
                run.text += ", and a later run passed";
            }
            runs.push(run);
        }
    }
    let unchecked_author = match runs.is_empty() {
        true => work.agent_that_changed_code()?,
        false => None,
    };
    let say = |agent| format!("{agent} changed code, and no test, lint or build was seen to run");
    Ok(Runs {
        runs,
        no_run: unchecked_author.map(say),
    })
}

/// `None` if the snapshot's commit no longer exists, so that its text is not known.
fn changed_since(review: &Review, id: SnapshotId, text: &Revision) -> Result<Option<Vec<RelPath>>> {
    let snapshot = Snapshot::load(&review.sources, id)?;
    if let (Some(vcs), Some(commit)) = (review.context.workspace.vcs(), &snapshot.base)
        && !vcs.has_commit(commit)?
    {
        return Ok(None);
    }
    let diff = Diff::new(&review.sources, Revision::Snapshot(snapshot), text.clone())?;
    let diff = diff.ignoring_markers()?;
    Ok(Some(
        diff.files().iter().map(|it| it.path.clone()).collect(),
    ))
}

/// Tells the work under review from whatever else was done in its work tree.
struct Work<'r, 'a> {
    review: &'r Review<'a>,
    store: &'a Store,
    /// The base, and the commits since.
    commits: OnceCell<HashSet<CommitId>>,
}

impl Work<'_, '_> {
    /// Whether something was done since the last accept, on this branch or on one of its commits.
    fn includes(&self, time: &str, branch: &Option<String>, snapshot: SnapshotId) -> Result<bool> {
        let review = self.review;
        let accepted = review.earlier.iter().chain(&review.carried);
        let accepted_at = accepted.filter_map(|it| it.closed_at.as_deref()).max();
        let (Some((vcs, checkout)), Some(base)) = (review.repository()?, review.base()?) else {
            return Ok(false);
        };
        if Some(time) < accepted_at {
            return Ok(false);
        }
        if *branch == checkout.branch {
            return Ok(true);
        }
        if self.commits.get().is_none() {
            let mut commits = match checkout.commit {
                Some(_) => vcs.commits_since(Some(&base.commit))?,
                None => HashSet::new(),
            };
            commits.insert(base.commit.clone());
            _ = self.commits.set(commits);
        }
        let (began_on, _upstream) = self.store.snapshot_commits(snapshot)?;
        let found = Option::zip(self.commits.get(), began_on);
        Ok(found.is_some_and(|(commits, began_on)| commits.contains(&began_on)))
    }

    /// Only an agent's hooks record its turns, so they would have seen a run too.
    fn agent_that_changed_code(&self) -> Result<Option<String>> {
        let context = self.review.context;
        let turns = self.store.turns(&context.workspace.worktree())?;
        for turn in turns.iter().rev() {
            let has_changes = turn.end.as_ref().is_some_and(|end| end.has_changes);
            let Some(agent) = turn.agent.as_ref().filter(|_| has_changes) else {
                continue;
            };
            let branch = self.store.turn_words(turn.id)?.branch;
            if !self.includes(&turn.started_at, &branch, turn.checkpoint)? {
                continue;
            }
            // A turn whose commit is gone has no diff.
            let Ok(diff) = turns::diff(context, Some(turn.id), None) else {
                continue;
            };
            let changeset = self.review.changeset()?;
            let mut paths = diff.files().iter().map(|file| &file.path);
            if paths.any(|path| !is_docs_or_data(path) && changeset.file(path).is_some()) {
                return Ok(Some(agent.program.to_string()));
            }
        }
        Ok(None)
    }
}

impl Runs {
    /// Failures come first, and the last phrase counts the runs that there is no room for.
    pub fn phrases(&self) -> Vec<RunPhrase> {
        let note = |text| RunPhrase {
            outcome: RunOutcome::Unknown,
            text,
        };
        let mut phrases = Vec::from_iter(self.no_run.clone().map(note));
        for run in &self.runs {
            let (outcome, text) = (run.outcome, run.phrase());
            phrases.push(RunPhrase { outcome, text });
        }
        phrases.sort_by_key(|phrase| phrase.outcome != RunOutcome::Failed);
        if phrases.len() > MAX_PHRASES {
            let rest = phrases.split_off(MAX_PHRASES - 1);
            phrases.push(note(format!("{} more runs, in the brief", rest.len())));
        }
        phrases
    }

    pub fn failures(&self) -> impl Iterator<Item = &Run> {
        self.runs
            .iter()
            .filter(|run| run.outcome == RunOutcome::Failed)
    }
}

impl Run {
    fn new(review: &Review, record: RunRecord, changed: Vec<RelPath>, text: &Revision) -> Run {
        let (outcome, what) = match record.status {
            Some(0) if changed.is_empty() => (RunOutcome::Passed, "passed".into()),
            Some(0) => (RunOutcome::Outdated, "passed".into()),
            Some(status) => (RunOutcome::Failed, format!("failed with status {status}")),
            None => (RunOutcome::Unknown, "status unknown, run".into()),
        };
        let files = match changed.len() {
            ..=MAX_NAMED_FILES => listed(&changed),
            count => counted(count, "file"),
        };
        let when = match text {
            _ if changed.is_empty() => "on this text".into(),
            Revision::WorkTree => format!("before {files} changed"),
            // The run may be newer than a commit or a turn.
            _ => format!("on another text of {files}"),
        };
        // What the reviewer's commands print may be secret, and an agent tells its model everything.
        let may_see_output =
            record.agent.is_some() || review.context.caller.actor == Actor::Reviewer;
        Run {
            command: record.command,
            folder: record.folder,
            by: record.agent.unwrap_or("reviewer".into()),
            started_at: record.started_at,
            status: record.status,
            snapshot: record.snapshot,
            changed_since: changed,
            outcome,
            text: format!("{what} {when}"),
            output: if may_see_output {
                record.output
            } else {
                String::new()
            },
        }
    }

    /// As in `` `make test` passed on this text ``.
    pub fn phrase(&self) -> String {
        let command = cut(&self.command, MAX_PHRASE_COMMAND_CHARS);
        let separator = if self.status.is_some() { "" } else { ":" };
        one_line(&format!("`{command}`{separator} {}", self.text))
    }

    /// Whether this later run makes a failure old news, as `pytest` does that of `pytest -k retry`.
    fn supersedes(&self, failed: &Run) -> bool {
        let (words, failed_words) = (self.words(), failed.words());
        let mut extra_words = failed_words.difference(&words);
        // One more word narrows what a test runner does, but is another task for `make`.
        let is_as_broad = self.folder == failed.folder
            && words.is_subset(&failed_words)
            && extra_words.all(|word| checks::adds_no_tests(word))
            && !words.iter().any(|word| checks::is_task_runner(word));
        let is_on_other_text = self.snapshot != failed.snapshot;
        let was_mistyped = failed.status == Some(NOT_FOUND);
        self.status == Some(0) && (was_mistyped || (is_as_broad && is_on_other_text))
    }

    fn words(&self) -> BTreeSet<&str> {
        self.command.split_whitespace().collect()
    }
}

/// `a, b and c`.
fn listed(paths: &[RelPath]) -> String {
    let names = Vec::from_iter(paths.iter().map(RelPath::as_str));
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
