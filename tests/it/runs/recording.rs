//! What the brief, the inbox and an accept say of runs.

use review_summary::rounds::accept::GetShortfalls;

use super::*;

fn failures(repo: &Sandbox) -> Vec<String> {
    let mut phrases = repo.request(GetShortfalls {}).phrases;
    phrases.retain(|phrase| phrase.contains("failed"));
    phrases
}

fn age_runs(repo: &Sandbox) {
    let store = rusqlite::Connection::open(repo.store()).unwrap();
    let sql = "UPDATE runs SET started_at = '2020-01-01T00:00:00Z'";
    store.execute_batch(sql).unwrap();
}

#[test]
fn a_run_is_outdated_by_content_and_not_by_a_commit_or_a_marker() {
    let repo = project();
    repo.write("a.py", "one = 10\n");
    repo.run("run -- true");
    let keys = "command by status outcome text";
    let passed = ["true reviewer 0 passed passed on this text"];
    assert_eq!(runs(&repo, keys), passed);
    repo.commit();
    repo.write("a.py", "# REVIEW: why ten?\none = 10\n");
    repo.write("b.py", "# REVIEW: and this?\ntwo = 2\n");
    assert_eq!(runs(&repo, keys), passed);

    repo.write("a.py", "one = 11\n");
    repo.write("new.py", "three = 3\n");
    repo.git("rm -qf b.py");
    let outdated = "passed before a.py, b.py and new.py changed";
    assert_eq!(runs(&repo, "text"), [outdated]);
    assert!(repo.run("brief").contains(outdated));
    assert!(repo.run("inbox").contains(&format!("`true` {outdated}")));
    let changed = &repo.json("inbox")[0]["runs"][0]["changed_since"];
    assert_eq!(*changed, serde_json::json!(["a.py", "b.py", "new.py"]));
    let of_commit = repo.json("brief --since HEAD~ --until HEAD");
    assert_eq!(pick(&of_commit["runs"], "text"), ["passed on this text"]);

    repo.git("reset -q --hard");
    repo.git("clean -qf");
    assert_eq!(runs(&repo, keys), passed);
}

#[test]
fn the_text_is_the_one_that_the_command_began_on() {
    let repo = project();
    repo.at("sub").run("run -- sh -c 'echo two = 3 > ../b.py'");
    assert_eq!(
        runs(&repo, "folder text"),
        ["sub passed before b.py changed"]
    );
}

#[test]
fn a_shell_that_hides_the_status_of_a_check_gives_no_pass() {
    let repo = project();
    write_script(&repo, "../pytest", "exit 1");
    repo.run("run -- sh -c '../pytest | cat'");
    repo.run("run --shell -- '../pytest || true'");
    let expected = ["null status unknown, run on this text"; 2];
    assert_eq!(runs(&repo, "status text"), expected);
}

#[test]
fn an_accept_names_a_failure_until_a_later_run_answers_it() {
    let repo = project();
    let check = "run -- grep -q 10 a.py";
    repo.output(check);
    let failed = "`grep -q 10 a.py` failed with status 1";
    assert_eq!(failures(&repo), [format!("{failed} on this text")]);
    repo.write("a.py", "one = 10\n");
    repo.run("run -- true");
    assert_eq!(failures(&repo), [format!("{failed} before a.py changed")]);
    repo.run(check);
    assert_eq!(
        runs(&repo, "command status"),
        ["grep -q 10 a.py 0", "true 0"]
    );
    assert_eq!(failures(&repo), [""; 0]);

    repo.output("run -- no-such-program");
    repo.output("run -- grep -qx 2 -s b.py");
    assert_eq!(failures(&repo).len(), 2);
    repo.write("b.py", "2\n");
    repo.run("run -- grep -qx 2 b.py");
    assert_eq!(failures(&repo), [""; 0]);

    assert!(runs(&repo, "outcome text")[1].starts_with("outdated failed with status 1 before"));

    write_script(&repo, "../runner", "test $# = 0");
    repo.output("run -- ../runner --ignored");
    repo.output("run -- ../runner ./...");
    repo.write("b.py", "4\n");
    repo.run("run -- ../runner");
    assert_eq!(failures(&repo).len(), 2);

    write_script(&repo, "../make", "test $# = 0");
    repo.output("run -- ../make test");
    repo.write("b.py", "3\n");
    repo.run("run -- ../make");
    assert!(warnings(&repo, "submit --verdict accept").contains("`../make test` failed"));
}

