//! `hook --wait`, at the end of a turn.

use review_summary::model::Program;

use super::*;

/// The agent stops, and `hook --wait` lets it without a verdict.
#[track_caller]
fn assert_is_not_held(agent: &HookedAgent) {
    let hook = agent.start("hook --wait", &agent.stop_event());
    assert_eq!(hook.decision(), None);
}

#[test]
fn revise_and_reject_go_back_to_the_agent_and_accept_lets_it_stop() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let hook = agent.work_and_wait("c.txt", "first\n");
    assert_eq!(turns(&repo), ["claude, Write c.txt, stopped, waiting"]);
    repo.run("annotate c.txt:1 -m 'Say more'");
    repo.write("b.txt", "the reviewer's own\n");
    let said = repo.run("submit --verdict revise -m Nearly");
    assert_eq!(
        said,
        "Round 1 ended: revise.\nThe verdict went to claude s."
    );
    let instruction = hook.instruction();
    assert!(instruction.contains("**revise**") && instruction.contains("> Say more"));
    assert_eq!(turns(&repo)[0], "claude, revise: Nearly, running");

    repo.write("c.txt", "first\nsecond\n");
    let hook = agent.hold(&agent.stop_event());
    assert_eq!(repo.diff_lines("--since turn"), ["+second"]);
    repo.run("submit --verdict reject");
    assert!(hook.instruction().contains("round 2: **reject**"));

    repo.write("c.txt", "third\n");
    let hook = agent.hold(&agent.stop_event());
    repo.run("submit --verdict accept");
    assert_eq!(hook.decision(), None);
    // Another hook may make it stop again, with the same work.
    assert_is_not_held(&agent);
}

#[test]
fn codex_is_told_a_command_for_the_prompt_since_it_would_escape_the_code() {
    let repo = project();
    let hook = HookedAgent::codex(&repo, "s").work_and_wait("c.txt", "a < b && c > d\n");
    repo.run("annotate c.txt:1 -m Why");
    repo.run("submit --verdict reject");
    let instruction = hook.instruction();
    assert!(instruction.contains("**reject**") && !instruction.contains(['<', '>', '&']));
    let command = instruction.split('`').nth(1).unwrap();
    let prompt = repo.program("sh").args(["-c", command]).output().unwrap();
    assert!(String::from_utf8_lossy(&prompt.stdout).contains("a < b && c > d"));
}

#[test]
fn a_hook_that_names_no_client_blocks_with_the_whole_prompt() {
    let repo = project();
    for agent in [
        HookedAgent::claude(&repo, "a"),
        HookedAgent::codex(&repo, "b"),
    ] {
        agent.prompt("Go");
        repo.write("c.txt", agent.stop_event().to_string());
        let hook = RunningHook::start(&mut repo.command("hook --wait"), &agent.stop_event());
        agent.until_held(None);
        repo.run("submit --verdict revise -m More");
        let decision = hook.decision().unwrap();
        assert!(decision["reason"].as_str().unwrap().contains("> More"));
    }
}

#[test]
fn our_own_prompt_is_not_taken_for_something_that_the_user_asked() {
    let repo = project();
    let agent = HookedAgent::new(Program::Gemini, &repo, "s");
    let hook = agent.work_and_wait("c.txt", "first\n");
    repo.run("submit --verdict revise -m More");
    agent.prompt(&hook.instruction());
    repo.write("c.txt", "second\n");
    agent.stop();
    assert_eq!(
        turns(&repo),
        [
            "gemini, revise: More, stopped",
            "gemini, Write c.txt, stopped"
        ]
    );

    // Pasted later, the prompt starts a turn of its own.
    agent.prompt(&repo.run("summary --format prompt"));
    assert!(turns(&repo)[0].starts_with("gemini, address the review"));
    assert_eq!(pick(&repo.json("brief")["asked"], "text"), ["Write c.txt"]);
}

