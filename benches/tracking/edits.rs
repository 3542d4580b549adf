//! Seeded edits that remember where every line went.

use std::ops::Range;

use fastrand::Rng;

use crate::accuracy::{Case, Question};

/// A text being edited.
pub struct Draft<'a> {
    old: &'a str,
    rows: Vec<Row>,
    /// For each old row, the last kind of edit that touched it.
    touched: Vec<Option<&'static str>>,
    /// Another file, to take new code from.
    donor: Vec<&'a str>,
    rng: &'a mut Rng,
}

#[derive(Clone)]
struct Row {
    text: String,
    /// The old rows that are in this one.
    origins: Vec<usize>,
}

impl Row {
    /// A row that the old text did not have.
    fn written(text: String) -> Row {
        Row {
            text,
            origins: Vec::new(),
        }
    }
}

impl<'a> Draft<'a> {
    pub fn new(old: &'a str, donor: &'a str, rng: &'a mut Rng) -> Self {
        let rows: Vec<_> = old
            .lines()
            .enumerate()
            .map(|(row, text)| Row {
                text: text.into(),
                origins: vec![row],
            })
            .collect();
        Draft {
            old,
            touched: vec![None; rows.len()],
            rows,
            donor: donor.lines().collect(),
            rng,
        }
    }

    /// Makes `count` edits within a few rows of one place, so that they get in each other's way.
    pub fn burst(&mut self, count: usize) {
        let centre = self.rng.usize(..self.rows.len());
        for _ in 0..count {
            let row = (centre + self.rng.usize(..12)).min(self.rows.len() - 1);
            match self.rng.u8(..20) {
                0..5 => self.reword(row),
                5..7 => self.insert(row),
                7 => self.insert_lookalike(row),
                8..10 => self.delete(row),
                10 => self.replace(row),
                11..13 => self.rename(row),
                13..15 => self.split(row),
                15 => self.join(row),
                16 => self.wrap(row),
                17..19 => self.relocate(row, 6, "reordered"),
                _ => self.relocate(row, 300, "moved far"),
            }
        }
    }

    /// Moves a block of four lines or more into the donor, rewording one of them.
    pub fn move_to_donor(mut self) -> Option<Case> {
        let rows = self.rng.choose_multiple(0..self.rows.len(), 20);
        let sizes = 4..self.rows.len() / 2;
        let block = rows
            .into_iter()
            .map(|row| self.block(row))
            .find(|block| sizes.contains(&block.len()))?;
        self.reword(block.end - 2);
        self.touch(block.clone(), "moved to another file");
        let moved: Vec<_> = self.rows.drain(block).collect();

        let (home, before) = (self.text(), self.donor.join("\n"));
        let border = self.rows.len();
        self.rows
            .extend(self.donor.iter().map(|&text| Row::written(text.into())));
        let at = self.rng.usize(border..=self.rows.len());
        self.rows.splice(at..at, moved);
        let mut case = self.case();
        case.questions
            .retain(|question| question.kind == "moved to another file");
        Some(Case {
            neighbour: Some((before, home.len())),
            ..case
        })
    }

    pub fn text(&self) -> String {
        self.rows.iter().flat_map(|row| [&row.text, "\n"]).collect()
    }

    pub fn case(self) -> Case {
        let mut answers: Vec<Option<Range<usize>>> = vec![None; self.touched.len()];
        for (to, row) in self.rows.iter().enumerate() {
            for &from in &row.origins {
                answers[from].get_or_insert(to..to).end = to + 1;
            }
        }
        let questions = (self.old.lines().zip(answers).enumerate())
            .filter(|(_, (text, _))| !text.trim().is_empty())
            .map(|(row, (text, answer))| {
                let kind = match self.touched[row] {
                    None => "untouched",
                    Some(_) if words(text).is_empty() => "punctuation alone",
                    Some(_) if answer.is_none() => "deleted",
                    Some(kind) => kind,
                };
                Question { kind, row, answer }
            });
        Case {
            questions: questions.collect(),
            new: self.text(),
            neighbour: None,
        }
    }

    /// Changes up to half the words of a line, or adds to it, or cuts from it.
    fn reword(&mut self, row: usize) {
        let mut text = self.rows[row].text.clone();
        let count = words(&text).len();
        if count < 2 {
            return;
        }
        for _ in 0..self.rng.usize(1..=count / 2) {
            let Some(span) = self.rng.choice(words(&text)) else {
                break;
            };
            let (word, other) = (text[span.clone()].to_owned(), self.word());
            let with = match self.rng.u8(..6) {
                0 => String::new(),
                1 => format!("{other}({word})"),
                2 => format!("{word}, {other}"),
                _ => other,
            };
            text.replace_range(span, &with);
        }
        self.rows[row].text = text;
        self.touch(row..row + 1, "reworded");
    }

    fn insert(&mut self, row: usize) {
        let fresh = self.fresh_block(indent(&self.rows[row].text));
        self.rows.splice(row..row, fresh);
    }

    /// Copies a block to just above or below itself, and changes a word in every line of the copy.
    fn insert_lookalike(&mut self, row: usize) {
        let block = self.block(row);
        let mut copy = self.rows[block.clone()].to_vec();
        for row in &mut copy {
            row.origins.clear();
            if let Some(span) = self.rng.choice(words(&row.text)) {
                row.text.replace_range(span, &self.word());
            }
        }
        self.touch(block.clone(), "beside a lookalike");
        let at = if self.rng.bool() {
            block.start
        } else {
            block.end
        };
        self.rows.splice(at..at, copy);
    }

