//! Which files a theme leads to, and how much of each goes into a prompt.

use super::*;

/// The paths read for one complaint, best first.
fn read_for(repo: &Sandbox, complaint: &str) -> Vec<String> {
    repo.write("../complaint.txt", complaint);
    repo.run("triage start ../complaint.txt");
    repo.run("triage approve 1");
    let theme = &repo.json("triage show")["themes"][0];
    let set_aside = theme["set_aside"].as_array().unwrap().iter();
    let set_aside = set_aside.map(|path| path.as_str().unwrap().to_owned());
    pick(&theme["files"], "path")
        .into_iter()
        .chain(set_aside)
        .collect()
}

/// About 200 KB, with the export in the middle.
fn large_export() -> String {
    let filler = |name: &str| String::from_iter((0..6000).map(|n| format!("{name}_{n} = {n}\n")));
    format!("{}{EXPORT}{}", filler("before"), filler("after"))
}

#[test]
fn a_ui_string_leads_to_its_code_past_translations_and_paperwork() {
    let strings =
        r#"<resources><string name="msg_17">Upload is waiting for wifi</string></resources>"#;
    let repo = Sandbox::repo(&[
        ("res/values/strings.xml", strings),
        (
            "src/Sync.java",
            "class Sync { int status = R.string.msg_17; }",
        ),
        (
            "src/Other.java",
            "class Other { int status = R.string.msg_18; }",
        ),
        ("CHANGELOG.md", "Upload is no longer stuck waiting for wifi"),
        ("LICENSE", "Upload it over wifi"),
    ]);
    for language in "ar cs da de es fi fr it ja ko nl pl pt-rBR zh-rCN".split(' ') {
        repo.write(&format!("res/values-{language}/strings.xml"), strings);
    }
    assert_eq!(
        read_for(&repo, "Upload is stuck waiting for wifi"),
        ["src/Sync.java", "res/values/strings.xml"]
    );
}

#[test]
fn history_finds_a_file_without_the_words_and_puts_a_busy_one_first() {
    let repo = Sandbox::repo(&[
        ("a.py", "battery = 1"),
        ("b.py", "battery = 1"),
        ("old/poll.py", "interval = 1"),
    ]);
    repo.write("old/poll.py", "interval = 2");
    repo.git("commit -qam 'Stop draining the battery'");
    repo.git("mv old new");
    repo.write("b.py", "battery = 2");
    repo.git("commit -qam Tidy");
    assert_eq!(
        read_for(&repo, "It drains my battery"),
        ["b.py", "a.py", "new/poll.py"]
    );
    assert!(
        repo.run("triage show")
            .contains("changed by “Stop draining the battery”")
    );
}

#[test]
fn a_large_file_keeps_its_place_in_parts_and_is_whole_on_request() {
    let project = Project::grouped();
    project.write("app/export.py", large_export());
    project.run("triage approve 1");
    assert_eq!(
        project.themes("in_parts left_out")[0],
        r#"["app/export.py"] []"#
    );
    let prompt = project.run("triage prompt");
    assert!(prompt.contains("def export_pdf(note):") && prompt.len() < 8 << 10);

    project.by_hand(&need(&["after_4321"], &[]));
    let prompt = project.run("triage prompt");
    assert!(prompt.contains("after_4321 = 4321") && !prompt.contains("after_5999"));
    project.by_hand(&need(&[], &["app/export.py"]));
    assert!(project.run("triage prompt").contains(&large_export()));
}

#[test]
fn an_edit_is_sent_its_own_files_and_cannot_replace_what_it_did_not_see() {
    let project = Project::grouped();
    project.write("app/export.py", large_export());
    project.write(
        "app/pdf_export_page.py",
        "PDF_EXPORT_PAGE = 'not to be edited'\n",
    );
    project.run("triage approve 1");
    project.by_hand(&options(modify("app/export.py")));
    project.run("triage choose 1:A");
    let rewrite = json!({ "edits": [{ "path": "app/export.py", "content": EXPORT }] });
    project.rejects(APPLY, rewrite, "would lose the rest");
    let prompt = &project.prompts()[0];
    assert!(!prompt.contains("not to be edited") && prompt.len() < 8 << 10);
    project.by_hand(&fix());
    assert_eq!(
        project.read("app/export.py"),
        large_export().replace("[:1]", "")
    );
}

#[test]
fn many_large_files_share_the_budget_and_one_past_the_limit_is_not_read() {
    let project = Project::grouped();
    let path = |number| format!("app/export_pdf_{number}.py");
    for number in 0..8 {
        project.write(&path(number), "export_pdf(page)\n".repeat(2500));
    }
    project.run("triage approve 1");
    let prompt = project.run("triage prompt");
    assert_eq!(prompt.matches("## Parts of the file").count(), 8);
    assert!(prompt.len() < 170 << 10);

    project.write(&path(0), "#".repeat(2 << 20));
    project.rejects(
        "propose",
        options(modify(&path(0))),
        "export_pdf_0.py was not read",
    );
    project.by_hand(&options(modify(&path(1))));
    assert_eq!(project.themes("left_out")[0], r#"["app/export_pdf_0.py"]"#);
}
