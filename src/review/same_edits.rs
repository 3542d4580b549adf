//! Whether another review's edits are here.
//!
//! Commits cannot tell where the work was never committed, or was rebased, squashed or picked.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use anyhow::Result;
use bstr::ByteSlice;

use super::commented_lines::{Change, Presence, is_significant, trimmed_lines};
use crate::compare::{Revision, Snapshot, Sources, exact_hunks, later_names};
use crate::model::{CommentId, CommitId, ContentHash, RelPath, Side, Status, Text};
use crate::store::Annotation;
use crate::vcs::{Landing, Vcs};

/// A squash brings all of a work's files, so a few are enough to tell.
const MAX_SAMPLED_FILES: usize = 8;

/// Another review's work, and where each side's edits are measured from.
pub struct Question<'a> {
    pub annotations: Vec<Annotation>,
    pub their_start: &'a CommitId,
    pub our_start: &'a CommitId,
    /// The work may be a second try at the same task, which has many of the same lines. The lines
    /// that were commented on must then be here too.
    pub may_be_rival: bool,
}

pub struct Answer {
    /// Whether the edits to any annotated file are here too. `None` where no annotation is on a
    /// changed file, so there is no telling.
    pub has_work: Option<bool>,
    /// The annotations that are about what is here. A few lines can be copied without their work.
    pub comments: HashSet<CommentId>,
}

/// What was done here to one annotated file.
struct Ours<'t> {
    edits: HashSet<Edit<'t>>,
    change: Change<'t>,
}

/// By our start and their path. Many questions share one.
type OursByFile<'t> = HashMap<(&'t CommitId, &'t RelPath), Ours<'t>>;

