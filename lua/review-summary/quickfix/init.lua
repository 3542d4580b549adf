--- `:ReviewSummary quickfix`, `loclist` and `changes`: what goes in each list.
local jump = require("review-summary.jump")
local live_list = require("review-summary.quickfix.live_list")
local open_hunk = require("review-summary.quickfix.open_hunk")
local query = require("review-summary.summary.query")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local summary_state = require("review-summary.summary.state")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local workspaces = require("review-summary.live.workspaces")

local M = {}

local TYPES = { Critical = "E", Major = "W", Minor = "I", Info = "N" }

---@param scope? review-summary.Scope
---@param is_local boolean
local function list_comments(scope, is_local)
  local source, asked = sources.current(), query.on(scope)
  summary_state.close_if_floating()
  if is_local then
    jump.to_editing_window(source.buffer and vim.fn.bufwinid(source.buffer))
  end
  asked.rescan = true
  live_list.show("comments", is_local and vim.api.nvim_get_current_win() or nil, function(key)
    local view, items = sidecar.call("quickfix", source, asked --[[@as table]]), {}
    asked.scope, asked.rescan = view.scope, nil
    workspaces.watch_view(key, view)
    for index, comment in ipairs(view.comments) do
      items[index] = {
        filename = comment.path and view.location.root .. "/" .. comment.path,
        bufnr = not comment.path and comment.line and source.buffer or nil,
        lnum = comment.line or comment.path and 1,
        end_lnum = comment.end_line ~= comment.line and comment.end_line or nil,
        col = comment.column,
        type = TYPES[comment.severity],
        text = comment.text,
        user_data = comment.id,
      }
      task.yield_if_slow()
    end
    local filter = asked.category or asked.severity or asked.filter
    return items, ("Review Summary: %s, %s"):format(view.scope, filter)
  end)
end

---@param scope? review-summary.Scope
function M.quickfix(scope)
  list_comments(scope, false)
end

---@param scope? review-summary.Scope
function M.loclist(scope)
  list_comments(scope, true)
end

--- Lists every hunk since the last round. Those that no comment asked for are warnings.
function M.changes()
  local source = sources.current()
  live_list.show("changes", nil, function()
    local answer, items = sidecar.call("changes", source), {}
    open_hunk.enable(answer.location.root)
    for index, change in ipairs(answer.changes) do
      local label = change.near and "near " .. change.near or "unasked"
      if change.beyond > 0 then
        label = ("%s, %s beyond"):format(label, text.counted(change.beyond, "line"))
      end
      items[index] = {
        filename = answer.location.root .. "/" .. change.path,
        module = live_list.label(change.path),
        lnum = change.line,
        end_lnum = change.added > 1 and change.line + change.added - 1 or nil,
        type = (not change.near or change.beyond > 0) and "W" or nil,
        text = ("[%s] +%d -%d  %s"):format(label, change.added, change.removed, change.excerpt),
        user_data = change.path .. "\n" .. change.excerpt .. "\n" .. change.line,
      }
      task.yield_if_slow()
    end
    return items, open_hunk.TITLE
  end)
end

return M
