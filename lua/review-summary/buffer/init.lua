--- The feedback in each buffer that is on screen: fetched, remembered and drawn.
local changes = require("review-summary.live.changes")
local config = require("review-summary.config")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

---@class review-summary.BufferState
---@field feedback? review-summary.BufferFeedback none if the buffer cannot have any
---@field tick? integer the text that it is for; none once anything may have changed
---@field look? review-summary.Look how it was last drawn

---@type table<integer, review-summary.BufferState>
local states = {}
--- Counts announcements, so that an answer overtaken by one is not taken for current.
local generation = 0
local show_virtual_lines ---@type boolean? overrides the option

---@param buffer integer
---@param feedback? review-summary.BufferFeedback
local function publish(buffer, feedback)
  local total, unresolved =
    feedback and #feedback.comments or 0, feedback and feedback.unresolved or 0
  local status = total > 0 and ("%d/%d unresolved"):format(unresolved, total) or nil
  if status ~= vim.b[buffer].review_summary_status then
    vim.b[buffer].review_summary_status = status
    local data = { buffer = buffer, total = total, unresolved = unresolved }
    vim.api.nvim_exec_autocmds(
      "User",
      { pattern = "ReviewSummaryChanged", modeline = false, data = data }
    )
    vim.cmd.redrawstatus({ bang = true })
  end
end

--- The source of a buffer whose lines feedback attaches to: a file, an unnamed buffer or the base pane.
---@param buffer integer
---@return review-summary.Source?
function M.source(buffer)
  local source = sources.of(buffer)
  return source and (source.buffer == buffer or source.side == "old") and source or nil
end

--- A buffer's feedback for its present text. It suspends the task only if that is not known yet.
---@param buffer integer
---@return review-summary.BufferFeedback?
function M.feedback(buffer)
  local source = M.source(buffer)
  if not source then
    return nil
  end
  local state, tick, asked_in =
    states[buffer] or {}, vim.api.nvim_buf_get_changedtick(buffer), generation
  if state.tick == tick then
    return state.feedback
  end
  local feedback
  if source.side == "old" or state.feedback or require("review-summary.live.need")(source) then
    feedback =
      require("review-summary.sidecar").call("buffer", source, { side = source.side or "new" })
    require("review-summary.live.workspaces").add(feedback.location)
  end
  if not vim.api.nvim_buf_is_loaded(buffer) or vim.api.nvim_buf_get_changedtick(buffer) ~= tick then
    return nil
  end
  states[buffer] = { feedback = feedback, tick = generation == asked_in and tick or nil }
  publish(buffer, feedback)
  return feedback
end

--- How each buffer in this tab should be drawn, given the windows that show it.
---@return table<integer, review-summary.Look>
local function looks()
  local options, all = config.get(), {}
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local info = vim.fn.getwininfo(window)[1]
    local look = all[info.bufnr] or { width = math.huge, in_diff = false }
    all[info.bufnr] = {
      -- Our own signs may yet open the sign column.
      width = math.min(look.width, info.width - math.max(info.textoff, 2)),
      in_diff = look.in_diff or vim.wo[window].diff,
      virtual_lines = vim.F.if_nil(show_virtual_lines, options.virtual_lines),
      header = options.header,
      priority = options.sign_priority,
    }
  end
  return all
end

--- Brings what is drawn in every visible buffer up to date.
M.update = task.coalesced(function()
  for buffer, look in pairs(looks()) do
    local ok, feedback = task.try(M.feedback, buffer)
    if not ok and require("review-summary.sidecar.process").is_running() then
      -- A file that cannot be read is explained when the user asks for its summary, and not before.
      feedback = nil
    elseif not ok then
      error(feedback)
    end
    local state = states[buffer]
    if feedback and not vim.deep_equal(state.look, look) then
      state.look = require("review-summary.buffer.decorate")(buffer, feedback, look) and look or nil
    end
  end
end)

function M.toggle_virtual_lines()
  show_virtual_lines = not vim.F.if_nil(show_virtual_lines, config.get().virtual_lines)
  M.update()
end

changes.listen(function(change)
  generation = generation + 1
  for buffer, state in pairs(states) do
    if not vim.api.nvim_buf_is_loaded(buffer) then
      states[buffer] = nil
    elseif (change.buffer or buffer) == buffer then
      state.tick = nil
    end
  end
  M.update()
end)

return M
