//! The languages that are parsed, a row each.

use std::sync::OnceLock;

use regex::Regex;
use tree_sitter::Query;

use crate::model::{RelPath, interpreter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Rust,
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Go,
    Java,
    C,
    Cpp,
    CSharp,
    Ruby,
    Php,
    Kotlin,
    Swift,
    Lua,
    Shell,
    Markdown,
}

impl Language {
    /// By a file's extension or, if it has none, by its `#!` line.
    pub fn of(path: &RelPath, text: &[u8]) -> Option<Language> {
        let grammar = match path.file_name().rsplit_once('.') {
            Some((_, "md" | "markdown")) => return Some(Language::Markdown),
            Some((_, extension)) => GRAMMARS
                .iter()
                .find(|it| it.extensions.contains(&extension)),
            None => {
                let program = interpreter(text)?;
                GRAMMARS
                    .iter()
                    .find(|it| it.interpreters.contains(&program))
            }
        };
        grammar.map(|it| it.language)
    }

    /// Markdown has none.
    pub(super) fn grammar(self) -> Option<&'static Grammar> {
        GRAMMARS.iter().find(|it| it.language == self)
    }
}

pub struct Grammar {
    pub language: Language,
    extensions: &'static [&'static str],
    interpreters: &'static [&'static str],
    pub parser: fn() -> tree_sitter::Language,
    /// The kinds of node in which white space counts.
    pub strings: &'static [&'static str],
    /// The kinds of node that are code again, inside a string.
    pub interpolations: &'static [&'static str],
    /// Valid code that the grammar fails on. Each pattern's group is shown to the grammar as
    /// this byte: `_` makes it a name, a space hides it, and `;` ends a statement.
    pub blind_spots: &'static [(&'static str, u8)],
    query_files: &'static [&'static str],
    query: OnceLock<CompiledQuery>,
}

struct CompiledQuery {
    patterns: Query,
    test_files: Option<Regex>,
}

impl Grammar {
    pub fn query(&self) -> &Query {
        &self.compiled().patterns
    }

    pub fn is_searched_for_tests(&self, path: &RelPath) -> bool {
        let test_files = self.compiled().test_files.as_ref();
        test_files.is_none_or(|it| it.is_match(path.as_str()))
    }

    fn compiled(&self) -> &CompiledQuery {
        self.query.get_or_init(|| {
            let patterns = Query::new(&(self.parser)(), &self.query_files.concat())
                .unwrap_or_else(|error| panic!("the query of {:?}: {error}", self.language));
            let mut settings =
                (0..patterns.pattern_count()).flat_map(|it| patterns.property_settings(it));
            let setting = settings.find(|it| &*it.key == "test_files");
            let test_files = setting.and_then(|it| it.value.as_deref());
            CompiledQuery {
                test_files: test_files.map(|it| Regex::new(it).expect("it is well formed")),
                patterns,
            }
        })
    }
}

const ECMASCRIPT_STRINGS: &[&str] = &[
    "string",
    "template_string",
    "template_literal_type",
    "regex",
    "jsx_text",
];

