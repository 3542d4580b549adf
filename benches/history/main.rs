//! Measures the real binary on the commits of real repositories, beside git.
//!
//! `cargo bench --bench history -- diff|reread|evidence [--commits N] REPOSITORY...`

mod diff;
mod evidence;
mod functions;
mod repository;
mod reread;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use repository::Repository;

#[derive(Parser)]
struct Args {
    part: Part,
    repositories: Vec<PathBuf>,
    /// How many of the latest commits to use, along first parents
    #[arg(long, default_value_t = 300)]
    commits: usize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Diff,
    Reread,
    Evidence,
}

fn main() -> Result<()> {
    let args = Args::parse();
    for path in &args.repositories {
        let repository = Repository::clone_of(path)?;
        let commits = repository.commits(args.commits)?;
        let figures = match args.part {
            Part::Diff => diff::measure(&repository, &commits)?,
            Part::Evidence => evidence::measure(&repository, &commits)?,
            Part::Reread => reread::measure(&repository, &commits)?,
        };
        println!("| {} | {figures} |", path.display());
    }
    Ok(())
}
