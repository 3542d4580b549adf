//! What a push shows, and what it sends.

use super::*;

fn annotations_go_on_lines_only_inside_the_forges_diff(kind: ForgeKind) {
    let (repo, forge) = with_forge(kind);
    forge.state().page_size = 1;
    // The work tree is ahead of what was pushed.
    repo.replace("a.rs", "let value_1 ", "use unpushed;\nlet value_1 ");
    for args in [
        "a.rs:5-6 -m Range --category bug --severity major",
        "a.rs:25 --old -m Removed",
        "a.rs:16 -m 'Outside the diff'",
        "a.rs:1 -m Unpushed",
        "b.rs -m File --author builder",
        "c.rs:1 -m 'Unchanged file'",
        "-m Overall",
        "a.rs:6 -m Secret --private",
    ] {
        repo.run(&format!("annotate {args}"));
    }
    repo.run("submit --verdict revise -m Nearly");

    let preview = repo.run("pr push --dry-run");
    assert_eq!(forge.take_changes(), [""; 0]);
    assert!(!preview.contains("Secret"), "{preview}");
    assert!(repo.run("pr push --yes").starts_with(&preview));
    let published = forge.state().published();
    let on_files = published.find("a.rs RIGHT").zip(published.find("File\n"));
    let (start, end) = on_files.unwrap();
    let on_files = &published[start..end + "File\n".len()];
    expect![[r#"
        a.rs RIGHT 4-5
          ada: **Bug · Major** / Range
        a.rs LEFT 25-25
          ada: Removed
        a.rs
          ada: On `a.rs:16`: / ``` / let value_15 = compute_15(input_15); / ``` / Outside the diff
        a.rs
          ada: On `a.rs:1`: / ``` / use unpushed; / ``` / Unpushed
        b.rs
          ada: _Written by `builder`:_ / File
    "#]]
    .assert_eq(on_files);
    let (changes, the_rest) = match kind {
        ForgeKind::GitHub => (
            [&["StartReview"][..], &["AddThread"; 3], &["SubmitReview"]].concat(),
            expect![[r#"
                CHANGES_REQUESTED ada: Verdict: **revise** / Nearly / On `c.rs:1`: / ``` / fn c() {} / ``` / Unchanged file / Overall
            "#]],
        ),
        ForgeKind::GitLab => (
            [&["AddThread"; 7][..], &["RequestChanges", "SubmitReview"]].concat(),
            expect![[r#"
                CHANGES_REQUESTED ada: Verdict: **revise** / Nearly
                (general)
                  ada: On `c.rs:1`: / ``` / fn c() {} / ``` / Unchanged file
                (general)
                  ada: Overall
            "#]],
        ),
    };
    the_rest.assert_eq(&published.replace(on_files, ""));
    assert_eq!(forge.take_changes(), changes);
    assert_in_step(&repo, &forge);
}
on_both_forges!(annotations_go_on_lines_only_inside_the_forges_diff);

#[test]
fn a_file_saved_on_windows_takes_comments_on_lines_and_a_binary_one_as_a_whole() {
    let (repo, github) = with_pull_request();
    repo.write("w.cs", "\u{feff}one\r\n\ttwo \r\nthree\r\n");
    repo.write("logo.png", [0, 1]);
    repo.commit();
    github.push_commits();
    repo.run("annotate w.cs:1-2 -m Top");
    repo.run("annotate logo.png -m Blurred");
    repo.run("pr push --yes");
    expect![[r#"
        w.cs RIGHT 1-2
          ada: Top
        logo.png
          ada: Blurred
    "#]]
    .assert_eq(&github.state().published());
}

#[test]
fn it_asks_and_sends_nothing_without_a_yes() {
    let (repo, github) = with_pull_request();
    let id = repo.run("annotate a.rs:5 -m 'One\nTwo'");
    let unanswered = repo.output("pr push");
    assert_eq!(unanswered.status.code(), Some(2));
    expect![[r#"
        To http://github.localhost/acme/notes/pull/12

        a.rs:5  comment  ID
          │ One
          │ Two

        Send this to acme/notes#12? [y/N] 
    "#]]
    .assert_eq(&String::from_utf8_lossy(&unanswered.stdout).replace(&id, "ID"));
    assert!(at_terminal(&repo, "pr push", "\n").contains("Nothing was sent."));
    assert_eq!(github.take_changes(), [""; 0]);
}

fn only_a_person_approves_and_only_the_head_that_they_accepted(kind: ForgeKind) {
    let (repo, forge) = with_forge(kind);
    repo.run("annotate a.rs:5 -m Nit");
    repo.write("b.rs", "fn not_pushed() {}\n");
    repo.run("submit --verdict accept -m Good");
    assert!(warnings(&repo, "pr push --dry-run").contains("is not what you accepted"));

    repo.commit();
    forge.push_commits();
    assert!(warnings(&repo, "pr push --yes").contains("only you can approve"));
    assert_eq!(forge.state().published(), "a.rs RIGHT 5-5\n  ada: Nit\n");
    assert!(at_terminal(&repo, "pr push --yes", "").contains("Nothing to push"));

    // GitLab takes an approval apart from its words, so a push can be killed between the two.
    if kind == ForgeKind::GitLab {
        forge.state().review(VIEWER, "APPROVED", "");
    }

    let said = at_terminal(&repo, "pr push", "y\n");
    assert!(
        said.contains("APPROVES") && !said.contains("refused"),
        "{said}"
    );
    let published = forge.state().published();
    assert!(
        published.starts_with("APPROVED ada: Verdict: **accept** / Good\n"),
        "{published}"
    );
    assert_in_step(&repo, &forge);
    assert_eq!(pick(&repo.json("reviews"), "id"), ["1"]);
}
on_both_forges!(only_a_person_approves_and_only_the_head_that_they_accepted);

#[test]
fn on_ones_own_pull_request_the_verdict_is_a_comment() {
    let (repo, github) = with_pull_request();
    github.state().author = Some(VIEWER);
    repo.run("submit --verdict reject");
    repo.run("pr push --yes");
    assert_eq!(
        github.state().published(),
        "COMMENTED ada: Verdict: **reject**\n"
    );
}

#[test]
fn findings_and_older_annotations_go_only_if_picked() {
    let (repo, github) = with_pull_request();
    let origin = json!({ "kind": "finding", "name": "lint", "key": "1", "trust": "trusted" });
    let finding = json!({
        "id": "found", "kind": "annotation", "path": "b.rs", "author": "lint", "text": "Unused",
        "status": "open", "origin": origin,
    });
    let export = json!({ "version": 1, "comments": [finding], "scores": [] });
    repo.write("../export.json", export.to_string());
    // The released format's fixture holds a review of this branch, once the branch has its name.
    let fixture = std::fs::read(project_file("tests/stores/v1.sqlite3")).unwrap();
    repo.write(".git/review-summary/store.sqlite3", fixture);
    repo.run("reviews --take 1");
    repo.run("start --base main");
    repo.run("import ../export.json");
    let older = id_of(&repo, "range");

    let preview = repo.run("pr push --dry-run");
    assert_eq!(
        preview.matches("an older annotation").count(),
        4,
        "{preview}"
    );
    assert!(preview.contains("a finding of lint"), "{preview}");
    repo.refuses("pr push --yes --pick typo", "no comment has the id");
    repo.run(&format!("pr push --yes --pick found --pick {older}"));
    let published = github.state().published();
    assert_eq!(published.matches("  ada: ").count(), 2, "{published}");
    assert!(published.contains("range\n") && published.contains("_Written by `lint`:_ / Unused"));
}

#[test]
fn a_question_that_an_agent_answered_goes_only_if_picked() {
    let (repo, github) = with_pull_request();
    repo.run("--agent 'echo Because.' ask a.rs:5 -m Why?");
    repo.run("annotate a.rs:5 -m Wrong");
    assert!(
        repo.run("pr push --dry-run")
            .contains("an answered question")
    );
    repo.run("pr push --yes");
    let published = github.state().published();
    assert!(published.contains("Wrong"), "{published}");
    assert!(!published.contains("Why?") && !published.contains("Because."));
}

#[test]
fn replies_and_resolutions_follow_the_review_and_a_reply_to_a_body_goes_in_one() {
    let (repo, github) = with_pull_request();
    github.state().review("bo", "COMMENTED", "Why?");
    let thread = github.state().comment("bo", "a.rs:5", "Settled");
    github.state().threads[thread].is_resolved = true;
    repo.run("pr pull");
    repo.run(&format!("reply {} -m Because", id_of(&repo, "Why?")));
    repo.run(&format!("reopen {}", id_of(&repo, "Settled")));
    let new = repo.run("annotate b.rs:1 -m Rename");
    repo.run(&format!("reply {new} -m Done --addressed --author builder"));
    repo.run(&format!("resolve {new}"));

    repo.run("pr push --yes");
    expect![[r#"
        COMMENTED bo: Why?
        COMMENTED ada: In reply to http://github.localhost/acme/notes/pull/12#review_1: / Because
        a.rs RIGHT 5-5
          bo: Settled
        b.rs RIGHT 1-1 resolved
          ada: Rename
          ada: _Written by `builder`:_ / Done
    "#]]
    .assert_eq(&github.state().published());
    assert_in_step(&repo, &github);
    github.state().edit("Because", "Since");
    repo.run("pr pull");
    assert_eq!(replies(&repo), ["ada Since"]);
}

#[test]
fn more_comments_than_one_request_takes_still_make_one_review() {
    let (repo, github) = with_pull_request();
    let comment = |number| {
        json!({
            "id": format!("c{number}"), "kind": "annotation", "path": "b.rs", "line": 1,
            "quote": "fn b() {}", "author": "ada", "text": "Again", "status": "open",
        })
    };
    // A request takes 30.
    let comments = Vec::from_iter((0..31).map(comment));
    let export = json!({ "version": 1, "comments": comments, "scores": [] });
    repo.write("../export.json", export.to_string());
    repo.run("import ../export.json");
    let picks = String::from_iter((0..31).map(|number| format!(" --pick c{number}")));
    repo.run(&format!("pr push --yes{picks}"));
    assert_eq!(
        github.take_changes(),
        ["StartReview", "AddThread", "SubmitReview"]
    );
    assert_eq!(
        github.state().published().matches("b.rs RIGHT 1-1").count(),
        31
    );
}

#[test]
fn it_warns_of_resolving_what_was_not_pulled_and_of_a_closed_pull_request() {
    let (repo, github) = with_pull_request();
    let thread = github.state().comment("bo", "a.rs:5", "Broken");
    repo.run("pr pull");
    repo.run(&format!("resolve {}", id_of(&repo, "Broken")));
    github.state().reply(thread, "bo", "Still broken");
    assert!(warnings(&repo, "pr push --dry-run").contains("that you have not pulled"));
    repo.run("pr pull");
    assert_eq!(warnings(&repo, "pr push --dry-run"), "");

    github.state().progress = "closed";
    assert!(warnings(&repo, "pr push --dry-run").contains("the pull request is closed"));
}

#[test]
fn what_an_accepted_review_has_not_sent_is_named_once_another_has_begun() {
    let (repo, github) = with_pull_request();
    github.state().comment("bo", "a.rs:5", "Question");
    repo.run("pr pull");
    let id = id_of(&repo, "Question");
    repo.run(&format!("reply {id} -m Answer"));
    repo.run(&format!("resolve {id}"));
    repo.run("annotate b.rs -m Late");
    repo.run("submit --verdict accept");
    github.state().comment("bo", "b.rs:1", "Afterthought");
    repo.run("pr pull");

    let said = warnings(&repo, "pr push --yes");
    let note = "has 4 items not pushed yet: `review-summary pr push --review 1`";
    assert!(said.contains(note), "{said}");
    at_terminal(&repo, "pr push --review 1", "y\n");
    expect![[r#"
        APPROVED ada: Verdict: **accept**
        a.rs RIGHT 5-5 resolved
          bo: Question
          ada: Answer
        b.rs RIGHT 1-1
          bo: Afterthought
        b.rs
          ada: Late
    "#]]
    .assert_eq(&github.state().published());
    assert_eq!(warnings(&repo, "pr push --yes"), "");
    assert_in_step(&repo, &github);
}
