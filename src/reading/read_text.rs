//! The files as the reviewer has read them, and so what is unread.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::comments::markers::remarks;
use crate::compare::{self, Budget, ChangedFile, Conflicts, Diff, Revision, Snapshot};
use crate::model::{ChangeKind, Content, RelPath, Side};
use crate::review::base;
use crate::review::current::Review;
use crate::review::landed::{self, Landed};
use crate::review::writing::Writing;
use crate::store::Store;
use crate::summary::FileState;
use crate::syntax;
use crate::vcs::BaseMove;

pub struct ReadText<'a> {
    /// On today's base, and with each file under today's name.
    pub snapshot: Snapshot,
    /// From there to the work tree, markers included.
    pub diff: Diff<'a>,
}

/// The read text as it will be once some marks are stored.
pub struct NewReadText {
    pub snapshot: Snapshot,
    /// These are yet to be read from the work tree into the snapshot.
    pub whole_files: Vec<ChangedFile>,
}

pub fn load<'a>(review: &Review<'a>) -> Result<ReadText<'a>> {
    let mut snapshot = with_pending(review)?;
    add_merged_marks(review, &mut snapshot)?;
    let to_work_tree = |snapshot: &Snapshot| {
        let from = Revision::Snapshot(snapshot.clone());
        Diff::new(&review.sources, from, Revision::WorkTree)
    };
    let mut diff = to_work_tree(&snapshot)?;
    let has_renames = follow_renames(review, &mut snapshot, &diff)?;
    if drop_unkept(review, &mut snapshot, &diff)? || has_renames {
        diff = to_work_tree(&snapshot)?;
    }
    Ok(ReadText {
        snapshot,
        diff: diff.with_undone()?,
    })
}

/// From the read text to the work tree. A marker that the reviewer wrote or has seen is left out.
pub fn unread<'a>(review: &Review<'a>) -> Result<Diff<'a>> {
    load(review)?
        .diff
        .ignoring(remarks::exempt(review.context)?)
}

/// The changed files, by path, and those that were changed back and are not read since.
pub fn file_states(review: &Review) -> Result<Vec<FileState>> {
    let unread = unread(review)?;
    let mut states = BTreeMap::new();
    for file in review.changeset()?.files() {
        let reviewed = unread.file(&file.path).is_none();
        states.insert(&file.path, (file.kind, reviewed));
    }
    for file in unread.files() {
        if review.changeset()?.file(&file.path).is_none() {
            states.insert(&file.path, (file.kind, false));
        }
    }
    let state = |(path, (change, reviewed)): (&RelPath, _)| FileState {
        path: path.clone(),
        change,
        reviewed,
        lines: None,
    };
    Ok(states.into_iter().map(state).collect())
}

impl NewReadText {
    /// Starts from a [`ReadText`]'s `snapshot`, with nothing marked yet.
    pub fn new(snapshot: Snapshot) -> NewReadText {
        NewReadText {
            snapshot,
            whole_files: Vec::new(),
        }
    }

    /// Makes `content` a file's read text. If the file was renamed, the rename is read too.
    pub fn set(&mut self, file: &ChangedFile, content: Option<&Content>) {
        match &file.undone {
            // The read text becomes the work tree's, whichever version the row showed.
            Some(undone) if undone.is_read_at(content) => {
                return self.whole_files.push(file.clone());
            }
            Some(undone) if undone.shown.is_some() => {
                let digest = undone.partly_read.clone();
                self.snapshot.undone.insert(file.path.clone(), digest);
            }
            _ => {}
        }
        self.snapshot.set(&file.old_path, None);
        self.snapshot.set(&file.path, content);
    }

    /// Returns a note if some files did not fit the budget.
    pub fn save(mut self, review: &Writing) -> Result<Option<String>> {
        let (sources, writer) = (&review.sources, review.writer);
        let files: Vec<_> = self.whole_files.iter().collect();
        let budget = Budget::READ_TEXT;
        let note = compare::take_snapshot(&mut self.snapshot, &files, sources, writer, budget)?;
        landed::pass_on_at_mark(review)?;
        writer.set_read_text(review.id, self.snapshot.save(writer)?)?;
        Ok(note)
    }
}

/// The read text if nothing were marked or accepted here.
pub fn unmarked(review: &Review) -> Result<Snapshot> {
    with_landed(review.base_files()?.clone(), landed::all(review)?)
}

