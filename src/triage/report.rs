//! A triage as the front ends show it. Its fields are the public JSON of `triage show`.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

use super::ask;
use super::feedback::{CustomerFeedback, Item, QUESTION, Reading};
use super::options::{Letter, PlannedChange};
use super::scan::{Basis, Coverage, LookResult, Todo};
use super::state::{Approved, Skip, Step, StepName, Triage};
use super::theme::{Theme, ThemeCategory, ThemeKind, ThemeSeverity};
use crate::model::{ItemId, Line, RelPath, ThemeId};

#[derive(Serialize)]
pub struct Report<'a> {
    pub step: StepName,
    pub draft: bool,
    pub question: Option<&'static str>,
    pub reading: &'a Reading,
    pub items: &'a [Item],
    /// Those that advance, most severe first, then the flagged ones, then praise and noise.
    pub themes: Vec<ThemeReport<'a>>,
    /// Set while the themes are being answered by hand, and some batches are still to come.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batches: Option<Batches>,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Batches {
    pub answered: usize,
    pub total: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct ThemeReport<'a> {
    pub id: ThemeId,
    pub title: &'a str,
    pub intent: &'a str,
    pub category: ThemeCategory,
    #[serde(skip_serializing_if = "ThemeKind::is_complaint")]
    pub kind: ThemeKind,
    pub severity: ThemeSeverity,
    pub mentions: usize,
    pub advance: bool,
    pub items: Vec<ItemId>,
    pub files: Vec<FileReport<'a>>,
    pub set_aside: Vec<&'a RelPath>,
    pub left_out: &'a [RelPath],
    /// The files of which only the matching parts were read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub in_parts: Vec<&'a RelPath>,
    /// What a model has asked for by hand, and is yet to be shown.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub looked: &'a [LookResult],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<&'a Skip>,
    pub options: Vec<OptionReport<'a>>,
    pub chosen: Option<Letter>,
    pub applied: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ThemeFile")]
pub struct FileReport<'a> {
    pub path: &'a RelPath,
    pub line: Line,
    pub reason: &'a str,
    pub coverage: Coverage,
    pub coverage_from: Basis,
    pub tests: &'a [RelPath],
    pub todos: &'a [Todo],
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ThemeOption")]
pub struct OptionReport<'a> {
    pub option: Letter,
    pub approach: &'static str,
    pub changes: &'a [PlannedChange],
    pub reason: &'a str,
    pub flags: Vec<String>,
}

impl Triage {
    pub fn report(&self) -> Report<'_> {
        let feedback = &self.feedback;
        let plain = |theme| ThemeReport::new(theme, feedback);
        let mut themes: Vec<_> = match &self.step {
            Step::Clarify { .. } | Step::Format => Vec::new(),
            Step::Themes(board) => board.themes().iter().map(plain).collect(),
            Step::Work(work) => {
                let approved = work
                    .approved
                    .iter()
                    .map(|approved| ThemeReport::approved(approved, feedback));
                approved.chain(work.held.iter().map(plain)).collect()
            }
        };
        themes.sort_by_key(|theme| {
            (
                !theme.advance,
                theme.kind,
                theme.severity,
                Reverse(theme.mentions),
                theme.id,
            )
        });
        let batches = match &self.step {
            Step::Themes(board) => board.by_hand.as_ref().map(|answered| Batches {
                answered: answered.batches,
                total: ask::batches(&feedback.items).len(),
            }),
            _ => None,
        };
        let step = self.step.name();
        let question = (step == StepName::Clarify).then_some(QUESTION);
        Report {
            step,
            draft: self.draft,
            question,
            reading: &feedback.reading,
            items: &feedback.items,
            themes,
            batches,
        }
    }
}

impl Report<'_> {
    pub fn item(&self, id: ItemId) -> &Item {
        &self.items[id.index()]
    }
}

impl<'a> ThemeReport<'a> {
    fn new(theme: &'a Theme, feedback: &CustomerFeedback) -> ThemeReport<'a> {
        ThemeReport {
            id: theme.id,
            title: &theme.title,
            intent: &theme.intent,
            category: theme.category,
            kind: theme.kind,
            severity: theme.severity(),
            mentions: theme.mentions(feedback),
            advance: theme.advances(feedback),
            items: theme.items(),
            files: Vec::new(),
            set_aside: Vec::new(),
            left_out: &[],
            in_parts: Vec::new(),
            looked: &[],
            skipped: None,
            options: Vec::new(),
            chosen: None,
            applied: false,
        }
    }

    fn approved(approved: &'a Approved, feedback: &CustomerFeedback) -> ThemeReport<'a> {
        let scan = &approved.scan;
        let files = scan.read.iter().filter_map(|file| {
            Some(FileReport {
                path: &file.path,
                line: file.line,
                reason: file.reason.as_deref()?,
                coverage: file.coverage,
                coverage_from: file.coverage_from,
                tests: &file.tests,
                todos: &file.todos,
            })
        });
        let options = approved
            .options()
            .into_iter()
            .flat_map(|options| options.iter())
            .map(|(option, plan)| OptionReport {
                option,
                approach: option.approach(),
                changes: &plan.changes,
                reason: &plan.reason,
                flags: plan.flags(scan),
            });
        ThemeReport {
            files: files.collect(),
            set_aside: scan
                .read
                .iter()
                .filter(|file| file.reason.is_none())
                .map(|file| &file.path)
                .collect(),
            left_out: &scan.left_out,
            in_parts: scan
                .read
                .iter()
                .filter(|it| it.in_parts)
                .map(|it| &it.path)
                .collect(),
            looked: &approved.looks.findings,
            skipped: approved.skipped.as_ref(),
            options: options.collect(),
            chosen: approved.chosen(),
            applied: approved.is_applied(),
            ..ThemeReport::new(&approved.theme, feedback)
        }
    }
}
