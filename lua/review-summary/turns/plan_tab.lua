--- The tab page with a plan's stored copy and, from the second version on, the one before it.
local diff_mode = require("review-summary.diff.mode")
local highlights = require("review-summary.ui.highlights")
local keymaps = require("review-summary.ui.keymaps")
local scratch = require("review-summary.ui.scratch")
local sources = require("review-summary.source")
local windows = require("review-summary.ui.windows")

local M = {}

--- A plan is prose, with a paragraph on each line.
---@param window integer
---@param title string
local function set_look(window, title)
  local options = vim.wo[window][0]
  options.wrap, options.linebreak, options.winbar = true, true, title
end

---@param window integer has the plan
---@param plan review-summary.Plan
local function show_earlier_version(window, plan)
  local lines = vim.split((plan.earlier_text:gsub("\r?\n$", "")), "\r?\n")
  local buffer = scratch.new(function()
    return lines
  end, ("%%d/plan/version-%d.md"):format(plan.version - 1))
  vim.bo[buffer].filetype = "markdown"
  keymaps.ignore_editing(buffer)
  sources.stand_in(buffer, function()
    return { name = plan.file }
  end)
  local pane = windows.open(buffer, false, { split = "left", win = window })
  diff_mode.start(pane, window)
  set_look(pane, ("%%#ReviewSummaryDim# Version %d"):format(plan.version - 1))
  vim.api.nvim_create_autocmd("WinClosed", {
    pattern = tostring(window),
    once = true,
    callback = vim.schedule_wrap(function()
      if windows.shows(pane, buffer) then
        windows.close(pane)
      end
    end),
  })
end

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
  local window = vim.api.nvim_get_current_win()
  local title = ("%s's plan"):format(waiting.program)
  if plan.earlier_text then
    show_earlier_version(window, plan)
    title = ("Version %d"):format(plan.version)
  end
  local hint = "%#ReviewSummaryDim#  %<:ReviewSummary submit"
  set_look(window, "%#ReviewSummaryHeading# " .. title .. hint)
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
