--- One comment in the summary's list. Its text gets whatever room its author and its place leave.
local canvas = require("review-summary.ui.canvas")
local comments = require("review-summary.views.comment")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

--- The author's column shrinks until the text has `MIN_TEXT` cells. The tags are left out until it
--- has `MIN_TEXT_WITH_TAGS`.
local MIN_TEXT, MIN_TEXT_WITH_TAGS = 22, 36
local MAX_AUTHOR, SHORT_AUTHOR = 18, 9
--- The cells before the first column, and after the last.
local MARGINS = 6
--- Prose that is any wider is hard to read.
local PROSE_WIDTH = 100

---@class review-summary.Columns
---@field author integer its cells
---@field place integer
---@field has_paths boolean whether a place names its file
---@field width integer of the whole row

---@param comment review-summary.Comment
---@param has_paths boolean
---@return string
local function place(comment, has_paths)
  local lines = comments.lines(comment.kind == "marker" and { line = comment.line } or comment)
  if has_paths then
    return (comment.path or "(review)") .. (lines == "" and "" or " " .. lines)
  end
  if lines == "" and comment.path then
    return "file"
  end
  return lines
end

--- The widths of the columns. With many comments, this yields to the editor.
---@param all review-summary.Comment[]
---@param has_paths boolean
---@param width integer
---@return review-summary.Columns
function M.columns(all, has_paths, width)
  local columns = { author = 0, place = 0, has_paths = has_paths, width = width }
  for _, comment in ipairs(all) do
    if comment.author then
      local with_at_sign = text.width(text.cut(comment.author, MAX_AUTHOR)) + 1
      columns.author = math.max(columns.author, with_at_sign)
    end
    columns.place = math.max(columns.place, text.width(text.clean(place(comment, has_paths))))
    task.yield_if_slow()
  end
  columns.place = math.min(columns.place, math.max(12, math.floor(width / 3)))
  for _, limit in ipairs({ SHORT_AUTHOR, 0 }) do
    local for_text = width - MARGINS - (columns.author + 2) - (columns.place + 2)
    if for_text < math.min(MIN_TEXT, width / 3) then
      columns.author = math.min(columns.author, limit)
    end
  end
  return columns
end

--- The comment's category and severity. One that does not fit `room` is left out whole.
---@param comment review-summary.Comment
---@param room number
---@return review-summary.Row
local function tags(comment, room)
  local is_resolved, row = comment.status == "resolved", {}
  local function prepend(name, group)
    if name and canvas.width(row) + #name + 2 <= room then
      table.insert(row, 1, { "  " .. name, is_resolved and "Dim" or group })
    end
  end
  prepend(comment.severity, comment.severity)
  -- The severity matters more, so a shorter category does not take its place.
  if #row > 0 or not comment.severity then
    prepend(comment.category, "Category")
  end
  return row
end

--- The width at which no comment is cut, roughly: a byte counts as a cell. In a task, it pauses
--- when there are many.
---@param all review-summary.Comment[]
---@param has_paths boolean
---@return integer
function M.wanted_width(all, has_paths)
  local longest = 0
  for _, comment in ipairs(all) do
    local length = #(comment.short_text or comment.text) + (#comment.replies > 0 and #" ↳99" or 0)
    for _, word in pairs({ comment.state, comment.category, comment.severity }) do
      length = length + #word + 3
    end
    longest = math.max(longest, length)
    task.yield_if_slow()
  end
  local columns = M.columns(all, has_paths, vim.o.columns)
  return MARGINS + columns.author + 2 + columns.place + 2 + longest
end

--- The start of a row: the symbol, the author, the place and the state.
---@param comment review-summary.Comment
---@param columns review-summary.Columns
---@return review-summary.Row
local function head(comment, columns)
  local indent = columns.width >= 40 and "   " or ""
  local row = { { indent .. (comments.symbol(comment) or " ") .. " ", comments.group(comment) } }
  local function cell(content, cells, group)
    if cells > 0 then
      local shade = comment.status == "resolved" and "Dim" or group
      table.insert(row, { text.pad(content, cells) .. "  ", shade })
    end
  end
  cell(comment.author and "@" .. comment.author or "", columns.author, "Author")
  cell(text.cut_left(place(comment, columns.has_paths), columns.place), columns.place, "Line")

  -- The symbol already says "resolved". Other states are spelled out if there is room.
  local state = comment.state ~= "resolved" and comments.state(comment)
  local left = columns.width - 1 - canvas.width(row)
  if state and left - #state[1] < MIN_TEXT then
    -- The rest of the state says more than "addressed" does, so that word is dropped first.
    state[1] = state[1]:gsub("addressed, ", "")
  end
  if state and left - #state[1] >= MIN_TEXT then
    table.insert(row, state)
  end
  row.key = comment.id
  return row
end

--- A comment on one row, with its tags at the right edge.
---@param comment review-summary.Comment
---@param columns review-summary.Columns
---@return review-summary.Row
function M.one_row(comment, columns)
  local row = head(comment, columns)
  local left = columns.width - 1 - canvas.width(row)
  local replies = #comment.replies > 0 and left > 12 and " ↳" .. #comment.replies or ""
  left = left - text.width(replies)
  local said = text.cut(comment.short_text or comment.text, left)
  local tagged = tags(comment, left - math.min(text.width(said), MIN_TEXT_WITH_TAGS))
  left = left - canvas.width(tagged)
  said = text.cut(said, left)
  table.insert(row, { said, comment.status == "resolved" and "Dim" or nil })
  table.insert(row, { replies, "Dim" })
  if #tagged > 0 then
    table.insert(row, { (" "):rep(left - text.width(said)) })
  end
  return vim.list_extend(row, tagged)
end

--- A comment with all of its text and its replies. Only the first row has the comment's key.
---@param comment review-summary.Comment
---@param columns review-summary.Columns
---@return review-summary.Row[]
function M.whole(comment, columns)
  local first = head(comment, columns)
  local indent = (" "):rep(text.width(first[1][1]) + 2)
  local width = math.min(columns.width - 1 - #indent, PROSE_WIDTH)
  local one_row = M.one_row(comment, columns)
  local is_plain = not comment.parts and #comment.replies == 0
  if is_plain and canvas.line(one_row):find(comment.text, 1, true) then
    return { one_row }
  end

  local left = columns.width - 1 - canvas.width(first)
  local tagged = tags(comment, left)
  table.insert(first, { (" "):rep(left - canvas.width(tagged)) })
  local rows = { vim.list_extend(first, tagged) }
  for _, row in ipairs(comments.body(comment, width, comments.MAX_LINES_OF_WHOLE)) do
    table.insert(rows, { { indent }, unpack(row) })
  end
  for _, reply in ipairs(comment.replies) do
    local said = ("↳ @%s: %s"):format(reply.author or "?", reply.text)
    vim.list_extend(rows, canvas.paragraph(said, width + #indent, "Dim", indent))
  end
  return rows
end

return M
