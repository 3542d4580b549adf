//! What the customers said, as it was taken in. It never changes afterwards.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tree::Digest;
use crate::model::{ItemId, RelPath};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CustomerFeedback {
    /// Never empty, and numbered from 1 in order.
    pub items: Vec<Item>,
    pub reading: Reading,
    /// The file it came from, which the scan skips.
    pub path: Option<RelPath>,
    /// The scan also skips any file with this digest, since feedback from stdin has no path.
    pub digest: Digest,
    /// Every value of a column that identifies a customer, to be kept out of the files that get
    /// committed.
    pub identities: BTreeSet<String>,
    /// The user's answer to [`QUESTION`].
    pub clarification: Option<String>,
    /// Whether the items are an issue tracker's, each with its title on its first line.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub are_issues: bool,
}

/// The one question asked about feedback that describes nothing concrete.
pub const QUESTION: &str = "What were the users trying to do?";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    pub id: ItemId,
    pub text: String,
    pub source: Option<String>,
    /// From 1 to 5.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stars: Option<u8>,
}

/// How the input was understood, for the user to confirm.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Reading {
    pub name: String,
    pub format: String,
    pub columns: Vec<String>,
    pub text_column: Option<String>,
    /// Its cell is put before the text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title_column: Option<String>,
    pub source_column: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stars_column: Option<String>,
    /// Records that had no text.
    pub skipped: usize,
}

impl CustomerFeedback {
    /// Panics on an unknown id, so one from the user or an agent must be checked first.
    pub fn item(&self, id: ItemId) -> &Item {
        &self.items[id.index()]
    }

    /// How many distinct sources are behind these items. An item without a source is its own.
    pub fn mentions(&self, items: impl IntoIterator<Item = ItemId>) -> usize {
        let mut sources = BTreeSet::new();
        let mut unsourced = BTreeSet::new();
        for id in items {
            match &self.item(id).source {
                Some(source) => sources.insert(source.to_lowercase()),
                None => unsourced.insert(id),
            };
        }
        sources.len() + unsourced.len()
    }
}
