--- Lines that are cut off, as they are side by side. One has been seen only once its end has.
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")

local M = {}

--- How many columns that were on screen stay there when the window scrolls sideways.
local OVERLAP = 4

--- Notes which columns of a line are on screen.
---@param text review-summary.PageSide
---@param window integer
---@param line integer
---@return boolean is_whole whether all of the line has been on screen by now
function M.note(text, window, line)
  if vim.wo[window].wrap or not text.unread[line] then
    return true
  end
  local info, left = vim.fn.getwininfo(window)[1], scroll.view(window).leftcol
  local room, width = info.width - info.textoff, vim.fn.virtcol({ line, "$" }, false, window) - 1
  local reached = text.columns_seen[line] or 0
  -- Wrapped, it would be taller than the window, and such a line counts inline too.
  if width > room * info.height then
    return true
  elseif left > 0 and left >= reached then
    -- The window has jumped over some columns.
    return false
  end
  -- The last column shows that there is more, and not the text.
  text.columns_seen[line] = math.max(reached, left + room - 1)
  return width <= left + room
end

--- Of a hunk's unread lines that are on screen, the one that was cut off soonest.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@return { side: review-summary.Side, line: integer, column: integer }?
local function first_cut(tab, page, hunk)
  local cut
  for side, window in pairs(state.windows(tab)) do
    local text, first, count = page[side], pages.span(hunk, side)
    local top = math.max(first, vim.fn.line("w0", window))
    for line = top, math.min(first + count - 1, vim.fn.line("w$", window)) do
      local column = text.unread[line] and not text.seen[line] and text.columns_seen[line]
      if column and not (cut and cut.column <= column) then
        cut = { side = side, line = line, column = column }
      end
    end
  end
  return cut
end

--- Scrolls sideways to what has not been seen of a hunk's lines on screen.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@return review-summary.Side? side the one that scrolled, if any line was cut off
function M.show_more(tab, page, hunk)
  local cut = first_cut(tab, page, hunk)
  if not cut then
    return nil
  end
  local window = state.windows(tab)[cut.side]
  if vim.api.nvim_get_current_win() ~= tab.panel then
    vim.api.nvim_set_current_win(window)
  end
  vim.api.nvim_win_call(window, function()
    -- A window scrolls back to its cursor, so that goes along.
    vim.fn.cursor(cut.line, vim.fn.virtcol2col(window, cut.line, cut.column + 1))
    vim.cmd("normal! zv")
    vim.fn.winrestview({ leftcol = math.max(cut.column - OVERLAP, 0) })
  end)
  return cut.side
end

return M