/// On today's base.
fn as_marked(review: &Review) -> Result<Snapshot> {
    let marked = match review.stored(Store::read_text)? {
        Some(id) => Some(Snapshot::load(&review.sources, id)?),
        None => inherited(review)?,
    };
    match marked {
        Some(snapshot) => base::carry_to_today(review, snapshot),
        None => Ok(review.base_files()?.clone()),
    }
}

/// The marks, less what is unread in the reviews whose work has landed since they were stored.
fn with_pending(review: &Review) -> Result<Snapshot> {
    let mut pending = landed::pending(review)?;
    let has_own_in_base = !review.base_files()?.files.is_empty();
    let is_unmarked = review.stored(Store::read_text)?.is_none();
    let first = match !pending.is_empty() && has_own_in_base && is_unmarked {
        true => base::first_commit(review)?,
        false => None,
    };
    let Some(first) = first else {
        return with_landed(as_marked(review)?, pending);
    };
    // The other reviews would take this one's pushed commits for upstream's, and so for read. Work
    // that was there before those commits is therefore taken out before them.
    let mut early = landed::in_commit(review, &first)?;
    let is_among =
        |one: &Landed, all: &[Landed]| all.iter().any(|it| it.last_landed == one.last_landed);
    early.retain(|it| is_among(it, &pending));
    pending.retain(|it| !is_among(it, &early));
    let at_first = inherited(review)?.unwrap_or(Snapshot::of(Some(first)));
    let snapshot = base::carry_to_today(review, with_landed(at_first, early)?)?;
    with_landed(snapshot, pending)
}

/// Takes out of a read text what is unread in the reviews whose work is in its base.
fn with_landed(mut snapshot: Snapshot, all: Vec<Landed>) -> Result<Snapshot> {
    for landed in all {
        take_out_unread(&mut snapshot, &landed)?;
    }
    Ok(snapshot)
}

/// Adds to a read text what was read in the reviews whose work was merged above its base.
fn add_merged_marks(review: &Review, snapshot: &mut Snapshot) -> Result<()> {
    for landed in landed::above_base(review)? {
        let mut read = landed.target.clone();
        take_out_unread(&mut read, &landed)?;
        let mut paths = paths_in(&landed.landed_part);
        let replaced = replaced_since_merge(&landed)?;
        paths.retain(|path| !replaced.contains(*path));
        let without_work = landed.review.base_files()?;
        compare::apply(&review.sources, snapshot, [without_work, &read], &paths)?;
    }
    Ok(())
}

/// The work's files that have since changed in more than their lines. The other review takes that
/// for upstream's doing, and it cannot be parted from what was read there.
fn replaced_since_merge(landed: &Landed) -> Result<BTreeSet<RelPath>> {
    let tip = Revision::Commit(landed.tip.clone());
    let target = landed.landed_part.revision(Side::New).clone();
    let since = Diff::new(&landed.review.sources, tip, target)?;
    let mut files = Vec::from_iter(since.files());
    let is_of_work = |path| landed.landed_part.file(path).is_some();
    files.retain(|it| is_of_work(&it.path) || is_of_work(&it.old_path));
    let mut replaced = BTreeSet::new();
    for diff in since.load_each(&files) {
        let diff = diff?;
        if diff.file.kind != ChangeKind::Modified || diff.has_change_beside_hunks() {
            replaced.extend([diff.file.path, diff.file.old_path]);
        }
    }
    Ok(replaced)
}

fn take_out_unread(snapshot: &mut Snapshot, landed: &Landed) -> Result<()> {
    let (read, work) = (marked_or_accepted(&landed.review)?, &landed.whole_work);
    let (sources, target) = (&landed.review.sources, &landed.target);
    let in_target = landed.landed_part.revision(Side::New).clone();
    let unlanded_part = Diff::new(sources, in_target, Revision::Snapshot(work.clone()))?;
    let has_landed = |path: &&RelPath| landed.landed_part.file(path).is_some();
    let mut paths = Vec::from_iter(read.files.keys());
    paths.retain(|path| has_landed(path) || unlanded_part.file(path).is_none());
    compare::apply(sources, snapshot, [work, &read], &paths)?;

    // A line that landed unread is no longer unread in its own review, once the work there has
    // rewritten or undone it.
    let mut paths = paths_in(&unlanded_part);
    paths.retain(has_landed);
    let without_work = landed.review.base_files()?;
    let read_part = compare::common_changes(sources, [&read, without_work, target], &paths)?;
    compare::apply(sources, snapshot, [target, &read_part], &paths)
}

/// A renamed file has both of its names.
fn paths_in<'d>(diff: &'d Diff) -> Vec<&'d RelPath> {
    let names = diff.files().iter().flat_map(|it| [&it.path, &it.old_path]);
    Vec::from_iter(BTreeSet::from_iter(names))
}

