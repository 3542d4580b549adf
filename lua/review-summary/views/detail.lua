--- One comment whole, with its replies and its code then and now, as rows.
local canvas = require("review-summary.ui.canvas")
local comments = require("review-summary.views.comment")
local text = require("review-summary.ui.text")

local M = {}

local MAX_CODE_LINES = 400
local SIGNS = {
  same = { "  " },
  removed = { "- ", "Removed" },
  added = { "+ ", "Added" },
}

---@param lines { line?: integer, sign: string, text: string }[]
---@param digits integer
---@param width integer
---@return review-summary.Row[]
local function code_rows(lines, digits, width)
  local rows = {}
  for _, line in ipairs(vim.list_slice(lines, 1, MAX_CODE_LINES)) do
    local sign, code = SIGNS[line.sign], line.text:sub(1, 16 * width):gsub("\t", "    ")
    local row = {
      { text.align_right(line.line or "", digits + 1) .. " ", "Dim" },
      { sign[1] .. code, sign[2] },
    }
    table.insert(rows, canvas.clip(row, width - 1))
  end
  local left_out = #lines - MAX_CODE_LINES
  if left_out > 0 then
    table.insert(rows, { { " … " .. text.counted(left_out, "more line"), "Dim" } })
  end
  return rows
end

---@param comment review-summary.Comment
---@return string
function M.title(comment)
  if not comment.path and not comment.line then
    return "The whole review"
  end
  return vim.trim((comment.path or "[No Name]") .. " " .. comments.lines(comment))
end

---@param detail review-summary.Detail
---@param width integer
---@return review-summary.Row[]
function M.rows(detail, width)
  local comment = detail.comment
  local facts = vim.list_extend({ { " " } }, comments.facts(comment))
  table.insert(facts, { comment.id, "Dim" })
  local rows = { canvas.clip(facts, width), {} }
  vim.list_extend(rows, canvas.paragraph(comment.text, width))
  for _, reply in ipairs(comment.replies) do
    vim.list_extend(rows, {
      {},
      { { " ↳ ", "Dim" }, { text.cut("@" .. (reply.author or "?"), width - 4), "Author" } },
    })
    vim.list_extend(rows, canvas.paragraph(reply.text, width, nil, "   "))
  end

  local digits = #tostring((comment.end_line or 0) + 2)
  local function section(title, lines)
    vim.list_extend(rows, { {}, { { " " .. title, "Heading" } } })
    vim.list_extend(rows, code_rows(lines, digits, width))
  end
  if detail.was then
    section(
      "As it was",
      vim.tbl_map(function(line)
        return { sign = "same", text = line }
      end, vim.split(detail.was, "\n"))
    )
  end
  for _, excerpt in ipairs(detail.excerpts) do
    for _, passage in ipairs(excerpt.passages) do
      section(table.concat({ excerpt.path or "", unpack(excerpt.remarks) }, " · "), passage)
    end
  end
  return rows
end

return M
