--- Ending the tab, and leaving nothing of it behind.
local buffers = require("review-summary.buffer")
local folds = require("review-summary.read.folds")
local layout = require("review-summary.read.layout")
local lent_keys = require("review-summary.ui.lent_keys")
local options = require("review-summary.read.options")
local panel = require("review-summary.read.panel")
local reloading = require("review-summary.read.reloading")
local state = require("review-summary.read.state")
local summary_state = require("review-summary.summary.state")
local texts = require("review-summary.read.texts")
local unhide = require("review-summary.read.unhide")
local virtual_lines = require("review-summary.read.virtual_lines")
local watch_files = require("review-summary.read.watch_files")
local windows = require("review-summary.ui.windows")

local M = {}

--- The name of the group of a tab's autocommands.
---@param tab review-summary.ReadTab
---@return string
function M.events_of(tab)
  return "review-summary.read." .. tab.number
end

--- Only one tab is drawn at a time. This drops what is kept of the one that was drawn last.
function M.forget_drawing()
  virtual_lines.clear()
  folds.forget()
  reloading.forget()
end

--- Takes all that is ours out of the file's window and buffer. This may run while a window closes.
---@param tab review-summary.ReadTab
function M.release(tab)
  state.remove(tab)
  vim.api.nvim_del_augroup_by_name(M.events_of(tab))
  lent_keys.take_back("read")
  M.forget_drawing()
  unhide.release()
  watch_files.stop(tab)
  options.restore(tab.code)
end

--- Closes the tab's windows, and a summary that is docked there. Any others stay.
---@param tab review-summary.ReadTab
---@param tabpage integer the one that they are in
function M.close_windows(tab, tabpage)
  local was_here, summary = vim.api.nvim_get_current_tabpage() == tabpage, summary_state.get()
  if summary and vim.api.nvim_win_get_tabpage(summary.window.id) == tabpage then
    summary_state.close()
  end
  layout.close_old(tab)
  panel.close(tab)
  local is_open = vim.api.nvim_win_is_valid(tab.code)
  local is_last = is_open
    and #vim.api.nvim_list_tabpages() == 1
    and #windows.neighbours(tab.code) == 0
  if not is_last or state.sheet(tab) or texts.path(vim.api.nvim_win_get_buf(tab.code)) then
    windows.close(tab.code)
  end
  if was_here and vim.api.nvim_win_is_valid(tab.origin) then
    windows.enter(tab.origin)
  end
  buffers.update()
end

---@param tab review-summary.ReadTab
function M.close(tab)
  M.release(tab)
  M.close_windows(tab, vim.api.nvim_win_get_tabpage(tab.code))
end

return M
