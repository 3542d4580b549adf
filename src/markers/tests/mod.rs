mod above;
mod edits;
mod grammar;
mod laws;
mod properties;
mod syntax;

use super::{Draft, Language, Marker, parse};
use crate::{markers, model};

fn language(file: &str, text: &str) -> &'static Language {
    Language::detect(Some(file), None, text.as_bytes())
}

fn read(file: &str, text: &str) -> Vec<Marker> {
    parse(text.as_bytes(), language(file, text))
}

fn draft(author: &str, text: &str) -> Draft {
    Draft {
        author: author.into(),
        text: text.into(),
        category: None,
        severity: None,
        commentstring: None,
    }
}