#[derive(PartialEq, Eq, Hash)]
enum Edit<'t> {
    Added(&'t [u8]),
    /// A line that was deleted with nothing in its place.
    Deleted(&'t [u8]),
    /// Two lines, with their white space, that did not follow each other before.
    Neighbours(&'t [u8], &'t [u8]),
}

/// `new_names` has the annotated files that go by another name here.
pub fn are_here(
    sources: &Sources,
    vcs: &dyn Vcs,
    questions: &[Question],
    new_names: &HashMap<RelPath, RelPath>,
) -> Result<Vec<Answer>> {
    let texts = Texts::read(sources, vcs, questions, new_names)?;
    let mut ours = OursByFile::new();
    let mut answers = Vec::new();
    for question in questions {
        if let Some(answer) = answer_if_untouched(sources, &texts, question)? {
            answers.push(answer);
            continue;
        }
        for path in question.paths() {
            if let Some((old, now)) = texts.ours(question.our_start, path) {
                let compare = || Ours {
                    edits: edits(old, now),
                    change: Change::new(old, now),
                };
                let file = (question.our_start, path);
                ours.entry(file).or_insert_with(compare);
            }
        }
        answers.push(answer(sources, &texts, &ours, question)?);
    }
    Ok(answers)
}

/// For each of `landings`, whether `files` have a copy of the work that was not merged.
/// `target` is the commit that `files` stand on.
pub fn are_squashed(
    sources: &Sources,
    vcs: &dyn Vcs,
    landings: &[Landing],
    target: &CommitId,
    files: &Revision,
) -> Result<Vec<bool>> {
    fn sample(landing: &Landing) -> impl Iterator<Item = &RelPath> {
        let step = landing.unmerged_paths.len().div_ceil(MAX_SAMPLED_FILES);
        landing.unmerged_paths.iter().step_by(step.max(1))
    }
    let mut versions = Vec::new();
    for landing in landings {
        for path in sample(landing) {
            versions.extend([(&landing.start, path), (&landing.tip, path)]);
        }
    }
    let texts = vcs.texts_across(&versions)?.into_iter();
    let texts: HashMap<_, _> = versions.into_iter().zip(texts).collect();
    let paths = Vec::from_iter(BTreeSet::from_iter(landings.iter().flat_map(sample)));
    let here = texts_in(sources, files, paths)?;

    // A file of the work that is not here may have been renamed since it landed.
    let is_missing = |landing: &Landing, path: &RelPath| {
        let in_work = texts[&(&landing.tip, path)].as_ref();
        here[path].is_empty() && in_work.is_some_and(|text| !text.is_empty())
    };
    let (mut missing, mut oldest) = (Vec::new(), target.clone());
    for landing in landings {
        for path in sample(landing).filter(|path| is_missing(landing, path)) {
            missing.push(path);
            oldest = vcs
                .shared_commit(&oldest, &landing.start)?
                .unwrap_or(oldest);
        }
    }
    let new_names = later_names(sources, &oldest, target, &missing)?;
    let renamed = texts_in(sources, files, new_names.values().collect())?;

    let is_squashed = |landing: &Landing| {
        let (mut all, mut copied) = (0, 0);
        for path in sample(landing) {
            let text_in = |commit| texts[&(commit, path)].as_ref();
            if let (Some(old), Some(new)) = (text_in(&landing.start), text_in(&landing.tip)) {
                let has_new_words = !edits(old, new).is_empty();
                let edits = if has_new_words { edits } else { new_neighbours };
                let theirs = edits(old, new);
                let now = match new_names.get(path) {
                    Some(name) if is_missing(landing, path) => &renamed[name],
                    _ => &here[path],
                };
                all += theirs.len();
                copied += theirs.intersection(&edits(old, now)).count();
            }
        }
        copied > 0 && 2 * copied >= all
    };
    Ok(landings.iter().map(is_squashed).collect())
}

/// Most reviews are of files that nothing was done to here, and then no edits need comparing.
fn answer_if_untouched(
    sources: &Sources,
    texts: &Texts,
    question: &Question,
) -> Result<Option<Answer>> {
    let is_untouched = |path| {
        let ours = texts.ours(question.our_start, path);
        ours.is_some_and(|(old, now)| old == now)
    };
    if !question.paths().into_iter().all(is_untouched) {
        return Ok(None);
    }
    for (path, blob) in question.last_texts() {
        if let Some(their_old) = &texts.old[&(question.their_start, path)]
            && !their_old.lines().eq(sources.blob(blob)?.lines())
        {
            return Ok(Some(Answer {
                has_work: Some(false),
                comments: HashSet::new(),
            }));
        }
    }
    Ok(None)
}

fn answer(
    sources: &Sources,
    texts: &Texts,
    ours: &OursByFile,
    question: &Question,
) -> Result<Answer> {
    let presences = presences(sources, texts, ours, question)?;
    let has_work = has_work(sources, texts, ours, question, &presences)?;
    let mut comments = HashSet::new();
    for (annotation, presence) in presences {
        // The lines of a comment that was answered may be missing because they were fixed.
        let is_on_rival_lines = question.may_be_rival
            && presence == Presence::Missing
            && annotation.status == Status::Open;
        if presence == Presence::Copied || (has_work == Some(true) && !is_on_rival_lines) {
            comments.insert(annotation.id.clone());
        }
    }
    Ok(Answer { has_work, comments })
}

fn has_work(
    sources: &Sources,
    texts: &Texts,
    ours: &OursByFile,
    question: &Question,
    presences: &[(&Annotation, Presence)],
) -> Result<Option<bool>> {
    let mut outcome = None;
    for (path, blob) in question.last_texts() {
        let (Some(their_old), Some(ours)) = (
            &texts.old[&(question.their_start, path)],
            ours.get(&(question.our_start, path)),
        ) else {
            return Ok(None);
        };
        let their_new = sources.blob(blob)?;
        let theirs = edits(their_old, &their_new);
        if theirs.is_empty() {
            continue;
        }
        let has_commented = presences.iter().any(|(annotation, presence)| {
            annotation.anchor.path.as_ref() == Some(path) && *presence != Presence::Missing
        });
        if is_mostly_in(&theirs, &ours.edits) && (!question.may_be_rival || has_commented) {
            return Ok(Some(true));
        }
        outcome = Some(false);
    }
    Ok(outcome)
}

/// Unrelated work can add the same import, and the same work can have been edited since. So it is
/// enough that half of the edits are here.
fn is_mostly_in(theirs: &HashSet<Edit>, ours: &HashSet<Edit>) -> bool {
    2 * theirs.intersection(ours).count() >= theirs.len()
}

/// Each annotation, with what became of its lines here.
fn presences<'q>(
    sources: &Sources,
    texts: &Texts,
    ours: &OursByFile,
    question: &'q Question,
) -> Result<Vec<(&'q Annotation, Presence)>> {
    let text_of = |it: &&'q Annotation| (it.anchor.path.as_ref(), it.anchor.blob.as_ref());
    let mut annotations = Vec::from_iter(&question.annotations);
    annotations.sort_by_key(text_of);

    let mut presences = Vec::new();
    for same_text in annotations.chunk_by(|a, b| text_of(a) == text_of(b)) {
        let (path, blob) = text_of(&same_text[0]);
        let their_old = path.and_then(|path| texts.old[&(question.their_start, path)].as_ref());
        let ours = path.and_then(|path| ours.get(&(question.our_start, path)));
        let (Some(blob), Some(their_old), Some(ours)) = (blob, their_old, ours) else {
            presences.extend(same_text.iter().map(|&it| (it, Presence::NoLines)));
            continue;
        };
        let text = sources.blob(blob)?;
        let theirs = Change::new(their_old, &text);
        for &annotation in same_text {
            let presence = match annotation.anchor.side {
                Side::New => ours.change.presence_of_added(&theirs, rows(annotation)),
                Side::Old => presence_of_removed(sources, &ours.change, annotation, &text)?,
            };
            presences.push((annotation, presence));
        }
    }
    Ok(presences)
}

