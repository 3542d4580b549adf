//! What to do about a failure, in the terms of the front end that reports it.

use crate::model::Error;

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
        (Error::NoRound, CommandLine) => "`submit` ends one",
        (Error::NoRound, Neovim) => ":ReviewSummary submit ends one",
        (Error::BaseGone(_), CommandLine | Mcp) => "set another with `start --base REV`",
        (Error::BaseGone(_), Neovim) => "set another with :ReviewSummary start REV",
        (Error::NestedRepository { root, .. }, CommandLine | Mcp) => {
            return Some(format!("use `-C {}`", root.display()));
        }
        (Error::MarkerDoesNotFit(_), _) => "use annotate",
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
