--- One comment whole, with its replies and its evidence, as rows.
local canvas = require("review-summary.ui.canvas")
local comments = require("review-summary.views.comment")
local excerpt_views = require("review-summary.views.excerpt")
local text = require("review-summary.ui.text")

local M = {}

--- Code may widen the window, but longer lines of prose are hard to read.
local PROSE_WIDTH = 100

---@param place review-summary.Place
---@return string
function M.title(place)
  if not place.path and not place.line then
    return "The whole review"
  end
  return vim.trim((place.path or "[No Name]") .. " " .. comments.lines(place))
end

--- The facts, the text and the replies.
---@param comment review-summary.Comment
---@param width integer of the prose
---@param layout review-summary.CodeLayout
---@return review-summary.Row[]
local function thread_rows(comment, width, layout)
  local facts = vim.list_extend({ { " " } }, comments.facts(comment))
  table.insert(facts, { comment.id, "Dim" })
  local rows = { canvas.clip(facts, width) }
  if comment.origin then
    local from = " From " .. (comment.origin.url or comment.origin.name)
    table.insert(rows, { { text.cut(from, width), "Dim" } })
  end
  for _, part in ipairs(comment.parts or { { prose = comment.text } }) do
    table.insert(rows, {})
    if part.suggestion then
      local excerpt = { remarks = {}, passages = part.suggestion }
      vim.list_extend(rows, excerpt_views.rows(excerpt, layout, "Suggestion"))
    else
      vim.list_extend(rows, canvas.paragraph(part.prose, width))
    end
  end
  for _, reply in ipairs(comment.replies) do
    vim.list_extend(rows, {
      {},
      { { " ↳ ", "Dim" }, { text.cut("@" .. (reply.author or "?"), width - 4), "Author" } },
    })
    if reply.origin and reply.origin.trust == "withheld" then
      table.insert(rows[#rows], { "  (not admitted)", "Dim" })
    end
    vim.list_extend(rows, canvas.paragraph(reply.text, width, nil, "   "))
  end
  return rows
end

---@param was string
---@return review-summary.Excerpt
local function as_excerpt(was)
  local lines = vim.tbl_map(function(line)
    return { sign = "same", text = line, is_commented = true, words = {} }
  end, vim.split(was, "\n"))
  return { remarks = {}, passages = { lines } }
end

---@param detail review-summary.Detail
---@param layout review-summary.CodeLayout
---@return review-summary.Row[]
function M.rows(detail, layout)
  local prose_width = math.min(layout.width, PROSE_WIDTH)
  local rows = thread_rows(detail.comment, prose_width, layout)
  local function add(section)
    table.insert(rows, {})
    vim.list_extend(rows, section)
  end
  if detail.comment.flag then
    add(canvas.paragraph("! No change bears this out.", prose_width, "Warning"))
  end
  if detail.note then
    add(canvas.paragraph("Changes may be missing: " .. detail.note .. ".", prose_width, "Warning"))
  end
  if detail.was then
    add(excerpt_views.rows(as_excerpt(detail.was), layout, "As it was"))
  end
  for _, excerpt in ipairs(detail.excerpts) do
    add(excerpt_views.rows(excerpt, layout))
  end
  return rows
end

return M
