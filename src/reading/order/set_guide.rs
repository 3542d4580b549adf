//! `guide`: checking the chapters that an agent gives, and storing them.
//!
//! Agents read the doc comments of the fields as descriptions.

use std::collections::{HashMap, HashSet};
use std::iter::once;

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::guide::LEFT_OUT;
use crate::compare::Diff;
use crate::model::RelPath;
use crate::reading::since;
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Request};
use crate::review::{current, last_round, writing};
use crate::store::{ChapterRecord, GuideRecord};
use crate::summary::{counted, one_line};

pub const MAX_GUIDE_BYTES: u64 = 1 << 20;
const MAX_CHAPTERS: usize = 50;
const MAX_TITLE_CHARS: usize = 100;
const MAX_TEXT_CHARS: usize = 2000;
/// An error names this many faults, and counts the others.
const MAX_NAMED_FAULTS: usize = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetGuide {
    /// In the order of reading. They replace any earlier guide, and an empty list removes it.
    pub chapters: Vec<NewChapter>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct NewChapter {
    /// A few words.
    pub title: String,
    /// What these files do together, and why, in a few sentences of plain text.
    #[serde(default)]
    pub text: String,
    /// Changed files in the order of reading, relative to the workspace root. A folder stands for
    /// its changed files that no other path names. A file can be in only one chapter.
    pub paths: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct GuideSet {
    pub chapters: usize,
    /// The changed files that are in no chapter. The reviewer is told that they were left out.
    pub left_out: Vec<RelPath>,
}

/// All that is wrong with a guide, so that its author can mend it in one go.
#[derive(Debug, thiserror::Error)]
#[error("the guide was not stored: {0}")]
pub struct GuideFaults(pub String);

impl Request for SetGuide {
    const NAME: &'static str = "set_guide";
    const ALLOWED: Allowed = Allowed::Anyone;
    const EFFECT: Effect = Effect::Writes;
    type Answer = GuideSet;

    fn answer(self, context: &Context) -> Result<GuideSet> {
        since::vcs_of(context)?;
        let review = current::open(context)?;
        let changeset = review.changeset()?;
        let chapters = checked(context, changeset, &self.chapters)?;

        let named: HashSet<_> = chapters.iter().flat_map(|it| &it.paths).collect();
        let changed = changeset.files().iter().map(|file| &file.path);
        let left_out = changed.filter(|path| !chapters.is_empty() && !named.contains(path));
        let set = GuideSet {
            chapters: chapters.len(),
            left_out: left_out.cloned().collect(),
        };
        if !chapters.is_empty() {
            since::ensure_not_accepted(&review)?;
            writing::write(context, |review| {
                let snapshot = last_round::snapshot_for_comment(review)?;
                let guide = GuideRecord { chapters, snapshot };
                review.writer.set_guide(review.id, &guide)
            })?;
        } else if review.record.is_some() {
            writing::write(context, |review| review.writer.remove_guide(review.id))?;
        }
        Ok(set)
    }
}

fn checked(context: &Context, changeset: &Diff, new: &[NewChapter]) -> Result<Vec<ChapterRecord>> {
    ensure!(
        new.len() <= MAX_CHAPTERS,
        GuideFaults(format!("it has more than {MAX_CHAPTERS} chapters"))
    );
    let mut faults = faults_in_words(new);
    let paths = paths_by_chapter(context, changeset, new, &mut faults);
    if !faults.is_empty() {
        let unnamed = faults.len().saturating_sub(MAX_NAMED_FAULTS);
        faults.truncate(MAX_NAMED_FAULTS);
        faults.extend((unnamed > 0).then(|| format!("and {}", counted(unnamed, "more fault"))));
        bail!(GuideFaults(one_line(&faults.join("; "))));
    }
    let record = |(chapter, paths): (&NewChapter, _)| ChapterRecord {
        title: title_of(chapter),
        text: chapter.text.trim().replace("\r\n", "\n"),
        paths,
    };
    Ok(new.iter().zip(paths).map(record).collect())
}

fn title_of(chapter: &NewChapter) -> String {
    one_line(chapter.title.trim())
}

fn faults_in_words(chapters: &[NewChapter]) -> Vec<String> {
    let mut faults = Vec::new();
    let mut titles = HashSet::from([LEFT_OUT.to_owned()]);
    for (chapter, number) in chapters.iter().zip(1..) {
        let title = title_of(chapter);
        if !(1..=MAX_TITLE_CHARS).contains(&title.chars().count()) {
            faults.push(format!(
                "chapter {number} needs a title of 1 to {MAX_TITLE_CHARS} characters"
            ));
        } else if !titles.insert(title) {
            faults.push(format!("chapter {number} needs a title of its own"));
        }
        if chapter.text.chars().count() > MAX_TEXT_CHARS {
            faults.push(format!(
                "the text of chapter {number} is over {MAX_TEXT_CHARS} characters"
            ));
        }
    }
    faults
}

/// Each chapter's files. A file belongs to the path that names it most closely.
fn paths_by_chapter(
    context: &Context,
    changeset: &Diff,
    chapters: &[NewChapter],
    faults: &mut Vec<String>,
) -> Vec<Vec<RelPath>> {
    let workspace = &context.workspace;
    let faults_before = faults.len();
    let mut folders = HashSet::new();
    for file in changeset.files() {
        folders.extend(file.path.folders());
    }
    // For each file or folder that is named, its chapter and its index there. `None` is the root.
    let mut named = HashMap::<Option<RelPath>, (usize, usize)>::new();
    for (chapter, new) in chapters.iter().enumerate() {
        for (index, given) in new.paths.iter().enumerate() {
            let entry = workspace.entry(&workspace.root().join(given));
            let path = match entry {
                // A blank is more likely a slip than a name for every file.
                Ok(None) if !given.is_empty() => None,
                Ok(Some(path)) if changeset.file(&path).is_some() => {
                    changeset.file(&path).map(|file| file.path.clone())
                }
                Ok(Some(path)) if folders.contains(path.as_ref()) => Some(path),
                _ => {
                    faults.push(format!("{given:?} is not a changed file"));
                    continue;
                }
            };
            let (first, _) = *named.entry(path).or_insert((chapter, index));
            if first != chapter {
                let (first, second) = (first + 1, chapter + 1);
                faults.push(format!("{given:?} is in chapters {first} and {second}"));
            }
        }
    }

    let mut placed = Vec::new();
    for file in changeset.files() {
        let folders = file.path.folders().map(|folder| RelPath::new(folder).ok());
        let mut names = once(Some(file.path.clone())).chain(folders).chain([None]);
        if let Some(&place) = names.find_map(|name| named.get(&name)) {
            placed.push((place, &file.path));
        }
    }
    placed.sort();
    let mut paths = vec![Vec::new(); chapters.len()];
    for ((chapter, _), path) in placed {
        paths[chapter].push(path.clone());
    }
    // A chapter whose paths are faulty is named for those already.
    if faults.len() == faults_before {
        let empty = paths.iter().zip(1..).filter(|(own, _)| own.is_empty());
        faults.extend(empty.map(|(_, number)| format!("chapter {number} has no file")));
    }
    paths
}
