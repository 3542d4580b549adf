//! Putting a question to the agent, or taking the answer that the user carried back, and following
//! up a reply that asks for more or declines.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Result, anyhow, bail};

use super::TriageOps;
use crate::agents::command::AgentCommand;
use crate::triage::ask::{self, Question, Reply};
use crate::triage::feedback::CustomerFeedback;
use crate::triage::memory;
use crate::triage::scan::{Looks, Need, Words};
use crate::triage::state::Approved;

#[derive(Clone, Copy)]
pub(super) enum Answerer<'a> {
    Agent(&'a AgentCommand),
    ByHand(&'a str),
}

impl TriageOps<'_> {
    pub(super) fn reply<Q: Question>(
        &self,
        answerer: Answerer,
        question: &Q,
        what: impl Display,
    ) -> Result<Reply<Q::Checked>> {
        let rules = memory::rules(self.tree())?;
        match answerer {
            Answerer::Agent(agent) => {
                self.watch
                    .tell(format_args!("Asking the agent for {what}"))?;
                ask::ask(question, &rules, agent, &self.watch)
            }
            Answerer::ByHand(answer) => ask::accept(question, &rules, answer).map_err(|faults| {
                anyhow!("the answer was rejected, and changed nothing:\n{faults}")
            }),
        }
    }

    /// For a question that can only be answered.
    pub(super) fn plain_answer<Q: Question>(
        &self,
        answerer: Answerer,
        question: &Q,
        what: impl Display,
    ) -> Result<Q::Checked> {
        match self.reply(answerer, question, what)? {
            Reply::Answer(answer) => Ok(answer),
            Reply::Need(_) | Reply::Decline(_) => bail!("the reply is no answer"),
        }
    }

    /// Calls `reply` until it gives an answer, and looks up whatever is asked for in between. The
    /// loop ends, since a request past `MAX_LOOKS` is rejected.
    ///
    /// Gives `None` if the theme was declined, or if the user has to carry another prompt.
    pub(super) fn consult<T>(
        &self,
        answerer: Answerer,
        feedback: &CustomerFeedback,
        lcov: Option<&Path>,
        approved: &mut Approved,
        reply: impl Fn(&Approved) -> Result<Reply<T>>,
    ) -> Result<Option<T>> {
        loop {
            match reply(approved)? {
                Reply::Answer(answer) => {
                    approved.looks = Looks::default();
                    return Ok(Some(answer));
                }
                Reply::Decline(skip) => {
                    approved.skip(skip);
                    return Ok(None);
                }
                Reply::Need(need) => self.look(&need, feedback, lcov, approved)?,
            }
            if let Answerer::ByHand(_) = answerer {
                return Ok(None);
            }
        }
    }

    fn look(
        &self,
        need: &Need,
        feedback: &CustomerFeedback,
        lcov: Option<&Path>,
        approved: &mut Approved,
    ) -> Result<()> {
        let sought: Vec<_> = need.searches.iter().map(|it| Words::of_text(it)).collect();
        let scanner = self.scanner(feedback, &sought, lcov.filter(|path| path.exists()))?;
        let words = Words::of_theme(&approved.theme, feedback);
        let findings = scanner.look(need, &mut approved.scan, &words);
        approved.looks.findings.extend(findings);
        approved.looks.count += 1;
        approved.skipped = None;
        Ok(())
    }
}
