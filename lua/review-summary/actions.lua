--- Every action. The subcommands, their completion and the Lua functions all come from this table.

---@class review-summary.Action
---@field [1] string the module
---@field [2] string its function, which runs as a task
---@field from_lua? string the function for a call from Lua, if that is to ask less
---@field words? string[][] the choices for each leading argument
---@field required? boolean whether the first of those must be given
---@field rest? "text"|"file"|"revision" what the remainder of the command line is
---@field offers? string[] words that are completed before the revisions
---@field range? boolean whether a range reaches it, as `line` and `end_line` of a last argument

local scopes = { "file", "review", "workspace" }

---@type table<string, review-summary.Action>
return {
  toggle = { "summary", "toggle" },
  file = { "summary", "file" },
  review = { "summary", "review" },
  workspace = { "summary", "workspace" },
  dock = { "summary", "dock", words = { scopes } },

  quickfix = { "quickfix", "quickfix", words = { scopes } },
  loclist = { "quickfix", "loclist", words = { scopes } },
  pick = { "pick", "pick", words = { scopes } },
  next = { "comment.next_prev", "next" },
  prev = { "comment.next_prev", "prev" },

  mark = { "feedback.mark", "mark", rest = "text", range = true },
  comment = { "feedback.annotate", "comment", words = { { "file", "review" } }, range = true },
  annotate = { "feedback.annotate", "annotate", words = { { "file", "review" } }, range = true },
  suggest = { "feedback.suggest", "suggest", range = true },
  revert = { "feedback.revert", "revert", rest = "revision", range = true },
  score = {
    "feedback.score",
    "score",
    words = { { "0", "1", "2", "3", "4", "5" } },
    required = true,
    range = true,
  },
  ask = { "ask", "ask", rest = "text", range = true },
  reviewed = { "feedback.reviewed", "reviewed", words = { { "undo" } } },

  show = { "comment.detail", "at_cursor" },
  reply = { "comment.change", "reply", rest = "text" },
  edit = { "comment.change", "edit", rest = "text" },
  apply = { "comment.apply", "apply", rest = "text" },
  resolve = { "comment.decide", "resolve_at_cursor" },
  reopen = {
    "comment.decide",
    "reopen_at_cursor",
    from_lua = "reopen_without_asking",
    rest = "text",
  },
  delete = { "comment.change", "delete" },
  restore = { "comment.change", "restore" },
  clean = { "comment.change", "clean", words = { scopes } },
  virtual = { "buffer", "toggle_virtual_lines" },

  start = { "round", "start", rest = "revision" },
  read = { "read", "read", rest = "revision", offers = { "base", "read", "round", "turn" } },
  brief = { "read", "brief" },
  guide = { "ask", "guide" },
  grep = { "read.grep", "grep", rest = "text" },
  diff = { "diff", "diff", words = { { "next", "prev", "base", "round", "close" } } },
  changes = { "quickfix", "changes" },
  run = { "run", "run", rest = "text" },
  verify = { "verify", "verify" },
  submit = {
    "round",
    "submit",
    from_lua = "submit_from_lua",
    words = { { "accept", "revise", "reject" } },
    rest = "text",
  },
  export = {
    "round.export",
    "export",
    words = { { "json", "prompt" } },
    required = true,
    rest = "file",
  },
  send = { "round", "send", words = { { "pick" } } },

  checkpoint = { "turns", "checkpoint", rest = "text" },
  plan = { "turns", "plan" },
  release = { "turns", "release" },
  inbox = { "inbox", "inbox" },

  pr = {
    "pull_request",
    "pr",
    words = { { "pull", "push", "admit" } },
    required = true,
    rest = "text",
  },

  triage = { "triage", "open", rest = "file", range = true },

  build = { "sidecar.build_and_log", "build" },
  log = { "sidecar.build_and_log", "log" },
}
