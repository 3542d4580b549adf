//! The verdict and the new threads of a push.

use super::body::Part;
use super::{Lines, Profile};

#[derive(Debug, Default)]
pub struct NewReview {
    pub event: Event,
    /// The verdict and, where a review has a body, whatever has no other place.
    pub body: Vec<Part>,
    pub threads: Vec<NewThread>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Event {
    #[default]
    Comment,
    Approve,
    RequestChanges,
}

#[derive(Debug)]
pub struct NewThread {
    /// `None` only on a forge whose reviews have no body.
    pub paths: Option<Paths>,
    pub lines: Option<Lines>,
    /// Its `place` names the file, and quotes any lines.
    pub part: Part,
    /// It was made on lines, whether or not it can go on them.
    pub is_about_lines: bool,
}

/// The names of a changed file. They differ if it was renamed.
#[derive(Debug)]
pub struct Paths {
    pub old: String,
    pub new: String,
}

/// Where a new thread can go, from the best to the last resort.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    Lines,
    File,
    /// In the review's body, or on the pull request as a whole.
    General,
}

impl NewReview {
    pub fn is_empty(&self) -> bool {
        self.body.is_empty() && self.threads.is_empty()
    }
}

impl NewThread {
    /// Where it goes, unless the forge refuses it there.
    pub fn spot(&self) -> Spot {
        match (&self.paths, self.lines) {
            (Some(_), Some(_)) => Spot::Lines,
            (Some(_), None) => Spot::File,
            (None, _) => Spot::General,
        }
    }

    /// The thread's text at `spot`. The text names its file and lines only if the forge does not
    /// show them.
    pub fn part_at(&self, spot: Spot) -> Part {
        let is_shown = spot == Spot::Lines || (spot == Spot::File && !self.is_about_lines);
        Part {
            place: self.part.place.clone().filter(|_| !is_shown),
            ..self.part.clone()
        }
    }

    pub(super) fn path(&self) -> &str {
        self.paths.as_ref().map_or("", |paths| &paths.new)
    }

    /// Tells the reviewer that it was refused where the preview showed it, and went to `spot`.
    pub(super) fn note_on_move(&self, forge: &Profile, spot: Spot) -> String {
        let (what, how) = match spot {
            Spot::Lines | Spot::File => ("lines of ", "as a file comment"),
            Spot::General if forge.has_review_body => ("", "in the review's body"),
            Spot::General => ("", "as a general comment"),
        };
        let (forge, path) = (forge.name, self.path());
        format!("{forge} did not take a comment on {what}{path}, so it went {how}")
    }
}
