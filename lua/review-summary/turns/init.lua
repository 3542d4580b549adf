--- The commands about turns, and about the agents that wait for a verdict.
local notify = require("review-summary.ui.notify")
local pick = require("review-summary.turns.pick")
local plan_tab = require("review-summary.turns.plan_tab")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

---@param label? string
function M.checkpoint(label)
  local notes = sidecar.write("checkpoint", sources.current(), { label = label })
  notify.info("took a checkpoint" .. (notes[1] and "; " .. notes[1] or ""))
end

function M.release()
  local source = sources.current()
  local all = sidecar.call("agents", source).waiting
  task.need(#all > 0, "no agent waits here")
  local waiting = pick.one("Release which agent?", all)
  sidecar.write("release", source, { to = waiting.id })
  notify.info(("released %s, with no verdict"):format(waiting.program))
end

function M.plan()
  local agents = sidecar.call("agents", sources.current())
  if agents.is_plan and #agents.waiting == 0 then
    -- This plan is over, but its next version may be waiting.
    agents = sidecar.call("agents", { name = vim.fn.getcwd() })
  end
  local with_plans = vim.tbl_filter(function(waiting)
    return waiting.plan ~= nil
  end, agents.waiting)
  task.need(#with_plans > 0, "no plan waits here")
  plan_tab.open(pick.one("Open which plan?", with_plans))
end

return M
