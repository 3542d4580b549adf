--- The summary's keys. `g?` is drawn from the same table.
---
--- What only a key needs is loaded lazily, so that the summary opens sooner.
local at_cursor = require("review-summary.comment.at_cursor")
local canvas = require("review-summary.ui.canvas")
local content = require("review-summary.summary.content")
local key_names = require("review-summary.read.key_names")
local keymaps = require("review-summary.ui.keymaps")
local notify = require("review-summary.ui.notify")
local query = require("review-summary.summary.query")
local sidecar = require("review-summary.sidecar")
local state = require("review-summary.summary.state")
local task = require("review-summary.task")
local views = require("review-summary.views.summary")

local M = {}

local action, bind, shared = keymaps.action, task.bind, key_names.with_letter

---@alias review-summary.OpenSummary fun(scope?: review-summary.Scope, docked?: boolean)

---@param field "scope"|"filter"|"sort"
---@param values string[]
---@param step integer
---@return fun()
local function cycle(field, values, step)
  return function()
    -- The sidecar chooses the first scope, so there is none to step from until it has answered.
    local summary = task.need(state.get())
    if summary.prefers_markers or not query.current.scope then
      summary = content.wait_until_drawn()
    end
    summary.is_proofreading = false
    local offset = vim.fn.index(values, query.current[field])
    local value = values[(offset + step) % #values + 1]
    if field == "scope" then
      query.set_scope(value)
      summary.focus = "near"
    else
      query.current[field] = value
    end
    content.refresh(value == "workspace")
  end
end

--- The summary, its view, and what is under the cursor.
---@return review-summary.Summary
---@return review-summary.CommentView
---@return review-summary.Target
local function summary_at_cursor()
  local summary = content.wait_until_drawn()
  return summary, task.need(summary.view), canvas.target(summary.window.buffer) or {}
end

---@param is_open? boolean the opposite of what they are, by default
local function fold_charts(is_open)
  local summary, view = summary_at_cursor()
  task.need(view.dashboard, "the charts are in the Review scope")
  if is_open == nil then
    is_open = not state.shows_charts(summary)
  end
  state.choose_charts(summary, is_open)
  summary.is_stale = summary.is_stale or summary.is_proofreading == true
  summary.is_proofreading = false
  -- A cursor that stayed on its row could push the charts out of the window.
  summary.focus = is_open and "near" or nil
  content.redraw()
end

---@param is_open? boolean the opposite of what it is, by default
local function fold(is_open)
  local summary, _, target = summary_at_cursor()
  if target.is_chart then
    fold_charts(is_open)
  elseif target.fold then
    summary.folds[target.fold] = vim.F.if_nil(is_open, not target.is_open)
    summary.focus = target.fold
    content.redraw()
  end
end

---@param is_open boolean
local function fold_all(is_open)
  local summary, _, target = summary_at_cursor()
  summary.folds = { ["*"] = is_open }
  -- Folding hides the cursor's row, so the cursor goes to the heading above it.
  summary.focus = not is_open and target.fold or nil
  content.redraw()
end

--- Leaves the summary for a place. A float would cover it, so it closes.
---@param place review-summary.Place
local function jump_to(place)
  local summary, view = summary_at_cursor()
  state.close_if_floating()
  local source = at_cursor.source_of(place, view.location, summary.source)
  query.led_to = source.name
  require("review-summary.jump").to(source, place, summary.window.origin)
end

--- Moves the cursor to the next or previous comment on show.
---@param step 1|-1
---@return review-summary.Found? found none if there is no further one
local function step_to_comment(step)
  local summary, view = summary_at_cursor()
  local rows, window = canvas.rows(summary.window.buffer), canvas.window(summary.window.buffer)
  local first = vim.api.nvim_win_get_cursor(window)[1] + step
  local last = step > 0 and #rows or 1
  for line = first, last, step do
    local comment = vim.tbl_get(rows, line, "target", "comment")
    -- A comment that is shown whole has several rows, and only the first has its key.
    if comment and rows[line].key then
      vim.api.nvim_win_set_cursor(window, { line, 0 })
      return at_cursor.found(comment, view.location, summary.source)
    end
  end
end

local function show_detail()
  require("review-summary.comment.detail").open(
    at_cursor.comment(),
    { step = step_to_comment, jump = jump_to }
  )
end

--- Narrows the list to a chart's bar, or shows everything again if it is narrowed to that bar.
---@param summary review-summary.Summary
---@param bar review-summary.Target
local function toggle_narrowing(summary, bar)
  local current = query.current
  if bar.category == current.category and bar.severity == current.severity then
    current.category, current.severity = nil, nil
    summary.focus = nil
  else
    current.category, current.severity = bar.category, bar.severity
    summary.focus = "narrowing"
  end
  content.refresh()
end

--- Does what <CR> or a click means on the row at the cursor.
---@param open review-summary.OpenSummary
local function activate(open)
  local summary, view, target = summary_at_cursor()
  local group = target.group
  if target.comment and (target.comment.path or target.comment.line) then
    jump_to(target.comment)
  elseif target.comment then
    show_detail()
  elseif target.fold and not (group and group.count == 0) then
    fold()
  elseif group then
    jump_to({ path = group.path or view.location.path, line = group.line })
  elseif target.scope then
    open(target.scope)
  elseif target.category or target.severity then
    toggle_narrowing(summary, target)
  elseif target.is_chart then
    fold_charts(true)
  end
end

local function resolve()
  local found = at_cursor.comment()
  step_to_comment(1)
  require("review-summary.comment.decide").resolve(found)
end

local function reopen()
  local function move_on()
    if state.get() then
      step_to_comment(1)
    end
  end
  require("review-summary.comment.decide").ask_and_reopen(
    at_cursor.comment(),
    nil,
    { move_on = move_on }
  )
end

--- The path of the row under the cursor.
---@return string
---@return review-summary.CommentView
---@return review-summary.Target
local function file_at_cursor()
  local _, view, target = summary_at_cursor()
  local path =
    task.need((target.comment or target.group or {}).path, "there is no file on this line")
  return path, view, target
end

local function toggle_reviewed()
  local path, view = file_at_cursor()
  local is_reviewed = vim.iter(view.groups):any(function(group)
    return group.path == path and group.file ~= nil and group.file.reviewed
  end)
  -- The file is given by its path, since the full name of a link would lead to its target.
  local workspace = { name = view.location.root }
  local params = { reviewed = not is_reviewed, paths = { path } }
  for _, note in ipairs(sidecar.write("reviewed", workspace, params)) do
    notify.info(note)
  end
end

local function diff_file()
  local _, _, target = file_at_cursor()
  jump_to(target.comment or target.group --[[@as review-summary.Place]])
  require("review-summary.diff").diff("base")
end

---@param open review-summary.OpenSummary
local function click(open)
  local summary, mouse = state.get(), vim.fn.getmousepos()
  if not summary or mouse.winid ~= summary.window.id or vim.fn.mode() ~= "n" then
    return
  end
  -- A click on the border or below the last row also reports the nearest line, so check that the
  -- line is really where the mouse is.
  local line_position = vim.fn.screenpos(mouse.winid, math.max(mouse.line, 1), 1)
  if line_position.row == mouse.screenrow then
    activate(open)
  end
end

---@param open review-summary.OpenSummary
local function toggle_docked(open)
  open(nil, not content.wait_until_drawn().window.docked)
end

---@param open review-summary.OpenSummary for the keys that open the summary in another way
---@return review-summary.Key[]
function M.list(open)
  local function show_help()
    keymaps.show_help(M.list(open))
  end
  return {
    { { "<CR>" }, "Jump, fold, or pick a bar", bind(activate, open) },
    { { "K" }, "Show the whole comment", show_detail },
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
    { { "C" }, "Fold or unfold the charts", fold_charts },
    { shared("resolve", "x"), "Resolve, and go on", resolve },
    { shared("reopen", "o"), "Say why, reopen, and go on", reopen },
    { shared("reply", "r"), "Reply", action("reply") },
    { { "e" }, "Edit", action("edit") },
    { { "A" }, "Apply the suggestion", action("apply") },
    { { "D" }, "Delete", action("delete") },
    { { "u" }, "Undo a deletion", action("restore") },
    { shared("comment", "c"), "Comment on the whole review", action("comment", "review") },
    { { "a" }, "Annotate the whole review", action("annotate", "review") },
    { shared("reviewed", "v"), "Mark or unmark the file", toggle_reviewed },
    { { "d" }, "Diff the file with the base", diff_file },
    { { "gr" }, "Read the change in a tab", action("read") },
    { shared("verify", "V"), "Verify the agent's answers", action("verify") },
    { shared("submit", "S"), "Submit the round", action("submit") },
    { { "Q" }, "Send the list to quickfix", action("quickfix") },
    { { "y" }, "Copy the review as JSON", action("export", "json") },
    { { "p" }, "Copy the review as a prompt", action("export", "prompt") },
    { { "R" }, "Read every file again", bind(content.refresh, true) },
    { { "P" }, "Dock or undock", bind(toggle_docked, open) },
    { { "q", "<Esc>", "F" }, "Close", state.close },
    { { "g?" }, "List these keys", show_help },
  }
end

---@param buffer integer
---@param open review-summary.OpenSummary
function M.map(buffer, open)
  keymaps.map(buffer, M.list(open))
  keymaps.map(buffer, {
    { { "<LeftRelease>" }, "Jump to the comment under the mouse", bind(click, open) },
  })
  keymaps.ignore_editing(buffer)
end

return M
