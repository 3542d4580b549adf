--- Noting which changed lines have been on screen, since only those may be marked as reviewed.
local long_lines = require("review-summary.read.long_lines")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")
local virtual_lines = require("review-summary.read.virtual_lines")
local windows = require("review-summary.ui.windows")

local M = {}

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
  local text, height = page[side], scroll.height(window)
  vim.api.nvim_win_call(window, function()
    local line = top
    while line <= bottom do
      local fold_end = vim.fn.foldclosedend(line)
      local is_awaited = not text.seen[line] and pages.hunk_with(page, side, line)
      if is_awaited and fold_end < 0 and long_lines.note(text, window, line) then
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
        local is_on_screen = start + old.first_row >= 1 and start + old.last_row <= height
        if is_on_screen and not old.is_cut then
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
  local is_covered = windows.is_floating(vim.api.nvim_get_current_win())
  if not page or is_covered or pages.is_edited(page) then
    return
  end
  for side, window in pairs(state.windows(tab)) do
    note_window(page, side, window)
  end
end

return M
