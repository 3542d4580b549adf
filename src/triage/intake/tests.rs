use serde_json::json;

use super::record::MAX_RECORD;
use super::*;
use crate::frontend::errors::{Frontend, explain};

const CLEAN: &str = "ann: Export fails, twice\nbob: Search is slow";

/// The items as `source: text` lines, or the error.
fn outcome(name: &str, input: &[u8], hints: &Hints) -> String {
    let line = |item: &Item| {
        format!(
            "{}: {}",
            item.source.as_deref().unwrap_or("-"),
            item.text.replace('\n', "⏎")
        )
    };
    match read(name, input, hints) {
        Ok(feedback) => feedback
            .items
            .iter()
            .map(line)
            .collect::<Vec<_>>()
            .join("\n"),
        Err(error) => explain(&error, Frontend::CommandLine),
    }
}

#[track_caller]
fn check(name: &str, input: impl AsRef<[u8]>, expected: &str) {
    assert_eq!(outcome(name, input.as_ref(), &Hints::default()), expected);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for input in [
        "user,text\nann,\"Export fails, twice\"\nbob,Search is slow\n",
        "\u{feff}User,TEXT\r\nann,\"Export fails, twice\"\r\nbob,Search is slow",
        "user,text\rann,\"Export fails, twice\"\rbob,Search is slow\r",
        "sep=;\nuser;text\nann;Export fails, twice\nbob;Search is slow\n",
        "user\ttext\nann\tExport fails, twice\nbob\tSearch is slow\n",
        "Feedback\nExported on Monday, by support\n\n\
         user,text\nann,\"Export fails, twice\"\nbob,Search is slow\n",
        "Feedback;;\n;;\n User ; Text ;\nann;Export fails, twice;\n;;\n\n\
         bob; Search is slow ;\ncy;;\n",
        "user,text\nann,\"Export fails, twice\"\nuser,text\nbob,Search is slow\n",
    ] {
        check("feedback.csv", input, CLEAN);
        check("stdin", input, CLEAN);
    }
}

#[test]
fn json_reads_the_same_in_every_shape() {
    let (ann, bob) = (
        r#"{"user":"ann","text":"Export fails, twice"}"#,
        r#"{"text":"Search is slow","User":"bob"}"#,
    );
    for input in [
        format!("[{ann},{bob}]"),
        format!("\u{feff}{ann}\r\n\r\n{bob}"),
        format!(r#"{{"tags":["x"],"description":"March","reviews":[{ann},{bob}]}}"#),
    ] {
        check("feedback.json", &input, CLEAN);
        check("stdin", &input, CLEAN);
    }
    check("a.json", r#"["Export fails"]"#, "-: Export fails");
    check(
        "a.json",
        r#"{"body":"Export fails","user":{"id":7},"tags":["x"]}"#,
        "7: Export fails",
    );
}

#[test]
fn the_text_column_is_found_by_name_or_by_its_words() {
    check(
        "a.csv",
        "review,remarks\n5,The export fails on long notes\n",
        "-: The export fails on long notes",
    );
    check(
        "a.csv",
        "id,type,details\n1,feedback,The export fails\n",
        "-: The export fails",
    );
    check(
        "a.csv",
        "Feedback\n\ntext\nThe export fails\n",
        "-: The export fails",
    );
    check(
        "a.csv",
        "Name,What should we fix first?\nann,The export\n",
        "ann: The export",
    );
    check(
        "a.csv",
        "feedback\nExport fails, twice\n\"Two\nlines\"\n",
        "-: Export fails, twice\n-: Two⏎lines",
    );
}

#[test]
fn the_usual_exports_are_read_without_flags() {
    let play_console = "\
        Package Name,App Version Code,Reviewer Language,Device,Review Submit Date and Time,\
        Star Rating,Review Title,Review Text,Developer Reply Date and Time,Developer Reply Text\n\
        org.notes,7,en,a5,2026-03-01T10:00:00Z,5,,,,\n\
        org.notes,7,en,a5,2026-03-01T11:00:00Z,1,Crashes on export,Please fix this,2026-03-02,\
        We are very sorry to hear that and would like you to write to our support team about it\n";
    let app_store = "Date,Rating,Title,Review,Nickname,Developer Response\n\
        2026-03-01,1,Crashes on export,Please fix this,ann,We are sorry and will look at it soon\n";
    let app_store_connect = r#"{"data": [{"type": "customerReviews", "id": "7", "attributes": {
        "rating": 1, "title": "Crashes on export", "body": "Please fix this",
        "reviewerNickname": "ann"}}], "links": {"self": "x"}}"#;
    let app_store_feed = r#"{"feed": {"title": {"label": "Reviews"}, "link": [{"a": 1}], "entry": [{
        "author": {"name": {"label": "ann"}}, "im:rating": {"label": "1"},
        "title": {"label": "Crashes on export"}, "content": {"label": "Please fix this"}}]}}"#;
    let play_api = r#"{"reviews": [{"reviewId": "7", "authorName": "A Google user", "comments": [
        {"userComment": {"text": "Crashes on export\nPlease fix this", "starRating": 1}},
        {"developerComment": {"text": "We are very sorry to hear that, and will look"}}]}]}"#;
    let gh = r###"[{"number": 7, "author": {"id": "MDQ6", "login": "ann"}, "comments": [],
        "title": "Crashes on export", "body":
        "<!-- Thanks! -->\n### Checklist\n\n- [x] I searched\n\n### Steps\n\nPlease fix this"}]"###;
    let github_pages = r#"[{"number": 8, "title": "Bump", "body": null,
          "pull_request": {"url": "x"}}]
        [{"number": 7, "user": {"login": "ann", "id": 1}, "comments": 2,
          "title": "Crashes on export", "body": "Please fix this"}]"#;
    for (input, source, stars) in [
        (play_console, None, Some(1)),
        (app_store, Some("ann"), Some(1)),
        (app_store_connect, Some("ann"), Some(1)),
        (app_store_feed, Some("ann"), Some(1)),
        (play_api, None, Some(1)),
        (gh, Some("ann"), None),
        (github_pages, Some("ann"), None),
    ] {
        let expected = Item {
            id: ItemId(1),
            text: "Crashes on export\nPlease fix this".into(),
            source: source.map(String::from),
            stars,
        };
        let feedback = read("stdin", input.as_bytes(), &Hints::default()).unwrap();
        assert_eq!(feedback.items, [expected], "{input}");
    }
}

