//! Cobertura's XML. No entity that a report defines is expanded, and no DTD is fetched.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Report;

pub fn parse(text: &str) -> Result<Report> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let report = read_coverage(&mut reader);
    report.with_context(|| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        format!("line {}", 1 + read.filter(|&byte| byte == b'\n').count())
    })
}

fn read_coverage(reader: &mut Reader<&[u8]>) -> Result<Report> {
    let root = next_child(reader)?.context("it has no element")?;
    let name = root.name().0;
    ensure!(
        name == "coverage",
        "its root is <{name}>, and not <coverage>"
    );

    let mut report = Report::default();
    let mut depth = 1;
    while depth > 0 {
        let Some(element) = next_child(reader)? else {
            depth -= 1;
            continue;
        };
        match element.name().0 {
            "source" => {
                let text = reader.read_text(element.name())?.into_inner();
                let folder = quick_xml::escape::unescape(text.trim())?;
                report.sources.push(folder.replace('\\', "/"));
            }
            "class" => read_class(reader, &element, &mut report)?,
            "project" => bail!("it has a <project>, as Clover's reports do"),
            _ => depth += 1,
        }
    }
    Ok(report)
}

fn read_class(reader: &mut Reader<&[u8]>, class: &BytesStart, report: &mut Report) -> Result<()> {
    let file = report.file(&attribute(class, "filename")?);
    let mut depth = 1;
    while depth > 0 {
        let Some(element) = next_child(reader)? else {
            depth -= 1;
            continue;
        };
        match element.name().0 {
            // A method's count is that of its calls, and its lines are among the class's too.
            "methods" => _ = reader.read_to_end(element.name())?,
            "line" => {
                let (number, hits) = (attribute(&element, "number")?, attribute(&element, "hits")?);
                let added = file.add_line(&number, &hits);
                added.context("the `number` or the `hits` of a <line> is no number")?;
                depth += 1;
            }
            _ => depth += 1,
        }
    }
    Ok(())
}

/// The next element that starts, or `None` if one ends first.
fn next_child<'a>(reader: &mut Reader<&'a [u8]>) -> Result<Option<BytesStart<'a>>> {
    loop {
        match reader.read_event()? {
            Event::Start(element) => return Ok(Some(element)),
            Event::End(_) => return Ok(None),
            Event::Eof => bail!("it is cut short"),
            _ => {}
        }
    }
}

fn attribute<'a>(element: &'a BytesStart, name: &str) -> Result<Cow<'a, str>> {
    let found = element.try_get_attribute(name)?;
    let found = found.with_context(|| format!("a <{}> has no `{name}`", element.name().0))?;
    Ok(found.normalized_value(XmlVersion::Implicit1_0)?)
}
