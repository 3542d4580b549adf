//! Rounds, their evidence, the gate and `wait`.

use std::process::Stdio;

use expect_test::expect;

use crate::harness::*;

fn changed() -> Sandbox {
    let repo = Sandbox::repo(&[]);
    repo.write("a.rs", numbered(20));
    repo
}

#[test]
fn an_id_from_round_one_is_the_same_comment_in_round_three() {
    let repo = changed();
    let id = repo.run("annotate a.rs:10 -m note");
    repo.run("submit --verdict revise");
    repo.write("a.rs", format!("a\nb\nc\n{}", repo.read("a.rs")));
    repo.run("submit --verdict revise");
    repo.write("a.rs", format!("d\ne\n{}", repo.read("a.rs")));
    repo.replace(
        "a.rs",
        "compute_10(input_10)",
        "compute_10(input_10, limit)",
    );
    repo.run(&format!("reply {id} -m done --addressed --author bo"));
    expect![[r#"
        ID  a.rs:15  @ada  Suggestion  Minor  addressed, code edited

        note

          ↳ @bo
            done

        a.rs · 1 other hunk in this file
           13   let value_8 = compute_8(input_8);
           14   let value_9 = compute_9(input_9);
        ▌     - let value_10 = compute_10(input_10);
        ▌  15 + let value_10 = compute_10(input_10, limit);
           16   let value_11 = compute_11(input_11);
           17   let value_12 = compute_12(input_12);"#]]
    .assert_eq(&repo.run(&format!("show {id}")).replace(&id, "ID"));
    let shown = vec![repo.json(&format!("show {id}"))].into();
    expect![[r#"
        [
            "15 edited 1 null let value_10 = compute_10(input_10); let value_10 = compute_10(input_10, limit); -let value_10 = compute_10(input_10);\n+let value_10 = compute_10(input_10, limit);",
        ]
    "#]].assert_debug_eq(&pick(&shown, "line code round flag quote now diff"));
}

#[test]
fn a_claim_on_unchanged_code_is_flagged() {
    let repo = changed();
    repo.write(
        "b.py",
        "x = 1\n# REVIEW(@ada): false\ny = compute(2)\n# REVIEW(@ada): true\n",
    );
    repo.run("annotate a.rs:1 -m note");
    repo.run("submit --verdict revise");
    for id in repo.listed("id") {
        repo.run(&format!("reply {id} -m done --addressed"));
    }
    repo.replace("b.py", "compute(2)", "compute(3)");
    let expected = ["note unchanged", "false unchanged", "true null"];
    assert_eq!(repo.listed("text flag"), expected);
    assert!(
        repo.run("list")
            .contains("(addressed, code unchanged) note")
    );
    repo.run("submit --verdict revise");
    assert_eq!(repo.listed("text flag"), expected);
}

#[test]
fn a_claim_after_a_reopen_is_judged_against_the_code_that_was_turned_down() {
    let line = "let value_10 = compute_10(input_10);\n";
    for bad_fix in ["let value_10 = compute_10(input_10, wrong);\n", ""] {
        let repo = changed();
        let id = repo.run("annotate a.rs:10 -m note");
        let claim = || {
            repo.run(&format!("reply {id} -m done --addressed"));
            assert_eq!(
                repo.json(&format!("show {id}"))["flag"],
                repo.json("list")[0]["flag"]
            );
            repo.listed("flag")
        };
        repo.run("submit --verdict revise");
        repo.replace("a.rs", line, bad_fix);
        assert_eq!(claim(), ["null"]);
        repo.run(&format!("reopen {id}"));
        repo.run("submit --verdict revise");
        assert_eq!(claim(), ["unchanged"]);
        repo.write("a.rs", numbered(20).replace("input_10", "input_10, right"));
        assert_eq!(
            repo.listed("flag code quote"),
            [format!("null edited {}", line.trim())]
        );
    }
}

#[test]
fn a_marker_first_seen_addressed_has_nothing_to_be_judged_against_until_it_is_reopened() {
    let repo = changed();
    repo.write("b.py", "y = compute(3)\n# REVIEW(@ada): use 3\n");
    let id = &repo.listed("id")[0];
    repo.run(&format!("reply {id} -m done --addressed"));
    for _ in 0..2 {
        repo.run("submit --verdict revise");
        assert_eq!(repo.listed("flag"), ["null"]);
    }
    repo.run(&format!("reopen {id}"));
    repo.run(&format!("reply {id} -m again --addressed"));
    assert_eq!(repo.listed("flag"), ["unchanged"]);
}

#[test]
fn a_fix_beside_the_commented_line_is_signed_in_the_excerpt() {
    let repo = changed();
    repo.write(
        "b.py",
        "y = compute(x)\n# REVIEW(@ada): guard\nif y:\n    publish(y)\n",
    );
    repo.run("annotate b.py:4 -m always");
    repo.run("submit --verdict revise");
    repo.write(
        "b.py",
        "assert x\ny = compute(x)\n# REVIEW(@ada): guard\nif log(y):\n  publish(y)\n",
    );
    let signed = |id: &String| {
        repo.run(&format!("reply {id} -m done --addressed"));
        let detail = repo.json(&format!("show {id}"));
        assert!(
            detail["flag"].is_null() && detail["diff"].is_null(),
            "{detail}"
        );
        let shown = repo.run(&format!("show {id}"));
        shown
            .lines()
            .filter_map(|line| Some(line.split_once(" + ")?.1))
            .collect::<Vec<_>>()
            .join("; ")
    };
    let signed: Vec<_> = repo.listed("id").iter().map(signed).collect();
    assert_eq!(signed, ["assert x", "if log(y):;   publish(y)"]);
}

#[test]
fn markers_are_still_checked_once_their_file_is_renamed() {
    let code = "x = compute(1)\ny = compute(2)\n";
    for repo in [Sandbox::repo(&[("a.py", code)]), Sandbox::repo(&[])] {
        repo.write(
            "a.py",
            "x = compute(1)\n# REVIEW(@ada): dropped\ny = compute(2)\n# REVIEW(@ada): claimed\n",
        );
        repo.commit();
        repo.run("start --base HEAD~");
        repo.run("submit --verdict revise");
        repo.git("mv a.py z.py");
        repo.replace("z.py", "# REVIEW(@ada): dropped\n", "");
        repo.run(&format!(
            "reply {} -m done --addressed",
            repo.listed("id")[1]
        ));
        assert_eq!(
            repo.listed("path text flag"),
            ["z.py dropped vanished", "z.py claimed unchanged"]
        );
        repo.run(&format!("resolve {}", repo.listed("id")[0]));
        assert_eq!(repo.listed("text flag"), ["claimed unchanged"]);
        repo.run("submit --verdict revise");
        assert_eq!(repo.listed("text flag"), ["claimed unchanged"]);
        assert_eq!(pick(&repo.json("rounds"), "raised"), ["2", "0"]);
    }
}

#[test]
fn a_marker_that_vanished_from_unchanged_code_is_flagged() {
    let repo = changed();
    let marked = |name: &str| format!("{name} = compute(1)\n# REVIEW(@ada): {name}\n");
    repo.write(
        "b.py",
        ["dropped", "fixed", "reworded", "deleted", "cleaned"]
            .map(marked)
            .concat(),
    );
    repo.run("submit --verdict revise");
    let ids = repo.listed("id");
    repo.run(&format!("delete {}", ids[3]));
    repo.run(&format!("resolve {}", ids[4]));
    repo.run("clean");
    let rewritten = "\
dropped = compute(1)
fixed = compute(2)
reworded = compute(1)
# REVIEW(@ada): anew
deleted = compute(1)
cleaned = compute(1)
";
    repo.write("b.py", rewritten);
    assert_eq!(
        repo.listed("text line flag"),
        ["dropped 1 vanished", "anew 4 null"]
    );
    assert_eq!(repo.json("summary")["summary"]["total_annotations"], 1);

    repo.run(&format!("reopen {}", ids[0]));
    assert!(repo.read("b.py").starts_with(&marked("dropped")));
    repo.replace("b.py", "# REVIEW(@ada): dropped\n", "");
    repo.run(&format!("resolve {}", ids[0]));
    assert_eq!(repo.listed("text"), ["anew"]);
}

#[test]
fn the_trend_counts_each_round_and_keeps_its_scores() {
    let repo = changed();
    let ids = ["critical", "minor"]
        .map(|severity| repo.run(&format!("annotate a.rs:1 -m note --severity {severity}")));
    repo.run("score a.rs:5 1");
    repo.run("score a.rs:6 4");
    repo.run("submit --verdict reject");
    repo.replace("a.rs", "input_5", "checked_input");
    for id in &ids {
        repo.run(&format!("resolve {id}"));
    }
    repo.write("b.py", "# REVIEW(major, score=2): new\n");
    repo.run("submit --verdict revise");
    repo.run(&format!("reopen {}", ids[0]));
    expect![[r#"
        Round  Raised  Resolved  Reopened  Critical  Major  Minor  Info  Scores  Average  Verdict
        1      2       0         0         1         0      1      0     2       2.5      reject
        2      1       2         0         0         1      0      0     1       2.0      revise
        3      0       0         1         0         0      0      0     0       -        under way"#]]
    .assert_eq(&repo.run("rounds"));
    let rounds = repo.json("rounds");
    assert_eq!(pick(&rounds, "round verdict"), ["1 reject", "2 revise"]);
    assert_eq!(rounds[0]["summary"]["total_scores"], 2);
    assert_eq!(rounds[1]["lapsed_scores"], 1);
    assert_eq!(repo.json("summary")["summary"]["total_scores"], 2);
}

#[test]
fn accept_closes_the_review_and_what_it_saw_counts_as_reviewed() {
    let repo = changed();
    repo.write("b.rs", "one\n");
    let id = repo.run("annotate a.rs:1 -m left");
    repo.run("submit --verdict accept -m 'Good.'");
    assert!(repo.run("summary --format prompt").contains("**accept**"));
    assert_eq!(repo.json(&format!("show {id}"))["text"], "left");
    repo.refuses(&format!("resolve {id}"), "review 1, which is closed");

    repo.write("b.rs", "two\n");
    repo.run("annotate b.rs:1 -m anew");
    let export = repo.json("summary");
    assert_eq!(pick(&export["comments"], "text round"), ["anew 1"]);
    assert_eq!(export["summary"]["files_reviewed"], 1);
    assert_eq!(export["summary"]["files_total"], 2);
    assert_eq!(pick(&repo.json("list --review 1"), "text"), ["left"]);
    assert_eq!(
        pick(&repo.json("rounds --review 1"), "verdict message"),
        ["accept Good."]
    );
    assert_eq!(
        repo.run("reviews")
            .lines()
            .map(|line| &line[..16])
            .collect::<Vec<_>>(),
        ["1  main  closed ", "2  main  current"]
    );
}

#[test]
fn check_fails_while_something_severe_or_any_marker_is_unresolved() {
    let repo = Sandbox::repo(&[("old.py", "# REVIEW: in an unchanged file\n")]);
    repo.write("a.rs", numbered(3));
    let code = |args: &str| repo.output(args).status.code().unwrap();
    let major = repo.run("annotate a.rs:1 -m severe --severity major");
    repo.run("annotate a.rs:2 -m slight");
    repo.run(&format!("reply {major} -m done --addressed"));
    assert_eq!([code("check"), code("check --fail-on critical")], [1, 0]);
    assert!(String::from_utf8_lossy(&repo.output("check").stdout).contains("a.rs:1"));
    repo.run(&format!("resolve {major}"));
    assert_eq!([code("check"), code("check --fail-on minor")], [0, 1]);
    repo.write("b.py", "# REVIEW(info): any marker\n");
    assert_eq!(code("check --fail-on critical"), 1);
}

#[test]
fn in_a_fresh_checkout_check_sees_only_markers_and_says_so() {
    let repo = Sandbox::repo(&[]);
    repo.git("switch -qc work");
    repo.write("a.py", "# REVIEW: left in\n");
    repo.commit();
    repo.git("clone -q . ../ci");
    let output = repo.at("../ci").output("check --base origin/main");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.code() == Some(1)
            && printed.contains("left in")
            && printed.contains("Only markers"),
        "{printed}"
    );
}

#[test]
fn wait_blocks_until_the_next_submit() {
    let repo = changed();
    assert_eq!(repo.output("wait --timeout 0.2").status.code(), Some(3));
    assert!(!repo.store().exists());
    repo.run("annotate a.rs:1 -m first");
    let mut waiting = repo.command("wait").stdout(Stdio::piped()).spawn().unwrap();
    // It cannot say when it has begun to wait, so rounds are submitted until it answers.
    eventually(|| {
        repo.run("submit --verdict revise -m again");
        waiting.try_wait().unwrap().ok_or("still waiting".into())
    });
    let prompt = String::from_utf8(waiting.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        prompt.contains("> again") && prompt.contains("> first"),
        "{prompt}"
    );
}

#[test]
fn wait_returns_at_once_if_a_later_round_exists() {
    let repo = changed();
    let verdict = |after: u32| {
        let prompt = String::from_utf8(
            repo.output(&format!("wait --after {after} --timeout 0"))
                .stdout,
        )
        .unwrap();
        prompt.split("**").nth(1).map(String::from)
    };
    repo.run("submit --verdict revise");
    assert_eq!([verdict(0), verdict(1)], [Some("revise".into()), None]);
    repo.run("submit --verdict accept");
    assert_eq!([verdict(1), verdict(2)], [Some("accept".into()), None]);
    assert_eq!(verdict(0), Some("accept".into()));
    repo.write("a.rs", "new work\n");
    assert_eq!(
        (verdict(0), &repo.json("summary")["verdict"]),
        (None, &serde_json::Value::Null)
    );
    repo.run("submit --verdict reject");
    assert_eq!([verdict(2), verdict(1)], [Some("reject".into()), None]);
}
