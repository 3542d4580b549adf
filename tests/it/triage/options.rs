//! Step 4: the three options, and the choices and rules that are kept for the team.

use std::os::unix::fs::symlink;

use super::*;

fn good() -> Value {
    options(modify("app/export.py"))
}

#[test]
fn options_carry_our_flags_and_not_the_agents() {
    let project = Project::scanned();
    let mut answer = with(good(), "/options/1/changes", modify("app/text.py"));
    answer["options"][2]["changes"] = json!([{ "path": "app/pdf.py", "kind": "Add" }]);
    answer["options"][2]["flags"] = json!(["perfectly safe"]);
    expect![[r#"
        1. Export to PDF is missing pages  [Bug, Important, 2 mentions]
            A: minimal patch
                Write every page. Customers say it "stops after one page".
                modify app/export.py
                ! no test coverage: app/export.py
            B: refactor at the root cause
                Write every page. Customers say it "stops after one page".
                modify app/text.py
                ! shared code: app/text.py
                ! no test coverage: app/text.py
            C: architectural change
                Write every page. Customers say it "stops after one page".
                add app/pdf.py

        Held, until you name them in `triage approve THEME...`:
            2. The search is slow  [Performance, Important, 2 mentions]
            3. Please add a dark theme  [Feature, Minor, 1 mention]

        Next: choose among the options, as in `triage choose 1:B 2:A`"#]]
    .assert_eq(&project.with_agent(&[answer], "propose"));
    assert_eq!(
        pick(&project.show()["themes"][0]["options"], "option flags")[2],
        "C []"
    );
}

#[test]
fn the_most_severe_theme_goes_first_and_its_options_outlast_a_failure_on_the_next() {
    let project = Project::grouped();
    project.run("triage label 2 --severity critical");
    project.run("triage approve 1 2");
    project.refuses(
        &project.args(
            &[options(modify("app/search.py")), json!("no"), json!("no")],
            "propose",
        ),
        "theme 1",
    );
    project.with_agent(&[good()], "propose");
    assert_eq!(project.show()["step"], "proposals");
    assert_eq!(
        project.show()["themes"][0]["options"][0]["changes"][0]["path"],
        "app/search.py"
    );
}

#[test]
fn options_that_break_a_rule_are_rejected() {
    let project = Project::scanned();
    symlink("..", project.root.join("up")).unwrap();
    let [a, b, c] = [0, 1, 2].map(|index| good()["options"][index].clone());
    let change = |path: &str, kind: &str| json!({ "path": path, "kind": kind });
    let moved = |to: &str| json!({ "path": "app/export.py", "kind": "move", "to": to });
    let (reason, first) = ("/options/1/reason", "/options/0/changes/0");
    for (pointer, value, fault) in [
        (
            "/options",
            json!([a, b]),
            "exactly three options, A, B and C, not",
        ),
        (
            "/options",
            json!([a, b, c, c]),
            "exactly three options, A, B and C, not",
        ),
        (
            "/options",
            json!([a, a, c]),
            "exactly three options, A, B and C, not",
        ),
        (
            reason,
            json!(r#"Fix it. One said "it ate my homework"."#),
            r#""it ate my homework" is not in the feedback"#,
        ),
        (reason, json!("Fix it. They want it."), "quotes no customer"),
        (
            reason,
            json!(r#"It "stops after one page"."#),
            "two sentences, not 1",
        ),
        ("/options/0/changes", json!([]), "option A changes no file"),
        (
            "/options/0/changes",
            json!([change("a", "add"), change("./a", "add")]),
            "lists a twice",
        ),
        (
            first,
            change("app/billing.py", "modify"),
            "app/billing.py was not read",
        ),
        (
            first,
            change("app/billing.py", "delete"),
            "app/billing.py was not read",
        ),
        (
            first,
            change("app/billing.py", "extract"),
            "app/billing.py was not read",
        ),
        (
            first,
            change("app/billing.py", "add"),
            "cannot be added: it exists",
        ),
        (
            first,
            change("app/nothing.py", "modify"),
            "there is no file app/nothing.py",
        ),
        (
            first,
            change("app/export.py", "rewrite"),
            "unknown kind of change",
        ),
        (first, change("app/export.py", "move"), r#"needs a "to""#),
        (
            first,
            moved("app/billing.py"),
            "cannot move to app/billing.py",
        ),
        (first, moved("../export.py"), "outside the workspace"),
        (
            first,
            change(project.home.join("new.py").to_str().unwrap(), "add"),
            "outside the workspace",
        ),
        (first, change(".git/hooks/pre-commit", "add"), "inside .git"),
        (
            first,
            change(".review-summary/rules.md", "add"),
            "belongs to review-summary",
        ),
        (first, change("up/new.py", "add"), "up is a symbolic link"),
    ] {
        project.rejects("propose", with(good(), pointer, value), fault);
    }
}

#[test]
fn options_that_are_only_untidy_are_taken() {
    let project = Project::scanned();
    let reason = r#"Drop the "[:1]" slice. One says "the PDF export ... after one page!"."#;
    let answer = json!({ "options": [
        { "option": "Option A", "reason": reason,
          "changes": [{ "path": "app/export.py", "kind": "edit", "to": "app/export.py" }] },
        { "option": "b", "reason": REASON, "changes": [
            { "path": "app/export.py", "kind": "extract", "to": "app/pages.py" },
        ] },
        { "option": "C.", "reason": REASON, "changes": [
            { "path": "app/export.py", "kind": "extract", "to": "app/pages.py" },
            { "path": "app/pages.py", "kind": "add" },
        ] },
    ] });
    let shown = project.with_agent(&[answer], "propose");
    let changes = shown
        .lines()
        .map(str::trim)
        .filter(|it| it.contains(".py") && !it.contains('!'));
    assert_eq!(
        changes.collect::<Vec<_>>(),
        [
            "modify app/export.py",
            "extract app/export.py",
            "extract app/pages.py",
            "extract app/export.py",
            "add app/pages.py",
        ]
    );
}

#[test]
fn a_choice_names_an_approved_theme_once() {
    let project = Project::scanned();
    project.with_agent(&[good()], "propose");
    project.refuses("triage choose 1:D", "as in 1:B");
    project.refuses("triage choose 1:A 2:A", "theme 2 is not among the approved");
    project.refuses("triage choose 1:A 1:B", "named twice");
    assert!(!project.root.join(".review-summary").exists());
    project.run("triage choose 1:b");
    assert_eq!(project.themes("chosen")[0], "B");
}

#[test]
fn an_approved_set_is_saved_without_names_and_offered_as_an_example() {
    let project = Project::scanned();
    let reason = r#"Write every page for Imke and c-2041. It "stops after one page"."#;
    project.with_agent(
        &[with(good(), "/options/0/reason", json!(reason))],
        "propose",
    );
    project.run("triage choose 1:A");
    project.run("triage choose 1:B");
    let saved: Vec<_> = fs::read_dir(project.root.join(".review-summary/approved"))
        .unwrap()
        .flatten()
        .collect();
    let [saved] = &saved[..] else {
        panic!("{saved:?}")
    };
    let saved = fs::read_to_string(saved.path()).unwrap();
    expect![[r##"
        # Theme 1

        Bug, Important. Chosen: B.

        ## A: minimal patch

        Write every page for [customer] and [customer]. It "…".

        - modify app/export.py

        ## B: refactor at the root cause

        Write every page. Customers say it "…".

        - modify app/export.py

        ## C: architectural change

        Write every page. Customers say it "…".

        - modify app/export.py
    "##]]
    .assert_eq(&saved);
    project.with_agent(&[good()], "propose");
    assert!(project.prompts()[0].contains(&saved));
}

#[test]
fn an_approved_set_keeps_a_title_that_is_not_a_customers_phrase() {
    let project = Project::grouped();
    project.run("triage label 1 --title 'Short exports for Imke'");
    project.run("triage approve 1");
    project.with_agent(&[good()], "propose");
    project.run("triage choose 1:A");
    project.with_agent(&[good()], "propose");
    assert!(project.prompts()[0].contains("# Short exports for [customer]\n"));
}

#[test]
fn a_rule_is_saved_at_once_and_goes_into_every_later_prompt() {
    let project = Project::grouped();
    for rule in [
        "Add a dependency",
        "Add a dependency",
        "Special-case\nImke Voss",
    ] {
        project.run(&format!("triage never '{rule}'"));
    }
    let rules = project.read(".review-summary/rules.md");
    assert_eq!(
        rules,
        "# Never do this again\n\n- Add a dependency\n- Special-case [customer] [customer]\n"
    );
    assert!(project.run("triage prompt").contains(&rules));
    let files = json!({ "files": [{ "path": "app/export.py", "reason": "Writes it" }] });
    for (answer, command) in [(files, "approve 1"), (good(), "propose"), (fix(), APPLY)] {
        // `apply` needs a choice. Before there are options, this is refused and does no harm.
        _ = project.output("triage choose 1:A");
        project.with_agent(&[answer], command);
        assert!(project.prompts()[0].contains(&rules), "{command}");
    }
}

#[test]
fn a_repositorys_links_cannot_lead_a_read_or_a_write_outside() {
    for part in ["", "/rules.md", "/approved"] {
        let project = Project::scanned();
        project.with_agent(&[good()], "propose");
        let outside = project.at("../outside");
        outside.write("rules.md", "secret");
        outside.write("approved/a.md", "secret");
        let link = project.root.join(format!(".review-summary{part}"));
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(format!("{}{part}", outside.root.display()), link).unwrap();

        let outputs = [
            "triage never x",
            "triage choose 1:A",
            &project.args(&[good()], "propose"),
        ]
        .map(|args| project.output(args));
        let errors = outputs.map(|output| output.stderr).concat();
        assert!(String::from_utf8_lossy(&errors).contains("is a symbolic link"));
        assert_eq!(outside.read("rules.md"), "secret");
        assert_eq!(outside.root.join("approved").read_dir().unwrap().count(), 1);
        assert!(!project.prompts().concat().contains("secret"));
    }
}

#[test]
fn rules_past_their_limit_are_refused() {
    let project = Project::scanned();
    project.write(".review-summary/rules.md", "x".repeat(33 << 10));
    project.refuses("triage prompt", "larger than the limit of 32 KiB");
}
