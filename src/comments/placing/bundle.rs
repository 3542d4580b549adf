//! Grouping anchors by the text that they point into, so that each text is compared only once.

use std::collections::BTreeMap;

use anyhow::Result;

use super::files::Files;
use crate::model::{Code, ContentHash, LineRange, RelPath, Side, Text, batches};
use crate::store::Anchor;

/// Where one anchor is now.
#[derive(Clone, Debug)]
pub struct Placed {
    pub path: Option<RelPath>,
    pub range: Option<LineRange>,
    pub code: Option<Code>,
    /// The lines as they were.
    pub quote: Option<String>,
}

/// The anchors that share a stored text.
pub struct Bundle<'a> {
    pub blob: &'a ContentHash,
    pub side: Side,
    /// Where that text's file is now.
    pub path: RelPath,
    /// Indexes into the anchors, oldest first.
    pub members: Vec<usize>,
}

impl Placed {
    pub fn unmoved(anchor: &Anchor) -> Placed {
        Placed {
            path: anchor.path.clone(),
            range: anchor.range,
            code: None,
            quote: None,
        }
    }
}

/// By side, then path. An anchor with no text, such as one on the whole review, is in no bundle.
pub fn bundle<'a>(anchors: &[&'a Anchor]) -> Vec<Bundle<'a>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, anchor) in anchors.iter().enumerate() {
        if let (Some(path), Some(blob)) = (&anchor.path, &anchor.blob) {
            let members = groups.entry((anchor.side, path, blob)).or_default();
            members.push(index);
        }
    }
    let bundles = groups
        .into_iter()
        .map(|((side, path, blob), members)| Bundle {
            blob,
            side,
            path: path.clone(),
            members,
        });
    bundles.collect()
}

pub fn stored_texts(files: &impl Files, bundles: &[Bundle]) -> Result<Vec<Text>> {
    let blobs: Vec<_> = bundles.iter().map(|bundle| bundle.blob).collect();
    files.all_stored(&blobs)
}

/// As many at a time as may be in memory together.
pub fn in_batches<'s, 'a>(files: &impl Files, bundles: &'s [Bundle<'a>]) -> Vec<&'s [Bundle<'a>]> {
    let size = |bundle: &Bundle| files.stored_size(bundle.blob).unwrap_or(0);
    batches(bundles, bundles.iter().map(size))
}
