//! The quotations in an answer, and whether they are true to the text that they come from.

use std::sync::LazyLock;

use regex::Regex;

/// A code span, which may hold anything, or a quotation, whose words are captured.
static QUOTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"`[^`]*`|["“]([^"“”]*)["”]"#).unwrap());

pub fn quotations(text: &str) -> Vec<&str> {
    QUOTE
        .captures_iter(text)
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .collect()
}

/// Whether `quote` says what `text` does. Letter case, spacing and punctuation may differ, and
/// `...` or brackets stand for words that were left out.
pub fn is_quoted(quote: &str, text: &str) -> bool {
    static GAP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\.{3,}|…|\[[^\]]*\]").unwrap());
    static MARKS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\p{P}\s`´]+").unwrap());
    let letters = |text: &str| MARKS.replace_all(text, "").to_lowercase();
    let text = letters(text);
    let mut rest = text.as_str();
    for piece in GAP.split(quote).map(letters) {
        match rest.split_once(&piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    // A quote of nothing but gaps and marks has matched nothing.
    rest.len() < text.len()
}

/// A reason with the customers' own words taken out, since they may name anyone.
pub fn without_quotes(reason: &str) -> String {
    QUOTE
        .replace_all(reason, |found: &regex::Captures| {
            found.get(1).map_or(&found[0], |_| "\"…\"").to_owned()
        })
        .into()
}

/// Counts sentences. A full stop inside a quotation or code ends none, unless it closes the
/// quotation and a capital follows.
pub fn sentences(text: &str) -> usize {
    static END: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[.!?]\)? \S|[.!?]" [\p{Lu}`"]"#).unwrap());
    static SHORTENED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(?:e\.g|i\.e|etc|vs)\.|\.\.\.").unwrap());
    let masked = QUOTE.replace_all(text, |found: &regex::Captures| match found.get(1) {
        Some(quote) if quote.as_str().ends_with(['.', '!', '?']) => "\"q.\"",
        Some(_) => "\"q\"",
        None => "`c`",
    });
    END.find_iter(&SHORTENED.replace_all(&masked, "x")).count() + 1
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_quote_may_be_untidy_but_not_untrue() {
        let text = "It didnt export my notes,and then the app  closed 😡";
        for (quote, expected) in [
            ("it didn't export", true),
            ("didn’t export my notes, and then", true),
            ("didnt export ... the app closed.", true),
            ("…export [the] notes […] closed 😡", true),
            ("it did export", false),
            ("the app closed ... didnt export", false),
            ("... [anything]", false),
        ] {
            assert_eq!(super::is_quoted(quote, text), expected, "{quote}");
        }
    }

    #[test]
    fn sentences_are_counted_as_a_reader_would() {
        for (text, expected) in [
            ("Fix export.py in v1.2, e.g. its loop", 1),
            (
                r#"One says "It broke. Why?" and leaves. cart.py is at fault."#,
                2,
            ),
            ("One says “It broke.” `a. B` is at fault!", 2),
            ("One. Two? Three.", 3),
        ] {
            assert_eq!(super::sentences(text), expected, "{text}");
        }
    }
}
