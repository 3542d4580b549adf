--- The feedback in each buffer that is on screen: fetched, remembered and drawn.
---
--- This loads with the first file that is opened. Most files have no feedback, so the modules that
--- fetch and draw it are loaded lazily.
local changes = require("review-summary.live.changes")
local config = require("review-summary.config")
local may_have_feedback = require("review-summary.live.may_have_feedback")
local read_state = require("review-summary.read.state")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local workspaces = require("review-summary.live.workspaces")

local M = {}

local MANY_LINES = 5000

---@class review-summary.BufferState
---@field feedback? review-summary.BufferFeedback none if the buffer cannot have any
---@field tick? integer the text that it is for; none once anything may have changed
---@field look? review-summary.Look how it was last drawn

---@type table<integer, review-summary.BufferState>
local states = {}
--- The revision buffers whose text is followed.
---@type table<integer, true>
local followed = {}
--- Counts announcements. An answer may be stale if one was made while it was on its way.
local generation = 0
local show_virtual_lines ---@type boolean? overrides the option

--- Updates the buffer's statusline text, and fires `ReviewSummaryChanged` if that changed.
---@param buffer integer
---@param feedback? review-summary.BufferFeedback
local function publish(buffer, feedback)
  local total, unresolved = 0, 0
  if feedback then
    total, unresolved = #feedback.comments, feedback.unresolved
  end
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

--- The source of a buffer that can hold feedback: a file, an unnamed buffer, the base pane, or
--- another plugin's revision buffer.
---@param buffer integer
---@return review-summary.Source?
function M.source(buffer)
  local source = sources.of(buffer)
  if source and (source.buffer == buffer or source.copy == buffer or source.side == "old") then
    return source
  end
  return nil
end

--- Other plugins fill their buffers late, and refill them, with no event for it.
---@param buffer integer
local function follow_copy(buffer)
  if followed[buffer] then
    return
  end
  followed[buffer] = true
  local update = vim.schedule_wrap(M.update)
  vim.api.nvim_buf_attach(buffer, false, {
    on_lines = update,
    on_reload = update,
    on_detach = function()
      followed[buffer] = nil
    end,
  })
end

--- A buffer's feedback for its present text. It suspends the task only if that is not known yet.
---@param buffer integer
---@return review-summary.BufferFeedback?
function M.feedback(buffer)
  local source = M.source(buffer)
  -- Signs go by the base's line numbers, so they would be misplaced in any other old text.
  if not source or source.base_lines then
    return nil
  end
  if source.copy then
    follow_copy(buffer)
  end
  local state = states[buffer] or {}
  local tick, generation_before = vim.api.nvim_buf_get_changedtick(buffer), generation
  if state.tick == tick then
    return state.feedback
  end
  local feedback
  -- The reading tab has started the sidecar, which is all that a look beforehand would spare.
  local is_worth_asking = source.side == "old" or state.feedback or read_state.has_buffer(buffer)
  if is_worth_asking or may_have_feedback(source) then
    local sidecar = require("review-summary.sidecar")
    feedback = sidecar.call("buffer", source, { side = source.side or "new" })
    workspaces.add(feedback.location)
  end
  if not vim.api.nvim_buf_is_loaded(buffer) or vim.api.nvim_buf_get_changedtick(buffer) ~= tick then
    return nil
  end
  states[buffer] = { feedback = feedback, tick = generation == generation_before and tick or nil }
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
    -- The reading tab draws the threads itself, among its deleted lines.
    local is_in_reading_tab = read_state.has_buffer(info.bufnr)
    local wants_virtual_lines = vim.F.if_nil(show_virtual_lines, options.virtual_lines)
    all[info.bufnr] = {
      -- Leave room for the sign column, which our own signs may be about to open.
      width = math.min(look.width, info.width - math.max(info.textoff, 2)),
      in_diff = look.in_diff or vim.wo[window].diff or vim.wo[window].scrollbind,
      virtual_lines = wants_virtual_lines and not is_in_reading_tab,
      header = options.header and not is_in_reading_tab,
      priority = options.sign_priority,
    }
  end
  return all
end

---@return boolean
local function has_long_buffer()
  local line_counts = vim.tbl_map(vim.api.nvim_buf_line_count, vim.fn.tabpagebuflist())
  return math.max(unpack(line_counts)) > MANY_LINES
end

--- Brings what is drawn in every visible buffer up to date.
M.update = task.coalesced(function()
  if has_long_buffer() then
    -- Whatever caused this has kept the editor busy, and reading such a buffer takes time too.
    task.pause()
  end
  for buffer, look in pairs(looks()) do
    local ok, feedback = task.try(M.feedback, buffer)
    if not ok and require("review-summary.sidecar.process").is_running() then
      -- The fault is this file's. It is explained if the user asks for the file's summary.
      feedback = nil
    elseif not ok then
      error(feedback)
    end
    local state = states[buffer]
    if feedback and state and not vim.deep_equal(state.look, look) then
      local decorate = require("review-summary.buffer.decorate")
      local is_complete = decorate(buffer, feedback, look)
      state.look = is_complete and look or nil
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
    elseif change.buffer == nil or change.buffer == buffer then
      state.tick = nil
    end
  end
  M.update()
end)

return M
