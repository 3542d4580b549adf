//! `hook --wait`, at a plan.

use review_summary::reading::plan_changes::ViewPlanChanges;
use serde_json::json;

use super::*;

const PLAN: &str = "# Export\n\n1. Add CSV.\n2. Drop the old API.\n\n## Risks\n\nNone.\n";

/// The workspace of the stored copy of the plan that waits.
fn copy(repo: &Sandbox) -> Sandbox {
    let plan = repo.request(GetAgents {}).waiting.remove(0).plan.unwrap();
    repo.at(plan.file.as_path().parent().unwrap().to_str().unwrap())
}

#[test]
fn revise_returns_what_was_said_about_the_plan_and_nothing_else() {
    let repo = project();
    repo.run("annotate a.txt:1 -m 'About the code'");
    let agent = HookedAgent::claude(&repo, "s");
    let hook = agent.hold(&agent.plan_event(PLAN));
    let copy = copy(&repo);
    assert_eq!(copy.read("plan.md"), PLAN);
    copy.run("annotate plan.md:4 -m 'Keep it for a release' --severity major");
    copy.run("annotate -m 'Too thin'");
    copy.replace(
        "plan.md",
        "None.\n",
        "None.\n<!-- REVIEW(@ada): Data loss? -->\n",
    );
    copy.replace("plan.md", "CSV", "JSON");
    assert_eq!(copy.listed("author"), ["ada"; 3]);
    assert!(copy.run("summary --format prompt").contains("> Data loss?"));
    copy.run("submit --verdict revise -m Almost");

    expect_test::expect![[r#"
        # Review of your plan

        Verdict: **revise**. Change it to meet the feedback below, then present it again.

        > Almost

        ## Comment 1 · Suggestion · Minor

        > Too thin

        ## Comment 2 · Suggestion · Major

        > Keep it for a release

        It is about:

        ```
        2. Drop the old API.
        ```

        ## Comment 3 · `Risks`

        > Data loss?

        It is about:

        ```
        None.
        ```

        ## The reviewer's own edit

        ```

        -1. Add CSV.
        +1. Add JSON.
         2. Drop the old API.
        ```

    "#]]
    .assert_eq(&hook.objection());
    assert_eq!(repo.listed("text"), ["About the code"]);
    assert_eq!(repo.json("rounds"), json!([]));
    assert_eq!(repo.git("status --porcelain"), "");
    copy.refuses(
        "submit --verdict accept",
        "no agent waits for a verdict on this plan",
    );
}

#[test]
fn accept_approves_the_plan_and_closes_no_review() {
    let repo = project();
    repo.run("annotate a.txt:1 -m 'About the code'");
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Plan an export");
    let mut event = agent.plan_event(PLAN);
    let hook = agent.hold(&event);
    copy(&repo).run("annotate -m 'By the way'");
    assert!(warnings(&copy(&repo), "submit --verdict accept").contains("not sent: 1 comment"));
    let decision = json!({ "behavior": "allow", "updatedInput": event["tool_input"] });
    assert_eq!(
        hook.decision().unwrap()["hookSpecificOutput"],
        json!({ "hookEventName": "PermissionRequest", "decision": decision })
    );
    assert_eq!(repo.listed("text"), ["About the code"]);
    assert_eq!(repo.json("rounds"), json!([]));
    assert_eq!(turns(&repo), ["claude, Plan an export, running"]);

    event["hook_event_name"] = "PreToolUse".into();
    let hook = agent.hold(&event);
    repo.run("submit --verdict accept --to claude");
    assert_eq!(
        hook.decision().unwrap()["hookSpecificOutput"],
        json!({
            "hookEventName": "PreToolUse",
            "permissionDecision": "allow",
            "updatedInput": event["tool_input"],
        })
    );
}

#[test]
fn versions_follow_each_other_until_one_is_accepted() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let put = |text: &str, verdict: &str| {
        let hook = agent.hold(&agent.plan_event(text));
        let plan = repo.request(GetAgents {}).waiting.remove(0).plan.unwrap();
        let changes = json!(copy(&repo).request(ViewPlanChanges {}));
        copy(&repo).run(&format!("submit --verdict {verdict}"));
        hook.decision().unwrap();
        let earlier = changes["old_lines"][0].as_str().map(String::from);
        (plan.version, earlier)
    };
    assert_eq!(put("One", "reject"), (1, None));
    assert_eq!(put("Two", "accept"), (2, Some("One".into())));
    assert_eq!(put("Other", "accept"), (1, None));

    assert!(repo.run("prune --all").contains("3 plans"));
    let plans = repo.store().with_file_name("plans");
    assert_eq!(plans.read_dir().unwrap().count(), 0);
}

#[test]
fn a_plan_is_never_approved_by_accident() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "planner");
    let event = agent.plan_event(PLAN);
    agent.tell(&event);
    assert_eq!(
        agent.start("hook --wait --timeout 0", &event).decision(),
        None
    );
    let mut other_tool = event.clone();
    other_tool["tool_name"] = "Bash".into();
    assert_eq!(agent.start("hook --wait", &other_tool).decision(), None);

    let coder = HookedAgent::codex(&repo, "coder").work_and_wait("c.txt", "new\n");
    let planner = agent.hold(&event);
    repo.refuses("submit --verdict accept", "name one with --to");
    repo.run("submit --verdict accept --to codex");
    assert_eq!(coder.decision(), None);

    // Now the plan alone waits, and an accept may still be meant for the code.
    repo.write("d.txt", "new\n");
    repo.refuses("submit --verdict accept", "accept the code with --to none");
    let said = repo.run("submit --verdict accept --to none");
    assert!(said.contains("ended: accept") && said.contains("still waits"));
    repo.run("release");
    assert_eq!(planner.decision(), None);
}

#[test]
fn no_comment_is_lost_to_a_killed_hook_or_to_the_size_limit() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let hook = agent.hold(&agent.plan_event(PLAN));
    let copy = copy(&repo);
    copy.run(&format!("annotate plan.md:3 -m '{}'", noise(20_000, 1)));
    copy.run("annotate plan.md:8 -m 'The last word'");
    drop(hook);

    let hook = agent.hold(&agent.plan_event(PLAN));
    repo.run("submit --verdict revise");
    let objection = hook.objection();
    assert!(objection.len() < 10_000);
    let file = objection.split('`').nth(1).unwrap();
    assert!(repo.read(file).contains("> The last word"));
}

#[test]
fn a_plan_that_was_answered_in_the_agents_own_window_waits_no_more() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let session_end = agent.event("SessionEnd", json!({ "reason": "other" }));
    for next in [agent.stop_event(), agent.prompt_event("No"), session_end] {
        let hook = agent.hold(&agent.plan_event(PLAN));
        agent.tell(&next);
        assert_eq!(hook.decision(), None);
    }
}

#[test]
fn the_feedback_on_a_plan_can_attach_no_file() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let hook = agent.hold(&agent.plan_event("Read @~/notes.txt\n"));
    let copy = copy(&repo);
    copy.run("annotate plan.md:1 -m 'Not @.env'");
    copy.run("submit --verdict revise");
    let objection = hook.objection();
    assert!(objection.contains(r"Read \u0040~/notes.txt") && !objection.contains('@'));
}
