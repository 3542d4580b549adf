//! The facts about a change that a reviewer should not miss. Each kind has a file.

mod checks;
mod dependencies;
mod invisible;
mod redone;
mod settings;
mod stubs;
mod suppressions;
mod tests;
mod unread;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use self::stubs::Stubs;
use self::suppressions::Suppressions;
use self::tests::TestFile;
pub use self::unread::Unread;
use super::version::Versions;
use super::words::{Renames, Word};
use crate::model::{self, Line, RelPath, Side};
use crate::store::RevertedHunk;
use crate::summary::counted;

/// This many facts with one cause are one alert.
const MANY: usize = 5;

/// One fact, or many that have one cause. Then it has the place of the first.
#[derive(Serialize, JsonSchema)]
pub struct Alert {
    #[serde(flatten)]
    pub fact: Fact,
    /// All the facts that it stands for. It is empty if there is only one.
    pub each: Vec<Fact>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "AlertFact")]
pub struct Fact {
    pub kind: AlertKind,
    pub path: RelPath,
    /// `old` for lines that were deleted.
    pub side: Side,
    pub line: Line,
    pub end_line: Line,
    /// A test's own name, or a dependency's.
    pub name: Option<String>,
    pub text: String,
    /// The assertions or cases that a test lost, and the assertions that it gained.
    pub before: Option<String>,
    pub after: Option<String>,
    /// An alert is settled once its lines are read.
    pub unread: bool,
}

model::words! {
    AlertKind in "kebab-case" {
        TestRemoved,
        TestSkipped,
        AssertionChanged,
        Redone,
        Invisible,
        Suppression,
        Stub,
        ChecksChanged,
        Dependency,
    }
}

/// What one file says of its alerts.
pub struct Clues {
    /// Those that no other file has a say in.
    findings: Vec<Finding>,
    tests: TestFile,
    suppressions: Suppressions,
    stubs: Stubs,
}

/// A fact, before it is known whether it is read and whether it stands alone.
#[derive(Clone)]
struct Finding {
    fact: Fact,
    /// Its lines. With none it is about the whole of its file.
    spans: Vec<Span>,
    cause: Cause,
}

