--- The triage float, and the one request that may be under way. That goes on if the float closes.
local canvas = require("review-summary.ui.canvas")
local config = require("review-summary.config")
local notify = require("review-summary.ui.notify")
local popup = require("review-summary.ui.popup")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local views = require("review-summary.triage.views")
local windows = require("review-summary.ui.windows")

local M = {}

local WIDTH = 116
local ZINDEX = popup.ZINDEX.triage
--- Milliseconds between looks at the work under way.
local TICK = 150

---@class review-summary.Panel
---@field source review-summary.Source says which workspace
---@field triage? review-summary.Triage
---@field unsent review-summary.UnsentChoices
---@field problem? string why the last request failed
---@field work? { progress?: string, ticks: integer, is_cancelled?: boolean }

---@return review-summary.UnsentChoices
local function nothing_unsent()
  return { unfolded = {}, marked = {}, picks = {} }
end

---@type review-summary.Panel
M.state = { source = {}, unsent = nothing_unsent() }
local state = M.state

---@type integer?, integer, integer?
local window, buffer, origin
local map_keys ---@type fun(buffer: integer)

---@return boolean
function M.is_open()
  return windows.shows(window, buffer)
end

---@return boolean
function M.is_busy()
  return state.work ~= nil
end

---@param with_keys fun(buffer: integer) maps the keys; they act on this module, so are passed in
function M.open(with_keys)
  map_keys = with_keys
  M.reopen()
end

--- Opens the float again, with the keys that it had.
function M.reopen()
  M.close()
  buffer = canvas.new("review-summary-triage")
  origin = vim.api.nvim_get_current_win()
  window = popup.open(buffer, { width = WIDTH, height = 1, zindex = ZINDEX })
  vim.wo[window][0].cursorline = true
  sources.stand_in(buffer, function()
    return state.source
  end)
  map_keys(buffer)
  local group = vim.api.nvim_create_augroup("review-summary.triage", {})
  vim.api.nvim_create_autocmd("VimResized", { group = group, callback = task.bind(M.draw, nil) })
  vim.api.nvim_create_autocmd("WinEnter", {
    group = group,
    -- The editor and the questions are floats above this one. An ordinary window closes it.
    callback = vim.schedule_wrap(function()
      if vim.api.nvim_win_get_config(0).relative == "" then
        M.close()
      end
    end),
  })
  M.draw(true)
end

function M.close()
  -- The user has seen a problem only if the float was open. Otherwise it is kept for next time.
  if M.is_open() then
    state.problem = nil
    windows.close(window, origin)
  end
  window = nil
end

--- What is under the cursor.
---@return review-summary.TriageTarget?
function M.target()
  return M.is_open() and canvas.target(buffer) or nil
end

---@param id integer the window
---@param height integer
local function frame(id, height)
  local width = popup.fit_width(WIDTH)
  local title, footer = views.title(state.triage), views.footer(state, width)
  popup.reframe(
    id,
    { title = title, footer = footer, width = width, height = height, zindex = ZINDEX }
  )
end

---@param rewind? boolean whether to go back to the top
function M.draw(rewind)
  if not (window and M.is_open()) then
    return
  end
  local rows = views.rows(state, popup.fit_width(WIDTH))
  frame(window, #rows)
  canvas.paint(buffer, rows)
  if rewind then
    local first = vim.iter(ipairs(rows)):find(function(_, row)
      return row.target ~= nil
    end)
    vim.api.nvim_win_call(window, function()
      vim.fn.winrestview({
        topline = 1,
        lnum = first and first <= vim.fn.winheight(0) and first or 1,
        col = 0,
      })
    end)
  end
end

--- Puts the cursor on the row with this key, and scrolls so that the rows under it are in view.
---@param key string
function M.reveal(key)
  local rows = views.rows(state, popup.fit_width(WIDTH))
  local line = vim.iter(ipairs(rows)):find(function(_, row)
    return row.key == key
  end)
  if line and window and M.is_open() then
    vim.api.nvim_win_call(window, function()
      local height = vim.fn.winheight(0)
      local top = line <= height / 3 and 1 or math.min(line, vim.fn.line("$") - height + 1)
      vim.fn.winrestview({ topline = top, lnum = line, col = 0 })
    end)
  end
end

--- Shows the sidecar's progress in the footer, and passes on a cancel, until `work` ends.
---@param work table
local function poll_progress(work)
  task.sleep(TICK)
  while state.work == work do
    if work.is_cancelled then
      sidecar.call("triage_cancel", state.source)
    end
    work.progress, work.ticks = sidecar.call("triage_progress", state.source), work.ticks + 1
    if window and M.is_open() then
      frame(window, vim.api.nvim_win_get_height(window))
    end
    task.sleep(TICK)
  end
end

---@param request table
---@return any
local function call(request)
  local options = config.get()
  local params = {
    request = request,
    agent = options.agent,
    timeout = options.agent_timeout,
    lcov = options.lcov,
    cwd = vim.fn.getcwd(),
  }
  return (sidecar.call("triage", state.source, params))
end

---@param triage? review-summary.Triage
local function show_triage(triage)
  local is_new_step = (state.triage or {}).step ~= (triage or {}).step
  state.triage = triage
  if is_new_step then
    state.unsent = nothing_unsent()
  end
  M.draw(is_new_step)
end

--- Turns to a workspace, and forgets all about the one before.
---@param source review-summary.Source
function M.reset(source)
  task.need(not state.work, "the triage is still working; <C-c> in its float cancels that")
  state.source, state.triage, state.problem, state.unsent = source, nil, nil, nothing_unsent()
end

--- Reads a workspace's triage.
---@param source review-summary.Source
---@return boolean exists
function M.load(source)
  local before = state.triage
  state.source, state.triage = source, nil
  state.triage = call({ op = "show" })
  if not (before and vim.deep_equal(before.themes, (state.triage or {}).themes)) then
    state.problem, state.unsent = nil, nothing_unsent()
  end
  return state.triage ~= nil
end

--- Sends a request and waits for it, showing its progress. An answer that is a triage is drawn.
---@param request table
---@return any
function M.request(request)
  task.need(not state.work, "wait for the work under way, or cancel it with <C-c>")
  state.work, state.problem = { ticks = 0 }, nil
  M.draw()
  task.background(poll_progress, state.work)
  task.mark_long_running()
  local ok, answer = task.try(call, request)
  -- Part of it may have been saved, or another program may have moved the triage on.
  local is_reloaded, reloaded = false, nil
  if not ok and state.triage then
    is_reloaded, reloaded = task.try(call, { op = "show" })
  end
  local was_long = state.work.ticks > 0
  state.work = nil

  local is_triage = ok and type(answer) == "table" and answer.step ~= nil
  if is_triage then
    show_triage(answer)
  elseif is_reloaded and reloaded then
    show_triage(reloaded)
  else
    show_triage(state.triage)
  end
  if is_triage and was_long and not M.is_open() then
    notify.info("the triage is ready; :ReviewSummary triage shows it")
  end
  if not ok then
    error(answer)
  end
  return answer
end

function M.cancel()
  if state.work then
    state.work.is_cancelled = true
  end
end

--- Runs `action`. Its failure is shown in the float, where it can be read at leisure.
---@param action function
---@param ... any
function M.run_showing_failure(action, ...)
  local ok, failure = task.try(action, ...)
  if ok or not failure.message then
    return
  elseif state.work then
    error(failure)
  end
  state.problem = failure.message
  M.draw(true)
  if not M.is_open() then
    error(failure)
  end
end

return M
