//! Where a triage stands. Each step holds only what its gate let through: there is no scan without an approved theme,
//! and no choice without three checked options. Serialized, this is the stored format.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::board::Board;
use super::feedback::{Feedback, QUESTION};
use super::journal::Journal;
use super::options::{Letter, Options, Plan};
use super::scan::Scan;
use super::theme::{Theme, ThemeId};
use crate::model::words;

#[derive(Debug, Serialize, Deserialize)]
pub struct Triage {
    pub(super) feedback: Feedback,
    pub(super) step: Step,
    /// Whether the built-in analyst stood in for an agent.
    pub(super) draft: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Step {
    Clarify { confirmed: bool },
    Format,
    Themes(Board),
    Work(Work),
}

/// Everything behind gate 1.
#[derive(Debug, Serialize, Deserialize)]
pub struct Work {
    /// Most severe first, and never empty.
    pub approved: Vec<Approved>,
    pub held: Vec<Theme>,
    pub lcov: Option<PathBuf>,
    /// Set only while files are being written.
    pub journal: Option<Journal>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Approved {
    pub theme: Theme,
    pub scan: Scan,
    pub stage: Stage,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Stage {
    Scanned,
    Proposed(Options),
    Chosen(Options, Letter),
    Applied(Options, Letter),
}

words! {
    StepName in "lowercase" { Clarify, Format, Themes, Files, Proposals, Chosen, Done }
}

impl Step {
    /// Behind gate 1 each theme goes at its own pace, and the step is named for what waits most.
    pub fn name(&self) -> StepName {
        match self {
            Step::Clarify { .. } => StepName::Clarify,
            Step::Format => StepName::Format,
            Step::Themes(_) => StepName::Themes,
            Step::Work(work) if work.next_chosen().is_some() => StepName::Chosen,
            Step::Work(work) if work.next_scanned().is_some() => StepName::Files,
            Step::Work(work) if work.approved.iter().any(Approved::is_applied) => StepName::Done,
            Step::Work(_) => StepName::Proposals,
        }
    }

    /// The themes that are chosen and not yet applied, in the order in which they will be.
    pub fn waiting(&self) -> Vec<ThemeId> {
        let Step::Work(work) = self else {
            return Vec::new();
        };
        work.approved
            .iter()
            .filter(|it| matches!(it.stage, Stage::Chosen(..)))
            .map(|it| it.theme.id)
            .collect()
    }

    pub fn board(&mut self) -> Result<&mut Board> {
        match self {
            Step::Themes(board) => Ok(board),
            other => Err(other.name().out_of_order()),
        }
    }

    pub fn work(&mut self) -> Result<&mut Work> {
        match self {
            Step::Work(work) => Ok(work),
            other => Err(other.name().out_of_order()),
        }
    }
}

impl StepName {
    /// What to do at this step.
    pub fn next(self) -> String {
        match self {
            StepName::Clarify => return format!("answer with `triage clarify TEXT`: {QUESTION}"),
            StepName::Format => "confirm how the feedback was read, with `triage confirm`",
            StepName::Themes => "approve the themes, with `triage approve [THEME...]`",
            StepName::Files => "get three options for each theme, with `triage propose`",
            StepName::Proposals => "choose among the options, as in `triage choose 1:B 2:A`",
            StepName::Chosen => "apply the next chosen option, with `triage apply`",
            StepName::Done => {
                "review the edits; then choose for another theme, or `triage start` another"
            }
        }
        .into()
    }

    pub(super) fn out_of_order(self) -> anyhow::Error {
        anyhow!("the triage is at the step `{self}`; first {}", self.next())
    }
}

impl Work {
    /// The index of the most severe theme that has no options yet.
    pub fn next_scanned(&self) -> Option<usize> {
        self.approved
            .iter()
            .position(|it| matches!(it.stage, Stage::Scanned))
    }

    /// The index and plan of the most severe theme that waits to be applied.
    pub fn next_chosen(&self) -> Option<(usize, &Plan)> {
        self.approved
            .iter()
            .enumerate()
            .find_map(|(index, it)| match &it.stage {
                Stage::Chosen(options, letter) => Some((index, options.get(*letter))),
                _ => None,
            })
    }

    /// An approved theme that has not been applied.
    pub fn open(&mut self, id: ThemeId) -> Result<&mut Approved> {
        let found = self.approved.iter_mut().find(|it| it.theme.id == id);
        match found.with_context(|| format!("theme {id} is not among the approved themes"))? {
            applied if applied.is_applied() => bail!("theme {id} has been applied"),
            open => Ok(open),
        }
    }
}

impl Approved {
    pub fn is_applied(&self) -> bool {
        matches!(self.stage, Stage::Applied(..))
    }

    pub fn options(&self) -> Option<&Options> {
        match &self.stage {
            Stage::Scanned => None,
            Stage::Proposed(options) | Stage::Chosen(options, _) | Stage::Applied(options, _) => {
                Some(options)
            }
        }
    }

    pub fn chosen(&self) -> Option<Letter> {
        match self.stage {
            Stage::Chosen(_, letter) | Stage::Applied(_, letter) => Some(letter),
            _ => None,
        }
    }
}
