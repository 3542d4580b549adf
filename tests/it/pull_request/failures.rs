//! Kills, limits, refusals, and what is missing before anything can start.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use super::*;

fn a_push_that_is_killed_at_any_step_sends_each_thing_once(kind: ForgeKind) {
    let (repo, forge) = with_forge(kind);
    forge.state().comment(VIEWER, "a.rs:4", "Typo");
    repo.run("pr pull");
    let old = id_of(&repo, "Typo");
    repo.run(&format!("edit {old} -m Mended"));
    repo.run(&format!("resolve {old}"));
    let new = repo.run("annotate a.rs:5 -m Line");
    repo.run(&format!("reply {new} -m Reply"));
    repo.run("annotate b.rs -m File");
    repo.run("submit --verdict revise");

    let review = match kind {
        ForgeKind::GitHub => ["StartReview", "AddThread", "SubmitReview"],
        ForgeKind::GitLab => ["AddThread", "RequestChanges", "SubmitReview"],
    };
    for step in review
        .into_iter()
        .chain(["Reply", "EditComment", "Resolve"])
    {
        forge.kill_after(step, "pr push --yes");
        assert_eq!(
            repo.run("pr pull"),
            pulled(&forge, "nothing new"),
            "after {step}"
        );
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
    .assert_eq(&forge.state().published());
    assert_in_step(&repo, &forge);
}
on_both_forges!(a_push_that_is_killed_at_any_step_sends_each_thing_once);

fn a_read_that_times_out_is_repeated_and_a_change_is_not(kind: ForgeKind) {
    let (repo, forge) = with_forge(kind);
    forge.state().comment("bo", "a.rs:5", "Question");
    forge.fail("Overview", Fault::RateLimit(0));
    forge.fail("Threads", Fault::BadGateway);
    repo.run("pr pull");
    repo.run(&format!("reply {} -m Answer", id_of(&repo, "Question")));

    forge.fail("Reply", Fault::BadGateway);
    let stopped = repo.output("pr push --yes");
    assert!(
        String::from_utf8_lossy(&stopped.stderr).contains("HTTP 502"),
        "{stopped:?}"
    );
    assert_eq!(forge.take_changes(), ["Reply"]);
    assert_in_step(&repo, &forge);
}
on_both_forges!(a_read_that_times_out_is_repeated_and_a_change_is_not);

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
fn a_comment_that_github_drops_or_refuses_goes_elsewhere_and_holds_up_no_other() {
    let (repo, github) = with_pull_request();
    let mut state = github.state();
    (state.dropped_line, state.refused_line) = (Some(4), Some(6));
    state.too_large = Some("b.rs");
    drop(state);
    for args in [
        "a.rs:4 -m Dropped",
        "a.rs:5 -m Taken",
        "a.rs:6 -m Refused",
        "b.rs -m File",
    ] {
        repo.run(&format!("annotate {args}"));
    }
    let id = repo.run("annotate b.rs:1 -m Large");
    repo.run(&format!("reply {id} -m Answer"));
    repo.run(&format!("resolve {id}"));
    let said = warnings(&repo, "pr push --yes");
    for note in [
        "lines of a.rs, so it went as a file",
        "on b.rs, so it went in the review's body",
    ] {
        assert_eq!(said.matches(note).count(), 2, "{said}");
    }
    expect![[r#"
        COMMENTED ada: On `b.rs`: / File / On `b.rs:1`: / ``` / fn b() {} / ``` / Large
        COMMENTED ada: In reply to http://github.localhost/acme/notes/pull/12#review_1: / Answer
        a.rs RIGHT 5-5
          ada: Taken
        a.rs
          ada: On `a.rs:4`: / ``` / let value_4 = compute_4(input_4); / ``` / Dropped
        a.rs
          ada: On `a.rs:6`: / ``` / let value_6 = compute_6(input_6); / ``` / Refused
    "#]]
    .assert_eq(&github.state().published());
    assert_in_step(&repo, &github);
}

#[test]
fn a_read_that_fails_under_the_status_200_is_repeated() {
    let (repo, github) = with_pull_request();
    github.state().comment("bo", "a.rs:5", "Stays");
    github.fail("PullRequestForBranch", Fault::QueryTimedOut);
    github.fail("Threads", Fault::QueryTimedOut);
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

fn it_says_whether_the_pull_request_the_login_or_the_program_is_missing(kind: ForgeKind) {
    let (repo, forge) = with_forge(kind);
    let (noun, program, create, logins) = match kind {
        ForgeKind::GitHub => ("pull", "gh", "gh pr create", "../.config/gh/hosts.yml"),
        ForgeKind::GitLab => ("merge", "glab", "glab mr create", "../glab/config.yml"),
    };
    repo.refuses("pr pull 7", &format!("no {noun} request with the number 7"));
    forge.state().author = None;
    let advice = format!("no {noun} request for this branch; open one with `{create}`");
    repo.refuses("pr pull", &advice);

    let advice = format!("run `{program} auth login`");
    repo.replace(logins, "made-up-token", "expired");
    repo.refuses("pr pull", &advice);
    match kind {
        ForgeKind::GitHub => repo.write(logins, ""),
        ForgeKind::GitLab => repo.replace(logins, "expired", ""),
    }
    repo.refuses("pr push", &advice);

    // A host of one's own is taken for GitHub, until the setting says otherwise.
    repo.git("remote set-url origin git@code.localhost:acme/notes.git");
    if kind == ForgeKind::GitLab {
        repo.git("config review-summary.forge gitlab");
    }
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
    assert!(
        said.contains(&format!("{program}, is not installed")),
        "{said}"
    );
    assert_eq!(
        said.contains("review-summary.forge"),
        kind == ForgeKind::GitHub
    );
    assert!(!repo.store().exists());
}
on_both_forges!(it_says_whether_the_pull_request_the_login_or_the_program_is_missing);
