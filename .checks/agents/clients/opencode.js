// OpenCode 1, in its own window.
import { terminal, write } from "../sandbox.js";

export { chatCompletions as provider } from "../providers.js";
export const abilities = ["forks", "triages", "wakes", "window"];
export const script = "opencode run";

export function configure(url) {
  // With any plugin, OpenCode fetches its own package for plugins, and would retry for minutes.
  Object.assign(process.env, { OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" });
  const options = { baseURL: `${url}/v1`, apiKey: "made-up" };
  write(".config/opencode/opencode.json", {
    autoupdate: false,
    share: "disabled",
    model: "mock/mock",
    provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { mock: {} } } },
  });
}

export async function start() {
  await terminal.open("opencode");
  await terminal.sees("Ask anything");
}

export const prompt = (text) => terminal.enter(text);
export const shell = (command) => ({ tool: "bash", input: { command, description: "Run" } });
export const mcp = (tool, input) => [{ tool: `review-summary_${tool}`, input }];
