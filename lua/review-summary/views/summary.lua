--- The whole summary: its title, rows and footer.
local canvas = require("review-summary.ui.canvas")
local dashboard = require("review-summary.views.dashboard")
local key_hint = require("review-summary.views.key_hint")
local list = require("review-summary.views.list")

local M = {}

M.SCOPES = { "file", "review", "workspace" }
M.FILTERS = { "all", "unresolved", "mine" }
M.SORTS = { "position", "author", "line" }

---@param view? review-summary.View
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

---@param view review-summary.View
---@param query review-summary.Query
---@return string?
local function why_empty(view, query)
  if #view.comments > 0 or (view.scope == "review" and view.total == 0) then
    return nil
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
---@param view review-summary.View
---@param options review-summary.ListOptions
---@return review-summary.Row[]
function M.rows(view, options)
  local width, query = options.width, options.query
  local rows = { tabs(view.scope, width), {} }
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
    vim.list_extend(rows, dashboard.rows(view.dashboard, options, how))
  end
  local narrowing = query.category or query.severity
  if narrowing then
    local row =
      { { " Only ", "Dim" }, { narrowing, "Selected" }, { " · <CR> here shows all", "Dim" } }
    row.key, row.target = "narrowing", { category = query.category, severity = query.severity }
    table.insert(rows, canvas.clip(row, width - 1))
  end
  local empty = why_empty(view, query)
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

--- ` · y JSON · p prompt`
---@param ... [string, string] a key and what it does
---@return review-summary.Row
local function hints(...)
  local row = {}
  for _, hint in ipairs({ ... }) do
    vim.list_extend(row, { { " · " }, { hint[1], "Key" }, { " " .. hint[2] } })
  end
  return row
end

--- The filter and sort always show; the rest as there is room.
---@param query review-summary.Query
---@param width integer
---@param is_empty boolean whether no comments are listed
---@return review-summary.Row
function M.footer(query, width, is_empty)
  local filters = {}
  for _, name in ipairs(M.FILTERS) do
    table.insert(
      filters,
      name == query.filter and { " [" .. name .. "]", "Selected" } or { " " .. name }
    )
  end
  local short = { { " [" .. query.filter .. "]", "Selected" } }
  local sort, help = { { " · sort: " .. query.sort } }, hints({ "g?", "help" })
  local round = hints({ "gr", "read" }, { "c", "comment" }, { "S", "submit" }, { "V", "verify" })
  local exports, close = hints({ "y", "JSON" }, { "p", "prompt" }), hints({ "<Esc>", "close" })

  -- The layouts, best first. The first that fits is used, or else the last.
  local layouts = { { filters, sort, round, help } }
  if query.scope == "review" then
    table.insert(layouts, 1, { short, sort, round, exports, close, help })
    table.insert(layouts, 2, { short, sort, round, exports, help })
  end
  -- In a review, or before the first comment, the keys of a round matter more than the filters.
  if query.scope == "review" or is_empty then
    vim.list_extend(layouts, { { short, sort, round, help }, { short, sort, round } })
  end
  vim.list_extend(layouts, {
    { filters, sort, help },
    { short, sort, help },
    { short, sort },
    { short, { { " " .. query.sort } } },
  })
  local row
  for _, parts in ipairs(layouts) do
    row = vim.iter(parts):fold({}, vim.list_extend)
    table.insert(row, { " " })
    if canvas.width(row) <= width then
      break
    end
  end
  return row
end

return M
