//! What a cold brief of one commit costs beside git's diff, and with ten times its files.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::repository::Repository;

const RUNS: usize = 3;

/// Of the last commit: its files and lines, the brief's time, git's, their ratio, and the ratio of
/// the brief of ten copies to that of one.
pub fn measure(source: &Repository, commits: &[String]) -> Result<String> {
    let ends = commits
        .last_chunk::<2>()
        .context("two commits are needed")?;
    let counts = source.numstat(&ends[0], &ends[1])?;
    let paths = Vec::from_iter(counts.keys());
    let (one, ten) = (
        copies(source, ends, &paths, 1)?,
        copies(source, ends, &paths, 10)?,
    );
    let brief = |repository: &Repository| {
        fastest(|| repository.ours(&["brief", "--since", "HEAD~", "--format", "json"]))
    };
    let (ours, tenfold) = (brief(&one)?, brief(&ten)?);
    let gits = fastest(|| one.git(&["diff", "--color=always", "--color-moved", "HEAD~"]))?;
    Ok(format!(
        "{} | {} | {ours:.0?} | {gits:.0?} | {:.1} | {:.1}",
        paths.len(),
        counts.values().sum::<usize>(),
        ours.div_duration_f64(gits),
        tenfold.div_duration_f64(ours),
    ))
}

/// A repository whose last commit makes the change in each of `count` folders.
fn copies(
    source: &Repository,
    ends: &[String; 2],
    paths: &[&String],
    count: usize,
) -> Result<Repository> {
    let repository = Repository::empty()?;
    for commit in ends {
        repository.git(&["rm", "-rq", "--ignore-unmatch", "."])?;
        for path in paths {
            let Ok(text) = source.git(&["show", &format!("{commit}:{path}")]) else {
                continue;
            };
            for copy in 0..count {
                let file = repository.root.join(copy.to_string()).join(path);
                fs::create_dir_all(file.parent().context("it is in a folder")?)?;
                // Texts that are the same would be parsed only once.
                fs::write(file, text.clone() + &"\n".repeat(copy))?;
            }
        }
        repository.git(&["add", "--all", "--force"])?;
        let identity = [
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@example.com",
        ];
        repository.git(&[&identity[..], &["commit", "-qm", "copies", "--allow-empty"]].concat())?;
    }
    Ok(repository)
}

fn fastest<T>(run: impl Fn() -> Result<T>) -> Result<Duration> {
    let mut fastest = Duration::MAX;
    for _ in 0..RUNS {
        let started = Instant::now();
        run()?;
        fastest = fastest.min(started.elapsed());
    }
    Ok(fastest)
}
