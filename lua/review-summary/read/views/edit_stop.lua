--- The stop of a mechanical edit: its rule, what breaks the rule, an example, and every place.
local canvas = require("review-summary.ui.canvas")
local edits = require("review-summary.read.edits")
local excerpts = require("review-summary.views.excerpt")
local key_names = require("review-summary.read.key_names")
local parts = require("review-summary.read.views.sheet_parts")
local text = require("review-summary.ui.text")

local MAX_PLACES = 10

---@param rows review-summary.Row[]
---@param title string
---@param passages review-summary.CodeLine[][]
---@param width integer
local function add_code(rows, title, passages, width)
  local excerpt = { remarks = {}, passages = passages }
  local _, digits = excerpts.measure({ excerpt })
  table.insert(rows, {})
  local layout = { width = width - 1, digits = digits, colours = {} }
  vim.list_extend(rows, excerpts.rows(excerpt, layout, title))
end

---@param place review-summary.Spot
---@param width integer
---@param label? string
---@param remark? string
---@return review-summary.Row
local function place_row(place, width, label, remark)
  local before, after = "   " .. (label or ""), ":" .. place.line .. (remark or "")
  local path = text.cut_left(place.path, width - #before - #after - 1)
  return { { before, "Dim" }, { path }, { after, "Dim" }, target = { place = place } }
end

--- The first place of each file, and a row that shows them all. The first few places alone might
--- all be in one file.
---@param places review-summary.Spot[]
---@param key string
---@param width integer
---@return review-summary.Row[]
local function file_rows(places, key, width)
  local firsts, counts, rows = {}, {}, {}
  for _, place in ipairs(places) do
    counts[place.path] = (counts[place.path] or 0) + 1
    if counts[place.path] == 1 and #firsts < MAX_PLACES then
      table.insert(firsts, place)
    end
  end
  for index, place in ipairs(firsts) do
    local others = counts[place.path] - 1
    rows[index] = place_row(place, width, nil, others > 0 and (" and %d more"):format(others) or "")
  end
  local all = "   … all " .. text.counted(#places, "place")
  return vim.list_extend(rows, { { { all, "Dim" }, target = { expands = key } } })
end

---@param tab review-summary.ReadTab
---@param edit review-summary.TabEdit
---@param width integer
---@return review-summary.Row[]
return function(tab, edit, width)
  local rows = canvas.paragraph(edits.short_title(edit), width, "Heading")
  local status = key_names.hint("read_on", "marks them all")
  local unread = edits.unread(tab, tab.list.files)[edit.id]
  if not edits.is_current(tab, edit) then
    status = { { " · this has changed since", "Warning" } }
  elseif not unread then
    status = { { " ✓", "Resolved" } }
  elseif not select(2, edits.markable(tab, unread)) then
    status = key_names.hint("read_on", "marks all but a renamed file's")
  end
  table.insert(rows, { { " " .. parts.extent(edit) }, unpack(status) })
  if #edit.also > 0 then
    local also = "Also made in these lines: " .. table.concat(edit.also, "; ")
    vim.list_extend(rows, canvas.paragraph(also, width, "Warning"))
  end
  if #edit.changes > 0 then
    add_code(rows, "Changed on the way", edit.changes, width)
  end
  add_code(rows, edit.kind == "move" and "It starts with" or "Example", { edit.example }, width)

  local function add_places(title, places, labels, group)
    parts.add_heading(rows, title, group)
    local key = edit.id .. title
    if #places > MAX_PLACES and not tab.expanded[key] then
      vim.list_extend(rows, file_rows(places, key, width))
      return
    end
    for index, place in ipairs(places) do
      table.insert(rows, place_row(place, width, labels and labels[index]))
    end
  end
  if #edit.remaining > 0 then
    add_places("The old form remains", edit.remaining, nil, "Warning")
  end
  add_places("Places", edit.places, edit.kind == "move" and { "from ", "to   " } or nil)
  return rows
end
