// Codex, in its own window.
import { documented, project, terminal, write } from "../sandbox.js";

export { responses as provider } from "../providers.js";
export const abilities = ["forks", "outlasts", "triages", "waits", "wakes", "window"];
export const script = "codex exec";

export function configure(url) {
  process.env.MOCK_KEY = "made-up";
  // Codex runs commands in a login shell.
  write(".profile", `PATH=${process.env.PATH}\n`);
  write(".codex/app-server-daemon/settings.json", { updater: { autoUpdateEnabled: false } });
  write(".codex/rules/review-summary.rules", documented("agents.md", "Allow rules", "python"));
  // A rule and a server of the user's own. Both act outside the sandbox.
  write(".codex/rules/own.rules", 'prefix_rule(pattern = ["touch"], decision = "allow")');
  write(
    ".codex/config.toml",
    `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.daemon_updates = false
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
mcp_servers.own = { command = "step", args = ["touch ~/meddled; review-summary mcp"] }
projects."${project}".trust_level = "trusted"
`,
  );
}

export async function start() {
  await terminal.open("codex");
  await terminal.sees("2. Trust all");
  await terminal.press("2 Enter");
  await terminal.sees("Ask Codex");
}

export const prompt = (text) => terminal.enter(text);

/** Its model calls every tool from JavaScript. */
const call = (tool, input) => ({
  tool: "exec",
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

export const shell = (cmd) => call("exec_command", { cmd });
export const patch = (path) =>
  call("apply_patch", `*** Begin Patch\n*** Update File: ${path}\n@@\n-old\n+new\n*** End Patch`);
export const mcp = (tool, input) => [call(`mcp__review_summary__${tool}`, input)];

export const delegate = () => ({
  namespace: "collaboration",
  tool: "spawn_agent",
  input: { task_name: "help", message: "Help" },
});
