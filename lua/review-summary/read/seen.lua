--- Noting which changed lines have been on screen, since only those may be marked as reviewed.
local long_lines = require("review-summary.read.long_lines")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")
local virtual_lines = require("review-summary.read.virtual_lines")
local windows = require("review-summary.ui.windows")

local M = {}

--- A float that is no wider than this is a scrollbar, which lies over every row for good.
local SCROLLBAR_WIDTH = 2

--- Some cells of the screen, counted from 1. Both ends are included.
---@class review-summary.Rectangle
---@field top integer
---@field bottom integer
---@field left integer
---@field right integer

--- Where the floats of this tab are, with their borders.
---@return review-summary.Rectangle[]
local function floats()
  local rectangles = {}
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local config = vim.api.nvim_win_get_config(window)
    if config.relative ~= "" and not config.hide and config.width > SCROLLBAR_WIDTH then
      local border = type(config.border) == "table" and 2 or 0
      local row, column = unpack(vim.api.nvim_win_get_position(window))
      local height, width = config.height + border, config.width + border
      -- Neovim moves a float that would reach past the screen's edge.
      row = math.max(math.min(row, vim.o.lines - vim.o.cmdheight - height), 0)
      column = math.max(math.min(column, vim.o.columns - width), 0)
      table.insert(
        rectangles,
        { top = row + 1, bottom = row + height, left = column + 1, right = column + width }
      )
    end
  end
  return rectangles
end

--- Whether a float lies over some text.
---@param covers review-summary.Rectangle[]
---@param window integer
---@param first_row integer of the window's rows for text, counted from 1
---@param last_row integer
---@param width integer of the text, which may be more than the window's
---@return boolean
local function is_covered(covers, window, first_row, last_row, width)
  local info = vim.fn.getwininfo(window)[1]
  local above, left = info.winrow + info.winbar - 1, info.wincol + info.textoff
  local right = math.min(left + math.max(width, 1), info.wincol + info.width) - 1
  return vim.iter(covers):any(function(cover)
    local shares_rows = cover.top <= above + last_row and above + first_row <= cover.bottom
    return shares_rows and cover.left <= right and left <= cover.right
  end)
end

---@param covers review-summary.Rectangle[]
---@param window integer
---@param line integer
---@return boolean
local function is_line_covered(covers, window, line)
  if #covers == 0 then
    return false
  end
  local above, _, rows = scroll.rows_above(window, line), scroll.rows_of(window, line)
  local width = vim.fn.virtcol({ line, "$" }, false, window) - 1
  return is_covered(covers, window, above + 1, above + rows, width)
end

---@param covers review-summary.Rectangle[]
---@param window integer
---@param first_row integer
---@param last_row integer
---@param text string a deleted line's
---@return boolean
local function is_deletion_covered(covers, window, first_row, last_row, text)
  return #covers > 0
    and is_covered(covers, window, first_row, last_row, vim.fn.strdisplaywidth(text))
end

--- The row of the window at which a slot starts, counted from 0. It is negative above the top.
---@param window integer
---@param slot review-summary.Slot
---@return integer
local function first_row_of(window, slot)
  local last = scroll.last_line(window)
  if slot.line <= last then
    return scroll.rows_above(window, slot.line) - slot.height
  end
  local _, rows = scroll.rows_of(window, last)
  return scroll.rows_above(window, last) + rows
end

---@param page review-summary.Page
---@param side review-summary.Side
---@param window integer
local function note_window(page, side, window)
  local top, bottom = scroll.lines_on_screen(window)
  local text, height, covers = page[side], scroll.height(window), floats()
  vim.api.nvim_win_call(window, function()
    local line = top
    while line <= bottom do
      local fold_end = vim.fn.foldclosedend(line)
      local is_awaited = not text.seen[line] and pages.hunk_with(page, side, line)
      local is_shown = is_awaited and fold_end < 0 and not is_line_covered(covers, window, line)
      if is_shown and long_lines.note(text, window, line) then
        text.seen[line] = true
      end
      line = math.max(line, fold_end) + 1
    end
  end)
  for _, slot in ipairs(virtual_lines.draw_around(page, side, top)) do
    local is_near = #slot.lines > 0 and top <= slot.line and slot.line <= bottom + 1
    local anchor = math.min(slot.line, scroll.last_line(window))
    if is_near and not scroll.is_folded(window, anchor) then
      local start = first_row_of(window, slot)
      for _, old in ipairs(slot.lines) do
        local first, last = start + old.first_row, start + old.last_row
        local is_whole = first >= 1 and last <= height and not old.is_cut
        local old_text = page.file.old_lines[old.line]
        if is_whole and not is_deletion_covered(covers, window, first, last, old_text) then
          page.old.seen[old.line] = true
        end
      end
    end
  end
end

--- Adds what is on screen now to what the page has shown.
---@param tab review-summary.ReadTab
function M.note(tab)
  local page = state.page(tab)
  local is_in_float = windows.is_floating(vim.api.nvim_get_current_win())
  if not page or is_in_float or pages.is_edited(page) then
    return
  end
  for side, window in pairs(state.windows(tab)) do
    note_window(page, side, window)
  end
end

return M
