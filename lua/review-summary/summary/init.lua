--- The summary: what it is asked to show, and keeping it current.
local Window = require("review-summary.summary.window")
local canvas = require("review-summary.ui.canvas")
local changes = require("review-summary.live.changes")
local cursor = require("review-summary.cursor")
local query = require("review-summary.query")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local views = require("review-summary.views.summary")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- An answer slower than this many milliseconds is waited for in an open window.
local PATIENCE = 100

---@class review-summary.Summary
---@field window review-summary.Window
---@field source review-summary.Source
---@field folds table<string, boolean>
---@field view? review-summary.View
---@field problem? string why there is no view
---@field is_stale boolean
---@field rescan boolean
---@field focus? string the key of the row that the cursor goes to; `near` for the comment nearest the file's cursor
---@field waiting fun()[] the tasks that wait for it to be current

local open ---@type review-summary.Summary?

--- The summary, if it is open.
---@return review-summary.Summary?
function M.get()
  return open and open.window:is_open() and open or nil
end

--- The line to start on: the comment at or after the cursor in the file, else the first thing to act on.
---@param summary review-summary.Summary
---@return integer
local function starting_line(summary)
  local window, view = vim.fn.bufwinid(summary.source.buffer or -1), summary.view
  local from = window > 0
      and view
      and view.scope == "file"
      and vim.api.nvim_win_get_cursor(window)[1]
    or 0
  local first, last
  for line, row in ipairs(canvas.rows(summary.window.buffer)) do
    local comment = row.target and row.target.comment
    if comment and (comment.end_line or 0) >= from and not (view and view.dashboard) then
      return line
    end
    first, last = first or row.key and line, comment and line or last
  end
  local is_on_screen = first and first <= vim.api.nvim_win_get_height(summary.window.id)
  return from > 0 and last or is_on_screen and first or 1
end

