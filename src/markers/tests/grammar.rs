//! What a marker is, what it says, and what it is about.

use serde_json::{Value, json};

use super::{language, read};
use crate::markers::{Language, Span, ids, sections};
use crate::model::Status;

#[test]
fn every_case_of_the_design_is_right() {
    for case in include_str!("cases.jsonl").lines() {
        let case: Value = serde_json::from_str(case).unwrap();
        let found = read(
            case["file"].as_str().unwrap(),
            case["text"].as_str().unwrap(),
        );
        let wanted = case["markers"].as_array().unwrap();
        assert_eq!(found.len(), wanted.len(), "{}", case["name"]);
        for (marker, wanted) in found.iter().zip(wanted) {
            let found = json!({
                "line": marker.line, "end_line": marker.end_line, "column": marker.column,
                "author": marker.author, "text": marker.text,
                "category": marker.category, "severity": marker.severity, "status": marker.status,
                "section": marker.section, "replies": marker.replies,
            });
            for (key, value) in wanted.as_object().unwrap() {
                assert_eq!(&found[key], value, "{key} of {}", case["name"]);
            }
        }
    }
}

/// Each marker as `author|text`, then `+text` for each reply.
#[track_caller]
fn check(file: &str, text: &str, expected: &[&str]) {
    let show = |marker: &crate::markers::Marker| {
        let replies: String = marker
            .replies
            .iter()
            .map(|reply| format!("+{}", reply.text))
            .collect();
        format!(
            "{}|{}{replies}",
            marker.author.as_deref().unwrap_or_default(),
            marker.text
        )
    };
    for text in [
        text.to_owned(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
    ] {
        assert_eq!(
            read(file, &text).iter().map(show).collect::<Vec<_>>(),
            expected,
            "{text:?}"
        );
    }
}

#[test]
fn heads_as_people_write_them() {
    for (line, expected) in [
        ("REVIEW:x", "|x"),
        ("REVIEW : x", "|x"),
        ("REVIEW -- x", "|x"),
        ("REVIEW — x", "|x"),
        ("REVIEW\t-\tx", "|x"),
        ("REVIEW(): x", "|x"),
        ("REVIEW[ab]: x", "|x"),
        ("REVIEW [a: b - c]: x", "|x"),
        ("REVIEW Ab(Cd): x", "|x"),
        ("REVIEW ab 2019-03-01 12:30: x", "|x"),
        ("REVIEW(ab) - x: y", "ab|x: y"),
        ("REVIEW(a.b-c, bug): x", "a.b-c|x"),
        ("REVIEW(#12): x", "|x"),
        ("REVIEW(see f(x)): x", "|x"),
        ("REVIEW(bug, @ab): x", "ab|x"),
        ("REVIEW(@è日本): x", "è日本|x"),
        ("REVIEW(@ab) x", "ab|x"),
        ("REVIEW(@ab) why this: x", "ab|why this: x"),
        ("REVIEW(@ab) 2024-01-02: x", "ab|x"),
        ("REVIEW(@ab) [S-05]: x", "ab|x"),
        ("REVIEW(@50%): x", "50%|x"),
    ] {
        check("a.c", &format!("// {line}\n"), &[expected]);
    }
}

#[test]
fn lookalikes_are_not_markers() {
    for line in [
        "REVIEW",
        "REVIEW this later",
        "REVIEW(ab) x",
        "REVIEWED: x",
        "REVIEW_URL: x",
        "REVIEW.md: x",
        "REVIEW-ONLY: x",
        "REVIEW::run() does it",
        "REVIEW https://example.com",
        "REVIEW at 12:30",
        "REVIEW ------",
        "REVIEW -> DONE",
        "- REVIEW: a list of states",
        "TODO REVIEW: x",
    ] {
        check("a.c", &format!("// {line}\n"), &[]);
    }
}

#[test]
fn a_label_has_at_most_40_characters() {
    for separator in [":", " :", " -"] {
        check(
            "a.c",
            &format!("// REVIEW {}{separator} x", "é".repeat(40)),
            &["|x"],
        );
        check(
            "a.c",
            &format!("// REVIEW {}{separator} x", "é".repeat(41)),
            &[],
        );
    }
}

#[test]
fn attributes_are_read_in_any_order_and_case() {
    let marker = &read(
        "a.c",
        "// REVIEW(@a, RESOLVED, Score = 2, addressed, score=9): x",
    )[0];
    assert_eq!(
        (marker.status, marker.score.map(|score| score.get())),
        (Status::Resolved, Some(2))
    );
}

#[test]
fn a_text_that_starts_with_tags_has_those_that_the_head_lacks() {
    use crate::model::{Category::*, Severity::*};
    for (line, expected) in [
        ("REVIEW(@a): bug, major: x", (Some(Bug), Some(Major))),
        (
            "REVIEW(@a) Critical security: x",
            (Some(Security), Some(Critical)),
        ),
        ("REVIEW: nit: x: y", (Some(Nitpick), None)),
        (
            "REVIEW(@a, style): bug, major: x",
            (Some(Style), Some(Major)),
        ),
        ("REVIEW: a bug: x", (None, None)),
        ("REVIEW: bug, style: x", (None, None)),
        ("REVIEW: style::bold is gone", (None, None)),
        ("REVIEW: bug:", (None, None)),
    ] {
        let marker = &read("a.rs", &format!("// {line}\n"))[0];
        assert_eq!((marker.category, marker.severity), expected, "{line}");
        assert!(line.ends_with(&marker.text), "{line}");
    }
}

#[test]
fn text_goes_on_until_something_else_starts() {
    check("a.c", "// REVIEW: a\n// b\n// TODO(c): d\n", &["|a b"]);
    check("a.c", "// REVIEW: a\n// ------\n// b\n", &["|a"]);
    check("a.c", "// REVIEW:\n// a\n\n// b\n", &["|a"]);
    check("a.c", "// REVIEW: a\nf(); // b\n", &["|a"]);
    check("a.c", "f(); // REVIEW: a\n     // b\n// c\n", &["|a b"]);
    check("a.c", "é();\t// REVIEW: a\n        // b\n", &["|a b"]);
    check("a.c", "/* REVIEW: a\n * b\n *\n * c */\n// d", &["|a b"]);
    check("a.c", "/* REVIEW: a */\n/* b */\n", &["|a"]);
    check("a.c", "/*** REVIEW: a ***/", &["|a"]);
    check("a.md", "<!--- REVIEW: a --->", &["|a"]);
    check("a.fs", "// REVIEW: a\n/// Documentation.\n", &["|a"]);
    check(
        "a.ts",
        "// REVIEW: a\n// eslint-disable-next-line\n",
        &["|a"],
    );
    check(
        "a.md",
        "<!--\nREVIEW: a\n\nTODO: b\nREVIEW: c\n-->\n",
        &["|a TODO: b", "|c"],
    );
    check("a.md", "> <!-- REVIEW: a\n> b -->\n", &["|a b"]);
    check(
        "a.md",
        "<!-- REVIEW: still typing\n\nThe rest of the page.\n",
        &["|still typing"],
    );
}

#[test]
fn a_directive_below_a_marker_is_not_its_text() {
    for (path, leader, directive) in [
        ("a.go", "//", "go:embed static"),
        ("a.go", "//", "export Name"),
        ("a.go", "//", " +kubebuilder:object:root=true"),
        ("a.js", "//", "# sourceMappingURL=a.js.map"),
        ("a.js", "//", " @jest-environment jsdom"),
        ("a.swift", "//", " swiftlint:disable all"),
        ("a.rb", "#", " frozen_string_literal: true"),
        ("a.py", "#", " -*- coding: latin-1 -*-"),
        ("a.py", "#", " type: ignore"),
        ("a.py", "#", " flake8: noqa"),
        ("a.sh", "#", "SBATCH --time=1"),
        ("a.sql", "--", " +goose Up"),
        ("a.sql", "--", " name: GetUser :one"),
    ] {
        let text = format!("{leader} REVIEW: a\n{leader}{directive}\n");
        check(path, &text, &["|a"]);
    }
}

#[test]
fn prose_that_is_like_a_directive_goes_on() {
    for prose in [
        "type it out",
        "+1 to that",
        "std::vec has one",
        "https://example.com/why",
        "net.rs:40 too",
        "max_size: why?",
        "@ana knows",
    ] {
        let text = format!("// REVIEW: a\n// {prose}\n");
        check("a.c", &text, &[&format!("|a {prose}")]);
    }
    check("a.c", "//REVIEW: a\n//b\n", &["|a b"]);
}

#[test]
fn a_named_marker_takes_only_deeper_lines() {
    check("a.c", "// REVIEW(@n): a\n//   b\n// c\n", &["n|a b"]);
    check(
        "a.c",
        "// REVIEW(@n): a\n    // first comment of a block\n",
        &["n|a"],
    );
    check("a.c", "/*\n * REVIEW(@n): a\n *   b\n * c\n */", &["n|a b"]);
}

#[test]
fn commented_out_code_keeps_its_markers_but_an_example_has_none() {
    check(
        "a.c",
        "// // REVIEW: a\n\n/*\nf();\n// REVIEW: b\n*/",
        &["|a", "|b"],
    );
    check(
        "a.ts",
        "/**\n *   // REVIEW: example\n */\n/// // REVIEW: example\n",
        &[],
    );
}

#[test]
fn replies_join_the_marker_directly_above() {
    check(
        "a.c",
        "f(); // REVIEW: a\n// REVIEW(@b, reply): b\n\n// REVIEW(reply): c\n",
        &["|a+b+c"],
    );
    check(
        "a.c",
        "// REVIEW: a\nf();\n// REVIEW(@b, reply): to nothing\n",
        &["|a", "b|to nothing"],
    );
    check(
        "a.md",
        "<!-- REVIEW: a\n-->\n<!-- REVIEW(@b, reply): b -->\n",
        &["|a+b"],
    );
}

#[test]
fn a_marker_is_about_its_own_line_or_the_nearest_above() {
    let text = "// REVIEW: top\na();\n// REVIEW: 2\n// more\n\
        // REVIEW: 2\nb(); // REVIEW: 6\n// REVIEW: 6\n\
        /* REVIEW: 8 */ c();\n/*\n REVIEW: 8\n*/\n/* REVIEW: 8 */ /* REVIEW: 8 */\n";
    let subjects: Vec<_> = read("a.c", text)
        .iter()
        .map(|marker| marker.subject.map_or(0, |it| it.end().number()))
        .collect();
    assert_eq!(subjects, [0, 2, 2, 6, 6, 8, 8, 8, 8]);
}

#[test]
fn spans_cover_the_head_and_text_of_a_marker_and_its_replies() {
    let marker = &read(
        "a.md",
        "\u{feff}<!-- REVIEW(@a): b\ncd -->\n  <!-- REVIEW(reply): e -->\n",
    )[0];
    let own = Span {
        row: 0,
        col: 5,
        head_end_col: 16,
        end_row: 1,
        end_col: 2,
    };
    let reply = Span {
        row: 2,
        col: 7,
        head_end_col: 21,
        end_row: 2,
        end_col: 23,
    };
    assert_eq!(marker.spans, [own, reply]);
    assert_eq!(
        (
            marker.column,
            marker.end_line.number(),
            marker.last_line.number()
        ),
        (6, 2, 3)
    );
}

#[test]
fn sections_are_the_plain_text_of_headings_of_level_1_and_2() {
    let text = "---\na: b\n---\n# The *big* `plan` #\n### Deep\n\n\
        ---\n[Linked](x) &amp;\nwrapped\n---\n\
        <!--\n# no\n-->\n- <!-- REVIEW:\n# no\n-->\n";
    let found = sections(text.as_bytes(), language("a.md", text));
    let found: Vec<_> = found
        .iter()
        .map(|section| (section.line.number(), section.title.as_str()))
        .collect();
    assert_eq!(found, [(4, "The big plan"), (8, "Linked & wrapped")]);
    assert_eq!(sections(b"# comment\n", language("a.py", "")), []);
}

#[test]
fn ids_outlast_shifts_and_status_but_not_edits() {
    let of = |path, text| ids(path, &read(path, text));
    let twins = of("a.c", "// REVIEW(@a): x\n// REVIEW(@a): x\n");
    assert_ne!(twins[0], twins[1]);
    assert_eq!(
        twins,
        of(
            "a.c",
            "\n\n// REVIEW(@a, resolved): x\nf();\n// REVIEW(@a, bug): x\n"
        )
    );
    for other in [
        of("b.c", "// REVIEW(@a): x"),
        of("a.c", "// REVIEW(@b): x"),
        of("a.c", "// REVIEW(@a): y"),
    ] {
        assert_ne!(twins[0], other[0]);
    }
}

#[test]
fn a_language_is_chosen_by_name_then_shebang_then_filetype() {
    for (path, filetype, text, expected) in [
        (Some("a/B.PY"), Some("lua"), "#!/bin/sh", "python"),
        (
            Some("run"),
            Some("lua"),
            "#!/usr/bin/env -S X=1 python3.11 -u\r\n",
            "python",
        ),
        (Some("run"), Some("lua"), "", "lua"),
        (None, Some("yaml.ansible"), "", "yaml"),
        (None, Some("typescriptreact"), "", "javascript"),
        (Some("x/Dockerfile.dev"), None, "", "dockerfile"),
        (Some("Dockerfile.md"), None, "", "markdown"),
        (Some("CMakeLists.txt"), None, "", "cmake"),
        (Some("tsconfig.build.json"), None, "", "jsonc"),
        (Some(".eslintrc.yml"), None, "", "yaml"),
        (Some("é.rs"), None, "", "rust"),
        (Some(".rs"), None, "", "rust"),
        (Some("notes.xyz"), None, "", "unknown"),
    ] {
        assert_eq!(
            Language::detect(path, filetype, text.as_bytes()).name(),
            expected,
            "{path:?}"
        );
    }
}

#[test]
fn bytes_that_are_not_utf8_move_nothing() {
    let markers = crate::markers::parse(
        b"# \xff\xfe\n`\xff` <!-- REVIEW: a\xff -->\n",
        language("a.md", ""),
    );
    assert_eq!(
        (markers[0].column, markers[0].text.as_str()),
        (10, "a\u{fffd}")
    );
}
