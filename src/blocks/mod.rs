//! The function, block or Markdown section that some lines lie in. No I/O.
//!
//! `syntax/` gives the functions and classes. Indentation gives the other blocks, and stands in
//! for `syntax/` where a text is not parsed.

mod guess;
mod outline;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use self::outline::{Item, Outline};
use crate::markers::{self, Language};
use crate::model::RelPath;
use crate::syntax::{self, DefinitionKind, Syntax};

/// A block of up to this many lines is read as a whole, so the blocks nested in it do not count.
const SMALL_BLOCK_LINES: usize = 60;

/// Among plain statements that are in no block, this many lines on either side are near.
const NEIGHBOURS: usize = 3;

/// Nesting deeper than this is not followed, which keeps the time linear.
const DEEPEST: usize = 32;

/// One text's blocks. Rows are 0-based.
pub struct Blocks<'a>(Structure<'a>);

enum Structure<'a> {
    Code(Code<'a>),
    /// The row of each heading.
    Markdown(Vec<usize>),
}

struct Code<'a> {
    outline: Outline<'a>,
    /// In order, so that a part comes before those that are in it.
    parts: Vec<Part>,
}

/// A function or a class.
struct Part {
    role: Role,
    /// With the comments and decorators directly above it.
    rows: Range<usize>,
    title_row: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// One that has a name, or a test.
    Function,
    /// A function without a name, such as a handler.
    Callback,
    /// A class, a module or the like.
    Container,
}

impl<'a> Blocks<'a> {
    pub fn of(path: &RelPath, text: &'a [u8]) -> Blocks<'a> {
        let language = Language::detect(Some(path.as_str()), None, text);
        Blocks::with_syntax(text, language, syntax::parse(path, text).ok().as_deref())
    }

    /// For the titles of folds, since the reading tab must not wait for a parse.
    pub fn by_indentation(text: &'a [u8], language: &'static Language) -> Blocks<'a> {
        Blocks::with_syntax(text, language, None)
    }

    fn with_syntax(text: &'a [u8], language: &'static Language, syntax: Option<&Syntax>) -> Self {
        if let Some(lines) = markers::heading_lines(text, language) {
            return Blocks(Structure::Markdown(
                lines.iter().map(|line| line.row()).collect(),
            ));
        }
        let outline = Outline::new(text, language);
        let parts = match syntax {
            Some(syntax) => parts_of(syntax),
            None => guess::parts(&outline),
        };
        Blocks(Structure::Code(Code { outline, parts }))
    }

    /// Every function, class or section, from the row that names it to its end. A block comes
    /// before those that are in it.
    pub fn titled(&self) -> Vec<Range<usize>> {
        match &self.0 {
            Structure::Code(code) => code.titled(),
            Structure::Markdown(headings) => {
                headings.iter().map(|&row| self.around_row(row)).collect()
            }
        }
    }

    /// `rows`, widened to the blocks that they start and end in. An empty range is a gap between
    /// two rows.
    pub fn around(&self, rows: &Range<usize>) -> Range<usize> {
        let (first, last) = (rows.start, rows.end.saturating_sub(1));
        let (top, bottom) = (self.around_row(first), self.around_row(last));
        if rows.is_empty() && top != bottom {
            // The gap is between two blocks, and belongs to neither.
            return rows.clone();
        }
        top.start.min(bottom.start)..top.end.max(bottom.end)
    }

    fn around_row(&self, row: usize) -> Range<usize> {
        match &self.0 {
            Structure::Code(code) => code.block_of(row),
            Structure::Markdown(headings) => {
                let next = headings.partition_point(|&heading| heading <= row);
                let start = next.checked_sub(1).map_or(0, |index| headings[index]);
                start..headings.get(next).copied().unwrap_or(usize::MAX)
            }
        }
    }
}

