// Passes events to `review-summary hook`, where src/agents/clients/opencode.rs reads them.
import { spawn, spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PROGRAM = "review-summary";
export const SERVER = { type: "local", command: [PROGRAM, "mcp"] };
export const SKILLS = join(dirname(fileURLToPath(import.meta.url)), "../review-summary/skills");

const HOOK = ["hook", "--agent", "opencode"];
/** With this exit code the listener's stderr is a prompt. */
const WAKE = 2;

/** The hook for the sessions of one folder. */
export function hookIn(directory) {
  const eventOf = (name, session, fields) =>
    JSON.stringify({ hook_event_name: name, session_id: session, cwd: directory, ...fields });

  return {
    // `opencode run` exits as soon as it is idle, and would not wait for a promise.
    tell(name, session, fields) {
      spawnSync(PROGRAM, HOOK, { input: eventOf(name, session, fields), timeout: 30_000 });
    },

    /** Starts a listener, which calls `wake` if the reviewer hands the session a prompt. */
    listen(session, wake) {
      const listener = spawn(PROGRAM, [...HOOK, "--listen"]);
      let text = "";
      listener.stderr.setEncoding("utf8").on("data", (piece) => (text += piece));
      listener.on("close", (code) => code === WAKE && wake(text));
      // A missing program must not break OpenCode.
      listener.on("error", () => {});
      listener.stdin.on("error", () => {}).end(eventOf("session.idle", session));
      return listener;
    },
  };
}
