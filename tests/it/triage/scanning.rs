//! Step 3: finding the files of the approved themes.

use std::os::unix::fs::symlink;

use super::*;

fn files(project: &Project, keys: &str) -> Vec<String> {
    pick(&project.show()["themes"][0]["files"], keys)
}

#[test]
fn approving_scans_the_advancing_themes_and_no_others() {
    let project = Project::grouped();
    expect![[r#"
        Files (a draft by the built-in analyst)

        1. Export to PDF is missing pages  [Bug, Important, 2 mentions]
            app/export.py:3  “export” in its path; “pdf”, “pages” in identifiers
                coverage: none (from tests)
                line 4: TODO: page breaks
            Read and set aside: app/text.py

        2. The search is slow  [Performance, Important, 2 mentions]
            app/search.py:3  “search” in its path
                coverage: covered (from tests); tests: tests/test_search.py
            Read and set aside: app/export.py, tests/test_search.py

        Held, until you name them in `triage approve THEME...`:
            3. Please add a dark theme  [Feature, Minor, 1 mention]

        Next: get three options for each theme, with `triage propose`"#]]
    .assert_eq(&project.run("triage approve"));
    assert_eq!(project.themes("id advance files")[2], "3 false []");
}

#[test]
fn the_feedback_secrets_and_links_are_never_read() {
    let project = Project::grouped();
    project.write("copy of the feedback", FEEDBACK);
    for path in [".env", "ignored/export.py", "../outside/export.py"] {
        project.write(path, "export pdf page");
    }
    project.write(".gitignore", "ignored\n");
    project.write("feedback.csv", format!("{FEEDBACK}c-5,Export again\n"));
    symlink("../outside", project.root.join("linked")).unwrap();
    symlink("../outside/export.py", project.root.join("export.py")).unwrap();
    project.run("triage approve 1");
    assert_eq!(files(&project, "path"), ["app/export.py"]);
    assert_eq!(
        project.themes("set_aside left_out")[0],
        r#"["app/text.py"] []"#
    );
    project.refuses("triage files 1 --add feedback.csv", "the feedback itself");
    project.refuses("triage files 1 --add export.py", "outside the workspace");
}

#[test]
fn coverage_comes_from_lcov_when_given() {
    let project = Project::grouped();
    project.refuses("triage approve --lcov feedback.csv", "it has no DA lines");
    project.write(
        "lcov.info",
        "SF:app/export.py\nDA:3,1\nDA:5,0\nend_of_record\n",
    );
    project.run("triage approve --lcov lcov.info");
    assert_eq!(
        files(&project, "path coverage coverage_from"),
        ["app/export.py partial lcov"]
    );
}

#[test]
fn tests_that_name_only_some_functions_cover_partly() {
    let project = Project::grouped();
    project.write(
        "app/search.py",
        "def search_notes(): pass\ndef search_tags(): pass\n",
    );
    project.run("triage approve 2");
    assert_eq!(
        files(&project, "path coverage coverage_from"),
        ["app/search.py partial tests"]
    );
}

#[test]
fn files_can_be_added_and_dropped_from_any_folder() {
    let project = Project::scanned();
    project
        .at("app")
        .run("triage files 1 --add billing.py --drop export.py");
    assert_eq!(
        files(&project, "path reason"),
        ["app/billing.py Added by hand"]
    );
    project.rejects(
        "propose",
        options(modify("app/export.py")),
        "app/export.py was not read",
    );
    project.refuses("triage files 1 --drop app/export.py", "not among the files");
    project.refuses("triage files 1 --add app/nothing.py", "there is no file");
    project.refuses(
        "triage files 2 --add app/export.py",
        "not among the approved themes",
    );
}

#[test]
fn an_agent_says_which_of_the_files_read_matter() {
    let project = Project::grouped();
    let answer =
        |path: &str| json!({ "files": [{ "path": path, "reason": "Decides what\nfits a page" }] });
    project.rejects(
        "approve 1",
        answer("app/billing.py"),
        "app/billing.py is not among the files shown",
    );
    project.rejects(
        "approve 1",
        with(answer("app/text.py"), "/files/0/reason", json!("")),
        "has no reason",
    );
    project.with_agent(&[answer("app/text.py")], "approve 1");
    assert_eq!(
        files(&project, "path reason"),
        ["app/text.py Decides what fits a page"]
    );
    assert_eq!(project.themes("set_aside")[0], r#"["app/export.py"]"#);
}

#[test]
fn the_demos_feedback_leads_to_its_files_with_no_agent() {
    let project = Sandbox::repo(&[]);
    for part in ["demo/base/.", "demo/change/.", "demo/feedback.csv"] {
        let mut copy = project.program("cp");
        assert_succeeds(copy.arg("-R").arg(project_file(part)).arg("."));
    }
    for command in ["start feedback.csv", "confirm", "approve"] {
        project.run(&format!("triage {command}"));
    }
    let best = |theme: &Value| {
        format!(
            "{} {} {}\n",
            theme["title"], theme["items"], theme["files"][0]["path"]
        )
    };
    let found: String = project.json("triage show")["themes"]
        .as_array()
        .unwrap()
        .iter()
        .map(best)
        .collect();
    expect![[r#"
        "Sync overwrote my note with an old copy from my phone" [1,7,12] "notes/sync.py"
        "The login screen won't take me back" [3,9,13] "notes/login.py"
        "The CSV export puts line breaks in the wrong columns" [4,8,11] "notes/export/csv_writer.py"
        "Search is still slow" [2,5,8] "notes/search.py"
        "I would love a dark theme for writing at night" [6,10] "notes/settings.py"
        "There is a typo on the welcome page" [14] null
        "I wish there were a widget for my home screen" [15] null
    "#]]
    .assert_eq(&found);
}
