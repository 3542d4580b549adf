//! Where a triage stands. Each step holds only what its gate let through: there is no scan without
//! an approved theme, and no choice without three checked options.
//!
//! `Triage`, serialized, is a released stored format, and so is every type inside it. Changing the
//! name of a field or a variant, or their shape, needs a store migration. A new field needs none
//! if it has a default. The states in `tests/triage-states/` must keep opening.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::board::Board;
use super::feedback::CustomerFeedback;
use super::journal::Journal;
use super::options::{Letter, Options, Plan};
use super::scan::{Looks, ThemeScan};
use super::theme::Theme;
use crate::model::{ThemeId, words};
use crate::triage::TriageError;

#[derive(Debug, Serialize, Deserialize)]
pub struct Triage {
    pub(super) feedback: CustomerFeedback,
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
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Work {
    /// Most severe first, and never empty.
    pub approved: Vec<Approved>,
    pub held: Vec<Theme>,
    pub lcov: Option<PathBuf>,
    /// Set only while files are being written.
    pub journal: Option<Journal>,
    /// The theme that the user took a prompt for, where that is not simply the next one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompted: Option<ThemeId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Approved {
    pub theme: Theme,
    pub scan: ThemeScan,
    pub stage: Stage,
    /// Never set for a theme that is chosen or applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Skip>,
    #[serde(default, skip_serializing_if = "Looks::is_empty")]
    pub looks: Looks,
}

/// Why the steps pass over a theme.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Skip {
    pub kind: SkipKind,
    /// In the agent's words.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Stage {
    Scanned,
    Proposed(Options),
    Chosen(Options, Letter),
    Applied(Options, Letter),
}

words! {
    StepName in "lowercase" { Clarify, Format, Themes, Files, Proposals, Chosen, Done }

    SkipKind in "snake_case" { ByUser, NoCodeChange, CannotBePlaced }
}

impl Step {
    /// After gate 1 each theme has its own stage, so the step is named for the most urgent: a
    /// choice to apply, then a theme without options.
    pub fn name(&self) -> StepName {
        match self {
            Step::Clarify { .. } => StepName::Clarify,
            Step::Format => StepName::Format,
            Step::Themes(_) => StepName::Themes,
            Step::Work(work) if work.next_chosen().is_some() => StepName::Chosen,
            Step::Work(work) if work.next_scanned().is_some() => StepName::Files,
            Step::Work(work) if work.approved.iter().any(Approved::is_applied) => StepName::Done,
            Step::Work(work) if work.approved.iter().all(Approved::is_skipped) => StepName::Done,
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

    /// Whether files are being written, or a process died while it wrote them.
    pub fn has_journal(&self) -> bool {
        matches!(self, Step::Work(work) if work.journal.is_some())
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
    /// The refusal of a command that does not belong to this step.
    pub(super) fn out_of_order(self) -> anyhow::Error {
        TriageError::TriageOutOfOrder {
            step: self.to_string(),
        }
        .into()
    }
}

impl Work {
    /// The most severe theme that has no options yet, and is not skipped.
    pub fn next_scanned(&self) -> Option<&Approved> {
        let is_due = |it: &&Approved| matches!(it.stage, Stage::Scanned) && !it.is_skipped();
        self.approved.iter().find(is_due)
    }

    /// The most severe theme that waits to be applied.
    pub fn next_chosen(&self) -> Option<&Approved> {
        self.approved.iter().find(|it| it.plan().is_some())
    }

    /// The theme that an answer carried by hand is about.
    pub fn asked_by_hand(&self) -> Option<ThemeId> {
        let next = self.next_chosen().or(self.next_scanned());
        self.prompted.or(next.map(|it| it.theme.id))
    }

    /// An approved theme that has not been applied.
    pub fn unapplied(&mut self, id: ThemeId) -> Result<&mut Approved> {
        let found = self.approved.iter_mut().find(|it| it.theme.id == id);
        match found.with_context(|| format!("theme {id} is not among the approved themes"))? {
            applied if applied.is_applied() => bail!("theme {id} has been applied"),
            open => Ok(open),
        }
    }

    /// Puts back a theme that was worked on as a copy. A prompt that was taken for it is now stale.
    pub fn update(&mut self, approved: Approved) -> Result<()> {
        let id = approved.theme.id;
        if approved.looks.is_empty() {
            self.prompted.take_if(|prompted| *prompted == id);
        } else {
            // A model that has asked for more is owed another prompt for the same theme.
            self.prompted = Some(id);
        }
        *self.unapplied(id)? = approved;
        Ok(())
    }
}

impl Approved {
    pub fn new(theme: Theme, scan: ThemeScan) -> Approved {
        Approved {
            theme,
            scan,
            stage: Stage::Scanned,
            skipped: None,
            looks: Looks::default(),
        }
    }

    /// Moves the theme to a stage, where it is not skipped and the agent may look afresh.
    pub fn enter(&mut self, stage: Stage) {
        self.stage = stage;
        self.skipped = None;
        self.looks = Looks::default();
    }

    /// Takes back any choice, and keeps any options.
    pub fn skip(&mut self, skip: Skip) {
        let stage = match self.options() {
            Some(options) => Stage::Proposed(options.clone()),
            None => Stage::Scanned,
        };
        self.enter(stage);
        self.skipped = Some(skip);
    }

    pub fn is_skipped(&self) -> bool {
        self.skipped.is_some()
    }

    /// The option that waits to be applied.
    pub fn plan(&self) -> Option<&Plan> {
        match &self.stage {
            Stage::Chosen(options, letter) => Some(options.get(*letter)),
            _ => None,
        }
    }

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
