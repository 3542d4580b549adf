//! The comment lines that start a note of another kind, or speak to a tool.
//!
//! Such a line must not count as more text of a marker above it. Otherwise the line would be hidden
//! from the diff, and removed along with the marker.

use bstr::ByteSlice;

/// These need no colon.
const WORDS: &str = "TODO FIXME HACK XXX @param @return @returns @throws @type @deprecated \
    @ts-ignore @ts-expect-error @ts-check @ts-nocheck @flow @jsx @jsxImportSource @generated \
    @jest-environment @vitest-environment eslint-disable eslint-disable-next-line eslint-enable \
    prettier-ignore biome-ignore deno-lint-ignore stylelint-disable istanbul noqa nolint nosec \
    noinspection NOLINTNEXTLINE shellcheck hadolint yamllint pylint rubocop clang-format";

/// Tools look for these anywhere in a comment, and not only at its start. They are in lower case.
const ANYWHERE: &str = "noqa nolint nosec nosonar nosemgrep nopmd nocov lcov_excl gcovr_excl \
    pragma: :allow :disable :ignore :skip -disable -ignore -suppress @generated @ts- @jsx @flow \
    coding: coding= vim: -*- lgtm[ codeql[";

/// What begins a second comment, inside the first.
const LEADERS: [&str; 4] = ["#", "//", "/*", "<!--"];

/// These are everyday words too, or are always written with a colon.
const KEYS: &str = "coding encoding type typed name pragma fmt isort mypy pyright ruff flake8 \
    luacheck selene stylua ignore vim yaml-language-server";

/// Emacs's file variables, and a Dockerfile's parser directives.
const PREFIXES: [&str; 3] = ["-*-", "syntax=", "escape="];

/// `text` is a comment line without its leader.
pub fn is_tag(text: &[u8]) -> bool {
    let is_of_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"@-_".contains(byte);
    let (word, rest) = text.split_at(text.iter().take_while(is_of_word).count());
    let is_one_of = |words: &str| words.split(' ').any(|it| it.as_bytes() == word);
    let is_prefix = |prefix: &&str| text.starts_with_str(prefix);

    is_one_of(WORDS)
        || (is_one_of(KEYS) && rest.starts_with(b":"))
        || is_note(word, rest)
        || is_setting(word, rest)
        // `+build`, `+goose Up`, `+kubebuilder:object:root=true`.
        || matches!(text, [b'+', b'a'..=b'z', ..])
        || PREFIXES.iter().any(is_prefix)
}

/// Whether a marker's own text may speak to a tool, as in `why?  # type: ignore`.
pub fn has_directive(text: &str) -> bool {
    // The slashes of an address begin no comment, and neither does the sign in `#12`.
    let text = text.to_lowercase().replace("://", " ");
    let begins_comment = |leader: &&str| {
        let mut rests = text.split(leader).skip(1);
        rests.any(|rest| rest.trim_start().starts_with(char::is_alphabetic))
    };
    LEADERS.iter().any(begins_comment) || ANYWHERE.split(' ').any(|word| text.contains(word))
}

/// `NOTE:`, `SAFETY(name):`.
fn is_note(word: &[u8], rest: &[u8]) -> bool {
    let has_colon = rest.starts_with(b":") || (rest.starts_with(b"(") && rest.contains_str("):"));
    word.len() > 1 && has_colon && word.iter().all(u8::is_ascii_uppercase)
}

/// `swiftlint:disable`, `frozen_string_literal: true`.
fn is_setting(word: &[u8], rest: &[u8]) -> bool {
    match rest {
        [b':', b'a'..=b'z', ..] => !word.is_empty(),
        b": true" | b": false" => word.contains(&b'_'),
        _ => false,
    }
}
