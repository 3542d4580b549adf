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

---@param places review-summary.Spot[]
---@param labels? string[]
---@return review-summary.Row[]
local function place_rows(places, labels)
  local rows = {}
  for index, place in ipairs(places) do
    rows[index] = {
      { "   " .. (labels and labels[index] or ""), "Dim" },
      { text.clean(place.path) },
      { ":" .. place.line, "Dim" },
      target = { place = place },
    }
  end
  return rows
end

---@param tab review-summary.ReadTab
---@param edit review-summary.TabEdit
---@param width integer
---@return review-summary.Row[]
return function(tab, edit, width)
  local rows = canvas.paragraph(edit.title, width, "Heading")
  local status = key_names.hint("read_on", "marks them all")
  if not edits.is_current(tab, edit) then
    status = { { " · this has changed since", "Warning" } }
  elseif not edits.unread(tab, tab.list.files)[edit.id] then
    status = { { " ✓", "Resolved" } }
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
    local how = { tab = tab, key = edit.id .. title, limit = MAX_PLACES, indent = "   " }
    parts.add_cut_short(rows, place_rows(places, labels), how)
  end
  if #edit.remaining > 0 then
    add_places("The old form remains", edit.remaining, nil, "Warning")
  end
  add_places("Places", edit.places, edit.kind == "move" and { "from ", "to   " } or nil)
  return rows
end
