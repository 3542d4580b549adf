--- The options: their types, defaults and checks.
local notify = require("review-summary.ui.notify")

local M = {}

---@class review-summary.Options
---@field binary? string the sidecar, if it is not in the plugin's `target/release` or on PATH
---@field download? boolean whether the sidecar may be downloaded from a release
---@field author? string in place of git's `user.name`
---@field include? string[] globs of the files whose markers count; all files by default
---@field exclude? string[]
---@field keymaps? boolean
---@field prefix? string of the default keys
---@field read_keys? table<string, string|string[]|false> the reading tab's keys, by action
---@field order? "reading"|"path" of the files in the reading tab and in `diff`
---@field debounce? integer milliseconds from typing to the refresh
---@field flash? integer milliseconds that a jump's target is lit
---@field sign_priority? integer
---@field virtual_lines? boolean whether annotations show under their code
---@field header? boolean whether a line above a buffer counts its comments
---@field picker? "snacks"|"telescope"|"fzf-lua"|"mini.pick"|"select" for `pick`
---@field adapters? review-summary.Adapter[] for more plugins' revision buffers
---@field send? fun(prompt: string) takes the prompt, in place of a terminal or tmux pane
---@field agent? string for a triage or a question: `claude`, `codex`, `opencode` or a command line
---@field agent_timeout? integer seconds that it has for each answer
---@field lcov? string a coverage report for a triage, from the workspace's root

---@class review-summary.Config : review-summary.Options
---@field include string[]
---@field exclude string[]
---@field keymaps boolean
---@field prefix string
---@field read_keys table<string, string|string[]|false>
---@field order "reading"|"path"
---@field debounce integer
---@field flash integer
---@field sign_priority integer
---@field virtual_lines boolean
---@field header boolean
---@field adapters review-summary.Adapter[]
---@field agent_timeout integer

---@class review-summary.Rule
---@field expected string for the message about a wrong value
---@field accepts fun(value: any): boolean

---@param name string
---@return review-summary.Rule
local function of_type(name)
  return {
    expected = "a " .. name,
    accepts = function(value)
      return type(value) == name
    end,
  }
end

---@type review-summary.Rule
local number = {
  expected = "a whole number from 0 to 65000",
  accepts = function(value)
    return type(value) == "number" and value % 1 == 0 and value >= 0 and value <= 65000
  end,
}

---@type review-summary.Rule
local strings = {
  expected = "a list of strings",
  accepts = function(value)
    return vim.islist(value) and vim.iter(value):all(of_type("string").accepts)
  end,
}

---@type review-summary.Rule
local functions = {
  expected = "a list of functions",
  accepts = function(value)
    return vim.islist(value) and vim.iter(value):all(of_type("function").accepts)
  end,
}

---@param choices string[]
---@return review-summary.Rule
local function one_of(choices)
  return {
    expected = "one of " .. table.concat(choices, ", "),
    accepts = function(value)
      return vim.list_contains(choices, value)
    end,
  }
end

--- The reading tab's keys. A file's own buffer gets most of them, so they are keys that editing
--- can spare.
---@type table<string, string|string[]>
M.READ_KEYS = {
  read_on = "<CR>",
  take_back = "<BS>",
  reviewed = "gV",
  next_hunk = "]c",
  prev_hunk = "[c",
  next_file = "]f",
  prev_file = "[f",
  brief = "gB",
  files = "gl",
  compare = "gb",
  side_by_side = "gs",
  whitespace = "g<Space>",
  order = "gO",
  guide = "gW",
  comment = "ga",
  ask = "gK",
  suggest = "gA",
  revert = "gX",
  reply = "gR",
  resolve = "gY",
  reopen = "gN",
  next_comment = "]]",
  prev_comment = "[[",
  other_end = "gm",
  deletion = "go",
  unfold = "zo",
  refold = "zM",
  submit = "gS",
  verify = "gC",
  close = "gQ",
  quit = "q",
  help = "g?",
  panel_open = { "<CR>", "<2-LeftMouse>" },
  panel_reviewed = "v",
  panel_fold = "za",
  panel_filter = "f",
}

---@type review-summary.Rule
local read_keys = {
  expected = "a table from the names in :help review-summary-read-keys to keys or false",
  accepts = function(value)
    return type(value) == "table"
      and vim.iter(pairs(value)):all(function(name, keys)
        local list = type(keys) == "string" and { keys } or keys or {}
        return M.READ_KEYS[name] and strings.accepts(list) and not vim.list_contains(list, "")
      end)
  end,
}

---@type table<string, { [1]: review-summary.Rule, default?: any }>
M.schema = {
  binary = { of_type("string") },
  download = { of_type("boolean"), default = true },
  author = { of_type("string") },
  include = { strings, default = {} },
  exclude = { strings, default = {} },
  keymaps = { of_type("boolean"), default = true },
  prefix = { of_type("string"), default = "<leader>r" },
  read_keys = { read_keys, default = {} },
  order = { one_of({ "reading", "path" }), default = "reading" },
  debounce = { number, default = 500 },
  flash = { number, default = 700 },
  sign_priority = { number, default = 8 },
  virtual_lines = { of_type("boolean"), default = true },
  header = { of_type("boolean"), default = false },
  picker = { one_of({ "snacks", "telescope", "fzf-lua", "mini.pick", "select" }) },
  adapters = { functions, default = {} },
  send = { of_type("function") },
  agent = { of_type("string") },
  agent_timeout = { number, default = 600 },
  lcov = { of_type("string") },
}

--- The options in force. One that is wrong is named once, and its default is used.
---@return review-summary.Config
function M.get()
  local config, problems = M.resolve()
  if #problems > 0 then
    notify.once(table.concat(problems, "; "))
  end
  return config
end

--- One option in force, for a caller that asks too often to have all of them checked each time.
---@param name string
---@return any
function M.option(name)
  local given, option = vim.g.review_summary, M.schema[name]
  if type(given) == "table" and option[1].accepts(given[name]) then
    return given[name]
  end
  return option.default
end

---@return review-summary.Config config
---@return string[] problems
function M.resolve()
  local given, config, problems = vim.g.review_summary or {}, {}, {}
  if type(given) ~= "table" then
    given, problems = {}, { "vim.g.review_summary must be a table" }
  end
  for name, option in pairs(M.schema) do
    config[name] = option.default
  end
  for name, value in vim.spairs(given) do
    local option = M.schema[name]
    if not option then
      table.insert(problems, ("unknown option `%s`; see :help review-summary-options"):format(name))
    elseif option[1].accepts(value) then
      config[name] = value
    else
      table.insert(
        problems,
        ("option `%s` must be %s, not %s"):format(name, option[1].expected, vim.inspect(value))
      )
    end
  end
  return config, problems
end

return M
