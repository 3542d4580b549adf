--- What goes between a page's lines: deletions, threads, notes, and the padding that keeps two
--- sides level. Only what is near the screen is drawn, so a long file costs nothing extra.
local deleted = require("review-summary.read.views.deleted")
local edits = require("review-summary.read.edits")
local invisible = require("review-summary.read.invisible")
local pages = require("review-summary.read.page")
local scroll = require("review-summary.read.scroll")
local state = require("review-summary.read.state")
local thread = require("review-summary.read.views.thread")

local M = {}

--- Neovim skips the middle of a block that is taller than the window, so this many rows are left.
local SPARE_ROWS = 5
--- The fewest rows between two distant slots: a fold, with the least context around it.
local MIN_ROWS_APART = 4

local namespace = vim.api.nvim_create_namespace("review-summary.read.lines")

--- One thing in a slot. It is a comment, a chapter, notes, a deletion, a folded deletion or filler.
---@class review-summary.SlotPart
---@field side review-summary.Side on the other side it is padding of the same height
---@field comment? review-summary.Comment
---@field chapter? review-summary.ShownChapter
---@field notes? string[]
---@field card? review-summary.Card
---@field deletion? review-summary.ReadHunk
---@field folded? { hunk: review-summary.ReadHunk, edit: review-summary.TabEdit } a deletion that an edit explains
---@field filler? integer rows that stand for lines that only the other side has
---@field is_set_off? boolean whether an empty row parts it from a thread above
---@field room? integer the rows that it was given, once it is drawn on either side

--- All that goes above one line. It is a single extmark, so its order is ours.
---@class review-summary.Slot
---@field line integer one past the last line for what goes at the end
---@field parts review-summary.SlotPart[]
---@field height? integer once it is drawn
---@field lines? review-summary.DeletedLine[] once it is drawn

---@class review-summary.SlottedWindow
---@field window integer
---@field buffer integer
---@field measures review-summary.Measures
---@field slots review-summary.Slot[] by line

---@type table<review-summary.Side, review-summary.SlottedWindow>
local slotted_windows = {}

--- The slot on the other side that is level with the one under a line.
---@param page review-summary.Page
---@param side review-summary.Side
---@param line integer
---@return integer
local function level_slot(page, side, line)
  local partner, own = pages.partner(page, side, line)
  return own == line and partner + 1 or partner
end

