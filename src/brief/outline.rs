//! The definitions that a change added, changed, moved or removed.

use std::collections::{HashMap, HashSet, VecDeque};

use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::Serialize;

use super::version::{Version, Versions};
use super::words::{self, Word, likeness};
use crate::model::{self, Line, RelPath, Side};
use crate::syntax::{Definition, DefinitionKind, Language, TokenKind};

/// Two definitions that are less alike than this are not one that was renamed or moved.
const MIN_LIKENESS: f64 = 0.7;

/// A definition is compared with this many others at most.
const MAX_CANDIDATES: usize = 20;

#[derive(Clone, Serialize, JsonSchema)]
pub struct ChangedDefinition {
    pub name: String,
    /// The class, module, group or section that it is directly in.
    pub within: Option<String>,
    pub change: DefinitionChange,
    /// `old` for one that was removed, or that moved to another file.
    pub side: Side,
    pub line: Line,
    /// Such as `was fetch_all`, `from src/a.rs`, `to src/b.rs` or `in Client`.
    pub note: Option<String>,
}

model::words! {
    /// A new name is a change of signature.
    DefinitionChange in "lowercase" { Added, Changed, Signature, Moved, Removed }
}

/// The definitions of one file that have changed lines.
#[derive(Default)]
pub struct Definitions {
    /// Those that both sides have.
    kept: Vec<ChangedDefinition>,
    /// The old and the new name of each that was renamed.
    pub renames: Vec<(Word, Word)>,
    lost: Vec<Shape>,
    gained: Vec<Shape>,
}

/// A definition on one side.
struct Shape {
    name: String,
    /// The names of the definitions around it, innermost first.
    lineage: Vec<String>,
    kind: DefinitionKind,
    side: Side,
    row: usize,
    /// The hunk that has its name.
    hunk: Option<usize>,
    signature: Word,
    /// Without the definitions in it that are listed on their own.
    words: Vec<Word>,
    comments: Word,
}

impl Definitions {
    pub fn of(versions: &Versions) -> Definitions {
        let mut found = Definitions::default();
        if !versions.are_comparable() || versions.diff.hunks.is_empty() {
            return found;
        }
        let mut old = shapes(&versions.old);
        let mut new = shapes(&versions.new);
        // Overloads share a name, so those that also share a signature are paired first.
        found.pair(&mut old, &mut new, |it| Some(it.signature));
        found.pair(&mut old, &mut new, |_| None);
        for shape in new {
            let mut candidates = old.iter().take(MAX_CANDIDATES);
            match candidates.position(|it| is_renamed(it, &shape)) {
                Some(index) => found.keep(&old.remove(index), &shape),
                None => found.gained.push(shape),
            }
        }
        found.lost = old;
        found
    }

    fn keep(&mut self, old: &Shape, new: &Shape) {
        let is_renamed = old.name != new.name;
        let note = is_renamed.then(|| format!("was {}", old.name));
        self.kept
            .extend(change(old, new).map(|it| new.listed(it, note)));
        if is_renamed && !matches!(old.kind, DefinitionKind::Test | DefinitionKind::Section) {
            self.renames
                .push((Word::of(&old.name), Word::of(&new.name)));
        }
    }

    /// Takes out those that agree in their names, their places and `key`.
    fn pair(
        &mut self,
        old: &mut Vec<Shape>,
        new: &mut Vec<Shape>,
        key: fn(&Shape) -> Option<Word>,
    ) {
        let key = |it: &Shape| Word::of_all((&it.name, &it.lineage, key(it)));
        let mut by_key = HashMap::<_, VecDeque<Shape>>::new();
        for shape in old.drain(..) {
            by_key.entry(key(&shape)).or_default().push_back(shape);
        }
        for shape in std::mem::take(new) {
            match by_key.get_mut(&key(&shape)).and_then(VecDeque::pop_front) {
                Some(earlier) => self.keep(&earlier, &shape),
                None => new.push(shape),
            }
        }
        old.extend(by_key.into_values().flatten());
        old.sort_by(|a, b| (a.row, &a.name).cmp(&(b.row, &b.name)));
    }
}

