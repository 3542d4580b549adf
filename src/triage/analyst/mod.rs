//! The built-in analyst: themes from wording alone, with no agent and no network. Its results are a
//! draft.
//!
//! Each item is judged by itself first, and only the complaints are grouped.

mod cluster;
mod language;
mod rules;
mod splitting;
mod title;
mod wording;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;

pub use self::rules::{is_only_praise, kind};
use super::feedback::{CustomerFeedback, Item};
use super::terms::{excerpt, terms};
use super::theme::{Complaint, Theme, ThemeCategory, ThemeKind};
use super::watch::Watch;

/// Feedback with this share of praise is taken for reviews, and not for support tickets.
const PRAISE_IN_REVIEWS: f32 = 0.15;
/// How many of a theme's most typical complaints its title is chosen from.
const TITLE_SOURCES: usize = 5;

/// Every item is in at least one of the themes.
pub fn themes(feedback: &CustomerFeedback, watch: &Watch) -> Result<Vec<Theme>> {
    watch.tell(format_args!("Reading {} items", feedback.items.len()))?;
    let judge = |item| match kind(item) {
        // The user has said what the vague items are about.
        ThemeKind::Noise if feedback.clarification.is_some() => ThemeKind::Complaint,
        kind => kind,
    };
    let kinds: Vec<ThemeKind> = feedback.items.par_iter().map(judge).collect();
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for (item, kind) in feedback.items.iter().zip(kinds) {
        by_kind.entry(kind).or_default().push(item);
    }
    let complaining = by_kind.remove(&ThemeKind::Complaint).unwrap_or_default();
    let complaints: Vec<_> = complaining
        .into_par_iter()
        .flat_map_iter(complaints)
        .collect();
    let praised = by_kind.get(&ThemeKind::Praise).map_or(0, Vec::len);
    let are_reviews = praised as f32 >= PRAISE_IN_REVIEWS * feedback.items.len() as f32;
    let mut themes = group(&complaints, are_reviews, feedback, watch)?;
    for (kind, items) in by_kind {
        themes.push(Theme::of_kind(kind, items.iter().map(|item| item.id)));
    }
    Ok(themes)
}

pub fn is_concrete(feedback: &CustomerFeedback) -> bool {
    feedback.items.iter().any(rules::is_concrete)
}

fn group(
    complaints: &[Complaint],
    are_reviews: bool,
    feedback: &CustomerFeedback,
    watch: &Watch,
) -> Result<Vec<Theme>> {
    let stems: Vec<_> = complaints
        .par_iter()
        .map(|complaint| Vec::from_iter(stems(complaint, feedback)))
        .collect();
    let themes_of = |group: Vec<usize>| {
        let mut apart = BTreeMap::<_, Vec<_>>::new();
        for complaint in group.into_iter().map(|index| &complaints[index]) {
            // A ticket reports a problem however it is worded, but a review need not. There a wish
            // or a remark stays out of a problem's theme, even if it has the same words.
            let is_problem = !are_reviews || rules::category(complaint.text(feedback)).is_problem();
            apart.entry(is_problem).or_default().push(complaint.clone());
        }
        apart.into_values().map(|it| describe(it, feedback))
    };
    let groups = cluster::cluster(&stems, watch)?;
    Ok(groups.into_par_iter().flat_map_iter(themes_of).collect())
}

/// Names a group of complaints with a phrase from a typical one, and files it under its commonest
/// category.
pub fn describe(complaints: Vec<Complaint>, feedback: &CustomerFeedback) -> Theme {
    let texts: Vec<_> = complaints
        .iter()
        .map(|complaint| rules::opening(complaint.text(feedback)))
        .collect();
    let category = commonest_category(&texts);

    let stems: Vec<_> = complaints.iter().map(|it| stems(it, feedback)).collect();
    let uses = tally(stems.iter().flatten().map(String::as_str));
    let mut by_typicality: Vec<_> = texts.iter().zip(&stems).collect();
    by_typicality.sort_by_cached_key(|(_, stems)| {
        let shared: usize = stems.iter().map(|stem| uses[stem.as_str()]).sum();
        Reverse(100 * shared / (stems.len() + 3))
    });
    by_typicality.truncate(TITLE_SOURCES);
    let typical: Vec<_> = by_typicality.iter().map(|(text, _)| **text).collect();
    let share = |stem: &str| {
        uses.get(stem)
            .map_or(0.0, |&n| n as f32 / texts.len() as f32)
    };
    let (phrase, quoted) = title::best_phrase(&typical, category, share);

    let title = match &feedback.clarification {
        Some(clarification) if rules::subjects(&phrase).is_empty() => excerpt(clarification, 60),
        _ if phrase.is_empty() => "Nothing specific".into(),
        _ => phrase,
    };
    let wish = match category {
        ThemeCategory::Bug => "Have it work as expected",
        ThemeCategory::Performance => "Stop waiting for it",
        ThemeCategory::Ux => "Do it without searching or guessing",
        ThemeCategory::Feature => "Do what cannot be done yet",
        ThemeCategory::Content => "Be able to trust the text",
        ThemeCategory::Other => "Be heard",
    };
    let intent = format!("{wish}: “{}”", excerpt(quoted, 120));
    Theme::new(title, intent, category, complaints)
}

/// `Other` is what is left when no wording matches, so it has no vote.
fn commonest_category(texts: &[&str]) -> ThemeCategory {
    let mut votes = tally(texts.iter().map(|text| rules::category(text)));
    votes.remove(&ThemeCategory::Other);
    let commonest = votes.into_iter().max_by_key(|&(_, votes)| votes);
    commonest.map_or(ThemeCategory::Other, |(category, _)| category)
}

pub fn complaints(item: &Item) -> impl Iterator<Item = Complaint> {
    let parts = splitting::complaints(&item.text);
    let several = parts.len() > 1;
    parts.into_iter().map(move |part| Complaint {
        item: item.id,
        part: several.then(|| part.to_owned()),
        severity: rules::severity(part),
    })
}

/// Where the feedback was too vague, what the user said about it is part of every complaint.
fn stems(complaint: &Complaint, feedback: &CustomerFeedback) -> BTreeSet<String> {
    let clarification = feedback.clarification.as_deref().unwrap_or_default();
    terms(clarification)
        .chain(terms(rules::opening(complaint.text(feedback))))
        .map(|term| term.stem)
        .collect()
}

fn tally<T: Ord>(things: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for thing in things {
        *counts.entry(thing).or_default() += 1;
    }
    counts
}
