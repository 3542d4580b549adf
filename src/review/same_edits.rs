//! Whether another review's edits are here.
//!
//! Commits cannot tell where the work was never committed, or was rebased, squashed or picked.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::Result;
use bstr::ByteSlice;

use crate::compare::{Revision, Sources, exact_hunks, later_names};
use crate::model::{CommitId, ContentHash, RelPath, Side, Text};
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

/// A line that was added, or one that was deleted with nothing in its place.
#[derive(PartialEq, Eq, Hash)]
enum Edit<'t> {
    Added(&'t [u8]),
    Deleted(&'t [u8]),
}

/// For each question, whether the edits to any annotated file are here too. `None` where no
/// annotation is on a changed file, so there is no telling.
pub fn are_here(
    sources: &Sources,
    vcs: &dyn Vcs,
    questions: &[Question],
) -> Result<Vec<Option<bool>>> {
    let texts = Texts::read(sources, vcs, questions)?;
    let answer = |question| answer(sources, &texts, question);
    questions.iter().map(answer).collect()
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

fn answer(sources: &Sources, texts: &Texts, question: &Question) -> Result<Option<bool>> {
    let mut outcome = None;
    for (path, blob) in question.last_texts() {
        let (Some(their_old), Some(our_old)) = (
            &texts.old[&(question.their_start, path)],
            &texts.old[&(question.our_start, path)],
        ) else {
            return Ok(None);
        };
        let their_new = sources.blob(blob)?;
        let theirs = edits(their_old, &their_new);
        if theirs.is_empty() {
            continue;
        }
        let ours = edits(our_old, &texts.now[path]);
        let is_here = is_mostly_in(&theirs, &ours)
            && (!question.may_be_rival || has_commented(sources, question, path, &theirs, &ours)?);
        if is_here {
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

/// Whether a comment on the file is on no line of their own, or on lines that are all here.
fn has_commented(
    sources: &Sources,
    question: &Question,
    path: &RelPath,
    theirs: &HashSet<Edit>,
    ours: &HashSet<Edit>,
) -> Result<bool> {
    for anchor in question.annotations.iter().map(|it| &it.anchor) {
        let (Some(blob), true) = (&anchor.blob, anchor.path.as_ref() == Some(path)) else {
            continue;
        };
        let text = sources.blob(blob)?;
        let rows = anchor.range.map_or(0..usize::MAX, |range| range.rows());
        let lines = text.lines().take(rows.end).skip(rows.start);
        let commented: HashSet<_> = lines.map(<[u8]>::trim_ascii).collect();
        let is_commented = |edit: &Edit| matches!(edit, Edit::Added(it) if commented.contains(it));
        if !theirs.difference(ours).any(is_commented) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Question<'_> {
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
}

impl<'q> Texts<'q> {
    fn read(sources: &Sources, vcs: &dyn Vcs, questions: &'q [Question]) -> Result<Texts<'q>> {
        let (mut files, mut paths) = (HashSet::new(), BTreeSet::new());
        for question in questions {
            for path in question.last_texts().into_keys() {
                files.extend([(question.their_start, path), (question.our_start, path)]);
                paths.insert(path);
            }
        }
        let (files, paths) = (Vec::from_iter(files), Vec::from_iter(paths));
        let old = vcs.texts_across(&files)?;
        Ok(Texts {
            old: files.into_iter().zip(old).collect(),
            now: texts_in(sources, &Revision::WorkTree, paths)?,
        })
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
    let trimmed = |text: &'t [u8]| Vec::from_iter(text.lines().map(<[u8]>::trim_ascii));
    let (old_lines, new_lines) = (trimmed(old), trimmed(new));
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

/// Blank lines and lone brackets are in everyone's work.
fn is_significant(line: &[u8]) -> bool {
    line.chars().any(char::is_alphanumeric)
}
