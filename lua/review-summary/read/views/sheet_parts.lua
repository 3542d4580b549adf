--- The rows that the brief and an edit's stop are both made of.
local canvas = require("review-summary.ui.canvas")
local text = require("review-summary.ui.text")

local M = {}

---@param rows review-summary.Row[]
---@param title string
---@param group? string
function M.add_heading(rows, title, group)
  vim.list_extend(rows, { {}, { { " " .. title, group or "Heading" }, key = title } })
end

--- Adds the first `limit` of some rows, and one that shows the rest.
---@param rows review-summary.Row[]
---@param all review-summary.Row[]
---@param how { tab: review-summary.ReadTab, key: string, limit: integer, indent: string }
function M.add_cut_short(rows, all, how)
  if how.tab.expanded[how.key] or #all <= how.limit + 1 then
    vim.list_extend(rows, all)
    return
  end
  vim.list_extend(rows, all, 1, how.limit)
  local more = ("%s… %s more"):format(how.indent, text.grouped(#all - how.limit))
  table.insert(rows, { { more, "Dim" }, target = { expands = how.key } })
end

--- A row with a dim remark at its right edge. The row is cut to leave room for the remark.
---@param row review-summary.Row
---@param remark string
---@param width integer
---@return review-summary.Row
function M.with_remark(row, remark, width)
  remark = text.cut(remark, math.floor(width * 0.45))
  local room = width - text.width(remark) - 1
  canvas.clip(row, room - 2)
  return vim.list_extend(row, { { (" "):rep(room - canvas.width(row)) }, { remark, "Dim" } })
end

--- How far an edit reaches, such as `40 places in 3 files`.
---@param edit review-summary.TabEdit
---@return string
function M.extent(edit)
  local lines = text.counted(edit.lines, "line")
  if edit.kind == "move" then
    return lines
  end
  local paths = {}
  for _, place in ipairs(edit.places) do
    paths[place.path] = true
  end
  local count = edit.kind == "repeat" and text.counted(#edit.places, "place") or lines
  return ("%s in %s"):format(count, text.counted(vim.tbl_count(paths), "file"))
end

return M
