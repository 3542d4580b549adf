--- The keys of our own buffers, and the `g?` window that lists them.
local actions = require("review-summary.actions")
local canvas = require("review-summary.ui.canvas")
local popup = require("review-summary.ui.popup")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local windows = require("review-summary.ui.windows")

local M = {}

---@class review-summary.Key
---@field [1] string[] the keys
---@field [2] string what they do
---@field [3] fun() runs as a task

local EDITING_IN_BOTH = "A c C d D I J p P r R s S u U x X ~ < > = ! <C-a> <C-x> <Del> "
  .. "gc gJ gq gu gU gw g~"
--- By mode, Neovim's keys that change text, each of which is an error in a read-only buffer.
local EDITING_KEYS = {
  n = EDITING_IN_BOTH
    .. " a i o O . & <C-r> <Insert> gi gI gp gP gr gR g& [p ]p [P ]P [<Space> ]<Space>",
  x = EDITING_IN_BOTH,
}
--- A user who has mapped one of these keys has nearly always made it a motion, so it is left alone.
local OFTEN_MOTIONS = { s = true, S = true, gi = true, gI = true }

local run_action ---@type fun(action: review-summary.Action, ...: any)

--- `command.lua` passes in the function that runs an action, before any of our windows can open.
--- A key in one feature can then start another, and neither has to require the other.
---@param runner fun(action: review-summary.Action, ...: any)
function M.set_action_runner(runner)
  run_action = runner
end

--- The callback for a key that does the same as `:ReviewSummary {name} {argument}`.
---@param name string
---@param argument? string
---@param after? fun() for an action that takes it, what to do once that is done
---@return fun()
function M.action(name, argument, after)
  local action = assert(actions[name], "no such action")
  return function()
    run_action(action, argument, after)
  end
end

---@param buffer integer
---@param keys review-summary.Key[]
---@param modes? string|string[] Normal mode by default
function M.map(buffer, keys, modes)
  for _, key in ipairs(keys) do
    local left_sides, description, callback = key[1], key[2], key[3]
    for _, lhs in ipairs(left_sides) do
      vim.keymap.set(modes or "n", lhs, function()
        task.run_from_key(callback)
      end, { buffer = buffer, nowait = true, desc = description })
    end
  end
end

--- The Visual range, if there is one. This ends Visual mode.
---@return review-summary.Lines?
function M.selected_lines()
  if vim.fn.mode():match("[vV\22]") then
    local ends = { vim.fn.line("v"), vim.fn.line(".") }
    vim.cmd.normal({ vim.keycode("<Esc>"), bang = true })
    return { line = math.min(unpack(ends)), end_line = math.max(unpack(ends)) }
  end
end

--- The keys that would change text.
---@param mode "n"|"x"
---@return string[]
function M.editing_keys(mode)
  local keys = {}
  for lhs in EDITING_KEYS[mode]:gmatch("%S+") do
    if not (OFTEN_MOTIONS[lhs] and vim.fn.maparg(lhs, mode) ~= "") then
      table.insert(keys, lhs)
    end
  end
  return keys
end

--- Makes a stray editing key do nothing in a read-only buffer. Call it once the buffer's own keys
--- are mapped.
---@param buffer integer
function M.ignore_editing(buffer)
  for mode in pairs(EDITING_KEYS) do
    local is_taken, starts_another = {}, {}
    for _, map in ipairs(vim.api.nvim_buf_get_keymap(buffer, mode)) do
      is_taken[map.lhsraw], starts_another[map.lhsraw:sub(1, -2)] = true, true
    end
    for _, lhs in ipairs(M.editing_keys(mode)) do
      -- Where `g` is an answer, `gi` is that answer and the one to the next question.
      local is_ours = is_taken[vim.keycode(lhs)] or is_taken[lhs:sub(1, 1)]
      if not is_ours then
        local how = { noremap = true, nowait = not starts_another[lhs] }
        vim.api.nvim_buf_set_keymap(buffer, mode, lhs, "<Nop>", how)
      end
    end
  end
end

---@param keys review-summary.Key[]
---@return review-summary.Row[]
---@return integer width
local function help_column(keys)
  local key_width, rows, width = 0, {}, 0
  for _, key in ipairs(keys) do
    key_width = math.max(key_width, text.width(table.concat(key[1], " ")) + 2)
  end
  for index, key in ipairs(keys) do
    local names = text.pad(table.concat(key[1], " "), key_width)
    rows[index] = { { " " .. names, "Key" }, { key[2] .. " " } }
    width = math.max(width, canvas.width(rows[index]))
  end
  return rows, width
end

--- One column, or two if only that brings every key on screen.
---@param keys review-summary.Key[]
---@return review-summary.Row[]
---@return integer width
local function help_rows(keys)
  local max_width, max_height = popup.max_size()
  local half = math.ceil(#keys / 2)
  local left, left_width = help_column(vim.list_slice(keys, 1, half))
  local right, right_width = help_column(vim.list_slice(keys, half + 1))
  if #keys <= max_height or left_width + right_width > max_width then
    return help_column(keys)
  end
  for index, row in ipairs(right) do
    table.insert(left[index], { (" "):rep(left_width - canvas.width(left[index])) })
    vim.list_extend(left[index], row)
  end
  return left, left_width + right_width
end

--- Lists `keys` in a float that `q` closes.
---@param keys review-summary.Key[]
function M.show_help(keys)
  local _, max_height = popup.max_size()
  local rows, width = help_rows(keys)
  local hints = { { "q", "close" } }
  if #rows > max_height then
    table.insert(hints, { "G", "the rest" })
  end

  local buffer, origin = canvas.new(nil, "keys"), vim.api.nvim_get_current_win()
  canvas.paint(buffer, rows)
  local window = popup.open(buffer, {
    title = "Keys",
    footer = popup.hints(hints),
    width = popup.fit_width(width),
    height = #rows,
    zindex = popup.ZINDEX.help,
  })
  local function close()
    windows.close(window, origin)
  end
  M.map(buffer, { { { "q", "<Esc>", "g?" }, "Close", close } })
  M.ignore_editing(buffer)
  vim.api.nvim_create_autocmd("WinLeave", { buffer = buffer, callback = vim.schedule_wrap(close) })
end

return M
