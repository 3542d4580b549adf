--- A suggestion as a small diff, for the lines under its code.
local canvas = require("review-summary.ui.canvas")
local text = require("review-summary.ui.text")

local M = {}

local SIGNS = {
  same = { symbol = "  ", line = "Dim" },
  removed = { symbol = "- ", group = "Removed", line = "RemovedLine", word = "RemovedWord" },
  added = { symbol = "+ ", group = "Added", line = "AddedLine", word = "AddedWord" },
}

---@param line review-summary.CodeLine
---@param width integer
---@return review-summary.Row
local function line_row(line, width)
  local sign, copied = SIGNS[line.sign], 0
  local row = { { sign.symbol, sign.group } }
  local function add(stop, group)
    table.insert(row, { (line.text:sub(copied + 1, stop):gsub("\t", "    ")), group })
    copied = stop
  end
  for _, word in ipairs(line.words) do
    add(word[1], sign.line)
    add(word[2], sign.word)
  end
  add(#line.text, sign.line)
  return canvas.clip(row, width)
end

--- The removed lines are in view just above, so in a diff that is too tall those go first.
---@param lines review-summary.CodeLine[]
---@param limit integer
---@return boolean
local function must_fold_removed(lines, limit)
  return #lines > limit
    and vim.iter(lines):any(function(line)
      return line.sign == "added"
    end)
end

---@param passages review-summary.CodeLine[][]
---@param width integer
---@param limit integer the most rows, besides one that says how much more there is
---@return review-summary.Row[]
function M.rows(passages, width, limit)
  local rows, left_out = {}, 0
  local folds_removed = must_fold_removed(vim.iter(passages):flatten():totable(), limit)
  for index, passage in ipairs(passages) do
    if index > 1 and #rows < limit then
      table.insert(rows, { { "⋮", "Dim" } })
    end
    local folded = 0
    for position, line in ipairs(passage) do
      if #rows >= limit then
        left_out = left_out + 1
      elseif not (folds_removed and line.sign == "removed") then
        table.insert(rows, line_row(line, width))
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

return M
