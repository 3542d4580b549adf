//! Saves a rule for every later prompt.

use anyhow::Result;

use super::TriageOps;
use crate::triage::memory;

impl TriageOps<'_> {
    /// Saves a rule for every later prompt, and gives it as it was saved.
    pub fn never(&self, rule: &str) -> Result<String> {
        let triage = self.current()?;
        let _lock = self.context.workspace.lock_files()?;
        memory::add_rule(
            self.tree(),
            rule,
            triage.as_ref().map(|triage| &triage.feedback),
        )
    }
}
