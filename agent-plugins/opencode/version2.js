// The plugin as OpenCode 2 takes it. One service has the sessions of every folder, and sets the
// plugin up once for each folder.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hookIn, PROGRAM, SERVER, SKILLS } from "./hook.js";

/** What the hook calls each way in which a session stops working. */
const STOPS = {
  "session.execution.succeeded": "session.idle",
  "session.execution.failed": "session.error",
  "session.execution.interrupted": "session.error",
};

export async function setup(opencode) {
  const { tell, listen } = hookIn(opencode.location.directory);
  /** The user's sessions in this folder, each with its last text and its listener. */
  const sessions = new Map();
  /** For each subagent's session, the user's session that it works for. */
  const employers = new Map();

  await opencode.mcp.transform((servers) => {
    servers.set(PROGRAM, servers.get(PROGRAM) ?? SERVER);
  });
  await opencode.skill.transform((skills) => skills.add(readSkill()));

  await opencode.session.hook("prompt", async ({ sessionID, prompt }) => {
    const { parentID } = await opencode.session.get({ sessionID });
    if (parentID) {
      employers.set(sessionID, employers.get(parentID) ?? parentID);
    } else {
      sessions.set(sessionID, {});
      tell("chat.message", sessionID, { prompt: prompt.text });
    }
  });

  for (const moment of ["execute.before", "execute.after"]) {
    await opencode.tool.hook(moment, ({ tool, sessionID, input, result }) => {
      if (tool === "shell") {
        const { exit, output } = result?.output ?? {};
        const { command, workdir } = input;
        tell(`tool.${moment}`, sessionID, { command, workdir, exit, output });
      }
    });
  }

  function follow(type, { sessionID, text }) {
    const session = sessions.get(sessionID);
    if (!session) {
      if (STOPS[type] && employers.has(sessionID)) {
        tell("subagent.idle", employers.get(sessionID));
      }
    } else if (type === "session.execution.started") {
      // The end of a job in the background starts it too, with no prompt.
      tell("session.busy", sessionID);
    } else if (type === "session.text.ended") {
      session.text = text;
    } else if (STOPS[type]) {
      tell(STOPS[type], sessionID, { last_assistant_message: session.text });
      session.listener = listen(sessionID, (text) => opencode.session.prompt({ sessionID, text }));
    } else if (type === "session.deleted") {
      sessions.delete(sessionID);
      tell(type, sessionID);
    }
  }

  const unloading = new AbortController();
  async function followAll() {
    for await (const { type, data } of opencode.event.subscribe({ signal: unloading.signal })) {
      follow(type, data ?? {});
    }
  }
  // The stream fails when it is aborted.
  followAll().catch(() => {});

  return () => {
    unloading.abort();
    for (const { listener } of sessions.values()) {
      listener?.kill();
    }
  };
}

function readSkill() {
  const path = join(SKILLS, PROGRAM, "SKILL.md");
  const [, description, content] = readFileSync(path, "utf8").match(
    /^description: (.*?)\n---\n(.*)/ms,
  );
  return { id: PROGRAM, name: PROGRAM, description, path, content };
}
