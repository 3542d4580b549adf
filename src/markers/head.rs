//! The grammar of a marker's head: `REVIEW`, parentheses, a label, and a colon or a spaced dash.

use std::ops::Range;
use std::str::FromStr;

use bstr::ByteSlice;

use super::above::Above;
use super::escape;
use super::marker::{KEYWORD, MarkerEdit};
use crate::model::{Category, Score, Severity, Status};

const LONGEST_LABEL: usize = 40;

/// A parsed head. Offsets count from the start of `REVIEW`.
#[derive(Debug, Default)]
pub struct MarkerHead {
    pub len: usize,
    /// False for `REVIEW(@name) text`.
    pub has_separator: bool,
    /// What stands between the parentheses.
    inside: Option<Range<usize>>,
    attributes: Vec<(Range<usize>, Attribute)>,
}

#[derive(Debug, PartialEq)]
enum Attribute {
    /// `@name`
    Name(String),
    /// A lone word in first place.
    BareName(String),
    Category(Category),
    Severity(Severity),
    Status(Status),
    Score(Score),
    Above(Above),
    Reply,
    Unknown,
}

/// The value of a head's first attribute of one variant.
macro_rules! first {
    ($head:expr, $variant:ident) => {
        $head
            .attributes
            .iter()
            .find_map(|(_, attribute)| match attribute {
                Attribute::$variant(value) => Some(value),
                _ => None,
            })
    };
}

impl MarkerHead {
    /// The head that `line`, the text of one comment line, starts with.
    pub fn parse(line: &[u8]) -> Option<MarkerHead> {
        let rest = line.strip_prefix(KEYWORD.as_bytes())?;
        let mut head = MarkerHead {
            len: KEYWORD.len(),
            ..MarkerHead::default()
        };
        let open = line.len() - rest.trim_ascii_start().len();
        if let Some(close) = closing_parenthesis(line, open) {
            head.attributes = attributes(line, open + 1..close);
            head.inside = Some(open + 1..close);
            head.len = close + 1;
        } else if !matches!(rest.first()?, b':' | b' ' | b'\t' | b'[') {
            // Another word: REVIEWS, REVIEW_URL, REVIEW.md, REVIEW-ONLY.
            return None;
        }
        let rest = &line[head.len..];
        // After `(@name)` the colon is optional, so words before a colon are usually the text
        // itself. Only a date or a `[tag]` counts as a label there.
        let is_label = |label: &[u8]| match label.trim_ascii() {
            [] | [b'[', .., b']'] => true,
            label => !head.is_named() || label[0].is_ascii_digit(),
        };
        match separator(rest).filter(|separator| is_label(&rest[..separator.start])) {
            Some(separator) => Some(MarkerHead {
                len: head.len + separator.end,
                has_separator: true,
                ..head
            }),
            None => head.is_named().then_some(head),
        }
    }

    /// Whether the author is given as `@name`.
    pub fn is_named(&self) -> bool {
        first!(self, Name).is_some()
    }

    pub fn is_reply(&self) -> bool {
        self.attributes
            .iter()
            .any(|(_, attribute)| *attribute == Attribute::Reply)
    }

    pub fn author(&self) -> Option<String> {
        first!(self, Name).or(first!(self, BareName)).cloned()
    }

    pub fn category(&self) -> Option<Category> {
        first!(self, Category).copied()
    }

    pub fn severity(&self) -> Option<Severity> {
        first!(self, Severity).copied()
    }

    pub fn score(&self) -> Option<Score> {
        first!(self, Score).copied()
    }

    pub fn above(&self) -> Option<&Above> {
        first!(self, Above)
    }

    /// `addressed, resolved` is resolved, in either order.
    pub fn status(&self) -> Status {
        let statuses = self
            .attributes
            .iter()
            .filter_map(|(_, attribute)| match attribute {
                Attribute::Status(status) => Some(*status),
                _ => None,
            });
        statuses.max().unwrap_or(Status::Open)
    }

    /// `written`, the bytes of this head, with the attributes that `change` names set and all else
    /// as it was.
    pub fn changed(&self, written: &[u8], change: &MarkerEdit) -> Vec<u8> {
        let inside = self.inside.clone().unwrap_or(KEYWORD.len()..KEYWORD.len());
        let mut category = change
            .category
            .filter(|&new| Some(new) != self.category())
            .map(word);
        let mut severity = change
            .severity
            .filter(|&new| Some(new) != self.severity())
            .map(word);
        let new_status = change.status.filter(|&new| new != self.status());
        let mut status = new_status.filter(|&new| new != Status::Open).map(word);

        let mut list = Vec::new();
        let mut copied = inside.start;
        for (index, (range, attribute)) in self.attributes.iter().enumerate() {
            let gap = &written[copied..range.start];
            copied = range.end;
            let new = match attribute {
                Attribute::Category(_) => category.take(),
                Attribute::Severity(_) => severity.take(),
                Attribute::Status(_) if new_status.is_some() => match status.take() {
                    // Something must hold first place, or the next word would become the author.
                    None if index == 0 && self.attributes.len() > 1 => Some(word(Status::Open)),
                    None => continue,
                    new => new,
                },
                _ => None,
            };
            list.extend_from_slice(gap);
            list.extend_from_slice(
                new.as_ref()
                    .map_or(&written[range.clone()], |new| new.as_bytes()),
            );
        }
        for new in [category, severity, status].into_iter().flatten() {
            list.extend_from_slice(if list.is_empty() { b"" } else { b", " });
            list.extend_from_slice(new.as_bytes());
        }

        let before = &written[..inside.start];
        let after = &written[copied..];
        match self.inside {
            None if !list.is_empty() => [before, b"(", &list, b")", after].concat(),
            Some(_) if list.is_empty() && !self.attributes.is_empty() => {
                [KEYWORD.as_bytes(), &written[inside.end + 1..]].concat()
            }
            _ => [before, &list, after].concat(),
        }
    }
}

