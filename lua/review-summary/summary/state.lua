--- The one summary that may be open. Any feature may require this, as it requires none of them.
local M = {}

---@class review-summary.Summary
---@field window review-summary.Window
---@field source review-summary.Source
---@field folds table<string, boolean>
---@field view? review-summary.CommentView
---@field asked? { source: review-summary.Source, query: review-summary.Query } what `view` answers
---@field problem? string why there is no view
---@field is_stale boolean whether the sidecar must be asked again
---@field rescan boolean whether it must then read the whole workspace again
---@field is_proofreading? boolean whether it shows what a submit is about to send
---@field prefers_markers? boolean whether it has just opened, and is to show its file if that has any
---@field focus? string the key of the row to go to; `near` for the comment at the file's cursor
---@field waiting fun()[] resumes the tasks that wait for it to be up to date

--- On a screen with fewer rows, the charts would leave little room for the files.
local MIN_ROWS_FOR_CHARTS = 32

--- Whether the user last unfolded the charts or folded them, docked and floating.
---@type table<boolean, boolean>
local charts_chosen = {}
local current ---@type review-summary.Summary?

--- The summary, if it is open.
---@return review-summary.Summary?
function M.get()
  if current and current.window:is_open() then
    return current
  end
  return nil
end

---@param summary review-summary.Summary
function M.set(summary)
  current = summary
end

--- Forgets the summary in a window that has closed.
---@param window review-summary.Window
---@return boolean was_current false if another summary has replaced it already
function M.forget(window)
  if not current or current.window ~= window then
    return false
  end
  current = nil
  return true
end

---@param summary review-summary.Summary
---@return boolean
function M.shows_charts(summary)
  if summary.is_proofreading then
    return false
  end
  local docked = summary.window.docked
  return vim.F.if_nil(charts_chosen[docked], not docked and vim.o.lines >= MIN_ROWS_FOR_CHARTS)
end

---@param summary review-summary.Summary
---@param is_shown boolean
function M.choose_charts(summary, is_shown)
  charts_chosen[summary.window.docked] = is_shown
end

function M.close()
  if current then
    current.window:close()
  end
end

--- A float would cover the place that the user is being taken to. A docked summary stays open.
function M.close_if_floating()
  if current and not current.window.docked then
    current.window:close()
  end
end

return M