/// Vitest's `importOriginal<typeof import("a")>()`.
const TYPESCRIPT_BLIND_SPOTS: &[(&str, u8)] =
    &[(r#"<\s*typeof (import\(["'][^"'\n]*["']\))"#, b'_')];

const C_BLIND_SPOTS: &[(&str, u8)] = &[
    // Macros that stand for an attribute, or for nothing.
    (
        r"(?-u)\b([A-Z0-9_]+_(?:API|EXPORT|CDECL|INLINE|NODISCARD|UNUSED)|END_TEST)\s",
        b' ',
    ),
    (r"\b(MOCK_(?:CONST_)?METHOD[0-9]*\([^;]*\);)", b' '),
    (
        r"(?-u)\b([A-Z_]*(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED)\([^()]*\)|Q_OBJECT\b)",
        b' ',
    ),
    (r#"#if(?:def )?.*__cplusplus.*\s+(extern "C" \{|\})"#, b' '),
    (r"__has_include\((<[^>\n]*>)", b'_'),
];

/// A class whose body is on one line.
const KOTLIN_BLIND_SPOTS: &[(&str, u8)] = &[(
    r"(?-u:\b)(?:class|object|interface) [^\n{}]*\{[^\n{}]*[^\s{};]( )\}",
    b';',
)];

static GRAMMARS: [Grammar; 16] = [
    Grammar {
        language: Language::Rust,
        extensions: &["rs"],
        interpreters: &[],
        parser: || tree_sitter_rust::LANGUAGE.into(),
        strings: &["string_literal", "raw_string_literal", "char_literal"],
        interpolations: &[],
        blind_spots: &[],
        query_files: &[include_str!("queries/rust.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Python,
        extensions: &["py", "pyi"],
        interpreters: &["python"],
        parser: || tree_sitter_python::LANGUAGE.into(),
        strings: &["string", "format_specifier"],
        interpolations: &["interpolation"],
        blind_spots: &[],
        query_files: &[include_str!("queries/python.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::JavaScript,
        extensions: &["js", "jsx", "mjs", "cjs"],
        interpreters: &["node"],
        parser: || tree_sitter_javascript::LANGUAGE.into(),
        strings: ECMASCRIPT_STRINGS,
        interpolations: &["template_substitution"],
        blind_spots: &[],
        query_files: &[
            include_str!("queries/ecmascript.scm"),
            include_str!("queries/javascript.scm"),
        ],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::TypeScript,
        extensions: &["ts", "mts", "cts"],
        interpreters: &[],
        parser: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        strings: ECMASCRIPT_STRINGS,
        interpolations: &["template_substitution"],
        blind_spots: TYPESCRIPT_BLIND_SPOTS,
        query_files: &[
            include_str!("queries/ecmascript.scm"),
            include_str!("queries/typescript.scm"),
        ],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Tsx,
        extensions: &["tsx"],
        interpreters: &[],
        parser: || tree_sitter_typescript::LANGUAGE_TSX.into(),
        strings: ECMASCRIPT_STRINGS,
        interpolations: &["template_substitution"],
        blind_spots: TYPESCRIPT_BLIND_SPOTS,
        query_files: &[
            include_str!("queries/ecmascript.scm"),
            include_str!("queries/typescript.scm"),
        ],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Go,
        extensions: &["go"],
        interpreters: &[],
        parser: || tree_sitter_go::LANGUAGE.into(),
        strings: &[
            "interpreted_string_literal",
            "raw_string_literal",
            "rune_literal",
        ],
        interpolations: &[],
        blind_spots: &[],
        query_files: &[include_str!("queries/go.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Java,
        extensions: &["java"],
        interpreters: &[],
        parser: || tree_sitter_java::LANGUAGE.into(),
        strings: &["string_literal", "character_literal"],
        interpolations: &[],
        blind_spots: &[],
        query_files: &[include_str!("queries/java.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::C,
        extensions: &["c"],
        interpreters: &[],
        parser: || tree_sitter_c::LANGUAGE.into(),
        strings: &["string_literal", "char_literal", "system_lib_string"],
        interpolations: &[],
        blind_spots: C_BLIND_SPOTS,
        query_files: &[include_str!("queries/c.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Cpp,
        // A header may be of either language, and this grammar reads nearly all of C.
        extensions: &["cc", "cpp", "cxx", "h", "hh", "hpp", "hxx"],
        interpreters: &[],
        parser: || tree_sitter_cpp::LANGUAGE.into(),
        strings: &[
            "string_literal",
            "raw_string_literal",
            "char_literal",
            "system_lib_string",
        ],
        interpolations: &[],
        blind_spots: C_BLIND_SPOTS,
        query_files: &[
            include_str!("queries/c.scm"),
            include_str!("queries/cpp.scm"),
        ],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::CSharp,
        extensions: &["cs"],
        interpreters: &[],
        parser: || tree_sitter_c_sharp::LANGUAGE.into(),
        strings: &[
            "string_literal",
            "verbatim_string_literal",
            "raw_string_literal",
            "interpolated_string_expression",
            "character_literal",
        ],
        interpolations: &["interpolation"],
        blind_spots: &[],
        query_files: &[include_str!("queries/c_sharp.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Ruby,
        extensions: &["rb", "rake", "gemspec"],
        interpreters: &["ruby"],
        parser: || tree_sitter_ruby::LANGUAGE.into(),
        strings: &[
            "string",
            "bare_string",
            "heredoc_body",
            "regex",
            "subshell",
            "delimited_symbol",
            "character",
            "uninterpreted",
        ],
        interpolations: &["interpolation"],
        blind_spots: &[],
        query_files: &[include_str!("queries/ruby.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Php,
        extensions: &["php"],
        interpreters: &["php"],
        parser: || tree_sitter_php::LANGUAGE_PHP.into(),
        strings: &[
            "string",
            "encapsed_string",
            "heredoc",
            "nowdoc",
            "shell_command_expression",
            "text",
            "text_interpolation",
        ],
        interpolations: &["variable_name"],
        blind_spots: &[],
        query_files: &[include_str!("queries/php.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Kotlin,
        extensions: &["kt", "kts"],
        interpreters: &[],
        parser: || tree_sitter_kotlin_ng::LANGUAGE.into(),
        strings: &[
            "string_literal",
            "multiline_string_literal",
            "character_literal",
        ],
        interpolations: &["interpolation"],
        blind_spots: KOTLIN_BLIND_SPOTS,
        query_files: &[include_str!("queries/kotlin.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Swift,
        extensions: &["swift"],
        interpreters: &[],
        parser: || tree_sitter_swift::LANGUAGE.into(),
        strings: &[
            "line_string_literal",
            "multi_line_string_literal",
            "raw_string_literal",
            "regex_literal",
        ],
        interpolations: &["interpolated_expression"],
        blind_spots: &[(r"\((\(\))\)", b'_')],
        query_files: &[include_str!("queries/swift.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Lua,
        extensions: &["lua"],
        interpreters: &["lua", "luajit"],
        parser: || tree_sitter_lua::LANGUAGE.into(),
        strings: &["string"],
        interpolations: &[],
        blind_spots: &[],
        query_files: &[include_str!("queries/lua.scm")],
        query: OnceLock::new(),
    },
    Grammar {
        language: Language::Shell,
        extensions: &["sh", "bash", "bats"],
        interpreters: &["sh", "bash", "dash"],
        parser: || tree_sitter_bash::LANGUAGE.into(),
        strings: &[
            "string",
            "raw_string",
            "ansi_c_string",
            "heredoc_redirect",
            "expansion",
        ],
        interpolations: &["command_substitution", "variable_name"],
        blind_spots: &[(r"> ?[^ \n]+ +(<<)<", b' ')],
        query_files: &[include_str!("queries/shell.scm")],
        query: OnceLock::new(),
    },
];
