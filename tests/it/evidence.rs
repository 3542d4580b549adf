//! The hunks that bear on a comment, and the flag on a claim that has none.

use expect_test::expect;
use serde_json::json;

use crate::harness::*;

const CODE: &str = "\
def load(path):
    text = read(path)
    check(text)
    return parse(text)

def save(path, data):
    text = dump(data)
    write(path, text)
";

/// On a branch, with `a.py` and `b.py` in the base.
fn project() -> Sandbox {
    let repo = Sandbox::repo(&[("a.py", CODE), ("b.py", "LIMIT = 1\n")]);
    repo.git("switch -qc work");
    repo
}

fn claim(repo: &Sandbox, id: &str) {
    repo.run(&format!("reply {id} -m done --addressed --author bo"));
}

/// What `list` says of an addressed comment, led by `!` if it is flagged, and then each line of its
/// evidence without its indent.
#[track_caller]
fn evidence(repo: &Sandbox, id: &str) -> Vec<String> {
    let shown = repo.json(&format!("show {id}"));
    let listed = repo.json("list");
    let listed = listed.as_array().unwrap().iter().find(|it| it["id"] == id);
    assert_eq!(shown["flag"], listed.unwrap()["flag"]);

    let list = repo.run("list");
    let row = list.lines().find(|row| row.contains(id)).unwrap();
    let (_, rest) = row.split_once("(addressed").unwrap();
    let (state, _) = rest.split_once(')').unwrap();
    let flag = if shown["flag"].is_null() { "" } else { "!" };
    let mut all = vec![format!("{flag}{}", state.trim_start_matches(", "))];
    for hunk in shown["hunks"].as_array().unwrap() {
        let lines = hunk["lines"].as_array().unwrap().iter();
        let lines = lines.map(|line| line.as_str().unwrap());
        all.extend(lines.map(|line| format!("{}{}", &line[..1], line[1..].trim())));
    }
    all
}

