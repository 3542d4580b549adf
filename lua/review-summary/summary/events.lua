--- How the open summary follows the editor: edits, resizing, the active file, quitting, sessions.
local changes = require("review-summary.live.changes")
local content = require("review-summary.summary.content")
local query = require("review-summary.summary.query")
local sources = require("review-summary.source")
local state = require("review-summary.summary.state")
local windows = require("review-summary.ui.windows")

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

--- The docked summary's window, if `window` is the only other one in its tab.
---@param window integer
---@return integer?
local function dock_left_alone_by(window)
  local summary = state.get()
  local dock = summary and summary.window.docked and summary.window.id
  return dock and vim.deep_equal(windows.neighbours(dock), { window }) and dock or nil
end

--- Quitting the last other window quits Neovim, as it would with only a quickfix window left.
local function close_with_last_window()
  if is_in_ordinary_window() and dock_left_alone_by(vim.api.nvim_get_current_win()) then
    state.close()
  end
end

--- A summary that is the only window, as after `:only`, must let a file take its place.
---@param event vim.api.keyset.create_autocmd.callback_args
local function unlock_if_left_alone(event)
  local dock = dock_left_alone_by(tonumber(event.match) --[[@as integer]])
  if dock then
    vim.wo[dock].winfixbuf = false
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
  on("WinClosed", unlock_if_left_alone)
  on("SessionWritePost", add_to_session)
end

return M
