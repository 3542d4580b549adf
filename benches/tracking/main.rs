//! How often tracking is right, and how fast it is: `cargo bench --bench tracking -- --help`.

mod accuracy;
mod edits;
mod formatters;
mod history;
mod sources;
mod speed;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};

const ACCURACY_FILES: usize = 400;

/// With no command, runs `accuracy` and `speed`.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Passed by `cargo bench`, but not by `cargo test --all-targets`, which should not take
    /// minutes.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Put source files through seeded edits and through formatters, and count the lines tracked
    /// right
    Accuracy {
        /// Folders of source files [default: the crates that this one depends on]
        folders: Vec<PathBuf>,
        /// How many files to draw
        #[arg(long, default_value_t = ACCURACY_FILES)]
        files: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// Print every miss in the rows of the table whose name has this in it
        #[arg(long, value_name = "ROW")]
        misses: Option<String>,
    },
    /// Time the common case and the worst ones
    Speed {
        /// Folders of source files [default: the crates that this one depends on]
        folders: Vec<PathBuf>,
    },
    /// Print where changed lines went between two real versions of a project, to be judged by
    /// reading
    History {
        old: PathBuf,
        new: PathBuf,
        /// How many lines to draw
        #[arg(long, default_value_t = 50)]
        lines: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
}

fn main() -> Result<()> {
    let Arguments { command, bench } = Arguments::parse();
    match command {
        Some(Command::Accuracy {
            folders,
            files,
            seed,
            misses,
        }) => accuracy::run(
            &sources::draw(&folders, files, seed)?,
            seed,
            misses.as_deref(),
        ),
        Some(Command::Speed { folders }) => speed::run(&sources::draw(&folders, speed::FILES, 1)?),
        Some(Command::History {
            old,
            new,
            lines,
            seed,
        }) => history::run(&old, &new, lines, seed),
        None if !bench => Ok(()),
        None => {
            accuracy::run(&sources::draw(&[], ACCURACY_FILES, 1)?, 1, None)?;
            speed::run(&sources::draw(&[], speed::FILES, 1)?)
        }
    }
}
