--- `next` and `prev`: through this file's comments, and then on through the summary's scope.
local at_cursor = require("review-summary.comment.at_cursor")
local buffers = require("review-summary.buffer")
local jump = require("review-summary.jump")
local query = require("review-summary.summary.query")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local summary_state = require("review-summary.summary.state")
local task = require("review-summary.task")

local M = {}

--- In another plugin's revision buffer the steps wrap around, since going on to another file would
--- leave that plugin.
---@param direction "next"|"prev"
---@param buffer integer
local function walk_copy(direction, buffer)
  local comments = (buffers.feedback(buffer) or {}).comments or {}
  local lines = vim.tbl_map(function(comment)
    return comment.line or 1
  end, comments)
  lines = direction == "next" and lines or vim.fn.reverse(lines)
  local step = direction == "next" and 1 or -1
  local ahead = vim.iter(lines):find(function(line)
    return (line - vim.fn.line(".")) * step > 0
  end)
  local line = task.need(ahead or lines[1], "there are no comments to go to")
  if vim.api.nvim_get_current_buf() == buffer then
    jump.to({ buffer = buffer }, { line = line })
  end
end

---@param direction "next"|"prev"
local function walk(direction)
  local copy = (sources.of(vim.api.nvim_get_current_buf()) or {}).copy
  if copy then
    walk_copy(direction, copy)
    return
  end
  local source = sources.current()
  summary_state.close_if_floating()
  local window = vim.fn.bufwinid(source.buffer or vim.api.nvim_get_current_buf())
  local function cursor_line()
    return vim.api.nvim_win_is_valid(window) and vim.api.nvim_win_get_cursor(window)[1] or 0
  end
  local answer ---@type review-summary.NextComment
  -- If an earlier press of the key moved the cursor meanwhile, this one goes on from there.
  repeat
    local from = { line = cursor_line(), side = source.side or "new" }
    local params = vim.tbl_extend("error", from, { query = query.on(), direction = direction })
    answer = sidecar.call("next", source, params)
  until from.line == cursor_line()
  local comment = task.need(answer.comment, "there are no comments to go to")
  jump.to(at_cursor.source_of(comment, answer.location, source), comment)
end

function M.next()
  walk("next")
end

function M.prev()
  walk("prev")
end

return M
