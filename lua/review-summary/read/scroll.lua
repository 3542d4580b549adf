--- Measuring and scrolling a window in screen rows, with its folds and virtual lines counted.
local pages = require("review-summary.read.page")
local state = require("review-summary.read.state")

local M = {}

---@param window integer
---@return integer
function M.last_line(window)
  return vim.api.nvim_buf_line_count(vim.api.nvim_win_get_buf(window))
end

--- The rows that a window has for text.
---@param window integer
---@return integer
function M.height(window)
  return vim.fn.getwininfo(window)[1].height
end

---@param window integer
---@return review-summary.Measures
function M.measure(window)
  local info = vim.fn.getwininfo(window)[1]
  return {
    gutter = info.textoff,
    signs = math.max(info.textoff - vim.wo[window].numberwidth, 0),
    width = math.max(info.width - info.textoff, 8),
    height = info.height,
    tabstop = vim.bo[info.bufnr].tabstop,
  }
end

--- The first and the last line on screen. The first counts even if it is taller than the window.
---@param window integer
---@return integer top
---@return integer bottom
function M.lines_on_screen(window)
  local top = vim.fn.line("w0", window)
  return top, math.max(vim.fn.line("w$", window), top)
end

--- Whether a line is inside a closed fold.
---@param window integer
---@param line integer
---@return boolean
function M.is_folded(window, line)
  return vim.api.nvim_win_call(window, function()
    return vim.fn.foldclosed(line) > 0
  end)
end

--- The virtual lines above a line, and the rows of its own text.
---@param window integer
---@param line integer
---@return integer fill
---@return integer rows
function M.rows_of(window, line)
  local height = vim.api.nvim_win_text_height(window, { start_row = line - 1, end_row = line - 1 })
  return height.fill, height.all - height.fill
end

---@param window integer
---@return vim.fn.winsaveview.ret
function M.view(window)
  return vim.api.nvim_win_call(window, vim.fn.winsaveview)
end

--- How many rows there are from a window's top to a line's text. It is negative for a line above.
---@param window integer
---@param line integer
---@return integer
function M.rows_above(window, line)
  local view = M.view(window)
  if line <= view.topline then
    return line == view.topline and view.topfill or -1
  end
  local between = { start_row = view.topline - 1, start_vcol = 0, end_row = line - 1, end_vcol = 0 }
  return view.topfill + vim.api.nvim_win_text_height(window, between).all
end

--- The rows from a line's text to the end of the file, or some number over `limit`.
---@param window integer
---@param line integer
---@param limit integer
---@return integer
function M.rows_to_the_end(window, line, limit)
  local last, reached = M.last_line(window), line
  vim.api.nvim_win_call(window, function()
    for _ = 1, limit do
      reached = math.min(math.max(reached, vim.fn.foldclosedend(reached)) + 1, last)
    end
  end)
  local rest = { start_row = line - 1, start_vcol = 0 }
  return reached < last and limit + 1 or vim.api.nvim_win_text_height(window, rest).all
end

--- Scrolls so that a line's text starts `rows` under the top, as far as the file's start allows.
---@param window integer
---@param line integer
---@param rows integer
---@param cursor? integer the line for the cursor; `line` by default
function M.place(window, line, rows, cursor)
  vim.api.nvim_win_call(window, function()
    local function start_of(any)
      local fold = vim.fn.foldclosed(any)
      return fold > 0 and fold or any
    end
    local top = start_of(line)
    local fill = M.rows_of(window, top)
    while rows > fill and top > 1 do
      local above = start_of(top - 1)
      local fill_above, height = M.rows_of(window, above)
      if rows < fill + height then
        break
      end
      top, rows, fill = above, rows - fill - height, fill_above
    end
    local view = { topline = top, topfill = math.min(rows, fill), skipcol = 0 }
    view.lnum = math.max(cursor or line, top)
    vim.fn.winrestview(view)
  end)
end

--- The window that led when the two sides were last levelled, and how it was scrolled.
---@type { window: integer, topline: integer, topfill: integer }?
local levelled_at

--- Whether that window has scrolled since. Neovim fires no event when it does so by itself.
---@return boolean
function M.has_drifted()
  if not (levelled_at and vim.api.nvim_win_is_valid(levelled_at.window)) then
    return false
  end
  local view = M.view(levelled_at.window)
  return view.topline ~= levelled_at.topline or view.topfill ~= levelled_at.topfill
end

--- Brings the other side level with `side`. 'scrollbind' drifts where there are virtual lines.
---@param tab review-summary.ReadTab
---@param side review-summary.Side
---@param prepare fun(side: review-summary.Side, line: integer) draws what is around a line
function M.level(tab, side, prepare)
  local page, by_side = state.page(tab), state.windows(tab)
  local lead, other = by_side[side], by_side[pages.OTHER[side]]
  if not (page and tab.is_paired and lead and other) then
    return
  end
  -- Lines that were only just drawn may have pushed the cursor off screen, and this scrolls to it.
  vim.fn.line("w0", lead)
  local view, last, height = M.view(lead), M.last_line(other), M.height(lead)
  levelled_at = { window = lead, topline = view.topline, topfill = view.topfill }
  local partner, own = pages.partner(page, side, view.topline)
  prepare(pages.OTHER[side], math.min(partner, last))
  if partner > last or own > M.last_line(lead) then
    -- Only lines that the other side lacks are left, and no window scrolls past its last line.
    M.place(other, last, 0)
    return
  end
  local is_far = own - view.topline >= height
  local rows = is_far and height or M.rows_above(lead, own)
  M.place(other, partner, math.min(rows, height - 1))

  -- A cursor that is off screen would scroll its window back.
  local cursor, level_with = pages.partner(page, side, view.lnum)
  if level_with ~= view.lnum then
    cursor = cursor - 1
  end
  vim.api.nvim_win_call(other, function()
    local top = vim.fn.winsaveview().topline
    local lnum = math.max(top, math.min(cursor, last))
    vim.fn.winrestview({ lnum = lnum, col = view.col, leftcol = view.leftcol })
  end)
end

return M
