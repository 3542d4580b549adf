// OpenCode 2, in its own window. Its sessions live in a service, which outlasts the window.
export { configure, prompt, provider, script, start } from "./opencode.js";
export const abilities = ["forks", "outlasts", "triages", "wakes", "window"];

export const shell = (command) => ({ tool: "shell", input: { command } });

/** Its model calls MCP tools from JavaScript. */
export const mcp = (tool, input) => [
  {
    tool: "execute",
    input: { code: `await tools["review-summary"].${tool}(${JSON.stringify(input)})` },
  },
];

export const delegate = () => ({
  tool: "subagent",
  input: { agent: "general", description: "Help", prompt: "Help", background: true },
});
