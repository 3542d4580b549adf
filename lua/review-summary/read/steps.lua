--- Moving through the comparison: by file, by hunk, and into a deletion.
local cursor = require("review-summary.read.cursor")
local draw = require("review-summary.read.draw")
local layout = require("review-summary.read.layout")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local show = require("review-summary.read.show")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

---@param tab review-summary.ReadTab
---@param step 1|-1
---@param pick? fun(page: review-summary.Page): review-summary.ReadHunk?
function M.file(tab, step, pick)
  local path = tab.heading_to or show.path(tab)
  for _ = 1, pick and 1 or vim.v.count1 do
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
    if hunks[index] then
      index = math.max(1, math.min(index + step * (vim.v.count1 - 1), #hunks))
      cursor.to_hunk(tab, hunks[index])
      return
    end
  end
  M.file(tab, step, function(other)
    return other.file.hunks[step > 0 and 1 or #other.file.hunks]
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
