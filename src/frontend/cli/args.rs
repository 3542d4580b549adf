//! The command line's grammar. Help and completions come from it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, Subcommand, ValueEnum, ValueHint};

use super::examples;
use super::words::{Format, word};
use crate::agents::command::DEFAULT_TIMEOUT;
use crate::model::{Category, CommentId, Filter, ListScope, ReviewId, Severity, Verdict};
use crate::reading::diff::grep::Pattern;
use crate::reading::since::Since;

const GLOBAL: &str = "Global options";

/// Give feedback on a coding agent's work, hand it over, and see what was done about it.
#[derive(Parser)]
#[command(name = "review-summary", version, after_help = examples::MAIN, max_term_width = 120)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,

    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = GLOBAL)]
    #[arg(value_hint = ValueHint::DirPath)]
    pub folder: Option<PathBuf>,

    /// Who is writing, in place of git's user.name
    #[arg(long, global = true, value_name = "NAME", help_heading = GLOBAL)]
    pub author: Option<String>,

    /// Read another review; `reviews` lists them
    #[arg(long, global = true, value_name = "ID", help_heading = GLOBAL)]
    pub review: Option<ReviewId>,

    /// Include private annotations; with `annotate`, make one
    #[arg(long, global = true, help_heading = GLOBAL)]
    pub private: bool,

    /// The agent for a triage or a question: claude, codex, opencode or a command; else REVIEW_SUMMARY_AGENT
    #[arg(long, global = true, value_name = "COMMAND", help_heading = GLOBAL)]
    pub agent: Option<String>,
}