    fn delete(&mut self, row: usize) {
        let block = self.block(row);
        if block.len() < self.rows.len() {
            self.touch(block.clone(), "deleted");
            self.rows.drain(block);
        }
    }

    fn replace(&mut self, row: usize) {
        let block = self.block(row);
        let fresh = self.fresh_block(indent(&self.rows[row].text));
        self.touch(block.clone(), "deleted");
        self.rows.splice(block, fresh);
    }

    /// Gives a word another name throughout the text.
    fn rename(&mut self, row: usize) {
        let text = &self.rows[row].text;
        let Some(name) = self
            .rng
            .choice(words(text))
            .map(|span| text[span].to_owned())
        else {
            return;
        };
        // Keywords and the small words of prose are not renamed.
        if name.len() < 4 || self.old.matches(&name).count() > 40 {
            return;
        }
        let with = if self.rng.bool() {
            self.word()
        } else {
            format!("{}_{name}", self.word())
        };
        for row in 0..self.rows.len() {
            for span in words(&self.rows[row].text).into_iter().rev() {
                if self.rows[row].text[span.clone()] == name {
                    self.rows[row].text.replace_range(span, &with);
                    for &from in &self.rows[row].origins {
                        self.touched[from].get_or_insert("renamed");
                    }
                }
            }
        }
    }

    fn split(&mut self, row: usize) {
        let Row { text, origins } = self.rows[row].clone();
        let margin = indent(&text);
        let pieces: Vec<_> = text.trim().split_inclusive(['(', ',', '=']).collect();
        if pieces.len() > 1 && origins.len() == 1 {
            let size = self.rng.usize(1..pieces.len());
            self.touch(row..row + 1, "split");
            let split = pieces.chunks(size).enumerate().map(|(at, piece)| Row {
                text: " ".repeat(margin + 4 * at.min(1)) + piece.concat().trim(),
                origins: origins.clone(),
            });
            self.rows.splice(row..=row, split);
        }
    }

    fn join(&mut self, row: usize) {
        let rows = row..(row + self.rng.usize(2..5)).min(self.rows.len());
        if self.rows[rows.clone()]
            .iter()
            .all(|row| !row.text.trim().is_empty())
        {
            self.touch(rows.clone(), "joined");
            for next in self.rows.drain(row + 1..rows.end).collect::<Vec<_>>() {
                self.rows[row].text += &format!(" {}", next.text.trim());
                self.rows[row].origins.extend(next.origins);
            }
        }
    }

    fn wrap(&mut self, row: usize) {
        let block = self.block(row);
        let margin = " ".repeat(indent(&self.rows[row].text));
        self.touch(block.clone(), "wrapped");
        for row in &mut self.rows[block.clone()] {
            row.text.insert_str(0, "    ");
        }
        let opener = format!("{margin}if ({}) {{", self.word());
        self.rows.insert(block.end, Row::written(margin + "}"));
        self.rows.insert(block.start, Row::written(opener));
    }

    fn relocate(&mut self, row: usize, reach: usize, kind: &'static str) {
        let block = self.block(row);
        self.touch(block.clone(), kind);
        let moved: Vec<_> = self.rows.drain(block).collect();
        let to = self
            .rng
            .usize(row.saturating_sub(reach)..=(row + reach).min(self.rows.len()));
        self.rows.splice(to..to, moved);
    }

    fn touch(&mut self, rows: Range<usize>, kind: &'static str) {
        for row in &self.rows[rows] {
            for &from in &row.origins {
                self.touched[from] = Some(kind);
            }
        }
    }

    /// One to three statements from `row` on, each with what is indented under it.
    fn block(&mut self, row: usize) -> Range<usize> {
        let texts: Vec<_> = self.rows.iter().map(|row| row.text.as_str()).collect();
        block(&texts, row, self.rng.usize(1..=3))
    }

    fn fresh_block(&mut self, margin: usize) -> Vec<Row> {
        let start = self.rng.usize(..self.donor.len());
        let statements = self.rng.usize(1..=3);
        let rows = &self.donor[block(&self.donor, start, statements)];
        let shifted = |text: &str| {
            " ".repeat(margin + indent(text).saturating_sub(indent(rows[0]))) + text.trim()
        };
        rows.iter()
            .map(|text| Row::written(shifted(text)))
            .collect()
    }

    /// A word of this file or of the donor.
    fn word(&mut self) -> String {
        let text = match self.rng.bool() {
            true => &self.rows[self.rng.usize(..self.rows.len())].text,
            false => self.donor[self.rng.usize(..self.donor.len())],
        };
        self.rng
            .choice(words(text))
            .map_or("value".into(), |span| text[span].into())
    }
}

fn block(rows: &[&str], start: usize, statements: usize) -> Range<usize> {
    let margin = indent(rows[start]);
    let mut seen = 1;
    let inside = |text: &&&str| {
        let continues = indent(text) > margin || text.trim_start().starts_with([')', ']', '}']);
        seen += usize::from(!text.trim().is_empty() && !continues);
        text.trim().is_empty() || (indent(text) >= margin && seen <= statements)
    };
    start..start + 1 + rows[start + 1..].iter().take(40).take_while(inside).count()
}

fn indent(text: &str) -> usize {
    text.len() - text.trim_start().len()
}

fn words(text: &str) -> Vec<Range<usize>> {
    let words = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    words
        .map(|word| start(word)..start(word) + word.len())
        .collect()
}
