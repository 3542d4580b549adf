--- How one comment looks, wherever it is drawn.
local canvas = require("review-summary.ui.canvas")
local suggestion = require("review-summary.views.suggestion")
local text = require("review-summary.ui.text")

local M = {}

--- Under its code, a comment gets this many lines and replies. `K` has the rest.
local MAX_LINES, MAX_REPLIES = 8, 3
M.MAX_LINES_OF_WHOLE = 1000

local KIND_SYMBOLS = { marker = "◆", annotation = "▌" }
local STATUS_SYMBOLS = { resolved = "✓", addressed = "→" }
local STATUS_GROUPS = { resolved = "Resolved", addressed = "Addressed" }

--- The symbol for a comment that is not simply open.
---@param comment review-summary.Comment
---@return string?
function M.symbol(comment)
  if comment.flag then
    return "!"
  end
  return STATUS_SYMBOLS[comment.status]
end

---@param comment review-summary.Comment
---@return string
function M.sign(comment)
  return M.symbol(comment) or KIND_SYMBOLS[comment.kind]
end

--- The highlight of a comment's sign.
---@param comment review-summary.Comment
---@return string
function M.group(comment)
  if comment.flag then
    return "Warning"
  end
  return STATUS_GROUPS[comment.status] or comment.severity or "Minor"
end

--- `L12`, `L12-14`, or nothing for a comment about more than lines.
---@param place review-summary.Place
---@return string
function M.lines(place)
  if not place.line then
    return ""
  end
  if place.end_line and place.end_line > place.line then
    return ("L%d-%d"):format(place.line, place.end_line)
  end
  return "L" .. place.line
end

---@param comment review-summary.Comment
---@return review-summary.Chunk?
function M.state(comment)
  if not comment.state then
    return nil
  end
  return { "(" .. comment.state .. ") ", comment.flag and "Warning" or "Dim" }
end

--- Author, category, severity and state, each followed by a gap.
---@param comment review-summary.Comment
---@return review-summary.Row
function M.facts(comment)
  local row = {}
  if comment.author then
    table.insert(row, { "@" .. text.cut(comment.author, 30) .. "  ", "Author" })
  end
  if comment.category then
    table.insert(row, { comment.category .. "  ", "Category" })
  end
  if comment.severity then
    table.insert(row, { comment.severity .. "  ", comment.severity })
  end
  if comment.state then
    table.insert(row, M.state(comment))
  end
  return row
end

--- For the end of a line of code.
---@param comment review-summary.Comment
---@param width integer
---@return review-summary.Row
function M.inline(comment, width)
  local body = comment.status == "resolved" and "Dim" or "Annotation"
  local said = text.cut(comment.short_text or comment.text, width)
  local row = { { " " .. M.sign(comment) .. " ", M.group(comment) }, { said, body } }
  local last_reply = comment.replies[#comment.replies]
  if last_reply and comment.status ~= "resolved" then
    table.insert(row, { "  ↳ " .. text.cut(last_reply.text, width), "Dim" })
  end
  return row
end

--- Its text, with each suggestion as a small diff.
---@param comment review-summary.Comment
---@param width integer
---@param limit integer the most lines of each stretch of prose, and of each diff
---@param group? string of the prose
---@return review-summary.Row[]
function M.body(comment, width, limit, group)
  local rows = {}
  for _, part in ipairs(comment.parts or { { prose = comment.text } }) do
    if part.suggestion then
      vim.list_extend(rows, suggestion.rows(part.suggestion, width, limit))
    else
      for _, line in ipairs(text.wrap(part.prose, width, limit)) do
        table.insert(rows, { { line, group } })
      end
    end
  end
  return rows
end

--- For the lines under its code.
---@param comment review-summary.Comment
---@param width integer
---@param is_whole? boolean whether it has every line and reply
---@return review-summary.Row[]
function M.block(comment, width, is_whole)
  local max_lines = is_whole and M.MAX_LINES_OF_WHOLE or MAX_LINES
  width = math.min(width, 100)
  local edge = M.group(comment)
  local heading = vim.list_extend({ { "  ▌ ", edge } }, M.facts(comment))
  if not comment.line then
    table.insert(heading, { comment.path and "(whole file)" or "(whole review)", "Dim" })
  end
  local rows = { canvas.clip(heading, width) }
  for _, row in ipairs(M.body(comment, width - 4, max_lines, "Annotation")) do
    table.insert(rows, { { "  ▌ ", edge }, unpack(row) })
  end
  local hidden = is_whole and 0 or #comment.replies - MAX_REPLIES
  if hidden > 0 then
    table.insert(rows, { { "  ▌ ", edge }, { ("↳ … %d earlier"):format(hidden), "Dim" } })
  end
  for _, reply in ipairs(vim.list_slice(comment.replies, math.max(1, hidden + 1))) do
    local said = (reply.author and "@" .. reply.author .. ": " or "") .. reply.text
    for index, line in ipairs(text.wrap(said, width - 6, max_lines)) do
      local lead = { index == 1 and "↳ " or "  ", "Dim" }
      -- Where a thread is shown whole, it is there to be read.
      table.insert(rows, { { "  ▌ ", edge }, lead, { line, not is_whole and "Dim" or nil } })
    end
  end
  return rows
end

return M
