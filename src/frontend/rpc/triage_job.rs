//! The triage step that is running, as other calls see it.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

/// Lets one call follow or cancel the step that another call runs.
#[derive(Clone, Default)]
pub struct TriageJob {
    /// What the step is doing now, to show beside the spinner.
    pub progress: Arc<Mutex<String>>,
    pub cancelled: Arc<AtomicBool>,
}
