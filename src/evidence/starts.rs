//! Where each comment stood when it was made or last reopened.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use crate::comments::markers::seen;
use crate::comments::placing;
use crate::model::{CommentId, ContentHash, LineRange, RelPath, Side, SnapshotId, Status};
use crate::review::current::Review;
use crate::store::{Anchor, SeenMarker, Store};

pub struct Start {
    /// `None` for a comment on the whole review.
    pub file: Option<StartFile>,
    /// The changeset at the time. `None` if none was taken, and no round has ended since.
    pub snapshot: Option<SnapshotId>,
    pub round: u32,
    /// The round in which the comment was resolved, if it is resolved.
    pub resolved_in: Option<u32>,
    pub is_marker: bool,
}

pub struct StartFile {
    pub path: RelPath,
    /// Differs from `path` if the file has been renamed since.
    pub current_path: RelPath,
    pub side: Side,
    /// The text that `lines` are in. `None` for a file that had none.
    pub text: Option<ContentHash>,
    /// `None` for a comment on the whole file.
    pub lines: Option<LineRange>,
}

/// Every comment's start, by its id. A marker that no round has seen open has none.
pub fn of_all(review: &Review) -> Result<HashMap<CommentId, Start>> {
    let baselines = review.stored(Store::baselines)?;
    let resolved_in = review.stored(Store::rounds_resolved_in)?;
    let mut round_snapshots = HashMap::new();
    for round in review.stored(Store::rounds)? {
        round_snapshots.extend(round.snapshot.map(|snapshot| (round.number, snapshot)));
    }
    let resolved = |id, status| resolved_in.get(id).filter(|_| status == Status::Resolved);

    let annotations = review.stored(Store::annotations)?;
    let markers = seen::load_all(review)?;
    let mut starts = HashMap::new();
    for annotation in &annotations {
        let anchor = baselines.get(&annotation.id).unwrap_or(&annotation.anchor);
        let start = Start {
            file: file_of_annotation(anchor),
            snapshot: annotation
                .snapshot
                .or(round_snapshots.get(&anchor.round).copied()),
            round: anchor.round,
            resolved_in: resolved(&annotation.id, annotation.status).copied(),
            is_marker: false,
        };
        starts.insert(annotation.id.clone(), start);
    }
    for marker in markers
        .iter()
        .filter(|it| it.subject.is_some() || it.snapshot.is_some())
    {
        let round = round_snapshots
            .iter()
            .find(|(_, id)| Some(**id) == marker.snapshot);
        let start = Start {
            file: Some(file_of_marker(marker)),
            snapshot: marker.snapshot,
            round: round.map_or(review.rounds_ended(), |(round, _)| *round),
            resolved_in: resolved(&marker.id, marker.status).copied(),
            is_marker: true,
        };
        starts.insert(marker.id.clone(), start);
    }
    follow_renames(review, &mut starts)?;
    Ok(starts)
}

fn file_of_annotation(anchor: &Anchor) -> Option<StartFile> {
    let path = anchor.path.as_ref()?;
    Some(StartFile {
        path: path.clone(),
        current_path: path.clone(),
        side: anchor.side,
        text: anchor.blob.clone(),
        lines: anchor.range,
    })
}

/// A marker at the top of its file has no lines, and is about the whole file.
fn file_of_marker(marker: &SeenMarker) -> StartFile {
    StartFile {
        path: marker.path.clone(),
        current_path: marker.path.clone(),
        side: Side::New,
        text: Some(marker.blob.clone()),
        lines: marker.subject,
    }
}

fn follow_renames(review: &Review, starts: &mut HashMap<CommentId, Start>) -> Result<()> {
    let files = starts.values().filter_map(|start| start.file.as_ref());
    let texts = files.filter_map(|file| Some((&file.path, file.text.as_ref()?)));
    let new_names = placing::new_names(review, BTreeMap::from_iter(texts), |_, text| text)?;
    for file in starts.values_mut().filter_map(|it| it.file.as_mut()) {
        if let Some(name) = new_names.get(&file.path) {
            file.current_path = name.clone();
        }
    }
    Ok(())
}
