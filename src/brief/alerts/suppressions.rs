//! `suppression`: a directive that silences a linter, a type checker or coverage is added.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::{AlertKind, Cause, Finding, Span, pattern};
use crate::brief::version::{Version, Versions};
use crate::brief::words::Word;
use crate::reading::order::is_prose;
use crate::syntax::TokenKind;

/// A directive starts its comment, so a sentence that mentions one is none.
static IN_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?: \#+ | //+ | /\*+ | --+ | <!-- | ^\s*\* ) \s* (
          (?i: noqa | nosec | nosonar | nosemgrep | nolint(?:nextline|begin)? ) \b
              (?: \s?: \s? [\w-]+ (?: ,\s? [\w-]+ )* | \( [^)]* \) )?
        | (?: type | pyright | ty | pyrefly ) : \s* ignore \b (?: \[ [^\]]* \] )?
        | (?: ruff | flake8 ) : \s* noqa | mypy: \s* (?: ignore-errors | disable-error-code )
        | pyre-(?: ignore | fixme ) | pragma: \s* no \s? (?: cover | branch )
        | (?: pylint | pytype ) : \s* (?: disable | skip-file ) (?: [\w-]* = [\w,-]+ )?
        | (?: eslint | oxlint | stylelint | markdownlint | tslint | swiftlint | rubocop | standard
            | phpcs | ktlint | yamllint | hadolint | shellcheck | revive | luacheck | credo
            | tflint | tfsec | checkov | biome | deno-lint | lint | ReSharper | zizmor )
          [-:\ ] \s* (?: disable | ignore | todo | skip | file-ignore ) [\w-]*
              (?: [\ =] [\w@/-]+ (?: ,\s? [\w@/-]+ )* )?
        | @ts-(?: ignore | expect-error | nocheck ) | \$Flow(?: FixMe | Ignore )
        | (?: istanbul | c8 | v8 | node:coverage ) \s (?: ignore | disable )
        | :nocov: | LCOV_EXCL_(?: LINE | START ) | GCOVR_EXCL_(?: LINE | START )
        | @codeCoverageIgnore | @codingStandardsIgnore\w+ | luacov: \s* disable | coverage:ignore
        | @(?: phpstan-ignore | psalm-suppress ) [\w-]* | cppcheck-suppress | noinspection \b
        | @diagnostic \s+ disable [\w-]* (?: :\s? [\w-]+ )? | selene: \s* allow \( [^)]* \)
        | typed: \s* ignore | ignore_for_file: | CHECKSTYLE:OFF | NOPMD \b
        )",
    )
});

static IN_CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"( \#!? \[ (?: cfg_attr\( .*, \s* )? (?: allow | expect | coverage ) \( [^)]* \)* \]?
        | @(?: file: )? Suppress(?: Warnings | FBWarnings | Lint )? \( [^)]* \)?
        | \b (?: SuppressMessage \( | ExcludeFromCodeCoverage \b )
        | \# \s* pragma \s+ (?: warning \s* \(? \s* disable | \w+ \s+ diagnostic \s+ ignored ) .*
        | \# nullable \s+ disable | @(?: typing\. )? no_type_check \b
        )",
    )
});

/// Those on the changed lines of one file.
pub struct Suppressions {
    deleted: Vec<Suppression>,
    added: Vec<(Suppression, Finding)>,
}

struct Suppression {
    directive: String,
    row: usize,
    /// The directive with the code that it is on, which recognises it after a move.
    subject: Word,
}

impl Suppression {
    /// Whether `other` is the same directive, or has only some of the rules in its brackets.
    fn covers(&self, other: &Suppression) -> bool {
        let words = |it: &Suppression| {
            let words = it
                .directive
                .split(|it: char| !it.is_alphanumeric() && it != '_');
            HashSet::<_>::from_iter(words.filter(|it| !it.is_empty()).map(String::from))
        };
        match other.directive.contains('(') {
            true => words(self).is_superset(&words(other)),
            false => letters(self.directive.as_bytes()) == letters(other.directive.as_bytes()),
        }
    }
}

