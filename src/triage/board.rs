//! The table of themes before gate 1, and what the user can do to it. No edit loses a complaint.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::analyst;
use super::feedback::CustomerFeedback;
use super::theme::{Theme, ThemeCategory, ThemeKind, ThemeSeverity};
use crate::model::{ItemId, ThemeId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Board {
    themes: Vec<Theme>,
    /// Numbers are never used again, so one that the user noted cannot come to mean another theme.
    last_id: ThemeId,
    /// The answers that the user has carried back so far. They replace `themes` once all are in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_hand: Option<Answered>,
}

/// The themes of the first few batches of the feedback.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answered {
    pub batches: usize,
    pub themes: Vec<Theme>,
}

/// A relabelling. What is `None` stays as it is.
#[derive(Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Label {
    pub title: Option<String>,
    pub category: Option<ThemeCategory>,
    pub severity: Option<ThemeSeverity>,
    pub advance: Option<bool>,
}

impl Board {
    /// Numbers the themes by rank.
    pub fn new(mut themes: Vec<Theme>, feedback: &CustomerFeedback) -> Board {
        themes.sort_by_cached_key(|theme| theme.rank(feedback));
        for (theme, id) in themes.iter_mut().zip(1..) {
            theme.id = ThemeId(id);
        }
        Board {
            last_id: ThemeId(themes.len() as i64),
            themes,
            by_hand: None,
        }
    }

    pub fn themes(&self) -> &[Theme] {
        &self.themes
    }

    /// Folds the other themes into the first one named.
    pub fn merge(&mut self, ids: &[ThemeId]) -> Result<()> {
        let named = self.known_ids(ids)?;
        ensure!(
            named.len() >= 2,
            "name two or more different themes to merge"
        );
        if self.get(ids[0])?.kind.may_advance() {
            for &id in &named {
                let kind = self.get(id)?.kind;
                ensure!(
                    kind.may_advance(),
                    "theme {id} is {kind}, which adds no mentions to a complaint; \
                     split off the items that do complain, and merge those"
                );
            }
        }
        let others = self
            .themes
            .extract_if(.., |theme| theme.id != ids[0] && named.contains(&theme.id));
        let others: Vec<Theme> = others.collect();
        let kept = self.get(ids[0])?;
        let worst = others
            .iter()
            .map(Theme::severity)
            .fold(kept.severity(), ThemeSeverity::min);
        kept.complaints
            .extend(others.into_iter().flat_map(|theme| theme.complaints));
        kept.relabelled = None;
        if kept.severity() != worst {
            kept.relabelled = Some(worst);
        }
        Ok(())
    }

    /// Moves items out of a theme into a new one.
    pub fn split(
        &mut self,
        id: ThemeId,
        items: &[ItemId],
        feedback: &CustomerFeedback,
    ) -> Result<()> {
        let theme = self.get(id)?;
        let present = BTreeSet::from_iter(theme.items());
        let leaving = BTreeSet::from_iter(items.iter().copied());
        if let Some(item) = leaving.difference(&present).next() {
            bail!("item {item} is not in theme {id}");
        }
        ensure!(!leaving.is_empty(), "name the items to split off");
        ensure!(
            leaving != present,
            "those are all of theme {id}'s items; leave it at least one"
        );
        let complaints = theme
            .complaints
            .extract_if(.., |complaint| leaving.contains(&complaint.item))
            .collect();
        let items = || leaving.iter().map(|&item| feedback.item(item));
        let new = if !theme.kind.is_complaint() {
            // Taking items out of praise or noise says that they are complaints.
            let complaints = items().flat_map(|item| analyst::complaints(item, feedback));
            analyst::describe(complaints.collect(), feedback)
        } else if items().all(analyst::is_only_praise) {
            Theme::of_kind(ThemeKind::Praise, leaving.iter().copied())
        } else {
            analyst::describe(complaints, feedback)
        };
        self.last_id.0 += 1;
        self.themes.push(Theme {
            id: self.last_id,
            ..new
        });
        Ok(())
    }

    pub fn label(&mut self, id: ThemeId, label: Label) -> Result<()> {
        ensure!(
            label != Label::default(),
            "give a title, a category or a severity, or advance or hold the theme"
        );
        let theme = self.get(id)?;
        if let Some(title) = label.title {
            ensure!(!title.trim().is_empty(), "a title cannot be empty");
            theme.title = super::terms::one_line(&title);
        }
        if let Some(category) = label.category {
            theme.category = category;
            theme.kind = ThemeKind::Complaint;
        }
        if label.advance == Some(true) {
            theme.check_may_advance()?;
        }
        theme.relabelled = label.severity.or(theme.relabelled);
        theme.overruled = label.advance.or(theme.overruled);
        Ok(())
    }

    /// Gate 1. Gives the approved themes, most severe first, and the held ones. No ids means those
    /// that advance.
    pub fn approve(
        &self,
        ids: &[ThemeId],
        feedback: &CustomerFeedback,
    ) -> Result<(Vec<Theme>, Vec<Theme>)> {
        let named = self.known_ids(ids)?;
        for theme in self.themes.iter().filter(|it| named.contains(&it.id)) {
            theme.check_may_advance()?;
        }
        let passes = |theme: &Theme| {
            if named.is_empty() {
                theme.advances(feedback)
            } else {
                named.contains(&theme.id)
            }
        };
        let decided = self.themes.iter().map(|theme| Theme {
            overruled: Some(passes(theme)),
            ..theme.clone()
        });
        let (mut approved, held): (Vec<_>, Vec<_>) =
            decided.partition(|theme| theme.advances(feedback));
        ensure!(
            !approved.is_empty(),
            "no theme advances (2 mentions, or Critical); name or advance the ones you want"
        );
        approved.sort_by_cached_key(|theme| theme.rank(feedback));
        Ok((approved, held))
    }

    fn get(&mut self, id: ThemeId) -> Result<&mut Theme> {
        self.themes
            .iter_mut()
            .find(|theme| theme.id == id)
            .with_context(|| format!("there is no theme {id}"))
    }

    /// The ids as a set. Fails if one of them is no theme's.
    fn known_ids(&self, ids: &[ThemeId]) -> Result<BTreeSet<ThemeId>> {
        for &id in ids {
            let is_known = self.themes.iter().any(|theme| theme.id == id);
            ensure!(is_known, "there is no theme {id}");
        }
        Ok(ids.iter().copied().collect())
    }
}
