//! A text's tests, with their marks and assertions. The query files know the frameworks.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use tree_sitter::Node;

use super::captures::Captures;
use super::definitions::{around, lineage};
use super::{Definition, DefinitionKind, tables};

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// Its index among the text's definitions, which have its bytes and rows.
    pub definition: usize,
    /// Without quotes. A name that is computed is given as its code.
    pub name: String,
    /// The names of the classes, modules, groups and tests that it is in, outermost first.
    pub group: Vec<String>,
    /// Whether the runner finds it, with its default settings. A skipped test is found.
    pub is_collected: bool,
    /// Its own, its groups' and its file's, in the order of the text.
    pub marks: Vec<Mark>,
    /// In order, and none inside another. Those of a test inside this one are not among them.
    pub assertions: Vec<Span>,
    /// The rows of its own and its groups' tables of cases. `None` if the text has no such table.
    pub table: Option<Vec<Span>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub kind: MarkKind,
    pub span: Span,
    /// The index of the test's or the group's definition. `None` for a mark on the whole file.
    pub on: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum MarkKind {
    /// Also one that has a condition.
    Skip,
    /// The test is known to fail.
    ExpectedFailure,
    /// The code is meant to raise an error, as with `#[should_panic]`. That is usual for a new
    /// test, and turns an old one around.
    ExpectedError,
    /// Only the tests that have this mark run.
    Focus,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub range: Range<usize>,
    pub rows: Range<usize>,
}

impl Span {
    pub(super) fn of(node: Node) -> Span {
        Span {
            range: node.byte_range(),
            rows: node.start_position().row..node.end_position().row + 1,
        }
    }
}

pub fn tests(captures: &Captures, definitions: &[Definition]) -> Vec<Test> {
    let marks = marks(captures, definitions);
    let uncollected = uncollected(captures, definitions);
    let suites = suites(captures, definitions);
    let rows = tables::rows(captures, definitions);
    let mut tests = Vec::new();
    for (index, definition) in definitions.iter().enumerate() {
        if definition.kind != DefinitionKind::Test {
            continue;
        }
        let lineage = Vec::from_iter(lineage(definitions, Some(index)));
        let groups = lineage[1..].iter().rev().map(|&it| &definitions[it].name);
        let places = lineage.iter().copied().map(Some).chain([None]);
        let mut marks = Vec::from_iter(places.filter_map(|on| marks.get(&on)).flatten().cloned());
        marks.sort_by_key(|mark| mark.span.range.start);
        // The table of a test around this one is that test's own.
        let is_group = |outer: &&usize| definitions[**outer].kind != DefinitionKind::Test;
        let owners = lineage[1..].iter().filter(is_group).chain([&index]);
        let tables = owners.filter_map(|owner| rows.get(owner).cloned());
        tests.push(Test {
            definition: index,
            name: definition.name.clone(),
            group: groups.chain(suites.get(&index)).cloned().collect(),
            is_collected: !lineage.iter().any(|it| uncollected.contains(it)),
            marks,
            assertions: Vec::new(),
            table: tables.reduce(|one, other| [one, other].concat()),
        });
    }
    for assertion in assertions(captures) {
        let mut outwards = around(definitions, assertion.range.clone());
        let place = |index| tests.binary_search_by_key(&index, |it: &Test| it.definition);
        if let Some(own) = outwards.find_map(|index| place(index).ok()) {
            tests[own].assertions.push(assertion);
        }
    }
    tests
}

/// By what they are on.
fn marks(captures: &Captures, definitions: &[Definition]) -> HashMap<Option<usize>, Vec<Mark>> {
    use MarkKind::*;
    let setups = captures.owners("setup", definitions);
    let mut marks = HashMap::<_, Vec<_>>::new();
    for kind in [Skip, ExpectedFailure, ExpectedError, Focus] {
        for node in captures.nodes(kind.into()) {
            let span = Span::of(node);
            let mut outwards =
                around(definitions, span.range.clone()).filter(|it| !setups.contains(it));
            let mut on = outwards.next();
            let is_in_helper = on.is_some_and(|it| {
                matches!(
                    definitions[it].kind,
                    DefinitionKind::Function | DefinitionKind::Constant
                )
            });
            if is_in_helper {
                // Which tests use a helper is not known, unless the helper is inside one.
                on = outwards.find(|&it| definitions[it].kind == DefinitionKind::Test);
            }
            if on.is_some() || !is_in_helper {
                marks.entry(on).or_default().push(Mark { kind, span, on });
            }
        }
    }
    marks
}

/// The definitions that the runner does not look at, or into.
fn uncollected(captures: &Captures, definitions: &[Definition]) -> HashSet<usize> {
    let mut found = captures.owners("uncollected", definitions);
    // A class that another inherits has its tests run through the other.
    let inherited = captures.texts("inherited");
    found.retain(|&index| !inherited.contains(&definitions[index].name));

    let dead_code = captures.nodes("dead_code");
    let registered = captures.texts("registered");
    let mut later_names = HashSet::new();
    let replaceable = captures.owners("replaceable", definitions);
    for (index, it) in definitions.iter().enumerate().rev() {
        let is_dead = is_within(&dead_code, it.signature.start);
        let is_replaced =
            replaceable.contains(&index) && !later_names.insert((it.parent, &it.name));
        let is_left_out = !registered.is_empty() && !registered.contains(&it.name);
        if is_dead || is_replaced || (is_left_out && it.kind == DefinitionKind::Test) {
            found.insert(index);
        }
    }
    found
}

/// The groups that tests name for themselves, as in `TEST(Suite, Name)`.
fn suites(captures: &Captures, definitions: &[Definition]) -> HashMap<usize, String> {
    let mut suites = HashMap::new();
    for node in captures.nodes("suite") {
        let test = around(definitions, node.byte_range()).next();
        suites.extend(test.map(|test| (test, captures.name_in(node))));
    }
    suites
}

fn assertions(captures: &Captures) -> Vec<Span> {
    let dead_code = captures.nodes("dead_code");
    let mut nodes = captures.nodes("assertion");
    nodes.retain(|node| !is_within(&dead_code, node.start_byte()));
    let mut found: Vec<Span> = Vec::new();
    for node in nodes {
        let span = Span::of(captures.whole_chain(node));
        if found
            .last()
            .is_none_or(|last| last.range.end <= span.range.start)
        {
            found.push(span);
        }
    }
    found
}

fn is_within(nodes: &[Node], offset: usize) -> bool {
    nodes.iter().any(|node| node.byte_range().contains(&offset))
}
