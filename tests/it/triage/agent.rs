//! How the agent is run.

use super::*;

/// Has the agent start a child and hang.
pub fn hang(project: &Project) {
    project.before_answering(r#"sleep 300 & echo $! > "$1/child"; wait"#);
}

/// Waits until the agent that hangs has started its child, and returns the child's process id.
pub fn wait_for_child(project: &Project) -> String {
    eventually(|| child_id(project).ok_or("the agent did not start".into()))
}

pub fn wait_until_ended(project: &Project, id: &str) {
    let mut ps = project.program("ps");
    ps.args(["-o", "stat=", "-p", id]);
    eventually(|| match ps.output().unwrap().stdout.trim_ascii().first() {
        // A zombie has ended, and only waits to be reaped.
        None | Some(b'Z') => Ok(()),
        Some(_) => Err("the agent's child lives on".into()),
    });
}

fn child_id(project: &Project) -> Option<String> {
    let written = fs::read_to_string(project.script.root.join("queue/child")).ok()?;
    // Without its line end, it may be only half written.
    written.strip_suffix('\n').map(String::from)
}

/// What `propose` says on stderr when the agent with this preset's name is `script`.
fn errors_with_stand_in(project: &Project, preset: &str, script: &str) -> String {
    write_script(&project.script, preset, script);
    // The stand-in comes first on the path, so that no real agent is ever started.
    let stand_ins = project.script.root.display();
    let path = format!("{stand_ins}:{}", std::env::var("PATH").unwrap());
    let mut command = project.command(&format!("--agent {preset} triage propose"));
    String::from_utf8(command.env("PATH", path).output().unwrap().stderr).unwrap()
}

#[test]
fn a_mended_answer_is_taken() {
    let project = Project::scanned();
    project.with_agent(
        &[
            options(modify("app/billing.py")),
            options(modify("app/export.py")),
        ],
        "propose",
    );
    assert_eq!(project.show()["step"], "proposals");
    assert!(project.prompts()[1].starts_with(&project.prompts()[0]));
}

#[test]
fn the_command_runs_without_a_shell_in_an_empty_folder() {
    let project = Project::scanned();
    write_script(
        &project.script,
        "tell",
        concat!(
            r#"echo "$(ls -A | wc -l | tr -d ' ') files, "#,
            r#"in git: $(git rev-parse 2>/dev/null && echo yes), $*" >&2; exit 3"#
        ),
    );
    let output = project
        .command("triage propose")
        .env("REVIEW_SUMMARY_AGENT", "../agent/tell $HOME '*' ; `id`")
        .output();
    let expected =
        "error: theme 1: the agent failed (exit status: 3): 0 files, in git: , $HOME * ; `id`\n";
    assert_eq!(String::from_utf8_lossy(&output.unwrap().stderr), expected);
    project.refuses("--agent ./missing triage propose", "cannot start the agent");
    project.refuses(
        r#"--agent "tell 'open" triage propose"#,
        "cannot read the agent's command",
    );
}

#[test]
fn the_presets_turn_off_writing() {
    let project = Project::scanned();
    for (name, expected) in [
        (
            "claude",
            "[--print][--tools][][--strict-mcp-config][--no-session-persistence]",
        ),
        (
            "codex",
            concat!(
                "[exec][--skip-git-repo-check][--ephemeral][--ignore-rules][-]",
                "[-c][approval_policy=never][-c][agents.enabled=false][-c][web_search=disabled]",
                "[-c][features.plugins=false][-c][features.apps=false][-c][features.hooks=false]",
                "[-c][features.shell_tool=false][-c][features.view_image=false]",
                "[-c][sandbox_mode=read-only][-c][default_permissions=review-summary]",
                r#"[-c][permissions.review-summary.filesystem={":minimal"="read"}]"#,
                "[-c][mcp_servers={}]",
            ),
        ),
        (
            "opencode",
            concat!(
                "[run][--agent][review-summary][--title][review-summary]",
                r#"{"share":"disabled","#,
                r#""agent":{"review-summary":{"mode":"primary","permission":{"*":"deny"}}}}"#
            ),
        ),
    ] {
        let script = r#"case $2 in list | --help) echo '[]'; exit;; esac
                        (printf '[%s]' "$@"; echo "$OPENCODE_CONFIG_CONTENT") > "$0.run"; exit 1"#;
        errors_with_stand_in(&project, name, script);
        let run = project.script.read(&format!("{name}.run"));
        assert_eq!(run.trim_end(), expected);
    }
}

#[test]
fn codex_runs_with_each_mcp_server_turned_off_or_not_at_all() {
    let project = Project::scanned();
    let errors = |listing: &str| {
        let list = format!(r#"[ "$1" = mcp ] && echo '{listing}' && exit"#);
        let run = r#"echo "$*" > "$0.run"; exit 1"#;
        errors_with_stand_in(&project, "codex", &format!("{list}\n{run}"))
    };
    errors(r#"[{"name": "mail"}, {"name": "a.b c"}]"#);
    let run = project.script.read("codex.run");
    let setting = r#"-c mcp_servers={"mail"={enabled=false},"a.b c"={enabled=false}}"#;
    assert!(run.trim_end().ends_with(setting), "{run}");
    assert!(errors("mail").contains("cannot ask Codex for the MCP servers"));
}

#[test]
fn an_opencode_that_has_a_shared_service_runs_apart_from_it() {
    let script = r#"[ "$2" = --help ] && echo '  --standalone  Run with a private server' && exit
                    echo "$*"; exit 1"#;
    let said = errors_with_stand_in(&Project::scanned(), "opencode", script);
    assert!(said.trim_end().ends_with(" --standalone"), "{said}");
}

#[test]
fn a_timeout_ends_the_agent_and_what_it_started() {
    let project = Project::scanned();
    // On a slow machine the time can run out before the agent has started anything.
    for seconds in [2, 10, 30] {
        let args = project.args(&[], &format!("propose --timeout {seconds}"));
        hang(&project);
        project.refuses(&args, &format!("no answer in {seconds} s"));
        if child_id(&project).is_some() {
            break;
        }
    }
    wait_until_ended(&project, &wait_for_child(&project));
}

#[test]
fn the_agent_does_not_outlive_a_killed_command() {
    let project = Project::scanned();
    let args = project.args(&[], "propose");
    hang(&project);
    let mut command = project.command(&args).spawn().unwrap();
    let child = wait_for_child(&project);
    command.kill().unwrap();
    command.wait().unwrap();
    wait_until_ended(&project, &child);
    assert_eq!(project.show()["step"], "files");
}

#[test]
fn an_endless_answer_is_cut_off() {
    Project::scanned().refuses("--agent yes triage propose", "more than the limit of 8 MiB");
}

#[test]
fn an_answer_to_a_triage_that_has_moved_on_is_not_saved() {
    let project = Project::scanned();
    let args = project.args(&[options(modify("app/export.py"))], "propose");
    let root = project.root.display();
    project.before_answering(&format!(
        "'{BINARY}' -C '{root}' triage files 1 --drop app/export.py > /dev/null"
    ));
    project.refuses(&args, "changed from elsewhere");
    assert_eq!(project.themes("files options")[0], "[] []");
}
