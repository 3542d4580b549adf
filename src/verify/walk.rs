//! `verify`: the stops of a round, with those that most need the reviewer first.
//!
//! Every line that changed since the last round is in some stop, until the reviewer passes it.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::ops::Range;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::stops::{self, Change};
use super::unanswered;
use crate::brief::{self, Alert, Fact};
use crate::comments::for_editor::ShownComment;
use crate::compare::mechanical::{Edit, EditId, Mechanical};
use crate::compare::{Diff, Hunk, Revision};
use crate::evidence::stop_digest;
use crate::listing::overview;
use crate::model::{Audience, Comment, Digest, Line, Reach, RelPath, Side};
use crate::reading::order::{self, Order};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::last_round;
use crate::review::location::Location;
use crate::review::request::{Files, Request};
use crate::runs::{self, RunPhrase};
use crate::store::Store;

/// An alert's stop has all of a hunk that has no more than this many lines beside the alert's. In a
/// larger hunk the alert would be lost, so that hunk waits for its file's stop.
const MAX_LINES_BESIDE_ALERT: usize = 10;

/// In the order in which they come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StopKind {
    /// An answer that no change bears out.
    Flagged,
    Alert,
    /// A move in which something changed on the way.
    ChangedMove,
    /// A comment that got neither an answer nor a change of its own. It goes among the answers,
    /// ahead of those of its severity.
    Ignored,
    /// Any other comment on a file that got an answer, a change or both.
    Answer,
    /// A mechanical edit.
    Edit,
    /// A file's other changes.
    Changes,
    /// Any change may bear on a comment on the whole review, so such a comment comes last.
    OnReview,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ListedStop")]
pub struct Stop {
    /// Tells the stop from the others, also in a later list.
    key: String,
    pub kind: StopKind,
    /// A comment's text, an alert's, or an edit's title.
    pub title: Option<String>,
    /// The files that it has lines in.
    pub paths: Vec<RelPath>,
    /// Where it starts in the first of those.
    pub line: Option<Line>,
    pub comment: Option<ShownComment>,
    /// Whether that comment has had no answer in this round.
    is_unanswered: bool,
    facts: Vec<Fact>,
    /// The changes that it passes. A comment's are its evidence, which is not listed here.
    pub digests: Vec<Digest>,
    /// Passing this ends a stop that is more than its changes.
    pub own_digest: Option<Digest>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    #[serde(default)]
    order: Order,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Stops")]
pub struct Walk {
    location: Location,
    /// The one under way.
    round: u32,
    /// What the reading tab compares meanwhile. Outside version control there is nothing.
    since: Option<&'static str>,
    pub stops: Vec<Stop>,
    runs: Vec<RunPhrase>,
}

impl Request for Verify {
    const NAME: &'static str = "verify";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = Walk;

