//! The commands that each client's hooks report.

use review_summary::model::Program;
use serde_json::{Value, json};

use super::*;

const PROGRAMS: [Program; 4] = [
    Program::Claude,
    Program::Codex,
    Program::Gemini,
    Program::OpenCode,
];

struct Shell<'a> {
    repo: &'a Sandbox,
    program: Program,
}

impl Shell<'_> {
    fn of_claude(repo: &Sandbox) -> Shell<'_> {
        let program = Program::Claude;
        Shell { repo, program }
    }

    /// `work` is what happens to the files while the command runs.
    fn run(&self, command: &str, status: i32, work: impl FnOnce()) {
        let before = match self.program {
            Program::Claude | Program::Codex => "PreToolUse",
            Program::Gemini => "BeforeTool",
            Program::OpenCode => "tool.execute.before",
        };
        self.tell(before, command, json!({}));
        work();
        self.end(command, status, "the output");
    }

    fn end(&self, command: &str, status: i32, output: &str) {
        let (name, fields) = match (self.program, status) {
            (Program::Claude, 0) => {
                let response = json!({ "stdout": output, "stderr": "", "interrupted": false });
                ("PostToolUse", json!({ "tool_response": response }))
            }
            (Program::Claude, _) => {
                let error = format!("Exit code {status}\n{output}");
                ("PostToolUseFailure", json!({ "error": error }))
            }
            (Program::Codex, _) => {
                let line = |id, status| {
                    let item = json!({ "type": "CommandExecution", "id": id, "exit_code": status });
                    json!({ "type": "event_msg", "payload": { "item": item } })
                };
                let lines = format!("{}\n{}\n", line("call-1", status), line("call-10", 99));
                self.repo.write("../rollout", lines);
                ("PostToolUse", json!({ "tool_response": output }))
            }
            (Program::Gemini, _) => {
                let code = format!("Exit Code: {status}\n").replace("Exit Code: 0\n", "");
                let text = format!(
                    "<untrusted_context>\nOutput: {output}\n{code}Process Group PGID: 9\n\
                     </untrusted_context>"
                );
                (
                    "AfterTool",
                    json!({ "tool_response": { "llmContent": text } }),
                )
            }
            (Program::OpenCode, _) => (
                "tool.execute.after",
                json!({ "exit": status, "output": output }),
            ),
        };
        self.tell(name, command, fields);
    }

    fn tell(&self, name: &str, command: &str, mut fields: Value) {
        match self.program {
            Program::OpenCode => fields["command"] = command.into(),
            Program::Gemini => fields["tool_name"] = "run_shell_command".into(),
            Program::Claude | Program::Codex => fields["tool_name"] = "Bash".into(),
        }
        fields["tool_input"]["command"] = command.into();
        fields["tool_use_id"] = "call-1".into();
        let agent = HookedAgent::new(self.program, self.repo, "s");
        let mut event = agent.event(name, fields);
        event["transcript_path"] = json!(self.repo.home.join("rollout"));
        agent.tell(&event);
    }
}

#[test]
fn each_client_reports_a_pass_a_failure_and_a_pipe() {
    for program in PROGRAMS {
        let repo = &project();
        let shell = Shell { repo, program };
        shell.run("ls -l", 0, || {});
        assert!(!repo.store().exists());
        shell.run("make test", 0, || {});
        shell.run("make lint", 7, || {});
        shell.run("make test | tail", 0, || {});
        let expected = ["make test | tail null", "make lint 7", "make test 0"];
        let expected = expected.map(|run| format!("{run} {program} the output"));
        assert_eq!(runs(repo, "command status by output"), expected);
    }
}

#[test]
fn our_run_in_a_sandbox_is_recorded_as_the_command_that_it_was_given() {
    let (repo, program) = (&project(), Program::Codex);
    let shell = Shell { repo, program };
    let given = "sh -c 'echo broken; exit 3'";
    let sandboxed = repo.output_with_read_only_git(&format!("run -- {given}"));
    let output = String::from_utf8([sandboxed.stdout, sandboxed.stderr].concat()).unwrap();
    let script = format!("review-summary run -C {} -- {given}", repo.root.display());
    shell.end(&script, 3, &output);
    let expected = format!("{given} 3 codex broken");
    assert_eq!(runs(repo, "command status by output"), [expected]);
}

