// The four providers' protocols: who a request is from, and a step as a stream of events.

export const anthropic = {
  askerOf(body) {
    if (JSON.stringify(body.system ?? "").includes("cc_is_subagent")) {
      return "subagent";
    }
    const isTriage = JSON.stringify(body.messages ?? "").includes("# Task: themes");
    return body.tools?.length || isTriage ? "agent" : "client";
  },
  events({ say, tool, input }, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id, type: "message", role: "assistant", model: "mock", content: [], usage };
    const block = tool
      ? { type: "tool_use", id, name: tool, input: {} }
      : { type: "text", text: "" };
    const delta = tool
      ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
      : { type: "text_delta", text: say };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

export const responses = {
  askerOf(body, request) {
    if (!body.input || JSON.stringify(body).includes("thread_title")) {
      return "client";
    }
    return request.headers["x-openai-subagent"] ? "subagent" : "agent";
  },
  events({ say, tool, namespace, input }, id) {
    let item = {
      type: "message",
      role: "assistant",
      content: [{ type: "output_text", text: say }],
    };
    if (typeof input === "string") {
      item = { type: "custom_tool_call", call_id: id, name: tool, input };
    } else if (tool) {
      const call = { call_id: id, name: tool, namespace, arguments: JSON.stringify(input) };
      item = { type: "function_call", ...call };
    }
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ];
  },
};

export const gemini = {
  askerOf: (body) => (body.tools?.length ? "agent" : "client"),
  events({ say, tool, input }) {
    const part = tool ? { functionCall: { name: tool, args: input } } : { text: say };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

export const chatCompletions = {
  askerOf(body, request) {
    if (/You are a title generator|You name conversations/.test(JSON.stringify(body))) {
      return "client";
    }
    return request.headers["x-parent-session-id"] ? "subagent" : "agent";
  },
  events({ say, tool, input }, id) {
    const call = { index: 0, id, function: { name: tool, arguments: JSON.stringify(input) } };
    return [
      { choices: [{ index: 0, delta: tool ? { tool_calls: [call] } : { content: say } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }] },
    ];
  },
};
