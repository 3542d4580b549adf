--- The colour behind changed lines and words, and the sign beside them. Both are worked out as a
--- line is drawn, so a long file costs nothing extra, and no other window shows them.
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")

local M = {}

M.GUTTER = "%!v:lua.require'review-summary.read.tints'.gutter()"

--- Beside the sign of an added line that never ran.
M.UNCOVERED = "░"

--- Some schemes give a heading or quoted code a background. A line's tint goes under those syntax
--- colours, and a changed word's goes over them.
local LINE_PRIORITY, WORD_PRIORITY = 10, 140

local namespace = vim.api.nvim_create_namespace("review-summary.read.tints")

---@class review-summary.Tint each field but `sign` is a highlight group
---@field sign string
---@field gutter string
---@field line? string
---@field word? string

---@type table<review-summary.Side, review-summary.Tint>
local UNREAD = {
  new = {
    sign = "+",
    gutter = "ReviewSummaryAddedSign",
    line = "ReviewSummaryAddedLine",
    word = "ReviewSummaryAddedWord",
  },
  old = {
    sign = "−",
    gutter = "ReviewSummaryRemovedSign",
    line = "ReviewSummaryRemovedLine",
    word = "ReviewSummaryRemovedWord",
  },
}

---@type table<review-summary.Side, review-summary.Tint>
local READ = {
  new = { sign = "+", gutter = "LineNr", line = "ReviewSummaryAddedRead", word = UNREAD.new.line },
  old = {
    sign = "−",
    gutter = "LineNr",
    line = "ReviewSummaryRemovedRead",
    word = UNREAD.old.line,
  },
}

--- An unread mechanical line is faint too, so that a line which breaks the rule stands out.
---@type table<review-summary.Side, review-summary.Tint>
local UNFOLDED = {
  new = vim.tbl_extend("force", UNREAD.new, { line = READ.new.line }),
  old = vim.tbl_extend("force", UNREAD.old, { line = READ.old.line }),
}

--- A folded hunk's line that is shown as another hunk's context.
---@type review-summary.Tint
local MECHANICAL = { sign = "≈", gutter = "LineNr" }

--- How a changed line looks.
---@param page review-summary.Page
---@param side review-summary.Side
---@param line integer
---@return review-summary.Tint
function M.of(page, side, line)
  local hunk, tint = pages.hunk_with(page, side, line), UNREAD[side]
  if side == "new" and hunk and pages.is_folded(page, hunk) then
    return MECHANICAL
  end
  if not page[side].unread[line] then
    tint = READ[side]
  elseif hunk and hunk.edit then
    tint = UNFOLDED[side]
  end
  -- All of a new file would be tinted, unless an edit explains some of it and leaves exceptions.
  if side == "new" and page.file.kind == "added" and page.file.hunks == page.whole_hunks then
    local gutter = page.new.unread[line] and "ReviewSummaryAdded" or "LineNr"
    return { sign = tint.sign, gutter = gutter }
  end
  return tint
end

--- The value of 'statuscolumn' for the line that is being drawn.
---@param side? review-summary.Side
---@param page? review-summary.Page
---@return string
function M.gutter_of(side, page)
  local window, line = vim.g.statusline_winid, vim.v.lnum
  if vim.v.virtnum < 0 then
    return ""
  elseif scroll.is_folded(window, line) then
    return "%#ReviewSummaryFold#%=⋯   "
  end
  local number = vim.v.virtnum == 0 and "%l" or ""
  if not (side and page and pages.hunk_with(page, side, line)) then
    return "%s%=" .. number .. "   "
  end
  local tint = M.of(page, side, line)
  local sign = vim.v.virtnum == 0 and tint.sign or " "
  local is_uncovered = side == "new" and page.uncovered[line]
  local mark = is_uncovered and "%#ReviewSummaryUncovered#" .. M.UNCOVERED or " "
  return ("%%s%%#%s#%%=%s %s%s"):format(tint.gutter, number, sign, mark)
end

---@return string
function M.gutter()
  return M.gutter_of(state.side_of(vim.g.statusline_winid))
end

local drawn_side, drawn_page ---@type review-summary.Side?, review-summary.Page?

local is_drawn = false

--- Whether Neovim has drawn the page since this was last asked.
---@return boolean
function M.was_drawn()
  local answer = is_drawn
  is_drawn = false
  return answer
end

--- Tints the line that is being drawn, if it has changed.
---@param side? review-summary.Side
---@param page? review-summary.Page
---@param buffer integer
---@param row integer
function M.draw_line(side, page, buffer, row)
  if not (side and page and pages.hunk_with(page, side, row + 1)) then
    return
  end
  ---@param group? string
  ---@param priority integer
  ---@param bytes? integer[] the whole line by default
  local function paint(group, priority, bytes)
    if group then
      vim.api.nvim_buf_set_extmark(buffer, namespace, row, bytes and bytes[1] or 0, {
        end_row = bytes and row or row + 1,
        end_col = bytes and bytes[2] or 0,
        hl_group = group,
        hl_eol = not bytes,
        priority = priority,
        ephemeral = true,
        strict = false,
      })
    end
  end
  local tint = M.of(page, side, row + 1)
  paint(tint.line, LINE_PRIORITY)
  for _, bytes in ipairs(page[side].words[row + 1] or {}) do
    paint(tint.word, WORD_PRIORITY, bytes)
  end
end

vim.api.nvim_set_decoration_provider(namespace, {
  on_win = function(_, window)
    drawn_side, drawn_page = state.side_of(window)
    is_drawn = is_drawn or drawn_side ~= nil
    return drawn_side ~= nil
  end,
  on_line = function(_, _, buffer, row)
    M.draw_line(drawn_side, drawn_page, buffer, row)
  end,
})

return M
