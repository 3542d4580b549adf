//! How many lines a reviewer reads for each that changed, after reading a change halfway.

use anyhow::Result;

use crate::repository::{Repository, changed_lines};

/// A change is this many commits in a row.
const CHANGE: usize = 10;

/// Changes, the lines that changed after the reading, the ratio with marks by file, and ours.
pub fn measure(repository: &Repository, commits: &[String]) -> Result<String> {
    let (mut changes, mut changed, mut by_file, mut unread) = (0, 0, 0, 0);
    for change in commits.windows(CHANGE + 1).step_by(CHANGE) {
        let (base, halfway, end) = (&change[0], &change[CHANGE / 2], &change[CHANGE]);
        repository.review(base, halfway)?;
        read_every_hunk(repository)?;
        repository.check_out(end)?;
        unread += changed_lines(&repository.diff(&["--since", "read"])?);

        let since_halfway = repository.numstat(halfway, end)?;
        let mut whole = repository.numstat(base, end)?;
        whole.retain(|path, _| since_halfway.contains_key(path));
        changes += 1;
        changed += since_halfway.values().sum::<usize>();
        by_file += whole.values().sum::<usize>();
    }
    let times = |lines: usize| lines as f64 / changed as f64;
    let (by_file, unread) = (times(by_file), times(unread));
    Ok(format!(
        "{changes} | {changed} | {by_file:.2} | {unread:.3}"
    ))
}

fn read_every_hunk(repository: &Repository) -> Result<()> {
    let mut args = vec!["reviewed".to_owned(), "--".to_owned()];
    for file in repository.diff(&["--since", "read"])? {
        let path = file["path"].as_str().unwrap_or_default();
        match file["hunks"].as_array().filter(|hunks| !hunks.is_empty()) {
            Some(hunks) => args.extend(hunks.iter().map(|it| format!("{path}:{}", it["line"]))),
            None => args.push(path.to_owned()),
        }
    }
    if args.len() > 2 {
        repository.ours(&Vec::from_iter(args.iter().map(String::as_str)))?;
    }
    Ok(())
}