#[test]
fn a_line_deleted_beside_the_fix_is_shown() {
    let code = "db.saveProfile(user.profile);\ncheckPermission(user, \"admin\");\n\
                db.deleteEverything(user.id);\n";
    let repo = Sandbox::repo(&[]);
    repo.write("a.js", code);
    let id = repo.run("annotate a.js:1 -m 'await this'");
    repo.run("submit --verdict revise");
    repo.replace("a.js", "checkPermission(user, \"admin\");\n", "");
    repo.replace("a.js", "db.save", "await db.save");
    claim(&repo, &id);
    expect![[r#"
        ID  a.js:1  @ada  Suggestion  Minor  addressed, code edited

        await this

          ↳ @bo
            done

        a.js · reaches 1 line beyond the comment
        ▌     - db.saveProfile(user.profile);
              - checkPermission(user, "admin");
        ▌   1 + await db.saveProfile(user.profile);
            2   db.deleteEverything(user.id);"#]]
    .assert_eq(&repo.run(&format!("show {id}")).replace(&id, "ID"));
    let hunks = &repo.json(&format!("show {id}"))["hunks"];
    let keys = "path old_line old_count line count beyond";
    assert_eq!(pick(hunks, keys), ["a.js 1 2 1 1 1"]);
}

#[test]
fn a_fix_in_the_same_function_is_nearby_and_one_in_the_next_is_none() {
    let repo = project();
    let id = repo.run("annotate a.py:2 -m guard");
    claim(&repo, &id);
    repo.replace("a.py", "dump(data)", "dump(data, 2)");
    repo.replace("a.py", "\ndef save", "\ndef new():\n    pass\n\ndef save");
    assert_eq!(evidence(&repo, &id), ["!code unchanged"]);
    assert!(
        repo.run(&format!("show {id}"))
            .contains("a.py · 2 other hunks in this file")
    );
    repo.replace("a.py", "check(text)", "check(text or '')");
    let expected = ["changed nearby", "-check(text)", "+check(text or '')"];
    assert_eq!(evidence(&repo, &id), expected);
    assert_eq!(repo.json(&format!("show {id}"))["other_hunks"], 2);
}

#[test]
fn a_function_that_is_put_back_answers_a_comment_beside_its_deletion() {
    let check = "def check(text):\n    assert text\n\n";
    let with_check = CODE.replace("def save", &format!("{check}def save"));
    // The function was in the base, or else only in an earlier round.
    for (base, line) in [(with_check.as_str(), 6), (CODE, 6), (CODE, 4)] {
        let repo = Sandbox::repo(&[("a.py", base)]);
        if base == CODE {
            repo.write("a.py", &with_check);
            repo.run("submit --verdict revise");
        }
        repo.write("a.py", CODE);
        let id = repo.run(&format!("annotate a.py:{line} -m 'Put it back'"));
        claim(&repo, &id);
        repo.write("a.py", format!("{CODE}\n{check}"));
        assert_eq!(evidence(&repo, &id), ["!code unchanged"]);
        repo.write("a.py", &with_check);
        let expected = ["changed nearby", "+def check(text):", "+assert text", "+"];
        assert_eq!(evidence(&repo, &id), expected);
    }
}

#[test]
fn a_hunk_that_is_left_out_leaves_a_visible_gap() {
    let repo = project();
    let id = repo.run("annotate a.py:2 -m first");
    repo.run("annotate a.py:3 -m second");
    repo.replace("a.py", "    check(text)\n", "");
    let shown = repo.run(&format!("show {id}"));
    assert!(
        shown.contains("read(path)\n    ⋮\n    3       return"),
        "{shown}"
    );
}

#[test]
fn a_hunk_on_another_comments_lines_is_none_unless_a_reply_points_to_it() {
    let repo = project();
    let id = repo.run("annotate a.py:2 -m guard");
    let other = repo.run("annotate a.py:4 -m strict");
    repo.run("submit --verdict revise");
    repo.replace("a.py", "parse(text)", "parse(text, True)");
    claim(&repo, &id);
    repo.run(&format!("resolve {other}"));
    assert_eq!(evidence(&repo, &id), ["!code unchanged"]);
    repo.run(&format!("reply {id} -m 'the same fix' --changed a.py:4"));
    assert_eq!(evidence(&repo, &id)[0], "changed elsewhere");
}

#[test]
fn a_later_comment_on_the_fix_does_not_take_it_away() {
    let repo = project();
    let id = repo.run("annotate a.py:2 -m guard");
    repo.replace("a.py", "check(text)", "check(text, strict)");
    claim(&repo, &id);
    repo.run("annotate a.py:3 -m 'what is strict?'");
    assert_eq!(evidence(&repo, &id)[0], "changed nearby");
}

#[test]
fn a_reply_can_point_to_a_fix_elsewhere_until_the_comment_is_reopened() {
    let repo = project();
    repo.write("m.py", "x = 1\n# REVIEW(@ada): raise it\n");
    repo.run("annotate a.py:2 -m 'raise it'");
    repo.run("submit --verdict revise");
    repo.write("b.py", "LIMIT = 2\n");
    let ids = repo.listed("id");
    repo.refuses(
        &format!("reply {} -m x --changed c.py", ids[0]),
        "c.py does not exist",
    );
    repo.refuses(
        &format!("reply {} -m x --changed b.py:9", ids[1]),
        "past the end",
    );
    repo.run(&format!(
        "reply {} -m done --addressed --changed b.py:1",
        ids[0]
    ));
    let reply = json!({ "id": ids[1], "text": "done", "addressed": true, "changed": ["b.py"] });
    Agent::connect(&repo).call("reply", reply).unwrap();
    repo.write("b.py", "import os\n\n\n\n\nLIMIT = 2\n");
    for id in &ids {
        let lines = evidence(&repo, id);
        assert_eq!(lines[..2], ["changed elsewhere", "-LIMIT = 1"]);
        repo.run(&format!("reopen {id} -m 'Too low.'"));
        assert_eq!(
            pick(&repo.json(&format!("show {id}"))["replies"], "text"),
            ["done", "Too low."]
        );
        repo.run(&format!("reply {id} -m again --addressed --changed b.py"));
        assert_eq!(evidence(&repo, id), ["!code unchanged"]);
    }
}

#[test]
fn markers_and_upstreams_work_are_none() {
    let repo = project();
    repo.replace("a.py", "dump(data)", "dump(data, 2)");
    let ids = ["a.py:2-3", "a.py", ""].map(|place| repo.run(&format!("annotate {place} -m note")));
    repo.commit();
    repo.git("switch -q main");
    repo.replace("a.py", "parse(text)", "parse(text, upstream)");
    repo.write("upstream.py", "x = 1\n");
    repo.commit();
    repo.git("rebase -q main work");
    repo.replace(
        "a.py",
        "read(path)\n",
        "read(path)  # REVIEW: one\n    # REVIEW: two\n",
    );
    for id in &ids {
        claim(&repo, id);
        assert_eq!(evidence(&repo, id), ["!code unchanged"]);
    }
    assert_eq!(repo.json(&format!("show {}", ids[0]))["code"], "unchanged");
}

#[test]
fn a_comment_on_a_file_has_its_hunks_and_one_on_the_review_those_of_no_other() {
    let repo = project();
    repo.write("image", "\0one");
    let [line, file, image, review] =
        ["a.py:2", "a.py", "image", ""].map(|place| repo.run(&format!("annotate {place} -m note")));
    repo.replace("a.py", "read(path)", "read(path, 1)");
    for id in [&line, &file, &image, &review] {
        claim(&repo, id);
    }
    assert_eq!(
        evidence(&repo, &file)[0],
        "!only other comments' lines changed"
    );
    assert_eq!(evidence(&repo, &image), ["!code unchanged"]);
    assert_eq!(
        evidence(&repo, &review),
        ["!only other comments' lines changed"]
    );

    repo.replace("a.py", "write(path, text)", "store(path, text)");
    repo.write("image", "\0two");
    repo.write("new.py", "added = 1\n");
    assert_eq!(evidence(&repo, &file).len(), 1 + 4);
    assert_eq!(evidence(&repo, &image), ["file changed"]);
    assert_eq!(evidence(&repo, &review), ["files changed", "+added = 1"]);
    let changed = &repo.json(&format!("show {review}"))["changed_files"];
    assert_eq!(*changed, json!(["a.py", "image", "new.py"]));
}

#[test]
fn a_comment_on_deleted_lines_goes_by_their_gap() {
    let repo = project();
    repo.replace("a.py", "    check(text)\n", "");
    let id = repo.run("annotate a.py:3 --old -m 'Why is this gone?'");
    claim(&repo, &id);
    repo.replace("a.py", "dump(data)", "dump(data, 2)");
    assert_eq!(evidence(&repo, &id), ["!code unchanged, in the base"]);
    assert!(
        repo.run(&format!("show {id}"))
            .contains("As it was\n            check(text)")
    );
    repo.replace("a.py", "    return", "    check(text)\n    return");
    assert_eq!(
        evidence(&repo, &id),
        ["changed here, in the base", "+check(text)"]
    );
}

#[test]
fn code_that_moved_to_another_file_is_shown_in_both() {
    let repo = project();
    let id = repo.run("annotate a.py:7 -m 'Move this'");
    let (load, save) = CODE.split_once("\n\n").unwrap();
    repo.write("a.py", format!("{load}\n"));
    repo.write("c.py", save);
    let hunks = &repo.json(&format!("show {id}"))["hunks"];
    assert_eq!(
        pick(hunks, "path old_count count"),
        ["a.py 4 0", "c.py 0 3"]
    );
}

#[test]
fn a_markdown_section_is_a_block() {
    let repo = Sandbox::repo(&[]);
    let plan = "## Plan\n### One\nFirst.\n<!-- REVIEW: why? -->\n\nMore.\n### Two\nSecond.\n";
    repo.write("plan.md", plan);
    repo.run("submit --verdict revise");
    let id = &repo.listed("id")[0];
    claim(&repo, id);
    repo.replace("plan.md", "Second.", "Other.");
    assert_eq!(evidence(&repo, id), ["!code unchanged"]);
    repo.replace("plan.md", "More.\n", "More.\nBecause.\n");
    assert_eq!(evidence(&repo, id), ["changed nearby", "+Because."]);
}

#[test]
fn a_word_added_that_also_ends_the_line_above_is_an_edit() {
    for (was, now) in [
        (
            "We wrote the\nfirst draft\nof it\n",
            "We wrote the\nthe first draft\nof it\n",
        ),
        (
            "We wrote the\nfirst draft\nof it\n",
            "We wrote the\nfirst draft of\nof it\n",
        ),
    ] {
        let repo = Sandbox::repo(&[("a.md", was)]);
        repo.run("annotate a.md:2 -m note");
        repo.write("a.md", now);
        assert_eq!(repo.listed("code"), ["edited"]);
    }
}

#[test]
fn comments_on_the_same_files_share_a_snapshot() {
    let repo = project();
    repo.write("b.py", "LIMIT = 2\n");
    let snapshots = || -> u32 {
        let store = rusqlite::Connection::open(repo.store()).unwrap();
        store
            .query_row("SELECT count(*) FROM snapshots", [], |row| row.get(0))
            .unwrap()
    };
    for args in [
        "annotate a.py:1 -m one",
        "annotate -m two",
        "submit --verdict revise",
    ] {
        repo.run(args);
    }
    assert_eq!(snapshots(), 1);
    repo.write("b.py", "LIMIT = 3\n");
    repo.run("annotate -m three");
    assert_eq!(snapshots(), 2);
}

#[test]
fn a_comment_with_no_snapshot_says_so_and_is_not_flagged() {
    let folder = Sandbox::folder();
    folder.write("a.py", CODE);
    let [review, line] = ["", "a.py:2"].map(|place| folder.run(&format!("annotate {place} -m x")));
    claim(&folder, &review);
    claim(&folder, &line);
    assert_eq!(evidence(&folder, &review), [""]);
    assert!(
        folder
            .run(&format!("show {review}"))
            .contains("there is no snapshot")
    );
    assert_eq!(evidence(&folder, &line), ["!code unchanged"]);
}

#[test]
fn an_accept_warns_of_what_is_unread_and_unverified() {
    let repo = project();
    repo.write("b.py", "LIMIT = 2\n");
    let id = repo.run("annotate a.py:2 -m note");
    repo.run("submit --verdict revise");
    repo.replace("a.py", "dump(data)", "dump(data, 2)");
    claim(&repo, &id);
    repo.run("reviewed b.py");
    let accept = repo.output("submit --verdict accept");
    assert!(accept.status.success());
    assert_eq!(
        String::from_utf8_lossy(&accept.stderr).trim_end(),
        "warning: accepted anyway: 1 of 2 files unread; 1 answer not verified; \
         1 change since the last round not verified"
    );
    assert!(repo.run("summary").contains("1/2 files reviewed"));
}

#[test]
fn an_accept_warns_of_a_comment_that_nobody_answered() {
    let repo = Sandbox::repo(&[("a.py", "one()\n")]);
    repo.run("annotate a.py:1 -m note");
    assert_eq!(
        warnings(&repo, "submit --verdict accept"),
        "warning: accepted anyway: 1 comment still open\n"
    );
}

#[test]
fn a_new_mode_bears_a_claim_out_if_the_reply_points_to_the_file() {
    let repo = Sandbox::repo(&[("a.sh", "#!/bin/sh\n")]);
    let id = repo.run("annotate a.sh:1 -m 'Make it executable'");
    let id = id.trim();
    assert_succeeds(repo.program("chmod").args(["+x", "a.sh"]));
    repo.run(&format!("reply {id} -m Done --addressed --changed a.sh"));
    let shown = repo.run(&format!("show {id}"));
    assert!(shown.contains("mode changed to executable"), "{shown}");
    assert!(!shown.contains("code unchanged"), "{shown}");
}

#[test]
fn a_comment_that_was_resolved_before_owns_no_later_hunk() {
    let repo = project();
    let earlier = repo.run("annotate a.py:4 -m earlier");
    repo.run("submit --verdict revise");
    repo.run(&format!("resolve {earlier}"));
    let id = repo.run("annotate a.py:2 -m later");
    repo.run("submit --verdict revise");
    repo.replace("a.py", "parse(text)", "parse(text, strict)");
    claim(&repo, &id);
    let shown = repo.json(&format!("show {id}"));
    assert_eq!(shown["flag"], json!(null));
    assert_eq!(shown["hunks"][0]["line"], 4);
}

#[test]
fn a_claim_on_the_review_reads_the_same_in_list_and_show() {
    for (from, state) in [
        ("read(path)", "only other comments'"),
        ("parse(text)", "files changed"),
    ] {
        let repo = project();
        repo.run("annotate a.py:2 -m line");
        let id = repo.run("annotate -m review");
        repo.replace("a.py", from, "other()");
        claim(&repo, &id);
        assert!(repo.run("list").contains(state));
        assert!(repo.run(&format!("show {id}")).contains(state));
    }
}

#[test]
fn a_file_is_parsed_only_for_a_claim_and_each_text_once() {
    let repo = project();
    let parses = |command: &str| {
        let log = repo.home.join("log");
        _ = std::fs::remove_file(&log);
        let mut command = repo.command(command);
        command.env("REVIEW_SUMMARY_LOG", &log).output().unwrap();
        let logged = std::fs::read_to_string(log).unwrap();
        logged.matches("parse{").count()
    };
    let ids = [2, 3].map(|line| repo.run(&format!("annotate a.py:{line} -m Fix")));
    repo.write("a.py", CODE.replace("dump", "encode"));
    assert_eq!(["list", "summary", "check"].map(parses), [0, 0, 0]);

    for id in &ids {
        claim(&repo, id.trim());
    }
    assert_eq!(parses("list"), 2);
}
