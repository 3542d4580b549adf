//! Off the usual path: the agent looks further or declines, and the user skips or returns.

use std::os::unix::fs::symlink;

use super::*;

fn both_scanned() -> Project {
    let project = Project::grouped();
    project.run("triage approve");
    project
}

#[test]
fn what_the_agent_asks_for_is_read_at_each_step() {
    let project = Project::grouped();
    project.write("app/storage.py", "def pick_folder():\n    return CACHE\n");
    project.write("app/fonts.py", "SERIF = 1\n");
    let files = json!({ "files": [{ "path": "app/storage.py", "reason": "Picks the folder" }] });
    project.with_agent(
        &[need(&["what picks the storage folder"], &[]), files],
        "approve 1",
    );
    assert_eq!(project.prompts_have("return CACHE"), [false, true]);

    let answers = [
        need(&[], &["app/billing.py", "app"]),
        options(modify("app/billing.py")),
    ];
    project.with_agent(&answers, "propose");
    assert_eq!(project.prompts_have("def charge"), [false, true]);
    assert_eq!(
        project.prompts_have("a folder with billing.py, export.py"),
        [false, true]
    );

    project.run("triage choose 1:A");
    let edit = json!({ "edits": [{ "path": "app/billing.py", "content": "pass\n" }] });
    project.with_agent(&[need(&["serif"], &[]), edit], APPLY);
    assert_eq!(project.prompts_have("SERIF = 1"), [false, true]);
    assert_eq!(project.read("app/billing.py"), "pass\n");
}

#[test]
fn the_agent_is_given_nothing_that_the_scan_would_not_read() {
    let project = Project::scanned();
    let private = [".env", "ignored/a.py", "server.key", "../outside/a.py"];
    for path in private {
        project.write(path, "token = 'hunter2'");
    }
    project.write(".gitignore", "ignored\n");
    project.write("copy.csv", FEEDBACK);
    symlink("../outside/a.py", project.root.join("linked.py")).unwrap();
    let others = [
        "linked.py",
        "feedback.csv",
        "copy.csv",
        ".git/config",
        "ignored",
    ];
    let answers = [
        need(&["token", "Imke"], &[&private[..], &others].concat()),
        options(modify("app/export.py")),
    ];
    project.with_agent(&answers, "propose");
    let prompt = &project.prompts()[1];
    assert_eq!(prompt.matches(r#""read":[]"#).count(), 11, "{prompt}");
    assert!(!prompt.contains("hunter2") && !prompt.contains("Voss"));
}

#[test]
fn looking_has_a_stated_limit() {
    let project = Project::scanned();
    let before = project.show();
    let answers = vec![need(&["charge"], &[]); 5];
    project.refuses(
        &project.args(&answers, "propose"),
        "all 3 requests for more are used",
    );
    let prompts = project.prompts();
    assert!(prompts[0].contains("Requests left: 3 of 3"));
    assert!(prompts[3].contains("answer or decline now"));
    assert_eq!(project.show(), before);
    project.rejects("propose", need(&["a"; 6], &[]), "at most 5 searches");
    project.rejects("propose", need(&[], &[]), "is empty");
    project.rejects("propose", decline("too hard"), "the kind of a decline");
}

#[test]
fn a_look_does_not_hide_that_a_file_changed_since_its_option() {
    let project = Project::chosen(modify("app/export.py"));
    let args = project.args(&[need(&[], &["app/export.py"]), fix()], APPLY);
    let file = project.root.join("app/export.py");
    project.before_answering(&format!("echo '# mine' >> '{}'", file.display()));
    project.refuses(&args, "app/export.py has changed");
}

#[test]
fn a_declined_theme_shows_its_reason_and_the_others_go_on() {
    let project = both_scanned();
    let answers = [decline("no code change"), options(modify("app/search.py"))];
    let shown = project.with_agent(&answers, "propose");
    assert!(shown.contains("needs no code change:\n        The printer's driver cuts it."));
    assert_eq!(project.show()["step"], "proposals");

    project.with_agent(&[options(modify("app/export.py"))], "propose 1");
    project.run("triage choose 1:A 2:A");
    let shown = project.with_agent(&[decline("cannot be placed")], APPLY);
    assert!(shown.contains("cannot place it") && !shown.contains("It answers"));
    project.with_agent(&[fix_search()], APPLY);
    assert_eq!(project.themes("id applied")[..2], ["1 false", "2 true"]);
    assert_eq!(project.read("app/export.py"), EXPORT);
}

#[test]
fn a_theme_can_be_declined_at_the_files() {
    let project = Project::grouped();
    let shown = project.with_agent(&[decline("cannot be placed")], "approve 1");
    assert!(shown.ends_with("bring one back with `triage approve THEME`"));
    assert_eq!(
        project.show()["themes"][0]["skipped"],
        json!({ "kind": "cannot_be_placed", "reason": "The printer's driver cuts it." })
    );
}

#[test]
fn a_rejected_answer_holds_up_no_other_theme() {
    let project = both_scanned();
    let answers = [json!("no"), json!("no"), options(modify("app/search.py"))];
    project.refuses(
        &project.args(&answers, "propose"),
        "The other themes went on",
    );
    project.run("triage skip 1");
    assert_eq!(project.show()["step"], "proposals");
    project.run("triage approve 1");
    assert_eq!(project.show()["step"], "files");
}

#[test]
fn skipping_takes_a_choice_back_and_keeps_the_options() {
    let project = Project::both_chosen();
    project.run("triage skip 1");
    project.with_agent(&[fix_search()], APPLY);
    project.refuses("triage skip 2", "theme 2 has been applied");
    project.run("triage choose 1:B");
    project.with_agent(&[fix()], APPLY);
    assert_eq!(project.themes("applied")[..2], ["true", "true"]);
}

#[test]
fn a_held_theme_is_approved_later_and_takes_its_place_by_severity() {
    let project = Project::grouped();
    project.run("triage approve 2");
    project.by_hand(&options(modify("app/search.py")));
    project.refuses("triage prompt 1", "not among the approved");
    project.refuses("triage approve 1 9", "there is no theme 9");
    project.refuses("triage approve 2", "approved already");
    project.run("triage approve 1");
    project.by_hand(&options(modify("app/export.py")));
    project.run("triage choose 2:A 1:A");
    project.by_hand(&fix());
    assert_eq!(
        project.themes("id applied"),
        ["1 true", "2 false", "3 false"]
    );
}

#[test]
fn an_answer_by_hand_is_for_the_theme_of_the_last_prompt() {
    let project = both_scanned();
    assert!(project.run("triage prompt 2").contains("Search takes ages"));
    let shown = project.by_hand(&need(&["charge"], &[]));
    assert!(shown.contains("The model asked for “charge”: app/billing.py"));
    assert!(project.run("triage prompt").contains("def charge"));
    project.by_hand(&options(modify("app/billing.py")));
    assert_eq!(project.themes("id options")[0], "1 []");
    assert!(
        project
            .run("triage prompt")
            .contains("stops after one page")
    );
}
