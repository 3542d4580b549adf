//! What a thread becomes, and where it is placed.

use super::*;

fn every_kind_of_thread_comes_in_from_every_page(kind: ForgeKind) {
    let (repo, forge) = with_forge(kind);
    let mut state = forge.state();
    state.page_size = 2;
    state.review_with_remark("cy", "CHANGES_REQUESTED", "Needs tests");
    let range = state.comment("bo", "a.rs:4-6", "Range");
    for text in ["one", "two", "three", "four"] {
        state.reply(range, VIEWER, text);
    }
    state.comment("bo", "a.rs:old:25", "Old side");
    let file = state.comment("bo", "b.rs", "File");
    state.threads[file].is_resolved = true;
    state.comment("bo", "b.rs:1", "Or\r\n```suggestion\r\nfn bee() {}\r\n```");
    state.review(VIEWER, "PENDING", "A draft");
    drop(state);

    assert_eq!(repo.run("pr pull 12"), pulled(&forge, "5 new threads"));
    let expected = [
        "null null null null cy Major open Needs tests",
        "a.rs 4 6 new bo Minor open Range",
        "a.rs 25 25 old bo Minor open Old side",
        "b.rs null null null bo Minor resolved File",
        "b.rs 1 1 new bo Minor open Or\n```suggestion\nfn bee() {}\n```",
    ];
    assert_eq!(
        repo.listed("path line end_line side author severity status text"),
        expected
    );
    let listed = repo.json("list");
    assert_eq!(
        pick(&listed[1]["replies"], "text"),
        ["one", "two", "three", "four"]
    );
    assert_eq!(listed[2]["quote"], "let value_25 = compute_25(input_25);");
    assert_eq!(repo.output("check").status.code(), Some(1));
    assert_in_step(&repo, &forge);

    repo.run(&format!("apply {}", id_of(&repo, "bee")));
    assert_eq!(repo.read("b.rs"), "fn bee() {}\n");
}
on_both_forges!(every_kind_of_thread_comes_in_from_every_page);

fn a_request_for_changes_fails_the_check_until_it_is_lifted(kind: ForgeKind) {
    let (repo, forge) = with_forge(kind);
    let mut state = forge.state();
    for (author, line) in [("bo", 4), ("cy", 5), ("cy", 6)] {
        let place = format!("a.rs:{line}");
        state.comment(author, &place, &place);
        state.reviews.last_mut().unwrap().state = "CHANGES_REQUESTED".into();
    }
    drop(state);
    repo.run("pr pull");
    assert_eq!(repo.listed("severity"), ["Major"; 3]);
    repo.run(&format!("edit {} --severity info", id_of(&repo, "a.rs:6")));

    forge.state().review("cy", "APPROVED", "");
    assert_eq!(repo.run("pr pull"), pulled(&forge, "1 less severe"));
    assert_eq!(repo.listed("severity"), ["Major", "Minor", "Info"]);
    assert_eq!(repo.output("check").status.code(), Some(1));

    forge.state().reviews[0].state = "DISMISSED".into();
    forge.state().progress = "merged";
    assert!(warnings(&repo, "pr pull").contains(" request is merged"));
    repo.run("check");
}
on_both_forges!(a_request_for_changes_fails_the_check_until_it_is_lifted);

#[test]
fn a_request_that_an_earlier_release_pulled_is_lifted_too() {
    let (repo, github) = with_pull_request();
    for author in ["bo", "cy"] {
        github.state().review(author, "CHANGES_REQUESTED", "No");
    }
    github.state().comment("bo", "a.rs:5", "Plain");
    repo.run("pr pull");
    repo.run(&format!("edit {} --severity major", id_of(&repo, "Plain")));
    let store = rusqlite::Connection::open(repo.store()).unwrap();
    let forget = "DELETE FROM links WHERE role = 'severity'";
    assert_eq!(store.execute(forget, []), Ok(3));

    github.state().review("bo", "APPROVED", "");
    github.state().reviews[1].state = "DISMISSED".into();
    assert_eq!(repo.run("pr pull"), pulled(&github, "2 less severe"));
    assert_eq!(repo.listed("severity"), ["Info", "Info", "Major"]);

    repo.run(&format!("edit {} --severity major", id_of(&repo, "No")));
    assert_in_step(&repo, &github);
}

#[test]
fn a_colleagues_reply_opens_an_answered_question_again() {
    let (repo, github) = with_pull_request();
    repo.run("--agent 'echo Because' ask a.rs:5 -m Why");
    repo.run(&format!("pr push --yes --pick {}", id_of(&repo, "Why")));
    assert_in_step(&repo, &github);
    repo.run("check --fail-on info");

    github.state().reply(0, "bo", "That is wrong");
    repo.run("pr pull");
    assert!(
        repo.run("summary --format prompt")
            .contains("That is wrong")
    );
}