/// The tags that a marker's text starts with, as in `bug, major: …`. They count where the head has
/// none, and stay in the text, which the marker's id is made from.
#[derive(Default)]
pub struct LeadingTags {
    pub category: Option<Category>,
    pub severity: Option<Severity>,
}

impl LeadingTags {
    /// A start with any other word in it is only text.
    pub fn of(text: &str) -> LeadingTags {
        let mut tags = LeadingTags::default();
        let (start, _) = text.split_once(": ").unwrap_or_default();
        for word in start.split([',', ' ']).filter(|word| !word.is_empty()) {
            match (word.parse(), word.parse()) {
                (Ok(category), _) if tags.category.is_none() => tags.category = Some(category),
                (_, Ok(severity)) if tags.severity.is_none() => tags.severity = Some(severity),
                _ => return LeadingTags::default(),
            }
        }
        tags
    }
}

/// A new head, such as `REVIEW(@name, bug):`.
pub fn write(author: &str, attributes: impl IntoIterator<Item = String>) -> String {
    let attributes: String = attributes
        .into_iter()
        .map(|attribute| format!(", {attribute}"))
        .collect();
    format!("{KEYWORD}(@{}{attributes}):", escape::encode_name(author))
}

/// How an attribute is spelled when we write it.
pub fn word(attribute: impl ToString) -> String {
    attribute.to_string().to_lowercase()
}

fn closing_parenthesis(line: &[u8], open: usize) -> Option<usize> {
    if line.get(open) != Some(&b'(') {
        return None;
    }
    let mut depth = 0;
    for (at, byte) in line.iter().enumerate().skip(open) {
        match byte {
            b'(' => depth += 1,
            b')' if depth == 1 => return Some(at),
            b')' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn attributes(line: &[u8], inside: Range<usize>) -> Vec<(Range<usize>, Attribute)> {
    let mut found = Vec::new();
    let mut at = inside.start;
    for part in line[inside].split_str(",") {
        let start = at + part.len() - part.trim_ascii_start().len();
        let item = part.trim_ascii();
        if !item.is_empty() {
            found.push((
                start..start + item.len(),
                attribute(&item.to_str_lossy(), found.is_empty()),
            ));
        }
        at += part.len() + 1;
    }
    found
}

fn attribute(item: &str, is_first: bool) -> Attribute {
    let is_word = item.contains(char::is_alphabetic)
        && item
            .chars()
            .all(|char| char.is_alphanumeric() || "_-.'".contains(char));
    if let Some(name) = item
        .strip_prefix('@')
        .map(str::trim)
        .filter(|name| !name.is_empty())
    {
        Attribute::Name(escape::decode_name(name))
    } else if let Ok(category) = item.parse() {
        Attribute::Category(category)
    } else if let Ok(severity) = item.parse() {
        Attribute::Severity(severity)
    } else if let Ok(status) = item.parse() {
        Attribute::Status(status)
    } else if let Some(score) = value_of("score", item) {
        Attribute::Score(score)
    } else if let Some(above) = value_of("above", item) {
        Attribute::Above(above)
    } else if item.eq_ignore_ascii_case("reply") {
        Attribute::Reply
    } else if is_first && is_word {
        Attribute::BareName(item.to_owned())
    } else {
        Attribute::Unknown
    }
}

/// The value of `item`, if it is `key=value`.
fn value_of<T: FromStr>(key: &str, item: &str) -> Option<T> {
    let (name, value) = item.split_once('=')?;
    let has_key = name.trim().eq_ignore_ascii_case(key);
    value.trim().parse().ok().filter(|_| has_key)
}

/// The colon or spaced dash that ends a label at the start of `rest`.
fn separator(rest: &[u8]) -> Option<Range<usize>> {
    let label_start = rest.len() - rest.trim_ascii_start().len();
    let chars = rest[label_start..].char_indices().take(LONGEST_LABEL + 2);
    let mut brackets = 0;
    for (count, (offset, _, char)) in chars.enumerate() {
        match char {
            '(' | '[' => brackets += 1,
            ')' | ']' => brackets -= 1,
            _ => {}
        }
        let at = label_start + offset;
        let (before, from) = rest.split_at(at);
        let is_spaced = before.last().is_some_and(u8::is_ascii_whitespace);
        // A space before the separator is not part of the label.
        let label_len = if is_spaced {
            count.saturating_sub(1)
        } else {
            count
        };
        if brackets <= 0
            && label_len <= LONGEST_LABEL
            && let Some(len) = separator_len(before, from, is_spaced)
        {
            return Some(at..at + len);
        }
    }
    None
}

/// The length of the separator that `from` starts with, if it starts with one.
fn separator_len(before: &[u8], from: &[u8], is_spaced: bool) -> Option<usize> {
    match (before, from) {
        // The colons of `a::b`, `https://` and `12:30` end nothing.
        ([.., b':'], _) | (_, [b':', b':', ..]) => None,
        ([.., b'a'..=b'z'], [b':', b'/', b'/', ..]) => None,
        ([.., b'0'..=b'9'], [b':', b'0'..=b'9', ..]) => None,
        (_, [b':', ..]) => Some(1),
        _ if is_spaced => ["-", "--", "–", "—"]
            .into_iter()
            .find(|dash| is_spaced_dash(from, dash))
            .map(str::len),
        _ => None,
    }
}

fn is_spaced_dash(text: &[u8], dash: &str) -> bool {
    matches!(text.strip_prefix(dash.as_bytes()), Some([b' ' | b'\t', ..]))
}
