--- The summary's keys. `g?` is drawn from the same table.
local canvas = require("review-summary.ui.canvas")
local cursor = require("review-summary.cursor")
local plugin = require("review-summary")
local popup = require("review-summary.ui.popup")
local query = require("review-summary.query")
local sources = require("review-summary.source")
local summaries = require("review-summary.summary")
local task = require("review-summary.task")
local views = require("review-summary.views.summary")

local M = {}

local bind = task.bind

---@param field "scope"|"filter"|"sort"
---@param values string[]
---@param step integer
---@return fun()
local function cycle(field, values, step)
  return function()
    local summary = query.current.scope and summaries.get() or summaries.settled()
    local value = values[(vim.fn.index(values, query.current[field]) + step) % #values + 1]
    if field == "scope" then
      query.set_scope(value)
      summary.focus = "near"
    else
      query.current[field] = value
    end
    summaries.refresh(value == "workspace")
  end
end

--- The summary, its view, and what is under the cursor.
---@return review-summary.Summary
---@return review-summary.View
---@return review-summary.Target
local function here()
  local summary = summaries.settled()
  return summary, task.need(summary.view), canvas.target(summary.window.id) or {}
end

---@param is_open? boolean the opposite of what it is, by default
local function fold(is_open)
  local summary, _, target = here()
  if target.fold then
    summary.folds[target.fold], summary.focus =
      vim.F.if_nil(is_open, not target.is_open), target.fold
    summaries.redraw()
  end
end

---@param is_open boolean
local function fold_all(is_open)
  local summary, _, target = here()
  summary.folds, summary.focus = { ["*"] = is_open }, not is_open and target.fold or nil
  summaries.redraw()
end

--- Leaves the summary for a place. A float would cover it, so it closes.
---@param place review-summary.Place
local function go(place)
  local summary, view = here()
  summaries.make_way()
  require("review-summary.jump").to(
    cursor.source_of(place, view.location, summary.source),
    place,
    summary.window.origin
  )
end

local function activate()
  local summary, view, target = here()
  local group = target.group
  if target.comment and (target.comment.path or target.comment.line) then
    go(target.comment)
  elseif target.comment then
    M.show()
  elseif group and group.count > 0 then
    fold()
  elseif group then
    go({ path = group.path or view.location.path, line = group.line })
  elseif target.scope then
    summaries.open(target.scope)
  elseif target.category or target.severity then
    local is_same = target.category == query.current.category
      and target.severity == query.current.severity
    query.current.category = not is_same and target.category or nil
    query.current.severity = not is_same and target.severity or nil
    summary.focus = not is_same and "narrowing" or nil
    summaries.refresh()
  end
end

--- Moves the cursor to the next or previous comment on show.
---@param step 1|-1
---@return review-summary.Found? found none if there is no further one
local function step_to_comment(step)
  local summary, view = here()
  local rows, window = canvas.rows(summary.window.buffer), summary.window.id
  for line = vim.api.nvim_win_get_cursor(window)[1] + step, step > 0 and #rows or 1, step do
    local comment = rows[line].target and rows[line].target.comment
    if comment then
      vim.api.nvim_win_set_cursor(window, { line, 0 })
      return cursor.found(comment, view.location, summary.source)
    end
  end
end

function M.show()
  require("review-summary.detail").open(cursor.comment(), { step = step_to_comment, jump = go })
end

---@param verb "resolve"|"reopen"
---@return fun()
local function decide(verb)
  return function()
    local found = cursor.comment()
    step_to_comment(1)
    require("review-summary.act").apply(found, { verb = verb })
  end
end

--- The file of the row under the cursor.
---@return review-summary.Source
---@return review-summary.Target
local function file_here()
  local _, view, target = here()
  local path =
    task.need((target.comment or target.group or {}).path, "there is no file on this line")
  return sources.of_path(view.location.root, path), target
end

local function toggle_reviewed()
  local source, target = file_here()
  local is_reviewed = target.group and target.group.file and target.group.file.reviewed
  require("review-summary.sidecar").write("reviewed", source, { reviewed = not is_reviewed })
end

local function diff()
  local _, target = file_here()
  go(target.comment or target.group --[[@as review-summary.Place]])
  require("review-summary.diff").diff("base")
end

local function click()
  local summary, mouse = summaries.get(), vim.fn.getmousepos()
  -- A click on the border or below the last row also reports the nearest line.
  local on_row = summary
    and mouse.winid == summary.window.id
    and vim.fn.screenpos(mouse.winid, math.max(mouse.line, 1), 1).row
  if on_row == mouse.screenrow and vim.fn.mode() == "n" then
    activate()
  end
end

---@type review-summary.Key[]
M.keys = {
  { { "<CR>" }, "Jump to a comment; open a file's row; narrow to a bar", activate },
  { { "K" }, "Show the whole comment with its code", M.show },
  { { "<Tab>" }, "Next scope", cycle("scope", views.SCOPES, 1) },
  { { "<S-Tab>" }, "Previous scope", cycle("scope", views.SCOPES, -1) },
  { { "f" }, "Next filter", cycle("filter", views.FILTERS, 1) },
  { { "s" }, "Next sort", cycle("sort", views.SORTS, 1) },
  { { "]]" }, "Next comment", bind(step_to_comment, 1) },
  { { "[[" }, "Previous comment", bind(step_to_comment, -1) },
  { { "za" }, "Fold or unfold", fold },
  { { "zo" }, "Unfold", bind(fold, true) },
  { { "zc" }, "Fold", bind(fold, false) },
  { { "zR" }, "Unfold all", bind(fold_all, true) },
  { { "zM" }, "Fold all", bind(fold_all, false) },
  { { "x" }, "Resolve, and go to the next comment", decide("resolve") },
  { { "o" }, "Reopen, and go to the next comment", decide("reopen") },
  { { "r" }, "Reply", plugin.reply },
  { { "e" }, "Edit", plugin.edit },
  { { "D" }, "Delete", plugin.delete },
  { { "u" }, "Undo a deletion", plugin.restore },
  { { "a" }, "Annotate the whole review", bind(plugin.annotate, "review") },
  { { "v" }, "Mark or unmark the file as reviewed", toggle_reviewed },
  { { "d" }, "Diff the file against the base", diff },
  { { "S" }, "Submit the round", plugin.submit },
  { { "Q" }, "Send the list to quickfix", plugin.quickfix },
  { { "y" }, "Copy the review as JSON", bind(plugin.export, "json") },
  { { "p" }, "Copy the review as a prompt", bind(plugin.export, "prompt") },
  { { "R" }, "Read every file again", bind(summaries.refresh, true) },
  {
    { "P" },
    "Dock or undock",
    function()
      summaries.open(nil, not summaries.settled().window.docked)
    end,
  },
  { { "q", "<Esc>", "F" }, "Close", summaries.close },
  {
    { "g?" },
    "List these keys",
    function()
      popup.help(M.keys)
    end,
  },
}

---@param buffer integer
function M.map(buffer)
  popup.map(buffer, M.keys)
  popup.map(buffer, { { { "<LeftRelease>" }, "Jump to the comment under the mouse", click } })
end

return M
