--- `next` and `prev`: through this file's comments, and then on through the summary's scope.
local cursor = require("review-summary.comment.at_cursor")
local jump = require("review-summary.jump")
local query = require("review-summary.summary.query")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local summary_state = require("review-summary.summary.state")
local task = require("review-summary.task")

local M = {}

---@param source review-summary.Source
---@param scope? review-summary.Scope
---@param step 1|-1
---@return review-summary.Comment[] comments those on the source's side, in the order of travel
---@return review-summary.View view
local function comments_in_order(source, scope, step)
  local view =
    sidecar.call("quickfix", source, vim.tbl_extend("force", query.on(scope), { sort = "line" }))
  local comments = vim.iter(view.comments):filter(function(comment)
    return comment.line and (comment.side or "new") == (source.side or "new")
  end)
  return (step > 0 and comments or comments:rev()):totable(), view
end

---@param step 1|-1
local function walk(step)
  local source = sources.current()
  summary_state.close_if_floating()
  local own, view = comments_in_order(source, "file", step)
  -- Read after the wait, so that a key pressed twice in quick succession moves twice.
  local window = vim.fn.bufwinid(source.buffer or vim.api.nvim_get_current_buf())
  local line = window > 0 and vim.api.nvim_win_get_cursor(window)[1] or 0
  local comment = vim.iter(own):find(function(other)
    return (other.line - line) * step > 0
  end)
  if not comment and query.current.scope ~= "file" then
    local here, all = view.location.path or "", nil
    all, view = comments_in_order(source, nil, step)
    comment = vim.iter(all):find(function(other)
      return other.path and other.path ~= here and (other.path > here) == (step > 0)
    end) or all[1]
  end
  comment = task.need(comment or own[1], "there are no comments to go to")
  jump.to(cursor.source_of(comment, view.location, source), comment)
end

function M.next()
  walk(1)
end

function M.prev()
  walk(-1)
end

return M
