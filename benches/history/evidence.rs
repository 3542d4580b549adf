//! Whether `show` has the whole of a real fix, and whether the flag tells real fixes from none.
//!
//! Each function that a commit changed is one case. Functions are found here by rules of their
//! own, such as matching braces, so that the product is not judged by its own rules.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;
use serde_json::Value;

use crate::functions;
use crate::repository::Repository;

/// The longest function that is a case.
const MAX_LINES: usize = 40;

/// So that one sweeping commit does not decide the figures.
const MAX_CASES_OF_COMMIT: usize = 2;

#[derive(Default)]
struct Tally {
    fixes: usize,
    whole: usize,
    fixes_flagged: usize,
    false_claims: usize,
    false_claims_flagged: usize,
}

/// One function of a file, and what a commit did to it.
struct Case<'a> {
    path: &'a str,
    old: Vec<&'a str>,
    /// The whole file after the commit.
    new: &'a str,
    functions: &'a [Range<usize>],
    index: usize,
    hunks: Vec<&'a GitHunk>,
}

/// From `git diff -U0`, so that it does not depend on our own diff either.
struct GitHunk {
    old: Range<usize>,
    /// Each led by its sign.
    lines: Vec<String>,
}

/// Fixes, the share shown whole and the share flagged; false claims, and the share flagged.
pub fn measure(repository: &Repository, commits: &[String]) -> Result<String> {
    let scratch = Repository::empty()?;
    let mut random = Rng::with_seed(1);
    let mut tally = Tally::default();
    for pair in commits.windows(2) {
        let (from, to) = (pair[0].as_str(), pair[1].as_str());
        let changed = repository.git(&["diff", "--name-only", "--diff-filter=M", from, to])?;
        let mut left = MAX_CASES_OF_COMMIT;
        for path in changed.lines().filter(|path| functions::can_find_in(path)) {
            if left == 0 {
                break;
            }
            let old = repository.git(&["show", &format!("{from}:{path}")])?;
            let new = repository.git(&["show", &format!("{to}:{path}")])?;
            let options = ["diff", "-U0", "--histogram", from, to, "--", path];
            let hunks = parse_hunks(&repository.git(&options)?);
            let functions = functions::find(path, &old);
            let cases = (0..functions.len()).map(|index| Case {
                path,
                old: old.lines().collect(),
                new: &new,
                functions: &functions,
                index,
                hunks: hunks
                    .iter()
                    .filter(|it| it.is_inside(&functions[index]))
                    .collect(),
            });
            let is_case =
                |it: &Case| !it.hunks.is_empty() && functions[it.index].len() <= MAX_LINES;
            if let Some(case) = random.choice(Vec::from_iter(cases.filter(is_case))) {
                left -= 1;
                judge_fix(&scratch, &case, &mut random, &mut tally)?;
                judge_false_claim(&scratch, &case, &mut random, &mut tally)?;
            }
        }
    }
    let share = |part: usize, all: usize| format!("{:.1}%", 100.0 * part as f64 / all as f64);
    Ok(format!(
        "{} | {} | {} | {} | {}",
        tally.fixes,
        share(tally.whole, tally.fixes),
        share(tally.fixes_flagged, tally.fixes),
        tally.false_claims,
        share(tally.false_claims_flagged, tally.false_claims),
    ))
}

/// A comment on any line of the function, answered by the whole commit.
fn judge_fix(scratch: &Repository, case: &Case, random: &mut Rng, tally: &mut Tally) -> Result<()> {
    let row = case.row_in(case.index, random);
    let shown = claim(scratch, case, row, case.new)?;
    let hunks = shown["hunks"].as_array().into_iter().flatten();
    let lines = hunks.flat_map(|hunk| hunk["lines"].as_array().into_iter().flatten());
    let lines: HashSet<_> = lines.filter_map(Value::as_str).map(str::trim_end).collect();
    // Two right diffs can disagree about which `}` or empty line is the new one.
    let wanted = case.hunks.iter().flat_map(|hunk| &hunk.lines);
    let mut wanted = wanted.filter(|line| line.contains(char::is_alphanumeric));
    let is_whole = wanted.all(|line| lines.contains(line.trim_end()));
    let is_flagged = !shown["flag"].is_null();
    tally.fixes += 1;
    tally.whole += usize::from(is_whole);
    tally.fixes_flagged += usize::from(is_flagged);
    if !is_whole || is_flagged {
        eprintln!("missed: {}:{} {}", case.path, row + 1, case.old[row].trim());
    }
    Ok(())
}

