//! Keeps an order once it is found, so that an edit does not move files under the reader.

use std::collections::{HashMap, VecDeque};
use std::sync::Mutex;

use anyhow::Result;

use super::Ordered;
use crate::model::RelPath;
use crate::review::context::Context;
use crate::review::memory::lock;

const MAX_ORDERS: usize = 32;

/// The one that was used last comes first.
#[derive(Default)]
struct KeptOrders(Mutex<VecDeque<(String, Places)>>);

type Places = HashMap<RelPath, usize>;

/// `files` in the order that is kept under `key`, else in the one that `find` gives. A file that
/// has come since goes last in its group.
pub fn order<'a>(
    context: &Context,
    key: &str,
    mut files: Ordered<'a>,
    find: impl FnOnce(Ordered<'a>) -> Result<Ordered<'a>>,
) -> Result<Ordered<'a>> {
    let key = format!("{} {key}", context.workspace.root().display());
    let kept = context.memory.get::<KeptOrders>();
    // The lock is held throughout, or two requests could each find an order of their own.
    let mut orders = lock(&kept.0);
    let index = orders.iter().position(|(other, _)| *other == key);
    let mut places = match index.and_then(|index| orders.remove(index)) {
        Some((_, places)) if !places.is_empty() => places,
        _ => {
            files = find(files)?;
            Places::new()
        }
    };
    for (_, path) in &files {
        if !places.contains_key(*path) {
            places.insert((*path).clone(), places.len());
        }
    }
    files.sort_by_cached_key(|&(group, path)| (group, places[path]));
    orders.push_front((key, places));
    orders.truncate(MAX_ORDERS);
    Ok(files)
}
