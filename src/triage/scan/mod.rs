//! Step 3: which files a theme touches, and what is known of each.

mod coverage;
mod history;
mod index;
mod languages;
mod looking;
mod matching;
mod packing;
mod parts;
mod paths;
mod ranking;
mod scanner;
mod ui_strings;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::coverage::{Basis, Coverage};
pub use self::index::MAX_FILE;
pub use self::looking::{LookResult, Looks, MAX_LOOKS, MAX_PATHS, MAX_SEARCHES, Need};
pub use self::matching::Words;
pub use self::packing::{Source, WHOLE_BUDGET, share_out};
pub use self::scanner::Scanner;
use super::tree::Digest;
use crate::model::{Line, RelPath};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ThemeScan {
    /// Best first. No other existing file may be changed.
    pub read: Vec<ScannedFile>,
    /// Ranked high enough to be read, but too large or no longer text.
    pub left_out: Vec<RelPath>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScannedFile {
    pub path: RelPath,
    /// Why it matters, or `None` if it was read and set aside.
    pub reason: Option<String>,
    /// Where it matches the theme best.
    pub line: Line,
    pub todos: Vec<Todo>,
    pub tests: Vec<RelPath>,
    pub coverage: Coverage,
    pub coverage_from: Basis,
    pub shared: bool,
    pub digest: Digest,
    /// The string keys and searches that led to it. They mark the parts to show of a large file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clues: Vec<String>,
    /// Whether the user or the agent asked for it by name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wants_whole: bool,
    /// Whether only parts of it went into the last prompt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_parts: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Todo {
    pub line: Line,
    pub text: String,
}

impl ThemeScan {
    pub fn file(&self, path: &RelPath) -> Option<&ScannedFile> {
        self.read.iter().find(|file| file.path == *path)
    }

    /// Takes the path out of the scan, and says whether it was there.
    pub fn drop(&mut self, path: &RelPath) -> bool {
        let listed = self.read.len() + self.left_out.len();
        self.read.retain(|file| file.path != *path);
        self.left_out.retain(|left| left != path);
        self.read.len() + self.left_out.len() < listed
    }
}