    fn answer(self, context: &Context) -> Result<Walk> {
        let review = current::open(context)?;
        let diff = last_round::changes(context)?;
        let since = match (&diff, context.workspace.vcs()) {
            (Some(_), _) => Some("round"),
            (None, Some(_)) => Some("base"),
            (None, None) => None,
        };
        Ok(Walk {
            location: Location::of(context),
            round: review.round(),
            since,
            stops: all_stops(&review, diff.as_ref(), self.order)?,
            runs: runs::of_work(&review, &Revision::WorkTree)?.phrases(),
        })
    }
}

fn all_stops(review: &Review, diff: Option<&Diff>, order: Order) -> Result<Vec<Stop>> {
    let passed = review.stored(Store::verified)?;
    let overview = overview::overview(review)?;
    let has_changes = diff.is_some_and(|diff| !diff.files().is_empty());
    let unanswered = unanswered::comments(review, &overview, has_changes)?;
    let left = stops::stops(review, &overview, &Vec::from_iter(&unanswered))?;

    let ignored = unanswered::ignored(review, &unanswered, &left.answers)?;
    let mut all = Vec::from_iter(left.answers.into_iter().map(Stop::for_answer));
    for comment in unanswered {
        let is_ignored = ignored.contains(&comment.id);
        all.push(Stop::for_unanswered(comment, is_ignored));
    }
    all.sort_by_key(|stop| {
        let comment = stop.comment.as_ref().map(|it| &it.comment);
        comment.map(|it| {
            let is_near = it.reach != Some(Reach::Elsewhere);
            (it.severity.unwrap_or_default(), stop.kind, is_near)
        })
    });

    // Each stop takes its changes out of `waiting`, and the files' stops have the rest.
    let mut waiting = left.changes;
    if let Some(diff) = diff {
        let mechanical = Mechanical::of(diff)?;
        let alerts = brief::alerts_in(review, diff)?;
        all.extend(alert_stops(alerts, &passed, &mut waiting));
        all.extend(edit_stops(&mechanical, &passed, &mut waiting));
        let files = order::in_diff(review.context, diff, order)?;
        all.extend(file_stops(files.into_iter().map(|(_, path)| path), waiting));
    }
    // An ignored comment keeps its place by severity, or a nit would come before a critical fix.
    all.sort_by_key(|stop| match stop.kind {
        StopKind::Ignored => StopKind::Answer,
        kind => kind,
    });
    Ok(all)
}

fn alert_stops(
    alerts: Vec<Alert>,
    passed: &HashSet<Digest>,
    waiting: &mut Vec<Change>,
) -> Vec<Stop> {
    let mut occurrences = HashMap::<_, usize>::new();
    let mut stops = Vec::new();
    for Alert { fact, each } in alerts {
        let occurrence = occurrences.entry((fact.path.clone(), fact.text.clone()));
        let occurrence = *occurrence.and_modify(|count| *count += 1).or_default();
        let digest = stop_digest(&[
            fact.path.as_str(),
            &fact.text,
            fact.after.as_deref().unwrap_or_default(),
            &occurrence.to_string(),
        ]);
        if passed.contains(&digest) {
            continue;
        }
        let mut stop = Stop::new(StopKind::Alert, digest.0.clone());
        stop.own_digest = Some(digest);
        stop.title = Some(fact.text.clone());
        stop.line = Some(fact.line);
        stop.facts = if each.is_empty() { vec![fact] } else { each };
        for fact in &stop.facts {
            add_once(&mut stop.paths, &fact.path);
        }
        let own = waiting.extract_if(.., |change| is_mostly_alert(change, &stop.facts));
        stop.digests = own.map(|change| change.digest).collect();
        stops.push(stop);
    }
    stops
}

fn is_mostly_alert(change: &Change, facts: &[Fact]) -> bool {
    let Some(hunk) = &change.hunk else {
        return false;
    };
    let facts = Vec::from_iter(facts.iter().filter(|fact| fact.path == change.path));
    let is_in_alert = |&(side, row): &(Side, usize)| {
        let has_row = |fact: &Fact| (fact.line.row()..=fact.end_line.row()).contains(&row);
        facts.iter().any(|fact| fact.side == side && has_row(fact))
    };
    let inside = rows_of(hunk).filter(is_in_alert).count();
    inside > 0 && rows_of(hunk).count() - inside <= MAX_LINES_BESIDE_ALERT
}

fn edit_stops(
    mechanical: &Mechanical,
    passed: &HashSet<Digest>,
    waiting: &mut Vec<Change>,
) -> Vec<Stop> {
    let mut stops = HashMap::<EditId, Stop>::new();
    for edit in mechanical.edits() {
        if !passed.contains(&edit_digest(edit)) {
            stops.insert(edit.id, Stop::for_edit(edit));
        }
    }
    let mut is_needed = HashSet::new();
    for change in mem::take(waiting) {
        let explaining = |(side, row)| mechanical.explaining(&change.path, side, row);
        let rows = change.hunk.iter().flat_map(rows_of);
        let edits: HashSet<_> = rows.map(|row| explaining(row).map(|it| it.id)).collect();
        is_needed.extend(edits.iter().flatten().copied());
        // A hunk that several edits explain is passed with the last, when all have been seen.
        let last = edits.iter().flatten().max();
        match last.and_then(|id| stops.get_mut(id)) {
            Some(stop) if !edits.contains(&None) => stop.digests.push(change.digest),
            _ => waiting.push(change),
        }
    }
    let mut edits = Vec::from_iter(mechanical.edits());
    edits.retain(|edit| is_needed.contains(&edit.id) || !edit.changes.is_empty());
    edits.iter().filter_map(|it| stops.remove(&it.id)).collect()
}

fn edit_digest(edit: &Edit) -> Digest {
    let lines = edit.lines.to_string();
    let mut parts = vec![edit.title.as_str(), &lines];
    for change in &edit.changes {
        parts.extend(change.added.iter().map(String::as_str));
    }
    stop_digest(&parts)
}

fn file_stops<'a>(paths: impl Iterator<Item = &'a RelPath>, waiting: Vec<Change>) -> Vec<Stop> {
    let mut stops = HashMap::new();
    for change in waiting {
        let stop = stops.entry(change.path.clone()).or_insert_with(|| Stop {
            line: change.hunk.is_some().then_some(change.line),
            paths: vec![change.path.clone()],
            ..Stop::new(StopKind::Changes, format!("changes {}", change.path))
        });
        stop.digests.push(change.digest);
    }
    let mut ordered = Vec::from_iter(paths.filter_map(|path| stops.remove(path)));
    // A file may have changed since the paths were listed.
    ordered.extend(stops.into_values());
    ordered
}

