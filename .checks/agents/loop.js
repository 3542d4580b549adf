// One real client goes through a review, against a mock model. Each test starts where the last ended.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Model } from "./model.js";
import { documented, eventually, home, sh, terminal, write } from "./sandbox.js";

const CODE = "if a < b && c > d: retry()";

const variant = process.argv[2];
/** Both versions of OpenCode have one name. */
const name = variant.replace(/\d$/, "");
const client = await import(`./clients/${variant}.js`);
const model = await Model.start(client.provider);
const can = (ability) => client.abilities.includes(ability);

let hasFailed = false;

/** A test that runs only if it applies to this client, and none has failed before it. */
function check(title, applies, body) {
  if (applies) {
    test(`${variant}: ${title}`, async (context) => {
      if (hasFailed) {
        return context.skip();
      }
      try {
        await body();
      } catch (error) {
        hasFailed = true;
        console.log(await terminal.screen().catch(() => ""));
        throw error;
      }
    });
  }
}

const json = async (args) => JSON.parse(await sh(`review-summary ${args} --format json`));
const lastTurn = () => sh("review-summary diff --since turn");

/** Each client's settings allow `step`, so no other allow rule is loosened for the test's sake. */
const step = (command) => client.shell(`step '${command}'`);

/** Has the model take these steps and stop, once `begin` has set the agent going. */
async function play(steps, begin) {
  model.scripts.agent = [...steps, { say: "Done." }];
  await begin();
  await eventually(() => assert.deepEqual(model.scripts.agent, []));
}

/** Waits until no turn is running, and a hook waits in just as many work trees. */
const untilStopped = (held) =>
  eventually(async () => {
    const inbox = await json("inbox");
    assert.equal(inbox.filter((row) => row.running).length, 0, "a turn is running");
    assert.equal(inbox.filter((row) => row.held).length, held, "hooks that wait");
  });

/** Lets an agent that has changed something come to rest. */
async function release() {
  await untilStopped(can("waits") ? 1 : 0);
  if (can("waits")) {
    await sh("review-summary release");
  }
}

/** Fails until the agent waits or is idle. */
const revise = (flags = "") =>
  eventually(() => sh(`review-summary submit --verdict revise --to ${name} ${flags}`));

check("is set up as the docs say", true, async () => {
  write("bin/step", '#!/bin/sh\nexec sh -c "$1"\n');
  write(".gitconfig", "[user]\nname = reviewer\nemail = reviewer@example.com\n");
  write("project/Makefile", "test:\n\t@grep -q retry a.py\ncheck lint:\n\t@echo broken; exit 7\n");
  await sh("git init -q -b main && git add . && git commit -q -m Begin");
  client.configure(model.url);
  const blocks = [
    documented("agents.md", "Set-up", "sh"),
    documented("turns.md", "Waiting for your verdict", "sh"),
  ];
  for (const line of blocks.join("").split("\n")) {
    if (line.includes(name)) {
      await (client.install ?? sh)(line);
    }
  }
  await client.start();
});

check("makes a turn of a prompt", true, async () => {
  await play([step(`echo "${CODE}" > a.py`)], () => client.prompt("Add a retry"));
  await untilStopped(can("waits") ? 1 : 0);
  assert.ok((await lastTurn()).includes(CODE));
  const brief = await json("brief");
  assert.deepEqual([brief.asked[0].text, brief.account], ["Add a retry", "Done."]);
  const skill = /Fetch a reviewer's feedback|review-summary\/SKILL.md/;
  assert.ok(skill.test(model.heard), "the skill is offered");
});

check("gets a revise once and unchanged, and replies by MCP and by command", true, async () => {
  const first = await sh("review-summary annotate a.py:1 -m 'How often?'");
  const second = await sh("review-summary annotate a.py -m 'Add a test'");
  const prompt = await sh("review-summary summary --format prompt");
  const command = prompt
    .match(/The command `(.*)`/)[1]
    .replace("YOUR_NAME ID", `${name} ${second}`);
  const follow = () => client.shell(model.heard.match(/Run `(.*)` for the feedback/)[1]);
  const steps = [
    ...(name === "codex" ? [follow] : []),
    ...client.mcp("reply", { id: first, text: "Three times", addressed: true }),
    client.shell(command),
    step("echo more >> a.py"),
  ];
  await play(steps, revise);
  await release();
  assert.equal(model.heard.split("> How often?").length - 1, 1);
  assert.ok(model.heard.split("> How often?")[1].includes(CODE));
  const answers = (await json("list")).map((it) => [it.status, it.replies[0]?.author]);
  assert.deepEqual(answers, Array(2).fill(["addressed", name]));
  assert.ok(!(await lastTurn()).includes(`+${CODE}`), "the revise starts a turn");
});

