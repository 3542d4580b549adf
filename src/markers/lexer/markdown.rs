//! Markdown and MDX. pulldown-cmark says what is code or a heading; comments are then looked for in
//! all the rest, because it does not report one that holds an empty line, or a `|` in a table.

use std::ops::Range;

use bstr::ByteSlice;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{Heading, Lexer, html};
use crate::markers::detect::embedded_language;
use crate::markers::marker::KEYWORD;
use crate::model::same_length_utf8;

/// Titles are cut to this many characters, since every marker holds a copy of its section's.
const LONGEST_TITLE: usize = 500;

pub fn read(lexer: &mut Lexer) {
    skip_front_matter(lexer);
    let start = lexer.at;
    let layout = layout(lexer);
    for script in &layout.scripts {
        lexer.at = script.start;
        lexer.embed_up_to(script.end, embedded_language("javascript"), &[]);
    }
    lexer.at = start;
    while let Some(skipped) = memchr::memchr2(b'<', b'{', lexer.rest()) {
        lexer.at += skipped;
        if let Some(code) = around(&layout.code, lexer.at).or(around(&layout.scripts, lexer.at)) {
            lexer.at = code.end;
        } else if !comment(lexer, &layout) && !tag(lexer, &layout) {
            lexer.at += 1;
        }
    }

    lexer.out.put_comments_in_order();

    // A comment that outruns its paragraph or list item may hold what pulldown-cmark took for a
    // heading.
    let comments: Vec<_> = lexer
        .out
        .comments
        .iter()
        .map(|comment| comment.range.clone())
        .collect();
    lexer
        .out
        .headings
        .retain(|heading| around(&comments, heading.start).is_none());
}

fn comment(lexer: &mut Lexer, layout: &MarkdownLayout) -> bool {
    let Some(form) = lexer.language.forms().find(|form| lexer.sees(form.open)) else {
        return false;
    };
    // In prose, a `<!--` that nothing nearby closes is only text, unless it plainly starts a
    // marker.
    let starts_marker = lexer.rest()[form.open.len()..]
        .trim_ascii_start()
        .starts_with_str(KEYWORD);
    let is_text = form.is_html() && !starts_marker && around(&layout.html, lexer.at).is_none();
    // CommonMark has no code span in an HTML block or across a table's `|`, but the writer meant
    // one.
    let is_quoted = lexer.behind().ends_with(b"`") && around(&layout.code, lexer.at - 1).is_none();
    if is_text || is_quoted || lexer.behind().ends_with(b"\\") {
        return false;
    }
    lexer.host = around(&layout.tables, lexer.at).map_or(&[], |_| &["|"]);
    lexer.comment(form);
    true
}

fn tag(lexer: &mut Lexer, layout: &MarkdownLayout) -> bool {
    lexer.sees("<")
        && around(&layout.html, lexer.at).is_some_and(|block| lexer.up_to(block.end, html::xml_tag))
}

/// Each list is in order, with no overlaps.
#[derive(Default)]
struct MarkdownLayout {
    /// Code and headings, which hold no markers.
    code: Vec<Range<usize>>,
    html: Vec<Range<usize>>,
    tables: Vec<Range<usize>>,
    /// MDX's imports and exports.
    scripts: Vec<Range<usize>>,
}

fn around(ranges: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    ranges
        .get(ranges.partition_point(|range| range.end <= at))
        .filter(|range| range.start <= at)
}

