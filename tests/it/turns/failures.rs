//! A hook never breaks its agent.

use serde_json::json;

use super::*;

#[track_caller]
fn fails_harmlessly(hook: RunningHook, reason: &str) {
    let output = hook.output();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert_eq!(
        (output.status.code(), output.stdout.len()),
        (Some(1), 0),
        "{complaint}"
    );
    assert!(complaint.contains(reason), "{complaint}");
}

#[test]
fn bad_arguments_and_bad_events_do_not_exit_2() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    for args in [
        "hook --wiat",
        "--wait hook",
        "hook extra",
        "hook --timeout 5",
        "hook --wait --timeout soon",
        "-C hook",
        "-C missing hook",
        "--author list hook --wiat",
    ] {
        fails_harmlessly(agent.start(args, &agent.stop_event()), "error");
    }
    let unknown = RunningHook::start(
        &mut repo.command("hook --agent cursor"),
        &agent.stop_event(),
    );
    fails_harmlessly(unknown, "opencode");
    for event in ["", "{", "[]", "null", r#"{ "hook_event_name": 1 }"#] {
        fails_harmlessly(agent.start("hook --wait", &event), "not a hook event");
    }
    let mut event = json!({ "hook_event_name": "Stop" });
    fails_harmlessly(agent.start("hook", &event), "session_id");
    event = agent.prompt_event("Go");
    event["cwd"] = json!(repo.root.join("gone"));
    fails_harmlessly(agent.start("hook", &event), "cannot run in");
    let plan = agent.plan_event(&noise(2 << 20, 1));
    fails_harmlessly(agent.start("hook --wait", &plan), "over the limit");

    assert!(!repo.store().exists());
    repo.refuses("annotate -m hook --wiat", "--wiat");
}

#[test]
fn a_broken_store_or_a_missing_git_decides_nothing() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let mut without_git = repo.command("hook");
    let hook = RunningHook::start(without_git.env("PATH", ""), &agent.prompt_event("Go"));
    fails_harmlessly(hook, "cannot run git");

    repo.write(".git/review-summary/store.sqlite3", noise(8192, 1));
    for event in [
        agent.prompt_event("Go"),
        agent.stop_event(),
        agent.plan_event("Plan"),
    ] {
        fails_harmlessly(agent.start("hook --wait", &event), "corrupt");
    }
}

#[test]
fn it_does_nothing_outside_a_repository_or_where_it_is_turned_off() {
    let turned_off = project();
    turned_off.git("config review-summary.hooks false");
    for place in [Sandbox::folder(), turned_off] {
        let agent = HookedAgent::claude(&place, "s");
        for event in [
            agent.prompt_event("Go"),
            agent.plan_event("Plan"),
            agent.stop_event(),
        ] {
            assert_eq!(agent.start("hook --wait", &event).decision(), None);
            place.write("c.txt", "new\n");
        }
        assert!(!place.store().exists() && !place.home.join(".local").exists());
    }
}

#[test]
fn other_events_and_those_of_subagents_are_ignored() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    agent.tell(&agent.event("Notification", json!({ "message": "Idle" })));
    agent.tell(&agent.event("SessionEnd", json!({ "reason": "other" })));
    agent.tell(&agent.event(
        "UserPromptSubmit",
        json!({ "prompt": "Go", "agent_id": "sub" }),
    ));
    assert!(!repo.store().exists());
}
