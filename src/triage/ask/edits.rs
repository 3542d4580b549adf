//! Asking for the edits of a chosen option. They are made on copies; the result is a journal that
//! has yet to be written.

use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::json;

use super::line_ends::{as_shown, restore_like};
use super::question::{Faults, Question};
use super::sections::{file_sections, section, theme_sections};
use crate::model::{MAX_FILE_BYTES, RelPath};
use crate::triage::feedback::CustomerFeedback;
use crate::triage::journal::{Journal, JournalEntry};
use crate::triage::options::{FileAction, Plan};
use crate::triage::scan::{Looks, MAX_FILE, Source, ThemeScan, WHOLE_BUDGET, Words, share_out};
use crate::triage::state::Approved;
use crate::triage::theme::Theme;
use crate::triage::tree::{Digest, Tree};

/// A file to edit is given whole up to this size, even if nobody asked.
const ALWAYS_WHOLE: usize = 64 << 10;
/// How many complaints the prompt quotes.
const COMPLAINTS: usize = 10;

pub struct Edits<'a> {
    feedback: &'a CustomerFeedback,
    theme: &'a Theme,
    plan: &'a Plan,
    scan: &'a ThemeScan,
    looks: &'a Looks,
    sources: Vec<Source>,
    /// Every file of the plan, with its deletions and moves already made.
    start: Vec<JournalEntry>,
}

#[derive(Deserialize)]
pub struct AnsweredEdit {
    path: String,
    content: Option<String>,
    find: Option<String>,
    replace: Option<String>,
}

impl<'a> Edits<'a> {
    /// Fails unless the plan's files are as they were read.
    pub fn new(
        feedback: &'a CustomerFeedback,
        approved: &'a Approved,
        plan: &'a Plan,
        tree: Tree,
    ) -> Result<Edits<'a>> {
        let Approved {
            theme, scan, looks, ..
        } = approved;
        let mut start = Vec::new();
        for change in &plan.changes {
            let mut entry = unedited(&change.path, approved, tree)?;
            if let Some(to) = &change.to {
                start.push(JournalEntry {
                    after: entry.after.take(),
                    mode: entry.mode,
                    ..unedited(to, approved, tree)?
                });
            } else if change.kind == FileAction::Delete {
                entry.after = None;
            }
            start.push(entry);
        }
        Ok(Edits {
            feedback,
            theme,
            plan,
            scan,
            looks,
            sources: sources(approved, plan, &Words::of_theme(theme, feedback), tree),
            start,
        })
    }

    /// Whether the agent saw only parts of the file that is at `path` once the moves are made.
    fn is_in_parts(&self, path: &RelPath) -> bool {
        let moved = self
            .plan
            .changes
            .iter()
            .find(|it| it.to.as_ref() == Some(path));
        let origin = moved.map_or(path, |change| &change.path);
        self.sources
            .iter()
            .any(|it| it.path == *origin && it.parts.is_some())
    }
}

/// An entry that leaves the file as it is. Fails if the file is read-only, or has changed since the
/// scan read it.
fn unedited(path: &RelPath, approved: &Approved, tree: Tree) -> Result<JournalEntry> {
    let before = tree.read(path, MAX_FILE_BYTES as usize)?;
    let digest_now = before.as_ref().map(Digest::of);
    let digest_read = approved.scan.file(path).map(|file| &file.digest);
    if digest_now.as_ref() != digest_read {
        let id = approved.theme.id;
        bail!(
            "{path} has changed since it was read; \
             add it to theme {id}'s files again, or propose again"
        );
    }
    let permissions = tree.metadata(path)?.map(|metadata| metadata.permissions());
    ensure!(
        !permissions.as_ref().is_some_and(|it| it.readonly()),
        "{path} is read-only"
    );
    Ok(JournalEntry {
        path: path.clone(),
        after: before.clone(),
        before,
        mode: permissions.map(|permissions| permissions.mode()),
    })
}

