//! Compares the comment lexer with tree-sitter on real files. It also writes markers into a copy of
//! each, and asks tree-sitter whether the code is still the same.
//!
//! ```sh
//! cargo run --release --manifest-path .checks/lexer/Cargo.toml -- FOLDER...
//! ```
//!
//! Differences go to stderr and a table to stdout. The exit code is 1 if there are any.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use review_summary::markers::{Draft, Language, insert, lexer};
use review_summary::model::Line;
use tree_sitter::{Parser, Tree};

const LARGEST_FILE: usize = 1 << 20;
const MARKERS_PER_FILE: usize = 8;

fn main() -> ExitCode {
    let mut folders = std::env::args_os().skip(1);
    let Some(first) = folders.next() else {
        eprintln!("usage: check-lexer FOLDER...");
        return ExitCode::from(2);
    };
    let mut walk = ignore::WalkBuilder::new(first);
    for folder in folders {
        walk.add(folder);
    }

    let mut tallies = BTreeMap::<_, Tally>::new();
    let (hasher, mut seen) = (RandomState::new(), HashSet::new());
    for entry in walk.standard_filters(false).build().flatten() {
        let Some((name, grammar)) = grammar(entry.path()) else {
            continue;
        };
        let Ok(text) = std::fs::read(entry.path()) else {
            continue;
        };
        if text.len() <= LARGEST_FILE && seen.insert(hasher.hash_one(&text)) {
            tallies
                .entry(name)
                .or_default()
                .compare(entry.path(), &text, &grammar);
        }
    }

    print_table(&tallies);
    let differs = |tally: &Tally| tally.missed + tally.invented + tally.harmed > 0;
    ExitCode::from(u8::from(tallies.values().any(differs)))
}

fn print_table(tallies: &BTreeMap<&str, Tally>) {
    println!(
        "| Language | Files | Left out | MB | Comments | Missed | False | Harmed | MB/s |\n|{}",
        " --- |".repeat(9)
    );
    for (name, tally) in tallies {
        let Tally {
            files,
            left_out,
            bytes,
            comments,
            missed,
            invented,
            harmed,
            time,
        } = tally;
        let megabytes = *bytes as f64 / 1e6;
        let speed = megabytes / time.as_secs_f64();
        println!(
            "| {name} | {files} | {left_out} | {megabytes:.1} \
             | {comments} | {missed} | {invented} | {harmed} | {speed:.0} |"
        );
    }
}

#[derive(Default)]
struct Tally {
    files: usize,
    /// Files in which tree-sitter finds an error, so that it is no reference.
    left_out: usize,
    bytes: usize,
    comments: usize,
    missed: usize,
    invented: usize,
    /// Files whose code reads otherwise once markers are written into them.
    harmed: usize,
    time: Duration,
}

impl Tally {
    fn compare(&mut self, path: &Path, text: &[u8], grammar: &tree_sitter::Language) {
        let mut parser = Parser::new();
        parser
            .set_language(grammar)
            .expect("the grammar suits this version of tree-sitter");
        let Some(tree) = parser
            .parse(text, None)
            .filter(|tree| !tree.root_node().has_error())
        else {
            self.left_out += 1;
            return;
        };
        let language = Language::detect(path.to_str(), None, text);
        let started = Instant::now();
        let lexed = lexer::lex(text, language);
        self.time += started.elapsed();

        let Reference {
            comments,
            opaque,
            tokens,
        } = Reference::of(&tree, text);
        let is_opaque = |at: usize| {
            opaque
                .get(opaque.partition_point(|range| range.end <= at))
                .is_some_and(|range| range.start <= at)
        };
        let ours = lexed
            .comments
            .iter()
            .filter(|comment| !is_opaque(comment.range.start))
            .map(|comment| {
                // We count the braces of a JSX comment as its own.
                let braces = usize::from(comment.style.form.open == "{/*");
                comment.range.start + braces..comment.range.end - braces
            });
        let (ours, theirs) = (lines(text, ours), lines(text, comments.iter().cloned()));
        let report = |what: &str, a: &HashSet<Range<usize>>, b| {
            if let Some(first) = a.difference(b).min_by_key(|range| range.start) {
                let line = text[..first.start].split(|&byte| byte == b'\n').count();
                eprintln!(
                    "{}:{line}: {what}: {:.80}",
                    path.display(),
                    String::from_utf8_lossy(&text[first.clone()])
                );
            }
            a.difference(b).count()
        };
        self.missed += report("missed", &theirs, &ours);
        self.invented += report("false", &ours, &theirs);
        let marked = marked(text, language);
        let tree = parser
            .parse(&marked, None)
            .expect("parsing is never cancelled");
        let now = Reference::of(&tree, &marked).tokens;
        if tree.root_node().has_error() || now != tokens {
            let first = now.iter().zip(&tokens).find(|(now, before)| now != before);
            eprintln!(
                "{}: harmed: {:.80?}",
                path.display(),
                first.map(|(now, _)| String::from_utf8_lossy(now))
            );
            self.harmed += 1;
        }
        self.files += 1;
        self.bytes += text.len();
        self.comments += theirs.len();
    }
}

