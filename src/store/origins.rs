//! How an origin sits in its column.

use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::columns::Json;
use crate::model::{CommentOrigin, OriginKind, Trust};

/// The stored shape. It changes only with a migration, whatever is printed.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredOrigin {
    kind: OriginKind,
    name: String,
    key: String,
    url: Option<String>,
    trust: Trust,
}

pub(super) fn to_column(origin: &Option<CommentOrigin>) -> Option<Json<StoredOrigin>> {
    let origin = origin.clone()?;
    Some(Json(StoredOrigin {
        kind: origin.kind,
        name: origin.name,
        key: origin.key,
        url: origin.url,
        trust: origin.trust,
    }))
}

pub(super) fn from_column(row: &Row, column: usize) -> rusqlite::Result<Option<CommentOrigin>> {
    let stored: Option<Json<StoredOrigin>> = row.get(column)?;
    Ok(stored.map(|Json(stored)| CommentOrigin {
        kind: stored.kind,
        name: stored.name,
        key: stored.key,
        url: stored.url,
        trust: stored.trust,
    }))
}