// Only the chosen subcommand's arguments are built, which spares every start a millisecond.
#[derive(Subcommand, strum::IntoStaticStr)]
#[command(defer = true)]
#[strum(serialize_all = "lowercase")]
pub enum Command {
    /// List comments: markers and annotations
    #[command(after_help = "Example:\n  review-summary list src --filter unresolved --format json")]
    List {
        /// Only these files and folders
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// `review` leaves out the markers in unchanged files
        #[arg(long, default_value = "workspace")]
        #[arg(value_parser = word::<ListScope>(), ignore_case = true)]
        scope: ListScope,
        #[arg(long, default_value = "all", value_parser = word::<Filter>(), ignore_case = true)]
        filter: Filter,
        #[arg(long, default_value = "text")]
        format: ListFormat,
    },
    /// Print the review's dashboard, its export, or a prompt for an agent
    Summary {
        #[arg(long, default_value = "text")]
        format: SummaryFormat,
        /// Keep the prompt within N bytes; it then says how to get the rest
        #[arg(long, value_name = "N")]
        max_bytes: Option<usize>,
    },
    /// Print what differs from the base, the last round, the read text or a commit, or what a turn changed
    #[command(after_help = examples::DIFF)]
    Diff {
        /// Only these files and folders
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The old side
        #[arg(long, default_value = "base", value_name = "base|round|read|turn|REV")]
        since: Since,
        /// The new side, in place of the work tree
        #[arg(long, value_name = "REV")]
        until: Option<String>,
        /// Only the hunks in which an added or a deleted line matches this regular expression
        #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
        grep: Option<Pattern>,
        #[arg(long, default_value = "text")]
        format: DiffFormat,
    },
    /// Print why a change was made, what must not be missed in it, and its outline
    #[command(after_help = "Example:\n  review-summary brief --since round --format json")]
    Brief {
        /// The old side
        #[arg(long, default_value = "base", value_name = "base|round|read|turn|REV")]
        since: Since,
        /// The new side, in place of the work tree
        #[arg(long, value_name = "REV")]
        until: Option<String>,
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Give the change a guide: chapters that put its files in an order, and say what each group does
    #[command(after_help = examples::GUIDE)]
    Guide {
        /// The guide as JSON; `-` is stdin
        #[arg(required_unless_present = "ask")]
        file: Option<PathBuf>,
        /// Ask the agent for one now
        #[arg(long, conflicts_with = "file")]
        ask: bool,
        /// How long the agent has to answer
        #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT)]
        timeout: u64,
    },
    /// Ask the agent that wrote some lines about them, or about a comment, and print its answer
    #[command(after_help = examples::ASK)]
    Ask {
        /// Leave it out to ask about the whole review
        #[arg(value_name = "ID|PATH[:LINE[-LINE]]", value_hint = ValueHint::FilePath)]
        about: Option<String>,
        /// The question; with an id, a further one in that thread
        #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
        message: Option<String>,
        /// How long the agent has to answer
        #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT)]
        timeout: u64,
    },
    /// Pin the review's base now; the first feedback does it otherwise
    Start {
        /// Compare with REV from now on, whatever is rebased or merged
        #[arg(long, value_name = "REV")]
        base: Option<String>,
        /// REV is a branch: move the base along when the work is rebased on it or merges it
        #[arg(long, requires = "base")]
        follow: bool,
    },
    /// Comment on lines, a file or the whole review, and print the new id
    #[command(after_help = examples::ANNOTATE)]
    Annotate {
        /// Leave it out to comment on the whole review
        #[arg(value_name = "PATH[:LINE[-LINE]]", value_hint = ValueHint::FilePath)]
        place: Option<String>,
        #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
        message: String,
        #[arg(long, default_value = lower(Category::default()))]
        #[arg(value_parser = word::<Category>(), ignore_case = true)]
        category: Category,
        #[arg(long, default_value = lower(Severity::default()))]
        #[arg(value_parser = word::<Severity>(), ignore_case = true)]
        severity: Severity,
        /// The lines are those of the base, such as deleted ones
        #[arg(long, requires = "place")]
        old: bool,
        /// The lines are those of this commit, and the comment goes to its branch's review
        #[arg(long, value_name = "REV", conflicts_with = "old")]
        at: Option<String>,
    },
    /// Score lines from 1 (bad) to 5 (great); 0 clears
    Score {
        #[arg(value_name = "PATH:LINE[-LINE]", value_hint = ValueHint::FilePath)]
        place: String,
        #[arg(value_name = "N", allow_hyphen_values = true)]
        score: String,
    },
    /// Mark files or hunks as reviewed, so that only later edits to them are unread
    Reviewed {
        /// A folder stands for its changed files, and lines for the hunks that touch them
        #[arg(value_name = "PATH[:LINE[-LINE]]", required = true, value_hint = ValueHint::AnyPath)]
        places: Vec<String>,
        /// Take the mark off
        #[arg(long)]
        undo: bool,
    },
    /// Print a comment, its replies, and its code then and now
    Show {
        id: CommentId,
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Answer a comment
    Reply {
        id: CommentId,
        #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
        message: String,
        /// Say that what it asks for is done
        #[arg(long)]
        addressed: bool,
        /// Where the fix is, if not in the comment's own function or section; may be repeated
        #[arg(long, value_name = "PATH[:LINE]", value_hint = ValueHint::FilePath)]
        changed: Vec<String>,
    },
    /// Change a comment's text, category or severity
    Edit {
        id: CommentId,
        #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
        message: Option<String>,
        #[arg(long, value_parser = word::<Category>(), ignore_case = true)]
        category: Option<Category>,
        #[arg(long, value_parser = word::<Severity>(), ignore_case = true)]
        severity: Option<Severity>,
    },
    /// Replace a comment's lines with its suggestion, and mark it addressed
    Apply {
        id: CommentId,
        /// Which suggestion, from 1, if the comment has several
        number: Option<usize>,
    },
    /// Agree that a comment is dealt with
    Resolve { id: CommentId },
    /// Open an addressed or resolved comment again
    Reopen {
        id: CommentId,
        /// Why, which is added as a reply
        #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
        message: Option<String>,
    },
    /// Delete a comment
    Delete { id: CommentId },
    /// Undo the deletion of an annotation
    Restore {
        /// By default, the one deleted last
        id: Option<CommentId>,
    },
    /// Remove resolved markers from every file
    Clean,
    /// End the round with a verdict; accept closes the review
    Submit {
        #[arg(long, value_parser = word::<Verdict>(), ignore_case = true)]
        verdict: Verdict,
        #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
        message: Option<String>,
        /// The waiting or idle agent that gets it: a client, an end of a session's id, or none
        #[arg(long, value_name = "AGENT")]
        to: Option<String>,
    },
    /// Let a waiting agent go on, with no verdict
    Release {
        /// Which, if several wait: claude, codex, or an end of its session's id
        #[arg(long, value_name = "AGENT")]
        to: Option<String>,
    },
    /// Snapshot the work tree, so that `diff --since turn` shows what changes from here
    Checkpoint {
        #[arg(short, long, value_name = "LABEL", allow_hyphen_values = true)]
        message: Option<String>,
    },
    /// Record an agent's turns, given one of its hook events on stdin
    #[command(after_help = examples::HOOK)]
    Hook {
        /// Hold the agent at the end of a turn, or at a plan, until the reviewer's verdict
        #[arg(long, group = "lasting")]
        wait: bool,
        /// Stay in the background, so that the idle agent can be woken with the prompt
        #[arg(long, group = "lasting")]
        listen: bool,
        /// Give up after this long, with no decision
        #[arg(long, value_name = "SECONDS", value_parser = seconds)]
        #[arg(requires = "lasting", default_value = "86400")]
        timeout: Duration,
    },
    /// Run a command, and record its exit status with the files that it ran on
    #[command(after_help = "Example:\n  review-summary run -- make test")]
    Run {
        #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
        #[arg(value_hint = ValueHint::CommandWithArguments)]
        words: Vec<OsString>,
        /// Give the command to the user's shell, as Neovim does
        #[arg(long, hide = true)]
        shell: bool,
    },
    /// Print the trend from round to round
    Rounds {
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// List every review of the repository, closed ones too
    Reviews {
        /// First move this review to the current branch; the comments that are here join it
        #[arg(long, value_name = "ID")]
        take: Option<ReviewId>,
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// List every work tree of the repository, with those that wait on you first
    Inbox {
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Free the space of reviews closed over 30 days ago; their comments and figures stay
    Prune {
        /// Of every closed review
        #[arg(long)]
        all: bool,
    },
    /// Exit 1 while unresolved comments stand in the way of a merge
    #[command(after_help = "Example, in CI:\n  review-summary check --base origin/main")]
    Check {
        /// The least severity at which an annotation counts; every unresolved marker in a changed
        /// file does
        #[arg(long, value_name = "SEVERITY", default_value = "major")]
        #[arg(value_parser = word::<Severity>(), ignore_case = true)]
        fail_on: Severity,
        /// Compare with REV, not the review's base
        #[arg(long, value_name = "REV")]
        base: Option<String>,
    },
    /// Block until the next `submit`, then print the prompt
    #[command(after_help = examples::WAIT)]
    Wait {
        /// Return at once if a later round exists
        #[arg(long, value_name = "ROUND")]
        after: Option<u32>,
        /// Exit 3 after this long
        #[arg(long, value_name = "SECONDS", value_parser = seconds)]
        timeout: Option<Duration>,
        /// Keep the prompt within N bytes; it then says how to get the rest
        #[arg(long, value_name = "N")]
        max_bytes: Option<usize>,
    },
    /// Add an export's feedback, another tool's findings or a coverage report to the review
    Import {
        /// From `summary --format json`, or SARIF, rdjson, rdjsonl, lcov, Cobertura or Go's cover profile; `-` is stdin
        file: PathBuf,
        /// Leave out the findings that are off the changed lines
        #[arg(long)]
        changed_lines: bool,
    },
    /// Exchange comments with a pull request or a merge request, through gh or glab
    #[command(subcommand)]
    Pr(super::pr::PrCommand),
    /// Turn customer feedback into themes, options and edits
    Triage(super::triage::TriageArgs),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Serve the review to an agent, over MCP on stdio
    Mcp,
    /// Serve the Neovim plugin, over msgpack-RPC on stdio
    Rpc {
        #[arg(long, hide = true)]
        log: Option<PathBuf>,
        #[arg(long, hide = true)]
        stores_of: Option<PathBuf>,
    },
}

impl Command {
    /// The commit that the command's feedback is about, if it names one.
    pub fn revision(&self) -> Option<String> {
        match self {
            Command::Annotate { at, .. } => at.clone(),
            _ => None,
        }
    }

    /// The commands that refuse `--private` hand their result to an agent, a gate or a pull
    /// request, or read no annotation.
    pub fn takes_private(&self) -> bool {
        use Command::*;
        matches!(
            self,
            List { .. }
                | Summary { .. }
                | Show { .. }
                | Annotate { .. }
                | Reply { .. }
                | Edit { .. }
                | Resolve { .. }
                | Reopen { .. }
                | Delete { .. }
                | Restore { .. }
        )
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ListFormat {
    Text,
    Json,
    Quickfix,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DiffFormat {
    Text,
    Stat,
    Patch,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SummaryFormat {
    Text,
    Json,
    Prompt,
}

fn lower(word: impl ToString) -> String {
    word.to_string().to_lowercase()
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
