//! The texts that files had before, any of which a tool may have read.

use std::collections::HashMap;

use anyhow::Result;

use crate::model::{RelPath, Text};
use crate::review::current::Review;

/// How far back the commits and the store's snapshots are looked through.
const MAX_COMMITS: usize = 20;
const MAX_SNAPSHOTS: usize = 20;

/// From the index, the last commits, and the last rounds, turns and comments.
pub fn of(review: &Review, paths: &[&RelPath]) -> Result<HashMap<RelPath, Vec<Text>>> {
    let mut texts = HashMap::from_iter(paths.iter().map(|&path| (path.clone(), Vec::new())));
    if paths.is_empty() {
        return Ok(texts);
    }
    let sources = &review.sources;
    if let Ok(store) = sources.store() {
        for (path, blob) in store.recent_texts(MAX_SNAPSHOTS)? {
            if let Some(texts) = texts.get_mut(&path) {
                texts.push(store.blob(&blob)?);
            }
        }
    }
    let Some((vcs, checkout)) = review.repository()? else {
        return Ok(texts);
    };
    let Some(head) = &checkout.commit else {
        return Ok(texts);
    };
    // A partial clone may lack older trees and texts, and then no tool has read them here.
    let commits = vcs.recent_commits(MAX_COMMITS).unwrap_or_default();
    let at_head = Vec::from_iter(paths.iter().map(|&path| (head, path)));
    let mut older = Vec::new();
    for (later, commit) in commits.iter().zip(commits.iter().skip(1)) {
        let changed = later.paths.iter().filter(|it| texts.contains_key(*it));
        older.extend(changed.map(|path| (&commit.id, path)));
    }
    for files in [at_head, older] {
        let found = vcs.texts_across(&files).unwrap_or_default();
        for ((_, path), text) in files.into_iter().zip(found) {
            texts.entry(path.clone()).or_default().extend(text);
        }
    }

    let staged = sources.to_be_merged(head).unwrap_or_default();
    let staged = Vec::from_iter(staged.iter().filter(|it| texts.contains_key(&it.path)));
    for (version, content) in staged.iter().zip(sources.recorded(&staged)?) {
        let text = content.and_then(|it| it.text().ok());
        texts.entry(version.path.clone()).or_default().extend(text);
    }
    Ok(texts)
}
