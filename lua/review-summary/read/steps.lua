--- Moving through the comparison: by file, by hunk, and into a deletion.
local cursor = require("review-summary.read.cursor")
local draw = require("review-summary.read.draw")
local folds = require("review-summary.read.folds")
local jump = require("review-summary.jump")
local layout = require("review-summary.read.layout")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local show = require("review-summary.read.show")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local virtual_lines = require("review-summary.read.virtual_lines")
local windows = require("review-summary.ui.windows")

local M = {}

---@param tab review-summary.ReadTab
---@param step 1|-1
---@param pick? fun(page: review-summary.Page): review-summary.ReadHunk?
function M.file(tab, step, pick)
  local count = pick and 1 or vim.v.count1
  show.await_order(tab)
  local path = tab.heading_to or show.path(tab)
  for _ = 1, count do
    path = task.need(state.file_after(tab, path, step), "there is no file to go to").path
  end
  show.file(tab, path --[[@as string]], pick)
end

--- Goes to the next or the previous hunk, and after a file's last one into the next file.
---@param tab review-summary.ReadTab
---@param step 1|-1
function M.hunk(tab, step)
  task.need(not tab.heading_to)
  local page = state.page(tab)
  if page then
    local window, side = state.focus(tab)
    local line, hunks = vim.fn.line(".", window), page.file.hunks
    -- A deletion at the very end has the cursor on the last line, which is before it.
    local is_last_line = line == scroll.last_line(window)
    local index = step > 0 and pages.hunk_from(page, side, line + (is_last_line and 1 or 0)) + 1
      or pages.hunk_from(page, side, line - 1)
    local found, left = nil, vim.v.count1
    while hunks[index] and left > 0 do
      if not pages.is_folded(page, hunks[index]) then
        found, left = hunks[index], left - 1
      end
      index = index + step
    end
    if found then
      cursor.to_hunk(tab, found)
      return
    end
  end
  M.file(tab, step, function(other)
    local hunks = vim.tbl_filter(function(hunk)
      return not hunk.edit
    end, other.file.hunks)
    return hunks[step > 0 and 1 or #hunks]
  end)
end

--- Goes to the page's old text, which opens under the file unless it is beside it.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param lines integer how many there are to show
local function enter_old_text(tab, page, lines)
  if not state.windows(tab).old then
    local most = math.floor(vim.api.nvim_win_get_height(tab.code) * 2 / 3)
    layout.show_old(tab, page, "below")
    vim.api.nvim_win_set_height(tab.old, math.min(math.max(lines + 7, 10), most))
    draw.all(tab)
  end
  windows.enter(state.windows(tab).old)
end

--- Opens the deletion that is nearest to the cursor in a real buffer.
---@param tab review-summary.ReadTab
function M.deletion(tab)
  local nothing = "nothing was deleted from this file"
  local page = task.need(state.page(tab), nothing)
  local window, side = state.focus(tab)
  local index = pages.nearest_hunk(page, side, vim.fn.line(".", window), function(hunk)
    return hunk.old_count > 0
  end)
  local hunk = page.file.hunks[task.need(index, nothing)]
  enter_old_text(tab, page, hunk.old_count)
  local line = pages.first_unread(page, hunk, "old") or hunk.old_line
  if tab.is_paired then
    vim.api.nvim_win_set_cursor(0, { line, 0 })
  else
    scroll.place(vim.api.nvim_get_current_win(), line, 3)
  end
  draw.screen(tab)
end

--- A file of the comparison, and perhaps a line in one of its two texts.
---@alias review-summary.ChangedPlace
---| { path: string, side?: review-summary.Side, line?: integer, column?: integer }

--- Goes to a place. A deleted line is shown among the file's own, if its hunk is short enough.
---@param tab review-summary.ReadTab
---@param place review-summary.ChangedPlace
---@param how? { opens_old_text: boolean } to have the cursor on a deleted line in any case
function M.place(tab, place, how)
  windows.enter(tab.code)
  show.file(tab, place.path)
  local page, side, line = task.need(state.page(tab)), place.side, place.line
  if not (side and line) then
    return
  end
  local hunk = pages.hunk_with(page, side, line)
  page.shows_mechanical = page.shows_mechanical or (hunk and hunk.edit) ~= nil
  local old_line = side == "old" and line or pages.partner(page, "new", line)
  page.revealed[old_line] = math.max(page.revealed[old_line] or 0, old_line)
  draw.all(tab)
  if side == "old" and page.is_inline then
    local is_short = hunk and hunk.old_count <= scroll.height(tab.code) * 2 / 3
    if hunk and is_short and not (how and how.opens_old_text) then
      cursor.to_hunk(tab, hunk, { must_scroll = true })
      return
    end
    enter_old_text(tab, page, hunk and hunk.old_count or 1)
  end
  local window = task.need(state.windows(tab)[side])
  windows.enter(window)
  line = math.min(line, scroll.last_line(window))
  virtual_lines.draw_around(page, side, line)
  -- The line's hunk is shown from its start, with its deletion, if that leaves the line on screen.
  local start, height = hunk and pages.span(hunk, side) or line, scroll.height(window)
  local above = scroll.rows_of(window, start) + line - start + folds.CONTEXT
  scroll.place(window, line, math.min(above, math.floor(height * 3 / 4)))
  vim.api.nvim_win_set_cursor(window, { line, (place.column or 1) - 1 })
  vim.cmd("normal! zv")
  draw.screen(tab)
  jump.flash(line)
end

--- Goes to the old text of the file in the window, for a jump to a comment on the base's lines.
---@param tab review-summary.ReadTab
---@param base_line? integer
---@return integer? line where that is in the old text
function M.enter_base(tab, base_line)
  show.refresh(tab, true)
  local page = state.here() == tab and state.page(tab)
  if not (page and (page.side == "old" or pages.has_two_sides(page))) then
    return task.need(nil, "this comparison has no old text of that file")
  end
  enter_old_text(tab, page, 1)
  for line, in_base in ipairs(base_line and page.file.base_lines or {}) do
    if in_base >= base_line then
      return line
    end
  end
  return base_line
end

return M
