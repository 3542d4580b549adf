//! Following and cancelling the questions that are under way in the sidecar.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Asking;
use crate::agents::watch::Watch;
use crate::review::context::Context;
use crate::review::memory::lock;
use crate::review::request::Request;

/// Oldest first. A job ends with its [`Watch`].
#[derive(Default)]
struct Jobs(Mutex<Vec<Weak<Job>>>);

#[derive(Default)]
struct Job {
    step: Mutex<Option<String>>,
    cancelled: Arc<AtomicBool>,
}

pub(super) fn watch(context: &Context, asking: &Asking) -> Watch {
    let (job, on_progress) = (Arc::new(Job::default()), asking.on_progress);
    lock(&context.memory.get::<Jobs>().0).push(Arc::downgrade(&job));
    Watch::new(job.cancelled.clone(), move |step| {
        on_progress.inspect(|tell| tell(&step));
        *lock(&job.step) = Some(step);
    })
}

fn under_way(context: &Context) -> Vec<Arc<Job>> {
    let jobs = context.memory.get::<Jobs>();
    let mut jobs = lock(&jobs.0);
    jobs.retain(|job| job.strong_count() > 0);
    jobs.iter().filter_map(Weak::upgrade).collect()
}

/// What the oldest question is doing, such as `Asking claude 9f3ac2d1`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetAskingStep {}

impl Request for GetAskingStep {
    const NAME: &'static str = "asking_step";
    type Answer = Option<String>;

    fn answer(self, context: &Context) -> Result<Option<String>> {
        let jobs = under_way(context);
        Ok(jobs.first().and_then(|job| lock(&job.step).clone()))
    }
}

/// Cancels every question.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CancelAsking {}

impl Request for CancelAsking {
    const NAME: &'static str = "asking_cancel";
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        for job in under_way(context) {
            job.cancelled.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}