#[test]
fn reviews_are_found_on_every_page_and_beside_longer_lists() {
    let long = "x".repeat(400);
    let connect = |name: &str, text: &str| {
        let review = json!({ "attributes": { "body": text, "reviewerNickname": name } });
        json!({ "data": [review], "included": [{ "attributes": { "responseBody": long } }] })
    };
    let entry = |name: &str, text: &str| {
        json!({
            "author": { "name": { "label": name } }, "content": { "label": text },
            "im:rating": { "label": "1" },
        })
    };
    let feed = |entry| json!({ "feed": { "entry": entry, "link": [{ "href": long }] } });
    let viewed = |name: &str, text: &str| {
        let comments = json!([{ "author": { "login": "cy" }, "body": long }]);
        json!({ "author": { "login": name }, "body": text, "comments": comments })
    };
    let (ann, bob) = ("Export fails, twice", "Search is slow");
    for input in [
        format!("{}{}", connect("ann", ann), connect("bob", bob)),
        format!("[{},{}]", connect("ann", ann), connect("bob", bob)),
        feed(json!([entry("ann", ann), entry("bob", bob)])).to_string(),
        format!("{}{}", feed(entry("ann", ann)), feed(entry("bob", bob))),
        format!("{}\n{}", viewed("ann", ann), viewed("bob", bob)),
    ] {
        check("a.json", input, CLEAN);
    }
    let one_issue = viewed("ann", ann).to_string();
    check("a.json", one_issue, "ann: Export fails, twice");
}

#[test]
fn an_issue_with_a_long_log_is_cut_and_says_so() {
    let issues = json!([{ "number": 1, "title": "Sync fails", "body": "é".repeat(MAX_ITEM) }]);
    let feedback = read("a.json", issues.to_string().as_bytes(), &Hints::default()).unwrap();
    let text = &feedback.items[0].text;
    assert!(text.starts_with("Sync fails\né"));
    assert!(text.ends_with("é\n[the rest is left out]"));
}

#[test]
fn stars_outlast_a_missing_rating_but_not_another_scale() {
    for (other, expected) in [("n/a", Some(4)), ("9", None)] {
        let input = format!("rating,text\n4,Export fails\n{other},Search is slow");
        let feedback = read("a.csv", input.as_bytes(), &Hints::default()).unwrap();
        assert_eq!(feedback.items[0].stars, expected, "{other}");
    }
}

#[test]
fn people_without_a_name_are_each_their_own_source() {
    let input = "author,text\nA\u{a0}Google user,a\nA\u{a0}Google user,b\n\
                 Ein Google-Nutzer,c\nann,d\nAnn,e";
    let feedback = read("a.csv", input.as_bytes(), &Hints::default()).unwrap();
    assert_eq!(feedback.mentions((1..=5).map(ItemId)), 4);
}

