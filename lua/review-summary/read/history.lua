--- The turns and the commits that the panel offers to read.
local panel = require("review-summary.read.panel")
local sidecar = require("review-summary.sidecar")
local state = require("review-summary.read.state")
local task = require("review-summary.task")

local M = {}

--- Asks for them again. Nothing waits for this, since the files matter more.
M.refresh = task.coalesced(function()
  local tab = state.here()
  if not tab then
    return
  end
  local params = { revision = tab.comparison.tip or tab.comparison.to }
  local ok, history = task.try(sidecar.call, "history", { name = tab.root }, params)
  if ok and not vim.deep_equal(history, tab.history) then
    tab.history = history
    panel.paint()
  end
end)

--- What the panel's row at the cursor, or its Visual range of commits, compares. This ends the
--- range. It is nil on any other row.
---@param tab review-summary.ReadTab
---@return review-summary.Comparison?
function M.chosen(tab)
  local picks = {}
  for _, row in ipairs(panel.chosen_rows(tab)) do
    if row.comparison and row.comparison ~= picks[#picks] then
      table.insert(picks, row.comparison)
    end
  end
  local commits = vim.tbl_filter(function(pick)
    return pick.to ~= nil
  end, picks)
  if #commits < 2 then
    return commits[1] or picks[1]
  end
  local newest, oldest = commits[1], commits[#commits]
  local label = ("%d commits to %s"):format(#commits, newest.to:sub(1, 7))
  return { since = oldest.since, to = newest.to, tip = newest.tip, label = label }
end

return M
