//! Handing the prompt to an idle agent, through its listener.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use review_summary::agents::waking::ListIdle;
use review_summary::model::Program;
use serde_json::{Value, json};

use super::*;

fn until_idle(repo: &Sandbox, expected: &[&str]) {
    eventually(|| {
        let idle = repo.request(ListIdle {});
        let names = Vec::from_iter(idle.iter().map(|it| it.agent.to_string()));
        (names == expected).then_some(()).ok_or(names.join(", "))
    });
}

/// A whole turn, after which the agent's listener runs.
fn work_and_rest(agent: &HookedAgent, prompt: &str) -> RunningHook {
    agent.prompt(prompt);
    agent.stop();
    agent.start("hook --listen", &agent.stop_event())
}

#[track_caller]
fn prompt_from(listener: RunningHook) -> String {
    let output = listener.output();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    String::from_utf8(output.stderr).unwrap()
}

/// Codex's listener, in a turn whose transcript then gets `end`.
fn codex_turn(repo: &Sandbox, end: Value) -> RunningHook {
    let agent = HookedAgent::codex(repo, "s");
    let transcript = repo.home.join("rollout.jsonl");
    let earlier = json!({ "payload": { "type": "task_complete", "turn_id": "0", "error": {} } });
    fs::write(&transcript, format!("{earlier}\n")).unwrap();
    let mut event = agent.prompt_event("Go");
    event["transcript_path"] = json!(transcript);
    agent.tell(&event);
    let listener = agent.start("hook --listen", &event);
    repo.write("c.txt", "new\n");
    if end["error"].is_null() {
        agent.stop();
    }
    let line = json!({ "type": "event_msg", "payload": end });
    fs::write(&transcript, format!("{earlier}\n{line}\n")).unwrap();
    until_idle(repo, &["codex s"]);
    listener
}

#[test]
fn an_idle_agent_is_woken_only_when_it_is_named() {
    for program in [Program::Claude, Program::OpenCode] {
        let repo = project();
        let listener = work_and_rest(&HookedAgent::new(program, &repo, "s"), "Go");
        until_idle(&repo, &[&format!("{program} s")]);
        assert_eq!(pick(&repo.json("inbox"), "held"), ["false"]);
        repo.run("annotate a.txt:1 -m 'Is a < b?'");
        assert_eq!(
            repo.run("submit --verdict revise"),
            "Round 1 ended: revise."
        );

        let said = repo.run(&format!("submit --verdict revise --to {program}"));
        assert!(said.ends_with(&format!("Woke {program} s, which has no window.")));
        assert_eq!(
            prompt_from(listener).trim_end(),
            repo.run("summary --format prompt")
        );
        until_idle(&repo, &[]);
    }
}

#[test]
fn an_agent_that_waits_works_or_is_gone_is_not_idle() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let waiting = agent.work_and_wait("c.txt", "new\n");
    let listener = agent.start("hook --listen", &agent.stop_event());
    until_idle(&repo, &[]);
    repo.run("release");
    assert_eq!(waiting.decision(), None);
    until_idle(&repo, &["claude s"]);

    agent.prompt("More");
    assert_eq!(listener.decision(), None);
    agent.stop();
    let listener = agent.start("hook --listen", &agent.stop_event());
    until_idle(&repo, &["claude s"]);
    agent.tell(&agent.event("SessionEnd", json!({})));
    assert_eq!(listener.decision(), None);

    let killed = work_and_rest(&agent, "Again");
    until_idle(&repo, &["claude s"]);
    drop(killed);
    repo.refuses("submit --verdict revise --to claude", "no agent waits");
}

#[test]
fn a_script_of_claude_code_has_no_listener() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Go");
    for entry in ["sdk-cli", "sdk-py"] {
        let mut command = repo.command("hook --agent claude --listen");
        command.env("CLAUDE_CODE_ENTRYPOINT", entry);
        assert_eq!(
            RunningHook::start(&mut command, &agent.stop_event()).decision(),
            None
        );
    }
}

