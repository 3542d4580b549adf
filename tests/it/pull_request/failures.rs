//! Kills, limits, refusals, and what is missing before anything can start.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use super::*;

#[test]
fn a_push_that_is_killed_at_any_step_sends_each_thing_once() {
    let (repo, github) = with_pull_request();
    github.state().comment(VIEWER, "a.rs:4", "Typo");
    repo.run("pr pull");
    let old = id_of(&repo, "Typo");
    repo.run(&format!("edit {old} -m Mended"));
    repo.run(&format!("resolve {old}"));
    let new = repo.run("annotate a.rs:5 -m Line");
    repo.run(&format!("reply {new} -m Reply"));
    repo.run("annotate b.rs -m File");
    repo.run("submit --verdict revise");

    for step in [
        "StartReview",
        "AddThread",
        "SubmitReview",
        "Reply",
        "EditComment",
        "Resolve",
    ] {
        github.kill_after(step, "pr push --yes");
        assert_eq!(repo.run("pr pull"), NOTHING_NEW, "after {step}");
    }
    expect![[r#"
        CHANGES_REQUESTED ada: Verdict: **revise**
        a.rs RIGHT 4-4 resolved
          ada: Mended
        a.rs RIGHT 5-5
          ada: Line
          ada: Reply
        b.rs
          ada: File
    "#]]
    .assert_eq(&github.state().published());
    assert_in_step(&repo, &github);
}

#[test]
fn a_read_that_times_out_is_repeated_and_a_change_is_not() {
    let (repo, github) = with_pull_request();
    github.state().comment("bo", "a.rs:5", "Question");
    github.fail("Threads", Fault::BadGateway);
    repo.run("pr pull");
    repo.run(&format!("reply {} -m Answer", id_of(&repo, "Question")));

    github.fail("Reply", Fault::BadGateway);
    let stopped = repo.output("pr push --yes");
    assert!(
        String::from_utf8_lossy(&stopped.stderr).contains("HTTP 502"),
        "{stopped:?}"
    );
    assert_eq!(github.take_changes(), ["Reply"]);
    assert_in_step(&repo, &github);
}

#[test]
fn rate_limits_are_waited_out_and_changes_are_a_second_apart() {
    let (repo, github) = with_pull_request();
    repo.run("annotate a.rs:5 -m Line");
    github.fail("Reviews", Fault::RateLimit(3000));
    repo.refuses("pr pull", "try again in 50 min");

    github.fail("StartReview", Fault::RateLimit(2));
    let mut push = repo.command("pr push --yes");
    let output = push
        .env_remove("REVIEW_SUMMARY_TEST_NO_PAUSES")
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("rate limit asks for 2 s"));
    let state = github.state();
    let changes = Vec::from_iter(state.requests.iter().filter(|it| it.is_change));
    let [refused, started, submitted] = changes[..] else {
        panic!("there were {} changes", changes.len());
    };
    assert!(started.at - refused.at >= Duration::from_secs(2));
    assert!(submitted.at - started.at >= Duration::from_secs(1));
}

#[test]
fn a_comment_that_github_drops_goes_on_its_file() {
    let (repo, github) = with_pull_request();
    github.state().dropped_line = Some(1);
    repo.run("annotate b.rs:1 -m Dropped");
    assert!(warnings(&repo, "pr push --yes").contains("went as a file comment"));
    let expected = "b.rs\n  ada: On `b.rs:1`: / ``` / fn b() {} / ``` / Dropped\n";
    assert_eq!(github.state().published(), expected);
}

#[test]
fn a_comment_that_github_refuses_goes_on_its_file_and_holds_up_no_other() {
    let (repo, github) = with_pull_request();
    github.state().refused_line = Some(1);
    repo.run("annotate a.rs:5 -m Taken");
    repo.run("annotate b.rs:1 -m Refused");
    assert!(warnings(&repo, "pr push --yes").contains("went as a file comment"));
    expect![[r#"
        a.rs RIGHT 5-5
          ada: Taken
        b.rs
          ada: On `b.rs:1`: / ``` / fn b() {} / ``` / Refused
    "#]]
    .assert_eq(&github.state().published());
    assert_in_step(&repo, &github);
}

#[test]
fn a_rate_limit_under_the_status_200_is_not_taken_for_an_empty_list() {
    let (repo, github) = with_pull_request();
    github.state().comment("bo", "a.rs:5", "Stays");
    repo.run("pr pull");
    github.fail("Threads", Fault::PointsUsedUp);
    assert!(warnings(&repo, "pr pull").contains("rate limit"));
    assert_eq!(repo.listed("text"), ["Stays"]);
}

#[test]
fn it_stops_if_either_side_changes_after_the_preview() {
    let (repo, github) = with_pull_request();
    let id = repo.run("annotate a.rs:5 -m Shown");
    let meanwhile: [&dyn Fn(); 3] = [
        &|| drop(repo.run(&format!("edit {id} -m 'Never shown'"))),
        &|| _ = github.state().comment("bo", "a.rs:5", "Wait"),
        &|| {
            repo.commit();
            github.push_commits();
        },
    ];
    for change in meanwhile {
        let mut push = repo.command("pr push");
        push.stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut push = push.spawn().unwrap();
        let mut preview = BufReader::new(push.stdout.take().unwrap());
        preview.read_until(b'?', &mut Vec::new()).unwrap();
        change();
        push.stdin.take().unwrap().write_all(b"y\n").unwrap();
        let stopped = push.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&stopped.stderr);
        assert!(said.contains("changed since the preview"), "{said}");
    }
    assert_eq!(github.take_changes(), [""; 0]);
}

#[test]
fn a_draft_on_github_is_neither_published_nor_discarded() {
    let (repo, github) = with_pull_request();
    github.state().review(VIEWER, "PENDING", "Half a thought");
    repo.run("annotate a.rs:5 -m Line");
    repo.refuses("pr push --yes", "you have a pending review");
    assert_eq!(github.take_changes(), [""; 0]);
}

#[test]
fn it_says_whether_the_pull_request_the_login_or_gh_is_missing() {
    let (repo, github) = with_pull_request();
    repo.refuses("pr pull 7", "no pull request with the number 7");
    github.state().author = None;
    repo.refuses(
        "pr pull",
        "no pull request for this branch; open one with `gh pr create`",
    );

    let hosts = "../.config/gh/hosts.yml";
    repo.replace(hosts, "made-up", "expired");
    repo.refuses("pr pull", "gh auth login");
    repo.write(hosts, "");
    repo.refuses("pr push", "gh auth login");

    let only_git = repo.at("../only-git");
    let git = repo
        .program("sh")
        .args(["-c", "command -v git"])
        .output()
        .unwrap();
    let git = String::from_utf8(git.stdout).unwrap();
    std::os::unix::fs::symlink(git.trim(), only_git.root.join("git")).unwrap();
    let output = repo
        .command("pr pull")
        .env("PATH", &only_git.root)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("gh, is not installed"), "{said}");
    assert!(!repo.store().exists());
}