--- Calls `add` with each part of a page, in the order in which those of one slot are drawn.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param add fun(side: review-summary.Side, line: integer, part: review-summary.SlotPart)
local function each_part(tab, page, add)
  local function add_level(side, line, part)
    add(side, line + 1, part)
    if tab.is_paired then
      add(pages.OTHER[side], level_slot(page, side, line), part)
    end
  end
  if page.chapter then
    add_level(page.side, 0, { side = page.side, chapter = page.chapter })
  end
  if #page.file.notes > 0 and page.file.shows ~= "notes" then
    add_level(page.side, 0, { side = page.side, notes = page.file.notes })
  end
  local card, under_deletions = page.card, {}
  if card and (card.comment or #card.leads > 0) then
    add_level(page.side, card.line - 1, { side = page.side, card = card })
  end
  for _, comment in ipairs(page.file.comments) do
    local side, line = comment.side or page.side, comment.end_line or 0
    local is_on_card = card and card.comment and card.comment.id == comment.id
    local has_thread = comment.kind == "annotation" and not is_on_card
    if has_thread and side == "new" and page.side == "old" then
      -- Its lines went with the file.
      add("old", 1, { side = "old", comment = comment })
    elseif has_thread then
      add_level(side, line, { side = side, comment = comment })
      if side ~= page.side and not tab.is_paired then
        local hunk = pages.hunk_with(page, "old", line)
        local slot = hunk and hunk.line or level_slot(page, "old", line)
        table.insert(under_deletions, { line = slot, part = { side = "new", comment = comment } })
      end
    end
  end
  for _, alert in ipairs(page.alerts) do
    local notes = { "! " .. alert.text }
    add_level(alert.side, alert.line - 1, { side = alert.side, notes = notes })
    if alert.side == "old" and page.is_inline then
      local hunk = pages.hunk_with(page, "old", alert.line)
      local line = hunk and hunk.line or pages.partner(page, "old", alert.line)
      add("new", line, { side = "new", notes = notes })
    end
  end
  for _, hunk in ipairs(page.side == "new" and page.file.hunks or {}) do
    local excess = hunk.old_count - hunk.count
    if pages.is_folded(page, hunk) then
      -- Only a pure deletion needs a row. Any other folded hunk has new lines that stand for it.
      local edit = hunk.count == 0 and edits.by_id(tab, hunk.edit)
      if edit then
        add("new", hunk.line, { side = "new", folded = { hunk = hunk, edit = edit } })
      end
    elseif not tab.is_paired and hunk.old_count > 0 then
      add("new", hunk.line, { side = "new", deletion = hunk })
    elseif tab.is_paired and excess > 0 then
      add("new", hunk.line + hunk.count, { side = "new", filler = excess })
    elseif tab.is_paired and excess < 0 then
      add("old", hunk.old_line + hunk.old_count, { side = "old", filler = -excess })
    end
  end
  for _, placed in ipairs(under_deletions) do
    add("new", placed.line, placed.part)
  end
end

function M.clear()
  for _, slotted in pairs(slotted_windows) do
    if vim.api.nvim_buf_is_valid(slotted.buffer) then
      vim.api.nvim_buf_clear_namespace(slotted.buffer, namespace, 0, -1)
    end
  end
  slotted_windows = {}
end

--- Works out the page's slots afresh. None is drawn yet.
---@param tab review-summary.ReadTab
function M.reset(tab)
  M.clear()
  local page, by_side = state.page(tab), state.windows(tab)
  if not page then
    return
  end
  local by_line = { old = {}, new = {} }
  for side, window in pairs(by_side) do
    local buffer = vim.api.nvim_win_get_buf(window)
    slotted_windows[side] =
      { window = window, buffer = buffer, measures = scroll.measure(window), slots = {} }
    if not pages.is_edited(page) then
      invisible.label(buffer, namespace, page[side].invisible)
    end
  end
  each_part(tab, page, function(side, line, part)
    if not slotted_windows[side] then
      return
    end
    local slot = by_line[side][line]
    if not slot then
      by_line[side][line] = { line = line, parts = { part } }
      return
    end
    local previous = slot.parts[#slot.parts]
    local is_after_thread = (previous.comment or previous.card) and previous.side == part.side
    part.is_set_off = part.is_set_off or (part.comment and is_after_thread)
    table.insert(slot.parts, part)
  end)
  for side, slotted in pairs(slotted_windows) do
    local lines = vim.tbl_keys(by_line[side])
    table.sort(lines)
    for index, line in ipairs(lines) do
      slotted.slots[index] = by_line[side][line]
    end
  end
  -- `nvim__ns_set` is experimental. Without it, the lines also show in other windows on the file.
  pcall(vim.api.nvim__ns_set, namespace, { wins = vim.tbl_values(by_side) })
end

--- Whether a window is of another size than its slots were made for.
---@return boolean
function M.is_outgrown()
  for _, slotted in pairs(slotted_windows) do
    local is_open = vim.api.nvim_win_is_valid(slotted.window)
    if is_open and not vim.deep_equal(slotted.measures, scroll.measure(slotted.window)) then
      return true
    end
  end
  return false
end

---@param count integer
---@param measures review-summary.Measures
---@return review-summary.Block
local function padding(count, measures)
  local row, rows = { { (" "):rep(measures.gutter + measures.width), "ReviewSummaryFiller" } }, {}
  -- No more than a window's worth of it is ever seen.
  for index = 1, math.min(count, 2 * measures.height) do
    rows[index] = row
  end
  return { rows = rows }
end

---@param page review-summary.Page
---@param side review-summary.Side
---@param part review-summary.SlotPart
---@param room integer
---@return review-summary.Block
local function block_of(page, side, part, room)
  local measures = (slotted_windows[part.side] or slotted_windows[side]).measures
  if part.filler then
    return padding(part.filler, measures)
  elseif part.deletion then
    return deleted.block(page, part.deletion, measures, room)
  elseif part.folded then
    return deleted.folded(part.folded.hunk, edits.short_title(part.folded.edit), measures)
  end
  local gap = part.is_set_off and 1 or 0
  local block = part.card and thread.card(part.card, measures, room)
    or part.comment and thread.block(part.comment, measures, room - gap, page.card ~= nil)
    or part.chapter and thread.chapter(part.chapter, measures, room)
    or thread.notes(part.notes, measures, room)
  if part.is_set_off then
    table.insert(block.rows, 1, { { "" } })
  end
  return part.side == side and block or padding(#block.rows, slotted_windows[side].measures)
end

--- The most rows that any one block may have if all are to fit in `room`. What the short ones do
--- not need is shared among the taller.
---@param heights integer[] shortest first
---@param room integer
---@return integer
local function fair_share(heights, room)
  local share = room
  for index, height in ipairs(heights) do
    share = math.max(2, math.floor(room / (#heights - index + 1)))
    if height > share then
      break
    end
    room = room - height
  end
  return share
end

--- A slot's blocks. If they are too tall together, the tallest give way.
---@param page review-summary.Page
---@param side review-summary.Side
---@param slot review-summary.Slot
---@param room integer
---@return review-summary.Block[]
local function fitted_blocks(page, side, slot, room)
  local blocks, heights = {}, {}
  for index, part in ipairs(slot.parts) do
    -- A part that is on both sides keeps the height that it was first given.
    blocks[index] = block_of(page, side, part, part.room or room)
    heights[index] = part.filler and 0 or #blocks[index].rows
  end
  table.sort(heights)
  local share = fair_share(heights, room)
  for index, part in ipairs(slot.parts) do
    if not (part.filler or part.room) and #blocks[index].rows > share then
      blocks[index] = block_of(page, side, part, share)
    end
    part.room = part.room or math.max(#blocks[index].rows, 2)
  end
  return blocks
end

---@param page review-summary.Page
---@param side review-summary.Side
---@param slot review-summary.Slot
local function draw_slot(page, side, slot)
  local slotted = slotted_windows[side]
  local line = math.min(slot.line, scroll.last_line(slotted.window))
  local _, own_rows = scroll.rows_of(slotted.window, line)
  local room = math.max(slotted.measures.height - SPARE_ROWS - own_rows + 1, 2)
  local rows = {}
  slot.lines = {}
  for _, block in ipairs(fitted_blocks(page, side, slot, room)) do
    for _, old in ipairs(block.lines or {}) do
      old.first_row, old.last_row = #rows + old.first_row, #rows + old.last_row
      table.insert(slot.lines, old)
    end
    vim.list_extend(rows, block.rows)
  end
  slot.height = #rows
  vim.api.nvim_buf_set_extmark(slotted.buffer, namespace, line - 1, 0, {
    virt_lines = rows,
    virt_lines_above = line == slot.line,
    virt_lines_leftcol = true,
  })
end

--- Draws the slots from a screen above a line to two below it, if they are not drawn yet.
---@param page review-summary.Page
---@param side review-summary.Side
---@param line integer
---@return review-summary.Slot[] near
function M.draw_around(page, side, line)
  local slotted, near = slotted_windows[side], {}
  if not (slotted and vim.api.nvim_win_is_valid(slotted.window)) then
    return near
  end
  local start = pages.last_from(slotted.slots, "line", line - 1)
  for _, step in ipairs({ -1, 1 }) do
    local index, rows, from = step < 0 and start or start + 1, 0, line
    while slotted.slots[index] and rows <= slotted.measures.height * (step < 0 and 1 or 2) do
      local slot = slotted.slots[index]
      if not slot.height then
        draw_slot(page, side, slot)
      end
      table.insert(near, slot)
      rows = rows + slot.height + math.min(math.abs(slot.line - from), MIN_ROWS_APART)
      index, from = index + step, slot.line
    end
  end
  return near
end

return M
