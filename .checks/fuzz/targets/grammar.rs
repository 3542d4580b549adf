//! Every edit, on any text. The input is a language, a row, the words to write, a NUL, and the
//! text.
#![no_main]

#[expect(dead_code, reason = "the other target checks the other laws")]
#[path = "../../../src/markers/tests/laws.rs"]
mod laws;

use bstr::ByteSlice;
use review_summary::{markers, model};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, row, rest @ ..] = data else {
        return;
    };
    let languages = markers::Language::all();
    let language = &languages[usize::from(*choice) % languages.len()];
    let (words, text) = rest.split_once_str("\0").unwrap_or((b"", rest));
    let words = words.to_str_lossy();
    let draft = markers::Draft {
        author: format!("a{words}"),
        text: words.to_string(),
        category: None,
        severity: None,
        commentstring: None,
    };

    laws::positions_lie_in_the_text(text, language);
    laws::a_new_marker_reads_back(
        text,
        language,
        model::Line::from_row(usize::from(*row % 8)),
        &draft,
    );
    laws::any_words_can_be_written(language, &draft);
    laws::an_edit_changes_nothing_else(text, language, &words);
});
