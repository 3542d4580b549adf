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
use crate::agents::watch::Watch;

/// Feedback with this share of praise is taken for reviews, and not for support tickets.
const PRAISE_IN_REVIEWS: f32 = 0.15;
/// How many of a theme's most typical complaints its title is chosen from.
const TITLE_SOURCES: usize = 5;
/// How many characters of an issue are judged. Further down are its logs and its form's questions.
const ISSUE_OPENING: usize = 300;

/// Every item is in at least one of the themes.
pub fn themes(feedback: &CustomerFeedback, watch: &Watch) -> Result<Vec<Theme>> {
    watch.tell(format_args!("Reading {} items", feedback.items.len()))?;
    let judge = |item| match kind(item) {
        // The user has said what the vague items are about.
        ThemeKind::Noise if feedback.clarification.is_some() => ThemeKind::Complaint,
        // Nobody files an issue to ask for nothing.
        ThemeKind::Praise | ThemeKind::Noise if feedback.are_issues => ThemeKind::Complaint,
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
        .flat_map_iter(|item| complaints(item, feedback))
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
            // A ticket reports a problem however it is worded, but a review need not. There
            // problems, wishes and mere remarks stay apart, even if they have the same words.
            let category = are_reviews.then(|| rules::category(complaint.text(feedback)));
            let key = category.map(|it| (it.is_problem(), it == ThemeCategory::Other));
            apart.entry(key).or_default().push(complaint.clone());
        }
        apart.into_values().map(|it| describe(it, feedback))
    };
    let groups = cluster::cluster(&stems, watch)?;
    Ok(groups.into_par_iter().flat_map_iter(themes_of).collect())
}

/// Names a group of complaints with a phrase from a typical one, and files it under its commonest
/// category.
pub fn describe(complaints: Vec<Complaint>, feedback: &CustomerFeedback) -> Theme {
    let texts: Vec<_> = complaints.iter().map(|it| gist(it, feedback)).collect();
    let category = commonest_category(&complaints, feedback);

    let stems: Vec<_> = complaints.iter().map(|it| stems(it, feedback)).collect();
    let uses = tally(stems.iter().flatten().map(String::as_str));
    let mut by_typicality: Vec<_> = texts.iter().zip(&stems).collect();
    by_typicality.sort_by_cached_key(|(_, stems)| {
        let shared: usize = stems.iter().map(|stem| uses[stem.as_str()]).sum();
        // The mean use of its stems, in hundredths. The 3 keeps a very short text from winning.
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
fn commonest_category(complaints: &[Complaint], feedback: &CustomerFeedback) -> ThemeCategory {
    let vote = |complaint: &Complaint| match rules::category(gist(complaint, feedback)) {
        ThemeCategory::Other if feedback.are_issues => {
            rules::category(&excerpt(complaint.text(feedback), ISSUE_OPENING))
        }
        category => category,
    };
    let mut votes = tally(complaints.iter().map(vote));
    votes.remove(&ThemeCategory::Other);
    let commonest = votes.into_iter().max_by_key(|&(_, votes)| votes);
    commonest.map_or(ThemeCategory::Other, |(category, _)| category)
}

/// An issue is one complaint, however long it is.
pub fn complaints(item: &Item, feedback: &CustomerFeedback) -> Vec<Complaint> {
    if feedback.are_issues {
        return vec![Complaint {
            item: item.id,
            part: None,
            severity: rules::severity(&excerpt(&item.text, ISSUE_OPENING)),
        }];
    }
    let parts = splitting::complaints(&item.text);
    let several = parts.len() > 1;
    let complaint = |part: &str| Complaint {
        item: item.id,
        part: several.then(|| part.to_owned()),
        severity: rules::severity(part),
    };
    parts.into_iter().map(complaint).collect()
}

/// The words that a complaint is grouped and named by. Of an issue that is its title, since the
/// bodies of unrelated issues share their form and their logs.
fn gist<'a>(complaint: &'a Complaint, feedback: &'a CustomerFeedback) -> &'a str {
    let text = rules::opening(complaint.text(feedback));
    match text.split_once('\n') {
        Some((title, _)) if feedback.are_issues => title,
        _ => text,
    }
}

/// Where the feedback was too vague, what the user said about it is part of every complaint.
fn stems(complaint: &Complaint, feedback: &CustomerFeedback) -> BTreeSet<String> {
    let clarification = feedback.clarification.as_deref().unwrap_or_default();
    terms(clarification)
        .chain(terms(gist(complaint, feedback)))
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
