--- From `:ReviewSummary`, a <Plug> map or a Lua call to a running action.
local actions = require("review-summary.actions")
local jujutsu = require("review-summary.jujutsu")
local keymaps = require("review-summary.ui.keymaps")
local live = require("review-summary.live")
local process = require("review-summary.sidecar.process")
local task = require("review-summary.task")

local M = {}

---@class review-summary.Lines
---@field line? integer
---@field end_line? integer

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  local lines
  if command.range > 0 then
    lines = { line = command.line1, end_line = command.line2 }
  end
  M.dispatch(command.args, lines)
end

---@param name string such as `score-3`
function M.plug(name)
  local lines = keymaps.selected_lines()
  local takes_count = name == "next" or name == "prev"
  local command_line = name:gsub("-", " ")
  for _ = 1, takes_count and vim.v.count1 or 1 do
    M.dispatch(command_line, lines)
  end
end

--- Splits what follows a subcommand into its function's arguments. One that is left out is nil.
---@param name string
---@param rest string
---@return any[] args
---@return integer count since `args` may have holes
local function parse_arguments(name, rest)
  local action = actions[name]
  local args, count = {}, #(action.words or {})
  for index = 1, count do
    local word
    word, rest = rest:match("^(%S*)%s*(.*)$")
    if word ~= "" then
      args[index] = word
    end
  end
  if not action.rest then
    if rest ~= "" then
      task.fail(("%s does not take %q"):format(name, rest))
    end
    return args, count
  end
  if action.rest == "file" then
    -- Completion escapes the spaces in a file name.
    rest = rest:gsub("\\(.)", "%1")
  end
  if rest ~= "" then
    args[count + 1] = rest
  end
  return args, count + 1
end

---@param line string a subcommand and its arguments
---@param lines? review-summary.Lines
function M.dispatch(line, lines)
  task.run_from_key(function()
    local name, rest = line:match("^%s*(%S*)%s*(.-)%s*$")
    if name == "" then
      name = "toggle"
    end
    local action = actions[name]
    if not action then
      task.fail(("unknown subcommand %q; see :help :ReviewSummary"):format(name))
    end
    local args, count = parse_arguments(name, rest)
    if action.range then
      args[count + 1] = lines
    end
    M.start(action, unpack(args, 1, count + 1))
  end)
end

--- Fails the task unless `first` is one of the action's words, or is left out and may be.
---@param action review-summary.Action
---@param first any
local function check_first_argument(action, first)
  local choices = action.words and action.words[1]
  if not choices then
    return
  end
  local expected = "expected one of " .. table.concat(choices, ", ")
  if first == nil then
    if action.required then
      task.fail(expected)
    end
  elseif not vim.list_contains(choices, tostring(first)) then
    task.fail(("%s, not %q"):format(expected, tostring(first)))
  end
end

---@param action review-summary.Action
---@param ... any
function M.start(action, ...)
  task.run(function(...)
    check_first_argument(action, (...))
    live.start()
    process.reset_failure()
    if action[1] == "summary" or action[1] == "read" then
      -- The sidecar starts while the view's modules load. The view reports a failure.
      task.background(task.try, process.channel)
    end
    -- Loaded lazily, so that a feature costs nothing until it is used.
    local feature = require("review-summary." .. action[1])
    feature[action[2]](...)
  end, ...)
end

---@return string[]?
local function git_revisions()
  if vim.fn.executable("git") == 1 then
    local refs = vim.system({ "git", "for-each-ref", "--format=%(refname:short)" }):wait(500)
    return vim.split("HEAD\n" .. (refs.stdout or ""), "\n", { trimempty = true })
  end
end

---@param lead string
---@param line string
---@param column integer
---@return string[]
function M.complete(lead, line, column)
  local before_lead = line:sub(1, column - #lead):match("Rev%a*%s+(.*)") or ""
  local typed = vim.split(before_lead, "%s+", { trimempty = true })
  local action, choices = actions[typed[1]], nil
  if #typed == 0 then
    choices = vim.fn.sort(vim.tbl_keys(actions))
  elseif action and action.words and action.words[#typed] then
    choices = action.words[#typed]
  elseif action and action.rest == "file" then
    return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(lead, "file"))
  elseif action and action.rest == "revision" then
    local revisions = jujutsu.revisions() or git_revisions() or {}
    choices = vim.list_extend(vim.list_slice(action.offers or {}), revisions)
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices or {})
end

keymaps.set_action_runner(M.start)

return M
