//! What was said about a change: prompts, plans, last messages and a pull request's description.
//!
//! Only the brief reads these, so no export, push or prompt can have them.

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::{ReviewId, TurnId};

#[derive(Default)]
pub struct TurnWords {
    /// `None` for a turn that a verdict began.
    pub prompt: Option<String>,
    /// The plan whose approval began it.
    pub plan: Option<String>,
    /// The agent's last message.
    pub account: Option<String>,
    /// The branch that it was last known to be on.
    pub branch: Option<String>,
}

/// A pull request's title and body.
#[derive(Clone, Debug)]
pub struct Description {
    pub text: String,
    /// Whether its author has write access, so that an agent may read it.
    pub is_trusted: bool,
}

impl Store {
    pub fn turn_words(&self, turn: TurnId) -> Result<TurnWords> {
        let sql = "SELECT prompt, plan, account, branch FROM turn_words WHERE turn = ?";
        let words = self.row(sql, [turn], |row| {
            let (prompt, plan, account, branch) = row.try_into()?;
            Ok(TurnWords {
                prompt,
                plan,
                account,
                branch,
            })
        })?;
        Ok(words.unwrap_or_default())
    }

    pub fn description(&self, review: ReviewId) -> Result<Option<Description>> {
        let sql = "SELECT text, is_trusted FROM descriptions WHERE review = ?";
        self.row(sql, [review], |row| {
            let (text, is_trusted) = row.try_into()?;
            Ok(Description { text, is_trusted })
        })
    }
}

impl Writer<'_> {
    /// What `words` lacks stays as it was.
    pub fn add_turn_words(&self, turn: TurnId, words: &TurnWords) -> Result<()> {
        self.run(
            "INSERT INTO turn_words VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET prompt = coalesce(?2, prompt), plan = coalesce(?3, plan),
                 account = coalesce(?4, account), branch = coalesce(?5, branch)",
            params![turn, words.prompt, words.plan, words.account, words.branch],
        )?;
        Ok(())
    }

    pub fn set_description(&self, review: ReviewId, description: &Description) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO descriptions VALUES (?, ?, ?)";
        self.run(
            sql,
            params![review, description.text, description.is_trusted],
        )?;
        Ok(())
    }
}