#[test]
fn any_space_may_follow_a_bullet() {
    let input = "Heard today:\n-\u{a0}Export fails\n  twice\n•\u{202f}Search is slow";
    check("a.txt", input, "-: Export fails⏎  twice\n-: Search is slow");
}

#[test]
fn named_columns_win_in_any_letter_case() {
    let input = b"user,text,Team Name,Note\nann,Export fails,red,Call back\n";
    let check = |text: &str, source: &str, expected: &str| {
        let hints = Hints {
            text_column: Some(text.into()),
            source_column: Some(source.into()),
            encoding: None,
        };
        assert_eq!(outcome("a.csv", input, &hints), expected);
    };
    check("NOTE", "team_name", "red: Call back");
    check("text", "", "-: Export fails");
    check(
        "body",
        "",
        r#"there is no column "body"; the columns are user, text, Team Name, Note"#,
    );
}

#[test]
fn plain_text_is_cut_as_it_is_laid_out() {
    check(
        "a.txt",
        "Export fails, twice\n[Bug] search is slow\n",
        "-: Export fails, twice\n-: [Bug] search is slow",
    );
    check(
        "a.txt",
        "One.\nTwo.\nThree.\n\nFour.\nFive.",
        "-: One.\n-: Two.\n-: Three.\n-: Four.\n-: Five.",
    );
    check(
        "a.txt",
        "Export fails.\nEvery time.\n\nSearch is slow.",
        "-: Export fails.⏎Every time.\n-: Search is slow.",
    );
    check(
        "a.txt",
        "The export fails when\nthe note is long.\n",
        "-: The export fails when⏎the note is long.",
    );
    check(
        "a.md",
        "# March\n\n- Export\n  fails\n- Search is slow\n",
        "-: Export⏎  fails\n-: Search is slow",
    );
}

#[test]
fn other_encodings_are_read_when_marked_or_named_and_refused_otherwise() {
    let utf16: Vec<u8> = "\u{feff}Café"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let advice = "is not UTF-8 text; name its encoding, as in --encoding windows-1252 or utf-16le";
    check("a.txt", &utf16, "-: Café");
    check(
        "a.txt",
        &utf16[2..],
        &format!("line 1 has a NUL, so it {advice}"),
    );
    check("a.txt", b"Tea\nCaf\xe9", &format!("line 2 {advice}"));
    assert_eq!(
        outcome(
            "a.txt",
            b"Caf\xe9",
            &Hints {
                encoding: Some("latin1".into()),
                ..Hints::default()
            }
        ),
        "-: Café"
    );
}

#[test]
fn broken_input_is_refused_with_its_cause() {
    check("a.csv", " \n", "it is empty");
    check("a.csv", "user,text\n", "it has no records");
    check(
        "a.csv",
        "user,text\nAnn Lee,\n",
        r#"no record has any text in the column "text""#,
    );
    check(
        "a.csv",
        "user,text\nann,\"Export fails\nbob,Slow\n",
        "a quote that opens on line 2 is never closed",
    );
    let unquoted = "line 2 has 3 cells but the header has 2; put quotes around text that holds ','";
    check("a.csv", "user,text\nann,Export fails, twice\n", unquoted);
    let headless =
        "no header row names its columns; add one, or save it as .txt with one item a line";
    check(
        "a.csv",
        "1,The export fails on long notes\n2,Search is slow\n",
        headless,
    );
    check(
        "a.csv",
        "ann,The export fails on long notes\nbob,Search is slow\ncy,Sync fails\n",
        headless,
    );
    check(
        "a.jsonl",
        "{\"text\":\"a\"}\n{\"text\":",
        "it is not valid JSON: EOF while parsing a value at line 2 column 8",
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let endless = read("a.txt", std::io::repeat(b'a'), &Hints::default());
    assert_eq!(
        endless.unwrap_err().to_string(),
        "it is larger than the limit of 64 MiB"
    );
    check(
        "a.txt",
        "a\n".repeat(MAX_ITEMS + 1),
        "it has more than the limit of 200000 records",
    );
    check(
        "a.txt",
        "a".repeat(MAX_ITEM + 1),
        "record 1 is longer than the limit of 64 KiB",
    );
    check(
        "a.csv",
        format!("text{}", ",a".repeat(1000)),
        "it has more than the limit of 1000 columns",
    );
    check(
        "a.json",
        format!("{{{:?}:1}}", "a".repeat(1001)),
        "a column's name is longer than the limit of 1000 bytes",
    );
    check(
        "a.csv",
        ",".repeat(MAX_RECORD + 1),
        "line 1 is longer than the limit of 1 MiB",
    );
}
