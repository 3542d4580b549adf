//! The clients' plugins, as files. `make test-agents` runs them in the clients.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::*;

fn json_at(path: &Path) -> Value {
    let text = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_slice(&text).unwrap()
}

/// Runs a plugin's hook for `event` as an agent does: in a shell, with `programs` first on `PATH`.
fn run_hook(repo: &Sandbox, plugin: &str, event: &Value, programs: &Path) -> RunningHook {
    let file = project_file(&format!("agent-plugins/{plugin}/hooks/claude.json"));
    let hook = &json_at(&file)["hooks"][event["hook_event_name"].as_str().unwrap()][0]["hooks"][0];
    let command = hook["command"].as_str().unwrap();
    // A hook that waits gives up after a day, and the agent must not end it before that.
    assert!(!command.contains("--wait") || hook["timeout"].as_u64().unwrap() > 86_400);
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    RunningHook::start(
        repo.program("sh").args(["-c", command]).env("PATH", path),
        event,
    )
}

#[test]
fn each_marketplace_leads_to_whole_plugins_of_this_version() {
    for (marketplace, source, manifest) in [
        (".claude-plugin", "/source", ".claude-plugin"),
        (".agents/plugins", "/source/path", ".codex-plugin"),
    ] {
        let listed = json_at(&project_file(marketplace).join("marketplace.json"));
        assert_eq!(
            pick(&listed["plugins"], "name"),
            ["review-summary", "review-summary-wait"]
        );
        for entry in listed["plugins"].as_array().unwrap() {
            let folder = project_file(entry.pointer(source).unwrap().as_str().unwrap());
            let manifest = json_at(&folder.join(manifest).join("plugin.json"));
            assert_eq!(manifest["name"], entry["name"]);
            assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
            let text = manifest.to_string();
            let paths = text
                .split('"')
                .filter(|it| it.starts_with("./") && it.ends_with(".json"));
            for path in paths {
                assert!(json_at(&folder.join(path)).is_object());
            }
        }
    }
    let skill = |folder: &str| {
        fs::read_to_string(project_file(folder).join("skills/review-summary/SKILL.md")).unwrap()
    };
    assert_eq!(skill("agent-plugins/review-summary"), skill("."));
    assert_eq!(skill("agent-plugins/gemini"), skill("."));
    for extension in ["gemini", "gemini-wait"] {
        let manifest = project_file(&format!("agent-plugins/{extension}/gemini-extension.json"));
        assert_eq!(json_at(&manifest)["version"], env!("CARGO_PKG_VERSION"));
    }
}

#[test]
fn only_the_second_plugin_waits_and_the_two_work_together() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let programs = Path::new(BINARY).parent().unwrap();
    let both = |event: Value| {
        let plugins = ["review-summary", "review-summary-wait"];
        let [plain, waiting] = plugins.map(|plugin| run_hook(&repo, plugin, &event, programs));
        assert_eq!(plain.decision(), None);
        waiting
    };
    assert_eq!(both(agent.prompt_event("Go")).decision(), None);
    repo.write("c.txt", "new\n");
    let hook = both(agent.stop_event());
    agent.until_held(None);
    repo.run("submit --verdict revise -m More");
    assert!(hook.instruction().contains("> More"));
    assert_eq!(
        turns(&repo),
        ["claude, revise: More, running", "claude, Go, stopped"]
    );
}

#[test]
fn the_prompt_names_the_program_as_allow_rules_do_if_it_is_on_path() {
    let repo = project();
    repo.run("annotate -m Why");
    let programs = Path::new(BINARY).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut summary = repo.command("summary --format prompt");
    let prompt = summary.env("PATH", path).output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&prompt).contains("`review-summary reply -C "));
}
