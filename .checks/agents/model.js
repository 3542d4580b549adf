// A model that follows a script, on loopback. Each client's file says how its provider words a step.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/**
 * A step is `{ say }`, `{ tool, input }` or `{ isRefused: true }`. One that depends on what the
 * model has heard is a function that gives the step.
 */
export class Model {
  /** The steps that are left, for the agent and for its subagents. */
  scripts = { agent: [], subagent: [] };
  /** The body of each request that the agent made. */
  requests = [];

  static async start(provider) {
    const model = new Model();
    const server = createServer((request, response) => model.#answer(provider, request, response));
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    model.url = `http://127.0.0.1:${server.address().port}`;
    return model;
  }

  /** Every string of the agent's last request, as the model reads it. */
  get heard() {
    const strings = (value) =>
      typeof value === "object" ? Object.values(value ?? {}).flatMap(strings) : [value];
    return strings(this.requests.at(-1)).join("\n");
  }

  async #answer(provider, request, response) {
    const body = await json(request).catch(() => ({}));
    // Clients also ask for titles and summaries, which must take no step of a script.
    const asker = provider.askerOf(body, request);
    if (asker === "agent") {
      this.requests.push(body);
    }
    const next = this.scripts[asker]?.shift() ?? { say: "Nothing to add." };
    const step = typeof next === "function" ? next() : next;
    if (step.isRefused) {
      response.writeHead(400, { "content-type": "application/json" });
      response.end(JSON.stringify({ error: { message: "The mock refuses." } }));
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of provider.events(step, `call_${crypto.randomUUID().slice(0, 8)}`)) {
      const name = event.type ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }
}
