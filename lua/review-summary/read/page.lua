--- One file of the comparison, with the look-ups that drawing it needs.
local M = {}

---@class review-summary.PageSide
---@field unread table<integer, true> by line
---@field words table<integer, integer[][]> by line, the byte ranges that changed
---@field invisible table<integer, review-summary.InvisibleRun[]> by line
---@field seen table<integer, true> the changed lines that have been on screen
---@field bytes_seen table<integer, integer> of a line that is cut off, how many from its start

--- Why `verify` stops at a page. It is drawn above the line at which the page is entered.
---@class review-summary.Card
---@field line integer
---@field is_ahead? boolean whether the page is still to be entered there, and not at an unread line
---@field leads review-summary.Chunk[] a sentence each
---@field comment? review-summary.Comment

---@class review-summary.Page
---@field file review-summary.ReadFile
---@field side review-summary.Side the text that the file's window holds
---@field old review-summary.PageSide
---@field new review-summary.PageSide
---@field uncovered table<integer, true> the added lines that never ran
---@field colours table<integer, review-summary.Colour[]> of the old lines, as far as known
---@field revealed table<integer, integer> old lines that were unfolded, from the first to the last
---@field whole_hunks review-summary.ReadHunk[] the file's, before the brief cut them by edit
---@field alerts review-summary.AlertFact[]
---@field chapter? review-summary.ShownChapter the one whose text heads it
---@field card? review-summary.Card only a stop's page has one
---@field shows_mechanical? boolean whether the reader has unfolded the mechanical hunks
---@field is_inline? boolean whether deleted lines are drawn among the file's own
---@field buffer? integer once it is shown
---@field tick? integer the buffer's text that it is for
---@field is_stale? boolean whether anything may have changed since it was fetched

M.OTHER = { old = "new", new = "old" }

---@param unread integer[]
---@param words integer[][]
---@param invisible review-summary.InvisibleRun[]
---@return review-summary.PageSide
local function index_side(unread, words, invisible)
  local side = { unread = {}, words = {}, invisible = {}, seen = {}, bytes_seen = {} }
  for _, line in ipairs(unread) do
    side.unread[line] = true
  end
  for _, word in ipairs(words) do
    local line, start, stop = word[1], word[2], word[3]
    side.words[line] = side.words[line] or {}
    table.insert(side.words[line], { start, stop })
  end
  for _, run in ipairs(invisible) do
    side.invisible[run.line] = side.invisible[run.line] or {}
    table.insert(side.invisible[run.line], run)
  end
  return side
end

