--- Comments under their headings, as rows.
local canvas = require("review-summary.ui.canvas")
local comments = require("review-summary.views.comment")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

--- The columns before a comment's text give way until it has this many cells.
local MIN_TEXT = 22
local MAX_AUTHOR = 18

---@class review-summary.Target what a row of the summary stands for
---@field comment? review-summary.Comment
---@field group? review-summary.Group
---@field fold? string the key of the fold that it opens or lies in
---@field is_open? boolean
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

---@param comment review-summary.Comment
---@param with_path boolean
---@return string
local function place(comment, with_path)
  local lines = comments.lines(comment.kind == "marker" and { line = comment.line } or comment)
  if with_path then
    return (comment.path or "(review)") .. (lines == "" and "" or " " .. lines)
  end
  return lines ~= "" and lines or comment.path and "file" or ""
end

---@param view review-summary.View
---@param with_path boolean
---@param width integer
---@return review-summary.Columns
local function columns(view, with_path, width)
  local widths = { author = 0, place = 0, category = 0, severity = 0 }
  for index, comment in ipairs(view.comments) do
    widths.author = math.max(
      widths.author,
      comment.author and text.width(text.cut(comment.author, MAX_AUTHOR)) + 1 or 0
    )
    widths.place = math.max(widths.place, text.width(text.clean(place(comment, with_path))))
    widths.category = math.max(widths.category, #(comment.category or ""))
    widths.severity = math.max(widths.severity, #(comment.severity or ""))
    if index % 200 == 0 then
      task.yield_if_slow()
    end
  end
  widths.place = math.min(widths.place, math.max(12, math.floor(width / 3)))
  for _, step in ipairs({
    { "category", 4 },
    { "severity", 4 },
    { "author", 9 },
    { "category", 0 },
    { "severity", 0 },
    { "author", 0 },
  }) do
    local used = vim.iter(widths):fold(6, function(sum, _, cells)
      return sum + (cells > 0 and cells + 2 or 0)
    end)
    if width - used < math.min(MIN_TEXT, width / 3) then
      widths[step[1]] = math.min(widths[step[1]], step[2])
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

  -- The symbol says `resolved`, and in a narrow window it has to say the rest too.
  local state = comment.state ~= "resolved" and comments.state(comment)
  if state and left - #state[1] >= 10 then
    table.insert(row, state)
    left = left - #state[1]
  end
  local replies = #comment.replies > 0 and left > 12 and " ↳" .. #comment.replies or ""
  table.insert(row, { text.cut(comment.text, left - text.width(replies)), dim })
  table.insert(row, { replies, "Dim" })
  return row
end

--- The table's columns after the file's name, as many as leave room for it.
---@param width integer
---@return string[] titles
local function table_titles(width)
  if width >= 64 then
    return { "Comments", "Scores", "Average", "Reviewed" }
  end
  return width >= 48 and { "Com", "Sco", "Ave", "Rev" }
    or width >= 28 and { "Com", "Rev" }
    or { "Com" }
end

---@param group review-summary.Group
---@param titles string[]
---@return review-summary.Row
local function table_cells(group, titles)
  local figures = group.figures or { annotations = group.count, scores = 0 }
  local average = figures.average_score
  -- By the start of a title, which is the whole of a short one.
  local cells = {
    Com = figures.annotations > 0 and { figures.annotations },
    Sco = figures.scores > 0 and { figures.scores },
    Ave = figures.scores > 0 and { ("%.1f"):format(average), "Score" .. math.floor(average + 0.5) },
    Rev = group.file and group.file.reviewed and { "✓", "Resolved" },
  }
  local row = {}
  for index, title in ipairs(titles) do
    local cell = cells[title:sub(1, 3)] or { group.path and "·" or "", "Dim" }
    row[index] = { text.right(cell[1], #title + 2), cell[2] }
  end
  return row
end

---@param group review-summary.Group
---@param is_open boolean
---@param titles? string[] of the table that it is a row of
---@param width integer
---@return review-summary.Row
local function group_row(group, is_open, titles, width)
  local figures = titles and table_cells(group, titles) or { { " " .. group.count, "Dim" } }
  local change = group.file
      and group.file.change ~= "modified"
      and width >= 64
      and " " .. group.file.change
    or ""
  local room = width - canvas.width(figures) - 4
  local title = (group.path and text.cut_left or text.cut)(group.title, room - #change)
  local fold = titles and group.count == 0 and "   " or is_open and " ▾ " or " ▸ "
  local is_quiet = group.count == 0 and not group.figures
  local row = {
    { fold, "Dim" },
    { title, not is_quiet and "Heading" or not titles and "Dim" or nil },
    { change .. (" "):rep(room - text.width(title) - #change), "Dim" },
  }
  return vim.list_extend(row, figures)
end

--- In the table a file starts closed, so that the overview fits, unless the agent's answer awaits a decision.
---@param view review-summary.View
---@param first integer
---@param group review-summary.Group
---@return boolean
local function needs_attention(view, first, group)
  for index = first, first + group.count - 1 do
    local comment = view.comments[index]
    if
      not group.path
      or comment.flag
      or comment.status == "addressed"
      or comment.status == "open" and comment.replies[1]
    then
      return true
    end
  end
  return false
end

--- In a task, it pauses when there are many.
---@param view review-summary.View
---@param options review-summary.ListOptions
---@return review-summary.Row[]
function M.rows(view, options)
  local width, query, rows = options.width, options.query, {}
  local with_path = view.scope ~= "file" and query.sort ~= "position"
  local is_narrowed = (query.category or query.severity) ~= nil
  local titles = view.scope == "review" and query.sort == "position" and table_titles(width) or nil
  if titles and #view.groups > 0 then
    local heads = "  " .. table.concat(titles, "  ")
    rows[1] = { { text.pad("   File", width - #heads - 1) .. heads, "Dim" } }
  end

  local widths, first, seen = columns(view, with_path, width), 1, {}
  for _, group in ipairs(view.groups) do
    local fold, is_open = nil, true
    if group.title and (group.count > 0 or not is_narrowed) then
      -- Two sections can have one title.
      seen[group.title] = (seen[group.title] or 0) + 1
      fold = ("%s %s %d"):format(view.scope, group.title, seen[group.title])
      local by_default = not titles or is_narrowed or needs_attention(view, first, group)
      is_open = group.count > 0
        and vim.F.if_nil(options.folds[fold], options.folds["*"], by_default)
      local row = group_row(group, is_open, titles, width)
      row.key, row.target = fold, { group = group, fold = fold, is_open = is_open }
      table.insert(rows, row)
    end
    for index = first, is_open and first + group.count - 1 or 0 do
      local row = comment_row(view.comments[index], widths, with_path, width)
      row.target = { comment = view.comments[index], fold = fold, is_open = true }
      table.insert(rows, row)
      task.yield_if_slow()
    end
    first = first + group.count
    task.yield_if_slow()
  end
  return rows
end

return M
