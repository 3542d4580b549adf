//! Where stored feedback is now: in its own file, in that file under a new name, or in another
//! file that its lines moved to.
//!
//! It sees the files only through [`Files`], so it can be tested without a repository.

mod bundle;
mod files;
mod in_review;
mod moves;
mod renames;
#[cfg(test)]
mod tests;

use anyhow::Result;
use rayon::prelude::*;

use self::bundle::Bundle;
pub use self::bundle::Placed;
pub use self::files::{Candidate, Files, Wanted};
pub use self::renames::new_names;
use crate::markers::{self, Language};
use crate::model::{Code, Lines, NoText, RelPath, Side, Text};
use crate::store::Anchor;
use crate::tracking::Tracker;

/// One place for each anchor, in order.
pub fn place(files: &impl Files, anchors: &[&Anchor]) -> Result<Vec<Placed>> {
    let mut places: Vec<_> = anchors.iter().map(|it| Placed::unmoved(it)).collect();
    let mut bundles = bundle::bundle(anchors);
    follow_renames(files, &mut bundles)?;
    for same_side in bundles.chunk_by(|a, b| a.side == b.side) {
        for batch in bundle::in_batches(files, same_side) {
            let paths: Vec<_> = batch.iter().map(|bundle| &bundle.path).collect();
            let olds = bundle::stored_texts(files, batch)?;
            let news = files.texts(batch[0].side, &paths);
            let placed: Vec<_> = (batch, olds, news)
                .into_par_iter()
                .flat_map_iter(|(bundle, old, new)| place_in_file(bundle, anchors, old, new))
                .collect();
            for (index, place) in placed {
                places[index] = place;
            }
        }
    }
    moves::follow(files, anchors, &bundles, &mut places)?;
    Ok(places)
}

fn follow_renames(files: &impl Files, bundles: &mut [Bundle]) -> Result<()> {
    // Of a file's several texts, the newest is the most like the file that it became.
    let mut oldest_first: Vec<_> = bundles.iter().collect();
    oldest_first.sort_by_key(|bundle| bundle.members.last());
    let newest_texts = oldest_first.into_iter().map(|it| (&it.path, it.blob));
    let new_names = new_names(files, newest_texts.collect(), |_, text| text)?;
    for bundle in bundles {
        if let Some(path) = new_names.get(&bundle.path) {
            bundle.path = path.clone();
        }
    }
    Ok(())
}

/// Each member's index, and where it is in the bundle's own file.
fn place_in_file(
    bundle: &Bundle,
    anchors: &[&Anchor],
    old: Text,
    new: Result<Text, NoText>,
) -> Vec<(usize, Placed)> {
    let is_gone = |why: &NoText| matches!(why, NoText::Missing | NoText::NotAFile | NoText::Binary);
    let new = match new {
        // The base's lines seldom change, so they stay put while the base cannot be read.
        Err(why) if bundle.side == Side::Old && !is_gone(&why) => Ok(old.clone()),
        other => other,
    };
    let mut lines = Lines::new(&old);
    // Writing a marker among the commented lines is no edit to them.
    let old_code = without_markers(&bundle.path, old.clone());
    let new_code = new.map(|new| without_markers(&bundle.path, new));
    let tracker = new_code.as_ref().map(|new| Tracker::new(&old_code, new));

    let mut placed = Vec::new();
    for &index in &bundle.members {
        let was = anchors[index].range;
        lines.set_charset(anchors[index].charset);
        let (range, code) = match (&tracker, was) {
            (Ok(tracker), Some(was)) => {
                let now = tracker.track(was);
                (Some(now.range), Some(now.code))
            }
            (Err(why), _) if is_gone(why) => (was, Some(Code::Deleted)),
            // A comment on a whole file has no code, and nothing is known of an unreadable file.
            _ => (was, None),
        };
        let place = Placed {
            path: Some(bundle.path.clone()),
            range,
            code,
            quote: was.map(|was| lines.quote(was)),
        };
        placed.push((index, place));
    }
    placed
}

/// `text` with its markers blanked out, so that every other line stays where it was.
pub fn without_markers(path: &RelPath, text: Text) -> Text {
    if !markers::may_hold_markers(&text) {
        return text;
    }
    let language = Language::detect(Some(path.as_str()), None, &text);
    markers::blank(&text, language).into()
}