/// For an annotation on `their_old`. Only its snapshot has what the work made of that text.
fn presence_of_removed(
    sources: &Sources,
    ours: &Change,
    annotation: &Annotation,
    their_old: &[u8],
) -> Result<Presence> {
    let (Some(path), Some(snapshot)) = (&annotation.anchor.path, annotation.snapshot) else {
        return Ok(Presence::NoLines);
    };
    // Reading the snapshot can start git, which most reviews give no cause for.
    if ours.removed_among(their_old, rows(annotation)).is_empty() {
        return Ok(Presence::Missing);
    }
    let then = Revision::Snapshot(Snapshot::load(sources, snapshot)?);
    let their_new = texts_in(sources, &then, vec![path])?;
    let theirs = Change::new(their_old, &their_new[path]);
    Ok(ours.presence_of_removed(&theirs, rows(annotation)))
}

/// An annotation on a whole file is on all of its rows.
fn rows(annotation: &Annotation) -> Range<usize> {
    let range = annotation.anchor.range;
    range.map_or(0..usize::MAX, |range| range.rows())
}

impl Question<'_> {
    /// The annotated files.
    pub fn paths(&self) -> BTreeSet<&RelPath> {
        let paths = self.annotations.iter().flat_map(|it| &it.anchor.path);
        paths.collect()
    }

    /// The last text that was annotated is the likeliest to be here.
    fn last_texts(&self) -> BTreeMap<&RelPath, &ContentHash> {
        let mut texts = BTreeMap::new();
        for anchor in self.annotations.iter().map(|it| &it.anchor) {
            if let (Some(path), Some(blob), Side::New) = (&anchor.path, &anchor.blob, anchor.side) {
                texts.insert(path, blob);
            }
        }
        texts
    }
}

/// The files of all the questions, which are read at once. One with no text counts as empty.
struct Texts<'q> {
    /// `None` where the commit was pruned or never fetched.
    old: HashMap<(&'q CommitId, &'q RelPath), Option<Text>>,
    now: HashMap<&'q RelPath, Text>,
    new_names: &'q HashMap<RelPath, RelPath>,
}

impl<'q> Texts<'q> {
    fn read(
        sources: &Sources,
        vcs: &dyn Vcs,
        questions: &'q [Question],
        new_names: &'q HashMap<RelPath, RelPath>,
    ) -> Result<Texts<'q>> {
        let (mut files, mut names) = (HashSet::new(), BTreeSet::new());
        for question in questions {
            for path in question.paths() {
                let name = new_names.get(path).unwrap_or(path);
                files.insert((question.their_start, path));
                files.extend([(question.our_start, path), (question.our_start, name)]);
                names.insert(name);
            }
        }
        let (files, names) = (Vec::from_iter(files), Vec::from_iter(names));
        let old = vcs.texts_across(&files)?;
        Ok(Texts {
            old: files.into_iter().zip(old).collect(),
            now: texts_in(sources, &Revision::WorkTree, names)?,
            new_names,
        })
    }

    /// A file at `start` and now. It may have been renamed before `start`, or since.
    fn ours(&self, start: &'q CommitId, path: &'q RelPath) -> Option<(&Text, &Text)> {
        let name = self.new_names.get(path).unwrap_or(path);
        let mut old = self.old[&(start, path)].as_ref()?;
        if old.is_empty() {
            old = self.old[&(start, name)].as_ref()?;
        }
        Some((old, &self.now[name]))
    }
}

fn texts_in<'p>(
    sources: &Sources,
    revision: &Revision,
    paths: Vec<&'p RelPath>,
) -> Result<HashMap<&'p RelPath, Text>> {
    let contents = revision.contents(sources, &paths)?.into_iter();
    let texts = contents.map(|content| content.and_then(|it| it.text().ok()).unwrap_or_default());
    Ok(paths.into_iter().zip(texts).collect())
}

/// A line that was replaced does not count, since any two changes to that line would share it.
fn edits<'t>(old: &'t [u8], new: &'t [u8]) -> HashSet<Edit<'t>> {
    let (old_lines, new_lines) = (trimmed_lines(old), trimmed_lines(new));
    let in_old: HashSet<_> = old_lines.iter().collect();
    let in_new: HashSet<_> = new_lines.iter().collect();
    let mut edits = HashSet::new();
    for hunk in exact_hunks(old, new) {
        let is_deletion = hunk.new.is_empty();
        for line in &new_lines[hunk.new] {
            if is_significant(line) && !in_old.contains(line) {
                edits.insert(Edit::Added(line));
            }
        }
        for line in &old_lines[hunk.old] {
            if is_deletion && is_significant(line) && !in_new.contains(line) {
                edits.insert(Edit::Deleted(line));
            }
        }
    }
    edits
}

/// The signs of a change that brings no new words, such as indenting a line or swapping two.
fn new_neighbours<'t>(old: &'t [u8], new: &'t [u8]) -> HashSet<Edit<'t>> {
    let neighbours = |text: &'t [u8]| {
        let mut pairs = HashSet::new();
        let mut above = &text[..0];
        for line in text.lines_with_terminator().chain([above]) {
            pairs.insert(Edit::Neighbours(above, line));
            above = line;
        }
        pairs
    };
    let (in_old, mut in_new) = (neighbours(old), neighbours(new));
    in_new.retain(|pair| !in_old.contains(pair));
    in_new
}