#[test]
fn a_status_that_the_client_does_not_state_is_unknown() {
    let response = |response| json!({ "tool_response": response });
    let gemini = |text: &str| {
        (
            Program::Gemini,
            "AfterTool",
            response(json!({ "llmContent": text })),
        )
    };
    let claude = |fields| (Program::Claude, "PostToolUse", fields);
    let repo = &project();
    for (program, name, fields) in [
        claude(json!({ "tool_input": { "run_in_background": true } })),
        claude(response(json!({ "backgroundTaskId": "b1" }))),
        claude(response(json!({ "interrupted": true }))),
        claude(response(
            json!({ "returnCodeInterpretation": "No matches found" }),
        )),
        (
            Program::Claude,
            "PostToolUseFailure",
            json!({ "error": "Timed out" }),
        ),
        (
            Program::Codex,
            "PostToolUse",
            response(json!("Exit code: 0")),
        ),
        gemini("Command was cancelled by user. Below is the output:\nOutput: ok"),
        gemini("Output: (empty)\nSignal: 9\nProcess Group PGID: 9"),
        (
            Program::OpenCode,
            "tool.execute.after",
            json!({ "exit": null }),
        ),
    ] {
        Shell { repo, program }.tell(name, "pytest", fields.clone());
        assert_eq!(
            runs(repo, "by status"),
            [format!("{program} null")],
            "{fields}"
        );
    }
    let program = Program::Gemini;
    Shell { repo, program }.end("pytest", 1, "a test prints\nExit Code: 0");
    assert_eq!(runs(repo, "status"), ["1"]);
}

#[test]
fn a_run_has_the_text_that_its_check_saw() {
    let repo = &project();
    let shell = Shell::of_claude(repo);
    let edit = |number| move || repo.write("a.py", format!("one = {number}\n"));
    let latest = || runs(repo, "text").remove(0);
    shell.run("pytest", 0, edit(2));
    assert_eq!(latest(), "passed before a.py changed");
    shell.run("pytest && echo one = 3 > a.py", 0, edit(3));
    assert_eq!(latest(), "passed before a.py changed");
    shell.run("black . && pytest", 0, edit(4));
    assert_eq!(latest(), "passed on this text");
    shell.run("git stash && pytest && git stash pop", 0, || {});
    assert_eq!(latest(), "status unknown, run on this text");

    // With no event before the command, only the text at its end is known.
    shell.end("pytest -x && git commit -am done", 0, "");
    assert_eq!(latest(), "passed on this text");
    shell.end("pytest -x && sed -i s/4/5/ a.py", 0, "");
    assert_eq!(latest(), "status unknown, run on this text");
}

#[test]
fn a_command_that_was_refused_is_no_run_and_a_subagents_is_one() {
    let repo = &project();
    let shell = Shell::of_claude(repo);
    shell.run("pytest", 1, || {});
    shell.tell("PreToolUse", "pytest", json!({}));
    assert_eq!(runs(repo, "status"), ["1"]);
    shell.tell("PostToolUse", "pytest", json!({ "agent_id": "helper" }));
    assert_eq!(runs(repo, "status"), ["0"]);
}

#[test]
fn a_run_goes_to_the_work_tree_that_it_ran_in() {
    let repo = &project();
    repo.git("worktree add -q -b other ../other");
    repo.git("init -q ../unrelated");
    let shell = Shell::of_claude(repo);
    shell.run("cd ~/other && pytest", 0, || {});
    shell.run("cd ../unrelated && pytest", 0, || {});
    assert_eq!(runs(repo, "command"), [""; 0]);
    assert_eq!(runs(&repo.at("../other"), "status"), ["0"]);
    assert!(!repo.at("../unrelated").store().exists());
}

#[test]
fn settings_add_commands_and_turn_the_hooks_off() {
    let repo = &project();
    let shell = Shell::of_claude(repo);
    repo.git("config --add review-summary.run 'bin/dev verify'");
    repo.git("config --add review-summary.run ci.sh");
    for command in ["./ci.sh", "bin/dev verify -v", "bin/dev deploy"] {
        shell.run(command, 0, || {});
    }
    repo.git("config review-summary.hooks false");
    shell.run("pytest", 0, || {});
    assert_eq!(runs(repo, "command"), ["bin/dev verify -v", "./ci.sh"]);
}

#[test]
fn our_own_run_is_recorded_once() {
    let repo = &project();
    let shell = Shell::of_claude(repo);
    let command = "/bin/review-summary -C . run -- false";
    shell.run(command, 1, || {
        _ = repo.under("CLAUDECODE").output("run -- false")
    });
    assert_eq!(runs(repo, "command"), ["false"]);
}
