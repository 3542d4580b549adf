//! Progress reports and cancellation, for steps that take long.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

pub struct Watch {
    cancelled: Arc<AtomicBool>,
    report: Box<dyn Fn(String) + Send + Sync>,
}

impl Watch {
    pub fn new(
        cancelled: Arc<AtomicBool>,
        report: impl Fn(String) + Send + Sync + 'static,
    ) -> Watch {
        Watch {
            cancelled,
            report: Box::new(report),
        }
    }

    /// Says what starts now, unless the work was cancelled.
    pub fn tell(&self, what: impl Display) -> Result<()> {
        self.check()?;
        (self.report)(what.to_string());
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        ensure!(!self.cancelled.load(Ordering::Relaxed), "cancelled");
        Ok(())
    }
}

impl Default for Watch {
    fn default() -> Watch {
        Watch::new(Arc::default(), drop)
    }
}
