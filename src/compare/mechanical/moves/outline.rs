//! The definitions and functions at one end of a move.

use std::ops::Range;

use crate::compare::mechanical::atoms::Source;
use crate::syntax::DefinitionKind;

pub struct Outline {
    /// Each name with the rows from that name to the definition's end, in order.
    definitions: Vec<(String, Range<usize>)>,
    functions: Vec<Range<usize>>,
}

impl Outline {
    /// Of what overlaps `rows`.
    pub fn of(source: &Source, rows: &Range<usize>) -> Outline {
        let Some(syntax) = source.syntax() else {
            return Outline {
                definitions: Vec::new(),
                functions: outermost_blocks(source, rows),
            };
        };
        let closures = syntax.closures().iter().filter(|it| overlap(it, rows));
        let mut functions: Vec<_> = closures.cloned().collect();
        let mut definitions = Vec::new();
        for definition in syntax.definitions() {
            let own = definition.name_row..definition.rows.end;
            if !overlap(&own, rows) {
                continue;
            }
            match definition.kind {
                DefinitionKind::Function | DefinitionKind::Test => functions.push(own.clone()),
                // The closure of a `describe` holds tests, and not statements.
                DefinitionKind::Module => functions.retain(|closure| *closure != own),
                _ => {}
            }
            definitions.push((definition.name.clone(), own));
        }
        Outline {
            definitions,
            functions,
        }
    }

    /// The names of the outermost definitions that lie wholly in `rows`.
    pub fn names_in(&self, rows: &Range<usize>) -> Vec<String> {
        let mut names = Vec::new();
        let mut covered_until = 0;
        for (name, own) in &self.definitions {
            if holds(rows, own) && covered_until <= own.start {
                names.push(name.clone());
                covered_until = own.end;
            }
        }
        names
    }

    /// The functions of which `rows` are only a part.
    pub fn functions_around(&self, rows: &Range<usize>) -> Vec<Range<usize>> {
        let is_cut = |function: &&Range<usize>| overlap(function, rows) && !holds(rows, function);
        self.functions.iter().filter(is_cut).cloned().collect()
    }
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// In a text that was not parsed, any line with indented lines below it may start a function.
fn outermost_blocks(source: &Source, rows: &Range<usize>) -> Vec<Range<usize>> {
    let is_indented = |row: usize| source.line(row)[0].is_ascii_whitespace();
    let is_blank = |row: usize| source.line(row).trim_ascii().is_empty();
    let mut blocks = Vec::new();
    let mut start = (0..=rows.start)
        .rfind(|&row| !is_indented(row))
        .unwrap_or(0);
    while start < rows.end {
        let next = (start + 1..source.row_count()).find(|&row| !is_indented(row));
        let next = next.unwrap_or(source.row_count());
        if let Some(last) = (start + 1..next).rfind(|&row| !is_blank(row)) {
            blocks.push(start..last + 1);
        }
        start = next;
    }
    blocks
}
