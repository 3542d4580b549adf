//! What the user is to do at each step of a triage, in the terms of each front end.

use crate::triage::{QUESTION, StepName};

pub fn on_command_line(step: StepName) -> String {
    let next = match step {
        StepName::Clarify => return format!("answer with `triage clarify TEXT`: {QUESTION}"),
        StepName::Format => "confirm how the feedback was read, with `triage confirm`",
        StepName::Themes => "approve the themes, with `triage approve [THEME...]`",
        StepName::Files => "get three options for each theme, with `triage propose`",
        StepName::Proposals => "choose among the options, as in `triage choose 1:B 2:A`",
        StepName::Chosen => "apply the next chosen option, with `triage apply`",
        StepName::Done => {
            "review the edits; then choose for another theme, or `triage start` another"
        }
    };
    next.into()
}

/// The float shows its own keys, so these name none.
pub fn in_neovim(step: StepName) -> &'static str {
    match step {
        StepName::Clarify => "say what the users were trying to do",
        StepName::Format => "confirm how the feedback was read",
        StepName::Themes => "approve the themes",
        StepName::Files => "get three options for each theme",
        StepName::Proposals => "choose among the options",
        StepName::Chosen => "apply the next chosen option",
        StepName::Done => "choose for another theme, or use :ReviewSummary triage FILE",
    }
}
