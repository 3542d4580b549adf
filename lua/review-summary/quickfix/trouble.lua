--- The items of the source for trouble.nvim, kept up to date while its list is open.
local at_cursor = require("review-summary.comment.at_cursor")
local canvas = require("review-summary.ui.canvas")
local changes = require("review-summary.live.changes")
local comment_views = require("review-summary.views.comment")
local live = require("review-summary.live")
local query = require("review-summary.summary.query")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local visit = require("review-summary.comment.visit")
local workspaces = require("review-summary.live.workspaces")

local M = {}

local MODE = "review_summary"
--- A row has this much of a comment's text.
local TEXT_WIDTH = 300
local SEVERITIES = {
  Critical = vim.diagnostic.severity.ERROR,
  Major = vim.diagnostic.severity.WARN,
  Minor = vim.diagnostic.severity.INFO,
  Info = vim.diagnostic.severity.HINT,
}

--- Whether files that nobody watches may have changed since the markers were last read.
local must_rescan = true

---@param scope? review-summary.Scope
---@return table[]
local function items_in(scope)
  local source, asked = sources.current(), query.on(scope)
  asked.rescan, must_rescan = must_rescan, false
  local view = sidecar.call("list", source, asked) ---@type review-summary.CommentView
  workspaces.watch_view("trouble", view)
  local Item, items = require("trouble.item"), {}
  for _, comment in ipairs(view.comments) do
    -- Every item needs a file, so a comment on the whole review is put under the root.
    local name = view.location.root .. "/" .. (comment.path or "")
    local is_in_unnamed_buffer = not comment.path and comment.line
    table.insert(
      items,
      Item.new({
        source = MODE,
        id = comment.id,
        filename = not is_in_unnamed_buffer and name or nil,
        buf = is_in_unnamed_buffer and source.buffer or nil,
        pos = { comment.line or 1, (comment.column or 1) - 1 },
        end_pos = { comment.end_line or 1, (comment.column or 1) - 1 },
        severity = SEVERITIES[comment.severity or "Minor"],
        heading = comment.path or is_in_unnamed_buffer and "[No Name]" or "The whole review",
        text = text.cut(comment.short_text or comment.text, TEXT_WIDTH),
        facts = canvas.line(comment_views.facts(comment)),
        found = at_cursor.found(comment, view.location, source),
      })
    )
    task.yield_if_slow()
  end
  return items
end

changes.listen(function(change)
  local trouble = require("trouble")
  if trouble.is_open(MODE) then
    must_rescan = must_rescan or change.anywhere == true
    trouble.refresh(MODE)
  else
    must_rescan = true
    workspaces.watch_view("trouble")
  end
end)

---@param callback fun(items: table[])
---@param scope? review-summary.Scope
function M.get(callback, scope)
  task.background(function()
    live.start()
    local ok, items = task.try(items_in, scope)
    -- Trouble waits for an answer, so it gets one even on a failure.
    vim.schedule(task.bind(callback, ok and items or {}))
    if not ok then
      error(items)
    end
  end)
end

--- Trouble opens an item's file. That is not where a comment on the base's lines is, nor one on the
--- whole review, so those are gone to as from a picker.
---@param view table trouble's
---@param entry table one of the items
function M.jump(view, entry)
  local comment = entry.found.comment ---@type review-summary.Comment
  local has_place = comment.path or comment.line
  if has_place then
    view:jump(entry)
  end
  if comment.side == "old" or not has_place then
    -- Trouble takes its preview down first.
    vim.schedule(function()
      task.run(visit, entry.found)
    end)
  end
end

return M
