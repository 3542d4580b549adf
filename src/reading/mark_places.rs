//! `reviewed`: adding to the read text, and taking from it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context as _, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::read_text::{self, NewReadText};
use crate::comments::markers::remarks;
use crate::compare::{self, Diff, FileDiff, Hunk, Revision, Snapshot};
use crate::model::{Audience, LineRange, RelPath, Side};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::location::Location;
use crate::review::request::{Allowed, Effect, Files, Request};
use crate::review::{landed, writing};

/// What is marked, or unmarked.
pub enum ReadPlace {
    /// A file, or the changed files in a folder. `None` is the whole workspace.
    Files(Option<RelPath>),
    /// The hunks that touch these lines of the work tree.
    Lines(RelPath, LineRange),
}

/// The answer has notes on what the read text left out.
pub struct MarkPlaces {
    pub places: Vec<ReadPlace>,
    pub is_read: bool,
}

impl Request for MarkPlaces {
    const NAME: &'static str = "reviewed";
    const ALLOWED: Allowed = Allowed::Reviewer("mark lines as read");
    const EFFECT: Effect = Effect::Writes;
    type Answer = Vec<String>;

    fn answer(self, context: &Context) -> Result<Vec<String>> {
        mark(context, &self.places, self.is_read)
    }
}

/// Marks or unmarks whole files, as they are displayed. The answer is as above.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MarkFiles {
    reviewed: bool,
    /// In place of the file that the user is in, which cannot be a link.
    paths: Option<Vec<RelPath>>,
}

impl Request for MarkFiles {
    const NAME: &'static str = "reviewed";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::AsDisplayed;
    type Answer = Vec<String>;

