--- Opening, docking and closing the summary.
local Window = require("review-summary.summary.window")
local at_cursor = require("review-summary.comment.at_cursor")
local canvas = require("review-summary.ui.canvas")
local content = require("review-summary.summary.content")
local events = require("review-summary.summary.events")
local keys = require("review-summary.summary.keys")
local process = require("review-summary.sidecar.process")
local query = require("review-summary.summary.query")
local sources = require("review-summary.source")
local state = require("review-summary.summary.state")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- Gives a new summary's buffer its keys, and lets other actions find its file and its comments.
---@param summary review-summary.Summary
local function attach(summary)
  local window = summary.window
  sources.stand_in(window.buffer, function()
    -- The source's side is left out, or the summary's rows would pass for lines of the base.
    local source = summary.source
    return { name = source.name, buffer = source.buffer, revision = source.revision }
  end)
  at_cursor.provide(window.buffer, function()
    local view = content.wait_until_drawn().view
    local target = view and canvas.target(window.buffer)
    if view and target and target.comment then
      return at_cursor.found(target.comment, view.location, summary.source)
    end
  end)
  keys.map(window.buffer, M.open)
end

---@param window review-summary.Window
local function forget(window)
  if state.forget(window) then
    workspaces.watch_view("summary", nil)
  end
end

--- The cursor stays on its row if the summary is open already and keeps its scope.
---@param previous? review-summary.Summary
---@param scope? review-summary.Scope
---@return string
local function focus_after_opening(previous, scope)
  local keeps_scope = scope == nil or scope == query.current.scope
  if previous and keeps_scope then
    local line = vim.api.nvim_win_get_cursor(previous.window.id)[1]
    local row = canvas.rows(previous.window.buffer)[line]
    if row and row.key then
      return row.key
    end
  end
  return "near"
end

--- Opens the summary, or goes to it.
---@param scope? review-summary.Scope
---@param docked? boolean by default, an open summary stays as it is and a new one floats
---@param is_proofreading? boolean
function M.open(scope, docked, is_proofreading)
  -- Without a sidecar this fails, before an empty window opens.
  process.binary()
  local previous, source = state.get(), sources.current()
  if docked == nil then
    docked = previous ~= nil and previous.window.docked
  end
  local focus = focus_after_opening(previous, scope)
  query.set_scope(scope)

  if previous and previous.window:is_in_this_tab() and previous.window.docked == docked then
    previous.source, previous.focus, previous.is_proofreading = source, focus, is_proofreading
    previous.prefers_markers = nil
    windows.enter(previous.window.id)
  else
    state.close()
    local summary = {
      window = Window.open(docked, forget),
      source = source,
      folds = previous and previous.folds or {},
      focus = focus,
      is_proofreading = is_proofreading,
      prefers_markers = not (scope or previous) and (query.led_to or "") ~= source.name,
      waiting = {},
      is_stale = true,
      rescan = true,
    }
    state.set(summary)
    attach(summary)
  end
  content.refresh(true)
end

function M.toggle()
  local summary = state.get()
  if summary and summary.window:is_in_this_tab() then
    state.close()
  else
    M.open()
  end
end

function M.file()
  M.open("file")
end

function M.review()
  M.open("review")
end

function M.workspace()
  M.open("workspace")
end

--- Shows what a submit is about to send, each comment whole and unfolded.
function M.proofread()
  M.open("review", nil, true)
  task.need(state.get()).folds = {}
end

--- Goes back to the whole review, if the summary is open.
function M.end_proofreading()
  local summary = state.get()
  if summary then
    summary.is_proofreading = false
    content.refresh()
  end
end

---@param scope? review-summary.Scope
function M.dock(scope)
  M.open(scope, true)
end

events.listen()

return M
