//! Pug, Haml and Slim, in which a line owns the lines below it that are indented deeper. That holds
//! for a comment too.

use bstr::ByteSlice;

use super::template_tags::keep_brackets_whole;
use super::{Lexer, is_blank, leading};
use crate::markers::detect::embedded_language;

/// What the lines under a line are.
enum Children {
    Markup,
    /// Text, in which a comment would be printed.
    Text,
    /// Code in the language of this name.
    Code(&'static str),
}

pub fn pug(lexer: &mut Lexer) {
    read(lexer, |line| match line {
        b"-" => Children::Code("javascript"),
        [b'|', ..] => Children::Markup,
        [b':', ..] => Children::Text,
        [.., b'.'] if line.contains_str("json") => Children::Text,
        [.., b'.'] if line.starts_with(b"script") => Children::Code("javascript"),
        [.., b'.'] if line.starts_with(b"style") => Children::Code("css"),
        [.., b'.'] => Children::Text,
        _ => Children::Markup,
    });
}

pub fn haml(lexer: &mut Lexer) {
    read(lexer, |line| {
        line.strip_prefix(b":").map_or(Children::Markup, filter)
    });
}

pub fn slim(lexer: &mut Lexer) {
    read(lexer, |line| match line {
        [b'|' | b'\'', ..] => Children::Text,
        [name @ .., b':'] if name.iter().all(u8::is_ascii_lowercase) => filter(name),
        _ => Children::Markup,
    });
}

/// The content of Haml's `:name` or Slim's `name:`.
fn filter(name: &[u8]) -> Children {
    match name {
        b"javascript" => Children::Code("javascript"),
        b"css" => Children::Code("css"),
        b"ruby" => Children::Code("ruby"),
        _ => Children::Text,
    }
}

fn read(lexer: &mut Lexer, children_of: fn(&[u8]) -> Children) {
    while lexer.at < lexer.text.len() {
        let indent = lexer.eat_while(is_blank).len();
        let start = lexer.at;
        let line_end = lexer.line_end(start);
        let line = lexer.text[start..line_end].trim_ascii_end();
        let mut forms = lexer.language.forms();
        if let Some(form) = forms.find(|form| lexer.sees(form.open)) {
            lexer.at = children_end(lexer, indent);
            lexer.push_comment(start, start + form.open.len()..lexer.at, form);
        } else {
            match children_of(line) {
                Children::Markup => keep_continued_line_whole(lexer, line),
                Children::Text => {
                    lexer.at = children_end(lexer, indent);
                    lexer.keep_whole(start);
                }
                Children::Code(language) => {
                    let end = children_end(lexer, indent);
                    if end > line_end {
                        // The zone takes in the last line end, so a line added there is code too.
                        lexer.at = line_end;
                        let language = embedded_language(language);
                        lexer.embed_up_to(lexer.next_line(end), language, &["#{"]);
                        continue;
                    }
                }
            }
        }
        lexer.at = lexer.next_line(lexer.at);
    }
}

/// The end of the last line that the current one owns, or else its own end.
fn children_end(lexer: &Lexer, indent: usize) -> usize {
    let mut end = lexer.line_end(lexer.at);
    let mut start = lexer.next_line(end);
    while start < lexer.text.len() {
        let line = &lexer.text[start..lexer.line_end(start)];
        if !line.trim_ascii().is_empty() {
            if leading(line, is_blank).len() <= indent {
                break;
            }
            end = start + line.len();
        }
        start = lexer.next_line(start);
    }
    end
}

/// Attributes in brackets may span lines, and a last `,`, `\` or `|` carries code on.
fn keep_continued_line_whole(lexer: &mut Lexer, line: &[u8]) {
    let start = lexer.at;
    if matches!(line, [_, .., b',' | b'\\' | b'|']) {
        lexer.out.unbroken.push(start..lexer.next_line(start));
    }
    for (open, close) in [(b'(', b')'), (b'{', b'}'), (b'[', b']')] {
        if let Some(offset) = line.find_byte(open) {
            lexer.at = start + offset;
            keep_brackets_whole(lexer, open, close);
        }
    }
}
