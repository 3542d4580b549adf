//! The turns that an agent's hook events make.

use review_summary::model::Program;
use serde_json::json;
use strum::VariantArray;

use super::*;

#[test]
fn a_turn_runs_from_the_prompt_to_the_stop() {
    for &name in Program::VARIANTS {
        let repo = project();
        let agent = HookedAgent::new(name, &repo.at("deep/inside"), "s");
        repo.write("a.txt", "one\nmine before\n");
        agent.prompt("\n  Add a \u{1b}[1mline\nand be quick");
        repo.write("b.txt", "three\nfour\n");
        assert_eq!(turns(&repo), [format!("{name}, Add a ␛[1mline, running")]);
        assert_eq!(repo.diff_lines("--since turn"), ["+four"]);
        repo.commit();
        agent.stop();

        repo.write("b.txt", "mine after\n");
        agent.prompt("Only a question");
        agent.stop();
        assert_eq!(repo.diff_lines("--since turn"), ["+four"]);
        assert_eq!(warnings(&repo, "diff --since turn"), "");
    }
}

#[test]
fn a_hook_that_names_no_client_tells_codex_from_claude_code() {
    let repo = project();
    for agent in [
        HookedAgent::claude(&repo, "a"),
        HookedAgent::codex(&repo, "b"),
    ] {
        for event in [agent.prompt_event("Go"), agent.stop_event()] {
            let hook = RunningHook::start(&mut repo.command("hook"), &event);
            assert_eq!(hook.decision(), None);
        }
    }
    assert_eq!(turns(&repo), ["codex, Go, stopped", "claude, Go, stopped"]);
}

#[test]
fn a_turn_with_no_stop_is_ended_by_the_next_prompt_by_word_or_by_time() {
    let repo = project();
    let agent = HookedAgent::codex(&repo, "s");
    agent.prompt("First");
    repo.write("c.txt", "first\n");
    agent.prompt("Second");
    assert_eq!(repo.diff_lines("--since turn"), ["+first"]);
    assert!(warnings(&repo, "diff --since turn").contains("never said that it stopped"));

    agent.tell(&agent.event("Interrupt", json!({ "reason": "user" })));
    agent.prompt("Third");
    run_sql(
        &repo,
        "UPDATE turns SET started_at = '2020-01-01T00:00:00Z'",
    );
    assert_eq!(
        turns(&repo),
        [
            "codex, Third, expired",
            "codex, Second, interrupted",
            "codex, First, superseded"
        ]
    );
    HookedAgent::claude(&repo, "other").prompt("Fourth");
    assert_eq!(turns(&repo)[0], "claude, Fourth, running");
}

#[test]
fn an_agent_that_goes_on_with_no_prompt_makes_its_turn_longer() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Go");
    repo.write("c.txt", "first\n");
    agent.stop();
    repo.write("d.txt", "second\n");
    agent.stop();
    assert_eq!(repo.diff_lines("--since turn"), ["+first", "+second"]);
}

#[test]
fn turns_belong_to_a_work_tree_and_those_that_overlap_say_so() {
    let repo = project();
    repo.git("worktree add -q ../other");
    let other = repo.at("../other");
    let (slow, quick) = (
        HookedAgent::claude(&repo, "slow"),
        HookedAgent::codex(&repo, "quick"),
    );
    slow.prompt("Slow");
    HookedAgent::claude(&other, "apart").prompt("Apart");
    other.write("apart.txt", "apart\n");
    repo.write("slow.txt", "slow\n");
    assert_eq!(turns(&repo), ["claude, Slow, running"]);

    quick.prompt("Quick");
    repo.write("quick.txt", "quick\n");
    quick.stop();
    assert_eq!(repo.diff_lines("--since turn"), ["+quick"]);
    slow.stop();
    assert_eq!(repo.diff_lines("--since turn"), ["+quick", "+slow"]);
    assert!(warnings(&repo, "diff --since turn").contains("overlaps with codex quick"));
    quick.prompt("Alone");
    assert_eq!(
        turns(&repo),
        [
            "codex, Alone, running",
            "codex, Quick, stopped, overlapping",
            "claude, Slow, stopped, overlapping"
        ]
    );
    assert_eq!(other.diff_lines("--since turn"), ["+apart"]);
}

#[test]
fn hooks_that_are_set_up_twice_record_one_turn() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    for event in [agent.prompt_event("Go"), agent.stop_event()] {
        let hooks = [agent.start("hook", &event), agent.start("hook", &event)];
        assert_eq!(hooks.map(RunningHook::decision), [None, None]);
        repo.write("c.txt", "new\n");
    }
    assert_eq!(turns(&repo), ["claude, Go, stopped"]);
}

#[test]
fn half_a_character_in_a_prompt_does_no_harm() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let event = agent
        .prompt_event("Go\nHALF")
        .to_string()
        .replace("HALF", r"\ud83d");
    assert_eq!(agent.start("hook", &event).decision(), None);
    assert_eq!(turns(&repo), ["claude, Go, running"]);
}

