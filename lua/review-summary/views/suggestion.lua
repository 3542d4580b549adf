--- A suggestion as a small diff: under its code, and in the comment's window.
local text = require("review-summary.ui.text")

local M = {}

local SIGNS = {
  same = { symbol = "  ", line = "Dim" },
  removed = { symbol = "- ", group = "Removed", line = "RemovedLine", word = "RemovedWord" },
  added = { symbol = "+ ", group = "Added", line = "AddedLine", word = "AddedWord" },
}

--- One line, on as many rows as it takes, or on `limit` rows and one that says `…`.
---@param line review-summary.CodeLine
---@param width integer
---@param limit integer
---@return review-summary.Row[]
local function line_rows(line, width, limit)
  local sign, code_width = SIGNS[line.sign], math.max(width - 2, 2)
  local rows, room, copied = { { { sign.symbol, sign.group } } }, code_width, 0
  local function add(stop, group)
    local code = text.clean((line.text:sub(copied + 1, stop):gsub("\t", "    ")))
    copied = stop
    while code ~= "" and #rows <= limit do
      local fits = text.head(code:sub(1, text.MAX_CELL_BYTES * code_width), room)
      table.insert(rows[#rows], { fits, group })
      code, room = code:sub(#fits + 1), room - text.width(fits)
      if code ~= "" then
        table.insert(rows, { { "↪ ", "Dim" } })
        room = code_width
      end
    end
  end
  for _, word in ipairs(line.words) do
    add(word[1], sign.line)
    add(word[2], sign.word)
  end
  add(#line.text, sign.line)
  if #rows > limit then
    table.insert(rows[#rows], { "…", "Dim" })
  end
  return rows
end

--- The removed lines are in view just above, so in a diff that is too tall those go first.
---@param passages review-summary.CodeLine[][]
---@param limit integer
---@return boolean
local function must_fold_removed(passages, limit)
  local lines = vim.iter(passages):flatten():totable()
  return #lines > limit
    and vim.iter(lines):any(function(line)
      return line.sign == "added"
    end)
end

--- For the lines under its code. What does not fit in about `limit` rows is counted.
---@param passages review-summary.CodeLine[][]
---@param width integer
---@param limit integer
---@return review-summary.Row[]
function M.rows(passages, width, limit)
  local rows, left_out, folds_removed = {}, 0, must_fold_removed(passages, limit)
  for index, passage in ipairs(passages) do
    if index > 1 and #rows < limit then
      table.insert(rows, { { "⋮", "Dim" } })
    end
    local folded = 0
    for position, line in ipairs(passage) do
      if #rows >= limit then
        left_out = left_out + 1
      elseif not (folds_removed and line.sign == "removed") then
        vim.list_extend(rows, line_rows(line, width, math.floor(limit / 2)))
      elseif (passage[position + 1] or {}).sign == "removed" then
        folded = folded + 1
      else
        table.insert(rows, { { "- ", "Removed" }, { text.counted(folded + 1, "line"), "Dim" } })
        folded = 0
      end
    end
  end
  if left_out > 0 then
    table.insert(rows, { { "… " .. text.counted(left_out, "more line"), "Dim" } })
  end
  return rows
end

--- For the comment's window, which measures and colours its suggestions as it does its evidence.
---@param comment? review-summary.Comment
---@return review-summary.Excerpt[]
function M.excerpts(comment)
  local excerpts = {}
  for _, part in ipairs(comment and comment.parts or {}) do
    if comment and part.suggestion then
      table.insert(excerpts, { path = comment.path, remarks = {}, passages = part.suggestion })
    end
  end
  return excerpts
end

return M
