// The scratch home that `run` has made: its files, its commands and its one terminal.
import { exec } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const PATIENCE_MS = 90_000;

export const home = process.env.HOME;
export const project = join(home, "project");

/** Writes a file in the home: a string as it is, and anything else as JSON. */
export function write(path, content) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  const text = typeof content === "string" ? content : JSON.stringify(content);
  writeFileSync(join(home, path), text, { mode: 0o755 });
}

/** What a command prints. It must succeed. */
export async function sh(command, cwd = project) {
  const running = promisify(exec)(command, { cwd, timeout: PATIENCE_MS });
  running.child.stdin.end();
  return (await running).stdout.trim();
}

/** Repeats `check` until it no longer throws. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(500);
    }
  }
}

/** The first code block in this language below a heading of our docs. */
export function documented(page, heading, language) {
  const text = readFileSync(join(process.env.PLUGIN, "doc", page), "utf8");
  return text.split(`# ${heading}\n`)[1].split(`\`\`\`${language}\n`)[1].split("```")[0];
}

export const terminal = {
  open: (command) =>
    sh(`tmux start-server \\; set exit-empty off \\; new-session -d -x 120 -y 40 '${command}'`),
  close: () => sh("tmux kill-session"),
  press: (keys) => sh(`tmux send-keys ${keys}`),
  screen: () => sh("tmux capture-pane -p"),
  sees: (text) =>
    eventually(async () => {
      const screen = await terminal.screen();
      if (!screen.includes(text)) {
        throw new Error(`"${text}" is not on the screen`);
      }
    }),
  async enter(text) {
    await this.press(`-l '${text}'`);
    await this.sees(text);
    // An Enter that follows at once is taken for part of a paste.
    await sleep(500);
    await this.press("Enter");
  },
};
