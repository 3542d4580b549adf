--- Folding the unchanged stretches of a page, on both its sides.
local canvas = require("review-summary.ui.canvas")
local edits = require("review-summary.read.edits")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

M.TEXT = "v:lua.require'review-summary.read.folds'.text()"
--- Unchanged lines shown on either side of a hunk.
M.CONTEXT = 3
--- A fold of fewer lines would save nothing.
local MIN_LINES = 3
--- `open_a_bit` shows this many more lines at each end of a fold.
local STEP = 10
--- Folds are made this many at a time, the nearest first.
local BATCH = 80

---@class review-summary.Fold
---@field old integer its first line on each side
---@field new integer
---@field count integer
---@field is_open? boolean

--- Removes a window's folds. One that is made by hand is closed at any 'foldlevel', so this level
--- only leaves open those that another plugin adds.
local CLEAR = { "setlocal foldmethod=manual foldenable foldlevel=99", "normal! zE" }

---@class review-summary.MadeFolds
---@field folds review-summary.Fold[] those that the windows surely have by now
---@field planned review-summary.Fold[] those that they will have
---@field key? integer[] the texts that they were made for

local made = { folds = {}, planned = {} } ---@type review-summary.MadeFolds

--- The stretches of new lines that stay on show. They may overlap.
---@param page review-summary.Page
---@return table<integer, integer> by first line, the last
local function kept_lines(page)
  local kept = {}
  local function keep(first, last)
    kept[first] = math.max(kept[first] or last, last)
  end
  for _, hunk in ipairs(page.file.hunks) do
    if not pages.is_folded(page, hunk) then
      keep(hunk.line - M.CONTEXT, hunk.line + hunk.count - 1 + M.CONTEXT)
    end
  end
  for _, alert in ipairs(page.alerts) do
    local line = alert.side == "old" and pages.partner(page, "old", alert.line) or alert.line
    keep(line, line)
  end
  for _, comment in ipairs(page.file.comments) do
    local first, last = comment.line or 1, comment.end_line or 1
    if comment.side == "old" then
      first, last = pages.partner(page, "old", first), pages.partner(page, "old", last)
    end
    keep(first - 1, last + 1)
  end
  for first, last in pairs(page.revealed) do
    keep(pages.partner(page, "old", first), (pages.partner(page, "old", last)))
  end
  if page.card then
    keep(page.card.line - M.CONTEXT, page.card.line + M.CONTEXT)
  end
  if #page.file.notes > 0 or page.chapter then
    -- Notes and a chapter's text hang on the first line, so that line must not be folded.
    keep(1, 1)
  end
  return kept
end

---@param page review-summary.Page
---@param last_line integer
---@return review-summary.Fold[]
local function plan(page, last_line)
  local folds, free = {}, 1
  local kept = kept_lines(page)
  kept[last_line + 1] = last_line + 1
  local starts = vim.tbl_keys(kept)
  table.sort(starts)
  for _, first in ipairs(starts) do
    local count = math.min(first, last_line + 1) - free
    if count >= MIN_LINES then
      table.insert(folds, { new = free, old = pages.partner(page, "new", free), count = count })
    end
    free = math.max(free, kept[first] + 1)
  end
  return folds
end

---@param folds review-summary.Fold[]
---@param side review-summary.Side
---@param line integer
---@return integer index of the last fold that starts at or before the line, or 0
local function fold_from(folds, side, line)
  return pages.last_from(folds, side, line)
end

--- Runs Ex commands in a window, and leaves it scrolled as it was.
---@param window integer
---@param commands string[]
local function run_in(window, commands)
  vim.api.nvim_win_call(window, function()
    local view = vim.fn.winsaveview()
    vim.cmd(table.concat(commands, "\n"))
    vim.fn.winrestview(view)
  end)
end

--- The windows that have the folds. The old text has none while it is under the file.
---@param tab review-summary.ReadTab
---@return table<review-summary.Side, integer>
local function folded_windows(tab)
  local by_side = state.windows(tab)
  return { new = by_side.new, old = tab.is_paired and by_side.old or nil }
end

---@param tab review-summary.ReadTab
---@param folds review-summary.Fold[]
local function create(tab, folds)
  for side, window in pairs(folded_windows(tab)) do
    local commands = {}
    for index, fold in ipairs(folds) do
      commands[index] = ("silent! %d,%dfold"):format(fold[side], fold[side] + fold.count - 1)
    end
    run_in(window, commands)
  end
end

--- Replaces the windows' folds. Those near `around` are made at once, and the rest in the
--- background, so that a file with thousands of them opens without a wait.
---@param tab review-summary.ReadTab
---@param folds review-summary.Fold[]
---@param key integer[] the texts that they are made for
---@param around integer
local function replace(tab, folds, key, around)
  local mine = { folds = {}, planned = folds, key = key }
  made = mine
  for _, window in pairs(folded_windows(tab)) do
    run_in(window, CLEAR)
  end
  local first = math.max(1, fold_from(folds, "new", around) - BATCH / 2)
  mine.folds = vim.list_slice(folds, first, first + BATCH - 1)
  create(tab, mine.folds)
  task.background(function()
    local rest = vim.list_extend(vim.list_slice(folds, 1, first - 1), folds, first + BATCH)
    for start = 1, #rest, BATCH do
      task.pause()
      if made ~= mine then
        return
      end
      create(tab, vim.list_slice(rest, start, start + BATCH - 1))
    end
    mine.folds = folds
  end)
