//! What to do about a failure, in the terms of the front end that reports it.

use super::next_step;
use crate::model::Error;
use crate::triage::StepName;

#[derive(Clone, Copy)]
pub enum Frontend {
    CommandLine,
    Neovim,
    Mcp,
}

/// The failure with its causes, and then its remedy if it has one here.
pub fn explain(error: &anyhow::Error, frontend: Frontend) -> String {
    match Error::of(error).and_then(|error| remedy(error, frontend)) {
        Some(remedy) => format!("{error:#}; {remedy}"),
        None => format!("{error:#}"),
    }
}

fn remedy(error: &Error, frontend: Frontend) -> Option<String> {
    use Frontend::{CommandLine, Mcp, Neovim};

    let remedy = match (error, frontend) {
        (Error::UnknownComment(_) | Error::CommentInOtherReview { .. }, Mcp) => {
            "for the current ids, call list_comments"
        }
        (Error::UnknownReview(_), CommandLine | Mcp) => "`reviews` lists them",
        (Error::ReviewIsOnlyRead, CommandLine | Mcp) => "leave out --review to change anything",
        (Error::UnknownTriage(_), CommandLine) => "`triage history` lists them",
        (Error::NoRound, CommandLine) => "`submit` ends one",
        (Error::NoRound, Neovim) => ":ReviewSummary submit ends one",
        (Error::NoTurn, CommandLine) => "`checkpoint` takes one, and so does an agent's `hook`",
        (Error::NoTurn, Neovim) => "see :help review-summary-turns",
        (Error::SeveralWait(_), CommandLine) => "name one with --to",
        (Error::PlanNotHeld, Neovim) => ":ReviewSummary export prompt copies your comments",
        (Error::BaseGone(_), CommandLine | Mcp) => "set another with `start --base REV`",
        (Error::BaseGone(_), Neovim) => "set another with :ReviewSummary start REV",
        (Error::NestedRepository { root, .. }, CommandLine | Mcp) => {
            return Some(format!("use `-C {}`", root.display()));
        }
        (Error::NoGh, _) => "install it from https://cli.github.com, and run `gh auth login`",
        (Error::NoLogin, _) => "run `gh auth login`",
        (Error::NoPullRequest(_), CommandLine) => {
            "open one with `gh pr create`, or name one with `pr pull NUMBER`"
        }
        (Error::NoPullRequest(_), Neovim) => {
            "open one with `gh pr create`, or name one with :ReviewSummary pr pull NUMBER"
        }
        (Error::ChangedSincePreview, _) => "push again to see what would go now",
        (Error::NotAdmitted, Neovim) => "read it with :ReviewSummary pr admit",
        (Error::MarkerDoesNotFit(_), _) => "use annotate",
        (Error::SeveralSuggestions(_), CommandLine) => "pick one by number, as in `apply ID 1`",
        (Error::SeveralSuggestions(_), Mcp) => "pick one with `number`, from 1",
        (Error::NoAuthor, CommandLine | Mcp) => "set git's user.name, or pass --author",
        (Error::NoAuthor, Neovim) => "set git's user.name, or the option `author`",
        (Error::NoTriage, CommandLine) => "first start one, with `triage start FILE`",
        (Error::NoTriage, Neovim) => "first start one, with :ReviewSummary triage FILE",
        (Error::TriageOutOfOrder { step }, _) => return first_do(step.parse().ok()?, frontend),
        (Error::NoOptions { .. }, _) => return first_do(StepName::Files, frontend),
        (Error::WrongEncoding(_), CommandLine) => {
            "name its encoding, as in --encoding windows-1252 or utf-16le"
        }
        (Error::WrongEncoding(_), Neovim) => {
            "open it in its encoding, as with :edit ++enc=cp1252, and use :ReviewSummary triage %"
        }
        (Error::NoAgent, CommandLine) => {
            "set one with --agent or REVIEW_SUMMARY_AGENT: claude, codex, opencode or a command.\n\
             Or give the output of `triage prompt` to any model, \
             and its answer to `triage answer FILE`"
        }
        (Error::NoAgent, Neovim) => "set the option `agent`",
        (Error::Untested { .. }, CommandLine) => "or confirm with --allow-untested",
        (Error::ThemeHeldUp { first, cause, .. }, _) => {
            let take_back = match frontend {
                Neovim => "to take the choice back, pick its letter again".to_owned(),
                CommandLine | Mcp => format!("`triage choose {first}:none` takes the choice back"),
            };
            return match Error::of(cause).and_then(|cause| remedy(cause, frontend)) {
                Some(for_cause) => Some(format!("{for_cause}; {take_back}")),
                None => Some(take_back),
            };
        }
        (Error::StoreReadOnly(_), CommandLine) => {
            "in a sandbox, use the MCP server (`review-summary mcp`), which runs outside it, \
             or allow writes to that folder"
        }
        (Error::StoreReadOnly(_), Neovim | Mcp) => "allow writes to that folder",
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
