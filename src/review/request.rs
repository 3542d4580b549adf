//! What a front end can ask for. Each request is a type, in the file that has its logic.

use anyhow::{Result, ensure};

use super::context::Context;
use crate::model::{Audience, Error};

/// The type's fields are the parameters. Each default is the choice that allows least.
pub trait Request: Sized {
    const NAME: &'static str;
    const ALLOWED: Allowed = Allowed::Reviewer("do that");
    /// The most that the request may see. A caller with a narrower audience narrows this too.
    const AUDIENCE: Audience = Audience::Agent;
    const EFFECT: Effect = Effect::Reads;
    const FILES: Files = Files::OnDisk;

    type Answer;

    /// Only [`Context::run`] calls this, with a context that obeys the constants above.
    fn answer(self, context: &Context) -> Result<Self::Answer>;
}

/// Who may make a request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Allowed {
    /// With the words that complete "only the reviewer may".
    Reviewer(&'static str),
    /// The request may still keep a part of its work for the reviewer, with `ensure_may_review`.
    Anyone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Reads,
    /// The sidecar runs these one at a time, in the order that they were made.
    Writes,
    /// Writes, but also waits for a forge or an agent. Such a request has a lock of its own. In the
    /// queue of writes it would hold up every comment that is saved meanwhile.
    WaitsAndWrites,
}

/// Which text of a file a request sees. Outside Neovim there is only the disk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Files {
    /// What an agent sees.
    OnDisk,
    /// Unsaved buffers win over their files.
    WithUnsaved,
    /// So does the buffer that the request is about, even if its file is newer.
    AsDisplayed,
}

impl Context {
    /// The one way to run a request.
    pub fn run<R: Request>(&self, request: R) -> Result<R::Answer> {
        ensure!(
            R::EFFECT == Effect::Reads || !self.caller.is_under_question,
            Error::UnderQuestion
        );
        if let Allowed::Reviewer(deed) = R::ALLOWED {
            self.ensure_may_review(deed)?;
        }
        if self.caller.audience.sees_private() {
            self.ensure_may_review("see or write private annotations")?;
        }
        ensure!(
            R::EFFECT != Effect::Writes || self.caller.review.is_none(),
            Error::ReviewIsOnlyRead
        );
        let mut context = self.fresh();
        context.request = (R::NAME, R::ALLOWED);
        context.caller.audience = self.caller.audience.min(R::AUDIENCE);
        if R::EFFECT != Effect::Reads && self.asks_for_reviewers_name() {
            context.caller.author = None;
        }
        match R::FILES {
            Files::OnDisk => context.workspace.forget_unsaved(),
            Files::WithUnsaved => {}
            Files::AsDisplayed => context.prefer_displayed_buffer(),
        }
        request.answer(&context)
    }
}
