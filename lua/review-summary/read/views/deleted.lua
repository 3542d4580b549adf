--- A hunk's deleted lines, as virtual lines that look like the file's own.
local canvas = require("review-summary.ui.canvas")
local invisible = require("review-summary.read.invisible")
local key_names = require("review-summary.read.key_names")
local pages = require("review-summary.read.page")
local state = require("review-summary.read.state")
local syntax = require("review-summary.ui.syntax")
local text = require("review-summary.ui.text")
local tints = require("review-summary.read.tints")

local M = {}

---@alias review-summary.VirtualLine [string, string|string[]|nil][]

---@class review-summary.Measures of a window
---@field gutter integer the cells left of its text
---@field signs integer how many of those are the sign column's
---@field width integer the cells of its text
---@field height integer
---@field tabstop integer

---@class review-summary.DeletedLine where an old line is among some virtual lines
---@field line integer in the old text
---@field first_row integer counted from 1
---@field last_row integer
---@field is_cut boolean whether its end did not fit

---@class review-summary.Block
---@field rows review-summary.VirtualLine[]
---@field lines? review-summary.DeletedLine[]

--- A line's chunks as they are drawn, with tabs as spaces and control characters as pictures.
---@param chunks [string, string[]][]
---@param tabstop integer
---@param most_bytes integer the rest of a longer line is left out
---@return [string, string[]][]
local function as_drawn(chunks, tabstop, most_bytes)
  local drawn, column = {}, 0
  for _, chunk in ipairs(chunks) do
    local content = chunk[1]:sub(1, math.max(most_bytes, 0))
    most_bytes = most_bytes - #content
    for piece, tab in content:gmatch("([^\t]*)(\t?)") do
      piece = text.clean(piece)
      column = column + text.width(piece)
      local spaces = tab == "" and 0 or tabstop - column % tabstop
      column = column + spaces
      if #piece + spaces > 0 then
        table.insert(drawn, { piece .. (" "):rep(spaces), chunk[2] })
      end
    end
  end
  return drawn
end

--- A full row less its last, unfinished word, as 'linebreak' has it for the file's own lines.
--- A word that has only indentation before it stays, and is broken where the row ends.
---@param row string
---@return string
local function without_last_word(row)
  local breaks = vim.o.breakat:gsub("%p", "%%%0")
  return breaks ~= "" and row:match(("^[%s]*[^%s].*[%s]"):format(breaks, breaks, breaks)) or row
end

--- The parts of some chunks that are from byte `first` to byte `last` of their line.
---@param chunks [string, string[]][]
---@param first integer
---@param last integer
---@return review-summary.VirtualLine
local function slice(chunks, first, last)
  local row, before = {}, 0
  for _, chunk in ipairs(chunks) do
    if before >= last then
      break
    elseif first <= before + #chunk[1] then
      table.insert(row, { chunk[1]:sub(math.max(first - before, 1), last - before), chunk[2] })
    end
    before = before + #chunk[1]
  end
  return row
end

