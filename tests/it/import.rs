//! Passing a review on.

use serde_json::{Value, json};

use crate::harness::*;

/// A colleague's copy of the files, with an export of the review in `../review.json`.
fn handed_over(repo: &Sandbox) -> Sandbox {
    repo.write("../review.json", repo.run("summary --format json"));
    repo.commit();
    repo.git("clone -q . ../colleague");
    repo.at("../colleague")
}

fn feedback(repo: &Sandbox) -> [Value; 2] {
    let export = repo.json("summary");
    ["comments", "scores"].map(|key| export[key].clone())
}

#[test]
fn export_then_import_keeps_every_comment_reply_and_score() {
    let texts = [
        "plain",
        "two\nlines",
        "è日本🙂",
        "\"quoted\" \\ `ticks`",
        "-->",
    ];
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let repo = Sandbox::repo(&[]);
        // Repeated and blank lines, so that a quote alone does not say where it is.
        let repeated = ["}\n", "\n", "return nil;\n", "step();\n"];
        let code: String = (0..30).map(|_| repeated[random.usize(..4)]).collect();
        repo.write("a.rs", code);
        for _ in 0..6 {
            let line = random.u32(1..28);
            let lines = format!("a.rs:{line}-{}", line + random.u32(..3));
            let place = ["", "a.rs", &lines, &lines][random.usize(..4)];
            let text = texts[random.usize(..texts.len())];
            let id = repo.run(&format!("annotate {place} -m '{text}' --severity major"));
            if random.bool() {
                repo.run(&format!("reply {id} -m '{text}' --addressed --author bo"));
            }
            if random.bool() {
                repo.run(&format!("resolve {id}"));
            }
            repo.run(&format!("score {lines} {}", random.u8(1..=5)));
        }
        let colleague = handed_over(&repo);
        colleague.run("import ../review.json");
        assert_eq!(feedback(&colleague), feedback(&repo), "seed {seed}");
        assert_eq!(
            colleague.run("import ../review.json"),
            "Imported 0 annotations, 0 replies and 0 scores."
        );
    }
}

#[test]
fn a_later_export_reopens_and_raises_a_comment_and_an_earlier_one_does_not() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(3))]);
    let id = repo.run("annotate a.rs:1 -m note --severity minor");
    repo.run(&format!("resolve {id}"));
    let colleague = handed_over(&repo);
    colleague.run("import ../review.json");

    repo.run(&format!("reopen {id}"));
    repo.run(&format!("edit {id} --severity major"));
    repo.write("../review.json", repo.run("summary --format json"));
    let said = colleague.run("import ../review.json");
    assert!(said.contains("Reopened 1 annotation."), "{said}");
    assert_eq!(colleague.listed("status severity"), ["open Major"]);
    assert_eq!(colleague.output("check").status.code(), Some(1));

    colleague.run(&format!("resolve {id}"));
    colleague.run("import ../review.json");
    assert_eq!(colleague.listed("status"), ["resolved"]);
}

#[test]
fn comments_find_their_code_again_by_its_quote() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.rs", numbered(20));
    for line in [3, 10, 17] {
        repo.run(&format!("annotate a.rs:{line} -m {line}"));
    }
    repo.replace("a.rs", "input_10", "input_10, more");
    repo.replace("a.rs", "let value_17 = compute_17(input_17);\n", "");
    let colleague = handed_over(&repo);
    colleague.write("a.rs", format!("one\ntwo\n{}", colleague.read("a.rs")));
    colleague.run("import ../review.json");
    assert_eq!(
        colleague.listed("text code"),
        ["3 unchanged", "10 edited", "17 deleted"]
    );
    assert_eq!(colleague.listed("line")[..2], ["5", "12"]);
}

#[test]
fn a_bad_entry_is_named_and_nothing_is_imported() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.rs", numbered(3));
    repo.run("annotate a.rs:1 -m good");
    repo.run("annotate a.rs:2 -m bad");
    repo.run("score a.rs:1 3");
    let (export, colleague) = (repo.json("summary"), handed_over(&repo));
    for (pointer, value, reason) in [
        ("/comments/1/category", json!("Typo"), "comments[1]"),
        (
            "/comments/1/path",
            json!("../outside"),
            "outside the workspace",
        ),
        ("/comments/1/text", json!(""), "the comment is empty"),
        (
            "/comments/1/id",
            export["comments"][0]["id"].clone(),
            "also that of comments[0]",
        ),
        ("/scores/0/score", json!(9), "scores[0]"),
        ("/version", json!(99), "version 99"),
        ("", json!([]), "not an export"),
    ] {
        let mut broken = export.clone();
        *broken.pointer_mut(pointer).unwrap() = value;
        colleague.write("../review.json", broken.to_string());
        colleague.refuses("import ../review.json", reason);
    }
    colleague.refuses("import /dev/zero", "over the limit of 64 MiB");
    assert!(!colleague.store().exists());

    colleague.write(
        "../review.json",
        format!("\u{feff}{export:#}").replace('\n', "\r\n"),
    );
    assert_eq!(
        colleague.run("import ../review.json"),
        "Imported 2 annotations, 0 replies and 1 score."
    );
}

#[test]
fn any_rfc_3339_time_is_taken_and_kept_in_utc() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(3))]);
    let id = repo.run("annotate a.rs:1 -m note");
    repo.run(&format!("reply {id} -m answer"));
    repo.run("score a.rs:2 4");
    let mut export = repo.json("summary");
    let places = [
        "/comments/0/created_at",
        "/comments/0/replies/0/created_at",
        "/scores/0/created_at",
    ];
    for (given, kept) in [
        ("2024-03-01T01:30:00+02:00", "2024-02-29T23:30:00Z"),
        ("2024-03-01t01:30:00.25-05:30", "2024-03-01T07:00:00.25Z"),
        ("2024-03-01 01:30:00z", "2024-03-01T01:30:00Z"),
        ("2024-03-01T01:30:00-00:00", "2024-03-01T01:30:00Z"),
        ("2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z"),
        (
            "1969-07-20T20:17:00.1234567891Z",
            "1969-07-20T20:17:00.123456789Z",
        ),
    ] {
        for place in places {
            *export.pointer_mut(place).unwrap() = json!(given);
        }
        let colleague = Sandbox::repo(&[("a.rs", &numbered(3))]);
        colleague.write("../review.json", export.to_string());
        colleague.run("import ../review.json");
        colleague.run("import ../review.json");
        let imported = colleague.json("summary");
        for place in places {
            assert_eq!(imported.pointer(place).unwrap(), kept, "{place}");
        }
        assert_eq!(
            pick(&imported["comments"][0]["replies"], "text"),
            ["answer"]
        );
    }
    for place in places {
        let mut export = export.clone();
        *export.pointer_mut(place).unwrap() = json!("2024-03-01T01:30:00");
        repo.write("../review.json", export.to_string());
        repo.refuses("import ../review.json", "not an RFC 3339 time");
    }
}
