//! Right, wrong and lost, beside plain diff.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use review_summary::model::{Code, Line};
use review_summary::tracking::{Arrivals, Hunk, Tracker, hunks};

use crate::edits::Draft;
use crate::formatters;
use crate::history::excerpt;
use crate::sources::Source;

const LINES_PER_BURST: usize = 60;

/// A new version of a source file, and what is known to have become of the old one's lines.
pub struct Case {
    pub new: String,
    /// A second file as it was, and the byte of `new` at which it starts now.
    pub neighbour: Option<(String, usize)>,
    pub questions: Vec<Question>,
}

pub struct Question {
    /// The row of the table that it counts in.
    pub kind: &'static str,
    pub row: usize,
    /// The rows that the line is in now, unless it was deleted.
    pub answer: Option<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Right,
    /// Put on a line that it did not go to.
    Wrong,
    /// Called deleted, though it is there.
    Lost,
}

#[derive(Default)]
struct Tally {
    /// How often each `Outcome` came up.
    tracker: [usize; 3],
    plain_diff: [usize; 3],
    unchanged: usize,
}

pub fn run(sources: &[Source], seed: u64, misses: Option<&str>) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut edited, mut formatted) = (BTreeMap::new(), BTreeMap::new());
    for (source, donor) in sources.iter().zip(sources.iter().cycle().skip(1)) {
        let mut draft = Draft::new(&source.text, &donor.text, &mut rng);
        for burst in 0..=source.text.lines().count() / LINES_PER_BURST {
            // From two to eight edits.
            draft.burst(2 + burst % 7);
        }
        judge(source, &draft.case(), &mut edited, misses);
        if let Some(case) = Draft::new(&source.text, &donor.text, &mut rng).move_to_donor() {
            judge(source, &case, &mut edited, misses);
        }
        for case in formatters::cases(source)? {
            judge(source, &case, &mut formatted, misses);
        }
    }

    println!("{} files, seed {seed}\n", sources.len());
    print_table(edited, formatted);
    Ok(())
}

fn print_table(mut edited: BTreeMap<&str, Tally>, formatted: BTreeMap<&str, Tally>) {
    println!(
        "| Line was | Lines | Right | Wrong | Lost | Said unchanged \
         | Plain diff: right | wrong | lost |"
    );
    println!("| --- |{}", " ---: |".repeat(8));
    let untouched = edited.remove_entry("untouched");
    let mut all = Tally::default();
    for tally in edited.values() {
        all.add(tally);
    }
    for (kind, tally) in edited
        .into_iter()
        .chain([("**all of the above**", all)])
        .chain(untouched)
        .chain(formatted)
    {
        let lines: usize = tally.tracker.iter().sum();
        let counts = tally
            .tracker
            .into_iter()
            .chain([tally.unchanged])
            .chain(tally.plain_diff);
        let shares: String = counts
            .map(|count| format!(" {:.1}% |", 100.0 * count as f64 / lines as f64))
            .collect();
        println!("| {kind} | {lines} |{shares}");
    }
    println!();
}

fn judge(source: &Source, case: &Case, tallies: &mut BTreeMap<&str, Tally>, misses: Option<&str>) {
    let (before, border) = case
        .neighbour
        .as_ref()
        .map_or(("", case.new.len()), |(text, border)| (text, *border));
    let old = source.text.as_bytes();
    let (new, neighbour) = case.new.as_bytes().split_at(border);
    let arrivals = Arrivals::new(before.as_bytes(), neighbour);
    let height = case.new[..border].lines().count();
    let tracker = Tracker::new(old, new);
    let hunks = hunks(old, new);
    for question in &case.questions {
        let line = Line::from_row(question.row).into();
        let at_home = tracker.track(line);
        let moved = (at_home.code == Code::Deleted)
            .then(|| tracker.moved_to(line, &arrivals))
            .flatten();
        let (tracked, above) = moved.map_or((at_home, 0), |(tracked, _)| (tracked, height));
        let rows = above + tracked.range.rows().start..above + tracked.range.rows().end;
        let outcome = question.outcome((tracked.code != Code::Deleted).then_some(rows.start));
        let tally = tallies.entry(question.kind).or_default();
        tally.tracker[outcome as usize] += 1;
        tally.plain_diff[question.outcome(by_plain_diff(&hunks, question.row)) as usize] += 1;
        tally.unchanged += usize::from(tracked.code == Code::Unchanged);
        if outcome != Outcome::Right && misses.is_some_and(|kind| question.kind.contains(kind)) {
            println!("== {} ({})", source.path.display(), question.kind);
            excerpt("was", &source.text, question.row..question.row + 1);
            if let Some(answer) = &question.answer {
                excerpt("is", &case.new, answer.clone());
            }
            excerpt(&format!("said {}", tracked.code), &case.new, rows);
        }
    }
}

/// Where a tool that only shifts lines past hunks puts a row.
fn by_plain_diff(hunks: &[Hunk], row: usize) -> Option<usize> {
    match hunks[..hunks.partition_point(|hunk| hunk.old.start <= row)].last() {
        Some(hunk) => Some(hunk.new.end + row.checked_sub(hunk.old.end)?),
        None => Some(row),
    }
}

impl Question {
    fn outcome(&self, said: Option<usize>) -> Outcome {
        match (said, &self.answer) {
            (None, None) => Outcome::Right,
            (None, Some(_)) => Outcome::Lost,
            (Some(row), Some(rows)) if rows.contains(&row) => Outcome::Right,
            (Some(_), _) => Outcome::Wrong,
        }
    }
}

impl Tally {
    fn add(&mut self, other: &Tally) {
        for outcome in 0..3 {
            self.tracker[outcome] += other.tracker[outcome];
            self.plain_diff[outcome] += other.plain_diff[outcome];
        }
        self.unchanged += other.unchanged;
    }
}
