//! A theme: the complaints that ask for one thing.

use serde::{Deserialize, Serialize};

use super::feedback::{CustomerFeedback, ItemId};
use crate::model::parse_word;

pub type ThemeId = usize;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Theme {
    pub id: ThemeId,
    pub title: String,
    pub intent: String,
    pub category: ThemeCategory,
    /// Never empty.
    pub complaints: Vec<Complaint>,
    /// The severity that the user set. It wins over those of the complaints.
    pub relabelled: Option<ThemeSeverity>,
    /// Whether the user advanced or held it. That wins over the rule in `advances`.
    pub overruled: Option<bool>,
}

/// An item, or one part of an item that makes several.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Complaint {
    pub item: ItemId,
    pub part: Option<String>,
    pub severity: ThemeSeverity,
}

/// What kind of thing a theme asks for.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(try_from = "String")]
#[strum(ascii_case_insensitive)]
pub enum ThemeCategory {
    #[serde(rename = "UX")]
    #[strum(serialize = "UX")]
    Ux,
    Performance,
    Bug,
    Feature,
    Content,
    Other,
}

impl TryFrom<String> for ThemeCategory {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        parse_word("category", &text)
    }
}

/// Ordered most severe first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(try_from = "String")]
#[strum(ascii_case_insensitive)]
pub enum ThemeSeverity {
    Critical,
    Important,
    Minor,
}

impl TryFrom<String> for ThemeSeverity {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        parse_word("severity", &text)
    }
}

impl Theme {
    /// A theme that a board has yet to number.
    pub fn new(
        title: String,
        intent: String,
        category: ThemeCategory,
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

    pub fn severity(&self) -> ThemeSeverity {
        let worst = || {
            self.complaints
                .iter()
                .map(|complaint| complaint.severity)
                .min()
        };
        self.relabelled
            .or_else(worst)
            .unwrap_or(ThemeSeverity::Minor)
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

    pub fn mentions(&self, feedback: &CustomerFeedback) -> usize {
        feedback.mentions(self.items())
    }

    pub fn advances(&self, feedback: &CustomerFeedback) -> bool {
        self.overruled.unwrap_or_else(|| {
            self.severity() == ThemeSeverity::Critical || self.mentions(feedback) >= 2
        })
    }

    /// Sorts the most severe theme first, then the most mentioned.
    pub fn rank(&self, feedback: &CustomerFeedback) -> impl Ord + use<> {
        (
            self.severity(),
            std::cmp::Reverse(self.mentions(feedback)),
            self.id,
        )
    }
}

impl Complaint {
    pub fn text<'a>(&'a self, feedback: &'a CustomerFeedback) -> &'a str {
        self.part
            .as_deref()
            .unwrap_or(&feedback.item(self.item).text)
    }
}
