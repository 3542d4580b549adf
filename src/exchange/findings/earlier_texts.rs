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
    let commits = vcs.recent_commits(MAX_COMMITS)?;
    let mut files = Vec::from_iter(paths.iter().map(|&path| (head, path)));
    for (later, commit) in commits.iter().zip(commits.iter().skip(1)) {
        let changed = later.paths.iter().filter(|it| texts.contains_key(*it));
        files.extend(changed.map(|path| (&commit.id, path)));
    }
    for ((_, path), text) in files.iter().zip(vcs.texts_across(&files)?) {
        texts.entry((*path).clone()).or_default().extend(text);
    }

    let staged = sources.to_be_merged(head)?;
    let staged = Vec::from_iter(staged.iter().filter(|it| texts.contains_key(&it.path)));
    for (version, content) in staged.iter().zip(sources.recorded(&staged)?) {
        let text = content.and_then(|it| it.text().ok());
        texts.entry(version.path.clone()).or_default().extend(text);
    }
    Ok(texts)
}
