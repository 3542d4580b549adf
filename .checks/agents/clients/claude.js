// Claude Code, in a lasting `--print` session. Its own window does not start without a network.
import { spawn } from "node:child_process";
import { documented, project, write } from "../sandbox.js";

export { anthropic as provider } from "../providers.js";
export const abilities = ["forks", "triages", "waits", "wakes"];
export const script = "claude --print";

let session;

export function configure(url) {
  Object.assign(process.env, {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_AUTOUPDATER: "1",
  });
  const settings = JSON.parse(documented("agents.md", "Allow rules", "json"));
  settings.permissions.allow.push("Bash(step *)", "Bash(make *)", "EnterWorktree");
  write(".claude/settings.json", settings);
}

export function start() {
  const flags =
    "--print --verbose --input-format stream-json --output-format stream-json --permission-prompt-tool stdio";
  session = spawn("claude", flags.split(" "), { cwd: project, stdio: ["pipe", "ignore", 2] });
}

export function prompt(content) {
  session.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
}

export const shell = (command) => ({ tool: "Bash", input: { command } });

/** Claude Code defers some tools until the model has looked for them. */
export const deferred = (tool, input) => [
  { tool: "ToolSearch", input: { query: `select:${tool}` } },
  { tool, input },
];

export const mcp = (tool, input) =>
  deferred(`mcp__plugin_review-summary_review-summary__${tool}`, input);

export const delegate = () => ({ tool: "Agent", input: { description: "Help", prompt: "Help" } });
