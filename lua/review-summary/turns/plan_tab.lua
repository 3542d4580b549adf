--- The tab page with a plan's stored copy.
local highlights = require("review-summary.ui.highlights")
local sources = require("review-summary.source")
local windows = require("review-summary.ui.windows")

local M = {}

---@param waiting review-summary.Waiting
function M.open(waiting)
  local plan = assert(waiting.plan, "it is a turn that waits")
  local buffer = sources.buffer({ name = plan.file })
  local shown = vim.fn.win_findbuf(buffer)[1]
  if shown then
    windows.enter(shown)
    return
  end
  highlights.define()
  vim.cmd("silent tab sbuffer " .. buffer)
  local title = ("%s's plan"):format(waiting.program)
  if plan.version > 1 then
    title = ("%s, version %d"):format(title, plan.version)
    -- Loaded lazily, since every `submit` loads this file.
    require("review-summary.turns.plan_changes").show()
  end
  local options = vim.wo[0][0]
  -- A plan is prose, with a paragraph on each line.
  options.wrap, options.linebreak = true, true
  local hint = "%#ReviewSummaryDim#  %<:ReviewSummary submit"
  options.winbar = "%#ReviewSummaryHeading# " .. title .. hint
end

--- Writes the user's markers and edits. A formatter's changes would pass for theirs, so none runs.
---@param plan review-summary.Plan
function M.save(plan)
  local buffer = sources.loaded_buffer(plan.file)
  if buffer and vim.bo[buffer].modified then
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd("silent noautocmd write")
    end)
  end
end

--- Closes the windows of a plan that has had its verdict.
---@param plan review-summary.Plan
function M.close(plan)
  local buffer = vim.fn.bufexists(plan.file) == 1 and vim.fn.bufadd(plan.file)
  if buffer and not vim.bo[buffer].modified then
    for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
      windows.close(window)
    end
    vim.api.nvim_buf_delete(buffer, {})
  end
end

return M
