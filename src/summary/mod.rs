//! Comments and scores to counts, groups, JSON and the prompt. No I/O.

mod asking;
mod changed_lines;
mod dashboard;
mod detail;
mod diff;
mod evidence;
mod excerpt;
mod export;
mod figures;
mod listing;
mod markdown;
mod plan;
mod prompt;
mod round;
mod stand_ins;
mod suggestion;
mod text;

use schemars::JsonSchema;
use serde::Serialize;

pub use asking::{Patches, guide_prompt, guide_rejection, question_prompt};
pub use dashboard::{Bar, Dashboard, TrendRow};
pub use detail::{CommentedLines, Detail};
pub use diff::{DiffEdit, DiffFile, DiffHunk};
pub use evidence::{Evidence, FileEvidence, OwnLines};
pub use excerpt::{CodeLine, Excerpt, FileRemark, RemarkKind};
pub use export::{EXPORT_VERSION, Export};
pub use figures::{Figures, FileFigures, Totals};
pub use listing::{Group, Listing, Outline, Selection};
pub use markdown::{cut, fence, span};
pub use plan::{PlanFeedback, plan_prompt, plan_prompt_within};
pub use prompt::{Answering, is_prompt, pointer_to_prompt, prompt, prompt_within};
pub use round::Round;
pub use stand_ins::{StandIns, attaching_nothing};
pub use suggestion::{Part, parts, short_text};
pub use text::{counted, first_line, headline, one_line, printable, state};

use crate::model::{ChangeKind, Comment, CommitId, Flag, RelPath, Scored};

/// Everything in the review scope.
pub struct Overview {
    /// The branch; else the commit, or outside git the folder's name.
    pub name: String,
    pub base: Option<CommitId>,
    /// The base as people name it: `main (1a2b3c4)`.
    pub base_label: Option<String>,
    /// The round that is under way.
    pub round: u32,
    /// By path, then line.
    pub comments: Vec<Comment>,
    pub scores: Vec<Scored>,
    /// How many more scores there were, on lines that have been edited since.
    pub lapsed_scores: usize,
    pub files: Vec<FileState>,
    /// The round whose verdict stands.
    pub last_round: Option<Round>,
    /// What the user should know was left out.
    pub notes: Vec<String>,
}

/// A file of the changeset.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FileState {
    pub path: RelPath,
    pub change: ChangeKind,
    pub reviewed: bool,
    /// Counted only for a dashboard.
    pub lines: Option<LineCounts>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct LineCounts {
    pub added: usize,
    pub deleted: usize,
    /// Those that the diff from the read text adds, and those that it deletes.
    pub unread: usize,
}

impl Overview {
    /// The comments that still exist. A vanished marker is listed, but not counted or handed over.
    pub fn existing_comments(&self) -> impl Iterator<Item = &Comment> + Clone {
        self.comments
            .iter()
            .filter(|comment| comment.flag != Some(Flag::Vanished))
    }
}