---@param a string[]
---@param b string[]
---@return boolean
local function are_same_lines(a, b)
  for index = 1, math.max(#a, #b) do
    if a[index] ~= b[index] then
      return false
    end
  end
  return true
end

---@param file review-summary.ReadFile
---@param earlier? review-summary.Page what still holds of it is kept
---@return review-summary.Page
function M.new(file, earlier)
  local page = {
    file = file,
    side = file.shows == "deleted" and "old" or "new",
    old = index_side(file.old_unread, file.old_words, file.old_invisible),
    new = index_side(file.new_unread, file.new_words, file.new_invisible),
    uncovered = {},
    colours = {},
    revealed = {},
    whole_hunks = file.hunks,
    alerts = {},
  }
  for _, line in ipairs(file.uncovered) do
    page.uncovered[line] = true
  end
  if earlier and earlier.file.path == file.path then
    page.shows_mechanical = earlier.shows_mechanical
    if are_same_lines(earlier.file.old_lines, file.old_lines) then
      page.colours, page.revealed = earlier.colours, earlier.revealed
    end
    if earlier.file.digest == file.digest then
      for side in pairs(M.OTHER) do
        page[side].seen, page[side].bytes_seen = earlier[side].seen, earlier[side].bytes_seen
      end
    end
  end
  return page
end

--- Whether a shown page's buffer has changed since, so that its hunks may be on other lines.
---@param page review-summary.Page
---@return boolean
function M.is_edited(page)
  return vim.api.nvim_buf_get_changedtick(page.buffer) ~= page.tick
end

--- A hunk's first line on one side, and how many it has there.
---@param hunk review-summary.ReadHunk
---@param side review-summary.Side
---@return integer first
---@return integer count
function M.span(hunk, side)
  if side == "old" then
    return hunk.old_line, hunk.old_count
  end
  return hunk.line, hunk.count
end

--- The index of the last item that starts at or before `line`, or 0.
---@param items table[] in order
---@param field string the one that has an item's first line
---@param line integer
---@return integer
function M.last_from(items, field, line)
  local low, high = 0, #items
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if items[middle][field] <= line then
      low = middle
    else
      high = middle - 1
    end
  end
  return low
end

--- The index of the last hunk that starts at or before a line, or 0.
---@param page review-summary.Page
---@param side review-summary.Side
---@param line integer
---@return integer
function M.hunk_from(page, side, line)
  return M.last_from(page.file.hunks, side == "old" and "old_line" or "line", line)
end

--- The hunk that a line is one of the changed lines of.
---@param page review-summary.Page
---@param side review-summary.Side
---@param line integer
---@return review-summary.ReadHunk?
function M.hunk_with(page, side, line)
  local hunk = page.file.hunks[M.hunk_from(page, side, line)]
  if hunk then
    local first, count = M.span(hunk, side)
    return line < first + count and hunk or nil
  end
end

--- How many lines a line is from a hunk. It is 0 within it.
---@param hunk review-summary.ReadHunk
---@param side review-summary.Side
---@param line integer
---@return integer
function M.distance(hunk, side, line)
  local first, count = M.span(hunk, side)
  return math.max(first - line, line - (first + math.max(count, 1) - 1), 0)
end

--- The index of the hunk that is nearest to a line, among those that `is_wanted`.
---@param page review-summary.Page
---@param side review-summary.Side
---@param line integer
---@param is_wanted? fun(hunk: review-summary.ReadHunk): boolean
---@return integer? index
---@return number distance in lines; 0 within it
function M.nearest_hunk(page, side, line, is_wanted)
  local best, least = nil, math.huge
  for index, hunk in ipairs(page.file.hunks) do
    local distance = M.distance(hunk, side, line)
    if distance < least and (not is_wanted or is_wanted(hunk)) then
      best, least = index, distance
    end
  end
  return best, least
end

--- The other side's line that is level with this one. If there is none, the next one that is
--- level with any.
---@param page review-summary.Page
---@param side review-summary.Side
---@param line integer
---@return integer partner
---@return integer own the line of this side that `partner` is level with
function M.partner(page, side, line)
  local hunk = page.file.hunks[M.hunk_from(page, side, line)]
  if not hunk then
    return line, line
  end
  local first, count = M.span(hunk, side)
  local other_first, other_count = M.span(hunk, M.OTHER[side])
  if line - first < math.min(count, other_count) then
    return other_first + line - first, line
  end
  local own = math.max(line, first + count)
  return other_first + other_count + own - first - count, own
end

--- A hunk's first unread line on one side.
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@param side review-summary.Side
---@return integer?
function M.first_unread(page, hunk, side)
  local first, count = M.span(hunk, side)
  for line = first, first + count - 1 do
    if page[side].unread[line] then
      return line
    end
  end
end

---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@return boolean
function M.is_unread(page, hunk)
  return (M.first_unread(page, hunk, "old") or M.first_unread(page, hunk, "new")) ~= nil
end

--- Whether reading on stops at a hunk. A mechanical one is left to its edit's stop.
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@return boolean
function M.needs_reading(page, hunk)
  return not hunk.edit and M.is_unread(page, hunk)
end

--- Whether a hunk is drawn as if it were unchanged code, since a mechanical edit explains it.
---@param page review-summary.Page
---@param hunk review-summary.ReadHunk
---@return boolean
function M.is_folded(page, hunk)
  return hunk.edit ~= nil and page.is_inline == true and not page.shows_mechanical
end

--- Whether there are two texts to put side by side.
---@param page review-summary.Page
---@return boolean
function M.has_two_sides(page)
  return page.side == "new" and #page.file.old_lines > 0 and #page.file.hunks > 0
end

return M
