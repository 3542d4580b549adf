//! A theme: the complaints that ask for one thing.

use serde::{Deserialize, Serialize};

use super::feedback::{Feedback, ItemId};
use crate::model::words;

pub type ThemeId = usize;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Theme {
    pub id: ThemeId,
    pub title: String,
    pub intent: String,
    pub category: Category,
    /// Never empty.
    pub complaints: Vec<Complaint>,
    /// The user's word, which wins over the complaints'.
    pub relabelled: Option<Severity>,
    /// The user's word on whether it advances, which wins over the rule.
    pub overruled: Option<bool>,
}

/// An item, or one part of an item that makes several.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Complaint {
    pub item: ItemId,
    pub part: Option<String>,
    pub severity: Severity,
}

words! {
    Category in "PascalCase" {
        #[serde(rename = "UX")]
        #[strum(serialize = "UX")]
        Ux,
        Performance, Bug, Feature, Content, Other,
    }

    /// Ordered most severe first.
    Severity in "PascalCase" { Critical, Important, Minor }
}

impl Theme {
    /// A theme that a board has yet to number.
    pub fn new(
        title: String,
        intent: String,
        category: Category,
        complaints: Vec<Complaint>,
    ) -> Theme {
        Theme {
            id: 0,
            title,
            intent,
            category,
            complaints,
            relabelled: None,
            overruled: None,
        }
    }

    pub fn severity(&self) -> Severity {
        let worst = || {
            self.complaints
                .iter()
                .map(|complaint| complaint.severity)
                .min()
        };
        self.relabelled.or_else(worst).unwrap_or(Severity::Minor)
    }

    /// Its items, in order, each once.
    pub fn items(&self) -> Vec<ItemId> {
        let mut items: Vec<_> = self
            .complaints
            .iter()
            .map(|complaint| complaint.item)
            .collect();
        items.sort_unstable();
        items.dedup();
        items
    }

    pub fn mentions(&self, feedback: &Feedback) -> usize {
        feedback.mentions(self.items())
    }

    pub fn advances(&self, feedback: &Feedback) -> bool {
        self.overruled.unwrap_or_else(|| {
            self.severity() == Severity::Critical || self.mentions(feedback) >= 2
        })
    }

    /// Sorts the most severe theme first, then the most mentioned.
    pub fn rank(&self, feedback: &Feedback) -> impl Ord + use<> {
        (
            self.severity(),
            std::cmp::Reverse(self.mentions(feedback)),
            self.id,
        )
    }
}

impl Complaint {
    pub fn text<'a>(&'a self, feedback: &'a Feedback) -> &'a str {
        self.part
            .as_deref()
            .unwrap_or(&feedback.item(self.item).text)
    }
}