/// The files to edit, and those that the agent has asked for at this step.
fn sources(approved: &Approved, plan: &Plan, words: &Words, tree: Tree) -> Vec<Source> {
    let mut edited = Vec::new();
    let mut asked_for = Vec::new();
    for file in &approved.scan.read {
        let change = plan.changes.iter().find(|change| change.path == file.path);
        let is_edited = change.is_some_and(|change| change.kind != FileAction::Delete);
        if (is_edited || approved.looks.has_read(&file.path))
            && let Ok(Some(text)) = tree.read(&file.path, MAX_FILE)
        {
            if is_edited {
                let room = if file.wants_whole {
                    WHOLE_BUDGET
                } else {
                    ALWAYS_WHOLE
                };
                edited.push(Source::new(file, text, words, room));
            } else {
                asked_for.push((file, text));
            }
        }
    }
    edited.extend(share_out(asked_for, words));
    edited
}

impl Question for Edits<'_> {
    const KEY: &'static str = "edits";
    const TASK: &'static str = include_str!("edits.md");
    type Element = AnsweredEdit;
    type Checked = Journal;

    fn material(&self) -> String {
        let is_shown = |path: &RelPath| self.sources.iter().any(|source| source.path == *path);
        let others = self.scan.read.iter().filter(|it| !is_shown(&it.path));
        theme_sections(self.theme, self.feedback, COMPLAINTS)
            + &section("Option", [json!(self.plan)])
            + &section("Other files, to ask for", others.map(|it| json!(it.path)))
            + &file_sections(&self.sources)
    }

    fn looks(&self) -> Option<&Looks> {
        Some(self.looks)
    }

    fn check(&self, answer: Vec<AnsweredEdit>, faults: &mut Faults) -> Option<Journal> {
        let mut entries = self.start.clone();
        for edit in answer {
            faults.ok_or_add(edit.make(&mut entries, self));
        }
        for entry in entries.iter().filter(|entry| entry.after == entry.before) {
            faults.add(format_args!(
                "{} is in the chosen option, but no edit changes it",
                entry.path
            ));
        }
        Some(Journal(entries))
    }
}

impl AnsweredEdit {
    fn make(self, entries: &mut [JournalEntry], edits: &Edits) -> Result<()> {
        let path = RelPath::new(&self.path)?;
        let entry = entries.iter_mut().find(|entry| entry.path == path);
        let entry = entry.with_context(|| format!("{path} is not a file of the chosen option"))?;
        ensure!(
            entry.after.is_some() || entry.before.is_none(),
            "{path} is deleted or moved by the chosen option"
        );
        let old = entry.after.as_deref().unwrap_or_default();
        let new = match (self.content, self.find, self.replace) {
            (Some(_), None, None) if edits.is_in_parts(&path) => bail!(
                "only parts of {path} were shown, so \"content\" would lose the rest; \
                 use \"find\" and \"replace\", or ask for the file"
            ),
            (Some(content), None, None) => content,
            (None, Some(find), Some(replace)) if !find.is_empty() => {
                let text = as_shown(old);
                let find = as_shown(&find);
                let count = occurrences(&text, &find);
                ensure!(
                    count == 1,
                    "the text to find is in {path} {count} times, not once: {find:?}"
                );
                text.replacen(&*find, &replace, 1)
            }
            _ => bail!("an edit of {path} needs either \"content\", or \"find\" and \"replace\""),
        };
        ensure!(
            !new.contains('\0'),
            "the new text of {path} has a NUL in it"
        );
        entry.after = Some(restore_like(old, &new));
        Ok(())
    }
}

/// Unlike `str::matches`, it counts those that overlap: `}\n}` is twice in `}\n}\n}`.
fn occurrences(text: &str, wanted: &str) -> usize {
    let starts = text.char_indices().map(|(start, _)| &text[start..]);
    starts.filter(|rest| rest.starts_with(wanted)).count()
}
