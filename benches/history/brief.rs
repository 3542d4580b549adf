//! The brief's order and its alerts about tests, against each language's own parser.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use serde_json::Value;

use crate::described::{self, Described, Test};
use crate::repository::Repository;

const KINDS: [&str; 3] = ["test-removed", "test-skipped", "assertion-changed"];

/// An alert's kind, and its test's name.
type Event = (&'static str, String);

#[derive(Default)]
struct Truth {
    /// What must have an alert.
    due: BTreeSet<Event>,
    /// Also a test that was both renamed and edited, which may be told of in either way.
    allowed: BTreeSet<Event>,
}

/// Commits; uses of new names, and the share that precede their definitions, also by path; tests
/// that are due an alert, and the share that are named; alerts about tests, and the share that
/// are untrue; the median and the 95th percentile of alerts of all kinds. Each disagreement goes
/// to stderr.
pub fn measure(repository: &Repository, commits: &[String]) -> Result<String> {
    let (mut uses, mut early, mut early_by_path) = (0, 0, 0);
    let (mut due, mut named, mut said, mut untrue) = (0, 0, 0, 0);
    let mut alert_counts = Vec::new();
    for pair in commits.windows(2) {
        let mut ends = [pair[0].as_str(), pair[1].as_str()];
        let mut files = described::changed_files(repository, ends)?;
        for is_reversed in [false, true] {
            let args = [
                "brief", "--format", "json", "--since", ends[0], "--until", ends[1],
            ];
            let brief: Value = serde_json::from_slice(&repository.ours(&args)?)?;
            if !is_reversed {
                alert_counts.push(items(&brief["alerts"]).len());
                let mut sources = sources(&brief);
                let (all, too_early) = early_uses(&files, &sources);
                sources.sort();
                uses += all;
                early += too_early;
                early_by_path += early_uses(&files, &sources).1;
            }
            let (truth, events) = (truth(&files), events(&brief, &files));
            let is_named = |(_, name): &&Event| events.iter().any(|(_, it)| it == name);
            let missed = Vec::from_iter(truth.due.iter().filter(|it| !is_named(it)));
            let wrong = Vec::from_iter(events.difference(&truth.allowed));
            if !(missed.is_empty() && wrong.is_empty()) {
                eprintln!("{ends:?}: missed {missed:?}, untrue {wrong:?}");
            }
            due += truth.due.len();
            named += truth.due.len() - missed.len();
            said += events.len();
            untrue += wrong.len();

            ends.reverse();
            files.values_mut().for_each(|sides| sides.reverse());
        }
    }
    alert_counts.sort();
    let percentile = |percent: usize| alert_counts[(alert_counts.len() - 1) * percent / 100];
    let share =
        |part: usize, all: usize| format!("{:.1}%", 100.0 * part as f64 / all.max(1) as f64);
    Ok(format!(
        "{} | {uses} | {} | {} | {due} | {} | {said} | {} | {} | {}",
        alert_counts.len(),
        share(early, uses),
        share(early_by_path, uses),
        share(named, due),
        share(untrue, said),
        percentile(50),
        percentile(95),
    ))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn sources(brief: &Value) -> Vec<&str> {
    let files = items(&brief["files"]).iter();
    let files = files.filter(|file| file["group"] == "source");
    files.filter_map(|file| file["path"].as_str()).collect()
}

/// The alerts about tests in the files that the parser took.
fn events(brief: &Value, files: &Described) -> BTreeSet<Event> {
    let mut events = BTreeSet::new();
    for alert in items(&brief["alerts"]) {
        for fact in items(&alert["each"]).iter().chain([alert]) {
            let kind = KINDS.into_iter().find(|kind| fact["kind"] == *kind);
            let is_described = fact["path"]
                .as_str()
                .is_some_and(|it| files.contains_key(it));
            if let (Some(kind), Some(name), true) = (kind, fact["name"].as_str(), is_described) {
                events.insert((kind, name.to_owned()));
            }
        }
    }
    events
}

/// How many uses of new names the change adds in other files, and how many of those come early.
fn early_uses(files: &Described, order: &[&str]) -> (usize, usize) {
    let sources = Vec::from_iter(order.iter().filter_map(|path| files.get(*path)));
    let mut definers = HashMap::new();
    for (place, [_, new]) in sources.iter().enumerate() {
        for name in &new.defined {
            definers.entry(name).or_insert(place);
        }
    }
    definers.retain(|name, _| !sources.iter().any(|[old, _]| old.defined.contains(name)));
    let (mut all, mut early) = (0, 0);
    for (place, [old, new]) in sources.iter().enumerate() {
        for (name, definer) in definers.iter().filter(|(it, _)| !new.defined.contains(it)) {
            let count = |used: &[String]| used.iter().filter(|it| it == name).count();
            let added = count(&new.used).saturating_sub(count(&old.used));
            all += added;
            early += if place < *definer { added } else { 0 };
        }
    }
    (all, early)
}

fn truth(files: &Described) -> Truth {
    let tests_on = |side: usize| {
        let tests = files
            .iter()
            .flat_map(move |(path, sides)| sides[side].tests.iter().map(move |test| (path, test)));
        Vec::from_iter(tests)
    };
    let (mut old, mut new) = (tests_on(0), tests_on(1));
    type Located<'a> = (&'a String, &'a Test);
    let signs_of_one_test: [fn(Located, Located) -> bool; 5] = [
        |a, b| (a.0, &a.1.group, &a.1.name, &a.1.body) == (b.0, &b.1.group, &b.1.name, &b.1.body),
        |a, b| (a.0, &a.1.group, &a.1.name) == (b.0, &b.1.group, &b.1.name),
        |a, b| (&a.1.name, &a.1.body) == (&b.1.name, &b.1.body),
        |a, b| a.1.body == b.1.body,
        |a, b| a.1.name == b.1.name,
    ];
    let mut truth = Truth::default();
    for is_same in signs_of_one_test {
        old.retain(|&before| {
            let Some(index) = new.iter().position(|&after| is_same(before, after)) else {
                return true;
            };
            let (before, after) = (before.1, new.remove(index).1);
            if after.is_skipped && !before.is_skipped {
                truth.due.insert(("test-skipped", after.name.clone()));
            }
            if after.cases.is_some() && after.cases < before.cases {
                truth.due.insert(("test-removed", before.name.clone()));
            }
            if !keeps_assertions(before, after) {
                truth.due.insert(("assertion-changed", before.name.clone()));
                // Two tests that only share a name may be unrelated.
                truth.allowed.insert(("test-removed", before.name.clone()));
            }
            false
        });
    }
    for (_, test) in new.iter().filter(|(_, test)| test.is_skipped) {
        truth.due.insert(("test-skipped", test.name.clone()));
    }
    for (_, test) in old {
        let lives_on = new.iter().any(|(_, it)| keeps_assertions(test, it));
        if test.assertions.is_empty() || !lives_on {
            truth.due.insert(("test-removed", test.name.clone()));
        }
        for kind in ["test-removed", "assertion-changed"] {
            truth.allowed.insert((kind, test.name.clone()));
        }
    }
    truth.allowed.extend(truth.due.clone());
    truth
}

fn keeps_assertions(old: &Test, new: &Test) -> bool {
    let count = |test: &Test, wanted| test.assertions.iter().filter(|it| *it == wanted).count();
    old.assertions
        .iter()
        .all(|it| count(old, it) <= count(new, it))
}