#[test]
fn evidence_starts_at_the_threads_commit_and_leaves_out_a_rebase() {
    let (repo, github) = with_pull_request();
    github.state().review("bo", "COMMENTED", "Add a test");
    repo.git("checkout -q main");
    repo.write("c.rs", "fn upstream() {}\n");
    repo.commit();
    repo.git("rebase -q main feature");
    repo.write("test.rs", "fn test() {}\n");
    repo.commit();
    github.push_commits();

    repo.run("pr pull");
    let shown = repo.json(&format!("show {}", id_of(&repo, "Add a test")));
    assert_eq!(pick(&shown["hunks"], "path"), ["test.rs"]);
}

fn a_thread_on_a_commit_that_the_clone_lacks_is_placed_all_the_same(kind: ForgeKind) {
    let (repo, forge) = with_forge(kind);
    forge.state().comment("bo", "a.rs:24-25", "New side");
    forge.state().comment("bo", "a.rs:old:5", "Old side");
    let lost = repo.git("rev-parse HEAD");
    repo.replace("a.rs", "let value_1 ", "use net;\nlet value_1 ");
    repo.replace("a.rs", "timeout", "deadline");
    repo.git("commit -q -a --amend -m amended");
    repo.git("reflog expire --expire=now --all");
    repo.git("gc -q --prune=now");
    assert!(
        !repo
            .git("cat-file --batch-all-objects --batch-check")
            .contains(&lost)
    );
    forge.push_commits();

    repo.run("pr pull");
    let expected = ["5 5 old unchanged", "25 26 new edited"];
    assert_eq!(repo.listed("line end_line side code"), expected);
    let shown = repo.run(&format!("show {}", id_of(&repo, "New side")));
    assert!(
        shown.contains("- let value_25 = compute_25(input_25, timeout);"),
        "{shown}"
    );
}
on_both_forges!(a_thread_on_a_commit_that_the_clone_lacks_is_placed_all_the_same);

#[test]
fn a_thread_that_was_deleted_here_or_accepted_comes_back_only_with_news() {
    let (repo, github) = with_pull_request();
    let thread = github.state().comment("bo", "a.rs:5", "First");
    repo.run("pr pull");
    repo.run(&format!("delete {}", id_of(&repo, "First")));
    assert_eq!(repo.run("pr pull"), NOTHING_NEW);
    github.state().reply(thread, "bo", "Well?");
    repo.run("pr pull");
    assert_eq!(replies(&repo), ["bo Well?"]);

    repo.run("submit --verdict accept");
    assert_eq!(repo.run("pr pull"), NOTHING_NEW);
    assert_eq!(pick(&repo.json("reviews"), "id"), ["1"]);
    github.state().reply(thread, "bo", "Still?");
    repo.run("pr pull");
    assert_eq!(replies(&repo), ["bo Well?", "bo Still?"]);
}

#[test]
fn a_thread_that_came_in_an_export_is_not_added_again() {
    let (repo, github) = with_pull_request();
    let thread = github.state().comment("bo", "a.rs:5", "First");
    github.state().reply(thread, "bo", "Second");
    repo.run("pr pull");
    repo.write("../export.json", repo.run("summary --format json"));
    std::fs::remove_dir_all(repo.store().parent().unwrap()).unwrap();
    repo.run("import ../export.json");

    assert_eq!(repo.run("pr push --yes"), NOTHING_TO_PUSH);
    assert_eq!(repo.run("pr pull"), NOTHING_NEW);
    assert_eq!(repo.listed("text"), ["First"]);
    assert_eq!(replies(&repo), ["bo Second"]);
}

#[test]
fn no_other_command_makes_a_request() {
    let (repo, github) = with_pull_request();
    github.state().comment("bo", "a.rs:5", "First");
    repo.run("pr pull");
    github.state().requests.clear();
    let id = id_of(&repo, "First");
    for args in [
        "summary",
        "diff",
        "check",
        "annotate -m new",
        "submit --verdict revise",
    ] {
        repo.run(args);
    }
    for verb in ["show", "reply -m yes", "resolve"] {
        repo.run(&format!("{verb} {id}"));
    }
    assert_eq!(github.state().requests.len(), 0);
}

#[test]
fn an_agent_cannot_choose_where_the_next_push_goes() {
    let (repo, github) = with_pull_request();
    github.state().comment("bo", "a.rs:5", "First");
    let agent = repo.under("CLAUDECODE");
    // Now the pull request is not the branch's, and can be reached only by its number.
    repo.git("switch -qc apart");
    agent.refuses(
        "pr pull 12",
        "only the reviewer may choose the pull request",
    );
    assert_eq!(repo.listed("text"), [""; 0]);
    repo.run("pr pull 12");
    assert_eq!(agent.run("pr pull 12"), NOTHING_NEW);
}
