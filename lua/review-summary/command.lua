--- From `:ReviewSummary`, a <Plug> map or a Lua call to a running action.
local actions = require("review-summary.actions")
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
  M.dispatch(
    command.args,
    command.range > 0 and { line = command.line1, end_line = command.line2 } or nil
  )
end

---@param name string such as `score-3`
function M.plug(name)
  local lines
  if vim.fn.mode():match("[vV\22]") then
    local ends = { vim.fn.line("v"), vim.fn.line(".") }
    lines = { line = math.min(unpack(ends)), end_line = math.max(unpack(ends)) }
    vim.cmd.normal({ vim.keycode("<Esc>"), bang = true })
  end
  for _ = 1, (name == "next" or name == "prev") and vim.v.count1 or 1 do
    M.dispatch((name:gsub("-", " ")), lines)
  end
end

---@param line string a subcommand and its arguments
---@param lines? review-summary.Lines
function M.dispatch(line, lines)
  task.run_from_key(function()
    local name, rest = line:match("^%s*(%S*)%s*(.-)%s*$")
    local action = actions[name == "" and "toggle" or name]
    if not action then
      task.fail(("unknown subcommand %q; see :help :ReviewSummary"):format(name))
    end
    local args, count = {}, #(action.words or {})
    for index = 1, count do
      args[index], rest = rest:match("^(%S*)%s*(.*)$")
      args[index] = args[index] ~= "" and args[index] or nil
    end
    if action.rest then
      count = count + 1
      -- Completion escapes the spaces in a file name.
      args[count] = rest ~= "" and (action.rest == "file" and rest:gsub("\\(.)", "%1") or rest)
        or nil
    elseif rest ~= "" then
      task.fail(("%s does not take %q"):format(name, rest))
    end
    args[count + 1] = action.range and lines or nil
    M.start(action, unpack(args, 1, count + 1))
  end)
end

---@param action review-summary.Action
---@param ... any
function M.start(action, ...)
  task.run(function(...)
    local first, choices = ..., action.words and action.words[1]
    if
      choices
      and (first ~= nil or action.required)
      and not vim.list_contains(choices, tostring(first))
    then
      local given = first == nil and "" or (", not %q"):format(tostring(first))
      task.fail(("expected one of %s%s"):format(table.concat(choices, ", "), given))
    end
    live.start()
    process.reset_failure()
    -- Loaded lazily, so that a feature costs nothing until it is used.
    local feature = require("review-summary." .. action[1])
    feature[action[2]](...)
  end, ...)
end

---@param lead string
---@param line string
---@param column integer
---@return string[]
function M.complete(lead, line, column)
  local typed =
    vim.split(line:sub(1, column - #lead):match("Rev%a*%s+(.*)") or "", "%s+", { trimempty = true })
  local action, choices = actions[typed[1]], nil
  if #typed == 0 then
    choices = vim.fn.sort(vim.tbl_keys(actions))
  elseif action and action.words and action.words[#typed] then
    choices = action.words[#typed]
  elseif action and action.rest == "file" then
    return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(lead, "file"))
  elseif action and action.rest == "revision" and vim.fn.executable("git") == 1 then
    local refs = vim.system({ "git", "for-each-ref", "--format=%(refname:short)" }):wait(500)
    choices = vim.split("HEAD\n" .. (refs.stdout or ""), "\n", { trimempty = true })
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices or {})
end

keymaps.set_action_runner(M.start)

return M
