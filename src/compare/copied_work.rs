//! The review's own changes that came back among upstream's, by a squash or a cherry-pick.
//!
//! Upstream may go on to rewrite a copy, which then cannot be told from its own work. So its
//! history is cut around each commit that looks like a copy, and each stretch is compared with
//! the work.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::diff::Diff;
use super::hunks::{exact_hunks, lines};
use super::later_names::Renames;
use super::merge::{Merge, has_words};
use super::rebase::{is_same, texts};
use super::revision::Revision;
use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::model::{self, CommitId, Content, Fingerprint, NoText, RelPath};
use crate::vcs::{FileStep, Intake, Step, Vcs};

/// A stretch of upstream's history. Its own work is the change from `with_copies` to `onto`.
pub struct Stretch {
    pub from: CommitId,
    pub onto: CommitId,
    /// `from`, with those changes of the stretch that the review's own work had made already.
    pub with_copies: Snapshot,
    /// The name in `onto` of each file of `with_copies` that has another there.
    pub renamed: HashMap<RelPath, RelPath>,
}

impl Stretch {
    fn new(from: &CommitId, onto: &CommitId) -> Stretch {
        Stretch {
            from: from.clone(),
            onto: onto.clone(),
            with_copies: Snapshot::of(Some(from.clone())),
            renamed: HashMap::new(),
        }
    }
}

/// Oldest first.
pub fn stretches(sources: &Sources, intake: &Intake) -> Result<Rc<[Stretch]>> {
    if let Some(known) = sources.stretches.borrow().get(intake) {
        return Ok(known.clone());
    }
    let found = Rc::<[_]>::from(find_stretches(sources, intake)?);
    let mut known = sources.stretches.borrow_mut();
    known.insert(intake.clone(), found.clone());
    Ok(found)
}

fn find_stretches(sources: &Sources, intake: &Intake) -> Result<Vec<Stretch>> {
    let Intake { from, onto, .. } = intake;
    let vcs = sources.workspace.vcs();
    let Some(vcs) = vcs.filter(|_| !intake.own_work.is_empty()) else {
        return Ok(vec![Stretch::new(from, onto)]);
    };
    let changes = own_changes(sources, vcs.steps(&intake.own_work)?)?;
    let paths = BTreeSet::from_iter(changes.iter().flat_map(|it| [&it.old_path, &it.path]));
    let renames = Renames::between(sources, from, onto, &Vec::from_iter(paths))?;
    let work = OwnWork::new(sources, vcs, &changes, &renames);

    let cuts = work.cuts(from, onto)?;
    let ends = Vec::from_iter(cuts.windows(2).map(|it| (it[0].clone(), it[1].clone())));
    let steps = vcs.steps(&ends)?.into_iter();
    steps.map(|step| work.stretch(step)).collect()
}

/// The files of the work's `steps`, each change once and with renames paired.
fn own_changes(sources: &Sources, steps: Vec<Step>) -> Result<Vec<FileStep>> {
    let mut changes = Vec::new();
    let (mut paired_paths, mut new_names) = (Vec::new(), HashMap::new());
    for mut step in steps {
        let files = step
            .files
            .iter()
            .filter(|it| it.is_added() || it.is_deleted());
        let paths = Vec::from_iter(files.map(|it| it.path.clone()));
        // Pairing reads files, and most commits have the same renames as the one before.
        if paths != paired_paths && step.files.iter().any(FileStep::is_deleted) {
            let [from, onto] = [&step.from, &step.onto].map(|it| Revision::Commit(it.clone()));
            let diff = Diff::new(sources, from, onto)?;
            let names = diff.files().iter().cloned();
            new_names = names.map(|it| (it.old_path, it.path)).collect();
            paired_paths = paths;
        }
        step.pair_renames(|path| new_names.get(path).unwrap_or(path).clone());
        changes.extend(step.files);
    }
    let mut known = HashSet::new();
    changes.retain(|change| known.insert(change.clone()));
    Ok(changes)
}

/// The lines with words that were deleted from a file, or added to it.
type Edits = HashSet<Fingerprint>;