#[derive(Clone)]
struct Span {
    /// The name that the diff lists the file by.
    path: RelPath,
    side: Side,
    rows: Range<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Cause {
    /// Being in this file.
    File(RelPath),
    /// Being in any file that was deleted from this folder.
    DeletedFrom(PathBuf),
    /// The mark at this byte, which is on a group of tests or on their file. It has its own text.
    Mark(RelPath, usize, String),
    /// One replacement of words.
    Edit(Word),
    Directive(String),
    /// Being of this kind of settings.
    Settings(&'static str),
}

impl Clues {
    /// `reverted` has the hunks of this file.
    pub fn of(versions: &Versions, reverted: &[&RevertedHunk]) -> Clues {
        let mut findings = Vec::from_iter(checks::finding(versions));
        findings.extend(dependencies::findings(versions));
        findings.extend(invisible::findings(versions));
        findings.extend(redone::findings(versions, reverted));
        Clues {
            findings,
            tests: TestFile::of(versions),
            suppressions: Suppressions::of(versions),
            stubs: Stubs::of(versions),
        }
    }
}

/// By kind, and then in the order of `files`.
pub fn alerts(
    files: &[&Clues],
    renames: &Renames,
    unread: &HashMap<&RelPath, &Unread>,
) -> Vec<Alert> {
    let mut findings = tests::findings(files.iter().map(|it| &it.tests), renames);
    findings.extend(suppressions::findings(
        files.iter().map(|it| &it.suppressions),
    ));
    findings.extend(stubs::findings(files.iter().map(|it| &it.stubs), renames));
    findings.extend(files.iter().flat_map(|it| it.findings.iter().cloned()));
    findings.sort_by_key(|finding| finding.fact.kind);

    let mut indexes = HashMap::new();
    let mut by_cause: Vec<(Cause, Vec<Fact>)> = Vec::new();
    for mut finding in findings {
        finding.fact.unread = unread::is_unread(&finding, unread);
        let key = (finding.fact.kind, finding.cause.clone());
        let index = *indexes.entry(key).or_insert(by_cause.len());
        if index == by_cause.len() {
            by_cause.push((finding.cause, Vec::new()));
        }
        by_cause[index].1.push(finding.fact);
    }
    let mut alerts = Vec::new();
    for (cause, facts) in by_cause {
        let is_one_mark = matches!(cause, Cause::Mark(..)) && facts.len() > 1;
        if is_one_mark || facts.len() >= MANY {
            alerts.push(Alert::for_all(facts, &cause));
        } else {
            let each = Vec::new;
            alerts.extend(facts.into_iter().map(|fact| Alert { fact, each: each() }));
        }
    }
    alerts
}

impl Alert {
    /// Whether both say the same of the same file, be it on other lines.
    pub fn is_like(&self, other: &Alert) -> bool {
        let (one, other) = (&self.fact, &other.fact);
        (one.kind, &one.path, &one.text) == (other.kind, &other.path, &other.text)
    }

    fn for_all(each: Vec<Fact>, cause: &Cause) -> Alert {
        let count = each.len();
        let paths: HashSet<_> = each.iter().map(|fact| &fact.path).collect();
        let files = counted(paths.len(), "file");
        let text = match (each[0].kind, cause) {
            (_, Cause::Mark(.., mark)) => format!("`{mark}` now applies to {count} tests"),
            (_, Cause::Directive(it)) => format!("`{it}` was added {count} times in {files}"),
            (_, Cause::Edit(_)) => format!("one edit changed {count} tests' assertions in {files}"),
            (AlertKind::TestRemoved, _) => format!("{count} tests were removed or no longer run"),
            (AlertKind::TestSkipped, _) => format!("{count} tests were skipped or singled out"),
            (AlertKind::Stub, _) => format!("{count} functions are not implemented"),
            (AlertKind::Dependency, _) => format!("{count} dependencies were added"),
            (AlertKind::Invisible, _) => format!("{count} lines have invisible characters"),
            (AlertKind::Redone, _) => format!("{count} reverted hunks are back"),
            _ => format!("{} in {files}", each[0].text),
        };
        let fact = Fact {
            name: None,
            text,
            unread: each.iter().any(|fact| fact.unread),
            ..each[0].clone()
        };
        Alert { fact, each }
    }
}

impl Finding {
    /// Its cause is its file.
    fn new(kind: AlertKind, span: Span, text: String) -> Finding {
        let last_row = span.rows.end.saturating_sub(1).max(span.rows.start);
        Finding {
            fact: Fact {
                kind,
                path: span.path.clone(),
                side: span.side,
                line: Line::from_row(span.rows.start),
                end_line: Line::from_row(last_row),
                name: None,
                text,
                before: None,
                after: None,
                unread: true,
            },
            cause: Cause::File(span.path.clone()),
            spans: vec![span],
        }
    }

    fn named(mut self, name: &str) -> Finding {
        self.fact.name = Some(name.into());
        self
    }

    fn caused_by(self, cause: Cause) -> Finding {
        Finding { cause, ..self }
    }
}

impl Span {
    fn new(path: &RelPath, side: Side, rows: Range<usize>) -> Span {
        let path = path.clone();
        Span { path, side, rows }
    }

    fn added_row(path: &RelPath, row: usize) -> Span {
        Span::new(path, Side::New, row..row + 1)
    }
}

/// White space in `source` is ignored, and its classes are of ASCII, which is quick to compile.
fn pattern(source: &str) -> regex::bytes::Regex {
    let mut builder = regex::bytes::RegexBuilder::new(source);
    builder.ignore_whitespace(true).unicode(false);
    builder.build().expect("it is well formed")
}