fn rows_of(hunk: &Hunk) -> impl Iterator<Item = (Side, usize)> + use<> {
    let on = |side: Side, rows: Range<usize>| rows.map(move |row| (side, row));
    on(Side::Old, hunk.old.clone()).chain(on(Side::New, hunk.new.clone()))
}

fn add_once(paths: &mut Vec<RelPath>, path: &RelPath) {
    if !paths.contains(path) {
        paths.push(path.clone());
    }
}

impl Stop {
    fn new(kind: StopKind, key: String) -> Stop {
        Stop {
            key,
            kind,
            title: None,
            paths: Vec::new(),
            line: None,
            comment: None,
            is_unanswered: false,
            facts: Vec::new(),
            digests: Vec::new(),
            own_digest: None,
        }
    }

    fn for_answer(comment: Comment) -> Stop {
        let kind = match (&comment.flag, &comment.path) {
            (Some(_), _) => StopKind::Flagged,
            (None, Some(_)) => StopKind::Answer,
            (None, None) => StopKind::OnReview,
        };
        let stop = Stop::new(kind, format!("comment {}", comment.id));
        Stop {
            title: Some(comment.text.clone()),
            paths: Vec::from_iter(comment.path.clone()),
            line: comment.line,
            comment: Some(comment.into()),
            ..stop
        }
    }

    fn for_unanswered(comment: Comment, is_ignored: bool) -> Stop {
        let own_digest = Some(unanswered::digest(&comment.id));
        let stop = Stop::for_answer(comment);
        Stop {
            kind: if is_ignored {
                StopKind::Ignored
            } else {
                stop.kind
            },
            is_unanswered: true,
            own_digest,
            ..stop
        }
    }

    fn for_edit(edit: &Edit) -> Stop {
        let kind = match edit.changes.is_empty() {
            true => StopKind::Edit,
            false => StopKind::ChangedMove,
        };
        let mut paths = Vec::new();
        for place in &edit.places {
            add_once(&mut paths, &place.new.path);
            add_once(&mut paths, &place.old.path);
        }
        let digest = edit_digest(edit);
        Stop {
            title: Some(edit.title.clone()),
            paths,
            own_digest: Some(digest.clone()),
            ..Stop::new(kind, digest.0)
        }
    }
}
