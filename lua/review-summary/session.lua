--- Reviving our windows after a session is loaded. A session keeps their names, but not their text.
local diff_mode = require("review-summary.diff.mode")
local pane = require("review-summary.diff.pane")
local read_options = require("review-summary.read.options")
local read_state = require("review-summary.read.state")
local scratch = require("review-summary.ui.scratch")
local sources = require("review-summary.source")
local summaries = require("review-summary.summary")
local windows = require("review-summary.ui.windows")

local M = {}

--- Has the diff start again in the window that was compared with this dead pane.
---@param window integer
---@param since "base"|"round"
---@param path string
local function revive_diff(window, since, path)
  for _, other in ipairs(windows.neighbours(window)) do
    local source = sources.of_text(vim.api.nvim_win_get_buf(other))
    if source and source.name and vim.endswith(source.name, "/" .. path) then
      diff_mode.reset_options(other)
      pane.set_up(other, since)
      return
    end
  end
end

function M.revive()
  -- The reading tab does not come back, so its file must lose the folds that it was saved with.
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if not read_state.side_of(window) then
      read_options.restore(window)
    end
  end
  local had_summary_here = false
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local name = vim.api.nvim_buf_is_valid(buffer) and vim.api.nvim_buf_get_name(buffer) or ""
    if vim.startswith(name, scratch.SCHEME) and not scratch.is_live(buffer) then
      local since, path = name:match("//%d+/(%a+)/(.*)")
      if vim.endswith(name, "//summary") and vim.fn.bufwinid(buffer) > 0 then
        had_summary_here = true
      end
      for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
        if since == "base" or since == "round" then
          revive_diff(window, since, path)
        end
        windows.close(window)
      end
      pcall(vim.api.nvim_buf_delete, buffer, { force = true })
    end
  end
  if had_summary_here then
    local current = vim.api.nvim_get_current_win()
    summaries.dock()
    windows.enter(current)
  end
  pane.follow()
end

return M
