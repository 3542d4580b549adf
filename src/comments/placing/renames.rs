//! Finding the new name of a file that is gone.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::files::{Files, Wanted};
use crate::model::{ContentHash, RelPath, Text};
use crate::tracking;

/// The new name of each of `stored` that was renamed.
///
/// Each file comes with a text that it had. `comparable` takes out what is not to be compared.
pub fn new_names(
    files: &impl Files,
    mut stored: BTreeMap<&RelPath, &ContentHash>,
    comparable: impl Fn(&RelPath, Text) -> Text,
) -> Result<HashMap<RelPath, RelPath>> {
    let mut names = HashMap::new();
    stored.retain(|path, _| !files.exists(path));
    if stored.is_empty() {
        return Ok(names);
    }

    let gone: Vec<_> = stored.keys().copied().collect();
    let mut unknown = Vec::new();
    for (path, new_name) in gone.iter().zip(files.known_new_names(&gone)) {
        match new_name {
            Some(new_name) => _ = names.insert((*path).clone(), new_name),
            None => unknown.push(*path),
        }
    }
    if unknown.is_empty() {
        return Ok(names);
    }

    // Version control knows nothing of a file that was never committed, so its text is looked for.
    let mut olds = Vec::new();
    for path in &unknown {
        olds.push(comparable(path, files.stored(stored[path])?));
    }
    let candidates = files.candidates(&unknown, Wanted::NewNames);
    let mut news = Vec::new();
    for file in &candidates {
        news.push(comparable(&file.path, file.text.clone()));
    }
    for (from, to) in tracking::renames(&slices(&olds), &slices(&news)) {
        names.insert(unknown[from].clone(), candidates[to].path.clone());
    }
    Ok(names)
}

fn slices(texts: &[Text]) -> Vec<&[u8]> {
    texts.iter().map(|text| text.as_slice()).collect()
}
