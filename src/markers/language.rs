//! What a language is to the lexer, and how a file's is chosen.

use std::fmt;
use std::sync::LazyLock;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::languages::{LANGUAGES, UNKNOWN};
use super::lexer::{self, Form, Lexer, Rule, Style, Triggers};

/// A row of the table in `languages`.
pub struct Language {
    /// Its name, then other Neovim filetypes and the interpreters of a `#!` line.
    pub(super) names: &'static str,
    /// Whole file names, and patterns: `*.extension` or `*.two.extensions` in lower case,
    /// `prefix.*` and `prefix.*.extension`.
    pub(super) files: &'static str,
    pub(super) rules: &'static [Rule],
    pub(super) triggers: Triggers,
    pub(super) read: fn(&mut Lexer),
    written: Option<&'static Form>,
    is_indented: bool,
    is_flush: bool,
    is_markdown: bool,
}

impl Language {
    /// Goes by the file's name, then its `#!` line, then Neovim's filetype. The filetype comes last
    /// so that the command line, which has none, agrees with the editor.
    pub fn detect(path: Option<&str>, filetype: Option<&str>, text: &[u8]) -> &'static Language {
        path.and_then(by_path)
            .or_else(|| by_shebang(text))
            .or_else(|| filetype?.split('.').find_map(Language::named))
            .unwrap_or(&UNKNOWN)
    }

    pub fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }

    /// A language that another embeds.
    pub(super) fn known(name: &str) -> &'static Language {
        Language::named(name).expect("an embedded language is in the table")
    }

    /// Every language but the unknown one.
    pub fn all() -> &'static [Language] {
        LANGUAGES
    }

    fn named(name: &str) -> Option<&'static Language> {
        static BY_NAME: LazyLock<LanguageIndex> =
            LazyLock::new(|| index(|language| language.names));
        BY_NAME.get(name).copied()
    }

    pub(super) const fn new(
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
    pub(super) const fn read_by(self, read: fn(&mut Lexer)) -> Language {
        Language { read, ..self }
    }

    /// For a language with sections, lists and block quotes.
    pub(super) const fn markdown(self, read: fn(&mut Lexer)) -> Language {
        Language {
            read,
            is_markdown: true,
            ..self
        }
    }

    /// For a language in which an indented comment would mean something else.
    pub(super) const fn flush(self) -> Language {
        Language {
            is_flush: true,
            ..self
        }
    }

    /// For a language whose comments are read by a hook.
    pub(super) const fn writing(self, form: &'static Form) -> Language {
        Language {
            written: Some(form),
            ..self
        }
    }

    /// For a language in which a comment takes in the lines below it that are indented deeper.
    pub(super) const fn indented(self) -> Language {
        Language {
            is_indented: true,
            ..self
        }
    }

    pub(super) fn is_indented(&self) -> bool {
        self.is_indented
    }

    pub(super) fn is_unknown(&self) -> bool {
        *self == UNKNOWN
    }

    /// Whether its rules are only the comments that are common in other languages.
    pub(super) fn has_no_syntax_of_its_own(&self) -> bool {
        self.is_unknown() || self.name() == "text"
    }

    /// The kinds of comment among its rules.
    pub(super) fn forms(&self) -> impl Iterator<Item = &'static Form> {
        self.rules.iter().filter_map(Rule::form)
    }

    pub(super) fn is_flush(&self) -> bool {
        self.is_flush
    }

    pub(super) fn is_markdown(&self) -> bool {
        self.is_markdown
    }

    /// How markers are written: as its row says with `writing`, or else as its first rule.
    pub(super) fn style(&self) -> Option<Style> {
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

type LanguageIndex = FxHashMap<&'static str, &'static Language>;

fn index(keys: fn(&Language) -> &'static str) -> LanguageIndex {
    LANGUAGES
        .iter()
        .flat_map(|language| {
            keys(language)
                .split_whitespace()
                .map(move |key| (key, language))
        })
        .collect()
}

/// Tries the most specific pattern first.
fn by_path(path: &str) -> Option<&'static Language> {
    static BY_FILE: LazyLock<LanguageIndex> = LazyLock::new(|| index(|language| language.files));
    let get = |pattern: &str| BY_FILE.get(pattern).copied();
    let by_ending = |ending: &str| get(&format!("*.{}", ending.to_ascii_lowercase()));
    let name = path.rsplit('/').next()?;
    get(name).or_else(|| {
        let (stem, extension) = name.rsplit_once('.')?;
        // The dot of a hidden file belongs to its prefix.
        let first_dot = name.bytes().skip(1).position(|byte| byte == b'.');
        let prefix = first_dot.map_or(name, |at| &name[..=at]);
        get(&format!("{prefix}.*.{extension}"))
            .or_else(|| by_ending(&name[stem.rfind('.')? + 1..]))
            .or_else(|| by_ending(extension))
            .or_else(|| get(&format!("{prefix}.*")))
    })
}

fn by_shebang(text: &[u8]) -> Option<&'static Language> {
    let line = text[lexer::bom_len(text)..]
        .strip_prefix(b"#!")?
        .lines()
        .next()?
        .to_str()
        .ok()?;
    let mut programs = line
        .split_whitespace()
        .filter_map(|word| word.rsplit('/').next());
    let program =
        programs.find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?;
    Language::named(program.trim_end_matches(|char: char| char.is_ascii_digit() || char == '.'))
}
