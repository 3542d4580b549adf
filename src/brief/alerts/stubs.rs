//! `stub`: new code only says that it is not implemented.

use std::collections::{HashMap, HashSet};

use super::{AlertKind, Finding, Span};
use crate::brief::version::{Version, Versions};
use crate::brief::words::{Renames, Word};
use crate::model::Side;
use crate::syntax::Definition;

/// The stubs of one file that have changed lines, by name.
pub struct Stubs {
    old: Vec<Word>,
    new: Vec<(Word, Finding)>,
}

impl Stubs {
    pub fn of(versions: &Versions) -> Stubs {
        let with_finding = |stub: &Definition| {
            let span = Span::new(versions.path(), Side::New, stub.name_row..stub.rows.end);
            let text = format!("`{}` only says that it is not implemented", stub.name);
            let finding = Finding::new(AlertKind::Stub, span, text);
            (Word::of(&stub.name), finding)
        };
        Stubs {
            old: changed(&versions.old)
                .map(|it| Word::of(&it.name))
                .collect(),
            new: changed(&versions.new).map(with_finding).collect(),
        }
    }
}

/// A stub that was one before, in any file, is not new.
pub(super) fn findings<'a>(
    files: impl Iterator<Item = &'a Stubs> + Clone,
    renames: &Renames,
) -> Vec<Finding> {
    let new = files.clone().flat_map(|file| &file.new);
    let new_names: HashSet<_> = new.map(|(name, _)| name).collect();
    let mut earlier = HashMap::<Word, usize>::new();
    for name in files.clone().flat_map(|file| &file.old) {
        let renamed = renames.get(name).filter(|_| !new_names.contains(name));
        *earlier.entry(*renamed.unwrap_or(name)).or_default() += 1;
    }
    let mut findings = Vec::new();
    for (name, finding) in files.flat_map(|file| &file.new) {
        match earlier.get_mut(name) {
            Some(left @ 1..) => *left -= 1,
            _ => findings.push(finding.clone()),
        }
    }
    findings
}

fn changed<'a>(version: &'a Version) -> impl Iterator<Item = &'a Definition> {
    let stubs = version.syntax().into_iter().flat_map(|it| it.stubs());
    stubs.filter(|stub| version.first_hunk_in(&stub.rows).is_some())
}