struct OwnWork<'a> {
    sources: &'a Sources<'a>,
    vcs: &'a dyn Vcs,
    /// Those that upstream made of the work's files.
    renames: &'a Renames,
    /// By the last name that upstream has for each file, oldest first.
    changes: HashMap<&'a RelPath, Vec<&'a FileStep>>,
}

impl<'a> OwnWork<'a> {
    fn new(
        sources: &'a Sources,
        vcs: &'a dyn Vcs,
        all: &'a [FileStep],
        renames: &'a Renames,
    ) -> OwnWork<'a> {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for change in all {
            let names = [&change.old_path, &change.path].map(|path| renames.last_name(path));
            for name in HashSet::from(names) {
                changes.entry(name).or_default().push(change);
            }
        }
        OwnWork {
            sources,
            vcs,
            renames,
            changes,
        }
    }

    /// What the work did to a file that upstream changed.
    fn changes_to(&self, file: &FileStep) -> &[&'a FileStep] {
        let changes = self.changes.get(self.renames.last_name(&file.path));
        changes.map_or(&[], Vec::as_slice)
    }

    /// `from` and `onto`, and between them each commit that looks like a copy, after its parent.
    /// A needless cut only costs time, so it is enough that half of one file's edits are the
    /// work's, or that it has no edits to tell by, as a binary file has not.
    fn cuts(&self, from: &CommitId, onto: &CommitId) -> Result<Vec<CommitId>> {
        let mut paths = Vec::from_iter(self.changes.keys().copied());
        paths.extend(self.renames.old_names());
        let mut commits = self.vcs.commits(from, onto, &paths)?;
        for commit in &mut commits {
            commit.files.retain(|it| !self.changes_to(it).is_empty());
        }
        let theirs = Vec::from_iter(commits.iter().flat_map(|commit| &commit.files));
        let ours = HashSet::<_>::from_iter(theirs.iter().flat_map(|it| self.changes_to(it)));
        let our_edits = self.edits(&Vec::from_iter(ours.into_iter().copied()))?;
        // A partial clone lacks the files of most commits, so only the two ends can be compared.
        let (Some(our_edits), Some(their_edits)) = (our_edits, self.edits(&theirs)?) else {
            return Ok(vec![from.clone(), onto.clone()]);
        };
        let our_edits = HashSet::<_>::from_iter(our_edits.into_values().flatten());
        let is_mostly_ours = |file| {
            let edits = &their_edits[file];
            2 * edits.intersection(&our_edits).count() >= edits.len()
        };

        let mut cuts = vec![from.clone()];
        for commit in &commits {
            // A commit on a side branch may lack what comes before the last cut.
            if commit.files.iter().any(is_mostly_ours)
                && self.vcs.is_ancestor(&cuts[cuts.len() - 1], &commit.from)?
            {
                cuts.extend([commit.from.clone(), commit.onto.clone()]);
            }
        }
        cuts.push(onto.clone());
        cuts.dedup();
        Ok(cuts)
    }

    /// `None` if a file was never fetched.
    fn edits<'f>(&self, files: &[&'f FileStep]) -> Result<Option<HashMap<&'f FileStep, Edits>>> {
        let mut all = HashMap::new();
        for batch in self.in_batches(files) {
            for (file, sides) in batch.iter().zip(self.vcs.sides(batch)?) {
                let is_missing = |it: &Content| it.bytes == Err(NoText::NotFetched);
                if sides.iter().flatten().any(is_missing) {
                    return Ok(None);
                }
                all.insert(*file, edits_between(&sides));
            }
        }
        Ok(Some(all))
    }

    fn stretch(&self, mut step: Step) -> Result<Stretch> {
        step.files.retain(|it| !self.changes_to(it).is_empty());
        step.pair_renames(|path| self.renames.last_name(path).clone());
        let mut stretch = Stretch::new(&step.from, &step.onto);
        for batch in self.in_batches(&Vec::from_iter(&step.files)) {
            // The work's changes to all of these files are read at once, and then taken in turn.
            let ours = batch.iter().flat_map(|file| self.changes_to(file));
            let mut ours = self.vcs.sides(&Vec::from_iter(ours.copied()))?.into_iter();
            for (file, [old, new]) in batch.iter().zip(self.vcs.sides(batch)?) {
                let versions = Vec::from_iter(ours.by_ref().take(self.changes_to(file).len()));
                let our_edits = Edits::from_iter(versions.iter().flat_map(edits_between));
                let mut older = old.clone();
                for sides in versions {
                    older = with_shared_changes(sides, &our_edits, older, new.as_ref());
                }
                let name = self
                    .own_name_of(file, &step.onto)?
                    .unwrap_or(&file.old_path);
                if *name != file.old_path || !is_same(older.as_ref(), old.as_ref()) {
                    stretch.with_copies.set(&file.old_path, None);
                    stretch.with_copies.set(name, older.as_ref());
                    stretch.renamed.insert(name.clone(), file.path.clone());
                }
            }
        }
        stretch.renamed.retain(|name, new_name| name != new_name);
        Ok(stretch)
    }

    /// The name that a file got from the work, if upstream gave it that name too.
    fn own_name_of(&self, file: &FileStep, onto: &CommitId) -> Result<Option<&'a RelPath>> {
        let last_name = self.renames.last_name(&file.path);
        let mut changes = self.changes_to(file).iter().filter(|it| it.has_new_name());
        let own = changes.rfind(|it| self.renames.last_name(&it.path) == last_name);
        let Some(own) = own.filter(|_| file.has_new_name()) else {
            return Ok(None);
        };
        // A merge of the work can bring the file again, beside the copy that upstream renamed.
        let is_taken =
            own.path != file.path && self.sources.in_commit(onto, &[&own.path])?[0].is_some();
        Ok((!is_taken).then_some(&own.path))
    }

    fn in_batches<'s, 'f>(&self, files: &'s [&'f FileStep]) -> Vec<&'s [&'f FileStep]> {
        let paths = Vec::from_iter(files.iter().map(|file| &file.path));
        model::batches(files, self.sources.likely_sizes(None, &paths))
    }
}

