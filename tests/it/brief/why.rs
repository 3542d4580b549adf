//! Why a change was made.

use serde_json::json;

use crate::harness::*;
use crate::pull_request::with_pull_request;

const PROMPT: &str = "Add an export.\n\nThe staging password is hunter2.";

fn asked(repo: &Sandbox, args: &str) -> Vec<String> {
    pick(&repo.json(&format!("brief {args}"))["asked"], "source text")
}

fn turn(repo: &Sandbox, session: &str, prompt: &str, path: &str) {
    let agent = HookedAgent::claude(repo, session);
    agent.prompt(prompt);
    repo.write(path, prompt.len().to_string());
    agent.stop();
}

#[test]
fn whole_prompts_the_approved_plan_and_subjects_are_given_with_the_agents_account() {
    let repo = Sandbox::repo(&[("a.txt", "a\n")]);
    repo.git("switch -qc export");
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt(PROMPT);
    for (plan, verdict) in [("# First", "revise -m No"), ("# Second", "accept")] {
        let hook = agent.hold(&agent.plan_event(plan));
        let plan = repo
            .request(review_summary::turns::GetAgents {})
            .waiting
            .remove(0)
            .plan;
        let copy = repo.at(plan
            .unwrap()
            .file
            .as_path()
            .parent()
            .unwrap()
            .to_str()
            .unwrap());
        copy.run(&format!("submit --verdict {verdict}"));
        assert!(hook.decision().is_some());
    }
    repo.write("a.txt", "b\n");
    repo.git("commit -qam 'Export notes' -m 'And a body.'");
    agent.stop();
    turn(&repo, "s", "Now test it", "b.txt");

    let prompt = format!("prompt {PROMPT}");
    let all = [
        &prompt,
        "prompt Now test it",
        "plan # Second",
        "commit Export notes",
    ];
    assert_eq!(asked(&repo, ""), all);
    assert_eq!(asked(&repo, "--since turn"), ["prompt Now test it"]);
    let brief = Agent::connect(&repo).call("get_brief", json!({})).unwrap();
    assert_eq!(brief, repo.json("brief"));
    assert_eq!(brief["account"], "Done.");

    repo.run("annotate a.txt:1 -m Why");
    for args in ["summary --format json --private", "summary --format prompt"] {
        assert!(!repo.run(args).contains("hunter2"), "{args}");
    }
}

#[test]
fn a_plan_that_was_approved_in_the_agents_own_window_is_given() {
    let repo = Sandbox::repo(&[("a.txt", "a\n")]);
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Plan it");
    let fields = json!({ "tool_name": "ExitPlanMode", "tool_response": { "plan": "# Plan" } });
    agent.tell(&agent.event("PostToolUse", fields));
    repo.write("a.txt", "b\n");
    agent.stop();
    assert_eq!(asked(&repo, ""), ["prompt Plan it", "plan # Plan"]);
}

#[test]
fn talk_from_before_an_accept_is_left_out() {
    let repo = Sandbox::repo(&[("a.txt", "a\n")]);
    turn(&repo, "s", "The first task", "a.txt");
    repo.commit();
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("What does it do?");
    agent.stop();
    // Times are in whole seconds.
    std::thread::sleep(std::time::Duration::from_secs(1));
    repo.run("submit --verdict accept");
    turn(&repo, "s", "The second task", "b.txt");
    assert_eq!(asked(&repo, ""), ["prompt The second task"]);
}

#[test]
fn the_prompts_of_other_work_are_left_out_and_a_rebase_loses_none() {
    let repo = Sandbox::repo(&[("a.txt", "a\n")]);
    turn(&repo, "old", "Merged long ago", "a.txt");
    repo.commit();
    repo.git("switch -qc other");
    turn(&repo, "other", "On another branch", "other.txt");
    repo.commit();
    repo.git("switch -qc feature main");
    turn(&repo, "new", "This work", "a.txt");
    assert_eq!(asked(&repo, ""), ["prompt This work"]);

    repo.commit();
    repo.git("switch -q main");
    repo.write("upstream.txt", "u\n");
    repo.commit();
    repo.git("rebase -q main feature");
    assert_eq!(asked(&repo, ""), ["prompt This work", "commit change"]);
}

#[test]
fn a_pulled_description_is_given_and_an_outsiders_is_withheld() {
    let (repo, github) = with_pull_request();
    turn(&repo, "s", PROMPT, "d.rs");
    repo.run("pr pull");
    assert_eq!(
        asked(&repo, "")[1],
        "pull-request Add notes\n\nThey are kept for a week."
    );
    repo.run("annotate a.rs:5 -m Why");
    repo.run("pr push --yes");
    assert!(!github.state().published().contains("hunter2"));

    github.state().author = Some("stranger");
    repo.run("pr pull");
    assert!(asked(&repo, "")[1].starts_with("pull-request (Withheld"));
}
