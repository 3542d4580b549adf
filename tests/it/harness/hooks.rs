//! A scripted coding agent, which sends the hook events of one of the four clients.

use std::io::Write;
use std::process::{Child, Command, Output, Stdio};

use review_summary::model::Program;
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{Sandbox, eventually};

pub struct HookedAgent {
    repo: Sandbox,
    session: String,
    program: Program,
}

/// A hook's process. It is killed if it is dropped.
pub struct RunningHook(Option<Child>);

impl HookedAgent {
    pub fn new(program: Program, repo: &Sandbox, session: &str) -> HookedAgent {
        HookedAgent {
            repo: repo.clone(),
            session: session.into(),
            program,
        }
    }

    pub fn claude(repo: &Sandbox, session: &str) -> HookedAgent {
        HookedAgent::new(Program::Claude, repo, session)
    }

    pub fn codex(repo: &Sandbox, session: &str) -> HookedAgent {
        HookedAgent::new(Program::Codex, repo, session)
    }

    #[track_caller]
    pub fn prompt(&self, prompt: &str) {
        self.tell(&self.prompt_event(prompt));
    }

    #[track_caller]
    pub fn stop(&self) {
        self.tell(&self.stop_event());
    }

    /// A whole turn that writes one file, with a hook that then waits.
    pub fn work_and_wait(&self, path: &str, text: &str) -> RunningHook {
        self.prompt(&format!("Write {path}"));
        self.repo.write(path, text);
        self.hold(&self.stop_event())
    }

    /// Sends an event to a hook that must succeed and print nothing.
    #[track_caller]
    pub fn tell(&self, event: &Value) {
        assert_eq!(self.start("hook", event).decision(), None);
    }

    /// Sends an event to `hook --wait`, and returns once that is waiting.
    pub fn hold(&self, event: &Value) -> RunningHook {
        let before = self.hold_id();
        let hook = self.start("hook --wait", event);
        self.until_held(before);
        hook
    }

    /// Waits until the agent has a hold other than `before`.
    pub fn until_held(&self, before: Option<String>) {
        eventually(|| match self.hold_id() {
            Some(id) if Some(&id) != before.as_ref() => Ok(()),
            _ => Err(format!("{} is not held", self.session)),
        });
    }

    /// It starts outside the project, so that only the event says where that is.
    pub fn start(&self, args: &str, event: &impl ToString) -> RunningHook {
        let mut command = self.repo.command(args);
        command.args(["--agent", &self.program.to_string()]);
        RunningHook::start(command.current_dir(&self.repo.home), event)
    }

    pub fn prompt_event(&self, prompt: &str) -> Value {
        let name = match self.program {
            Program::Claude | Program::Codex => "UserPromptSubmit",
            Program::Gemini => "BeforeAgent",
            Program::OpenCode => "chat.message",
        };
        self.event(name, json!({ "prompt": prompt }))
    }

    pub fn stop_event(&self) -> Value {
        let (name, account) = match self.program {
            Program::Claude | Program::Codex => ("Stop", "last_assistant_message"),
            Program::Gemini => ("AfterAgent", "prompt_response"),
            Program::OpenCode => ("session.idle", "last_assistant_message"),
        };
        self.event(name, json!({ "stop_hook_active": false, account: "Done." }))
    }

    pub fn plan_event(&self, plan: &str) -> Value {
        let tool_input = json!({ "plan": plan, "planFilePath": self.repo.home.join("plan.md") });
        let fields = json!({ "tool_name": "ExitPlanMode", "tool_input": tool_input });
        self.event("PermissionRequest", fields)
    }

    /// `fields`, with those that every event of this agent has.
    pub fn event(&self, name: &str, mut fields: Value) -> Value {
        fields["hook_event_name"] = name.into();
        fields["session_id"] = self.session.clone().into();
        fields["cwd"] = json!(self.repo.root);
        fields["permission_mode"] = "default".into();
        if self.program == Program::Codex {
            fields["turn_id"] = "turn-1".into();
            fields["model"] = "scripted".into();
            fields["transcript_path"] = Value::Null;
        } else {
            fields["prompt_id"] = "prompt-1".into();
            fields["transcript_path"] = json!(self.repo.home.join("transcript.jsonl"));
        }
        fields
    }

    fn hold_id(&self) -> Option<String> {
        let shared = self.repo.git("rev-parse --git-common-dir");
        let store = self
            .repo
            .root
            .join(shared)
            .join("review-summary/store.sqlite3");
        let store = store.exists().then(|| Connection::open(store).unwrap())?;
        let sql = "SELECT id FROM holds WHERE session = ?";
        store.query_row(sql, [&self.session], |row| row.get(0)).ok()
    }
}

impl RunningHook {
    pub fn start(command: &mut Command, event: &impl ToString) -> RunningHook {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        // A hook with bad arguments may have ended already.
        _ = child
            .stdin
            .take()
            .unwrap()
            .write_all(event.to_string().as_bytes());
        RunningHook(Some(child))
    }

    /// What it printed, if anything. It must succeed, with no complaint.
    #[track_caller]
    pub fn decision(self) -> Option<Value> {
        let output = self.output();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && complaint.is_empty(),
            "{}: {complaint}",
            output.status
        );
        (!output.stdout.is_empty()).then(|| serde_json::from_slice(&output.stdout).unwrap())
    }

    /// What a `Stop` hook told the agent to do. Codex allows no other keys than its two.
    #[track_caller]
    pub fn instruction(self) -> String {
        let decision = self.decision().expect("a decision");
        if let Some(context) = decision["hookSpecificOutput"]["additionalContext"].as_str() {
            let output = json!({ "hookEventName": "Stop", "additionalContext": context });
            assert_eq!(decision, json!({ "hookSpecificOutput": output }));
            return context.into();
        }
        let reason = decision["reason"].as_str().unwrap();
        assert_eq!(decision, json!({ "decision": "block", "reason": reason }));
        reason.into()
    }

    /// What a plan's hook told the agent to do.
    #[track_caller]
    pub fn objection(self) -> String {
        let decision = &self.decision().expect("a decision")["hookSpecificOutput"]["decision"];
        assert_eq!(decision["behavior"], "deny");
        decision["message"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn output(mut self) -> Output {
        let child = self.0.as_mut().unwrap();
        eventually(|| {
            child
                .try_wait()
                .unwrap()
                .ok_or("the hook still runs".into())
        });
        self.0.take().unwrap().wait_with_output().unwrap()
    }

    /// Closes the agent's end of the hook's stdout, as the agent's death would.
    pub fn abandon(&mut self) {
        self.0.as_mut().unwrap().stdout.take();
    }
}

impl Drop for RunningHook {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            _ = child.kill();
            _ = child.wait();
        }
    }
}
