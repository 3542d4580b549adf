//! What a language is to the lexer: its rules, and how a comment is written in it.

use std::fmt;

use super::rule::{Form, Rule, Triggers};
use super::{Lexer, Style};

/// A row of the table in `languages`.
pub struct Language {
    /// Its name, then other Neovim filetypes and the interpreters of a `#!` line.
    pub(crate) names: &'static str,
    /// Whole file names, and patterns: `*.extension` or `*.two.extensions` in lower case,
    /// `prefix.*` and `prefix.*.extension`.
    pub(crate) files: &'static str,
    pub(super) rules: &'static [Rule],
    pub(super) triggers: Triggers,
    pub(super) read: fn(&mut Lexer),
    written: Option<&'static Form>,
    is_indented: bool,
    is_flush: bool,
    is_markdown: bool,
}

impl Language {
    pub fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }

    pub(crate) const fn new(
        names: &'static str,
        files: &'static str,
        rules: &'static [Rule],
    ) -> Language {
        Language {
            names,
            files,
            rules,
            triggers: Triggers::of(rules),
            read: |lexer| lexer.code(),
            written: None,
            is_indented: false,
            is_flush: false,
            is_markdown: false,
        }
    }

    /// For a language that rules alone cannot describe.
    pub(crate) const fn read_by(self, read: fn(&mut Lexer)) -> Language {
        Language { read, ..self }
    }

    /// For a language with sections, lists and block quotes.
    pub(crate) const fn markdown(self, read: fn(&mut Lexer)) -> Language {
        Language {
            read,
            is_markdown: true,
            ..self
        }
    }

    /// For a language in which an indented comment would mean something else.
    pub(crate) const fn flush(self) -> Language {
        Language {
            is_flush: true,
            ..self
        }
    }

    /// For a language whose comments are read by a hook.
    pub(crate) const fn writing(self, form: &'static Form) -> Language {
        Language {
            written: Some(form),
            ..self
        }
    }

    /// For a language in which a comment takes in the lines below it that are indented deeper.
    pub(crate) const fn indented(self) -> Language {
        Language {
            is_indented: true,
            ..self
        }
    }

    pub(crate) fn is_indented(&self) -> bool {
        self.is_indented
    }

    /// The kinds of comment among its rules.
    pub(crate) fn forms(&self) -> impl Iterator<Item = &'static Form> {
        self.rules.iter().filter_map(Rule::form)
    }

    pub(crate) fn is_flush(&self) -> bool {
        self.is_flush
    }

    pub(crate) fn is_markdown(&self) -> bool {
        self.is_markdown
    }

    /// How markers are written: as its row says with `writing`, or else as its first rule.
    pub(crate) fn style(&self) -> Option<Style> {
        let form = self.written.or_else(|| self.rules.first()?.form())?;
        Some(Style::of(form))
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Language) -> bool {
        self.names == other.names
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