---@param summary review-summary.Summary
local function draw(summary)
  local window, view = summary.window, summary.view
  local width = window:width()
  local rows = view
      and views.rows(view, { width = width, query = query.current, folds = summary.folds })
    or views.placeholder(query.current.scope or "file", width, summary.problem)
  local lines = canvas.lines(rows)
  if M.get() ~= summary or summary.window ~= window then
    return
  end
  window:frame(views.title(view, summary.source), views.footer(query.current, width), #rows)
  canvas.paint(window.buffer, rows, lines)
  if view and summary.focus and not summary.is_stale then
    local line = canvas.find(window.buffer, summary.focus) or starting_line(summary)
    vim.api.nvim_win_set_cursor(window.id, { line, 0 })
    summary.focus = nil
  end
end

---@param summary review-summary.Summary
local function fetch(summary)
  local asked = vim.tbl_extend("error", query.current, { rescan = summary.rescan })
  summary.is_stale, summary.rescan = false, false
  local is_answered = false
  vim.defer_fn(function()
    local is_other_scope = not summary.view or summary.view.scope ~= query.current.scope
    if not is_answered and is_other_scope and M.get() == summary then
      summary.view = nil
      draw(summary)
    end
  end, PATIENCE)
  local ok, answer = task.try(sidecar.call, "list", summary.source, asked)
  is_answered = true
  summary.view, summary.problem = ok and answer or nil, not ok and answer.message or nil
  if ok and M.get() == summary then
    query.current.scope = query.current.scope or answer.scope
    workspaces.watch_view("summary", answer)
  end
end

local update = task.coalesced(function()
  local summary = M.get()
  if summary and summary.is_stale then
    fetch(summary)
  end
  if summary and M.get() == summary then
    draw(summary)
  end
  if summary and not summary.is_stale then
    vim.iter(summary.waiting):each(vim.schedule)
    summary.waiting = {}
  end
end)

--- Draws the summary again, as after a change to its folds.
M.redraw = update

--- Asks the sidecar again, and draws the answer.
---@param rescan? boolean whether to read the whole workspace again
function M.refresh(rescan)
  if open then
    open.is_stale, open.rescan = true, open.rescan or rescan == true
    update()
  end
end

--- Suspends the task until the summary shows what was last asked of it. Keys typed ahead then act on the right row.
---@return review-summary.Summary
function M.settled()
  local summary = M.get()
  if summary and (summary.focus or not summary.view) and not summary.problem then
    task.await(function(done)
      table.insert(summary.waiting, done)
    end)
  end
  return task.need(M.get())
end

function M.close()
  if open then
    open.window:close()
  end
end

---@param summary review-summary.Summary
local function attach(summary)
  local window = summary.window
  sources.stand_in(window.buffer, function()
    return summary.source
  end)
  cursor.provide(window.buffer, function()
    local view = M.settled().view
    local target = view and canvas.target(window.id)
    return view
      and target
      and target.comment
      and cursor.found(target.comment, view.location, summary.source)
  end)
  require("review-summary.summary.keys").map(window.buffer)
  require("review-summary.ui.popup").on_close(window.id, function()
    if open and open.window == window then
      open = nil
      workspaces.watch_view("summary", nil)
    end
  end)
end

--- Opens the summary, or goes to it.
---@param scope? review-summary.Scope
---@param docked? boolean as it is, by default
function M.open(scope, docked)
  require("review-summary.sidecar.process").binary()
  local before, source = M.get(), sources.current()
  docked = vim.F.if_nil(docked, before and before.window.docked) == true
  local row = before
    and canvas.rows(before.window.buffer)[vim.api.nvim_win_get_cursor(before.window.id)[1]]
  local focus = (scope or query.current.scope) == query.current.scope and row and row.key or "near"
  local is_here = before
    and vim.api.nvim_win_get_tabpage(before.window.id) == vim.api.nvim_get_current_tabpage()
  query.set_scope(scope)

  if before and is_here and before.window.docked == docked then
    before.source, before.focus = source, focus
    vim.api.nvim_set_current_win(before.window.id)
  else
    M.close()
    local folds = before and before.folds or {}
    open = {
      window = Window.open(docked),
      source = source,
      folds = folds,
      focus = focus,
      waiting = {},
      is_stale = true,
      rescan = true,
    }
    attach(open)
  end
  M.refresh(true)
end

--- Closes a float, which would cover wherever the user is being taken. A docked summary stays.
function M.make_way()
  if open and not open.window.docked then
    open.window:close()
  end
end

function M.toggle()
  local summary = M.get()
  if
    summary
    and vim.api.nvim_win_get_tabpage(summary.window.id) == vim.api.nvim_get_current_tabpage()
  then
    return M.close()
  end
  M.open()
end

for _, scope in ipairs(views.SCOPES) do
  M[scope] = function()
    M.open(scope)
  end
end

---@param scope? review-summary.Scope
function M.dock(scope)
  M.open(scope, true)
end

changes.listen(function(change)
  M.refresh(change.anywhere)
end)

local group = vim.api.nvim_create_augroup("review-summary.summary", {})
vim.api.nvim_create_autocmd({ "VimResized", "WinResized" }, {
  group = group,
  callback = function(event)
    local summary = M.get()
    if summary and (event.event == "VimResized" or summary.window.docked) then
      update()
    end
  end,
})
vim.api.nvim_create_autocmd({ "BufEnter", "BufFilePost" }, {
  group = group,
  -- Scheduled, because a window that is about to hold a terminal or help begins with an ordinary buffer.
  callback = vim.schedule_wrap(function()
    local summary, source = M.get(), sources.of_text(vim.api.nvim_get_current_buf())
    if
      summary
      and source
      and vim.fn.win_gettype() == ""
      and vim.fn.win_id2win(summary.window.id) > 0
    then
      summary.window.origin = vim.api.nvim_get_current_win()
      if not vim.deep_equal(source, summary.source) then
        summary.source, summary.focus = source, query.current.scope == "file" and "near" or nil
        M.refresh()
      end
    end
  end),
})
-- Quitting the last other window quits Neovim, as it would with only a quickfix window left.
vim.api.nvim_create_autocmd("QuitPre", {
  group = group,
  callback = function()
    local summary, layout = M.get(), vim.fn.winlayout()
    local is_pair = layout[1] ~= "leaf"
      and #layout[2] == 2
      and layout[2][1][1] == "leaf"
      and layout[2][2][1] == "leaf"
    local is_beside = summary
      and vim.fn.win_id2win(summary.window.id) > 0
      and vim.fn.win_getid() ~= summary.window.id
    if
      summary
      and summary.window.docked
      and is_pair
      and is_beside
      and vim.fn.win_gettype() == ""
    then
      M.close()
    end
  end,
})
vim.api.nvim_create_autocmd("SessionWritePost", {
  group = group,
  callback = function()
    local summary = M.get()
    if summary then
      summary.window:add_to_session(query.current.scope or "file")
    end
  end,
})

return M