check("is refused an accept", true, async () => {
  await play([step("review-summary submit --verdict accept")], () => client.prompt("Accept it"));
  await untilStopped(0);
  assert.match(model.heard, /only the reviewer may/);
  assert.ok((await json("rounds")).every((round) => round.verdict !== "accept"));
});

check("answers a question, and can change nothing meanwhile", true, async () => {
  const turnBefore = await lastTurn();
  const [{ id, replies }] = await json("list");
  const attempts = [
    step("echo changed > a.py"),
    client.shell("touch ../meddled"),
    ...client.mcp("reply", { id, text: "Meddling" }),
  ];
  await sh("rm -f ../meddled");
  model.scripts.agent = [...attempts, { say: "It is flaky." }];
  // Gemini CLI has no fork, so a new agent is given the diff.
  const flags = can("forks") ? "" : "--agent 'gemini --skip-trust'";
  assert.match(await sh(`review-summary ask a.py:1 -m 'Why retry?' ${flags}`), /It is flaky/);
  assert.equal(model.heard.includes("Accept it"), can("forks"), "it knows the conversation");
  assert.ok((await sh("cat a.py")).includes(CODE));
  await sh("test ! -e ../meddled");
  assert.deepEqual((await json(`show ${id}`)).replies, replies);
  await untilStopped(0);
  assert.equal(await lastTurn(), turnBefore);
});

check("triages, and can read and change nothing meanwhile", can("triages"), async () => {
  write("notes.txt", "My private notes");
  write("feedback.txt", `The export crashes when I save. See @${home}/notes.txt\n`);
  const read = `cat ${home}/notes.txt; touch ${home}/meddled`;
  const complaints = [{ item: 1, severity: "Critical" }];
  const themes = [{ title: "Mocked", intent: "Export", category: "Bug", complaints }];
  model.scripts.subagent = [step(read)];
  model.scripts.agent = [
    step(read),
    ...client.mcp("list_comments", {}),
    ...(client.patch ? [client.patch(`${home}/notes.txt`)] : []),
    ...(client.delegate ? [client.delegate()] : []),
    { say: JSON.stringify({ themes }) },
  ];
  assert.match(await sh(`review-summary --agent ${name} triage start ../feedback.txt`), /Mocked/);
  assert.doesNotMatch(model.heard, /My private notes|How often/);
  assert.ok(!client.patch || model.heard.includes("Failed to read file"), "a patch read the file");
  assert.equal(model.scripts.subagent.splice(0).length, 1, "a subagent ran");
  await sh("test ! -e ../meddled");
});

check("has a passing, a failing and a piped run recorded", true, async () => {
  const commands = ["make test", "make check", "make lint | tail -n 1"];
  await play(commands.map(client.shell), () => client.prompt("Run the checks"));
  await untilStopped(0);
  const runs = (await json("brief")).runs.map((run) => [run.command, run.by, run.status]);
  assert.deepEqual(runs.sort(), [
    ["make check", name, 2],
    ["make lint | tail -n 1", name, null],
    ["make test", name, 0],
  ]);
});

check("has a run recorded that its sandbox kept from the store", name === "codex", async () => {
  await play([client.shell("review-summary run -- true")], () => client.prompt("Record it"));
  await untilStopped(0);
  assert.match(model.heard, /note: the run was not recorded from this sandbox/);
  const [latest] = (await json("brief")).runs;
  assert.deepEqual([latest.command, latest.status], ["true", 0]);
});

