--- Lines that the window cuts off: at its side, or when they wrap, at its bottom. One has been seen
--- only once all of it has.
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")
local windows = require("review-summary.ui.windows")

local M = {}

--- How many columns that were on screen stay there when the window scrolls sideways.
local OVERLAP = 4
--- Reading on does not page through a line of more characters, such as a minified file's.
local MAX_CHARACTERS = 5000

---@class review-summary.CutLine
---@field side review-summary.Side
---@field window integer
---@field line integer
---@field column integer the last screen column that has been seen

--- The cells in one row of a window's text.
---@param window integer
---@return integer
local function row_width(window)
  local info = vim.fn.getwininfo(window)[1]
  return math.max(info.width - info.textoff, 1)
end

--- How many of a line's columns are scrolled off, and how many more the window has room for.
---@param window integer
---@param line integer on screen
---@return integer before
---@return number room
local function columns_on_screen(window, line)
  local view = scroll.view(window)
  if not vim.wo[window].wrap then
    return view.leftcol, row_width(window)
  elseif line > view.topline then
    -- Below the top line, a wrapped one counts as on screen only if it is whole.
    return 0, math.huge
  end
  return view.skipcol, (scroll.height(window) - view.topfill) * row_width(window)
end

--- Notes which part of a line is on screen.
---@param text review-summary.PageSide
---@param window integer
---@param line integer
---@return boolean is_whole whether all of the line has been on screen by now
function M.note(text, window, line)
  local before, room = columns_on_screen(window, line)
  -- Unwrapped, the column at either edge shows that there is more, and not the text.
  local edge = vim.wo[window].wrap and 0 or 1
  local reached = text.bytes_seen[line] or 0
  if before > 0 and vim.fn.virtcol2col(window, line, before + edge) > reached then
    -- The window has jumped over some columns.
    return false
  elseif vim.fn.virtcol({ line, "$" }, false, window) - 1 <= before + room then
    return true
  end
  text.bytes_seen[line] = math.max(reached, vim.fn.virtcol2col(window, line, before + room - edge))
  return false
end

--- A hunk's unread lines that are on screen, but only in part.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@return review-summary.CutLine[]
local function cut_lines(tab, page, hunk)
  local cuts = {}
  for side, window in pairs(state.windows(tab)) do
    local text, first, count = page[side], pages.span(hunk, side)
    local top, bottom = scroll.lines_on_screen(window)
    for line = math.max(first, top), math.min(first + count - 1, bottom) do
      local byte = text.unread[line] and not text.seen[line] and text.bytes_seen[line]
      if byte then
        local column = vim.fn.virtcol({ line, byte }, false, window)
        table.insert(cuts, { side = side, window = window, line = line, column = column })
      end
    end
  end
  return cuts
end

---@param cut review-summary.CutLine
---@return boolean
local function is_too_long(cut)
  local line = vim.fn.getbufoneline(vim.api.nvim_win_get_buf(cut.window), cut.line)
  return vim.fn.strcharlen(line) > MAX_CHARACTERS
end

--- The view that goes on from where a line was cut off, with a little of what came before.
---@param cut review-summary.CutLine
---@return vim.fn.winrestview.dict view
---@return integer column for the cursor, since a window scrolls back to that
local function view_after(cut)
  if not vim.wo[cut.window].wrap then
    return { leftcol = math.max(cut.column - OVERLAP, 0) }, cut.column + 1
  end
  local width, height = row_width(cut.window), scroll.height(cut.window)
  local rows_seen = math.floor(cut.column / width)
  local skipcol = math.max(rows_seen - (height > 1 and 1 or 0), 0) * width
  -- With the cursor in the middle, 'scrolloff' does not move the page.
  local column = skipcol + math.floor(height / 2) * width + 1
  return { topline = cut.line, topfill = 0, skipcol = skipcol }, column
end

--- Scrolls to what has not been seen of some hunks' lines on screen.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param hunks review-summary.ReadHunk[]
---@return review-summary.Side? side the one that scrolled, if any line was cut off
function M.show_more(tab, page, hunks)
  local soonest ---@type review-summary.CutLine?
  for _, hunk in ipairs(hunks) do
    for _, cut in ipairs(cut_lines(tab, page, hunk)) do
      if not is_too_long(cut) and not (soonest and soonest.column <= cut.column) then
        soonest = cut
      end
    end
  end
  if not soonest then
    return nil
  end
  local window, line = soonest.window, soonest.line
  if vim.api.nvim_get_current_win() ~= tab.panel then
    windows.enter(window)
  end
  local view, column = view_after(soonest)
  vim.api.nvim_win_call(window, function()
    vim.fn.cursor(line, vim.fn.virtcol2col(window, line, column))
    vim.cmd("normal! zv")
    vim.fn.winrestview(view)
  end)
  return soonest.side
end

--- A hunk's line on screen that stays unread, since it is too long to page through.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@return integer?
function M.too_long(tab, page, hunk)
  local cut = vim.iter(cut_lines(tab, page, hunk)):find(is_too_long)
  return cut and cut.line
end

return M
