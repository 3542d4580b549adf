--- Going through a page's unread lines a screen at a time.
local cursor = require("review-summary.read.cursor")
local draw = require("review-summary.read.draw")
local key_names = require("review-summary.read.key_names")
local long_lines = require("review-summary.read.long_lines")
local notify = require("review-summary.ui.notify")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local seen = require("review-summary.read.seen")
local state = require("review-summary.read.state")
local steps = require("review-summary.read.steps")
local unhide = require("review-summary.read.unhide")

local M = {}

--- Draws the page, and notes which lines are on screen. Keys that were typed ahead must not mark
--- what was never drawn.
---@param tab review-summary.ReadTab
function M.note_screen(tab)
  unhide.page(tab)
  draw.screen(tab)
  vim.cmd.redraw()
  seen.note(tab)
end

--- The hunks that are on screen, if only in part. A folded one is not.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@return review-summary.ReadHunk[]
function M.hunks_on_screen(tab, page)
  local is_on_screen = {}
  for side, window in pairs(state.windows(tab)) do
    local top, bottom = scroll.lines_on_screen(window)
    for _, hunk in ipairs(page.file.hunks) do
      local first, count = pages.span(hunk, side)
      -- Deleted lines are drawn above the hunk's first line, which may itself be off the screen.
      is_on_screen[hunk] = is_on_screen[hunk]
        or (first <= bottom + 1 and top < first + math.max(count, 1))
    end
  end
  return vim.tbl_filter(function(hunk)
    return is_on_screen[hunk] and not pages.is_folded(page, hunk)
  end, page.file.hunks)
end

--- Takes some hunks' lines that have been on screen off the page's unread ones.
---@param page review-summary.Page
---@param hunks review-summary.ReadHunk[]
---@return table<review-summary.Side, integer[]>
function M.take_seen_lines(page, hunks)
  local lines = { old = {}, new = {} }
  for side, taken in pairs(lines) do
    for _, hunk in ipairs(hunks) do
      local first, count = pages.span(hunk, side)
      for line = first, first + count - 1 do
        if page[side].unread[line] and page[side].seen[line] then
          page[side].unread[line] = nil
          table.insert(taken, line)
        end
      end
    end
  end
  return lines
end

--- Scrolls to the rest of a line on screen that is cut off.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@return boolean was_cut_off
function M.show_rest_of_line(tab, page)
  local scrolled = long_lines.show_more(tab, page, M.hunks_on_screen(tab, page))
  if scrolled then
    draw.screen(tab, scrolled)
  end
  return scrolled ~= nil
end

--- Says so if a hunk has a line on screen that paging will not go through, and what to do instead.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@return boolean has_one
function M.announce_too_long(tab, page, hunk)
  local line = long_lines.too_long(tab, page, hunk)
  if line then
    local key = key_names.all("reviewed")[1] or ":ReviewSummary reviewed"
    local effect = tab.verifying and "agrees without it" or "marks the whole file"
    notify.info(("line %d is too long to show; %s %s"):format(line, key, effect))
  end
  return line ~= nil
end

--- Goes to where a hunk is unread.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@param has_advanced boolean whether any line was just taken off the unread ones
function M.to_unread(tab, page, hunk, has_advanced)
  local window = state.focus(tab)
  local before = scroll.view(window)
  cursor.to_hunk(tab, hunk, { from_unread = true })
  local has_moved = not vim.deep_equal(before, scroll.view(window))
  if not (has_advanced or has_moved) and pages.first_unread(page, hunk, "old") then
    -- The window is too small for the deletion to show in it.
    steps.deletion(tab)
  end
end

---@param page review-summary.Page
---@return review-summary.ReadHunk?
function M.first_hunk_left(page)
  return vim.iter(page.file.hunks):find(function(hunk)
    return pages.needs_reading(page, hunk)
  end)
end

--- Whether a line that needs reading has never been on screen.
---@param page review-summary.Page
---@return boolean
function M.has_unseen_lines(page)
  for side in pairs(pages.OTHER) do
    for line in pairs(page[side].unread) do
      local hunk = not page[side].seen[line] and pages.hunk_with(page, side, line)
      if hunk and not hunk.edit then
        return true
      end
    end
  end
  return false
end

--- Turns to the first of those lines. Nothing is stored.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@return boolean was_any
function M.show_unseen(tab, page)
  M.note_screen(tab)
  if not M.has_unseen_lines(page) then
    return false
  elseif M.show_rest_of_line(tab, page) then
    return true
  end
  local taken = M.take_seen_lines(page, page.file.hunks)
  local hunk = assert(M.first_hunk_left(page))
  draw.lines(tab)
  if not M.announce_too_long(tab, page, hunk) then
    M.to_unread(tab, page, hunk, #taken.old + #taken.new > 0)
  end
  return true
end

return M
