//! What the four questions have in common.

use std::fmt;

use serde::de::DeserializeOwned;

use crate::triage::scan::Looks;
use crate::triage::terms::excerpt;

/// How many faults are listed. The rest are only counted.
const MOST_LISTED: usize = 20;

pub trait Question {
    /// The name of the task, and the one key of its answer.
    const KEY: &str;
    /// What to do, and the whole shape of the answer.
    const TASK: &str;
    /// An element of the list under `KEY`.
    type Element: DeserializeOwned;
    type Checked;

    /// The material to work on.
    fn material(&self) -> String;

    /// What the agent has asked for so far, if this is a question at which it may ask or decline.
    fn looks(&self) -> Option<&Looks> {
        None
    }

    /// Finds all that is wrong, so that one more try can mend it all. Gives `None` only along with
    /// a fault.
    fn check(&self, answer: Vec<Self::Element>, faults: &mut Faults) -> Option<Self::Checked>;
}

/// What is wrong with an answer, in words for the agent and the user alike.
#[derive(Debug, Default)]
pub struct Faults(Vec<String>);

impl Faults {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, fault: impl fmt::Display) {
        self.0.push(excerpt(&format!("{fault:#}"), 400));
    }

    /// The value, or else `None` with the error added as a fault.
    pub(super) fn ok_or_add<T>(&mut self, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|fault| self.add(fault)).ok()
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = self.0.iter().take(MOST_LISTED);
        let mut lines: Vec<_> = listed.map(|fault| format!("- {fault}")).collect();
        if self.0.len() > MOST_LISTED {
            lines.push(format!("- and {} more", self.0.len() - MOST_LISTED));
        }
        f.write_str(&lines.join("\n"))
    }
}
