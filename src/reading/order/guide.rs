//! An agent's guide, as it applies to the files now. It only orders files, and hides none.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::Ordered;
use crate::comments::placing;
use crate::model::RelPath;
use crate::review::current::Review;
use crate::store::{GuideRecord, Store};

/// The title of the last chapter, which has the files that the guide leaves out.
pub const LEFT_OUT: &str = "Not in the guide";

#[derive(Clone, Serialize, JsonSchema)]
pub struct Guide {
    /// The agent's own chapters. No two have the same title.
    pub chapters: Vec<Chapter>,
    #[serde(skip)]
    places: HashMap<RelPath, Place>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Chapter {
    pub title: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    chapter: usize,
    within: usize,
}

impl Guide {
    pub fn of(review: &Review) -> Result<Option<Guide>> {
        let Some(record) = review.stored(Store::guide)? else {
            return Ok(None);
        };
        let mut places = HashMap::new();
        for (chapter, stored) in record.chapters.iter().enumerate() {
            for (within, path) in stored.paths.iter().enumerate() {
                places.insert(path.clone(), Place { chapter, within });
            }
        }
        // A file keeps its old name too, since a comparison may end before the rename.
        for (old, new) in new_names(review, &record)? {
            let place = places[&old];
            places.entry(new).or_insert(place);
        }
        let chapters = record.chapters.into_iter().map(|stored| Chapter {
            title: stored.title,
            text: stored.text,
        });
        Ok(Some(Guide {
            chapters: chapters.collect(),
            places,
        }))
    }

    /// The files that the guide leaves out go last, in the order that they had.
    pub fn sort(&self, files: &mut Ordered) {
        files.sort_by_key(|(_, path)| {
            let place = self.places.get(*path).copied();
            (place.is_none(), place)
        });
    }

    /// The title of a file's chapter.
    pub fn title_for(&self, path: &RelPath) -> String {
        let place = self.places.get(path);
        let title = place.map_or(LEFT_OUT, |it| &self.chapters[it.chapter].title);
        title.to_owned()
    }
}

/// The new name of each of the guide's files that has been renamed since.
fn new_names(review: &Review, guide: &GuideRecord) -> Result<HashMap<RelPath, RelPath>> {
    let Some(snapshot) = guide.snapshot else {
        return Ok(HashMap::new());
    };
    let named: HashSet<_> = guide.chapters.iter().flat_map(|it| &it.paths).collect();
    let files = review.sources.store()?.snapshot(snapshot)?.files;
    let mut texts = BTreeMap::new();
    for file in files.iter().filter(|file| named.contains(&file.path)) {
        if let Some(blob) = &file.blob {
            texts.insert(&file.path, blob);
        }
    }
    placing::new_names(review, texts, |_, text| text)
}
