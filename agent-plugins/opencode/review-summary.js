// The plugin for OpenCode. It adds the MCP server and the skill, and reports turns and commands.
// Versions 1 and 2 have different interfaces, and each takes its own from this export.
import { server } from "./version1.js";
import { setup } from "./version2.js";

export default { id: "review-summary", server, setup };
