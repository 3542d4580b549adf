--- Comments under their headings, as rows.
local canvas = require("review-summary.ui.canvas")
local comments = require("review-summary.views.comment")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

--- The columns before a comment's text give way until it has this many cells.
local MIN_TEXT = 22
local MAX_AUTHOR = 18
--- The order in which they give way: a column, and the cells that it is cut to.
local SHRINK_STEPS = {
  { "category", 4 },
  { "severity", 4 },
  { "author", 9 },
  { "category", 0 },
  { "severity", 0 },
  { "author", 0 },
}

---@class review-summary.Target what a row of the summary stands for
---@field comment? review-summary.Comment
---@field group? review-summary.Group
---@field fold? string the key of the fold that it opens or lies in
---@field is_open? boolean
---@field is_chart? boolean
---@field scope? review-summary.Scope
---@field category? string
---@field severity? string

---@class review-summary.Columns
---@field author integer
---@field place integer
---@field category integer
---@field severity integer

---@class review-summary.ListOptions
---@field width integer
---@field query review-summary.Query
---@field folds table<string, boolean> what the user opened and closed; `*` stands for all
---@field shows_charts boolean

---@param comment review-summary.Comment
---@param with_path boolean
---@return string
local function place(comment, with_path)
  local lines = comments.lines(comment.kind == "marker" and { line = comment.line } or comment)
  if with_path then
    return (comment.path or "(review)") .. (lines == "" and "" or " " .. lines)
  end
  if lines == "" and comment.path then
    return "file"
  end
  return lines
end

