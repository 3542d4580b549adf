--- How one comment looks, wherever it is drawn.
local canvas = require("review-summary.ui.canvas")
local text = require("review-summary.ui.text")

local M = {}

--- Under its code, a comment gets this many lines and replies. `K` has the rest.
local MAX_LINES, MAX_REPLIES = 8, 3

--- The symbol for a comment that is not simply open.
---@param comment review-summary.Comment
---@return string?
function M.symbol(comment)
  return comment.flag and "!"
    or comment.status == "resolved" and "✓"
    or comment.status == "addressed" and "→"
    or nil
end

---@param comment review-summary.Comment
---@return string
function M.sign(comment)
  return M.symbol(comment) or comment.kind == "marker" and "◆" or "▌"
end

--- The highlight of a comment's sign.
---@param comment review-summary.Comment
---@return string
function M.group(comment)
  local by_status = { resolved = "Resolved", addressed = "Addressed" }
  return comment.flag and "Warning" or by_status[comment.status] or comment.severity or "Minor"
end

--- `L12`, `L12-14`, or nothing for a comment about more than lines.
---@param place review-summary.Place
---@return string
function M.lines(place)
  if not place.line then
    return ""
  end
  return "L"
    .. place.line
    .. ((place.end_line or place.line) > place.line and "-" .. place.end_line or "")
end

---@param comment review-summary.Comment
---@return review-summary.Chunk?
function M.state(comment)
  return comment.state and { "(" .. comment.state .. ") ", comment.flag and "Warning" or "Dim" }
    or nil
end

--- Author, category, severity and state, each followed by a gap.
---@param comment review-summary.Comment
---@return review-summary.Row
function M.facts(comment)
  local row = {}
  table.insert(row, comment.author and { "@" .. text.cut(comment.author, 30) .. "  ", "Author" })
  table.insert(row, comment.category and { comment.category .. "  ", "Category" })
  table.insert(row, comment.severity and { comment.severity .. "  ", comment.severity })
  table.insert(row, M.state(comment) or nil)
  return row
end

--- For the end of a line of code.
---@param comment review-summary.Comment
---@param width integer
---@return review-summary.Row
function M.inline(comment, width)
  local body = comment.status == "resolved" and "Dim" or "Annotation"
  local row =
    { { " " .. M.sign(comment) .. " ", M.group(comment) }, { text.cut(comment.text, width), body } }
  local reply = comment.status ~= "resolved" and comment.replies[#comment.replies]
  table.insert(row, reply and { "  ↳ " .. text.cut(reply.text, width), "Dim" } or nil)
  return row
end

--- For the lines under its code.
---@param comment review-summary.Comment
---@param width integer
---@return review-summary.Row[]
function M.block(comment, width)
  width = math.min(width, 100)
  local edge = M.group(comment)
  local heading = vim.list_extend({ { "  ▌ ", edge } }, M.facts(comment))
  table.insert(heading, not comment.line and { "(whole file)", "Dim" } or nil)
  local rows = { canvas.clip(heading, width) }
  for _, line in ipairs(text.wrap(comment.text, width - 4, MAX_LINES)) do
    table.insert(rows, { { "  ▌ ", edge }, { line, "Annotation" } })
  end
  local hidden = #comment.replies - MAX_REPLIES
  table.insert(
    rows,
    hidden > 0 and { { "  ▌ ", edge }, { ("↳ … %d earlier"):format(hidden), "Dim" } } or nil
  )
  for _, reply in ipairs(vim.list_slice(comment.replies, math.max(1, hidden + 1))) do
    local said = (reply.author and "@" .. reply.author .. ": " or "") .. reply.text
    for index, line in ipairs(text.wrap(said, width - 6, MAX_LINES)) do
      table.insert(rows, { { "  ▌ ", edge }, { (index == 1 and "↳ " or "  ") .. line, "Dim" } })
    end
  end
  return rows
end

return M