#[test]
fn codex_is_woken_by_its_own_command_whose_failure_is_told() {
    let repo = project();
    let listener = codex_turn(
        &repo,
        json!({ "type": "task_complete", "turn_id": "turn-1" }),
    );
    assert_eq!(turns(&repo), ["codex, Go, stopped"]);
    let submit_with = |script: &str| {
        let codex = repo.home.join("codex");
        fs::write(&codex, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(&codex, fs::Permissions::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", repo.home.display(), std::env::var("PATH").unwrap());
        let mut submit = repo.command("submit --verdict revise --to codex -m \"It's $HOME\"");
        submit.env("PATH", path).output().unwrap()
    };
    let refused = submit_with("echo 'no such thread' >&2; exit 1");
    assert!(String::from_utf8_lossy(&refused.stderr).contains("no such thread"));

    assert!(
        submit_with(r#"printf '%s\n' "$@" > ~/queued"#)
            .status
            .success()
    );
    let queued = fs::read_to_string(repo.home.join("queued")).unwrap();
    assert!(queued.starts_with("queue\n--thread=s\n--message=#") && queued.contains("It's $HOME"));
    assert_eq!(listener.decision(), None);
}

#[test]
fn a_turn_of_codex_that_fails_is_ended_by_its_listener() {
    let repo = project();
    let end =
        json!({ "type": "task_complete", "turn_id": "turn-1", "error": { "message": "400" } });
    let _listener = codex_turn(&repo, end);
    assert_eq!(turns(&repo), ["codex, Go, interrupted"]);
}

#[test]
fn send_lists_idle_agents_before_other_terminals_and_says_which_have_no_window() {
    let repo = project();
    repo.git("worktree add -q ../other");
    let _apart = work_and_rest(&HookedAgent::claude(&repo.at("../other"), "apart"), "Apart");
    fs::write(repo.home.join("opencode"), "read line\n").unwrap();
    fs::write(repo.home.join("claude"), "read line\n").unwrap();
    let _unseen = work_and_rest(&HookedAgent::claude(&repo, "unseen"), "Tidy up");
    until_idle(&repo, &["claude unseen"]);
    // A window that opens well after a turn has another session.
    std::thread::sleep(std::time::Duration::from_secs(4));
    let nvim = Neovim::start(
        &repo,
        "a.txt -c 'vsplit | terminal sh ../opencode' -c 'split | terminal sh ../claude' -c 'wincmd l'",
    );
    nvim.sees("../claude");
    let agent = HookedAgent::new(Program::OpenCode, &repo, "seen");
    let listener = work_and_rest(&agent, "Add a retry");
    until_idle(&repo, &["opencode seen", "claude unseen"]);
    repo.run("annotate a.txt:1 -m 'Say more'");

    nvim.keys(":ReviewSummary submit revise<CR>")
        .sees("Hand the feedback")
        .keys("s");
    nvim.sees("1: opencode seen  idle  Add a retry")
        .sees("2: claude unseen  idle, with no window  Tidy up")
        .sees("terminal 3")
        .sees_no("terminal 2")
        .keys("1<CR>")
        .sees("woke opencode seen");
    assert!(prompt_from(listener).contains("> Say more"));

    let listener = work_and_rest(&agent, "Review feedback");
    until_idle(&repo, &["opencode seen", "claude unseen"]);
    nvim.keys(":ReviewSummary send<CR>");
    assert!(prompt_from(listener).contains("> Say more"));

    let _listener = work_and_rest(&HookedAgent::new(Program::OpenCode, &repo, "next"), "More");
    until_idle(&repo, &["opencode next", "claude unseen"]);
    nvim.keys(":ReviewSummary send pick<CR>")
        .sees("terminal 2")
        .keys("<Esc>");

    // Of two windows of the client, either may have an agent that is not idle.
    nvim.keys(":split | terminal sh ../opencode<CR>:wincmd p | echo 1200 + 34<CR>")
        .sees("1234");
    let _listener = work_and_rest(&HookedAgent::new(Program::OpenCode, &repo, "next"), "More");
    until_idle(&repo, &["opencode next", "claude unseen"]);
    nvim.keys(":ReviewSummary send<CR>")
        .sees("terminal 2")
        .sees("5: ");
}

#[test]
fn opencode_has_the_edits_of_a_late_subagent_in_its_turn_and_goes_on_with_no_prompt() {
    let repo = project();
    let agent = HookedAgent::new(Program::OpenCode, &repo, "s");
    agent.prompt("Delegate");
    agent.tell(&agent.event("session.busy", json!({})));
    agent.stop();
    repo.write("c.txt", "helped\n");
    agent.tell(&agent.event("subagent.idle", json!({})));
    assert!(repo.run("diff --since turn").contains("helped"));

    agent.tell(&agent.event("session.busy", json!({})));
    agent.stop();
    assert_eq!(turns(&repo), ["opencode, Delegate, stopped"; 2]);
}
