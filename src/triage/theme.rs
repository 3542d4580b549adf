//! A theme: the complaints that ask for one thing.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::feedback::CustomerFeedback;
use crate::model::{ItemId, ThemeId, words};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Theme {
    pub id: ThemeId,
    pub title: String,
    pub intent: String,
    pub category: ThemeCategory,
    #[serde(default, skip_serializing_if = "ThemeKind::is_complaint")]
    pub kind: ThemeKind,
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

words! {
    /// Whether a theme asks for anything. `Foreign` is feedback that the built-in analyst cannot
    /// read, and that may hold complaints.
    #[derive(Default)]
    ThemeKind in "lowercase" {
        #[default]
        Complaint,
        Foreign,
        Praise,
        Noise,
    }
}

impl ThemeKind {
    pub fn is_complaint(&self) -> bool {
        *self == ThemeKind::Complaint
    }

    pub fn may_advance(self) -> bool {
        matches!(self, ThemeKind::Complaint | ThemeKind::Foreign)
    }
}

words! {
    /// What kind of thing a theme asks for.
    ThemeCategory in "PascalCase" {
        #[serde(rename = "UX")]
        #[strum(serialize = "UX")]
        Ux,
        Performance,
        Bug,
        Feature,
        Content,
        Other,
    }
}

impl ThemeCategory {
    pub fn is_problem(self) -> bool {
        matches!(self, ThemeCategory::Bug | ThemeCategory::Performance)
    }
}

words! {
    /// Ordered most severe first.
    ThemeSeverity in "PascalCase" {
        Critical,
        Important,
        Minor,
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
            id: ThemeId(0),
            title,
            intent,
            category,
            kind: ThemeKind::Complaint,
            complaints,
            relabelled: None,
            overruled: None,
        }
    }

    /// The theme that holds all the items of a kind, whatever they are about.
    pub fn of_kind(kind: ThemeKind, items: impl IntoIterator<Item = ItemId>) -> Theme {
        let (title, intent) = match kind {
            ThemeKind::Complaint => ("Complaints", "Be heard"),
            ThemeKind::Foreign => (
                "Not understood offline",
                "These do not seem to be in English; an agent can read them",
            ),
            ThemeKind::Praise => ("Praise", "These customers ask for nothing"),
            ThemeKind::Noise => ("Noise", "These name nothing to act on"),
        };
        let whole = |item| Complaint {
            item,
            part: None,
            severity: ThemeSeverity::Minor,
        };
        let complaints = items.into_iter().map(whole).collect();
        Theme {
            kind,
            ..Theme::new(
                title.into(),
                intent.into(),
                ThemeCategory::Other,
                complaints,
            )
        }
    }

    /// Refuses praise and noise, which never pass gate 1.
    pub fn check_may_advance(&self) -> Result<()> {
        ensure!(
            self.kind.may_advance(),
            "theme {} is {}, which never advances; if it is a complaint, give it a category",
            self.id,
            self.kind
        );
        Ok(())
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
        let by_rule = || {
            self.kind.is_complaint()
                && (self.severity() == ThemeSeverity::Critical || self.mentions(feedback) >= 2)
        };
        self.kind.may_advance() && self.overruled.unwrap_or_else(by_rule)
    }

    /// Sorts complaints first: the most severe, then the most mentioned.
    pub fn rank(&self, feedback: &CustomerFeedback) -> impl Ord + use<> {
        (
            self.kind,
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
