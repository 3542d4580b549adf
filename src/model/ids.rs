//! Ids, each with a type of its own so that one cannot be passed for another.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Defines ids that are whole numbers, in the store and in JSON.
macro_rules! numbered_ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        #[schemars(inline, description = "")]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<$name, ParseIntError> {
                text.parse().map($name)
            }
        }
    )*};
}

numbered_ids! {
    /// Reviews are numbered from 1 within a repository.
    ReviewId;
    TurnId;
    PlanId;
    SnapshotId;
    TriageId;
    /// A triage's themes are numbered from 1, by rank.
    ThemeId;
    /// A triage's items are numbered from 1, in the order of the feedback.
    ItemId;
}

impl ItemId {
    /// Where the item is among its triage's items.
    pub fn index(self) -> usize {
        self.0 as usize - 1
    }
}

/// Names exactly what the reviewer was shown, so that a later request cannot act on anything newer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Digest(pub String);

/// Names a marker, an annotation or a score.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[schemars(inline, description = "")]
pub struct CommentId(String);

/// The full id of a commit. In a repository with no commit, it is the id of the empty tree.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct CommitId(String);

/// Names a Jujutsu change. The id stays however often the change's commit is rewritten.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChangeId(String);

impl CommentId {
    /// For an annotation or a score. It is random, so that two people's exports can be merged.
    pub fn random() -> CommentId {
        CommentId(format!("{:08x}", fastrand::u32(..)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl CommitId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The first seven digits, as people name a commit.
    pub fn short(&self) -> &str {
        self.0.get(..7).unwrap_or(&self.0)
    }
}

impl ChangeId {
    /// The first eight letters, as jj shows it.
    pub fn short(&self) -> &str {
        self.0.get(..8).unwrap_or(&self.0)
    }
}

/// Converts ids that are strings from and to their text.
macro_rules! textual_ids {
    ($($name:ident),*) => {$(
        impl From<String> for $name {
            fn from(id: String) -> $name {
                $name(id)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

textual_ids!(ChangeId, CommentId, CommitId);

/// An id short enough to type, derived from `parts`. Ids are stored, so the recipe must not change.
pub fn short_id(parts: &[&str]) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(part.as_bytes()).update(&[0]);
    }
    hasher.finalize().to_hex()[..10].to_owned()
}