---@param view review-summary.View
---@param with_path boolean
---@param width integer
---@return review-summary.Columns
local function columns(view, with_path, width)
  local widths = { author = 0, place = 0, category = 0, severity = 0 }
  for index, comment in ipairs(view.comments) do
    if comment.author then
      local with_at_sign = text.width(text.cut(comment.author, MAX_AUTHOR)) + 1
      widths.author = math.max(widths.author, with_at_sign)
    end
    widths.place = math.max(widths.place, text.width(text.clean(place(comment, with_path))))
    widths.category = math.max(widths.category, #(comment.category or ""))
    widths.severity = math.max(widths.severity, #(comment.severity or ""))
    if index % 200 == 0 then
      task.yield_if_slow()
    end
  end
  widths.place = math.min(widths.place, math.max(12, math.floor(width / 3)))
  for _, step in ipairs(SHRINK_STEPS) do
    local column, limit = step[1], step[2]
    local used = vim.iter(widths):fold(6, function(sum, _, cells)
      return sum + (cells > 0 and cells + 2 or 0)
    end)
    if width - used < math.min(MIN_TEXT, width / 3) then
      widths[column] = math.min(widths[column], limit)
    end
  end
  return widths
end

---@param comment review-summary.Comment
---@param widths review-summary.Columns
---@param with_path boolean
---@param width integer
---@return review-summary.Row
local function comment_row(comment, widths, with_path, width)
  local indent, dim = width >= 40 and "   " or "", comment.status == "resolved" and "Dim" or nil
  local row = {
    { indent .. (comments.symbol(comment) or " ") .. " ", comments.group(comment) },
    key = comment.id,
  }
  local left = width - #indent - 3
  local function cell(content, cells, group)
    if cells > 0 then
      table.insert(row, { text.pad(content, cells) .. "  ", dim or group })
      left = left - cells - 2
    end
  end
  cell(comment.author and "@" .. comment.author or "", widths.author, "Author")
  cell(text.cut_left(place(comment, with_path), widths.place), widths.place, "Line")
  cell((comment.category or ""):sub(1, widths.category), widths.category, "Category")
  cell((comment.severity or ""):sub(1, widths.severity), widths.severity, comment.severity)

  -- The symbol already says "resolved". Other states are spelled out if there is room.
  local state = comment.state ~= "resolved" and comments.state(comment)
  if state and left - #state[1] < 10 then
    -- The rest of the state says more than "addressed" does, so that word is dropped first.
    state[1] = state[1]:gsub("addressed, ", "")
  end
  if state and left - #state[1] >= 10 then
    table.insert(row, state)
    left = left - #state[1]
  end
  -- The section is the row's group already, but a plan's phases are often one level deeper.
  if comment.heading and comment.heading ~= comment.section and left >= MIN_TEXT then
    local heading = text.cut(comment.heading, math.floor(left / 3)) .. " › "
    table.insert(row, { heading, "Dim" })
    left = left - text.width(heading)
  end
  local replies = #comment.replies > 0 and left > 12 and " ↳" .. #comment.replies or ""
  table.insert(row, { text.cut(comment.brief or comment.text, left - text.width(replies)), dim })
  table.insert(row, { replies, "Dim" })
  return row
end

--- The table's columns after the file's name, as many as leave room for it.
---@param width integer
---@return string[] titles
local function table_titles(width)
  if width >= 88 then
    return { "Comments", "Scores", "Average", "Reviewed" }
  elseif width >= 48 then
    return { "Com", "Sco", "Ave", "Rev" }
  elseif width >= 28 then
    return { "Com", "Rev" }
  end
  return { "Com" }
end

---@class review-summary.Table
---@field titles string[]
---@field added integer the cells of that count, or 0 if there is no room for the line counts
---@field deleted integer

---@param view review-summary.View
---@param width integer
---@return review-summary.Table
local function table_of(view, width)
  local layout = { titles = table_titles(width), added = 0, deleted = 0 }
  for _, group in ipairs(width >= 44 and view.groups or {}) do
    local lines = group.file and group.file.lines
    if lines then
      layout.added = math.max(layout.added, #(" +" .. lines.added))
      layout.deleted = math.max(layout.deleted, #(" -" .. lines.deleted))
    end
  end
  return layout
end

---@param group review-summary.Group
---@param layout review-summary.Table
---@return review-summary.Row
local function line_cells(group, layout)
  local lines = layout.added > 0 and group.file and group.file.lines or { added = 0, deleted = 0 }
  return {
    { text.align_right(lines.added > 0 and "+" .. lines.added or "", layout.added), "Added" },
    {
      text.align_right(lines.deleted > 0 and "−" .. lines.deleted or "", layout.deleted),
      "Removed",
    },
  }
end

---@param group review-summary.Group
---@param layout review-summary.Table
---@return review-summary.Row
local function table_cells(group, layout)
  local figures = group.figures or { annotations = group.count, scores = 0 }
  local average = figures.average_score
  -- Keyed by a title's first three letters, so that long and short titles find the same cell.
  local cells = {
    Com = figures.annotations > 0 and { figures.annotations },
    Sco = figures.scores > 0 and { figures.scores },
    Ave = figures.scores > 0 and { ("%.1f"):format(average), "Score" .. math.floor(average + 0.5) },
    Rev = group.file and group.file.reviewed and { "✓", "Resolved" },
  }
  local row = line_cells(group, layout)
  for _, title in ipairs(layout.titles) do
    local cell = cells[title:sub(1, 3)] or { group.path and "·" or "", "Dim" }
    table.insert(row, { text.align_right(cell[1], #title + 2), cell[2] })
  end
  return row
end

---@param group review-summary.Group
---@param is_open boolean
---@param layout? review-summary.Table of the table that it is a row of
---@param width integer
---@return review-summary.Row
local function group_row(group, is_open, layout, width)
  local figures = layout and table_cells(group, layout) or { { " " .. group.count, "Dim" } }
  local change = ""
  if group.file and group.file.change ~= "modified" and width >= 64 then
    change = " " .. group.file.change
  end
  local room = width - canvas.width(figures) - 4
  local cut = group.path and text.cut_left or text.cut
  local title = cut(group.title, room - #change)
  local fold = is_open and " ▾ " or " ▸ "
  if layout and group.count == 0 then
    fold = "   "
  end
  local highlight
  if group.count > 0 or group.figures then
    highlight = "Heading"
  elseif not layout then
    highlight = "Dim"
  end
  local row = {
    { fold, "Dim" },
    { title, highlight },
    { change .. (" "):rep(room - text.width(title) - #change), "Dim" },
  }
  return vim.list_extend(row, figures)
end

--- In a task, it pauses when there are many.
---@param view review-summary.View
---@param options review-summary.ListOptions
---@return review-summary.Row[]
function M.rows(view, options)
  local width, query, rows = options.width, options.query, {}
  local with_path = view.scope ~= "file" and query.sort ~= "position"
  local is_narrowed = (query.category or query.severity) ~= nil
  local layout = view.scope == "review" and query.sort == "position" and table_of(view, width)
    or nil
  if layout and #view.groups > 0 then
    local heads = (layout.added > 0 and "Lines  " or "  ") .. table.concat(layout.titles, "  ")
    rows[1] = { { text.pad("   File", width - #heads - 1) .. heads, "Dim" } }
  end

  local widths, first, seen = columns(view, with_path, width), 1, {}
  for _, group in ipairs(view.groups) do
    local fold, is_open = nil, true
    if group.title and (group.count > 0 or not is_narrowed) then
      -- Two sections can have one title.
      seen[group.title] = (seen[group.title] or 0) + 1
      fold = ("%s %s %d"):format(view.scope, group.title, seen[group.title])
      -- In the table a file starts folded, so that the overview fits.
      local by_default = not layout or is_narrowed or group.needs_attention
      is_open = group.count > 0
        and vim.F.if_nil(options.folds[fold], options.folds["*"], by_default)
      local row = group_row(group, is_open, layout, width)
      row.key, row.target = fold, { group = group, fold = fold, is_open = is_open }
      table.insert(rows, row)
    end
    if is_open then
      for index = first, first + group.count - 1 do
        local row = comment_row(view.comments[index], widths, with_path, width)
        row.target = { comment = view.comments[index], fold = fold, is_open = true }
        table.insert(rows, row)
        task.yield_if_slow()
      end
    end
    first = first + group.count
    task.yield_if_slow()
  end
  return rows
end

return M