    fn answer(self, context: &Context) -> Result<Vec<String>> {
        let paths = match self.paths {
            Some(paths) => paths,
            None => vec![context.file()?],
        };
        let places = paths.into_iter().map(|path| ReadPlace::Files(Some(path)));
        mark(context, &Vec::from_iter(places), self.reviewed)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetProgress {
    /// In place of the file that the user is in.
    after: Option<RelPath>,
}

/// How far the reading has come.
#[derive(Serialize, JsonSchema)]
pub struct Progress {
    location: Location,
    done: usize,
    total: usize,
    /// The first file after that one which is not reviewed and can be opened, wrapping around.
    next: Option<RelPath>,
}

impl Request for GetProgress {
    const NAME: &'static str = "progress";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = Progress;

    fn answer(self, context: &Context) -> Result<Progress> {
        let after = context.file_or(self.after)?;
        let files = read_text::file_states(&current::open(context)?)?;
        let left = files.iter().filter(|file| !file.reviewed);
        let paths = left.clone().map(|file| &file.path);
        let mut openable = paths.filter(|path| context.workspace.can_open(path));
        let next = openable.clone().find(|path| **path > after);
        Ok(Progress {
            location: Location::of(context),
            done: files.len() - left.count(),
            total: files.len(),
            next: next.or_else(|| openable.next()).cloned(),
        })
    }
}

fn mark(context: &Context, places: &[ReadPlace], is_read: bool) -> Result<Vec<String>> {
    let review = current::open(context)?;
    if review.record.is_none() {
        // A mistake must not create the store, and neither must undoing nothing.
        plan(&review, places, is_read)?;
        let inherits_nothing = review.earlier.is_empty() && review.carried.is_none();
        if !is_read && inherits_nothing && landed::above_base(&review)?.is_empty() {
            return Ok(Vec::new());
        }
    }
    // The write opens the review again, so free this list of files, which can be long.
    drop(review);
    writing::write(context, |review| {
        let note = plan(review, places, is_read)?.save(review)?;
        Ok(note.into_iter().collect())
    })
}

fn plan(review: &Review, places: &[ReadPlace], is_read: bool) -> Result<NewReadText> {
    let read_text = read_text::load(review)?;
    let unread = read_text.diff.ignoring(remarks::exempt(review.context)?)?;
    let mut plan = NewReadText::new(read_text.snapshot);
    let mut files = BTreeSet::new();
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for place in places {
        match place {
            ReadPlace::Files(top) => files.extend(files_in(review, &unread, top.as_ref())?),
            ReadPlace::Lines(path, range) => lines.entry(path).or_default().push(*range),
        }
    }

    if is_read {
        for (path, ranges) in lines {
            mark_hunks(&mut plan, &unread, path, &ranges)?;
        }
        let unread_files = files.iter().filter_map(|path| unread.file(path));
        plan.whole_files.extend(unread_files.cloned());
        return Ok(plan);
    }
    let unmarked = read_text::unmarked(review)?;
    for (path, ranges) in lines {
        unmark_hunks(
            review,
            &unmarked,
            &mut plan.snapshot,
            &unread,
            path,
            &ranges,
        )?;
    }
    for path in files {
        forget_file(review, &unmarked, &mut plan.snapshot, &path)?;
    }
    Ok(plan)
}

/// The files that `top` stands for.
fn files_in(review: &Review, unread: &Diff, top: Option<&RelPath>) -> Result<Vec<RelPath>> {
    let changed = review.changeset()?.files().iter().chain(unread.files());
    let below = changed.filter(|file| top.is_none_or(|top| file.path.is_within(top)));
    let below: Vec<_> = below.map(|file| file.path.clone()).collect();
    if !below.is_empty() {
        return Ok(below);
    }
    let workspace = &review.context.workspace;
    let Some(top) = top else {
        bail!("the workspace holds no changed file");
    };
    // A link that has not changed itself stands for its target.
    match workspace.relative(&workspace.root().join(top))? {
        Some(target) if target == *top => {
            let exists = workspace.has_file(top);
            ensure!(exists, "{top} is no file, and holds no changed file");
            Ok(vec![target])
        }
        target => files_in(review, unread, target.as_ref()),
    }
}

/// Applies the unread hunks that touch `ranges` to the read text.
fn mark_hunks(
    plan: &mut NewReadText,
    unread: &Diff,
    path: &RelPath,
    ranges: &[LineRange],
) -> Result<()> {
    let nothing_at = |range| format!("nothing is unread at {path}:{range}");
    let file = unread.load(path)?.with_context(|| nothing_at(ranges[0]))?;
    if file.hunks.is_empty()
        && let Some(note) = file.note()
    {
        bail!("{path} can only be marked whole: {note}");
    }
    let touches = |hunk: &Hunk, range: &LineRange| compare::touches(&hunk.new, &range.rows());
    for range in ranges {
        let has_hunk = file.hunks.iter().any(|hunk| touches(hunk, range));
        ensure!(has_hunk, nothing_at(*range));
    }
    let is_picked = |hunk: &Hunk| ranges.iter().any(|range| touches(hunk, range));
    plan.set(&file.file, file.with_hunks(is_picked).as_ref());
    Ok(())
}

/// Puts the base's lines back in the read text, where they were read and touch `ranges`.
fn unmark_hunks(
    review: &Review,
    unmarked: &Snapshot,
    snapshot: &mut Snapshot,
    unread: &Diff,
    path: &RelPath,
    ranges: &[LineRange],
) -> Result<()> {
    // The lines are the work tree's, and unread hunks may lie between it and the read text.
    let (read, unread_hunks) = match unread.load(path)? {
        Some(file) => (file.old, file.hunks),
        None => (
            unread.revision(Side::New).content(&review.sources, path)?,
            Vec::new(),
        ),
    };
    let renamed = review.changeset()?.file(path);
    let old_path = renamed.map_or(path, |file| &file.old_path);
    let base = Revision::Snapshot(unmarked.clone()).content(&review.sources, old_path)?;
    let was_read = FileDiff::ignoring(&remarks::exempt(review.context)?, path, base, read);

    let touches = |hunk: &Hunk, range: &LineRange| {
        let rows_in_read_text = compare::rows_in_old(&unread_hunks, &range.rows());
        compare::touches(&hunk.new, &rows_in_read_text)
    };
    for range in ranges {
        let has_hunk = was_read.hunks.iter().any(|hunk| touches(hunk, range));
        ensure!(has_hunk, "nothing is marked as reviewed at {path}:{range}");
    }
    let stays = |hunk: &Hunk| !ranges.iter().any(|range| touches(hunk, range));
    if was_read.hunks.iter().any(stays) {
        snapshot.set(path, was_read.with_hunks(stays).as_ref());
        return Ok(());
    }
    forget_file(review, unmarked, snapshot, path)
}

/// Makes a file's read text the base's again, under both its names if it was renamed.
fn forget_file(
    review: &Review,
    unmarked: &Snapshot,
    snapshot: &mut Snapshot,
    path: &RelPath,
) -> Result<()> {
    read_text::forget(unmarked, snapshot, path);
    if let Some(file) = review.changeset()?.file(path) {
        read_text::forget(unmarked, snapshot, &file.old_path);
    }
    Ok(())
}
