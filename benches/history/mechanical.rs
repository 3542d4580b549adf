//! How many of the changed lines are mechanical: in given commits, after a formatter, and among
//! those that git finds moved.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use anyhow::Result;
use serde_json::Value;

use crate::formatters::{self, File};
use crate::repository::Repository;

/// The colours that git is told to give a moved line.
const MOVED_COLOURS: [&str; 2] = ["\x1b[35m", "\x1b[36m"];

/// A file's name on one side, that side's sign, and a line number.
type LineId = (String, char, u64);

/// The changed lines of each commit against its first parent, and the mechanical share of them.
pub fn in_commits(repository: &Repository, commits: &[String]) -> Result<String> {
    let mut lines = Vec::new();
    for pair in commits.windows(2) {
        let files = repository.diff(&["--since", &pair[0], "--until", &pair[1]])?;
        lines.extend(changed_lines(&files).into_values());
    }
    Ok(share(&lines))
}

/// Files, the lines that a formatter changed in them, and the mechanical share of those.
pub fn after_formatter(repository: &Repository, count: usize) -> Result<String> {
    let files = formatters::formatted(repository, count, usize::MAX)?;
    let scratch = Repository::empty()?;
    let commit = |text_of: fn(&File) -> &String| {
        for file in &files {
            let path = scratch.root.join(&file.path);
            fs::create_dir_all(path.parent().unwrap_or(&scratch.root))?;
            fs::write(path, text_of(file))?;
        }
        scratch.git(&["add", "."])?;
        let command = "-c user.name=a -c user.email=a@example.com commit -qm text";
        scratch.git(&Vec::from_iter(command.split(' ')))
    };
    commit(|file| &file.old)?;
    commit(|file| &file.new)?;
    let lines = changed_lines(&scratch.diff(&["--since", "HEAD~", "--until", "HEAD"])?);
    let lines = Vec::from_iter(lines.into_values());
    Ok(format!("{} | {}", files.len(), share(&lines)))
}

/// The lines that git finds moved between files, and the mechanical share of them.
pub fn among_moved(repository: &Repository, commits: &[String]) -> Result<String> {
    let mut lines = Vec::new();
    for pair in commits.windows(2) {
        let mut moved = moved_lines(repository, pair, &[])?;
        // What git still finds when it sees one file alone has moved within that file.
        let paths: HashSet<_> = moved.iter().map(|line| line.0.clone()).collect();
        for path in paths {
            let within = moved_lines(repository, pair, &[&path])?;
            moved.retain(|line| !within.contains(line));
        }
        if !moved.is_empty() {
            let ours = repository.diff(&["--since", &pair[0], "--until", &pair[1]])?;
            let ours = changed_lines(&ours);
            // Our diff may have such a line unchanged, and then it is in neither count.
            lines.extend(moved.iter().filter_map(|line| ours.get(line)));
        }
    }
    Ok(share(&lines))
}

fn share(is_mechanical: &[bool]) -> String {
    let count = is_mechanical.iter().filter(|&&it| it).count();
    let percent = 100.0 * count as f64 / is_mechanical.len().max(1) as f64;
    format!("{} | {percent:.1}%", is_mechanical.len())
}

/// Each changed line, and whether it is mechanical.
fn changed_lines(files: &[Value]) -> BTreeMap<LineId, bool> {
    let mut lines = BTreeMap::new();
    for file in files {
        for hunk in file["hunks"].as_array().into_iter().flatten() {
            let number = |key: &str| hunk[key].as_u64().unwrap_or(0);
            let side = |path: &str, sign, start, count| {
                let path = file[path].as_str().unwrap_or_default().to_owned();
                let numbers = number(start)..number(start) + number(count);
                numbers.map(move |number| (path.clone(), sign, number))
            };
            let ids = side("old_path", '-', "old_line", "old_count");
            let ids = ids.chain(side("path", '+', "line", "count"));
            let edits = hunk["mechanical"].as_array().into_iter().flatten();
            lines.extend(ids.zip(edits.map(Value::is_string)));
        }
    }
    lines
}

fn moved_lines(
    repository: &Repository,
    ends: &[String],
    paths: &[&str],
) -> Result<HashSet<LineId>> {
    let command = "-c color.diff.oldMoved=magenta -c color.diff.newMoved=cyan -c color.diff.meta=normal \
                   -c color.diff.frag=normal diff --color=always --color-moved=blocks --no-prefix -U0";
    let mut arguments: Vec<_> = command.split_whitespace().collect();
    arguments.extend([&ends[0], &ends[1], "--"]);
    arguments.extend(paths);
    let patch = repository.git(&arguments)?;

    let mut moved = HashSet::new();
    let (mut names, mut numbers) = (["", ""], [0, 0]);
    for line in patch.lines() {
        let plain = line.trim_end_matches("\x1b[m").trim_end_matches('\t');
        if let Some(name) = plain.strip_prefix("--- ") {
            names[0] = name;
        } else if let Some(name) = plain.strip_prefix("+++ ") {
            names[1] = name;
        } else if let Some(header) = plain.strip_prefix("@@ ") {
            for (number, side) in numbers.iter_mut().zip(header.split(' ')) {
                *number = side[1..].split(',').next().unwrap_or_default().parse()?;
            }
        } else if let Some((_, rest)) = line.split_once('m').filter(|_| line.starts_with('\x1b'))
            && let Some(sign @ ('-' | '+')) = rest.chars().next()
        {
            let side = usize::from(sign == '+');
            if line.starts_with(MOVED_COLOURS[side]) {
                moved.insert((names[side].to_owned(), sign, numbers[side]));
            }
            numbers[side] += 1;
        }
    }
    Ok(moved)
}