#[test]
fn a_turn_that_changed_nothing_is_not_held() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    assert_is_not_held(&agent);
    repo.write("a.txt", "the reviewer's own\n");
    agent.prompt("Commit this");
    repo.commit();
    assert_is_not_held(&agent);
}

#[test]
fn a_verdict_goes_to_one_agent_once() {
    let repo = project();
    repo.git("worktree add -q ../other");
    let apart = HookedAgent::claude(&repo.at("../other"), "apart").work_and_wait("c.txt", "0\n");
    let first = HookedAgent::claude(&repo, "first").work_and_wait("c.txt", "1\n");
    let second = HookedAgent::claude(&repo, "second").work_and_wait("c.txt", "2\n");
    let third = HookedAgent::codex(&repo, "third").work_and_wait("c.txt", "3\n");
    repo.refuses("submit --verdict revise --to claude", "several agents wait");
    repo.refuses(
        "submit --verdict revise --to apart",
        "is not one of the agents",
    );

    repo.run("submit --verdict revise --to none");
    repo.run("submit --verdict revise --to fir");
    assert!(first.instruction().contains("round 2:"));
    let said = repo.run("submit --verdict revise");
    assert!(said.ends_with("went to codex third.\nclaude second still waits."));
    assert!(third.instruction().contains("**revise**"));

    assert_eq!(
        repo.run("release"),
        "Released claude second, with no verdict."
    );
    assert_eq!(second.decision(), None);
    repo.refuses("release", "no agent waits");
    repo.run("-C ../other release");
    assert_eq!(apart.decision(), None);
}

#[test]
fn a_large_review_is_kept_within_what_an_agent_takes() {
    let repo = project();
    let hook = HookedAgent::claude(&repo, "s").work_and_wait("c.txt", "new\n");
    for seed in 0..4 {
        repo.run(&format!("annotate c.txt:1 -m '{}'", noise(5000, seed)));
    }
    repo.run("submit --verdict revise");
    let instruction = hook.instruction();
    assert!(instruction.len() < 10_000 && instruction.contains("## Left out"));
}

#[test]
fn every_client_takes_any_number_of_verdicts_in_a_row() {
    for (program, rounds) in [
        (Program::Claude, 10),
        (Program::Gemini, 2),
        (Program::OpenCode, 2),
    ] {
        let repo = project();
        let agent = HookedAgent::new(program, &repo, "s");
        agent.prompt("Go");
        for round in 1..=rounds {
            repo.write("c.txt", format!("{round}\n"));
            let hook = agent.hold(&agent.stop_event());
            repo.run(&format!("submit --verdict revise --to {program}"));
            assert!(hook.instruction().contains(&format!("round {round}:")));
        }
    }
}

#[test]
fn no_verdict_goes_to_a_hook_that_nobody_listens_to() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let nobody_gets_one = || assert!(!repo.run("submit --verdict revise").contains("claude"));

    drop(agent.work_and_wait("c.txt", "killed\n"));
    assert_eq!(turns(&repo), ["claude, Write c.txt, stopped"]);
    nobody_gets_one();

    let mut hook = agent.work_and_wait("c.txt", "its agent died\n");
    hook.abandon();
    assert_eq!(hook.decision(), None);
    nobody_gets_one();

    let hook = agent.work_and_wait("c.txt", "its agent went on\n");
    agent.prompt("Never mind");
    assert_eq!(hook.decision(), None);
    nobody_gets_one();

    repo.write("c.txt", "timed out\n");
    let hook = agent.start("hook --wait --timeout 0.1", &agent.stop_event());
    assert_eq!(hook.decision(), None);
    nobody_gets_one();

    let beside_store = std::fs::read_dir(repo.store().parent().unwrap()).unwrap();
    let mut files = beside_store.map(|entry| entry.unwrap().path());
    assert_eq!(
        files.find(|file| file.extension() == Some("lock".as_ref())),
        None
    );
}
