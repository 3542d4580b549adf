//! Triage, with a scripted agent that gives the answers a test has queued.

mod agent;
mod applying;
mod detours;
mod finding;
mod neovim;
mod options;
mod praise;
mod scanning;
mod stored;
mod themes;

use std::fs;
use std::ops::Deref;

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::*;

const FEEDBACK: &str = "\
customer,text
Imke Voss,The PDF export stops after one page
c-2041,Export to PDF is missing pages. Also the search is slow.
c-2041,Search takes ages
c-3077,Searching is slow with many notes
c-4100,Please add a dark theme
";

const EXPORT: &str = "from text import wrap\n\n\
    def export_pdf(note):\n    # TODO: page breaks\n    return pages(note)[:1]\n";

const FILES: &[(&str, &str)] = &[
    ("feedback.csv", FEEDBACK),
    ("app/export.py", EXPORT),
    (
        "app/search.py",
        "from text import wrap\n\ndef search_notes(query):\n    return scan_all(query)\n",
    ),
    (
        "app/text.py",
        "def wrap(line):\n    return line  # fits a page\n",
    ),
    ("app/billing.py", "def charge():\n    pass\n"),
    (
        "tests/test_search.py",
        "from app.search import search_notes\n",
    ),
];

const APPLY: &str = "apply --allow-untested";

/// The scripted agent. On its Nth run it saves its prompt as `N.prompt`, runs `N.sh` if there is
/// one, and prints `N.answer`. All three are in the folder that is its argument.
const AGENT: &str = r#"
n=$(($(ls "$1" | grep -c prompt) + 1))
cat > "$1/$n.prompt"
if [ -f "$1/$n.sh" ]; then . "$1/$n.sh"; fi
cat "$1/$n.answer"
"#;

/// A small project with feedback about it.
struct Project {
    repo: Sandbox,
    /// The folder beside the project, with the scripted agent and its queue.
    script: Sandbox,
}

impl Project {
    fn new() -> Project {
        let repo = Sandbox::repo(FILES);
        let script = repo.at("../agent");
        script.write("agent.sh", AGENT);
        Project { repo, script }
    }

    /// At step 2 with the built-in analyst's themes: 1 is the export, 2 the search, and 3, the dark
    /// theme, is flagged.
    fn grouped() -> Project {
        let project = Project::new();
        project.run("triage start feedback.csv --text-column text");
        project
    }

    /// At step 3 with the export theme alone.
    fn scanned() -> Project {
        let project = Project::grouped();
        project.run("triage approve 1");
        project
    }

    /// At step 5, with these changes chosen for the export theme.
    fn chosen(changes: Value) -> Project {
        let project = Project::scanned();
        project.with_agent(&[options(changes)], "propose");
        project.run("triage choose 1:A");
        project
    }

    /// At step 5, with option A chosen for both the export and the search.
    fn both_chosen() -> Project {
        let project = Project::grouped();
        project.run("triage approve");
        project.with_agent(
            &[
                options(modify("app/export.py")),
                options(modify("app/search.py")),
            ],
            "propose",
        );
        project.run("triage choose 1:A 2:A");
        project
    }

    /// The agent's command line, with these answers queued in place of any before.
    fn agent(&self, answers: &[Value]) -> String {
        let queue = self.script.root.join("queue");
        _ = fs::remove_dir_all(&queue);
        fs::create_dir(&queue).unwrap();
        for (answer, number) in answers.iter().zip(1..) {
            let text = answer
                .as_str()
                .map_or_else(|| answer.to_string(), String::from);
            self.script.write(&format!("queue/{number}.answer"), text);
        }
        shell_words::join([
            "sh",
            self.script.root.join("agent.sh").to_str().unwrap(),
            queue.to_str().unwrap(),
        ])
    }

    /// The arguments for `triage COMMAND` with those answers queued.
    fn args(&self, answers: &[Value], command: &str) -> String {
        format!(
            "--agent {} triage {command}",
            shell_words::quote(&self.agent(answers))
        )
    }

    fn with_agent(&self, answers: &[Value], command: &str) -> String {
        self.run(&self.args(answers, command))
    }

    /// Has the agent run a shell script before its first answer. Queue the answers first.
    fn before_answering(&self, script: &str) {
        self.script.write("queue/1.sh", script);
    }

    /// Gives an answer as a user with no agent does.
    fn by_hand(&self, answer: &Value) -> String {
        self.script.write("answer", answer.to_string());
        self.run("triage answer ../agent/answer --allow-untested")
    }

    /// What the agent has been sent since its answers were queued.
    fn prompts(&self) -> Vec<String> {
        let file = |number| self.script.root.join(format!("queue/{number}.prompt"));
        (1..)
            .map_while(|number| fs::read_to_string(file(number)).ok())
            .collect()
    }

    /// For each prompt, whether it has `text`.
    fn prompts_have(&self, text: &str) -> Vec<bool> {
        self.prompts().iter().map(|it| it.contains(text)).collect()
    }

    /// The answer goes back once with `reason`, is then refused, and changes nothing.
    #[track_caller]
    fn rejects(&self, command: &str, answer: Value, reason: &str) {
        let state = || {
            (
                self.output("triage show --format json").stdout,
                self.git("status --porcelain -uall"),
                self.git("diff"),
            )
        };
        let before = state();
        self.refuses(&self.args(&[answer.clone(), answer], command), reason);
        assert_eq!(self.prompts_have(reason), [false, true]);
        assert!(state() == before, "a rejected answer changed something");
    }

    fn show(&self) -> Value {
        self.json("triage show")
    }

    fn themes(&self, keys: &str) -> Vec<String> {
        pick(&self.show()["themes"], keys)
    }
}

impl Deref for Project {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.repo
    }
}

const REASON: &str = r#"Write every page. Customers say it "stops after one page"."#;

/// Three options with the same changes.
fn options(changes: Value) -> Value {
    let option = |letter| json!({ "option": letter, "changes": changes, "reason": REASON });
    json!({ "options": (["A", "B", "C"].map(option)) })
}

fn modify(path: &str) -> Value {
    json!([{ "path": path, "kind": "modify" }])
}

fn need(searches: &[&str], paths: &[&str]) -> Value {
    json!({ "need": { "searches": searches, "paths": paths } })
}

fn decline(kind: &str) -> Value {
    json!({ "decline": { "kind": kind, "reason": "The printer's driver cuts it." } })
}

/// The edit that answers the export theme.
fn fix() -> Value {
    json!({ "edits": [{ "path": "app/export.py", "find": "[:1]", "replace": "" }] })
}

fn fix_search() -> Value {
    json!({ "edits": [{ "path": "app/search.py", "find": "scan_all", "replace": "look_up" }] })
}

/// `answer` with one value replaced.
fn with(mut answer: Value, pointer: &str, value: Value) -> Value {
    *answer.pointer_mut(pointer).unwrap() = value;
    answer
}