/// Of another review, which an accept may have closed.
fn marked_or_accepted(review: &Review) -> Result<Snapshot> {
    if let Some(record) = review.record.as_ref().filter(|it| it.closed_at.is_some())
        && let Some(id) = review.stored(|store, id| store.round_snapshot(id, record.rounds))?
    {
        return base::carry_to_today(review, Snapshot::load(&review.sources, id)?);
    }
    as_marked(review)
}

/// Until something is marked, what the last review of this branch accepted counts as read. A new
/// branch goes by the one that it was made from. It stands on the review's first commit.
fn inherited(review: &Review) -> Result<Option<Snapshot>> {
    let accepted = match review.earlier.last().or(review.carried.as_ref()) {
        Some(last) => review
            .sources
            .store()?
            .round_snapshot(last.id, last.rounds)?,
        None => None,
    };
    let Some(accepted) = accepted else {
        return Ok(None);
    };
    let mut snapshot = Snapshot::load(&review.sources, accepted)?;
    let start = base::first_commit(review)?;
    if snapshot.base != start {
        if let (Some((vcs, _)), Some(then), Some(start)) =
            (review.repository()?, &snapshot.base, &start)
            && vcs.has_commit(then)?
        {
            // The accepted work may be long since committed and built upon, so the base wins a
            // conflict.
            let moved = BaseMove::whole(then, start);
            snapshot = compare::rebase(&review.sources, snapshot, &moved, Conflicts::TakeUpstream)?;
        }
        snapshot.base = start;
        let changed = BTreeSet::from_iter(paths_in(review.changeset()?));
        snapshot.files.retain(|path, _| changed.contains(path));
    }
    Ok(Some(snapshot))
}

/// Makes a file's read text what it is in `unmarked`.
pub fn forget(unmarked: &Snapshot, snapshot: &mut Snapshot, path: &RelPath) {
    snapshot.lapsed.remove(path);
    match unmarked.files.get(path) {
        Some(file) => snapshot.files.insert(path.clone(), file.clone()),
        None => snapshot.files.remove(path),
    };
}

/// Moves what was read of each renamed file to its new name. Returns whether there was any.
/// A rename that changes what the file is for is left to be read.
fn follow_renames(review: &Review, snapshot: &mut Snapshot, diff: &Diff) -> Result<bool> {
    let mut has_any = false;
    for file in diff.files() {
        if file.kind == ChangeKind::Renamed
            && syntax::has_same_role(&file.old_path, &file.path)
            && !is_as_in_base(review, snapshot, &file.old_path)?
            && !has_landed(review, file)?
            && let Some(read) = snapshot
                .files
                .get_mut(&file.old_path)
                .and_then(Option::take)
        {
            has_any = true;
            snapshot.files.insert(file.path.clone(), Some(read));
        }
    }
    Ok(has_any)
}

/// Whether a rename is in the base already. It is then as unread as any work that has landed.
fn has_landed(review: &Review, renamed: &ChangedFile) -> Result<bool> {
    let changeset = review.changeset()?;
    Ok(changeset.file(&renamed.path).is_none() && changeset.file(&renamed.old_path).is_none())
}

/// Whether the read text has its own copy of a file only because the base has one too.
fn is_as_in_base(review: &Review, snapshot: &Snapshot, path: &RelPath) -> Result<bool> {
    if !review.base_files()?.files.contains_key(path) {
        return Ok(false);
    }
    let in_base = review.base_revision()?.content(&review.sources, path)?;
    let read = Revision::Snapshot(snapshot.clone()).content(&review.sources, path)?;
    Ok(in_base.zip(read).is_some_and(|(a, b)| a.is_same(&b)))
}

/// A file that is known only by its hash, and has changed, is read again from the base's text.
/// Returns whether there was any.
fn drop_unkept(review: &Review, snapshot: &mut Snapshot, diff: &Diff) -> Result<bool> {
    let changed: BTreeSet<_> = diff.files().iter().map(|file| &file.old_path).collect();
    let lapsed = snapshot.unkept().filter(|path| changed.contains(path));
    let lapsed: Vec<_> = lapsed.cloned().collect();
    if lapsed.is_empty() {
        return Ok(false);
    }
    let unmarked = unmarked(review)?;
    for path in &lapsed {
        let hash_only = snapshot.files.remove(path).flatten();
        forget(&unmarked, snapshot, path);
        snapshot
            .lapsed
            .extend(hash_only.map(|file| (path.clone(), Some(file))));
    }
    Ok(true)
}
