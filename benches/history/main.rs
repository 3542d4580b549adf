//! Measures the real binary on the commits of real repositories, beside git.
//!
//! `cargo bench --bench history -- PART [--commits N] [--until REV] REPOSITORY...`

mod brief;
mod brief_cost;
mod described;
mod diff;
mod evidence;
mod formatters;
mod functions;
mod holes;
mod mechanical;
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
    /// The last of those commits
    #[arg(long, default_value = "HEAD")]
    until: String,
    /// How many files of each repository to format
    #[arg(long, default_value_t = 40)]
    files: usize,
    /// How many holes to seed in each repository
    #[arg(long, default_value_t = 2000)]
    holes: usize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Diff,
    Reread,
    Evidence,
    Mechanical,
    Formats,
    Moves,
    Holes,
    Brief,
    BriefCost,
}

fn main() -> Result<()> {
    let args = Args::parse();
    for path in &args.repositories {
        let repository = Repository::clone_of(path)?;
        let commits = repository.commits(args.commits, &args.until)?;
        let figures = match args.part {
            Part::Diff => diff::measure(&repository, &commits)?,
            Part::Evidence => evidence::measure(&repository, &commits)?,
            Part::Reread => reread::measure(&repository, &commits)?,
            Part::Mechanical => mechanical::in_commits(&repository, &commits)?,
            Part::Formats => mechanical::after_formatter(&repository, args.files)?,
            Part::Moves => mechanical::among_moved(&repository, &commits)?,
            Part::Holes => holes::measure(&repository, &commits, args.holes)?,
            Part::Brief => brief::measure(&repository, &commits)?,
            Part::BriefCost => brief_cost::measure(&repository, &commits)?,
        };
        println!("| {} | {figures} |", path.display());
    }
    Ok(())
}
