// The plugin as OpenCode 1 takes it.
import { hookIn, PROGRAM, SERVER, SKILLS } from "./hook.js";

const callOf = ({ command, workdir }) => ({ command, workdir });

export async function server({ client, directory }) {
  const { tell, listen } = hookIn(directory);
  /** By session: the agent and model of the last prompt, the last text, and whether it failed. */
  const turns = new Map();

  function wake(session, { agent, model }, text) {
    const body = { agent, model, parts: [{ type: "text", text }] };
    client.session.promptAsync({ path: { id: session }, body });
  }

  return {
    async config(config) {
      config.mcp ??= {};
      config.mcp[PROGRAM] ??= { ...SERVER };
      config.skills ??= {};
      config.skills.paths ??= [];
      config.skills.paths.push(SKILLS);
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

    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (tool === "bash") {
        tell("tool.execute.before", sessionID, callOf(args));
      }
    },

    async "tool.execute.after"({ tool, sessionID, args }, { output, metadata }) {
      if (tool === "bash") {
        const outcome = { exit: metadata?.exit ?? null, output };
        tell("tool.execute.after", sessionID, { ...callOf(args), ...outcome });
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
        listen(session, (text) => wake(session, turn, text));
      } else if (type === "session.deleted") {
        turns.delete(session);
        tell(type, session);
      }
    },
  };
}
