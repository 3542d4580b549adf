//! Asking for the themes of a batch of items.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::json;

use super::question::{Faults, Question};
use super::quotes::is_quoted;
use super::sections::{FEEDBACK_BUDGET, clarification, section};
use crate::model::{ItemId, batches_within, parse_word};
use crate::triage::analyst;
use crate::triage::feedback::{CustomerFeedback, Item};
use crate::triage::terms::excerpt;
use crate::triage::theme::{Complaint, Theme, ThemeCategory, ThemeKind, ThemeSeverity};

/// An answer names every item, so it is the answer's length that bounds a batch.
const BATCH: usize = 200;
/// How many of the themes found so far a batch is told of.
const EARLIER: usize = 200;

pub struct Themes<'a> {
    pub feedback: &'a CustomerFeedback,
    pub batch: &'a [Item],
    pub earlier: &'a [Theme],
}

#[derive(Deserialize)]
pub struct AnsweredTheme {
    title: String,
    intent: String,
    category: String,
    complaints: Vec<AnsweredComplaint>,
}

#[derive(Deserialize)]
struct AnsweredComplaint {
    item: ItemId,
    #[serde(default)]
    severity: String,
    part: Option<String>,
}

/// The items in runs that each fit one prompt.
pub fn batches(items: &[Item]) -> Vec<&[Item]> {
    let sizes = items.iter().map(|item| item.text.len() as u64);
    batches_within(items, sizes, BATCH, FEEDBACK_BUDGET as u64)
}

/// Adds a batch's themes to those found before. Themes of one title are one theme.
pub fn merge(themes: &mut Vec<Theme>, batch: Vec<Theme>) {
    for theme in batch {
        match themes.iter_mut().find(|known| {
            known.kind == theme.kind && known.title.eq_ignore_ascii_case(&theme.title)
        }) {
            Some(known) => known.complaints.extend(theme.complaints),
            None => themes.push(theme),
        }
    }
}

impl Question for Themes<'_> {
    const KEY: &'static str = "themes";
    const TASK: &'static str = include_str!("themes.md");
    type Element = AnsweredTheme;
    type Checked = Vec<Theme>;

    fn material(&self) -> String {
        let mut earlier: Vec<_> = self.earlier.iter().collect();
        earlier.sort_by_key(|theme| Reverse(theme.complaints.len()));
        let earlier = earlier
            .iter()
            .take(EARLIER)
            .map(|theme| json!({ "title": theme.title, "intent": theme.intent }));
        let items = self.batch.iter().map(|item| match item.stars {
            Some(stars) => json!({ "item": item.id, "stars": stars, "text": item.text }),
            None => json!({ "item": item.id, "text": item.text }),
        });
        section("Themes from earlier feedback", earlier)
            + &section("Feedback", items)
            + &clarification(self.feedback)
    }

    fn check(&self, answer: Vec<AnsweredTheme>, faults: &mut Faults) -> Option<Vec<Theme>> {
        let placed: BTreeSet<_> = answer
            .iter()
            .flat_map(|theme| &theme.complaints)
            .map(|complaint| complaint.item)
            .collect();
        let dropped: Vec<_> = self
            .batch
            .iter()
            .filter(|item| !placed.contains(&item.id))
            .map(|item| item.id.0)
            .collect();
        if !dropped.is_empty() {
            faults.add(format_args!("these items are in no theme: {dropped:?}"));
        }
        let themes = answer
            .into_iter()
            .filter_map(|theme| self.theme(theme, faults));
        Some(self.set_praise_apart(themes.collect()))
    }
}

impl Themes<'_> {
    fn theme(&self, answered: AnsweredTheme, faults: &mut Faults) -> Option<Theme> {
        let title = excerpt(&answered.title, 100);
        let intent = excerpt(&answered.intent, 300);
        if title.is_empty() || intent.is_empty() || answered.complaints.is_empty() {
            faults.add(format_args!(
                "the theme {title:?} needs a title, an intent and at least one complaint"
            ));
        }
        let (kind, category) = match answered.category.trim().parse() {
            Ok(kind @ (ThemeKind::Praise | ThemeKind::Noise)) => (kind, ThemeCategory::Other),
            _ => {
                let category = parse_word("category", &answered.category);
                (ThemeKind::Complaint, faults.ok_or_add(category)?)
            }
        };
        let complaints = answered
            .complaints
            .into_iter()
            .filter_map(|it| self.complaint(it, kind, faults))
            .collect();
        Some(Theme {
            kind,
            ..Theme::new(title, intent, category, complaints)
        })
    }

    /// Whatever the agent says, praise does not advance and adds no mentions to a complaint.
    fn set_praise_apart(&self, mut themes: Vec<Theme>) -> Vec<Theme> {
        let item = |complaint: &Complaint| self.feedback.item(complaint.item);
        let asks_nothing = |it: &Complaint| !analyst::kind(item(it)).may_advance();
        let is_praise = |it: &Complaint| analyst::kind(item(it)) == ThemeKind::Praise;
        let mut praise = BTreeSet::new();
        for theme in themes.iter_mut().filter(|it| it.kind.is_complaint()) {
            if theme.category == ThemeCategory::Other
                && theme.complaints.iter().all(asks_nothing)
                && theme.complaints.iter().any(is_praise)
            {
                theme.kind = ThemeKind::Praise;
                continue;
            }
            let misplaced = theme
                .complaints
                .extract_if(.., |it| analyst::is_only_praise(item(it)));
            praise.extend(misplaced.map(|it| it.item));
        }
        themes.retain(|theme| !theme.complaints.is_empty());
        if !praise.is_empty() {
            themes.push(Theme::of_kind(ThemeKind::Praise, praise));
        }
        themes
    }

    fn complaint(
        &self,
        answered: AnsweredComplaint,
        kind: ThemeKind,
        faults: &mut Faults,
    ) -> Option<Complaint> {
        let Some(item) = self.batch.iter().find(|item| item.id == answered.item) else {
            faults.add(format_args!("there is no item {}", answered.item));
            return None;
        };
        let part = answered.part.filter(|part| !part.trim().is_empty());
        if let Some(part) = part.as_ref().filter(|part| !is_quoted(part, &item.text)) {
            faults.add(format_args!("item {} does not say {part:?}", item.id));
        }
        let severity = match kind {
            ThemeKind::Complaint => faults.ok_or_add(parse_word("severity", &answered.severity))?,
            _ => ThemeSeverity::Minor,
        };
        Some(Complaint {
            item: item.id,
            part,
            severity,
        })
    }
}