/// A file that is not text has none.
fn edits_between([old, new]: &[Option<Content>; 2]) -> Edits {
    let [old, new] = texts([old.as_ref(), new.as_ref()]).unwrap_or_default();
    let (old_lines, new_lines) = (lines(&old), lines(&new));
    let mut edits = Vec::new();
    for hunk in exact_hunks(&old, &new) {
        edits.extend(old_lines[hunk.old].iter().map(|line| ('-', *line)));
        edits.extend(new_lines[hunk.new].iter().map(|line| ('+', *line)));
    }
    edits.retain(|(_, line)| has_words(line));
    edits.into_iter().map(Fingerprint::of).collect()
}

/// `older`, with those changes on the way to `theirs` that the work made too. The work changed
/// `before` to `ours`.
fn with_shared_changes(
    [before, ours]: [Option<Content>; 2],
    our_edits: &Edits,
    older: Option<Content>,
    theirs: Option<&Content>,
) -> Option<Content> {
    if is_same(ours.as_ref(), theirs) {
        return ours;
    }
    let sides = [before.as_ref(), ours.as_ref(), older.as_ref(), theirs];
    let (Some(ours), Some(theirs)) = (&ours, theirs) else {
        return older;
    };
    let mode = match &older {
        Some(older) if ours.mode != theirs.mode => older.mode,
        _ => theirs.mode,
    };
    let Some([before, our_text, old_text, their_text]) = texts(sides) else {
        let is_copy = ours.in_mode(theirs.mode).is_same(theirs);
        return is_copy
            .then_some(theirs)
            .or(older.as_ref())
            .map(|it| it.in_mode(mode));
    };
    // The work may stand on another commit, so its change is first made in the older text.
    let we_wrote = |line: &[u8]| our_edits.contains(&Fingerprint::of(('+', line)));
    let our_text = Merge::new(&our_text, &before, &old_text).replacing_earlier(we_wrote);
    let text = Merge::new(&our_text, &old_text, &their_text).shared_changes();
    (older.is_some() || !text.is_empty()).then(|| Content::new(mode, text))
}
