//! The built-in analyst: themes from wording alone, with no agent and no network. Its results are a
//! draft.

mod cluster;
mod rules;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;

use super::feedback::{CustomerFeedback, Item};
use super::terms::{excerpt, terms};
use super::theme::{Complaint, Theme, ThemeCategory};
use super::watch::Watch;

/// Every item is in at least one of the themes.
pub fn themes(feedback: &CustomerFeedback, watch: &Watch) -> Result<Vec<Theme>> {
    watch.tell(format_args!("Reading {} items", feedback.items.len()))?;
    let complaints: Vec<Complaint> = feedback
        .items
        .par_iter()
        .flat_map_iter(complaints)
        .collect();
    let stems = |complaint| {
        terms(&subject(complaint, feedback))
            .map(|term| term.stem)
            .collect()
    };
    let groups = cluster::cluster(&complaints.par_iter().map(stems).collect::<Vec<_>>(), watch)?;
    let members = |group: &[usize]| {
        group
            .iter()
            .map(|&index| complaints[index].clone())
            .collect()
    };
    Ok(groups
        .par_iter()
        .map(|group| describe(members(group), feedback))
        .collect())
}

pub fn is_concrete(feedback: &CustomerFeedback) -> bool {
    feedback
        .items
        .iter()
        .any(|item| rules::is_concrete(&item.text))
}

/// Names a group of complaints after its most typical one, and files it under its commonest
/// category.
pub fn describe(complaints: Vec<Complaint>, feedback: &CustomerFeedback) -> Theme {
    let texts: Vec<String> = complaints
        .iter()
        .map(|complaint| subject(complaint, feedback))
        .collect();
    let stems: Vec<BTreeSet<_>> = texts
        .iter()
        .map(|text| terms(text).map(|term| term.stem).collect())
        .collect();
    let uses = tally(stems.iter().flatten());
    let typicality = |stems: &BTreeSet<String>| {
        100 * stems.iter().map(|stem| uses[stem]).sum::<usize>() / (stems.len() + 3)
    };
    let typical = texts
        .iter()
        .zip(&stems)
        .min_by_key(|(_, stems)| Reverse(typicality(stems)))
        .map_or("", |found| found.0);

    let votes = tally(
        texts
            .iter()
            .map(|text| rules::category(text))
            .filter(|&category| category != ThemeCategory::Other),
    );
    let category = votes
        .into_iter()
        .max_by_key(|&(_, votes)| votes)
        .map_or(ThemeCategory::Other, |(category, _)| category);
    let wish = match category {
        ThemeCategory::Bug => "Have it work as expected",
        ThemeCategory::Performance => "Stop waiting for it",
        ThemeCategory::Ux => "Do it without searching or guessing",
        ThemeCategory::Feature => "Do what cannot be done yet",
        ThemeCategory::Content => "Be able to trust the text",
        ThemeCategory::Other => "Be heard",
    };
    Theme::new(
        title(typical, &uses),
        format!("{wish}: “{}”", excerpt(typical, 120)),
        category,
        complaints,
    )
}

fn complaints(item: &Item) -> impl Iterator<Item = Complaint> {
    let parts = rules::complaints(&item.text);
    let several = parts.len() > 1;
    parts.into_iter().map(move |part| Complaint {
        item: item.id,
        part: several.then(|| part.to_owned()),
        severity: rules::severity(part),
    })
}

/// Where the feedback was too vague, what the user said about it is part of every complaint.
fn subject(complaint: &Complaint, feedback: &CustomerFeedback) -> String {
    let text = rules::opening(complaint.text(feedback));
    feedback.clarification.as_ref().map_or_else(
        || text.to_owned(),
        |clarification| format!("{clarification}: {text}"),
    )
}

/// Up to three words of `typical` that the theme uses most, in their order there.
fn title(typical: &str, uses: &BTreeMap<&String, usize>) -> String {
    let mut seen = BTreeSet::new();
    let mut words: Vec<_> = terms(typical)
        .filter(|term| !rules::is_general(term.word) && seen.insert(term.stem.clone()))
        .enumerate()
        .collect();
    words.sort_by_key(|(_, term)| Reverse(uses[&term.stem]));
    let most = words.first().map_or(0, |(_, term)| uses[&term.stem]);
    words.retain(|(_, term)| 2 * uses[&term.stem] > most);
    words.truncate(3);
    words.sort_by_key(|&(position, _)| position);
    let title = words
        .iter()
        .map(|(_, term)| term.word)
        .collect::<Vec<_>>()
        .join(" ");
    let mut letters = title.chars();
    letters.next().map_or("Nothing specific".into(), |first| {
        first.to_uppercase().chain(letters).collect()
    })
}

fn tally<T: Ord>(things: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for thing in things {
        *counts.entry(thing).or_default() += 1;
    }
    counts
}
