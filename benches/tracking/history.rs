//! Real changes have no answer key, so this prints them for reading.

use std::fs::read_to_string;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use review_summary::model::Line;
use review_summary::tracking::{Tracker, hunks};

use crate::sources::source_files;

/// Prints up to `count` changed lines that start with a word, each from another file with at least
/// 20 of them.
pub fn run(old_folder: &Path, new_folder: &Path, count: usize, seed: u64) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut paths = source_files(old_folder)?;
    rng.shuffle(&mut paths);
    let mut shown = 0;
    for path in paths {
        let name = path.strip_prefix(old_folder)?;
        let (Ok(old), Ok(new)) = (read_to_string(&path), read_to_string(new_folder.join(name)))
        else {
            continue;
        };
        let rows: Vec<_> = old.lines().map(str::trim).collect();
        let is_code = |&row: &usize| rows[row].starts_with(char::is_alphabetic);
        let changed = hunks(old.as_bytes(), new.as_bytes())
            .into_iter()
            .flat_map(|hunk| hunk.old);
        let changed: Vec<_> = changed.filter(is_code).collect();
        if shown < count && changed.len() >= 20 {
            let row = changed[rng.usize(..changed.len())];
            let tracked =
                Tracker::new(old.as_bytes(), new.as_bytes()).track(Line::from_row(row).into());
            shown += 1;
            println!("== {shown}. {}", name.display());
            excerpt("was", &old, row..row + 1);
            excerpt(
                &format!("said {}", tracked.code),
                &new,
                tracked.range.rows(),
            );
        }
    }
    Ok(())
}

pub fn excerpt(title: &str, text: &str, rows: Range<usize>) {
    println!("{title}:");
    for (row, line) in text
        .lines()
        .enumerate()
        .take(rows.end + 3)
        .skip(rows.start.saturating_sub(3))
    {
        println!(
            "{} {:4} {line}",
            if rows.contains(&row) { '>' } else { ' ' },
            row + 1
        );
    }
}
