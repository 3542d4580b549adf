//! A triage as the float needs it.

use std::path::Path;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::Outcome;
use crate::model::ThemeId;
use crate::triage::{Batches, Item, Reading, StepName, ThemeReport, Triage, TriageOps, excerpt};

/// The float is for reading, not for scrolling through thousands. `triage show` has everything.
const MAX_THEMES: usize = 500;
const MAX_ITEMS_OF_THEME: usize = 50;
const MAX_ITEMS_ANSWERED: usize = 1000;
const MAX_ITEM_CHARS: usize = 400;
/// How many items show how the feedback was read.
const SAMPLE: usize = 5;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Triage")]
pub struct TriageView<'a> {
    root: &'a Path,
    has_agent: bool,
    step: StepName,
    draft: bool,
    question: Option<&'a str>,
    reading: &'a Reading,
    item_count: usize,
    sample: Vec<Item>,
    themes: Vec<ThemeView<'a>>,
    theme_count: usize,
    batches: Option<Batches>,
    /// The theme that this very call applied.
    applied: Option<ThemeId>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Theme")]
struct ThemeView<'a> {
    #[serde(flatten)]
    theme: ThemeReport<'a>,
    item_count: usize,
    said: Vec<Item>,
}

/// `asked` is the theme whose edits this call asked for.
pub fn view(ops: &TriageOps, triage: &Triage, asked: Option<ThemeId>) -> Result<Outcome> {
    let mut report = triage.report();
    let themes = std::mem::take(&mut report.themes);
    let applied = asked.filter(|&id| themes.iter().any(|it| it.id == id && it.applied));
    let theme_count = themes.len();
    let short = |item: &Item| Item {
        id: item.id,
        text: excerpt(&item.text, MAX_ITEM_CHARS),
        source: item.source.clone(),
        stars: item.stars,
    };
    // Praise and noise come last, and are shown however many complaints there are.
    let is_shown =
        |(place, theme): &(usize, ThemeReport)| *place < MAX_THEMES || !theme.kind.is_complaint();
    let shown = themes.into_iter().enumerate().filter(is_shown);
    let themes = shown.map(|(_, mut theme)| {
        let items = std::mem::take(&mut theme.items);
        let limit = if theme.applied {
            MAX_ITEMS_ANSWERED
        } else {
            MAX_ITEMS_OF_THEME
        };
        let said = items
            .iter()
            .take(limit)
            .map(|&id| short(report.item(id)))
            .collect();
        ThemeView {
            theme,
            item_count: items.len(),
            said,
        }
    });
    let view = TriageView {
        root: ops.context.workspace.root(),
        has_agent: ops.agent.is_some(),
        step: report.step,
        draft: report.draft,
        question: report.question,
        reading: report.reading,
        item_count: report.items.len(),
        sample: report.items.iter().take(SAMPLE).map(short).collect(),
        themes: themes.collect(),
        theme_count,
        batches: report.batches,
        applied,
    };
    Ok(Outcome::View(serde_json::to_value(view)?))
}
