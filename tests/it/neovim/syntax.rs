//! Syntax colours for text that is in no window.

use serde_json::{Value, json};

use crate::harness::*;

#[track_caller]
fn check(arguments: Value, chunks: &[&str]) {
    let neovim = Neovim::start(&Sandbox::folder(), "");
    assert_eq!(
        neovim.script("syntax_chunks", arguments),
        json!({ "chunks": chunks, "filetype_events": 0, "new_buffers": 0 })
    );
}

#[test]
fn a_language_with_a_parser_is_coloured_by_it_over_the_backdrop() {
    let backdrop = json!({ "line": "Line", "word": "Word", "words": [[8, 10]] });
    check(
        json!(["a.lua", ["return 'é b'"], 1, backdrop]),
        &[
            "return=Line+@keyword.return.lua",
            " =Line",
            "'=Line+@string.lua",
            "é=Line+@string.lua+Word",
            " b'=Line+@string.lua",
        ],
    );
}

#[test]
fn one_without_is_coloured_by_its_syntax_file_which_sees_the_lines_above() {
    check(
        json!(["a.py", ["'''", "if x", "'''"], 2, {}]),
        &["if x=pythonString"],
    );
}

#[test]
fn a_string_that_began_hundreds_of_lines_above_does_not_turn_code_into_prose() {
    let mut lines = vec!["    '''"];
    lines.extend(["    prose"; 500]);
    lines.extend(["    '''", "return"]);
    check(json!(["a.py", lines, 503, {}]), &["return=pythonStatement"]);
}

#[test]
fn an_unknown_language_stays_plain() {
    check(json!(["a.unknown", ["if x"], 1, {}]), &["if x="]);
}