fn layout(lexer: &mut Lexer) -> MarkdownLayout {
    let base = lexer.at;
    let text = same_length_utf8(lexer.rest());
    let is_mdx = lexer.language.name() == "mdx";
    let mut layout = MarkdownLayout::default();
    let mut kept_up_to = 0;
    let mut heading: Option<(HeadingLevel, String)> = None;
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for (event, range) in Parser::new_ext(&text, options).into_offset_iter() {
        let range = base + range.start..base + range.end;
        let mut keep_whole = || {
            // What is nested in something kept whole needs no second look.
            if range.start >= kept_up_to {
                kept_up_to = range.start + lexer.text[range.clone()].trim_ascii_end().len();
                if lexer.text[range.start..kept_up_to].contains(&b'\n') {
                    lexer.out.unbroken.push(range.start..kept_up_to);
                }
            }
        };
        match (event, &mut heading) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                keep_whole();
                layout.code.push(range);
                heading = Some((level, String::new()));
            }
            (Event::End(TagEnd::Heading(_)), _) => {
                if let Some((level, title)) = heading.take() {
                    let title = title.trim().chars().take(LONGEST_TITLE).collect();
                    lexer.out.headings.push(Heading {
                        is_section: level <= HeadingLevel::H2,
                        start: range.start,
                        title,
                    });
                }
            }
            (Event::Text(text) | Event::Code(text), Some((_, title))) => title.push_str(&text),
            (Event::SoftBreak | Event::HardBreak, Some((_, title))) => title.push(' '),
            (_, Some(_)) => {}
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)), _) if is_mdx => {
                layout.html.push(range)
            }
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)), _)
                if is_stray_indent(lexer.text, range.start) =>
            {
                // Up to the first empty line it is comments, and only the rest is code.
                let code_start = range.start + first_paragraph_len(&lexer.text[range.clone()]);
                layout.html.push(range.start..code_start);
                layout.code.push(code_start..range.end);
                let unbroken = code_start..range.end.saturating_sub(1);
                lexer.out.unbroken.push(unbroken);
            }
            (Event::Start(Tag::CodeBlock(_)) | Event::Code(_), _) => {
                keep_whole();
                layout.code.push(range);
            }
            (Event::Start(Tag::Table(_)), _) => {
                keep_whole();
                layout.tables.push(range);
            }
            (Event::InlineHtml(_), _) => {
                keep_whole();
                layout.html.push(range);
            }
            (Event::Start(Tag::Paragraph), _)
                if is_mdx && is_script(&lexer.text[range.clone()]) =>
            {
                layout.scripts.push(range)
            }
            (Event::Start(Tag::HtmlBlock), _) => layout.html.push(range),
            (
                Event::Start(
                    Tag::Emphasis
                    | Tag::Strong
                    | Tag::Strikethrough
                    | Tag::Link { .. }
                    | Tag::Image { .. },
                ),
                _,
            ) => keep_whole(),
            _ => {}
        }
    }
    layout
}

fn is_script(paragraph: &[u8]) -> bool {
    paragraph.starts_with(b"import ") || paragraph.starts_with(b"export ")
}

/// An example is set off by an empty line. A comment indented right under a heading or another
/// comment is no example, although CommonMark calls it code.
fn is_stray_indent(text: &[u8], start: usize) -> bool {
    let mut lines_back = text[..start].rsplit_str("\n").skip(1);
    text[start..].trim_ascii_start().starts_with(b"<!--")
        && lines_back
            .next()
            .is_some_and(|line| !line.trim().is_empty())
}

fn first_paragraph_len(text: &[u8]) -> usize {
    text.lines_with_terminator()
        .take_while(|line| !line.trim_ascii().is_empty())
        .map(<[u8]>::len)
        .sum()
}

fn skip_front_matter(lexer: &mut Lexer) {
    let start = lexer.at;
    let mut lines = lexer.rest().lines_with_terminator();
    let Some(fence @ (b"---" | b"+++")) = lines.next().map(<[u8]>::trim_ascii_end) else {
        return;
    };
    // A rule at the top of a page has an empty line after it.
    if lines
        .clone()
        .next()
        .is_none_or(|line| line.trim_ascii().is_empty())
    {
        return;
    }
    let mut end = lexer.next_line(start);
    for line in lines {
        if [fence, b"..."].contains(&line.trim_ascii_end()) {
            lexer.out.unbroken.push(start..end);
            lexer.at = end + line.len();
            return;
        }
        end += line.len();
    }
}
