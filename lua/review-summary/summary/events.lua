--- How the open summary follows the editor: edits, resizing, the active file, quitting, sessions.
local changes = require("review-summary.live.changes")
local content = require("review-summary.summary.content")
local query = require("review-summary.summary.query")
local sources = require("review-summary.source")
local state = require("review-summary.summary.state")

local M = {}

---@param event vim.api.keyset.create_autocmd.callback_args
local function fit_to_window(event)
  local summary = state.get()
  if summary and (event.event == "VimResized" or summary.window.docked) then
    content.redraw()
  end
end

---@return boolean false in a float, a quickfix window and the like
local function is_in_ordinary_window()
  return vim.fn.win_gettype() == ""
end

local function follow_active_file()
  local summary = state.get()
  local source = sources.of_text(vim.api.nvim_get_current_buf())
  if not (summary and source and is_in_ordinary_window() and summary.window:is_in_this_tab()) then
    return
  end
  summary.window.origin = vim.api.nvim_get_current_win()
  if not vim.deep_equal(source, summary.source) then
    summary.source = source
    summary.focus = query.current.scope == "file" and "near" or nil
    content.refresh()
  end
end

---@return boolean
local function tab_has_two_windows()
  local kind, children = unpack(vim.fn.winlayout())
  if kind == "leaf" then
    return false
  end
  ---@cast children table[]
  return #children == 2 and children[1][1] == "leaf" and children[2][1] == "leaf"
end

--- Quitting the last other window quits Neovim, as it would with only a quickfix window left.
local function close_with_last_window()
  local summary = state.get()
  if not (summary and summary.window.docked and summary.window:is_in_this_tab()) then
    return
  end
  local is_quitting_other = vim.fn.win_getid() ~= summary.window.id and is_in_ordinary_window()
  if is_quitting_other and tab_has_two_windows() then
    state.close()
  end
end

local function add_to_session()
  local summary = state.get()
  if summary then
    summary.window:add_to_session(query.current.scope or "file")
  end
end

function M.listen()
  changes.listen(function(change)
    content.refresh(change.anywhere)
  end)

  local group = vim.api.nvim_create_augroup("review-summary.summary", {})
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, callback = callback })
  end
  on({ "VimResized", "WinResized" }, fit_to_window)
  -- A window that is about to hold a terminal or help begins with an ordinary buffer, so this
  -- waits to see what it becomes.
  on({ "BufEnter", "BufFilePost" }, vim.schedule_wrap(follow_active_file))
  on("QuitPre", close_with_last_window)
  on("SessionWritePost", add_to_session)
end

return M