#[test]
fn the_runs_of_other_work_are_left_out() {
    let repo = project();
    repo.git("worktree add -q -b other ../other");
    repo.at("../other").run("run -- echo elsewhere");
    repo.git("switch -qc first");
    repo.write("a.py", "one = 10\n");
    repo.commit();
    repo.run("run -- echo first");
    repo.git("switch -q main");
    assert_eq!(runs(&repo, "command"), [""; 0]);

    repo.run("run -- echo main");
    repo.git("switch -qc second");
    repo.write("b.py", "two = 20\n");
    assert_eq!(runs(&repo, "command"), ["echo main"]);
    age_runs(&repo);
    repo.run("submit --verdict accept");
    assert_eq!(runs(&repo, "command"), [""; 0]);
}

#[test]
fn a_repository_with_no_commit_has_runs() {
    let repo = Sandbox::folder();
    repo.git("init -q");
    repo.run("run -- true");
    repo.git("switch -qc work");
    repo.write("a.py", "one = 1\n");
    assert_eq!(runs(&repo, "text"), ["passed before a.py changed"]);
}

#[test]
fn code_that_changed_under_hooks_with_no_run_is_named() {
    let repo = project();
    let no_run = || repo.json("brief")["no_run"].as_str().map(String::from);
    repo.write("b.py", "two = 20\n");
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Document it");
    repo.write("README.md", "# One\n");
    agent.stop();
    assert_eq!(no_run(), None);

    agent.prompt("Edit it");
    repo.write("a.py", "one = 10\n");
    agent.stop();
    let sentence = no_run().unwrap();
    assert!(sentence.starts_with("claude changed code"));
    assert!(repo.run("brief").contains(&sentence) && repo.run("inbox").contains(&sentence));
    repo.run("run -- true");
    assert_eq!(no_run(), None);
}

#[test]
fn commands_and_their_output_reach_no_export_and_no_prompt() {
    let repo = project();
    repo.run("annotate a.py:1 -m why");
    repo.output("run -- sh -c 'echo hunter$((1 + 1)); exit 1' secret-word");
    assert!(repo.run("brief").contains("│ hunter2"));
    for args in ["summary --format json", "summary --format prompt"] {
        let text = repo.run(args);
        assert!(!text.contains("secret-word") && !text.contains("hunter"));
    }
    assert!(repo.run("summary --format prompt").contains(" -- COMMAND"));

    let mut as_agent = repo.command("brief --format json");
    let output = as_agent.env("CLAUDECODE", "1").output().unwrap();
    let brief: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(brief["runs"][0]["output"], "");
    assert_succeeds(repo.command("run -- true").env("CLAUDECODE", "1"));
    assert_eq!(runs(&repo, "by"), ["claude", "reviewer"]);
}

#[test]
fn runs_are_bounded_and_pruned() {
    let repo = project();
    repo.write("a.py", "one = 10\n");
    for number in 0..31 {
        repo.run(&format!("run -- echo {number}"));
    }
    let kept = runs(&repo, "output");
    assert_eq!((kept.len(), kept[29].as_str()), (30, "1"));
    assert!(repo.run("prune").starts_with("Nothing to prune"));
    age_runs(&repo);
    assert!(repo.run("prune").starts_with("Pruned 30 runs"));

    let store = rusqlite::Connection::open(repo.store()).unwrap();
    let texts = store.query_row("SELECT count(*) FROM blobs", [], |row| row.get(0));
    assert_eq!(texts.ok(), Some(0));
}
