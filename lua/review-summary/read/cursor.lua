--- Putting the cursor on a hunk, with as much of the hunk on screen as fits.
local draw = require("review-summary.read.draw")
local folds = require("review-summary.read.folds")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")
local virtual_lines = require("review-summary.read.virtual_lines")
local windows = require("review-summary.ui.windows")

local M = {}

---@class review-summary.Arrival
---@field from_unread? boolean reading goes on there, so the screen is left to what comes after
---@field must_scroll? boolean even if the hunk is on screen already

--- Where reading a hunk starts, or goes on.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@param from_unread? boolean
---@return review-summary.Side side
---@return integer line
local function start_of(tab, page, hunk, from_unread)
  local old_unread = from_unread and pages.first_unread(page, hunk, "old")
  local new_unread = from_unread and pages.first_unread(page, hunk, "new")
  local is_in_old_text = vim.api.nvim_get_current_win() == tab.old and hunk.old_count > 0
  if page.side == "old" then
    return "old", old_unread or hunk.old_line
  elseif not tab.is_paired then
    if is_in_old_text and (old_unread or not from_unread) then
      return "old", old_unread or hunk.old_line
    end
    -- Deleted lines are drawn above the hunk's first line, so reading those starts there.
    return "new", not old_unread and new_unread or hunk.line
  end

  -- Side by side, reading starts at the first row that is unread on either side.
  local old_offset = old_unread and old_unread - hunk.old_line
  local new_offset = new_unread and new_unread - hunk.line
  local offset = old_offset or new_offset or 0
  if old_offset and new_offset then
    offset = math.min(old_offset, new_offset)
  end
  -- Only the side that has lines can be scrolled through a tall hunk.
  local is_tall = hunk.old_count > scroll.height(tab.code) / 2
  if offset >= hunk.count and (is_tall or offset > 0) then
    return "old", hunk.old_line + offset
  end
  return "new", hunk.line + offset
end

--- The hunk that is nearest to the file's top, of those that are not folded.
---@param page review-summary.Page
---@return review-summary.ReadHunk?
local function opening_hunk(page)
  return vim.iter(page.file.hunks):find(function(hunk)
    return not pages.is_folded(page, hunk)
  end)
end

--- Scrolls, unless all of the hunk from `line` on is on screen already.
---@param page review-summary.Page
---@param side review-summary.Side
---@param window integer
---@param line integer
---@param hunk review-summary.ReadHunk
---@param how review-summary.Arrival
local function bring_into_view(page, side, window, line, hunk, how)
  local first, count = pages.span(hunk, side)
  local last_line, height = scroll.last_line(window), scroll.height(window)
  local is_at_the_end = line > last_line
  line = math.min(line, last_line)
  virtual_lines.draw_around(page, side, line)
  vim.api.nvim_win_call(window, function()
    local view = vim.fn.winsaveview()
    vim.fn.cursor(line, 1)
    vim.cmd("normal! ^zv")
    vim.fn.winrestview({ topline = view.topline, topfill = view.topfill, leftcol = 0 })
  end)

  local fill = scroll.rows_of(window, line)
  -- The row after the hunk is measured too, since threads and padding hang on that.
  local after = math.min(math.max(first + count, line), line + height, last_line)
  local range = { start_row = line - 1, start_vcol = 0, end_row = after - 1 }
  local rows = vim.api.nvim_win_text_height(window, range).all + (is_at_the_end and height or 0)
  local top = scroll.view(window).topline
  local is_near = not how.must_scroll and top <= line and line <= vim.fn.line("w$", window)
  local above = is_near and scroll.rows_above(window, line)
  if above and above >= fill and above + rows <= height then
    return
  end

  -- The fold above the context names the function, so it is shown too.
  local margin = line > first and 2 or folds.CONTEXT + 1
  local spare = height - fill - rows
  if spare > margin and not how.from_unread then
    margin = math.max(margin, math.floor(spare / 3))
  end
  -- No rows are left empty under the file's end while there is more to show above.
  margin = math.max(margin, height - fill - scroll.rows_to_the_end(window, line, height))
  if hunk == page.file.hunks[1] and line <= first then
    -- A file's notes are at its very top.
    margin = math.max(margin, math.min(spare, math.floor(height / 2)))
  end
  if page.chapter and hunk == opening_hunk(page) and line <= first then
    -- So is a chapter's text, which is to be read before any of the hunk.
    margin = height
  end
  -- The margin gives way to the hunk's first three rows, and those to the virtual lines above it.
  local most_above = height - math.min(rows, 3)
  local least_above = math.min(fill, height - 1)
  scroll.place(window, line, math.max(math.min(fill + margin, most_above), least_above))
end

---@param tab review-summary.ReadTab
---@param hunk review-summary.ReadHunk
---@param how? review-summary.Arrival
function M.to_hunk(tab, hunk, how)
  how = how or {}
  local page = assert(state.page(tab), "no page is on display")
  local side, line = start_of(tab, page, hunk, how.from_unread)
  local window = state.windows(tab)[side]
  bring_into_view(page, side, window, line, hunk, how)
  if vim.api.nvim_get_current_win() ~= tab.panel then
    windows.enter(window)
  end
  draw.screen(tab, side)
end

--- The hunk to start a file at: its first unread one, or else its first. None is mechanical.
---@param page review-summary.Page
---@return review-summary.ReadHunk?
function M.first_hunk(page)
  if page.card and page.card.is_ahead then
    local line = page.card.line
    return { line = line, count = 0, old_line = line, old_count = 0 }
  end
  local first
  for _, hunk in ipairs(page.file.hunks) do
    if pages.needs_reading(page, hunk) then
      return hunk
    end
    first = first or (not hunk.edit and hunk or nil)
  end
  return first
end

return M