impl Suppressions {
    /// A directive that a hunk both deletes and adds is on a line that was edited.
    pub fn of(versions: &Versions) -> Suppressions {
        let (old, new) = (&versions.old, &versions.new);
        let (mut deleted, mut added) = (on_changed_rows(old), Vec::new());
        for it in on_changed_rows(new) {
            let is_same = |earlier: &Suppression| {
                old.hunk_at(earlier.row) == new.hunk_at(it.row) && earlier.covers(&it)
            };
            if let Some(index) = deleted.iter().position(is_same) {
                deleted.remove(index);
                continue;
            }
            let span = Span::added_row(versions.path(), it.row);
            let text = format!("`{}` was added", it.directive);
            let finding = Finding::new(AlertKind::Suppression, span, text);
            let cause = Cause::Directive(it.directive.clone());
            added.push((it, finding.caused_by(cause)));
        }
        Suppressions { deleted, added }
    }
}

/// Those that moved with their code are left out.
pub(super) fn findings<'a>(files: impl Iterator<Item = &'a Suppressions> + Clone) -> Vec<Finding> {
    let mut deleted = HashMap::<Word, usize>::new();
    for it in files.clone().flat_map(|file| &file.deleted) {
        *deleted.entry(it.subject).or_default() += 1;
    }
    let mut findings = Vec::new();
    for (it, finding) in files.flat_map(|file| &file.added) {
        match deleted.get_mut(&it.subject) {
            Some(left @ 1..) => *left -= 1,
            _ => findings.push(finding.clone()),
        }
    }
    findings
}

fn on_changed_rows(version: &Version) -> Vec<Suppression> {
    if is_prose(version.path) {
        return Vec::new();
    }
    let lines = Vec::from_iter(version.text.lines_with_terminator());
    let mut starts = vec![0];
    for line in &lines {
        starts.push(starts[starts.len() - 1] + line.len());
    }
    let changed = BTreeSet::from_iter(version.changed_rows());
    let mut directives = Vec::new();
    for &row in &changed {
        for captures in IN_COMMENT.captures_iter(lines[row].trim_ascii_end()) {
            let (whole, length) = (captures.get_match().range(), captures[1].len());
            let bytes = starts[row] + whole.start..starts[row] + whole.end;
            directives.push((TokenKind::Comment, bytes.end - length, bytes));
        }
    }
    // One in code may list its rules over several lines.
    for found in IN_CODE.find_iter(version.text) {
        directives.push((TokenKind::Code, found.start(), found.range()));
    }

    let row_of = |offset: usize| starts.partition_point(|&start| start <= offset) - 1;
    let mut found = Vec::new();
    for (kind, offset, bytes) in directives {
        let (first_row, last_row) = (row_of(bytes.start), row_of(bytes.end - 1));
        let before = &version.text[starts[first_row]..bytes.start];
        let Some(&row) = changed.range(first_row..=last_row).next() else {
            continue;
        };
        if before.ends_with(b"`") || !is_in(version, offset, before, kind) {
            continue;
        }
        // A directive on a line of its own is about the next line.
        let is_alone = letters(before).is_empty();
        let code = lines
            .get(last_row + usize::from(is_alone))
            .unwrap_or(&lines[last_row]);
        let directive = &version.text[offset..bytes.end];
        let directive_lines = directive.lines().map(<[u8]>::trim_ascii);
        found.push(Suppression {
            directive: bstr::join(" ", directive_lines).to_str_lossy().into(),
            row,
            subject: Word::of_all((letters(directive), letters(code))),
        });
    }
    found
}

/// Whether the byte at `offset` is in a token of this kind. In a text that is not parsed, it is
/// enough that no quote is open in what is `before` it on its line.
fn is_in(version: &Version, offset: usize, before: &[u8], kind: TokenKind) -> bool {
    let Some(syntax) = version.syntax() else {
        let is_closed = |quote| before.iter().filter(|&&byte| byte == quote).count() % 2 == 0;
        return is_closed(b'"') && is_closed(b'\'');
    };
    let tokens = syntax.tokens();
    let token = tokens.get(tokens.partition_point(|token| token.range.end <= offset));
    token.is_some_and(|token| token.kind == kind)
}

fn letters(text: &[u8]) -> Vec<u8> {
    let letters = text.iter().filter(|byte| byte.is_ascii_alphanumeric());
    letters.copied().collect()
}