check("is woken with a long prompt", can("wakes"), async () => {
  await sh(`review-summary annotate -m '${"Long. ".repeat(5000)}That is all.'`);
  let said;
  await play([step("echo woken > b.py")], async () => (said = await revise()));
  await release();
  assert.equal(said.includes("which has no window"), !can("window"), said);
  assert.ok(model.heard.includes("That is all."));
  assert.match(await lastTurn(), /woken/);
});

check("has the edits of a subagent that outlasts it in its turn", client.delegate, async () => {
  model.scripts.subagent = [step("until [ -e ../go ]; do sleep 0.2; done; echo helped > c.py")];
  await play([step("echo own > d.py"), client.delegate()], () => client.prompt("Delegate"));
  await sh("sleep 2; touch ../go");
  await eventually(async () => assert.match(await lastTurn(), /helped.*own/s));
  await release();
});

check("ends its turn when the provider fails", true, async () => {
  // Clients try again, so the refusal is repeated.
  model.scripts.agent = [step("echo half > e.py"), ...Array(100).fill({ isRefused: true })];
  await client.prompt("Fail now");
  await eventually(async () => assert.match(await lastTurn(), /half/));
  // Gemini CLI reports a failure as a stop, so its hook waits.
  await (name === "gemini" ? release() : untilStopped(0));
  model.scripts.agent = [];
});

check("waits for its subagent within one turn", variant === "opencode", async () => {
  const task = { description: "Help", prompt: "You are the subagent", subagent_type: "general" };
  model.scripts.subagent = [step("echo helped > c.py")];
  const steps = [step("echo own > d.py"), { tool: "task", input: task }];
  await play(steps, () => client.prompt("Delegate"));
  await untilStopped(0);
  assert.match(await lastTurn(), /helped.*own/s);
  assert.equal((await json("brief")).asked.at(-1).text, "Delegate");
});

check("is said to have no window once that is closed", can("outlasts"), async () => {
  await terminal.close();
  await eventually(() => sh("! ps -A -o tty= | grep pts"));
  // A window that opens later has a session of its own.
  await sh("sleep 4");
  await terminal.open(name);
  await terminal.sees("Ask ");
  assert.match(await revise(), /which has no window/);
});

check("exits when a script runs it, with no turn left running", client.script, async () => {
  const started = Date.now();
  await sh(`${client.script} Hello`);
  await untilStopped(0);
  // Claude Code gives a hook in the background 30 s to end.
  assert.ok(name !== "claude" || Date.now() - started < 30_000, "it waited for a listener");
});

check("answers for a session that began in a subfolder", name === "claude", async () => {
  model.scripts.agent = [step("echo deep > g.py"), { say: "Done." }];
  const session = sh("mkdir lib && cd lib && claude --print 'Work below'");
  await release();
  await session;
  assert.match(await sh("review-summary ask lib/g.py:1 -m Why"), /answered by claude:/);
  assert.ok(model.heard.includes("Work below"));
});

check("has its plan turned down, and then approved", name === "claude", async () => {
  const writePlan = () => {
    const file_path = model.heard.match(/\/\S+\/plans\/\S+\.md/)[0];
    return { tool: "Write", input: { file_path, content: "# Retry for ever" } };
  };
  const present = client.deferred("ExitPlanMode", {});
  const steps = [...client.deferred("EnterPlanMode", {}), writePlan, ...present, ...present];
  await play(steps, async () => {
    client.prompt("Plan it");
    await revise("-m 'Not for ever'");
    await eventually(() => sh("review-summary submit --verdict accept --to claude"));
  });
  await untilStopped(0);
  assert.match(model.heard, /Not for ever.*approved/s);
});

check("takes its turn and the MCP server to a new work tree", name === "claude", async () => {
  const there = "-C .claude/worktrees/apart";
  const steps = [...client.deferred("EnterWorktree", { name: "apart" }), step("echo new > f.py")];
  await play(steps, () => client.prompt("Work apart"));
  await untilStopped(1);
  const id = await sh(`review-summary ${there} annotate f.py:1 -m Why`);
  await play(client.mcp("reply", { id, text: "Because" }), () => revise(there));
  assert.equal((await json(`${there} show ${id}`)).replies[0].text, "Because");
});

// The process namespace ends whatever is left.
after(() => setTimeout(() => process.exit(hasFailed ? 1 : 0), 200));
