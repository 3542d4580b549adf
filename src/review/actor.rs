//! Who is asking: the name that they sign with, and whether they may decide.

use anyhow::{Result, bail, ensure};

use super::context::Context;
use crate::model::{Actor, Error, is_same_name};

impl Context {
    /// The name to sign with. An agent may choose any but the reviewer's.
    pub fn author(&self) -> String {
        match &self.caller.actor {
            Actor::Reviewer => self.given_name().unwrap_or_else(|| self.user_name()),
            Actor::Agent(name) => self.given_other_name().unwrap_or_else(|| name.clone()),
        }
    }

    /// The reviewer's name, whoever is asking.
    pub fn reviewer_name(&self) -> String {
        match self.caller.actor {
            Actor::Reviewer => self.author(),
            Actor::Agent(_) => self.user_name(),
        }
    }

    /// `None` for the reviewer. Outside Neovim, whoever gives another name is someone else.
    pub fn actor_name(&self) -> Option<String> {
        match &self.caller.actor {
            Actor::Agent(name) => Some(name.clone()),
            Actor::Reviewer if self.editor.is_some() => None,
            Actor::Reviewer => self.given_other_name(),
        }
    }

    /// Refuses an agent, unless the user's settings let agents review. The error does not name that
    /// setting, or the agent would turn it on.
    pub fn ensure_may_review(&self, deed: &'static str) -> Result<()> {
        ensure!(!self.caller.is_under_question, Error::UnderQuestion);
        let Actor::Agent(agent) = &self.caller.actor else {
            return Ok(());
        };
        if !self
            .workspace
            .vcs()
            .is_some_and(|vcs| vcs.lets_agents_review())
        {
            let agent = agent.clone();
            bail!(Error::OnlyTheReviewer { deed, agent });
        }
        Ok(())
    }

    /// Whether an agent asks to sign with a name that the reviewer has used. Neovim's `author`
    /// option can differ from git's name, and outside Neovim only the store knows that name.
    pub(super) fn asks_for_reviewers_name(&self) -> bool {
        let (Actor::Agent(_), Some(given)) = (&self.caller.actor, self.given_name()) else {
            return false;
        };
        // A marker works without a store, so a store that cannot be read is no error.
        let store = self.store().ok().flatten();
        let used = store.and_then(|store| store.reviewer_signatures().ok());
        used.iter().flatten().any(|name| is_same_name(name, &given))
    }

    fn given_name(&self) -> Option<String> {
        as_name(self.caller.author.as_deref()?)
    }

    fn given_other_name(&self) -> Option<String> {
        let given = self.given_name();
        given.filter(|name| !is_same_name(name, &self.user_name()))
    }

    /// Git's name for the user, else the login.
    fn user_name(&self) -> String {
        let from_vcs = self.workspace.user_name().and_then(|name| as_name(&name));
        let from_login = || as_name(&std::env::var("USER").ok()?);
        from_vcs.or_else(from_login).unwrap_or("reviewer".into())
    }
}

fn as_name(text: &str) -> Option<String> {
    let name = text.trim().trim_start_matches('@');
    (!name.is_empty()).then(|| name.to_owned())
}