/// A comment on the function above, answered by the edits to this one alone.
fn judge_false_claim(
    scratch: &Repository,
    case: &Case,
    random: &mut Rng,
    tally: &mut Tally,
) -> Result<()> {
    let Some(above) = case.index.checked_sub(1) else {
        return Ok(());
    };
    let mut edited = case.old.clone();
    for hunk in case.hunks.iter().rev() {
        let added = hunk.lines.iter().filter_map(|line| line.strip_prefix('+'));
        edited.splice(hunk.old.clone(), added);
    }
    let row = case.row_in(above, random);
    let shown = claim(scratch, case, row, &(edited.join("\n") + "\n"))?;
    tally.false_claims += 1;
    if shown["flag"].is_null() {
        eprintln!(
            "believed: {}:{} {}",
            case.path,
            row + 1,
            case.old[row].trim()
        );
    } else {
        tally.false_claims_flagged += 1;
    }
    Ok(())
}

/// Comments on a row, changes the file, claims that this addresses it, and gives `show`.
fn claim(scratch: &Repository, case: &Case, row: usize, new: &str) -> Result<Value> {
    let name = format!("file.{}", case.path.rsplit('.').next().unwrap_or_default());
    let file = scratch.root.join(&name);
    _ = fs::remove_dir_all(scratch.root.join(".git/review-summary"));
    fs::write(&file, case.old.join("\n") + "\n")?;
    let id = scratch.ours(&["annotate", &format!("{name}:{}", row + 1), "-m", "Fix this"])?;
    let id = str::from_utf8(&id)?.trim();
    fs::write(&file, new.replace("\r\n", "\n"))?;
    scratch.ours(&["reply", id, "-m", "Done", "--addressed"])?;
    let shown = scratch.ours(&["show", id, "--format", "json"])?;
    fs::remove_file(file)?;
    Ok(serde_json::from_slice(&shown)?)
}

impl Case<'_> {
    /// Any row of a function that is not empty.
    fn row_in(&self, function: usize, random: &mut Rng) -> usize {
        let rows = self.functions[function].clone();
        let filled = rows.filter(|&row| !self.old[row].trim().is_empty());
        random.choice(Vec::from_iter(filled)).unwrap_or_default()
    }
}

impl GitHunk {
    fn is_inside(&self, function: &Range<usize>) -> bool {
        let is_at_an_edge = self.old.end == function.start || self.old.start == function.end;
        function.start <= self.old.start && self.old.end <= function.end && !is_at_an_edge
    }
}

fn parse_hunks(patch: &str) -> Vec<GitHunk> {
    let mut hunks: Vec<GitHunk> = Vec::new();
    for line in patch.lines() {
        if let Some(header) = line.strip_prefix("@@ -") {
            let old = header.split(' ').next().unwrap_or_default();
            let (first, count) = old.split_once(',').unwrap_or((old, "1"));
            let [first, count] = [first, count].map(|it| it.parse::<usize>().unwrap_or(0));
            // A side with no lines is numbered by the line before it.
            let start = if count == 0 { first } else { first - 1 };
            let (old, lines) = (start..start + count, Vec::new());
            hunks.push(GitHunk { old, lines });
        } else if let Some(hunk) = hunks.last_mut().filter(|_| line.starts_with(['-', '+'])) {
            hunk.lines.push(line.to_owned());
        }
    }
    hunks
}
