//! Where a comment was begun. While it is typed, the agent may rewrite the file or switch branch.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Base, ByteString, Checkout, ReviewId, Text};
use crate::store::ReviewRecord;
use crate::vcs::BranchHistory;

/// The editor holds it until the comment is saved, so it outlasts the sidecar.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(with = "serde_json::Map<String, serde_json::Value>")]
pub struct Origin {
    pub checkout: Checkout,
    /// `None` if the review was not stored yet.
    pub review: Option<ReviewId>,
    pub base: Option<Base>,
    /// The file that the comment is about, as the user saw it.
    pub text: Option<ByteString>,
}

impl Origin {
    pub fn text(&self) -> Option<Text> {
        self.text.as_ref().map(|text| text.to_vec().into())
    }

    /// What the review belongs to, if that is no longer checked out.
    pub fn left_checkout(
        &self,
        reviews: &[ReviewRecord],
        history: &dyn BranchHistory,
    ) -> Option<Checkout> {
        // A stored review may have followed its branch to a new name.
        let stored = reviews.iter().find(|it| Some(it.id) == self.review);
        let owner = stored.map_or(&self.checkout, |record| &record.owner);
        // A new review of a branch that is gone would be out of everyone's reach.
        let is_gone = |branch| stored.is_none() && !history.branches().contains(branch);
        let stays_here = history.is_here(owner) || owner.branch.as_ref().is_some_and(is_gone);
        (!stays_here).then(|| owner.clone())
    }
}
