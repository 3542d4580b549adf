//! Plain text: an item is a bullet, a paragraph or a line, whichever the text is laid out in.

use std::sync::LazyLock;

use regex::Regex;

use super::record::{MAX_ITEMS, Records};

/// The name of the only column of input that has no columns.
pub const COLUMN: &str = "";

static BULLET: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(?:[-*•]|[0-9]+[.)])[\t\p{Zs}]+").unwrap());
static GAP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\n\s*\n").unwrap());

pub fn records(text: &str) -> Records<'_> {
    let text = text.trim();
    let paragraphs = || GAP.split(text).take(MAX_ITEMS + 1);
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let (format, items): (_, Box<dyn Iterator<Item = &str>>) =
        if BULLET.find_iter(text).nth(1).is_some() {
            // What introduces the list is not on it.
            let items = BULLET.split(text).flat_map(|piece| GAP.split(piece));
            (
                "text, one item a bullet",
                Box::new(items.filter(|item| !is_heading(item))),
            )
        } else if paragraphs().any(is_wrapped)
            || GAP.is_match(text) && lines().count() <= 2 * paragraphs().count()
        {
            ("text, one item a paragraph", Box::new(paragraphs()))
        } else {
            ("text, one item a line", Box::new(lines()))
        };
    let record = |item: &str| Ok(vec![(COLUMN.to_owned(), item.to_owned())]);
    Records {
        format,
        rows: Box::new(items.filter(|item| !item.trim().is_empty()).map(record)),
    }
}

fn is_heading(item: &str) -> bool {
    let item = item.trim();
    !item.contains('\n')
        && (item.ends_with(':')
            || item.starts_with('#') && item.trim_start_matches('#').starts_with(' '))
}

/// Whether it is prose whose lines mostly break in the middle of a sentence.
fn is_wrapped(paragraph: &str) -> bool {
    let ends = |text: &str| text.trim_end().ends_with(['.', '!', '?']);
    let breaks = || paragraph.lines().zip(paragraph.lines().skip(1));
    let runs_on = |(line, next): &(&str, &str)| {
        line.ends_with(',') || !ends(line) && next.starts_with(char::is_lowercase)
    };
    ends(paragraph) && 2 * breaks().filter(runs_on).count() >= breaks().count().max(1)
}
