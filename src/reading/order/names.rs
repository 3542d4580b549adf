//! The names that a file's changed lines define, and those that its added lines use.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use bstr::ByteSlice;

use crate::compare::per_file::FileMemo;
use crate::compare::{FileDiff, touches};
use crate::syntax::{self, Definition, DefinitionKind, Syntax};

#[derive(Default)]
pub struct Names {
    /// How many lines were deleted or added.
    pub(super) changed_lines: usize,
    /// Those that other files can use.
    pub(super) defined: BTreeMap<String, Novelty>,
    /// How often each is used, unless the file has a definition of that name.
    pub(super) used: HashMap<String, usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Novelty {
    New,
    Changed,
}

impl Names {
    pub fn of(file: &FileDiff) -> Arc<Names> {
        static RECENT: FileMemo<Names> = FileMemo::empty();
        RECENT.get_or_make(file, (), || Names::new(file))
    }

    fn new(file: &FileDiff) -> Names {
        let mut names = Names {
            changed_lines: file.added() + file.deleted(),
            ..Names::default()
        };
        if file.hunks.is_empty() || file.new_text.is_empty() {
            return names;
        }
        let old = (&file.file.old_path, &file.old_text[..]);
        let new = (&file.file.path, &file.new_text[..]);
        if let [old, Some(Ok(new))] = syntax::parse_versions([old, new]) {
            names.add_definitions(file, old.and_then(Result::ok).as_deref(), &new);
            names.add_uses(file, &new);
        }
        names
    }

    /// How often this file uses what `other` defines.
    pub(super) fn uses_of(&self, other: &Names) -> usize {
        other
            .defined
            .keys()
            .filter_map(|it| self.used.get(it))
            .sum()
    }

    fn add_definitions(&mut self, file: &FileDiff, old: Option<&Syntax>, new: &Syntax) {
        let earlier = old.into_iter().flat_map(Syntax::definitions);
        let earlier: HashSet<_> = earlier.map(|it| &it.name).collect();
        for definition in new.definitions().iter().filter(|it| is_usable(it, new)) {
            let rows = &definition.rows;
            let next = file.hunks.partition_point(|it| it.new.end < rows.start);
            let mut hunks = file.hunks[next..].iter().take(2);
            if hunks.any(|hunk| touches(&hunk.new, rows)) {
                let novelty = match earlier.contains(&definition.name) {
                    true => Novelty::Changed,
                    false => Novelty::New,
                };
                self.defined.insert(definition.name.clone(), novelty);
            }
        }
    }

    fn add_uses(&mut self, file: &FileDiff, new: &Syntax) {
        let own = new.definitions().iter();
        let own = own.filter(|it| it.kind != DefinitionKind::Module);
        let own: HashSet<_> = own.map(|it| it.name.as_str()).collect();
        let line_ends = Vec::from_iter(file.new_text.find_iter("\n"));
        for bytes in new.references() {
            let row = line_ends.partition_point(|&end| end < bytes.start);
            let next = file.hunks.partition_point(|hunk| hunk.new.end <= row);
            let is_added = file.hunks.get(next).is_some_and(|it| it.new.contains(&row));
            if !is_added {
                continue;
            }
            let name = file.new_text[bytes.clone()].to_str_lossy();
            if !own.contains(&*name) {
                *self.used.entry(name.into()).or_default() += 1;
            }
        }
    }
}

/// Whether another file may name it. A private function counts, since a package may see it.
fn is_usable(definition: &Definition, syntax: &Syntax) -> bool {
    use DefinitionKind::*;
    let all = syntax.definitions();
    let mut around = std::iter::successors(definition.parent, |&index| all[index].parent);
    matches!(definition.kind, Function | Type | Constant)
        && !around.any(|index| matches!(all[index].kind, Function | Test))
}
