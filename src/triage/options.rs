//! The three ways to answer a theme, between which the user chooses at gate 2.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::scan::{Coverage, ThemeScan};
use crate::model::{RelPath, ThemeId, words};

/// Exactly three, in the order of [`Letter`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Options(pub [Plan; 3]);

/// What one option would do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub changes: Vec<PlannedChange>,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlannedChange {
    pub path: RelPath,
    pub kind: FileAction,
    /// Where a move goes.
    pub to: Option<RelPath>,
}

words! {
    Letter in "UPPERCASE" { A, B, C }

    /// `Extract` is said of the file that code leaves, or of a new one that it goes to.
    FileAction in "lowercase" {
        Add,
        Modify,
        Delete,
        Extract,
        Move,
    }
}

impl Options {
    pub fn get(&self, letter: Letter) -> &Plan {
        &self.0[letter as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Letter, &Plan)> {
        Letter::VARIANTS.iter().copied().zip(&self.0)
    }
}

impl Letter {
    pub fn approach(self) -> &'static str {
        match self {
            Letter::A => "minimal patch",
            Letter::B => "refactor at the root cause",
            Letter::C => "architectural change",
        }
    }
}

impl Plan {
    pub fn paths(&self) -> impl Iterator<Item = &RelPath> {
        self.changes
            .iter()
            .flat_map(|change| std::iter::once(&change.path).chain(&change.to))
    }

    /// The existing files that it touches and no test covers.
    pub fn untested(&self, scan: &ThemeScan) -> Vec<&RelPath> {
        self.paths()
            .filter(|path| {
                scan.file(path)
                    .is_some_and(|file| file.coverage == Coverage::None)
            })
            .collect()
    }

    /// The warnings that come from the scan, whatever the agent said.
    pub fn flags(&self, scan: &ThemeScan) -> Vec<String> {
        let mut flags = Vec::new();
        for path in self.paths() {
            if scan.file(path).is_some_and(|file| file.shared) {
                flags.push(format!("shared code: {path}"));
            }
        }
        for path in self.untested(scan) {
            flags.push(format!("no test coverage: {path}"));
        }
        flags
    }
}

impl std::fmt::Display for PlannedChange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.kind, self.path)?;
        if let Some(to) = &self.to {
            write!(f, " to {to}")?;
        }
        Ok(())
    }
}

/// `1:B`, or `1:none`, which takes a choice back.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[schemars(rename = "TriageChoice")]
pub struct Choice {
    pub theme: ThemeId,
    pub option: Option<Letter>,
}

impl std::str::FromStr for Choice {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Choice> {
        let (theme, option) = text
            .trim_end_matches(',')
            .split_once(':')
            .unwrap_or_default();
        match (theme.parse(), option.parse()) {
            (Ok(theme), Ok(option)) => Ok(Choice {
                theme,
                option: Some(option),
            }),
            (Ok(theme), _) if option.eq_ignore_ascii_case("none") => Ok(Choice {
                theme,
                option: None,
            }),
            _ => anyhow::bail!(
                "a choice is a theme's number and A, B or C, as in 1:B; 1:none takes one back"
            ),
        }
    }
}
