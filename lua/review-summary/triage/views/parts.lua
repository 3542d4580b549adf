--- The rows that several steps share.
local canvas = require("review-summary.ui.canvas")
local text = require("review-summary.ui.text")

local M = {}

--- Highlight groups, by a theme's severity.
M.SEVERITY = { Critical = "Critical", Important = "Major", Minor = "Minor" }

--- Where what belongs to a theme starts, under its title.
M.INDENT = (" "):rep(7)

--- What stands in place of a category.
local KINDS = { foreign = "Unknown", praise = "Praise", noise = "Noise" }

--- The columns to the right of a title, and their width together with the margin.
local CATEGORY_WIDTH, SEVERITY_WIDTH, MENTIONS_WIDTH = 13, 10, 8
local LABELS_WIDTH = CATEGORY_WIDTH + SEVERITY_WIDTH + MENTIONS_WIDTH + 1

---@param theme review-summary.Theme
---@param item? review-summary.Item
---@return string
function M.key(theme, item)
  return item and ("theme %d item %d"):format(theme.id, item.id) or "theme " .. theme.id
end

--- Praise and noise are only counted.
---@param theme review-summary.Theme
---@return boolean
function M.may_advance(theme)
  return theme.kind ~= "praise" and theme.kind ~= "noise"
end

---@param width integer
---@return integer
local function title_width(width)
  return math.max(width - #M.INDENT - LABELS_WIDTH, 16)
end

---@param width integer
---@return review-summary.Row
function M.header(width)
  local labels = text.pad("Theme", title_width(width)) .. "Category     Severity  Mentions"
  return canvas.clip({ { M.INDENT .. labels, "Dim" } }, width)
end

---@param theme review-summary.Theme
---@param sign review-summary.Chunk one cell
---@param width integer
---@return review-summary.Row
function M.theme(theme, sign, width)
  return canvas.clip({
    { " " },
    sign,
    { text.align_right(theme.id, 3) .. "  ", "Line" },
    { text.pad(theme.title, title_width(width) - 2) .. "  ", theme.advance and "Heading" or nil },
    { text.pad(theme.kind and KINDS[theme.kind] or theme.category, CATEGORY_WIDTH), "Category" },
    { text.pad(theme.kind and "" or theme.severity, SEVERITY_WIDTH), M.SEVERITY[theme.severity] },
    { text.align_right(theme.mentions, MENTIONS_WIDTH) },
    key = M.key(theme),
    target = { theme = theme },
  }, width)
end

--- Wrapped prose that stands for `target`.
---@param prose string
---@param width integer
---@param group? string
---@param target? review-summary.TriageTarget
---@param indent? string
---@return review-summary.Row[]
function M.prose(prose, width, group, target, indent)
  local rows = canvas.paragraph(prose, width, group, indent or M.INDENT)
  for _, row in ipairs(rows) do
    row.target = target
  end
  return rows
end

--- Customers' items: number and source in columns, then the text on up to three lines.
---@param items review-summary.Item[]
---@param width integer
---@param theme? review-summary.Theme whose items they are
---@param marked? table<string, boolean>
---@return review-summary.Row[]
function M.items(items, width, theme, marked)
  local id_width, source_width, rows = 0, 0, {}
  for _, item in ipairs(items) do
    id_width = math.max(id_width, #tostring(item.id) + 2)
    source_width =
      math.max(source_width, item.source and text.width(text.cut(item.source, 14)) + 2 or 0)
  end
  local margin = theme and M.INDENT:sub(3) or ""
  local indent = #margin + 2 + id_width + source_width
  for _, item in ipairs(items) do
    local key, target = theme and M.key(theme, item), theme and { theme = theme, item = item }
    local lines = text.wrap(item.text, width - indent - 1, 3)
    table.insert(rows, {
      { margin .. (marked and marked[key] and "● " or "  "), "Selected" },
      { text.pad("#" .. item.id, id_width), "Line" },
      { text.pad(text.cut(item.source or "", 14), source_width), "Author" },
      { lines[1] },
      key = key,
      target = target,
    })
    for index = 2, #lines do
      table.insert(rows, { { (" "):rep(indent) .. lines[index] }, target = target })
    end
  end
  if theme and theme.item_count > #items then
    local more = ("and %d more, which `review-summary triage show --format json` lists"):format(
      theme.item_count - #items
    )
    vim.list_extend(rows, M.prose(more, width, "Dim", { theme = theme }))
  end
  return rows
end

return M
