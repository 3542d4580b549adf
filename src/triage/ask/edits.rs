//! Asking for the edits of a chosen option. They are made on copies; the result is a journal that
//! has yet to be written.

use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::json;

use super::line_ends::{plain, restore_like};
use super::question::{Faults, Question};
use super::sections::{file_sections, section, theme_sections};
use crate::model::MAX_FILE_BYTES;
use crate::model::RelPath;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::journal::{Journal, JournalEntry};
use crate::triage::options::{FileAction, Plan};
use crate::triage::scan::{BUDGET, FileTexts, ThemeScan};
use crate::triage::theme::Theme;
use crate::triage::tree::{Digest, Tree};

pub struct Edits<'a> {
    feedback: &'a CustomerFeedback,
    pub theme: &'a Theme,
    plan: &'a Plan,
    sources: FileTexts,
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
        theme: &'a Theme,
        scan: &ThemeScan,
        plan: &'a Plan,
        tree: Tree,
    ) -> Result<Edits<'a>> {
        let untouched = |path: &RelPath| {
            let before = tree.read(path, MAX_FILE_BYTES as usize)?;
            let digest_now = before.as_ref().map(Digest::of);
            let digest_read = scan.file(path).map(|file| &file.digest);
            if digest_now.as_ref() != digest_read {
                let id = theme.id;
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
            let mode = permissions.map(|permissions| permissions.mode());
            Ok(JournalEntry {
                path: path.clone(),
                after: before.clone(),
                before,
                mode,
            })
        };
        let mut start = Vec::new();
        for change in &plan.changes {
            let mut entry = untouched(&change.path)?;
            if let Some(to) = &change.to {
                start.push(JournalEntry {
                    after: entry.after.take(),
                    mode: entry.mode,
                    ..untouched(to)?
                });
            } else if change.kind == FileAction::Delete {
                entry.after = None;
            }
            start.push(entry);
        }
        let mut sources: FileTexts = start
            .iter()
            .filter_map(|it| Some((it.path.clone(), it.before.clone()?)))
            .collect();
        // The other files that matter show how the edited ones are called.
        let mut room = BUDGET.saturating_sub(sources.iter().map(|(_, text)| text.len()).sum());
        for file in scan
            .read
            .iter()
            .filter(|file| file.reason.is_some() && plan.paths().all(|path| *path != file.path))
        {
            if let Ok(Some(text)) = tree.read(&file.path, room) {
                room -= text.len();
                sources.push((file.path.clone(), text));
            }
        }
        Ok(Edits {
            feedback,
            theme,
            plan,
            sources,
            start,
        })
    }
}

impl Question for Edits<'_> {
    const KEY: &'static str = "edits";
    const TASK: &'static str = include_str!("edits.md");
    type Element = AnsweredEdit;
    type Checked = Journal;

    fn material(&self) -> String {
        theme_sections(self.theme, self.feedback)
            + &section("Option", [json!(self.plan)])
            + &file_sections(&self.sources)
    }

    fn check(&self, answer: Vec<AnsweredEdit>, faults: &mut Faults) -> Option<Journal> {
        let mut entries = self.start.clone();
        for edit in answer {
            faults.unless_ok(edit.make(&mut entries));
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
    fn make(self, entries: &mut [JournalEntry]) -> Result<()> {
        let path = RelPath::new(&self.path)?;
        let entry = entries.iter_mut().find(|entry| entry.path == path);
        let entry = entry.with_context(|| format!("{path} is not a file of the chosen option"))?;
        ensure!(
            entry.after.is_some() || entry.before.is_none(),
            "{path} is deleted or moved by the chosen option"
        );
        let old = entry.after.as_deref().unwrap_or_default();
        let new = match (self.content, self.find, self.replace) {
            (Some(content), None, None) => content,
            (None, Some(find), Some(replace)) if !find.is_empty() => {
                let text = plain(old);
                let find = plain(&find);
                let count = text.matches(&*find).count();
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
