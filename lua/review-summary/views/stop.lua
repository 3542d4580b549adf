--- A stop of `verify`, as a page.
local canvas = require("review-summary.ui.canvas")
local detail_views = require("review-summary.views.detail")
local excerpt_views = require("review-summary.views.excerpt")

local M = {}

---@type review-summary.EvidencePage
M.WAITING = {
  title = "Verify",
  hints = { { "q", "close" } },
  width = 40,
  rows = { { { " Looking for answers and changes…", "Dim" } } },
}

---@param stop review-summary.Stop
---@param shown review-summary.Shown
---@return [string, string][]
local function hints(stop, shown)
  local decisions = { { "x", "resolve" }, { "o", "reopen" }, { "r", "reply" } }
  if stop.change then
    decisions = { { "x", "pass" }, { "a", "comment" } }
  elseif shown.detail.comment.is_removed then
    decisions = { { "x", "let it go" }, { "o", "write it back" } }
  end
  local moves = { { "]]", "skip" }, { "[[", "back" }, { "g?", "help" }, { "q", "close" } }
  return vim.list_extend(decisions, moves)
end

--- Why the reviewer is here, where the rest of the page does not say it.
---@param stop review-summary.Stop
---@param has_changed boolean
---@return string? sentence
---@return string? group
local function lead(stop, has_changed)
  if has_changed then
    return "! The files changed while you were looking. This is how it is now.", "Warning"
  elseif stop.outcome then
    return ("✓ You %s this."):format(stop.outcome), "Resolved"
  elseif stop.change then
    return "No answer accounts for this change.", "Dim"
  elseif stop.comment.status == "resolved" then
    return "This was resolved by an edit to its file, which the agent may have made.", "Warning"
  end
end

---@param walk review-summary.Walk
---@param shown review-summary.Shown of its current stop
---@param layout review-summary.CodeLayout
---@param has_changed boolean whether it takes the place of what the reviewer was looking at
---@return review-summary.EvidencePage
function M.page(walk, shown, layout, has_changed)
  local stop, rows = walk.stops[walk.index], {}
  ---@type review-summary.Place
  local place = stop.change or shown.detail.comment
  if stop.change and #shown.excerpts[1].passages == 0 then
    place = { path = place.path }
  end
  local title = ("%d of %d · %s"):format(walk.index, #walk.stops, detail_views.title(place))
  local keys = hints(stop, shown)

  local sentence, group = lead(stop, has_changed)
  if sentence then
    rows = canvas.paragraph(sentence, layout.width, group)
    table.insert(rows, {})
  end
  if shown.detail then
    vim.list_extend(rows, detail_views.rows(shown.detail, layout))
  else
    vim.list_extend(rows, excerpt_views.rows(shown.excerpts[1], layout))
  end
  local page = { title = title, hints = keys, width = layout.width, rows = rows }
  if stop.change then
    page.paging_hints = { { "x", "next page" }, unpack(keys, 2) }
  end
  return page
end

--- What stands in for a stop that cannot be shown, so that the loop can go on past it.
---@param stop review-summary.Stop
---@param problem? string
---@return review-summary.Shown
function M.unshown(stop, problem)
  local place = stop.change or stop.comment --[[@as review-summary.Place]]
  local excerpts = { { path = place.path, remarks = { problem }, passages = {} } }
  local detail = stop.comment and { comment = stop.comment, excerpts = {}, note = problem }
  return { detail = detail, excerpts = excerpts, digests = {} }
end

return M
