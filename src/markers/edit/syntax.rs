//! Chooses the delimiters of a new comment. They are never guessed: a wrong guess would be page
//! text or a syntax error.

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::place;
use crate::markers::Language;
use crate::markers::lexer::{Form, Style, leading};
use crate::markers::pieces::Piece;
use crate::markers::source::SourceText;
use crate::model::Error;

/// How a new comment is written.
pub struct CommentSyntax {
    pub style: Style,
    /// What opens it. It may be longer than what its style needs, as `;;` is than `;`.
    pub leader: String,
}

impl CommentSyntax {
    pub fn of(style: Style) -> CommentSyntax {
        CommentSyntax {
            style,
            leader: style.form.open.into(),
        }
    }

    /// For a marker on a new line below `row`.
    pub fn for_marker(
        source: &SourceText,
        row: usize,
        commentstring: Option<&str>,
    ) -> Result<CommentSyntax> {
        let language = source.language;
        if language.is_unknown() {
            return from_commentstring(language, commentstring.unwrap_or_default());
        }
        let Some(style) = place::style_below(source, row) else {
            let name = language.name();
            bail!(Error::MarkerDoesNotFit(format!(
                "this {name} file has no comment syntax to write"
            )));
        };
        Ok(CommentSyntax::of(style))
    }

    /// For a reply to `last` on a new line below `row`, if one can be written there.
    pub fn for_reply(source: &SourceText, row: usize, last: &Piece) -> Option<CommentSyntax> {
        if !source.language.has_no_syntax_of_its_own() {
            return place::style_below(source, row).map(CommentSyntax::of);
        }
        // The marker's comment is the only one that is known to work in this file.
        let mut syntax = CommentSyntax::of(last.style);
        if last.style.form.is_line() {
            let after_open = &source.text[last.comment.start + syntax.leader.len()..last.keyword];
            let decoration = leading(after_open, |byte| byte.is_ascii_punctuation());
            syntax.leader += &decoration.to_str_lossy();
        }
        Some(syntax)
    }
}

/// The command line has no 'commentstring'. It finds markers by the rules of the unknown language,
/// so only a comment that one of those reads will do.
fn from_commentstring(unknown: &'static Language, commentstring: &str) -> Result<CommentSyntax> {
    let Some((open, close)) = commentstring.split_once("%s") else {
        bail!(Error::MarkerDoesNotFit(
            "the comment syntax of this file is not known".into()
        ));
    };
    let leader = open.trim();
    let reads_it = |form: &&Form| leader.starts_with(form.open) && close.trim() == form.close;
    let Some(form) = unknown
        .forms()
        .filter(reads_it)
        .max_by_key(|form| form.open.len())
    else {
        bail!(Error::MarkerDoesNotFit(format!(
            "a marker written as `{commentstring}` would not be found again"
        )));
    };
    Ok(CommentSyntax {
        style: Style::of(form),
        leader: leader.into(),
    })
}