/// The outline of each file: what its new text has, from the top, and then what it lost.
pub fn outlines(files: &[(&RelPath, &Definitions)]) -> Vec<Vec<ChangedDefinition>> {
    use DefinitionChange::*;
    let mut lost = HashMap::<&str, Vec<(usize, &Shape)>>::new();
    for (file, (_, definitions)) in files.iter().enumerate() {
        for shape in &definitions.lost {
            lost.entry(&shape.name).or_default().push((file, shape));
        }
    }
    let mut outlines = Vec::from_iter(files.iter().map(|_| Vec::new()));
    for (file, (path, definitions)) in files.iter().enumerate() {
        outlines[file].extend(definitions.kept.iter().cloned());
        for new in &definitions.gained {
            let same_name = lost.entry(&new.name).or_default();
            let mut candidates = same_name.iter().take(MAX_CANDIDATES);
            let origin = candidates.position(|(_, old)| is_alike(old, new));
            match origin.map(|index| same_name.remove(index)) {
                None => outlines[file].push(new.listed(Added, None)),
                // Its class or its group was renamed around it.
                Some((from, old)) if from == file && old.hunk.is_none() => {
                    outlines[file].extend(change(old, new).map(|it| new.listed(it, None)));
                }
                Some((from, _)) if from == file => outlines[file].push(new.listed(Moved, None)),
                Some((from, old)) => {
                    let origin = format!("from {}", files[from].0);
                    outlines[file].push(new.listed(Moved, Some(origin)));
                    outlines[from].push(old.listed(Moved, Some(format!("to {path}"))));
                }
            }
        }
    }
    for (file, old) in lost.into_values().flatten() {
        outlines[file].push(old.listed(Removed, None));
    }
    for outline in &mut outlines {
        outline.sort_by(|a, b| (a.side, a.line, &a.name).cmp(&(b.side, b.line, &b.name)));
        tell_namesakes_apart(outline);
    }
    outlines
}

/// Where methods of several types have one name, the note of each says whose it is.
fn tell_namesakes_apart(outline: &mut [ChangedDefinition]) {
    let mut owners = HashMap::<String, HashSet<Option<String>>>::new();
    for definition in outline.iter() {
        let of_name = owners.entry(definition.name.clone()).or_default();
        of_name.insert(definition.within.clone());
    }
    for definition in outline {
        if definition.note.is_none() && owners[&definition.name].len() > 1 {
            definition.note = definition.within.as_ref().map(|it| format!("in {it}"));
        }
    }
}

/// `None` if only its layout changed.
fn change(old: &Shape, new: &Shape) -> Option<DefinitionChange> {
    let has_moved = Option::zip(old.hunk, new.hunk).is_some_and(|(from, to)| from != to);
    if old.signature != new.signature || old.name != new.name {
        Some(DefinitionChange::Signature)
    } else if old.words != new.words || old.comments != new.comments {
        Some(DefinitionChange::Changed)
    } else {
        has_moved.then_some(DefinitionChange::Moved)
    }
}

fn is_renamed(old: &Shape, new: &Shape) -> bool {
    let is_in_place = old.hunk.is_some() && old.hunk == new.hunk;
    is_in_place && old.kind == new.kind && old.name != new.name && is_alike(old, new)
}

fn is_alike(old: &Shape, new: &Shape) -> bool {
    let new_name = [(Word::of(&old.name), Word::of(&new.name))].into();
    let old_words = words::renamed(&old.words, &new_name);
    old_words == new.words || likeness(&old_words, &new.words) >= MIN_LIKENESS
}

/// A definition that is local to a function counts as part of that function.
fn shapes(version: &Version) -> Vec<Shape> {
    let Some(syntax) = version.syntax() else {
        return Vec::new();
    };
    let all = syntax.definitions();
    let around = |it: &Definition| {
        std::iter::successors(it.parent, |&index| all[index].parent).map(|index| &all[index])
    };
    let has_body =
        |it: &Definition| [DefinitionKind::Function, DefinitionKind::Test].contains(&it.kind);
    let is_listed = |it: &Definition| it.kind == DefinitionKind::Test || !around(it).any(has_body);
    let mut children = vec![Vec::new(); all.len()];
    for definition in all.iter().filter(|it| is_listed(it)) {
        if let Some(parent) = definition.parent {
            children[parent].push(definition);
        }
    }
    let mut shapes = Vec::new();
    for (definition, children) in all.iter().zip(children) {
        if !is_listed(definition) || definition.kind == DefinitionKind::Module {
            continue;
        }
        let starts = children.iter().map(|it| it.range.end);
        let starts = [definition.range.start].into_iter().chain(starts);
        let ends = children.iter().map(|it| it.range.start);
        let (mut words, mut comments) = (Vec::new(), Vec::new());
        for (start, end) in starts.zip(ends.chain([definition.range.end])) {
            let own = start..end.max(start);
            words.extend(version.words(own.clone()));
            if syntax.language() != Language::Markdown {
                let tokens = words::tokens_in(syntax, own).iter();
                let tokens = tokens.filter(|token| token.kind == TokenKind::Comment);
                comments.extend(tokens.flat_map(|it| version.text[it.range.clone()].fields()));
            }
        }
        let outer_names = around(definition).map(|it| &it.name);
        shapes.push(Shape {
            name: definition.name.clone(),
            lineage: definition
                .receiver
                .iter()
                .chain(outer_names)
                .cloned()
                .collect(),
            kind: definition.kind,
            side: version.side,
            row: definition.name_row,
            hunk: version.hunk_at(definition.name_row),
            signature: Word::of_all(version.words(definition.signature.clone())),
            words,
            comments: Word::of_all(comments),
        });
    }
    shapes
}

impl Shape {
    fn listed(&self, change: DefinitionChange, note: Option<String>) -> ChangedDefinition {
        ChangedDefinition {
            name: self.name.clone(),
            within: self.lineage.first().cloned(),
            change,
            side: self.side,
            line: Line::from_row(self.row),
            note,
        }
    }
}
