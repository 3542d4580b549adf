//! What to do about a failure, in the terms of the front end that reports it.

use self::Frontend::{CommandLine, Mcp, Neovim};
use super::next_step;
use crate::forge::ForgeError;
use crate::model::Error;
use crate::triage::{StepName, TriageError};

#[derive(Clone, Copy)]
pub enum Frontend {
    CommandLine,
    Neovim,
    Mcp,
}

/// The failure with its causes, and then its remedy if it has one here.
pub fn explain(error: &anyhow::Error, frontend: Frontend) -> String {
    match remedy(error, frontend) {
        Some(remedy) => format!("{error:#}; {remedy}"),
        None => format!("{error:#}"),
    }
}

fn remedy(error: &anyhow::Error, frontend: Frontend) -> Option<String> {
    // A theme that is held up has another failure as its cause, so a triage's error comes first.
    if let Some(error) = error.downcast_ref() {
        return for_triage(error, frontend);
    }
    if let Some(error) = error.downcast_ref() {
        return for_forge(error, frontend);
    }
    for_review(Error::of(error)?, frontend)
}

fn for_review(error: &Error, frontend: Frontend) -> Option<String> {
    let remedy = match (error, frontend) {
        (Error::UnknownComment(_) | Error::CommentInOtherReview { .. }, Mcp) => {
            "for the current ids, call list_comments"
        }
        (Error::UnknownReview(_), CommandLine | Mcp) => "`reviews` lists them",
        (Error::ReviewIsOnlyRead, CommandLine | Mcp) => "leave out --review to change anything",
        (Error::NoAgentToAsk, CommandLine) => {
            "set one with --agent or REVIEW_SUMMARY_AGENT: claude, codex, opencode or a command"
        }
        (Error::NoAgentToAsk, Neovim) => "set the option `agent`",
        (Error::NoRound, CommandLine) => "`submit` ends one",
        (Error::NoRound, Neovim) => ":ReviewSummary submit ends one",
        (Error::NoTurn, CommandLine) => "`checkpoint` takes one, and so does an agent's `hook`",
        (Error::NoTurn, Neovim) => "see :help review-summary-turns",
        (Error::SeveralWait(_), CommandLine) => "name one with --to",
        (Error::PlanNotHeld, Neovim) => ":ReviewSummary export prompt copies your comments",
        (Error::BaseGone(_), CommandLine | Mcp) => "set another with `start --base REV`",
        (Error::BaseGone(_), Neovim) => "set another with :ReviewSummary start REV",
        (Error::TooShallow(_), _) => {
            "run `git fetch --unshallow`, and fetch the base branch if it is not here"
        }
        (Error::NestedRepository { root, .. }, CommandLine | Mcp) => {
            return Some(format!("use `-C {}`", root.display()));
        }
        (Error::NotAdmitted, Neovim) => "read it with :ReviewSummary pr admit",
        (Error::MarkerDoesNotFit(_), _) => "use annotate",
        (Error::SeveralSuggestions(_), CommandLine) => "pick one by number, as in `apply ID 1`",
        (Error::SeveralSuggestions(_), Mcp) => "pick one with `number`, from 1",
        (Error::NoAuthor, CommandLine | Mcp) => "set git's user.name, or pass --author",
        (Error::NoAuthor, Neovim) => "set git's user.name, or the option `author`",
        (Error::StoreReadOnly(_), CommandLine) => {
            "in a sandbox, use the MCP server (`review-summary mcp`), which runs outside it, \
             or allow writes to that folder"
        }
        (Error::StoreReadOnly(_), Neovim | Mcp) => "allow writes to that folder",
        _ => return None,
    };
    Some(remedy.into())
}

fn for_forge(error: &ForgeError, frontend: Frontend) -> Option<String> {
    Some(match error {
        ForgeError::NoProgram(forge) => {
            let (url, program) = (forge.install_url, forge.program);
            format!("install it from {url}, and run `{program} auth login`")
        }
        ForgeError::NoLogin(forge) => format!("run `{} auth login`", forge.program),
        ForgeError::NoPullRequest(forge, _) => {
            let pull = match frontend {
                CommandLine => "`pr pull NUMBER`",
                Neovim => ":ReviewSummary pr pull NUMBER",
                Mcp => return None,
            };
            let create = forge.create_command;
            format!("open one with `{create}`, or name one with {pull}")
        }
        ForgeError::ChangedSincePreview(_) => "push again to see what would go now".into(),
    })
}

fn for_triage(error: &TriageError, frontend: Frontend) -> Option<String> {
    let remedy = match (error, frontend) {
        (TriageError::UnknownTriage(_), CommandLine) => "`triage history` lists them",
        (TriageError::NoTriage, CommandLine) => "first start one, with `triage start FILE`",
        (TriageError::NoTriage, Neovim) => "first start one, with :ReviewSummary triage FILE",
        (TriageError::TriageOutOfOrder { step }, _) => {
            return first_do(step.parse().ok()?, frontend);
        }
        (TriageError::NoOptions { .. }, _) => return first_do(StepName::Files, frontend),
        (TriageError::WrongEncoding(_), CommandLine) => {
            "name its encoding, as in --encoding windows-1252 or utf-16le"
        }
        (TriageError::WrongEncoding(_), Neovim) => {
            "open it in its encoding, as with :edit ++enc=cp1252, and use :ReviewSummary triage %"
        }
        (TriageError::NoAgent, CommandLine) => {
            "set one with --agent or REVIEW_SUMMARY_AGENT: claude, codex, opencode or a command.\n\
             Or give the output of `triage prompt` to any model, \
             and its answer to `triage answer FILE`"
        }
        (TriageError::NoAgent, Neovim) => "set the option `agent`",
        (TriageError::Untested { .. }, CommandLine) => "or confirm with --allow-untested",
        (TriageError::ThemeHeldUp { first, cause, .. }, _) => {
            let take_back = match frontend {
                Neovim => "to take the choice back, pick its letter again".to_owned(),
                CommandLine | Mcp => format!("`triage choose {first}:none` takes the choice back"),
            };
            return match remedy(cause, frontend) {
                Some(for_cause) => Some(format!("{for_cause}; {take_back}")),
                None => Some(take_back),
            };
        }
        _ => return None,
    };
    Some(remedy.into())
}

/// What must come first in a triage that is at `step`.
fn first_do(step: StepName, frontend: Frontend) -> Option<String> {
    match frontend {
        Frontend::CommandLine => Some(format!("first {}", next_step::on_command_line(step))),
        Frontend::Neovim => Some(format!("first {}", next_step::in_neovim(step))),
        Frontend::Mcp => None,
    }
}
