//! The grammar of `triage`.

use std::path::PathBuf;

use clap::Subcommand;

use crate::agents::command::DEFAULT_TIMEOUT;
use crate::frontend::cli::words::{Format, word};
use crate::model::{ItemId, ThemeId, TriageId};
use crate::triage::{Choice, ThemeCategory, ThemeSeverity};

const EXAMPLE: &str = "\
Example:
  review-summary triage start feedback.csv --text-column review
  review-summary triage approve
  review-summary --agent claude triage propose
  review-summary triage choose 1:B 2:A
  review-summary --agent claude triage apply";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct TriageArgs {
    #[command(subcommand)]
    pub command: TriageCommand,

    /// How long the agent has for each answer
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT)]
    #[arg(help_heading = "Global options")]
    pub timeout: u64,
}

#[derive(Subcommand)]
pub enum TriageCommand {
    /// Take in feedback: text, CSV, TSV, JSON or JSON Lines
    Start {
        /// `-` is stdin
        file: PathBuf,
        /// The column with the feedback; naming it confirms how the file is read
        #[arg(long, value_name = "NAME")]
        text_column: Option<String>,
        /// The column that says who gave it; '' for none
        #[arg(long, value_name = "NAME")]
        source_column: Option<String>,
        /// Such as windows-1252, if it is not UTF-8
        #[arg(long, value_name = "NAME")]
        encoding: Option<String>,
    },
    /// Print the current step
    Show {
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Say what the users were trying to do, when their feedback does not
    Clarify {
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Agree with how the feedback was read, and group it into themes
    Confirm,
    /// Fold themes into the first one named
    Merge {
        #[arg(value_name = "THEME", required = true)]
        themes: Vec<ThemeId>,
    },
    /// Move items out of a theme into a new one
    Split {
        theme: ThemeId,
        #[arg(value_name = "ITEM", required = true)]
        items: Vec<ItemId>,
    },
    /// Relabel, advance or hold a theme
    Label {
        theme: ThemeId,
        #[arg(long, value_name = "TEXT")]
        title: Option<String>,
        #[arg(long, value_parser = word::<ThemeCategory>(), ignore_case = true)]
        category: Option<ThemeCategory>,
        #[arg(long, value_parser = word::<ThemeSeverity>(), ignore_case = true)]
        severity: Option<ThemeSeverity>,
        /// Let it advance, whatever its mentions
        #[arg(long)]
        advance: bool,
        /// Keep it back
        #[arg(long, conflicts_with = "advance")]
        hold: bool,
    },
    /// Gate 1: approve themes, and find the files they touch
    Approve {
        /// By default, those that advance. A held theme can be named later
        #[arg(value_name = "THEME")]
        themes: Vec<ThemeId>,
        /// Take coverage from this report
        #[arg(long, value_name = "FILE")]
        lcov: Option<PathBuf>,
    },
    /// Print or change a theme's files
    Files {
        theme: ThemeId,
        #[arg(long, value_name = "PATH")]
        add: Vec<PathBuf>,
        #[arg(long, value_name = "PATH")]
        drop: Vec<PathBuf>,
    },
    /// Ask the agent for three options for each theme
    Propose {
        /// By default, those that have none
        #[arg(value_name = "THEME")]
        themes: Vec<ThemeId>,
    },
    /// Pass over a theme, so that the others go on; `approve THEME` brings it back
    Skip { theme: ThemeId },
    /// Gate 2: choose options, as in 1:B 2:A
    Choose {
        /// The option is A, B or C, or `none` to take a choice back
        #[arg(value_name = "THEME:OPTION", required = true)]
        choices: Vec<Choice>,
    },
    /// Ask the agent for the next chosen theme's edits, and write them
    Apply {
        /// Go on although a file has no test coverage
        #[arg(long)]
        allow_untested: bool,
    },
    /// Print what an agent would be asked now, to give to any model
    Prompt {
        /// By default, the next one
        theme: Option<ThemeId>,
    },
    /// Check and take the answer to that prompt
    Answer {
        /// `-` is stdin
        file: PathBuf,
        /// Go on although a file has no test coverage
        #[arg(long)]
        allow_untested: bool,
    },
    /// Save a rule that goes into every later prompt
    Never {
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// List this work tree's triages, the current one first
    History,
    /// Go back to an earlier triage
    Resume { id: TriageId },
}
