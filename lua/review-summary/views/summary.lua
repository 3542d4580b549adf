--- The whole summary: its title, rows and footer.
local canvas = require("review-summary.ui.canvas")
local key_hint = require("review-summary.views.key_hint")
local key_names = require("review-summary.read.key_names")
local list = require("review-summary.views.list")
local text = require("review-summary.ui.text")

local M = {}

M.SCOPES = { "file", "review", "workspace" }
M.FILTERS = { "all", "unresolved", "mine" }
M.SORTS = { "position", "author", "line" }

---@param view? review-summary.CommentView
---@param source review-summary.Source
---@return string
function M.title(view, source)
  local name = source.name and vim.fs.basename(source.name) or "[No Name]"
  if view and view.scope ~= "file" then
    name = view.dashboard and view.dashboard.name or vim.fs.basename(view.location.root)
  end
  return "Review Summary — " .. name
end

---@param scope review-summary.Scope
---@param width integer
---@return review-summary.Row
local function tabs(scope, width)
  local row = {}
  for _, name in ipairs(M.SCOPES) do
    local label = name:gsub("^%l", string.upper)
    if width > 28 or name == scope then
      local tab = { "  " .. label .. " ", "Dim" }
      if name == scope then
        tab = { " [" .. label .. "]", "Selected" }
      end
      tab.target = { scope = name }
      table.insert(row, tab)
    end
  end
  return row
end

--- Adds `3 comments` at the right edge of the tabs, if there is room.
---@param row review-summary.Row
---@param view review-summary.CommentView
---@param options review-summary.ListOptions
---@return review-summary.Row
local function with_total(row, view, options)
  local total = text.counted(view.total, "comment")
  if options.is_proofreading then
    local public = vim.tbl_filter(function(comment)
      return not (comment.private or comment.is_removed)
    end, view.comments)
    total = text.counted(#public, "comment") .. " to send"
  elseif #view.comments < view.total then
    total = ("%d of %s"):format(#view.comments, total)
  end
  local room = options.width - 1 - canvas.width(row)
  if #total < room then
    table.insert(row, { text.align_right(total, room), "Dim" })
  end
  return row
end

---@param view review-summary.CommentView
---@param options review-summary.ListOptions
---@return string?
local function why_empty(view, options)
  local query = options.query
  if #view.comments > 0 or (view.scope == "review" and view.total == 0) then
    return nil
  elseif options.is_proofreading then
    return "Every comment is resolved"
  elseif view.total == 0 then
    return "No review comments in this " .. view.scope
  end
  local narrowing = query.category or query.severity
  return ("No comment matches %s (%d hidden)"):format(
    narrowing or ("the filter " .. query.filter),
    view.total
  )
end

--- In a task, it pauses when there are many.
---@param view review-summary.CommentView
---@param options review-summary.ListOptions
---@return review-summary.Row[]
function M.rows(view, options)
  local width, query = options.width, options.query
  local rows = { with_total(tabs(view.scope, width), view, options), {} }
  for _, note in ipairs(view.notes) do
    vim.list_extend(rows, canvas.paragraph(note, width, "Warning"))
  end
  if #view.notes > 0 then
    table.insert(rows, {})
  end

  if view.dashboard then
    local how = ("Read the change with %s, "):format(key_hint("r", "read"))
      .. ("comment with %s, "):format(key_hint("c", "comment"))
      .. ("and score lines from 1 to 5 as with %s."):format(key_hint("3", "score-3"))
    local lines = view.dashboard.lines
    if view.dashboard.base and #view.groups + lines.added + lines.deleted == 0 then
      how = "No file has changed since the base. To review commits, run :ReviewSummary start REV."
    end
    -- Loaded lazily, since a file's summary has none.
    local dashboard = require("review-summary.views.dashboard")
    vim.list_extend(rows, dashboard.rows(view.dashboard, options, how))
  end
  local narrowing = query.category or query.severity
  if narrowing then
    local row =
      { { " Only ", "Dim" }, { narrowing, "Selected" }, { " · <CR> here shows all", "Dim" } }
    row.key, row.target = "narrowing", { category = query.category, severity = query.severity }
    table.insert(rows, canvas.clip(row, width - 1))
  end
  local empty = why_empty(view, options)
  if empty then
    return vim.list_extend(rows, canvas.paragraph(empty, width, "Dim"))
  end
  return vim.list_extend(rows, list.rows(view, options))
end

--- The rows while there is no view: a failure, or that one is on its way.
---@param scope review-summary.Scope
---@param width integer
---@param problem? string
---@return review-summary.Row[]
function M.placeholder(scope, width, problem)
  return vim.list_extend(
    { tabs(scope, width), {} },
    canvas.paragraph(problem or "Reading…", width, problem and "Warning" or "Dim")
  )
end

--- The footer's keys, in the order in which they are shown. One that the reading tab has too is
--- given as it is there.
local HINTS = {
  { "<CR>", "jump" },
  { "x", "resolve" },
  { "e", "edit" },
  { "gr", "read" },
  { "c", "comment" },
  { "S", "submit" },
  { "V", "verify" },
  { "y", "JSON" },
  { "p", "prompt" },
  { "q", "close" },
  { "g?", "help" },
}
local IN_READING_TAB = { x = "resolve", c = "comment", S = "submit", V = "verify" }

--- What the footer has room for first. `filters` names the filters that are not chosen.
local PRIORITIES = {
  comments = { "g?", "<CR>", "x", "q", "S", "filters", "V", "gr", "c", "e", "p", "y" },
  empty = { "g?", "gr", "c", "q", "S", "V", "filters", "p", "y" },
  proofreading = { "g?", "e", "S", "q", "<CR>", "x", "c", "p" },
}

---@param query review-summary.Query
---@param is_shown table<string, true>
---@param keys string[] one for each hint
---@return review-summary.Row
local function footer_with(query, is_shown, keys)
  local row = {}
  for _, name in ipairs(M.FILTERS) do
    if name == query.filter then
      table.insert(row, { " [" .. name .. "]", "Selected" })
    elseif is_shown.filters then
      table.insert(row, { " " .. name })
    end
  end
  local sort = is_shown.sort and "sort: " .. query.sort or query.sort
  table.insert(row, { (is_shown.filters and " · " or " ") .. sort })
  for index, hint in ipairs(HINTS) do
    if is_shown[hint[1]] then
      vim.list_extend(row, { { " · " }, { keys[index], "Key" }, { " " .. hint[2] } })
    end
  end
  return row
end

--- The filter and sort always show; the rest as there is room.
---@param view? review-summary.CommentView
---@param options review-summary.ListOptions
---@return review-summary.Row
function M.footer(view, options)
  local priorities = PRIORITIES.comments
  if options.is_proofreading then
    priorities = PRIORITIES.proofreading
  elseif view and #view.comments == 0 then
    priorities = PRIORITIES.empty
  end
  local is_shown, keys = {}, {}
  for index, hint in ipairs(HINTS) do
    keys[index] = key_names.with_letter(IN_READING_TAB[hint[1]] or "", hint[1])[1]
  end
  local row = footer_with(options.query, is_shown, keys)
  for _, part in ipairs({ "sort", unpack(priorities) }) do
    is_shown[part] = true
    local longer = footer_with(options.query, is_shown, keys)
    if canvas.width(longer) > options.width then
      break
    end
    row = longer
  end
  table.insert(row, { canvas.width(row) < options.width and " " or "" })
  return row
end

M.wanted_width = list.wanted_width

return M