end

---@param a review-summary.Fold[]
---@param b review-summary.Fold[]
---@return boolean
local function are_same(a, b)
  for index, fold in ipairs(#a == #b and a or {}) do
    if fold.new ~= b[index].new or fold.count ~= b[index].count then
      return false
    end
  end
  return #a == #b
end

--- Has the next `update` make the folds anew.
function M.forget()
  made = { folds = {}, planned = {} }
end

--- Makes the page's folds, unless the windows have just those.
---@param tab review-summary.ReadTab
---@param around integer the line near which they are needed first
---@param keeps_cursor? boolean whether the cursor's line stays on show if it is now
function M.update(tab, around, keeps_cursor)
  local page = state.page(tab)
  if not page or page.side ~= "new" or page.file.shows == "notes" then
    return
  end
  local last_line = scroll.last_line(tab.code)
  local folds = plan(page, last_line)
  local fold = folds[fold_from(folds, "new", around)]
  local would_hide_cursor = keeps_cursor and fold and around < fold.new + fold.count
  if would_hide_cursor and not scroll.is_folded(tab.code, around) then
    local old = pages.partner(page, "new", around)
    page.revealed[math.max(old - M.CONTEXT, 1)] = old + M.CONTEXT
    -- A jump to a mechanical line has asked to see what changed there.
    page.shows_mechanical = page.shows_mechanical or pages.hunk_with(page, "new", around) ~= nil
    folds = plan(page, last_line)
  end

  local key = { page.buffer, page.tick, tab.is_paired and tab.old_buffer or 0 }
  if not (vim.deep_equal(key, made.key) and are_same(folds, made.planned)) then
    replace(tab, folds, key, around)
  end
end

--- Whether the folds on screen are not just ours. A plugin such as nvim-ufo replaces them with its
--- own, which look the same and may hide changed lines.
---@param tab review-summary.ReadTab
---@param side review-summary.Side
---@return boolean
local function are_foreign(tab, side)
  local window = state.windows(tab)[side]
  local ours = folded_windows(tab)[side] and made or { folds = {}, planned = {} }
  ---@return review-summary.Fold?
  local function fold_with(folds, line)
    local fold = folds[fold_from(folds, side, line)]
    return fold and line < fold[side] + fold.count and fold or nil
  end
  local line, bottom = scroll.lines_on_screen(window)
  return vim.api.nvim_win_call(window, function()
    while line <= bottom do
      local fold, level = fold_with(ours.planned, line), vim.fn.foldlevel(line)
      local closed_end = vim.fn.foldclosedend(line)
      local is_added = level > (fold and 1 or 0)
      local is_missing = level == 0 and fold_with(ours.folds, line)
      local is_resized = fold and closed_end > 0 and closed_end ~= fold[side] + fold.count - 1
      if is_added or is_missing or is_resized then
        return true
      end
      line = math.max(line, closed_end) + 1
    end
    return false
  end)
end

--- Puts our folds back on one side, if they were replaced.
---@param tab review-summary.ReadTab
---@param side review-summary.Side
---@return boolean were_replaced
function M.repair(tab, side)
  if not are_foreign(tab, side) then
    return false
  end
  run_in(state.windows(tab)[side], CLEAR)
  M.forget()
  M.update(tab, vim.fn.line(".", tab.code))
  return true
end

--- Notes which folds on screen the user has opened or closed with Neovim's own keys, and does the
--- same on the other side.
---@param tab review-summary.ReadTab
---@param side review-summary.Side
function M.follow(tab, side)
  local page, by_side = state.page(tab), folded_windows(tab)
  local window, other = by_side[side], by_side[pages.OTHER[side]]
  if not (page and window) or pages.is_edited(page) or are_foreign(tab, side) then
    return
  end
  local first = math.max(1, fold_from(made.folds, side, vim.fn.line("w0", window)))
  for index = first, fold_from(made.folds, side, vim.fn.line("w$", window)) do
    local fold = made.folds[index]
    local is_open = not scroll.is_folded(window, fold[side])
    if is_open ~= (fold.is_open or false) then
      fold.is_open = is_open
      local last = pages.partner(page, "new", fold.new + fold.count - 1)
      page.revealed[fold.old] = is_open and last or nil
      if other then
        local command = is_open and "foldopen" or "foldclose"
        run_in(other, { ("silent! %d%s"):format(fold[pages.OTHER[side]], command) })
      end
    end
  end
end

--- The folded mechanical hunks from one new line to another.
---@param page review-summary.Page
---@param first integer
---@param last integer
---@return review-summary.ReadHunk[]
local function mechanical_hunks(page, first, last)
  local found, hunks = {}, page.file.hunks
  -- A deletion at the very end belongs to the line after the last.
  last = last == vim.api.nvim_buf_line_count(page.buffer) and last + 1 or last
  local start = math.max(pages.hunk_from(page, "new", first - 1), 1)
  for index = start, pages.hunk_from(page, "new", last) do
    local hunk = hunks[index]
    if pages.is_folded(page, hunk) and first < hunk.line + math.max(hunk.count, 1) then
      table.insert(found, hunk)
    end
  end
  return found
end

--- Shows some more of the fold that is nearest to the cursor, at each end that touches a hunk. If
--- mechanical lines are in that fold or nearer, it shows those of the whole file in full.
---@param tab review-summary.ReadTab
function M.open_a_bit(tab)
  local page = task.need(state.page(tab))
  local window, side = state.focus(tab)
  local line = vim.fn.line(".", window)
  local nearest, least = nil, math.huge
  for _, fold in ipairs(made.folds) do
    local distance = math.max(fold[side] - line, line - (fold[side] + fold.count - 1), 0)
    if distance < least and not fold.is_open then
      nearest, least = fold, distance
    end
  end
  local first, reach =
    line - math.min(least, line), line + math.min(least, scroll.last_line(window))
  if nearest then
    first, reach = math.min(first, nearest.new), math.max(reach, nearest.new + nearest.count - 1)
  end
  if side == "new" and #mechanical_hunks(page, first, reach) > 0 then
    page.shows_mechanical = true
    M.update(tab, line)
    return
  end
  local fold = task.need(nearest, "nothing is folded here")
  local step = math.min(STEP * vim.v.count1, fold.count)
  local last = fold.old + fold.count - 1
  local is_at_end = fold.new + fold.count > scroll.last_line(tab.code)
  if fold.new > 1 or is_at_end then
    page.revealed[fold.old] = fold.old + step - 1
  end
  if not is_at_end then
    page.revealed[last - step + 1] = last
  end
  M.update(tab, fold.new)
  if least == 0 then
    -- The cursor stays on what is left of the fold, so that the key can be pressed again.
    local left = fold[side] + (fold.new > 1 and math.min(step, fold.count - 1) or 0)
    vim.api.nvim_win_set_cursor(window, { left, 0 })
  end
end

--- Folds again whatever was opened.
---@param tab review-summary.ReadTab
function M.close_all(tab)
  local page = task.need(state.page(tab))
  page.revealed, page.shows_mechanical = {}, nil
  M.forget()
  M.update(tab, vim.fn.line(".", tab.code))
end

--- The title of the function or other block that the lines after a fold are in.
---@param page review-summary.Page
---@param after integer the first new line after the fold
---@return string?
local function title_after(page, after)
  local blocks = page.file.blocks
  local index = pages.last_from(blocks, "line", after - 1)
  -- The block that counts is the next hunk's, and not one that ends in the lines before it.
  local hunk = page.file.hunks[pages.hunk_from(page, "new", after - 1) + 1]
  local inside = hunk and hunk.line - after <= M.CONTEXT and hunk.line or after
  if hunk and hunk.count == 0 then
    -- A deletion's line is the one after it, which may be past the block's end.
    inside = inside - 1
  end
  while index > 0 and blocks[index].end_line < inside do
    index = index - 1
  end
  return index > 0 and blocks[index].title or nil
end

--- The titles of the edits that a fold hides lines of.
---@param page review-summary.Page
---@param first integer
---@param last integer
---@return string[]
local function edit_titles(page, first, last)
  local tab, titles, is_named = state.get(), {}, {}
  for _, hunk in ipairs(mechanical_hunks(page, first, last)) do
    local edit = tab and not is_named[hunk.edit] and edits.by_id(tab, hunk.edit)
    is_named[hunk.edit], titles[#titles + 1] = true, edit and edits.short_title(edit) or nil
  end
  return titles
end

--- The value of 'foldtext'. It names the edits that are folded, or else the function that the lines
--- after the fold are in.
---@return [string, string?][]
function M.text()
  local first, last = vim.v.foldstart, vim.v.foldend
  local row = { { text.counted(last - first + 1, "line"), "Fold" } }
  local side, page = state.side_of(vim.api.nvim_get_current_win())
  local titles = page and edit_titles(page, first, last) or {}
  if #titles > 0 then
    table.insert(row, { "  ≈ " .. text.clean(table.concat(titles, "; ")), "FoldTitle" })
  elseif side and page then
    local after = side == "old" and pages.partner(page, "old", last) + 1 or last + 1
    local title = title_after(page, after)
    if title then
      table.insert(row, { "  " .. text.clean(title), "FoldTitle" })
    end
  end
  local info = vim.fn.getwininfo(vim.api.nvim_get_current_win())[1]
  return canvas.chunks(canvas.clip(row, info.width - info.textoff))
end

return M
