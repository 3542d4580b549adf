// The plugin for OpenCode. It adds the MCP server and the skill, and passes OpenCode's events to
// `review-summary hook`, where src/agents/clients/opencode.rs reads them.
import { spawn, spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const PROGRAM = "review-summary";
const HOOK = ["hook", "--agent", "opencode"];
/** With this exit code the listener's stderr is a prompt. */
const WAKE = 2;

const here = dirname(realpathSync(fileURLToPath(import.meta.url)));

const callOf = (id, { command, workdir }) => ({ call_id: id, command, workdir });

export const ReviewSummary = async ({ client, directory }) => {
  /** By session: the agent and model of the last prompt, the last text, and whether it failed. */
  const turns = new Map();

  const eventOf = (name, session, fields) =>
    JSON.stringify({ hook_event_name: name, session_id: session, cwd: directory, ...fields });

  // `opencode run` exits as soon as it is idle, and would not wait for a promise.
  const tell = (name, session, fields) =>
    spawnSync(PROGRAM, HOOK, { input: eventOf(name, session, fields), timeout: 30_000 });

  function listen(session, { agent, model }) {
    const listener = spawn(PROGRAM, [...HOOK, "--listen"]);
    let text = "";
    listener.stderr.setEncoding("utf8").on("data", (piece) => (text += piece));
    listener.on("close", (code) => {
      if (code === WAKE) {
        const body = { agent, model, parts: [{ type: "text", text }] };
        client.session.promptAsync({ path: { id: session }, body });
      }
    });
    // A missing program must not break OpenCode.
    listener.on("error", () => {});
    listener.stdin.on("error", () => {}).end(eventOf("session.idle", session));
  }

  return {
    async config(config) {
      config.mcp ??= {};
      config.mcp[PROGRAM] ??= { type: "local", command: [PROGRAM, "mcp"] };
      config.skills ??= {};
      config.skills.paths ??= [];
      config.skills.paths.push(join(here, "../review-summary/skills"));
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      // What a subagent does is part of its parent's turn.
      const session = await client.session.get({ path: { id: sessionID } });
      if (session.data?.parentID) {
        return;
      }
      turns.set(sessionID, { agent: message.agent, model: message.model });
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      tell("chat.message", sessionID, { prompt: typed.map((part) => part.text).join("\n") });
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      if (tool === "bash") {
        tell("tool.execute.before", sessionID, callOf(callID, args));
      }
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, { output, metadata }) {
      if (tool === "bash") {
        const outcome = { exit: metadata?.exit ?? null, output };
        tell("tool.execute.after", sessionID, { ...callOf(callID, args), ...outcome });
      }
    },

    async "experimental.text.complete"({ sessionID }, { text }) {
      if (turns.has(sessionID)) {
        turns.get(sessionID).text = text;
      }
    },

    async event({ event: { type, properties } }) {
      const session = properties?.sessionID ?? properties?.info?.id;
      const turn = turns.get(session);
      if (!turn) {
        return;
      }
      if (type === "session.error") {
        turn.hasFailed = true;
      } else if (type === "session.idle") {
        tell(turn.hasFailed ? "session.error" : type, session, {
          last_assistant_message: turn.text,
        });
        listen(session, turn);
      } else if (type === "session.deleted") {
        turns.delete(session);
        tell(type, session);
      }
    },
  };
};
