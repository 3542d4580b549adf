//! Step 5: applying the chosen option.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

fn changed(project: &Project) -> String {
    project.git("status --porcelain -uall -- . :!.review-summary")
}

#[test]
fn applying_writes_the_edits_lists_the_items_and_opens_a_review() {
    let project = Project::chosen(modify("app/export.py"));
    expect![[r#"
        1. Export to PDF is missing pages  [Bug, Important, 2 mentions]
            Applied option A: modify app/export.py
            It answers:
            #1 Imke Voss: The PDF export stops after one page
            #2 c-2041: Export to PDF is missing pages. Also the search is slow.

        Next: review the edits; then choose for another theme, or `triage start` another"#]]
    .assert_eq(&project.with_agent(&[fix()], APPLY));
    assert_eq!(project.read("app/export.py"), EXPORT.replace("[:1]", ""));
    assert_eq!(project.show()["step"], "done");
    project.commit();
    assert!(project.run("summary").contains("app/export.py"));
}

#[test]
fn untested_code_is_touched_only_once_confirmed_or_tested() {
    let project = Project::chosen(modify("app/export.py"));
    project.refuses(
        &project.args(&[fix()], "apply"),
        "no test coverage: app/export.py. Write a test first",
    );
    assert_eq!(
        (project.prompts().len(), changed(&project).as_str()),
        (0, "")
    );
    project.write(
        "tests/test_export.py",
        "from app.export import export_pdf\n",
    );
    project.with_agent(&[fix()], "apply");
}

#[test]
fn edits_that_break_a_rule_are_rejected_whole() {
    let project = Project::chosen(json!([
        { "path": "app/export.py", "kind": "modify" },
        { "path": "app/text.py", "kind": "delete" },
    ]));
    let besides = |edit: Value| json!({ "edits": [fix()["edits"][0], edit] });
    let write = |path: &str| besides(json!({ "path": path, "content": "x" }));
    let find =
        |text: &str| besides(json!({ "path": "app/export.py", "find": text, "replace": "" }));
    for (answer, reason) in [
        (
            write("app/billing.py"),
            "app/billing.py is not a file of the chosen option",
        ),
        (
            write("app/new.py"),
            "app/new.py is not a file of the chosen option",
        ),
        (write("../escape.py"), "outside the workspace"),
        (write(".git/config"), "inside .git"),
        (write("app/text.py"), "is deleted or moved"),
        (find("nowhere"), "0 times, not once"),
        (find("note"), "2 times, not once"),
        // The two overlap, in an indent of four spaces, on each of two lines.
        (find("   "), "4 times, not once"),
        (besides(json!({ "path": "app/export.py" })), "needs either"),
        (json!({ "edits": [] }), "no edit changes it"),
    ] {
        project.rejects(APPLY, answer, reason);
    }
}

#[test]
fn every_kind_of_change_is_made_and_files_keep_their_form() {
    let project = Project::scanned();
    project.write(
        "app/export.py",
        format!("\u{feff}{}", EXPORT.replace('\n', "\r\n")),
    );
    fs::set_permissions(
        project.root.join("app/export.py"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    project.run("triage files 1 --add app/billing.py");
    let changes = json!([
        { "path": "app/export.py", "kind": "move", "to": "pdf/-x|%.py" },
        { "path": "app/billing.py", "kind": "delete" },
        { "path": "app/text.py", "kind": "extract" }, { "path": "app/lines.py", "kind": "add" },
    ]);
    project.with_agent(&[options(changes)], "propose");
    project.run("triage choose 1:C");
    let edits = json!({ "edits": [
        {
            "path": "pdf/-x|%.py",
            "find": "    # TODO: page breaks\n    return pages(note)[:1]",
            "replace": "    x = 1\n    return x",
        },
        { "path": "app/text.py", "content": "from lines import wrap\n" },
        { "path": "app/lines.py", "content": "wrap = str\n" },
    ] });
    project.with_agent(&[edits], APPLY);
    assert_eq!(
        changed(&project),
        " D app/billing.py\n D app/export.py\n M app/text.py\n?? app/lines.py\n?? pdf/-x|%.py"
    );
    assert_eq!(
        project.read("pdf/-x|%.py"),
        "\u{feff}from text import wrap\r\n\r\n\
         def export_pdf(note):\r\n    x = 1\r\n    return x\r\n"
    );
    let moved = project.root.join("pdf/-x|%.py").metadata().unwrap();
    assert_eq!(moved.permissions().mode() & 0o777, 0o755);
}

#[test]
fn a_file_that_changed_since_it_was_read_is_not_written_until_read_again() {
    let project = Project::chosen(modify("app/export.py"));
    project.replace("app/export.py", "TODO", "FIXME");
    project.refuses(&project.args(&[fix()], APPLY), "app/export.py has changed");
    project.with_agent(&[options(modify("app/export.py"))], "propose");
    project.run("triage choose 1:A");
    project.with_agent(&[fix()], APPLY);
    assert_eq!(
        project.read("app/export.py"),
        EXPORT.replace("TODO", "FIXME").replace("[:1]", "")
    );
}

#[test]
fn a_change_while_the_agent_works_stops_the_whole_theme() {
    let project = Project::chosen(json!([
        { "path": "app/export.py", "kind": "modify" },
        { "path": "lib/new.py", "kind": "add" },
    ]));
    let args = project.args(
        &[json!({ "edits": [fix()["edits"][0], { "path": "lib/new.py", "content": "x" }] })],
        APPLY,
    );
    let outside = project.at("../outside");
    project.before_answering(&format!(
        "ln -s '{}' '{}/lib'",
        outside.root.display(),
        project.root.display()
    ));
    project.refuses(&args, "theme 1 was not applied: lib is a symbolic link");
    assert_eq!(changed(&project), "?? lib");
    assert_eq!(outside.root.read_dir().unwrap().count(), 0);
    assert_eq!(project.show()["step"], "chosen");
}

#[test]
fn an_edit_by_the_user_while_the_agent_works_is_kept() {
    let project = Project::chosen(modify("app/export.py"));
    let args = project.args(&[fix()], APPLY);
    project.before_answering(&format!(
        "echo mine > '{}/app/export.py'",
        project.root.display()
    ));
    project.refuses(&args, "app/export.py changed while the agent was working");
    assert_eq!(project.read("app/export.py"), "mine\n");
}

#[test]
fn a_write_that_fails_undoes_those_before_it() {
    let add = |path: &str| json!({ "path": path, "kind": "add" });
    let project = Project::chosen(json!([
        modify("app/export.py")[0],
        add("lib"),
        add("lib/new.py")
    ]));
    let write = |path: &str| json!({ "path": path, "content": "x" });
    let edits = json!({ "edits": [fix()["edits"][0], write("lib"), write("lib/new.py")] });
    project.refuses(
        &project.args(&[edits], APPLY),
        "theme 1 was not applied: cannot reach lib/new.py",
    );
    assert_eq!(changed(&project), "");
    assert_eq!(project.show()["step"], "chosen");
}

#[test]
fn a_read_only_file_is_not_written() {
    let project = Project::chosen(modify("app/export.py"));
    fs::set_permissions(
        project.root.join("app/export.py"),
        fs::Permissions::from_mode(0o444),
    )
    .unwrap();
    project.refuses(&project.args(&[fix()], APPLY), "app/export.py is read-only");
    assert_eq!(project.read("app/export.py"), EXPORT);
}

#[test]
fn a_file_that_became_a_link_is_not_written_through() {
    let project = Project::chosen(modify("app/export.py"));
    fs::rename(project.root.join("app"), project.home.join("app")).unwrap();
    symlink("../app", project.root.join("app")).unwrap();
    project.refuses(&project.args(&[fix()], APPLY), "app is a symbolic link");
    assert_eq!(project.read("../app/export.py"), EXPORT);
}

#[test]
fn themes_are_applied_one_at_a_time_even_to_the_same_file() {
    let project = Project::grouped();
    project.run("triage approve");
    project.run("triage files 2 --add app/export.py");
    project.with_agent(
        &[
            options(modify("app/export.py")),
            options(modify("app/export.py")),
        ],
        "propose",
    );
    project.run("triage choose 2:A 1:B");
    project.with_agent(&[fix()], APPLY);
    assert_eq!(project.themes("id applied")[..2], ["1 true", "2 false"]);
    project.refuses("triage choose 1:A", "theme 1 has been applied");
    project.with_agent(
        &[with(
            fix(),
            "/edits/0/find",
            json!("    # TODO: page breaks\n"),
        )],
        APPLY,
    );
    assert_eq!(
        project.read("app/export.py"),
        "from text import wrap\n\ndef export_pdf(note):\n    return pages(note)\n"
    );
}

#[test]
fn a_theme_that_holds_up_another_says_how_to_get_past_it_and_keeps_its_options() {
    let project = Project::both_chosen();
    let remedy = "`triage choose 1:none`";
    project.refuses(&project.args(&[], "apply"), remedy);
    project.refuses(&project.args(&[json!("no"), json!("no")], APPLY), remedy);
    project.replace("app/export.py", "TODO", "FIXME");
    project.refuses("triage prompt", remedy);
    project.refuses(&project.args(&[], APPLY), "app/export.py has changed");

    project.run("triage choose 1:none");
    project.with_agent(&[fix_search()], "apply");
    assert_eq!(
        project.themes("id chosen applied")[..2],
        ["1 null false", "2 A true"]
    );
    project.run("triage choose 1:B");
}

#[test]
fn a_theme_killed_between_two_files_is_undone_with_no_further_command() {
    let paths: Vec<_> = (0..1000).map(|number| format!("new/{number}.py")).collect();
    let (mut changes, mut edits) = (vec![modify("app/export.py")[0].clone()], Vec::new());
    for path in &paths {
        changes.push(json!({ "path": path, "kind": "add" }));
        edits.push(json!({ "path": path, "content": "x" }));
    }
    edits.push(fix()["edits"][0].clone());
    let project = Project::chosen(changes.into());

    let args = project.args(&[json!({ "edits": edits })], APPLY);
    let mut applying = project.command(&args).spawn().unwrap();
    let second_file = project.root.join(&paths[1]);
    // A pause between looks would let it finish.
    while !second_file.exists() && applying.try_wait().unwrap().is_none() {}
    applying.kill().unwrap();
    applying.wait().unwrap();
    assert!(second_file.exists(), "it ended without writing");

    // On a fast disk the kill may come too late, and then the theme must be whole.
    eventually(|| match changed(&project).lines().count() {
        left if left == 0 || left == paths.len() + 1 => Ok(()),
        left => Err(format!("{left} files are changed")),
    });
    assert_eq!(
        project.show()["step"] == "done",
        !changed(&project).is_empty()
    );
}

#[test]
fn with_no_agent_the_user_carries_prompts_and_answers_under_the_same_checks() {
    let project = Project::scanned();
    let answer = |answer: Value, flags: &str| {
        project.script.write("answer", answer.to_string());
        format!("triage answer ../agent/answer {flags}")
    };
    project.refuses("triage propose", "REVIEW_SUMMARY_AGENT");
    assert!(project.run("triage prompt").starts_with("# Task: options"));
    project.refuses(
        &answer(options(modify("app/billing.py")), ""),
        "app/billing.py was not read",
    );
    project.run(&answer(options(modify("app/export.py")), ""));
    project.run("triage choose 1:A");

    project.refuses("triage apply", "triage prompt");
    assert!(project.run("triage prompt").contains(EXPORT));
    project.refuses(&answer(fix(), ""), "no test coverage");
    project.refuses(
        &answer(
            with(fix(), "/edits/0/path", json!("app/text.py")),
            "--allow-untested",
        ),
        "not a file of",
    );
    project.run(&answer(fix(), "--allow-untested"));
    assert_eq!(changed(&project), " M app/export.py");
}

#[test]
fn an_answer_over_the_limit_is_refused_for_its_size_wherever_it_is_cut() {
    let project = Project::scanned();
    project.script.write("answer", "é".repeat((4 << 20) + 1));
    project.refuses("triage answer ../agent/answer", "over the limit of 8 MiB");
}

#[test]
fn no_prompt_can_attach_a_file_and_the_edits_stay_exact() {
    for (comment, stand_in) in [("", r"\u0040"), (r"# \u0040", "{U+0040}")] {
        let project = Project::new();
        let before = format!("@cache\n{EXPORT}{comment}\n");
        project.write("app/export.py", &before);
        project.replace("feedback.csv", "one page", "one page; see @~/notes.txt");
        project.run("triage start feedback.csv --text-column text");
        assert!(!project.run("triage prompt").contains('@'));
        project.run("triage approve 1");

        // The first answer is rejected, and so comes back as a part of the second prompt.
        let answers = [json!("See @.env"), options(modify("app/export.py"))];
        project.with_agent(&answers, "propose");
        assert_eq!(project.prompts_have("~/notes.txt"), [true, true]);
        assert_eq!(project.prompts_have("@"), [false, false]);

        // A model may copy the stand-in, or write the character.
        project.run("triage choose 1:A");
        let shown = format!("{stand_in}cache");
        assert!(project.run("triage prompt").contains(&shown));
        let replace = format!("@traced\n{shown}{comment}");
        let edit = json!({ "path": "app/export.py", "find": shown, "replace": replace });
        project.by_hand(&json!({ "edits": [edit] }));
        let after = before.replace("@cache", &format!("@traced\n@cache{comment}"));
        assert_eq!(project.read("app/export.py"), after);
    }
}
