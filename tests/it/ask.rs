//! Asking an agent now. Scripts stand in for the clients, and come first on the path.

use std::process::Command;

use serde_json::json;

use crate::harness::*;

/// Claude wrote line 2 of `a.rs`, and then Codex wrote line 8.
struct Asked {
    repo: Sandbox,
    scripts: Sandbox,
}

impl Asked {
    fn new() -> Asked {
        let asked = Asked::with_no_turn();
        for (agent, line) in [
            (HookedAgent::claude(&asked.repo, "one"), 2),
            (HookedAgent::codex(&asked.repo, "two"), 8),
        ] {
            agent.prompt("Work");
            let (old, new) = (format!("input_{line}"), format!("limit_{line}"));
            asked.repo.replace("a.rs", &old, &new);
            agent.stop();
        }
        asked
    }

    fn with_no_turn() -> Asked {
        let repo = Sandbox::repo(&[("a.rs", &numbered(9))]);
        repo.write("b.py", "@cache\ndef b(): pass\n");
        let scripts = repo.at("../scripts");
        let asked = Asked { repo, scripts };
        for name in ["claude", "codex", "opencode", "gemini", "helper"] {
            asked.script(name, &format!("echo 'Because, says {name}.'"));
        }
        asked
    }

    /// The script keeps its folder, its arguments and its prompt, and has its own folder as `$here`.
    fn script(&self, name: &str, body: &str) {
        let here = self.scripts.root.display();
        let keep = format!(r#"here='{here}'; echo "$PWD $*" > "$0.run"; cat > "$0.prompt""#);
        // Codex is first asked for its MCP servers, and OpenCode for its flags.
        let facts = r#"case $2 in list | --help) echo '[{"name": "mail"}]'; exit;; esac"#;
        write_script(&self.scripts, name, &format!("{facts}\n{keep}\n{body}"));
    }

    fn path(&self) -> String {
        let own = std::env::var("PATH").unwrap();
        format!("{}:{own}", self.scripts.root.display())
    }

    fn command(&self, args: &str) -> Command {
        let mut command = self.repo.command(args);
        command.env("PATH", self.path());
        command
    }

    /// What it printed, or with exit code 2 what it complained of.
    fn run(&self, args: &str) -> Result<String, String> {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap().trim_end().to_owned();
        match output.status.code() {
            Some(0) => Ok(text(output.stdout)),
            Some(2) => Err(text(output.stderr)),
            _ => panic!("{output:?}"),
        }
    }

    fn neovim(&self, args: &str) -> Neovim {
        let init = format!("vim.env.PATH = {:?}", self.path());
        Neovim::start_with(&self.repo, args, &init, (100, 30))
    }

    fn id(&self) -> String {
        self.repo.listed("id").remove(0)
    }

    fn is_sent(&self, text: &str) -> bool {
        self.repo.run("summary --format prompt").contains(text)
    }
}

const WAIT_FOR_GO: &str = r#"until [ -e "$here/go" ]; do sleep 0.05; done"#;

#[test]
fn neither_a_question_nor_a_guide_takes_an_accept_back() {
    let asked = Asked::new();
    let (repo, refusal) = (&asked.repo, "this work is accepted");
    repo.run("submit --verdict accept");
    repo.write(
        "../guide",
        r#"{"chapters":[{"title":"All","paths":["."]}]}"#,
    );
    for args in ["ask a.rs:2 -m Why", "guide --ask", "guide ../guide"] {
        assert!(asked.run(args).unwrap_err().contains(refusal), "{args}");
    }
    let nvim = asked.neovim("a.rs");
    nvim.keys(":ReviewSummary ask Why<CR>").sees(refusal);
    assert_eq!(repo.run("reviews").lines().count(), 1);

    repo.replace("a.rs", "input_5", "limit_5");
    asked.run("ask a.rs:2 -m Why").unwrap();
}

#[test]
fn the_agent_that_wrote_the_lines_answers_in_a_read_only_fork() {
    let asked = Asked::new();
    let printed = asked.run("ask a.rs:2 -m 'Why @b.py?'").unwrap();
    let expected = format!("{}, answered by claude:\nBecause, says claude.", asked.id());
    assert_eq!(printed, expected);
    let root = asked.repo.root.display();
    assert_eq!(
        asked.scripts.read("claude.run").trim_end(),
        format!(
            "{root} --print --resume one --fork-session --no-session-persistence \
             --tools Read,Grep,Glob --strict-mcp-config --settings {{\"disableAllHooks\":true}}"
        )
    );
    let prompt = asked.scripts.read("claude.prompt");
    assert!(prompt.contains(r"> Why \u0040b.py?") && !prompt.contains('@'));
    assert!(prompt.contains("+let value_2") && !prompt.contains("def b"));

    // The last agent in the file answers for a line that nobody changed.
    for place in ["a.rs:8", "a.rs:5", "b.py", ""] {
        let printed = asked.run(&format!("ask {place} -m Why?")).unwrap();
        assert!(printed.ends_with("says codex."), "{place}: {printed}");
    }
    let run = asked.scripts.read("codex.run");
    for part in [
        "--ephemeral --ignore-rules --sandbox read-only fork two - ",
        "approval_policy=never",
        "features.hooks=false",
        r#"mcp_servers={"mail"={enabled=false}}"#,
    ] {
        assert!(run.contains(part), "{run}");
    }
}

#[test]
fn a_client_with_no_fork_or_a_session_named_like_a_flag_leaves_it_to_the_configured_agent() {
    for (client, event, session, expected) in [
        ("opencode", "chat.message", "it's one", "says opencode."),
        ("gemini", "BeforeAgent", "one", "says helper."),
        ("claude", "UserPromptSubmit", "--tools=Bash", "says helper."),
    ] {
        let asked = Asked::with_no_turn();
        let agent = HookedAgent::claude(&asked.repo, session);
        let event = agent.event(event, json!({ "prompt": "Work" }));
        let mut hook = asked.repo.command(&format!("hook --agent {client}"));
        assert_eq!(RunningHook::start(&mut hook, &event).decision(), None);
        asked.repo.replace("a.rs", "input_2", "limit");
        let printed = asked.run("--agent helper ask a.rs:2 -m Why?").unwrap();
        assert!(printed.ends_with(expected), "{client}: {printed}");
    }
}

#[test]
fn an_answered_question_is_not_sent_and_holds_up_nothing_until_it_is_taken_up_again() {
    let asked = Asked::new();
    let repo = &asked.repo;
    let id = repo.run("annotate a.rs:2 -m 'Why so?' --category question --severity critical");
    assert_eq!(repo.output("check").status.code(), Some(1));
    asked.run(&format!("ask {id}")).unwrap();
    assert_eq!(repo.listed("status answered"), ["open true"]);
    assert!(!asked.is_sent("Why so?"));
    repo.run("check --fail-on info");
    repo.run("reviewed .");
    let shortfalls = repo.request(review_summary::rounds::accept::GetShortfalls {});
    assert_eq!(shortfalls.phrases, [""; 0]);

    let elsewhere = Sandbox::repo(&[("a.rs", &numbered(9))]);
    elsewhere.write("export.json", repo.run("summary --format json"));
    elsewhere.run("import export.json");
    elsewhere.run("check");

    for again in ["reply {} -m No.", "edit {} -m 'Why so? Well?'", "reopen {}"] {
        repo.run(&again.replace("{}", &id));
        assert!(asked.is_sent("Why so?"), "{again}");
        asked.run(&format!("ask {id} -m More?")).unwrap();
        assert!(!asked.is_sent("Why so?"), "{again}");
    }
    assert!(asked.scripts.read("claude.prompt").contains("says claude"));
}

#[test]
fn an_answer_closes_no_other_comment_and_nothing_written_meanwhile() {
    let asked = Asked::new();
    let repo = &asked.repo;
    let bug = repo.run("annotate a.rs:2 -m Wrong --category bug --severity major");
    asked.run(&format!("ask {bug}")).unwrap();
    assert_eq!(repo.output("check").status.code(), Some(1));

    let id = repo.run("annotate a.rs:8 -m Why? --category question");
    asked.script("codex", &format!("{WAIT_FOR_GO}; echo Because."));
    let mut asking = asked.command(&format!("ask {id}"));
    let mut asking = asking.stdout(std::process::Stdio::null()).spawn().unwrap();
    let started = asked.scripts.root.join("codex.prompt");
    eventually(|| started.exists().then_some(()).ok_or("not asked".into()));
    repo.run(&format!("reply {id} -m 'And rename it'"));
    asked.scripts.write("go", "");
    assert!(asking.wait().unwrap().success());
    assert!(asked.is_sent("And rename it"));
}

#[test]
fn under_a_question_no_hook_tool_or_command_of_ours_writes() {
    let asked = Asked::new();
    let repo = &asked.repo;
    let event = HookedAgent::codex(repo, "fork").prompt_event("Why?");
    asked.scripts.write("event", event.to_string());
    let turn = repo.run("diff --since turn");
    let turns = || {
        let store = rusqlite::Connection::open(repo.store()).unwrap();
        let count = store.query_row("SELECT count(*) FROM turns", [], |row| row.get::<_, u32>(0));
        count.unwrap()
    };
    let body = format!(
        r#"printf %s "$PATH" > "$here/path"
        PATH=${{PATH%:*}} '{BINARY}' hook --wait < "$here/event" || exit
        '{BINARY}' submit --verdict accept 2>&1
        touch "$here/ready"; {WAIT_FOR_GO}"#
    );
    asked.script("codex", &body);
    let mut asking = asked.command("ask a.rs:8 -m Why?");
    let asking = asking.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let ready = asked.scripts.root.join("ready");
    eventually(|| ready.exists().then_some(()).ok_or("not asked".into()));

    // A client gives an MCP server its PATH, and hardly any other variable.
    let path = asked.scripts.read("path");
    let server = || Agent::connect_to(repo, repo.command("mcp").env("PATH", &path));
    let reply = json!({ "id": asked.id(), "text": "Done", "addressed": true });
    let refusal = server().call("reply", reply.clone()).unwrap_err();
    assert!(refusal.contains("only a question"), "{refusal}");
    server().call("list_comments", json!({})).unwrap();

    asked.scripts.write("go", "");
    let printed = String::from_utf8(asking.wait_with_output().unwrap().stdout).unwrap();
    assert!(printed.contains("only a question"), "{printed}");
    assert_eq!((turns(), repo.run("diff --since turn")), (2, turn));
    assert_eq!(repo.json("summary")["round"], 1);
    // A daemon that kept the environment is free once the question is over.
    server().call("reply", reply).unwrap();
}

#[test]
fn the_configured_agent_gets_the_diff_if_the_fork_fails_and_nothing_private() {
    let asked = Asked::new();
    let secret = asked.repo.run("--private annotate a.rs:2 -m Secret");
    asked.run(&format!("ask {secret}")).unwrap_err();
    asked.script("claude", "echo 'No such conversation' >&2; exit 1");
    asked.script("helper", r"printf '%s\n' 'It is \u0040cache.'");
    let printed = asked.run("--agent helper ask a.rs:2 -m Why?").unwrap();
    assert!(printed.ends_with("by helper (from the diff):\nIt is @cache."));
    let prompt = asked.scripts.read("helper.prompt");
    assert!(prompt.contains("+let value_8") && prompt.contains("+def b"));
    assert!(!prompt.contains("Secret") && !prompt.contains('@'));
}

#[test]
fn an_agent_that_we_start_sees_nothing_private() {
    let asked = Asked::with_no_turn();
    asked.repo.run("annotate -m 'A secret' --private");
    let root = asked.repo.root.display();
    let body = format!(r#"'{BINARY}' -C '{root}' list --private 2>&1 | tee "$here/listed""#);
    asked.script("helper", &body);

    asked.run("--agent helper ask b.py:1 -m Why").unwrap();
    assert!(asked.scripts.read("listed").contains("only a question"));

    asked
        .scripts
        .write("feedback", "Saving a note crashes the app.\n");
    _ = asked.run("--agent helper triage start ../scripts/feedback");
    let listed = asked.scripts.read("listed");
    assert!(listed.contains("only the reviewer may see"), "{listed}");
}

#[test]
fn an_agent_that_adds_to_an_answer_does_not_open_the_question_again() {
    let asked = Asked::with_no_turn();
    asked.run("--agent helper ask b.py:1 -m Why").unwrap();
    let reply = format!("reply {} -m 'And for speed'", asked.id());
    asked.repo.under("CLAUDECODE").run(&reply);
    asked
        .repo
        .run(&format!("--author builder {reply} --addressed"));

    assert!(!asked.is_sent("And for speed"));
    asked.repo.run("check --fail-on info");
}

#[test]
fn a_failure_keeps_the_question_for_the_round() {
    let asked = Asked::with_no_turn();
    for (script, flags, reason) in [
        ("", "", "set one with --agent"),
        ("echo Broke >&2; exit 1", "--agent helper", "Broke"),
        ("echo", "--agent helper", "said nothing"),
        ("sleep 60", "--agent helper --timeout 1", "no answer in 1 s"),
    ] {
        asked.script("helper", script);
        let error = asked
            .run(&format!("ask b.py:1 -m Why? {flags}"))
            .unwrap_err();
        assert!(
            error.contains(reason) && error.contains(&asked.id()),
            "{error}"
        );
        assert!(asked.is_sent("Why?"));
        asked.repo.run(&format!("delete {}", asked.id()));
    }
    asked
        .repo
        .refuses("ask", "give a comment's id, or a question");
    asked.repo.refuses("ask nope.rs:1 -m Why?", "nope.rs");
    let mut as_agent = asked.command("--agent helper ask b.py -m Why?");
    assert_fails(as_agent.env("CLAUDECODE", "1"));
    assert_eq!(asked.repo.listed("id"), [""; 0]);
}

#[test]
fn a_marker_is_asked_without_changing_its_file() {
    let asked = Asked::new();
    let marked = "(limit_2);\n// REVIEW(@ada): Why a limit?";
    asked.repo.replace("a.rs", "(limit_2);", marked);
    let before = asked.repo.read("a.rs");
    let printed = asked.run(&format!("ask {}", asked.id())).unwrap();
    assert!(printed.ends_with("says claude."), "{printed}");
    assert_eq!(asked.repo.read("a.rs"), before);
    assert_eq!(
        asked.repo.listed("kind line text"),
        ["annotation 2 Why a limit?", "marker 3 Why a limit?"]
    );
}

const GUIDE: &str =
    r#"Here: {"chapters": [{"title": "Limits", "text": "Two.", "paths": ["a.rs"]}]}"#;

#[test]
fn a_guide_that_is_refused_goes_back_once_with_its_faults() {
    let asked = Asked::new();
    let faulty = GUIDE.replace("a.rs", "c.rs");
    let body = format!(
        r#"if grep -q '"c.rs" is not a changed' "$0.prompt"; then echo '{GUIDE}'; else echo '{faulty}'; fi"#
    );
    asked.script("codex", &body);
    assert!(asked.run("guide --ask").unwrap().contains("has 1 chapter"));

    asked.script("codex", r#"echo '{"chapters": []}'"#);
    assert!(asked.run("guide --ask").unwrap_err().contains("no chapter"));
    assert_eq!(asked.repo.json("brief")["files"][0]["chapter"], "Limits");
}

#[test]
fn in_the_tab_the_answer_arrives_in_the_thread_while_the_reader_reads_on() {
    let asked = Asked::new();
    asked.script("claude", &format!("{WAIT_FOR_GO}; echo 'It is checked.'"));
    asked.script("codex", &format!("echo '{GUIDE}'"));
    let nvim = asked.neovim("a.rs");
    nvim.keys("\\rr").is_at("a.rs:2").opens_editor("gK");
    nvim.sees("Ask about L2").keys("Why?<C-s>");
    nvim.sees("Asking claude one").sees("▌ Why?");
    nvim.keys("gK").sees("being asked already");
    nvim.keys("]c").is_at("a.rs:8");
    asked.scripts.write("go", "");
    nvim.sees("↳ @claude: It is checked.").sees("(answered)");
    nvim.sees("claude answered on a.rs:2").sees_no("Asking");

    nvim.keys("2GgK").sees("Ask more about: Why?");
    asked.script("claude", "echo 'In the caller.'");
    nvim.keys("Where?<C-s>").shows(
        "↳ @ada: Where?
         ↳ @claude: In the caller.",
    );
    nvim.keys("gW")
        .sees(" The agent's guide · 1. Limits")
        .sees("│ Two.");
}

#[test]
fn cancelling_ends_the_agent_and_keeps_the_question() {
    let asked = Asked::new();
    asked.script("claude", r#"echo $$ > "$here/pid"; sleep 300"#);
    let nvim = asked.neovim("a.rs");
    nvim.keys(":ReviewSummary ask cancel<CR>")
        .sees("no agent is being asked");
    nvim.keys(":2ReviewSummary ask Why?<CR>")
        .sees("Asking claude");
    let pid = eventually(|| {
        let pid = std::fs::read_to_string(asked.scripts.root.join("pid")).unwrap_or_default();
        Ok(pid.strip_suffix('\n').ok_or("no pid")?.to_owned())
    });
    nvim.keys(":tabnew<CR>")
        .sees_no("value_1")
        .sees("Asking claude");
    nvim.keys(":ReviewSummary ask cancel<CR>")
        .sees("cancelled; the question is kept")
        .sees_no("Asking");
    assert_fails(asked.repo.program("ps").args(["-p", &pid]));
    assert!(asked.is_sent("Why?"));

    asked.script("claude", "echo Because.");
    nvim.keys(":tabclose<CR>2G:ReviewSummary ask<CR>")
        .sees("↳ @claude: Because.");
}
