--- A hunk's deleted lines, as virtual lines that look like the file's own.
local canvas = require("review-summary.ui.canvas")
local invisible = require("review-summary.read.invisible")
local key_names = require("review-summary.read.key_names")
local pages = require("review-summary.read.page")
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

--- Takes the last, unfinished word off a full row, as 'linebreak' does for the file's own lines.
--- A word that has only indentation before it stays, and is broken where the row ends.
---@param row review-summary.VirtualLine with one character in each chunk
---@return review-summary.VirtualLine
local function take_last_word(row)
  local breakat, start, has_text = vim.o.breakat, nil, false
  for index, chunk in ipairs(row) do
    local is_break = breakat:find(chunk[1]:sub(1, 1), 1, true) ~= nil
    has_text = has_text or not is_break
    start = is_break and has_text and index + 1 or start
  end
  local word = {}
  while start and row[start] do
    table.insert(word, table.remove(row, start))
  end
  return word
end

--- Breaks a line's chunks into rows of `width` cells, since Neovim wraps no virtual line.
---@param chunks [string, string[]][]
---@param measures review-summary.Measures
---@param limit integer the most rows to make
---@return review-summary.VirtualLine[] rows
---@return boolean is_cut
local function wrap(chunks, measures, limit)
  local rows, used, column = { {} }, 0, 0
  local width_of = {} ---@type table<table, integer>
  ---@return boolean fits
  local function add(piece, width, groups)
    if used + width > measures.width then
      if #rows == limit then
        return false
      end
      rows[#rows + 1], used = take_last_word(rows[#rows]), 0
      for _, moved in ipairs(rows[#rows]) do
        used = used + width_of[moved]
      end
    end
    local chunk = { piece, groups }
    table.insert(rows[#rows], chunk)
    width_of[chunk], used, column = width, used + width, column + width
    return true
  end
  -- Most lines surely fit, and need not be taken apart.
  local line = canvas.line(chunks)
  local _, tabs = line:gsub("\t", "")
  local is_short = #line + tabs * measures.tabstop <= measures.width
  for _, chunk in ipairs(chunks) do
    if is_short and not chunk[1]:find("[^ -~]") then
      add(chunk[1], #chunk[1], chunk[2])
    else
      for character in chunk[1]:gmatch("[^\128-\191][\128-\191]*") do
        local spaces = measures.tabstop - column % measures.tabstop
        local piece = character == "\t" and (" "):rep(spaces) or text.clean(character)
        -- Measured after a letter, an accent takes no cell of its own.
        local width = piece:find("[^ -~]") and text.width("a" .. piece) - 1 or #piece
        if not add(piece, width, chunk[2]) then
          return rows, true
        end
      end
    end
  end
  return rows, false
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
    local last_row = rows[#rows]
    last_row[#last_row] = { "…", { tint.line, "ReviewSummaryDim" } }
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
  vim.list_extend(row, key_names.hint("deletion", "opens them"))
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
