//! Following lines that left their file into another one.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use rayon::prelude::*;

use super::bundle::{self, Bundle, Placed};
use super::files::{Candidate, Files, Wanted};
use crate::model::{Code, Side, parse_time};
use crate::store::Anchor;
use crate::tracking::{Arrivals, Destinations, Tracked, Tracker};

/// Looks in the other changed files for the lines that `places` call deleted.
pub fn follow(
    files: &impl Files,
    anchors: &[&Anchor],
    bundles: &[Bundle],
    places: &mut [Placed],
) -> Result<()> {
    let lost_by_round = lost_by_round(anchors, bundles, places);
    if lost_by_round.is_empty() {
        return Ok(());
    }
    let all_lost = lost_by_round.values().flatten();
    let sources: Vec<_> = all_lost.clone().map(|bundle| &bundle.path).collect();
    let members = all_lost.flat_map(|bundle| &bundle.members);
    let earliest = members.map(|&index| given_at(anchors[index])).min();
    let candidates = files.candidates(&sources, Wanted::WrittenSince(earliest.flatten()));
    // Taking every line for new rules most files out at once, so few are read again for each round.
    let all_lines = candidates.par_iter().map(|it| Arrivals::new(b"", &it.text));
    let all_lines = Destinations::new(all_lines.collect());

    for (&round, lost) in &lost_by_round {
        for batch in bundle::in_batches(files, lost) {
            let olds = bundle::stored_texts(files, batch)?;
            let paths: Vec<_> = batch.iter().map(|bundle| &bundle.path).collect();
            let current = files.texts(Side::New, &paths).into_iter();
            let current: Vec<_> = current.map(Result::unwrap_or_default).collect();
            let texts = olds.iter().zip(&current);
            let trackers: Vec<_> = texts.map(|(old, now)| Tracker::new(old, now)).collect();

            let leads: BTreeSet<_> = (batch, &trackers)
                .into_par_iter()
                .flat_map_iter(|(bundle, tracker)| {
                    let ranges = bundle.members.iter().filter_map(|&it| anchors[it].range);
                    let leads = ranges.flat_map(|range| tracker.leads(range, &all_lines));
                    leads.filter(|&file| candidates[file].path != bundle.path)
                })
                .collect();
            if leads.is_empty() {
                continue;
            }
            let likely: Vec<_> = leads.into_iter().map(|file| &candidates[file]).collect();

            // Only lines that are new in a file can have moved there. A copy that it had all along
            // is no destination.
            let paths: Vec<_> = likely.iter().map(|file| &file.path).collect();
            let before = files.texts_in_round(round, &paths);
            let arrivals = (&before, &likely).into_par_iter();
            let arrivals = arrivals.map(|(before, now)| Arrivals::new(before, &now.text));
            let search = MoveSearch {
                anchors,
                candidates: &likely,
                destinations: Destinations::new(arrivals.collect()),
            };
            let moved: Vec<_> = (batch, &trackers)
                .into_par_iter()
                .flat_map_iter(|(bundle, tracker)| search.moves(bundle, tracker))
                .collect();
            for Move { anchor, file, to } in moved {
                places[anchor].path = Some(likely[file].path.clone());
                places[anchor].range = Some(to.range);
                places[anchor].code = Some(to.code);
            }
        }
    }
    Ok(())
}

/// The bundles with only their members whose lines are gone, by the round of that feedback.
fn lost_by_round<'a>(
    anchors: &[&Anchor],
    bundles: &[Bundle<'a>],
    places: &[Placed],
) -> BTreeMap<u32, Vec<Bundle<'a>>> {
    let is_lost = |place: &Placed| place.code == Some(Code::Deleted) && place.range.is_some();
    let mut by_round = BTreeMap::<_, Vec<_>>::new();
    for bundle in bundles.iter().filter(|bundle| bundle.side == Side::New) {
        let mut members = bundle.members.clone();
        members.retain(|&index| is_lost(&places[index]));
        if let Some(&first) = members.first() {
            let lost = by_round.entry(anchors[first].round).or_default();
            lost.push(Bundle {
                members,
                path: bundle.path.clone(),
                ..*bundle
            });
        }
    }
    by_round
}

struct MoveSearch<'a> {
    anchors: &'a [&'a Anchor],
    candidates: &'a [&'a Candidate],
    destinations: Destinations<'a>,
}

struct Move {
    /// Indexes into the anchors and the candidates.
    anchor: usize,
    file: usize,
    to: Tracked,
}

impl MoveSearch<'_> {
    /// `tracker` goes from the bundle's stored text to its own file as it is now.
    fn moves(&self, bundle: &Bundle, tracker: &Tracker) -> Vec<Move> {
        let mut moves = Vec::new();
        for &anchor in &bundle.members {
            let given_at = given_at(self.anchors[anchor]);
            // A file untouched since the feedback was given held its copy of the lines all along.
            let is_allowed = |file: usize| {
                let file = &self.candidates[file];
                file.path != bundle.path && file.touched_at >= given_at
            };
            if let Some(range) = self.anchors[anchor].range
                && let Some((file, to)) = tracker.destination(range, &self.destinations, is_allowed)
            {
                moves.push(Move { anchor, file, to });
            }
        }
        moves
    }
}

/// A second early, since a file's time is rounded down and comes from a coarser clock.
fn given_at(anchor: &Anchor) -> Option<SystemTime> {
    let time = parse_time(&anchor.created_at)?;
    Some(time - Duration::from_secs(1))
}
