--- The inbox as rows, one for each work tree.
local text = require("review-summary.ui.text")

local M = {}

local GAP = 2
local MIN_NAME = 12

---@param entry review-summary.InboxEntry
---@return review-summary.Chunk[]
local function cells_of(entry)
  local is_ours = entry.waiting_on == "reviewer"
  local unread, answered, unresolved = unpack(entry.counts)
  return {
    { text.clean(entry.name), is_ours and "Heading" or nil },
    { entry.turn, (is_ours or entry.note) and "Warning" or "Dim" },
    { unread },
    { answered, "Addressed" },
    { unresolved },
    { entry.age, "Dim" },
  }
end

--- The columns that are aligned on the right, since they start with a number.
local IS_NUMBER = { [3] = true, [4] = true, [5] = true, [6] = true }

--- Each column's width. On a narrow screen the name gives way, and then the columns at the end.
---@param all review-summary.Chunk[][]
---@param room integer
---@return integer[]
local function widths_of(all, room)
  local widths = {}
  for _, cells in ipairs(all) do
    for column, cell in ipairs(cells) do
      widths[column] = math.max(widths[column] or 0, text.width(cell[1]))
    end
  end
  local function excess()
    local used = 0
    for _, width in ipairs(widths) do
      used = used + (width > 0 and width + GAP or 0)
    end
    return used - room
  end
  local whole_name = widths[1]
  widths[1] = math.min(whole_name, MIN_NAME)
  while excess() > 0 and #widths > 2 do
    table.remove(widths)
  end
  widths[1] = math.min(whole_name, widths[1] + math.max(-excess(), 0))
  return widths
end

---@param entries review-summary.InboxEntry[]
---@param width integer
---@return review-summary.Row[]
function M.rows(entries, width)
  local all = vim.tbl_map(cells_of, entries)
  local widths = widths_of(all, width - 2)
  local rows = {}
  for index, entry in ipairs(entries) do
    local row =
      { { entry.is_current and " • " or "   ", "Dim" }, key = entry.root, target = entry }
    -- An agent's branches tend to share their start.
    all[index][1][1] = text.cut_left(entry.name, widths[1])
    for column, column_width in ipairs(widths) do
      local cell = all[index][column]
      if column_width > 0 then
        local align = IS_NUMBER[column] and text.align_right or text.pad
        local gap = (" "):rep(column < #widths and GAP or 1)
        table.insert(row, { align(cell[1], column_width) .. gap, cell[2] })
      end
    end
    table.insert(rows, row)
    for _, run in ipairs(entry.runs) do
      local group = run.outcome == "failed" and "Critical" or "Dim"
      table.insert(rows, { { "     " .. text.cut(run.text, width - 6), group }, target = entry })
    end
    if entry.note then
      local note = text.cut(text.clean(entry.note), width - 6)
      table.insert(rows, { { "     " .. note, "Dim" }, target = entry })
    end
  end
  return rows
end

return M
