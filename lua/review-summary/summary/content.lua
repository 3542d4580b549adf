--- Fetching what the open summary shows, and drawing it.
local canvas = require("review-summary.ui.canvas")
local query = require("review-summary.summary.query")
local sidecar = require("review-summary.sidecar")
local state = require("review-summary.summary.state")
local task = require("review-summary.task")
local views = require("review-summary.views.summary")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- If an answer takes longer than this many milliseconds, the window says "Reading…" meanwhile.
local PLACEHOLDER_DELAY = 100

---@param summary review-summary.Summary
---@return review-summary.Query
local function query_of(summary)
  return summary.is_proofreading and query.TO_SEND or query.current
end

--- The cursor's line in the summarized file. It is 0 in other scopes, or if the file is hidden.
---@param summary review-summary.Summary
---@param view review-summary.CommentView
---@return integer
local function line_in_file(summary, view)
  local window = vim.fn.bufwinid(summary.source.buffer or -1)
  if window > 0 and view.scope == "file" then
    return vim.api.nvim_win_get_cursor(window)[1]
  end
  return 0
end

--- The line to start on: the comment at or after the file's cursor, else the first row to act on.
---@param summary review-summary.Summary
---@param view review-summary.CommentView
---@return integer
local function starting_line(summary, view)
  local file_line = line_in_file(summary, view)
  local first_keyed, last_comment
  for line, row in ipairs(canvas.rows(summary.window.buffer)) do
    local comment = row.target and row.target.comment
    if comment and row.key then
      if (comment.end_line or 0) >= file_line and not view.dashboard then
        return line
      end
      last_comment = line
    end
    if row.key and not first_keyed then
      first_keyed = line
    end
  end
  if file_line > 0 and last_comment then
    return last_comment
  end
  -- Starting further down would scroll the dashboard out of view.
  if first_keyed and first_keyed <= vim.api.nvim_win_get_height(summary.window.id) then
    return first_keyed
  end
  return 1
end

--- The buffer lines of `rows`. The task pauses when there are many.
---@param rows review-summary.Row[]
---@return string[]
local function lines_of(rows)
  local lines = {}
  for index, row in ipairs(rows) do
    lines[index] = canvas.line(row)
    task.yield_if_slow()
  end
  return lines
end

---@param summary review-summary.Summary
local function draw(summary)
  local window, view = summary.window, summary.view
  local wanted = view and not window.docked and views.wanted_width(view, query_of(summary))
  local width = window:width(wanted or nil)
  local options = {
    width = width,
    query = query_of(summary),
    folds = summary.folds,
    shows_charts = state.shows_charts(summary),
    is_proofreading = summary.is_proofreading,
  }
  local rows = view and views.rows(view, options)
    or views.placeholder(query.current.scope or "file", width, summary.problem)
  local lines = lines_of(rows)
  -- The user may have closed the window while the task was paused.
  if state.get() ~= summary then
    return
  end
  window:frame(views.title(view, summary.source), views.footer(view, options), width, #rows)
  canvas.paint(window.buffer, rows, lines)
  -- The cursor may be placed by a stale view of the same source and query. Waiting for a fresh one
  -- could move the cursor after the user has moved it.
  local can_start = summary.focus == "near"
    and vim.deep_equal(summary.asked, { source = summary.source, query = query_of(summary) })
  if view and summary.focus and (can_start or not summary.is_stale) then
    local line = canvas.find(window.buffer, summary.focus) or starting_line(summary, view)
    vim.api.nvim_win_set_cursor(canvas.window(window.buffer), { line, 0 })
    summary.focus = nil
  end
end

---@param summary review-summary.Summary
local function fetch(summary)
  local params = vim.tbl_extend("error", query_of(summary), {
    rescan = summary.rescan,
    counts_lines = true,
    prefers_markers = summary.prefers_markers,
  })
  summary.is_stale, summary.rescan = false, false
  local source, asked = summary.source, vim.deepcopy(query_of(summary))
  local is_answered = false
  vim.defer_fn(function()
    local is_other_scope = not summary.view or summary.view.scope ~= query.current.scope
    if not is_answered and is_other_scope and state.get() == summary then
      summary.view = nil
      draw(summary)
    end
  end, PLACEHOLDER_DELAY)

  local ok, answer = task.try(sidecar.call, "list", summary.source, params)
  is_answered = true
  local may_take_scope = summary.prefers_markers
  summary.prefers_markers = nil
  if not ok then
    summary.view, summary.problem = nil, answer.message
    return
  end
  asked.scope = answer.scope
  summary.view, summary.problem = answer, nil
  summary.asked = { source = source, query = asked }
  if state.get() == summary then
    if may_take_scope or not query.current.scope then
      query.set_scope(answer.scope)
    end
    if may_take_scope and not vim.deep_equal(asked, query.current) then
      -- The answer is narrowed by a chart's bar, which the new scope has dropped.
      M.refresh()
    end
    workspaces.watch_view("summary", answer)
  end
end

--- Draws the summary again, after asking the sidecar if it is stale.
M.redraw = task.coalesced(function()
  local summary = state.get()
  if not summary then
    return
  end
  if summary.is_stale then
    fetch(summary)
  end
  if state.get() == summary then
    draw(summary)
  end
  if not summary.is_stale then
    vim.tbl_map(vim.schedule, summary.waiting)
    summary.waiting = {}
  end
end)

--- Asks the sidecar again, and draws the answer.
---@param rescan? boolean whether to read the whole workspace again
function M.refresh(rescan)
  local summary = state.get()
  if summary then
    summary.is_stale = true
    summary.rescan = summary.rescan or rescan == true
    M.redraw()
  end
end

--- Suspends the task until the summary shows what was last asked of it, so that keys typed ahead
--- act on the right row. The task ends if the summary is closed.
---@return review-summary.Summary
function M.wait_until_drawn()
  local summary = state.get()
  if summary and (summary.focus or not summary.view) and not summary.problem then
    task.await(function(done)
      table.insert(summary.waiting, done)
    end)
  end
  return task.need(state.get())
end

return M
