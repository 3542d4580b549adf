//! The `laws`, on seeded random texts made of the pieces that matter to some language.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::syntax::samples;
use super::{draft, language, laws};
use crate::markers::{Draft, Language, insert, parse, remove};
use crate::model::Line;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\r\n", " ", "  ", "\t", "a", "é", "\u{feff}", "\u{2028}", "\\", "\\u", "\"", "'",
    "`", "\"\"\"", "''", "```", "r#", "@", "$", "${", "$(", "#{", "(", ")", "[", "]", "[[", "]]",
    "{", "}", "{|", "<", ">", "<a>", "</a>", "<script>", "</script>", "<?php ", "?>", "<<E", "E",
    "|", ":", ",", "-", "=", "%", "%2C", "*", "/", "//", "/*", "*/", "#", "--", ";", "<!--", "-->",
    "--!>", "(*", "*)", "{-", "-}", "#=", "=#", "---", "REVIEW", " REVIEW: ", " REVIEW(@a) ",
    " REVIEW(reply): ", "\n// REVIEW: a", "\n# REVIEW(@a, bug): b", "\n<!-- REVIEW: c -->",
    "/* REVIEW(resolved): d */", "\n-- REVIEW - e",
    "{{", "}}", "{#", "#}", "{%", "%}", "{% comment %}", "{% endcomment %}", "{{--", "--}}", "{{!",
    "{{/*", "*/}}", "<%", "%>", "<%#", "@php", "~H", "script.", "//-", "\n{# REVIEW: f #}",
];

fn soup(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

fn any_language() -> impl Strategy<Value = &'static Language> {
    select(Language::all().iter().collect::<Vec<_>>())
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn positions_lie_in_any_text(
        language in any_language(), text in soup(40), tail in any::<Vec<u8>>(),
    ) {
        let text = [text.as_bytes(), &tail].concat();
        laws::comments_lie_in_the_text_in_order(&text, language);
        laws::positions_lie_in_the_text(&text, language);
    }

    #[test]
    fn a_marker_in_any_text_reads_back_or_is_refused(
        language in any_language(), text in soup(30), row in 0..3_usize, words in soup(6),
    ) {
        let below = Line::from_row(row);
        laws::a_new_marker_reads_back(text.as_bytes(), language, below, &draft("a", &words));
    }

    #[test]
    fn no_words_are_refused_in_a_sound_file(
        language in any_language(), author in soup(4), words in soup(8),
    ) {
        laws::any_words_can_be_written(language, &draft(&format!("a{author}"), &words));
    }

    #[test]
    fn an_edit_changes_nothing_else(
        language in any_language(), text in soup(30), words in soup(6),
    ) {
        laws::an_edit_changes_nothing_else(text.as_bytes(), language, &words);
    }
}

#[test]
fn every_line_of_every_sample_can_be_marked_and_unmarked() {
    let draft = Draft {
        commentstring: Some("# %s".into()),
        ..draft("a", "x")
    };
    for (file, text) in samples().filter(|(file, _)| *file != "a.patch") {
        let (language, text) = (language(file, text), text.as_bytes());
        // These end in a fence that is never closed, and in data.
        let unmarkable = [("a.md", 2), ("a.rb", 2)]
            .iter()
            .find(|(name, _)| *name == file)
            .map_or(0, |(_, rows)| *rows);
        for row in 0..text.iter().filter(|&&byte| byte == b'\n').count() - unmarkable {
            let (new, line) =
                insert(text, language, Line::from_row(row).into(), &draft).expect(file);
            let marker = parse(&new, language)
                .into_iter()
                .find(|marker| marker.line == line)
                .unwrap();
            assert_eq!(
                remove(&new, language, &[&marker]).unwrap(),
                text,
                "{file}:{line}"
            );
        }
        laws::an_edit_changes_nothing_else(text, language, "--> */ ?> \\");
    }
}

#[test]
fn the_laws_hold_on_what_the_fuzzer_found() {
    for (file, text) in [
        ("a.mdx", "export a = <b\n\n{/* REVIEW: c */}\n"),
        ("a.c", "a\r"),
        ("a.md", "<!-- REVIEW: a --><!-- REVIEW: b\n-->c"),
    ] {
        let (language, text) = (language(file, text), text.as_bytes());
        laws::comments_lie_in_the_text_in_order(text, language);
        laws::positions_lie_in_the_text(text, language);
        assert!(laws::a_new_marker_reads_back(
            text,
            language,
            Line::FIRST,
            &draft("a", "b")
        ));
        laws::an_edit_changes_nothing_else(text, language, "d");
    }
}