fn parts_of(syntax: &Syntax) -> Vec<Part> {
    let mut parts = Vec::new();
    for definition in syntax.definitions() {
        let role = match definition.kind {
            DefinitionKind::Function | DefinitionKind::Test => Role::Function,
            DefinitionKind::Type | DefinitionKind::Module => Role::Container,
            DefinitionKind::Constant | DefinitionKind::Section => continue,
        };
        parts.push(Part {
            role,
            rows: definition.rows.clone(),
            title_row: definition.name_row,
        });
    }
    // A closure that wraps functions, as a `describe` does, joins unrelated code and is left out.
    let closures = syntax.closures().iter();
    let callbacks = closures.filter(|rows| rows.len() > 1 && !holds_function(&parts, rows));
    let callbacks = Vec::from_iter(callbacks.map(|rows| Part {
        role: Role::Callback,
        rows: rows.clone(),
        title_row: rows.start,
    }));
    parts.extend(callbacks);
    parts.sort_by_key(|part| (part.rows.start, Reverse(part.rows.end)));
    parts
}

fn holds_function(parts: &[Part], rows: &Range<usize>) -> bool {
    let later = &parts[parts.partition_point(|part| part.rows.start < rows.start)..];
    let mut inside = later.iter().take_while(|part| part.rows.start < rows.end);
    inside.any(|part| part.role == Role::Function)
}

impl Code<'_> {
    fn block_of(&self, row: usize) -> Range<usize> {
        // A callback counts only outside any function that has a name.
        let function = self.enclosing(row, Role::Function);
        if let Some(part) = function.or_else(|| self.enclosing(row, Role::Callback)) {
            return part.rows.clone();
        }
        // The blocks around the row, outermost first, and the items beside the innermost.
        let mut around: Vec<Item> = Vec::new();
        let mut siblings = self.outline.items(0..self.outline.height());
        while around.len() < DEEPEST
            && let Some(item) = siblings.iter().find(|item| item.rows.contains(&row))
            && item.is_block
        {
            around.push(item.clone());
            siblings = self.outline.items(item.body.clone());
        }
        match self.small_block(&around, row) {
            Some(item) => item.rows.clone(),
            None => self.paragraph(&siblings, row),
        }
    }

    /// The innermost part with this role, however long. A small one around it is taken instead.
    fn enclosing(&self, row: usize, role: Role) -> Option<&Part> {
        let parts = self.parts.iter();
        let mut around = parts.filter(|part| part.role == role && part.rows.contains(&row));
        let small = around
            .clone()
            .find(|part| part.rows.len() <= SMALL_BLOCK_LINES);
        small.or(around.next_back())
    }

    /// Outside a function, the outermost small block that holds none: a struct, a table, a rule.
    fn small_block<'i>(&self, around: &'i [Item], row: usize) -> Option<&'i Item> {
        let mut found = None;
        for item in around.iter().rev() {
            // A comment on a class's own first line is about the whole class.
            let is_on_its_head = row <= item.head_row();
            if item.rows.len() > SMALL_BLOCK_LINES
                || (holds_function(&self.parts, &item.body) && !is_on_its_head)
            {
                break;
            }
            found = Some(item);
        }
        found
    }

    /// The row's statement, and the statements near it that no empty line or block sets apart.
    fn paragraph(&self, siblings: &[Item], row: usize) -> Range<usize> {
        let mut rows = row..row + 1;
        if let Some(own) = siblings.iter().find(|item| item.rows.contains(&row)) {
            rows = own.rows.clone();
        }
        let is_plain = |row: usize| {
            let item = siblings.iter().find(|item| item.rows.contains(&row));
            match item {
                Some(item) => !item.is_block && !holds_function(&self.parts, &item.rows),
                None => self.outline.is_comment(row),
            }
        };
        let above = (0..rows.start).rev().take(NEIGHBOURS);
        let below = (rows.end..self.outline.height()).take(NEIGHBOURS);
        let above = above.take_while(|&row| is_plain(row)).count();
        let below = below.take_while(|&row| is_plain(row)).count();
        rows.start - above..rows.end + below
    }

    fn titled(&self) -> Vec<Range<usize>> {
        let named = self.parts.iter().filter(|part| part.role != Role::Callback);
        let mut titled = Vec::from_iter(named.map(|part| part.title_row..part.rows.end));
        // A loop or a table says little, unless nothing else encloses it.
        let named_ends = HashSet::<usize>::from_iter(titled.iter().map(|rows| rows.end));
        for item in self.outline.items(0..self.outline.height()) {
            if item.is_block && !named_ends.contains(&item.rows.end) {
                titled.push(item.head_row()..item.rows.end);
            }
        }
        titled.sort_by_key(|rows| (rows.start, Reverse(rows.end)));
        titled
    }
}
