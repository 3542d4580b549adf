//! Annotations, scores and the export.

use expect_test::expect;
use pulldown_cmark::{Event, Parser, Tag};
use serde_json::json;

use crate::harness::*;
use crate::harness::{pick, project_file};

fn changed() -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", "gone();\n")]);
    repo.write("a.rs", numbered(9));
    repo
}

#[test]
fn the_demo_has_an_alert_a_move_and_a_flagged_claim() {
    let repo = Sandbox::demo();
    let status = repo.program(project_file("demo/stray")).status();
    assert!(status.unwrap().success());
    assert_eq!(
        pick(&repo.json("brief")["alerts"], "kind"),
        ["test-skipped"]
    );
    assert_eq!(
        pick(&repo.json("diff --since round")["mechanical"], "kind"),
        ["move"]
    );
    let flagged = "notes/export/csv_writer.py unchanged".to_owned();
    assert!(repo.listed("path flag").contains(&flagged));
}

#[test]
fn the_demo_review_gives_its_figures() {
    let repo = Sandbox::demo();
    let export = repo.json("summary");
    let totals = json!({
        "total_annotations": 12, "total_scores": 34, "files_reviewed": 8, "files_total": 20,
        "files_with_feedback": 14, "average_score": 2.8,
    });
    assert_eq!(export["session"], "export");
    assert_eq!(export["summary"], totals);
    let categories = json!({
        "Bug": 3, "Style": 1, "Performance": 2, "Security": 0, "Suggestion": 4, "Question": 1,
        "Nitpick": 1,
    });
    assert_eq!(export["categories"], categories);
    assert_eq!(
        export["severities"],
        json!({ "Critical": 2, "Major": 3, "Minor": 5, "Info": 2 })
    );
    assert_eq!(
        export["score_distribution"],
        json!({ "1": 8, "2": 6, "3": 8, "4": 10, "5": 2 })
    );
    let first_file = json!({
        "path": "notes/export/upload.py", "annotations": 3, "scores": 5, "average_score": 2.2,
    });
    assert_eq!(export["files"][0], first_file);
    let timestamp = export["timestamp"].as_str().unwrap();
    assert!(
        timestamp.parse::<jiff::Timestamp>().is_ok()
            && timestamp.len() == "2026-01-02T03:04:05Z".len()
    );
    let text = repo.run("summary");
    expect![[r#"
        12 annotations · 34 scores · 8/20 files reviewed
        +134 -0 · 104 lines unread

        Categories
          Bug          ■■■■■■■■■■■■■■■       3
          Style        ■■■■■                 1
          Performance  ■■■■■■■■■■            2
          Security                           0
          Suggestion   ■■■■■■■■■■■■■■■■■■■■  4
          Question     ■■■■■                 1
          Nitpick      ■■■■■                 1

        Severities
          Critical     ■■■■■■■■              2
          Major        ■■■■■■■■■■■■          3
          Minor        ■■■■■■■■■■■■■■■■■■■■  5
          Info         ■■■■■■■■              2

        Scores
          1            ■■■■■■■■■■■■■■■■      8   24%
          2            ■■■■■■■■■■■■          6   18%
          3            ■■■■■■■■■■■■■■■■      8   24%
          4            ■■■■■■■■■■■■■■■■■■■■  10  29%
          5            ■■■■                  2   6%
          Average      2.8

        Round  Raised  Resolved  Reopened  Critical  Major  Minor  Info  Scores  Average  Verdict
        1      12      0         0         2         3      5      2     34      2.8      revise
        2      0       0         0         0         0      0      0     0       -        under way

        File                             Comments  Scores  Average  Reviewed
        notes/export/upload.py           3         5       2.2
        notes/export/markdown_writer.py  2         2       2.0
        notes/export/job.py              1         7       2.9"#]]
    .assert_eq(&text.lines().skip(1).take(34).collect::<Vec<_>>().join("\n"));
}

#[test]
fn an_annotation_is_on_lines_a_file_the_review_or_the_base() {
    let repo = changed();
    repo.run("annotate a.rs:2-3 -m lines --category BUG --severity Critical");
    repo.at("sub").run("annotate ../a.rs -m file");
    repo.run("annotate -m '-- review'");
    repo.run("annotate a.rs:1 --old -m deleted");
    let keys = "text path line end_line side code category severity author round quote";
    expect![[r#"
        [
            "-- review null null null null null Suggestion Minor ada 1 null",
            "file a.rs null null null null Suggestion Minor ada 1 null",
            "deleted a.rs 1 1 old unchanged Suggestion Minor ada 1 gone();",
            "lines a.rs 2 3 new unchanged Bug Critical ada 1 let value_2 = compute_2(input_2);\nlet value_3 = compute_3(input_3);",
        ]
    "#]]
    .assert_debug_eq(&repo.listed(keys));
}

#[test]
fn bad_input_is_refused_by_name() {
    let repo = changed();
    let id = repo.run("annotate a.rs:1 -m note");
    for (args, reason) in [
        (
            "annotate a.rs:10 -m x",
            "line 10 is past the end of a.rs, which has 9 lines",
        ),
        (
            "annotate a.rs:2 --old -m x",
            "past the end of a.rs in the base",
        ),
        ("annotate a.rs:0 -m x", "lines start at 1"),
        ("annotate a.rs:3-2 -m x", "ends before it starts"),
        ("annotate a.rs:x -m x", "\"x\" is not a line number"),
        ("annotate b.rs:1 -m x", "b.rs does not exist"),
        ("annotate b.rs -m x", "b.rs does not exist"),
        ("annotate ../a.rs:1 -m x", "outside the workspace"),
        ("annotate a.rs:1 -m ' '", "the comment is empty"),
        (
            &format!("annotate a.rs:1 -m {}", "x".repeat(70_000)),
            "over the limit of 64 KiB",
        ),
        (
            "annotate a.rs:1 -m x --category typo",
            "invalid value 'typo'",
        ),
        ("score a.rs:1 9", "a score is 1 to 5, not 9"),
        ("score a.rs:1 -1", "a score is 1 to 5"),
        ("score a.rs 3", "a score needs lines"),
        ("resolve nonsense", "no comment has the id \"nonsense\""),
        (&format!("edit {id}"), "nothing to change"),
    ] {
        repo.refuses(args, reason);
    }
    assert_eq!(repo.listed("text"), ["note"]);
}

#[test]
fn an_annotation_can_be_answered_edited_resolved_deleted_and_restored() {
    let repo = changed();
    let id = repo.run("annotate a.rs:1 -m note");
    repo.run(&format!("edit {id} --category Nit"));
    assert_eq!(repo.listed("category"), ["Nitpick"]);
    repo.run(&format!("edit {id} -m 'two\r\nlines' --category question"));
    repo.run(&format!("reply {id} -m done --addressed --author bo"));
    assert_eq!(
        repo.listed("text category status"),
        ["two\nlines Question addressed"]
    );
    repo.run(&format!("resolve {id}"));
    repo.run(&format!("reply {id} -m late --addressed"));
    repo.run(&format!("delete {id}"));
    assert_eq!(repo.listed("id"), [""; 0]);
    assert_eq!(repo.run("restore"), id);
    assert_eq!(repo.listed("status"), ["resolved"]);
    assert_eq!(
        pick(&repo.json("list")[0]["replies"], "author text"),
        ["bo done", "ada late"]
    );
    repo.refuses("restore", "no such deletion");
}

#[test]
fn scoring_again_replaces_and_zero_clears() {
    let repo = changed();
    repo.write("b.py", "x = 1\n# REVIEW(score=4): good\n");
    let scores = || pick(&repo.json("summary")["scores"], "path line end_line score");
    for args in ["a.rs:2 1", "a.rs:2 5", "a.rs:4-6 2", "a.rs:5 3"] {
        repo.run(&format!("score {args}"));
    }
    assert_eq!(
        scores(),
        ["a.rs 2 2 5", "a.rs 4 6 2", "a.rs 5 5 3", "b.py 1 1 4"]
    );
    repo.write("a.rs", format!("moved down\n{}", numbered(9)));
    repo.run("score a.rs:3 1");
    repo.run("score a.rs:6 0");
    assert_eq!(scores(), ["a.rs 3 3 1", "b.py 1 1 4"]);
}

#[test]
fn the_prompt_has_all_that_an_agent_needs() {
    let repo = changed();
    repo.write("b.py", "x = 1\n# REVIEW(@bo): untagged\n");
    let minor = repo.run("annotate -m 'Add tests'");
    let critical = repo.run("annotate a.rs:2-3 -m 'Overflows' --category bug --severity critical");
    repo.run(&format!("reply {critical} -m 'Does it?' --author cy"));
    repo.run(&format!(
        "resolve {}",
        repo.run("annotate a.rs:1 -m settled")
    ));
    repo.run("score a.rs:9 2");
    repo.run("submit --verdict revise -m 'Nearly there.'");
    let base = repo.git("rev-parse --short=7 HEAD");
    let varying = [
        (&*minor, "MINOR"),
        (&critical, "CRITICAL"),
        (&base, "BASE"),
        (BINARY, "BINARY"),
        (repo.root.to_str().unwrap(), "ROOT"),
    ];
    let mut prompt = repo.run("summary --format prompt");
    for (from, to) in varying {
        prompt = prompt.replace(from, to);
    }
    expect![[r#"
        # Review of `main`

        Verdict on round 1: **revise**. Address the comments, then ask for another review.

        > Nearly there.

        - Base: `BASE`
        - 4 annotations · 1 score · 0/2 files reviewed · 3 unresolved
        - Severities: Critical 1, Minor 2
        - Categories: Bug 1, Suggestion 2
        - Average score: 2.0

        ## Unresolved comments

        Most severe first. Lines are as the files are now.

        ### 1. `a.rs:2-3`

        id `CRITICAL` · Bug · Critical · annotation by `ada`

        > Overflows

        Reply by `cy`:

        > Does it?

        The code:

        ```
        let value_2 = compute_2(input_2);
        let value_3 = compute_3(input_3);
        ```

        ### 2. The whole review

        id `MINOR` · Suggestion · Minor · annotation by `ada`

        > Add tests

        ### 3. `b.py:2`

        id `5776e27aec` · marker by `bo`

        > untagged

        The line it is about:

        ```
        x = 1
        ```

        ## Scores

        From 1 (bad) to 5 (great), lowest first.

        - 2/5 `a.rs:9`: `let value_9 = compute_9(input_9);`

        ## How to answer

        Answer every comment. Mark it addressed only once the change is made: the reviewer sees the diff beside your reply. If you disagree or have a question, reply without marking it. Use whichever you have:

        - The `reply` tool of the `review-summary` MCP server, with `id`, `text` and `addressed: true`.
        - The command `BINARY reply -C ROOT --author YOUR_NAME ID -m 'What you did' --addressed`
        - For a marker, add `addressed` in its parentheses: `REVIEW(…, addressed): …`.

        If the fix is not in the function or section that the comment is in, say where it is: give the tool `changed`, or the command `--changed PATH:LINE`, once for each place. Otherwise the reviewer is told that nothing changed.

        After your last edit, run the tests with `BINARY run -C ROOT -- COMMAND`, with no pipe. The reviewer sees whether they passed on the final text.

        Do not delete markers or mark anything resolved: that is for the reviewer."#]].assert_eq(&prompt);
}

#[test]
fn backticks_cannot_break_the_prompt() {
    let repo = changed();
    repo.write("`a`.md", "````\n# code\n```\n");
    let id = repo.run("annotate '`a`.md:1-3' -m '```\n# comment' --author '`'");
    repo.run(&format!("reply {id} -m '<!--\n\n~~~\r# reply'"));
    repo.run("score '`a`.md:1' 1");
    let prompt = repo.run("summary --format prompt");
    let (mut depth, mut headings) = (0, Vec::new());
    for (event, range) in Parser::new(&prompt).into_offset_iter() {
        if depth == 0 && matches!(event, Event::Start(Tag::Heading { .. })) {
            headings.push(prompt[range].trim());
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    assert_eq!(
        headings[1..],
        [
            "## Unresolved comments",
            "### 1. `` `a`.md:1-3 ``",
            "## Scores",
            "## How to answer"
        ]
    );
}