#[test]
fn a_file_that_the_turn_has_git_ignore_is_not_shown_as_deleted() {
    let repo = project();
    repo.write("out/built", "bytes\n");
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Ignore the build");
    repo.write(".gitignore", "out\n");
    agent.stop();
    assert_eq!(repo.diff_lines("--since turn"), ["+out"]);
}

#[test]
fn a_turn_goes_on_in_the_work_tree_that_its_agent_moves_to() {
    let repo = project();
    HookedAgent::claude(&repo, "s").prompt("Work apart");
    repo.git("worktree add -q ../apart");
    let apart = repo.at("../apart");
    apart.write("c.txt", "committed\n");
    apart.commit();
    let agent = HookedAgent::claude(&apart, "s");
    let hook = agent.hold(&agent.stop_event());
    assert_eq!(turns(&repo), ["claude, Work apart, stopped"]);
    assert_eq!(turns(&apart), ["claude, Work apart, stopped, waiting"]);
    assert_eq!(apart.diff_lines("--since turn"), ["+committed"]);
    apart.run("submit --verdict revise");
    assert!(hook.instruction().contains("**revise**"));
}

#[test]
fn two_hooks_that_follow_an_agent_at_once_make_one_turn() {
    for _ in 0..3 {
        let repo = project();
        HookedAgent::claude(&repo, "s").prompt("Work apart");
        repo.git("worktree add -q ../apart");
        let apart = repo.at("../apart");
        apart.write("c.txt", "new\n");
        let agent = HookedAgent::claude(&apart, "s");
        let plain = agent.start("hook", &agent.stop_event());
        let _waiting = agent.hold(&agent.stop_event());
        assert_eq!(plain.decision(), None);
        assert_eq!(turns(&apart), ["claude, Work apart, stopped, waiting"]);
    }
}

#[test]
fn an_event_from_any_other_folder_is_about_the_agents_work_tree() {
    let repo = project();
    repo.git("init -q ../unrelated");
    let agent = HookedAgent::claude(&repo, "s");
    let from = |folder: &str, mut event: serde_json::Value| {
        event["cwd"] = json!(repo.home.join(folder));
        agent.tell(&event);
    };
    for folder in [".", "unrelated", "gone"] {
        agent.prompt(folder);
        from(folder, agent.stop_event());
        assert_eq!(turns(&repo)[0], format!("claude, {folder}, stopped"));
    }
    from(".", agent.prompt_event("Still outside"));
    assert_eq!(turns(&repo)[0], "claude, Still outside, running");
}

#[test]
fn claude_codes_turn_lasts_until_its_subagents_are_done() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let stop_with = |task: &str| {
        let tasks = json!([{ "id": "1", "type": task, "status": "running" }]);
        agent.event("Stop", json!({ "background_tasks": tasks }))
    };
    let notification = "<task-notification>\n<task-id>1</task-id>";
    agent.prompt("Delegate");
    repo.write("c.txt", "parent\n");
    assert_eq!(
        agent
            .start("hook --wait", &stop_with("subagent"))
            .decision(),
        None
    );
    repo.write("d.txt", "subagent\n");
    agent.prompt(notification);
    let _hook = agent.hold(&stop_with("shell"));
    assert_eq!(turns(&repo), ["claude, Delegate, stopped, waiting"]);
    assert_eq!(repo.diff_lines("--since turn"), ["+parent", "+subagent"]);

    agent.prompt(notification);
    assert_eq!(turns(&repo)[0], "claude, Delegate, running");
}

#[test]
fn a_subagent_of_codex_that_outlasts_its_parent_makes_the_turn_longer() {
    let repo = project();
    let agent = HookedAgent::codex(&repo, "s");
    let subagent_stop = agent.event("SubagentStop", json!({ "agent_id": "sub" }));
    agent.prompt("Delegate");
    agent.tell(&subagent_stop);
    assert_eq!(turns(&repo), ["codex, Delegate, running"]);
    agent.stop();
    repo.write("c.txt", "subagent\n");
    agent.tell(&subagent_stop);
    assert_eq!(turns(&repo), ["codex, Delegate, stopped"]);
    assert_eq!(repo.diff_lines("--since turn"), ["+subagent"]);
}

#[test]
fn the_mcp_server_follows_its_client_to_another_work_tree() {
    let repo = project();
    repo.git("worktree add -q ../apart");
    let id = repo.at("../apart").run("annotate a.txt:1 -m There");
    let client = "exec 3<&0; \"$0\" mcp <&3 & \
                  until [ -e ../go ]; do sleep 0.05; done; cd ../apart; touch ../gone; wait";
    let mut agent = Agent::connect_to(&repo, repo.program("sh").args(["-c", client, BINARY]));
    let before = agent.call("list_comments", json!({}));
    std::fs::write(repo.home.join("go"), "").unwrap();
    assert_eq!(before.unwrap()["total"], 0);
    eventually(|| std::fs::metadata(repo.home.join("gone")).map_err(|it| it.to_string()));
    agent
        .call("reply", json!({ "id": id, "text": "Done" }))
        .unwrap();
}
