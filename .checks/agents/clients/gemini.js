// Gemini CLI, in its own window.
import { documented, project, terminal, write } from "../sandbox.js";

export { gemini as provider } from "../providers.js";
export const abilities = ["waits", "window"];
export const script = "gemini --prompt";

export function configure(url) {
  Object.assign(process.env, { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "made-up" });
  write(".gemini/trustedFolders.json", { [project]: "TRUST_FOLDER" });
  write(".gemini/policies/review-summary.toml", documented("agents.md", "Allow rules", "toml"));
  write(
    ".gemini/policies/test.toml",
    `[[rule]]
toolName = "run_shell_command"
commandPrefix = ["step", "make", "tail"]
decision = "allow"
priority = 100
allowRedirection = true
`,
  );
  write(".gemini/settings.json", {
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    security: { auth: { selectedType: "gemini-api-key" } },
    model: { name: "gemini-2.5-flash" },
  });
}

/** It asks for consent, and only in a terminal. */
export async function install(command) {
  await terminal.open(`${command}; echo "Exit $?"; cat`);
  await terminal.sees("[y/N]");
  await terminal.press("y Enter");
  await terminal.sees("Exit 0");
  await terminal.close();
}

export async function start() {
  await terminal.open("gemini");
  await terminal.sees("Type your message");
}

export const prompt = (text) => terminal.enter(text);
export const shell = (command) => ({ tool: "run_shell_command", input: { command } });
export const mcp = (tool, input) => [{ tool: `mcp_review-summary_${tool}`, input }];
