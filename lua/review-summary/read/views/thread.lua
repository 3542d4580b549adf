--- A comment with its replies, and a file's notes, as virtual lines.
local canvas = require("review-summary.ui.canvas")
local comments = require("review-summary.views.comment")
local key_hint = require("review-summary.views.key_hint")
local text = require("review-summary.ui.text")

local M = {}

--- Each row on a card, which sets it apart from the code.
---@param rows review-summary.Row[]
---@param measures review-summary.Measures
---@return review-summary.Block
local function as_card(rows, measures)
  local lines = {}
  for index, row in ipairs(rows) do
    -- The edge goes in the gutter, so that the text lines up with the code.
    local line = { { (" "):rep(math.max(measures.gutter - 2, 0)) } }
    for position, chunk in ipairs(canvas.chunks(row)) do
      local shown = position == 1 and chunk[1]:gsub("^ +", "") or chunk[1]
      table.insert(line, { shown, { "ReviewSummaryThread", chunk[2] or "ReviewSummaryThread" } })
    end
    table.insert(line, { (" "):rep(measures.width + 2), "ReviewSummaryThread" })
    lines[index] = line
  end
  return { rows = lines }
end

--- A thread in at most `room` rows. A resolved one takes a single row.
---@param comment review-summary.Comment
---@param measures review-summary.Measures
---@param room integer
---@return review-summary.Block
function M.block(comment, measures, room)
  if comment.status == "resolved" then
    local said = text.cut(comment.brief or comment.text, measures.width)
    local row = { { "✓ ", "Resolved" }, { said, "Dim" } }
    return as_card({ row }, measures)
  end
  local rows = comments.block(comment, measures.width + 3, true)
  if #rows > room then
    local kept = math.max(room - 1, 1)
    local more = {
      { "▌ ", comments.group(comment) },
      { ("⋯ %s · "):format(text.counted(#rows - kept, "more line")), "Dim" },
      { key_hint("k", "show"), "Key" },
      { " shows all", "Dim" },
    }
    rows = vim.list_extend(vim.list_slice(rows, 1, kept), { more })
  end
  return as_card(rows, measures)
end

--- What a file's lines do not say.
---@param notes string[]
---@param measures review-summary.Measures
---@param room integer
---@return review-summary.Block
function M.notes(notes, measures, room)
  local rows = {}
  for index, line in ipairs(text.wrap(table.concat(notes, "; "), measures.width, room)) do
    rows[index] = { { "▌ ", "Warning" }, { line, "Warning" } }
  end
  return as_card(rows, measures)
end

return M