/// The text with a marker below each of a few lines, spread evenly.
fn marked(text: &[u8], language: &'static Language) -> Vec<u8> {
    let draft = Draft {
        author: "a".into(),
        text: r#"it's " */ --> ?> \"#.into(),
        category: None,
        severity: None,
        commentstring: None,
    };
    let rows = text.iter().filter(|&&byte| byte == b'\n').count();
    let mut text = text.to_vec();
    // From the bottom up, so that no marker shifts the line of the next.
    for step in (1..=MARKERS_PER_FILE).rev() {
        let below = Line::from_row(rows * step / (MARKERS_PER_FILE + 1));
        if let Ok((new, _)) = insert(&text, language, below.into(), &draft) {
            text = new;
        }
    }
    text
}

struct Reference<'a> {
    comments: Vec<Range<usize>>,
    /// What the grammar does not look inside: a C macro's body, an `#else` in C#, the HTML of a PHP
    /// page, a `#!` line.
    opaque: Vec<Range<usize>>,
    /// All the rest, except for braces, which a comment in JSX brings with it.
    tokens: Vec<&'a [u8]>,
}

impl Reference<'_> {
    fn of<'a>(tree: &Tree, text: &'a [u8]) -> Reference<'a> {
        let (mut comments, mut opaque, mut tokens) = (Vec::new(), Vec::new(), Vec::new());
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            match node.kind() {
                "comment"
                | "line_comment"
                | "block_comment"
                | "documentation_comment"
                | "haddock"
                | "pragma"
                    if node.is_named() =>
                {
                    comments.push(node.byte_range())
                }
                "preproc_arg" | "text" | "hash_bang_line" | "shebang" | "cpp" => {
                    opaque.push(node.byte_range())
                }
                _ if cursor.goto_first_child() => continue,
                "preproc_else" => opaque.push(node.byte_range()),
                _ => tokens.extend(
                    Some(text[node.byte_range()].trim_ascii())
                        .filter(|token| !matches!(*token, b"" | b"{" | b"}")),
                ),
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Reference {
                        comments,
                        opaque,
                        tokens,
                    };
                }
            }
        }
    }
}

/// Comments are compared line by line, because grammars differ on whether a run of them is one.
fn lines(text: &[u8], comments: impl Iterator<Item = Range<usize>>) -> HashSet<Range<usize>> {
    let mut lines = HashSet::new();
    for comment in comments {
        let mut at = comment.start;
        for line in text[comment].split_inclusive(|&byte| byte == b'\n') {
            let start = at + line.len() - line.trim_ascii_start().len();
            lines.extend(
                Some(start..start + line.trim_ascii().len()).filter(|line| !line.is_empty()),
            );
            at += line.len();
        }
    }
    lines
}

fn grammar(path: &Path) -> Option<(&'static str, tree_sitter::Language)> {
    let (name, grammar) = match path.extension()?.to_str()? {
        "c" => ("C", tree_sitter_c::LANGUAGE),
        "cc" | "cpp" | "hpp" | "tcc" => ("C++", tree_sitter_cpp::LANGUAGE),
        "cs" => ("C#", tree_sitter_c_sharp::LANGUAGE),
        "css" => ("CSS", tree_sitter_css::LANGUAGE),
        "ex" | "exs" => ("Elixir", tree_sitter_elixir::LANGUAGE),
        "go" => ("Go", tree_sitter_go::LANGUAGE),
        "hs" => ("Haskell", tree_sitter_haskell::LANGUAGE),
        "java" => ("Java", tree_sitter_java::LANGUAGE),
        "jl" => ("Julia", tree_sitter_julia::LANGUAGE),
        "js" | "mjs" | "cjs" => ("JavaScript", tree_sitter_javascript::LANGUAGE),
        "jsx" => ("JSX", tree_sitter_javascript::LANGUAGE),
        "lua" => ("Lua", tree_sitter_lua::LANGUAGE),
        "ml" => ("OCaml", tree_sitter_ocaml::LANGUAGE_OCAML),
        "php" => ("PHP", tree_sitter_php::LANGUAGE_PHP),
        "py" => ("Python", tree_sitter_python::LANGUAGE),
        "R" => ("R", tree_sitter_r::LANGUAGE),
        "rb" => ("Ruby", tree_sitter_ruby::LANGUAGE),
        "rs" => ("Rust", tree_sitter_rust::LANGUAGE),
        "sh" | "bash" => ("Shell", tree_sitter_bash::LANGUAGE),
        "toml" => ("TOML", tree_sitter_toml_ng::LANGUAGE),
        "ts" => ("TypeScript", tree_sitter_typescript::LANGUAGE_TYPESCRIPT),
        "tsx" => ("TSX", tree_sitter_typescript::LANGUAGE_TSX),
        "yml" | "yaml" => ("YAML", tree_sitter_yaml::LANGUAGE),
        _ => return None,
    };
    Some((name, grammar.into()))
}
