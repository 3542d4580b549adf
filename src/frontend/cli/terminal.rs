//! The one way to stdout and stderr. No control character reaches a terminal through it, and no
//! character that cannot be seen.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstream::ColorChoice;
use anstyle::{AnsiColor, Style};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::model::{InvisibleRun, replace_invisible, spelled_out};
use crate::summary::{one_line, printable};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const BLUE: Style = AnsiColor::Blue.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// A table's cells are padded to at most this, so that one long cell does not push all the others
/// away.
const MAX_COLUMN_WIDTH: usize = 48;

pub type Cell = (Style, String);

/// Keeps the first failure for `finish`, so that the code that prints need not check each line.
pub struct Terminal {
    out: BufWriter<Stdout>,
    has_colour: bool,
    outcome: io::Result<()>,
}

impl Terminal {
    pub fn stdout() -> Terminal {
        let has_colour = anstream::AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Terminal {
            out: BufWriter::with_capacity(64 << 10, io::stdout()),
            has_colour,
            outcome: Ok(()),
        }
    }

    pub fn line(&mut self, text: &str) {
        self.styled(&[(PLAIN, text)]);
    }

    /// One line of pieces.
    pub fn styled(&mut self, pieces: &[(Style, impl AsRef<str>)]) {
        for (style, text) in pieces {
            let style = if self.has_colour { *style } else { PLAIN };
            self.write(format_args!("{style}{}{style:#}", visible(text.as_ref())));
        }
        self.write(format_args!("\n"));
    }

    /// Rows in columns aligned by display width. A row of one cell is a heading, and a column that
    /// is empty is dropped.
    pub fn table(&mut self, indent: &str, rows: &[Vec<Cell>]) {
        let widths = column_widths(rows);
        for row in rows {
            let last = row.iter().rposition(|(_, text)| !text.is_empty());
            let last = last.unwrap_or(0);
            let mut pieces = Vec::new();
            if !is_heading(row) {
                pieces.push(cell(PLAIN, indent));
            }
            for (column, (style, text)) in row.iter().enumerate().take(last + 1) {
                let text = visible(&one_line(text));
                let gap = if column == last || widths[column] == 0 {
                    0
                } else {
                    widths[column].saturating_sub(text.width()) + 2
                };
                pieces.extend([(*style, text), (PLAIN, " ".repeat(gap))]);
            }
            self.styled(&pieces);
        }
    }

    pub fn json(&mut self, value: &impl Serialize) {
        let json = serde_json::to_string_pretty(value).expect("every key is a string");
        let json = replace_invisible(&json, json_escapes);
        // JSON lets DEL and the C1 controls through, and terminals act on some. In UTF-8, each
        // of them starts with one of these two bytes. An `@` would make an agent's client
        // attach a file, if the JSON is piped to one.
        let mut written = 0;
        for at in memchr::memchr3_iter(0x7f, 0xc2, b'@', json.as_bytes()) {
            if let Some(active @ ('@' | '\u{7f}'..='\u{9f}')) = json[at..].chars().next() {
                let code = u32::from(active);
                self.write(format_args!("{}\\u{code:04x}", &json[written..at]));
                written = at + active.len_utf8();
            }
        }
        let rest = &json[written..];
        self.write(format_args!("{rest}\n"));
    }

    /// Exact bytes, for another program. A terminal is still given only what is printable.
    pub fn bytes(&mut self, bytes: &[u8]) {
        if io::stdout().is_terminal() {
            let text = String::from_utf8_lossy(bytes);
            self.write(format_args!("{}", visible(&text)));
        } else if self.outcome.is_ok() {
            self.outcome = self.out.write_all(bytes);
        }
    }

    /// Text for another program, such as a prompt that quotes code.
    pub fn exact_line(&mut self, text: &str) {
        self.bytes(format!("{text}\n").as_bytes());
    }

    /// Leaves the cursor after the text, for the answer.
    pub fn question(&mut self, text: &str) {
        self.write(format_args!("{}", visible(text)));
        self.flush();
    }

    pub fn flush(&mut self) {
        if self.outcome.is_ok() {
            self.outcome = self.out.flush();
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.outcome.and_then(|()| self.out.flush())
    }

    fn write(&mut self, text: std::fmt::Arguments) {
        if self.outcome.is_ok() {
            self.outcome = self.out.write_fmt(text);
        }
    }
}

fn visible(text: &str) -> String {
    spelled_out(&printable(text)).into_owned()
}

fn json_escapes(run: &InvisibleRun) -> String {
    let escape = |unit| format!("\\u{unit:04x}");
    run.characters.encode_utf16().map(escape).collect()
}

fn is_heading(row: &[Cell]) -> bool {
    row.len() <= 1
}

fn column_widths(rows: &[Vec<Cell>]) -> Vec<usize> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; columns];
    for row in rows.iter().filter(|row| !is_heading(row)) {
        for (width, (_, text)) in widths.iter_mut().zip(row) {
            *width = visible(&one_line(text))
                .width()
                .clamp(*width, MAX_COLUMN_WIDTH);
        }
    }
    widths
}

/// `label: message` on stderr.
pub fn complain(label: &str, message: &str) {
    let style = if label == "error" { RED } else { YELLOW }.bold();
    _ = writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        visible(message)
    );
}

/// Names a slow step as it starts, if a person is watching.
pub fn say_working(step: &str) {
    if io::stderr().is_terminal() {
        complain("working", step);
    }
}

pub fn warn_of(notes: &[String]) {
    for note in notes {
        complain("warning", note);
    }
}

pub fn cell(style: Style, text: impl ToString) -> Cell {
    (style, text.to_string())
}