--- Breaks a line's chunks into rows of `width` cells, since Neovim wraps no virtual line.
---@param chunks [string, string[]][]
---@param measures review-summary.Measures
---@param limit integer the most rows to make
---@return review-summary.VirtualLine[] rows
---@return boolean is_cut if so, the last row has a cell left to say that
local function wrap(chunks, measures, limit)
  local row_bytes = text.MAX_CELL_BYTES * measures.width
  local line, rows, first = canvas.line(chunks), {}, 1
  if line:find("%c") then
    chunks = as_drawn(chunks, measures.tabstop, row_bytes * (limit + 1))
    line = canvas.line(chunks)
  end
  if #line <= measures.width and text.width(line) <= measures.width then
    return { chunks }, false
  end
  while true do
    local content = text.head(line:sub(first, first + row_bytes), measures.width)
    local has_more = first + #content <= #line
    local is_cut = has_more and #rows + 1 == limit
    if is_cut then
      content = text.head(content, measures.width - 1)
    elseif has_more then
      content = without_last_word(content)
    end
    table.insert(rows, slice(chunks, first, first + #content - 1))
    if is_cut or not has_more then
      return rows, is_cut
    end
    first = first + #content
  end
end

---@param page review-summary.Page
---@param line integer
---@param measures review-summary.Measures
---@param limit integer
---@return review-summary.VirtualLine[] rows
---@return boolean is_cut
local function rows_of_line(page, line, measures, limit)
  local tint = tints.of(page, "old", line)
  local backdrop =
    { line = tint.line, word = tint.word, words = tint.word and page.old.words[line] }
  local chunks = syntax.chunks(page.file.old_lines[line], page.colours[line], backdrop)
  chunks = invisible.spell_out(chunks, page.old.invisible[line] or {})
  local rows, is_cut = wrap(chunks, measures, limit)
  if is_cut then
    table.insert(rows[#rows], { "…", { tint.line, "ReviewSummaryDim" } })
  end
  for index, row in ipairs(rows) do
    local label = index == 1 and ("%d %s "):format(line, tint.sign) or ""
    table.insert(row, 1, { (" "):rep(measures.signs) })
    table.insert(row, 2, { text.align_right(label, measures.gutter - measures.signs), tint.gutter })
    table.insert(row, { (" "):rep(measures.width), tint.line })
  end
  return rows, is_cut
end

---@param row review-summary.Row
---@param measures review-summary.Measures
---@return review-summary.VirtualLine
local function remark(row, measures)
  return canvas.chunks({ { (" "):rep(measures.gutter) }, unpack(row) })
end

--- The lines from `first` on, as many as fit in `room` rows.
---@param page review-summary.Page
---@param first integer
---@param last integer
---@param measures review-summary.Measures
---@param room integer
---@return review-summary.Block
local function fill(page, first, last, measures, room)
  local block = { rows = {}, lines = {} }
  for line = first, last do
    local rows, is_cut = rows_of_line(page, line, measures, room)
    if #block.rows + #rows > room then
      break
    end
    local first_row, last_row = #block.rows + 1, #block.rows + #rows
    local placed = { line = line, first_row = first_row, last_row = last_row, is_cut = is_cut }
    table.insert(block.lines, placed)
    vim.list_extend(block.rows, rows)
  end
  return block
end

--- A deletion in at most `room` rows. One that is too tall starts at its first unread line, so that
--- reading on turns its pages.
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@param measures review-summary.Measures
---@param room integer
---@return review-summary.Block
function M.block(page, hunk, measures, room)
  local last = hunk.old_line + hunk.old_count - 1
  if hunk.old_count <= room then
    local whole = fill(page, hunk.old_line, last, measures, room)
    if #whole.lines == hunk.old_count then
      return whole
    end
  end
  local first = pages.first_unread(page, hunk, "old") or hunk.old_line
  local block = fill(page, first, last, measures, math.max(room - 1, 1))
  local above, below = first - hunk.old_line, last - block.lines[#block.lines].line
  local parts = {}
  if below > 0 then
    table.insert(parts, text.counted(below, "more deleted line"))
  end
  if above > 0 then
    table.insert(parts, text.counted(above, "deleted line") .. " above")
  end
  local row = { { "⋯ " .. table.concat(parts, ", "), "Removed" } }
  -- A plan's deletions are drawn outside the reading tab, and so without its keys.
  vim.list_extend(row, state.here() and key_names.hint("deletion", "opens them") or {})
  table.insert(block.rows, remark(row, measures))
  return block
end

--- The row that stands for a deletion that a mechanical edit explains.
---@param hunk review-summary.ReadHunk
---@param title string the edit's
---@param measures review-summary.Measures
---@return review-summary.Block
function M.folded(hunk, title, measures)
  local words = ("⋯ %s  ≈ %s"):format(text.counted(hunk.old_count, "deleted line"), title)
  return { rows = { remark({ { text.cut(words, measures.width), "Dim" } }, measures) } }
end

return M
