//! How a review's base went from one commit to another.

use crate::model::{CommitId, RelPath};

#[derive(Clone)]
pub struct BaseMove {
    pub from: CommitId,
    pub onto: CommitId,
    /// Oldest first. What lies between them is the review's own work, which has landed upstream.
    pub intakes: Vec<Intake>,
}

/// A run of commits that upstream made.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Intake {
    pub from: CommitId,
    pub onto: CommitId,
    /// The review's own commits that `from` lacks, oldest first, with those that were since
    /// rewritten. The run may hold a copy of their changes.
    pub own_work: Vec<WorkOn>,
}

/// The commit that some work stands on, and then a commit of that work.
pub type WorkOn = (CommitId, CommitId);

/// A commit that deleted some files, or renamed them.
pub struct Deletion {
    pub commit: CommitId,
    pub parent: CommitId,
    pub paths: Vec<RelPath>,
}

impl BaseMove {
    /// A move that is all upstream's.
    pub fn whole(from: &CommitId, onto: &CommitId) -> BaseMove {
        BaseMove {
            from: from.clone(),
            onto: onto.clone(),
            intakes: Vec::from_iter((from != onto).then(|| Intake::new(from, onto))),
        }
    }
}

impl Intake {
    pub fn new(from: &CommitId, onto: &CommitId) -> Intake {
        Intake {
            from: from.clone(),
            onto: onto.clone(),
            own_work: Vec::new(),
        }
    }
}
