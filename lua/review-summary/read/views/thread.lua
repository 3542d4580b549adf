--- A comment with its replies, a chapter's text, and a file's notes, as virtual lines.
local canvas = require("review-summary.ui.canvas")
local comments = require("review-summary.views.comment")
local key_hint = require("review-summary.views.key_hint")
local key_names = require("review-summary.read.key_names")
local text = require("review-summary.ui.text")

local M = {}

local MAX_PROSE_WIDTH = 96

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
      -- The card's colour comes last, since some schemes give a comment's text a background.
      table.insert(line, { shown, { chunk[2] or "ReviewSummaryThread", "ReviewSummaryThread" } })
    end
    table.insert(line, { (" "):rep(measures.width + 2), "ReviewSummaryThread" })
    lines[index] = line
  end
  return { rows = lines }
end

--- A thread in at most `room` rows.
---@param comment review-summary.Comment
---@param measures review-summary.Measures
---@param room integer
---@return review-summary.Row[]
local function thread_rows(comment, measures, room)
  local rows = comments.block(comment, measures.width + 3, true)
  if #rows <= room then
    return rows
  end
  local kept = math.max(room - 1, 1)
  local more = {
    { "▌ ", comments.group(comment) },
    { ("⋯ %s · "):format(text.counted(#rows - kept, "more line")), "Dim" },
    { key_hint("k", "show"), "Key" },
    { " shows all", "Dim" },
  }
  return vim.list_extend(vim.list_slice(rows, 1, kept), { more })
end

--- A resolved thread takes a single row.
---@param comment review-summary.Comment
---@param measures review-summary.Measures
---@param room integer
---@param is_aside? boolean whether it takes a single row in any case
---@return review-summary.Block
function M.block(comment, measures, room, is_aside)
  if is_aside or comment.status == "resolved" then
    local said = text.cut(comment.short_text or comment.text, measures.width)
    local row = { { comments.sign(comment) .. " ", comments.group(comment) }, { said, "Dim" } }
    return as_card({ row }, measures)
  end
  return as_card(thread_rows(comment, measures, room), measures)
end

---@param card review-summary.Card
---@param measures review-summary.Measures
---@param room integer
---@return review-summary.Block
function M.card(card, measures, room)
  local rows, edge = {}, card.comment and comments.group(card.comment)
  for _, lead in ipairs(card.leads) do
    for _, line in ipairs(text.wrap(lead[1], measures.width, 2)) do
      table.insert(rows, { { "▌ ", edge or lead[2] }, { line, lead[2] } })
    end
  end
  if card.comment then
    vim.list_extend(rows, thread_rows(card.comment, measures, room - #rows))
  end
  return as_card(rows, measures)
end

--- A chapter's text, in at most half of the window. The brief has all of it.
---@param chapter review-summary.ShownChapter
---@param measures review-summary.Measures
---@param room integer
---@return review-summary.Block
function M.chapter(chapter, measures, room)
  local edge = { "┃ ", chapter.is_left_out and "Warning" or "Dim" }
  local label = chapter.is_left_out and "" or "The agent's guide · "
  local heading = { edge, { label, "Dim" }, { text.clean(chapter.title), "Heading" } }
  local rows = { canvas.clip(heading, measures.width) }
  local width = math.min(measures.width, MAX_PROSE_WIDTH)
  for _, line in ipairs(chapter.text ~= "" and text.wrap(chapter.text, width) or {}) do
    table.insert(rows, { edge, { line } })
  end
  room = math.max(math.min(room, math.floor(measures.height / 2)), 2)
  if #rows > room then
    local more = { edge, { "⋯ " .. text.counted(#rows - room + 1, "more line"), "Dim" } }
    rows = vim.list_slice(rows, 1, room - 1)
    table.insert(rows, vim.list_extend(more, key_names.hint("brief", "shows all")))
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
