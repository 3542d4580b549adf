--- A file's changed lines, as rows. A long line is wrapped, so nothing is ever cut off.
local canvas = require("review-summary.ui.canvas")
local syntax = require("review-summary.ui.syntax")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

local TAB_STOP = 4
--- The cells left of the code, less the line number's: the bar, the sign and their gaps.
local GUTTER = 5

local SIGNS = {
  same = { symbol = " " },
  removed = {
    symbol = "-",
    group = "Removed",
    line = "ReviewSummaryRemovedLine",
    word = "ReviewSummaryRemovedWord",
  },
  added = {
    symbol = "+",
    group = "Added",
    line = "ReviewSummaryAddedLine",
    word = "ReviewSummaryAddedWord",
  },
}

---@alias review-summary.LineColours table<review-summary.CodeLine, review-summary.Colour[]>

---@class review-summary.CodeLayout
---@field width integer
---@field digits integer of the highest line number
---@field colours review-summary.LineColours

--- What some excerpts need so that none of their lines wraps.
---@param excerpts review-summary.Excerpt[]
---@return integer width
---@return integer digits
function M.measure(excerpts)
  local longest, highest = 0, 0
  for _, excerpt in ipairs(excerpts) do
    for _, passage in ipairs(excerpt.passages) do
      for _, line in ipairs(passage) do
        local _, tabs = line.text:gsub("\t", "")
        longest = math.max(longest, #line.text + tabs * (TAB_STOP - 1))
        highest = math.max(highest, line.line or 0)
      end
    end
  end
  local digits = #tostring(highest)
  return GUTTER + digits + longest + 1, digits
end

--- A line's coloured chunks, with tabs as spaces and control characters made harmless.
---@param line review-summary.CodeLine
---@param colours? review-summary.Colour[]
---@return review-summary.Row
local function code_chunks(line, colours)
  local sign, column, chunks = SIGNS[line.sign], 0, {}
  local backdrop = { line = sign.line, word = sign.word, words = line.words }
  for index, chunk in ipairs(syntax.chunks(line.text, colours, backdrop)) do
    local shown = chunk[1]:gsub("([^\t]*)(\t?)", function(before, tab)
      before = text.clean(before)
      column = column + text.width(before)
      local spaces = tab == "" and 0 or TAB_STOP - column % TAB_STOP
      column = column + spaces
      return before .. (" "):rep(spaces)
    end)
    chunks[index] = { shown, groups = chunk[2] }
  end
  return chunks
end

--- How many bytes of `code`, from `start`, go in a row. It ends after a space if one is near.
---@param code string
---@param start integer
---@param width integer
---@return integer
local function row_length(code, start, width)
  local fits = text.head(code:sub(start, start + text.MAX_CELL_BYTES * width), width)
  local after_space = start + #fits <= #code and fits:match("^.*%S +()")
  if after_space and after_space > #fits * 2 / 3 then
    return after_space - 1
  end
  return math.max(#fits, 1)
end

--- Breaks chunks into rows of at most `width` cells. Later rows keep the indent of the first.
---@param chunks review-summary.Row
---@param width integer
---@param backdrop? string
---@return review-summary.Row[]
local function wrap(chunks, width, backdrop)
  local code = table.concat(vim.tbl_map(function(chunk)
    return chunk[1]
  end, chunks))
  local indent = math.min(#code:match("^ *") + 2, math.floor(width / 3))
  local rows, position, room = { {} }, 1, row_length(code, 1, width)
  for _, chunk in ipairs(chunks) do
    local stop = position + #chunk[1]
    while position < stop do
      if room == 0 then
        task.yield_if_slow()
        table.insert(rows, { { (" "):rep(indent), groups = { backdrop } } })
        room = row_length(code, position, width - indent)
      end
      local length = math.min(room, stop - position)
      table.insert(
        rows[#rows],
        { code:sub(position, position + length - 1), groups = chunk.groups }
      )
      position, room = position + length, room - length
    end
  end
  return rows
end

---@param line review-summary.CodeLine
---@param layout review-summary.CodeLayout
---@return review-summary.Row[]
local function line_rows(line, layout)
  local sign, rows = SIGNS[line.sign], {}
  local width = math.max(layout.width - GUTTER - layout.digits, 2)
  local chunks = code_chunks(line, layout.colours[line])
  for index, code in ipairs(wrap(chunks, width, sign.line)) do
    local number = index > 1 and "↪" or line.line or ""
    local row = {
      { line.is_commented and "▌ " or "  ", "Bar" },
      { text.align_right(number, layout.digits) .. " ", "Dim" },
      { sign.symbol .. " ", sign.group, groups = { sign.line } },
      is_change = line.sign ~= "same",
    }
    vim.list_extend(row, code)
    if sign.line then
      table.insert(row, { (" "):rep(width - canvas.width(code)), groups = { sign.line } })
    end
    rows[index] = row
  end
  return rows
end

--- The title and the remarks, on as many rows as they need.
---@param title string
---@param remarks review-summary.FileRemark[]
---@param width integer
---@return review-summary.Row[]
local function heading_rows(title, remarks, width)
  local rows = { { { " " .. text.cut_left(title, width - 2), "Heading" } } }
  for _, remark in ipairs(remarks) do
    local group = remark.kind == "warning" and "Warning" or "Dim"
    if canvas.width(rows[#rows]) + text.width(remark.text) + 4 <= width then
      vim.list_extend(rows[#rows], { { " · ", "Dim" }, { text.clean(remark.text), group } })
    else
      vim.list_extend(rows, canvas.paragraph(remark.text, width, group, "   "))
    end
  end
  return rows
end

---@param excerpt review-summary.Excerpt
---@param layout review-summary.CodeLayout
---@param title? string the file's path by default
---@return review-summary.Row[]
function M.rows(excerpt, layout, title)
  local rows = heading_rows(title or excerpt.path or "[No Name]", excerpt.remarks, layout.width)
  for index, passage in ipairs(excerpt.passages) do
    if index > 1 then
      table.insert(rows, { { text.align_right("⋮", layout.digits + 2), "Dim" } })
    end
    for _, line in ipairs(passage) do
      vim.list_extend(rows, line_rows(line, layout))
      task.yield_if_slow()
    end
  end
  return rows
end

return M
