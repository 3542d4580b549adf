//! A Markdown text's sections.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{Definition, DefinitionKind, Outline, definitions};
use crate::model::{same_length_utf8, without_bom};

struct Heading {
    level: HeadingLevel,
    range: Range<usize>,
    title: String,
}

pub fn outline(text: &[u8]) -> Outline {
    let line_ends = Vec::from_iter(memchr::memchr_iter(b'\n', text));
    let row_of = |offset: usize| line_ends.partition_point(|&end| end < offset);
    let trimmed = |range: Range<usize>| range.start..text[..range.end].trim_ascii_end().len();

    let headings = headings(text);
    let mut sections = Vec::new();
    for (index, heading) in headings.iter().enumerate() {
        let mut later = headings[index + 1..].iter();
        let next = later.find(|it| it.level <= heading.level);
        let range = trimmed(heading.range.start..next.map_or(text.len(), |it| it.range.start));
        sections.push(Definition {
            receiver: None,
            name: heading.title.clone(),
            kind: DefinitionKind::Section,
            rows: row_of(range.start)..row_of(range.end) + 1,
            name_row: row_of(range.start),
            range,
            signature: trimmed(heading.range.clone()),
            is_private: false,
            parent: None,
        });
    }
    definitions::nest(&mut sections);
    Outline {
        definitions: sections,
        ..Outline::default()
    }
}

fn headings(text: &[u8]) -> Vec<Heading> {
    let body = without_bom(text);
    let skipped = text.len() - body.len();
    let source = same_length_utf8(body);

    let mut headings = Vec::new();
    let mut title = String::new();
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. }) => title.clear(),
            Event::Text(part) | Event::Code(part) => title.push_str(&part),
            Event::SoftBreak => title.push(' '),
            Event::End(TagEnd::Heading(level)) => headings.push(Heading {
                level,
                range: range.start + skipped..range.end + skipped,
                title: title.clone(),
            }),
            _ => {}
        }
    }
    headings
}
