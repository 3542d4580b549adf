--- A push's preview, and a text that waits to be admitted, as rows.
local canvas = require("review-summary.ui.canvas")
local text = require("review-summary.ui.text")

local M = {}

--- All of a text, however long, since the user answers for all of it.
---@param prose string
---@param width integer
---@return review-summary.Row[]
local function whole(prose, width)
  local lines = prose == "" and {} or text.wrap(prose, width - 4, #prose + 1)
  return vim.tbl_map(function(line)
    return { { " │ ", "Dim" }, { line } }
  end, lines)
end

---@param place string
---@param width integer of the row
---@return review-summary.Chunk
local function place_chunk(place, width)
  return { " " .. text.cut_left(place, math.floor(width / 2)) .. "  ", "Heading" }
end

---@param entry review-summary.PushEntry
---@param is_picked boolean
---@param width integer
---@return review-summary.Row
local function offer_row(entry, is_picked, width)
  return canvas.clip({
    { is_picked and " [x]" or " [ ]", "Key" },
    place_chunk(entry.place, width),
    { text.clean(entry.how) .. "  ", "Dim" },
    { text.cut(entry.text, width) },
    key = entry.id,
    target = entry,
  }, width - 1)
end

---@param preview review-summary.PushPreview
---@param offered review-summary.PushEntry[]
---@param is_picked table<string, boolean>
---@param width integer
---@return review-summary.Row[]
function M.preview(preview, offered, is_picked, width)
  local rows = canvas.paragraph(preview.url, width, "Dim")
  for _, note in ipairs(preview.notes) do
    vim.list_extend(rows, canvas.paragraph("! " .. note, width, "Warning"))
  end
  for _, entry in ipairs(preview.going) do
    local how = { entry.how, entry.id and "Category" or "Warning" }
    vim.list_extend(rows, { {}, canvas.clip({ place_chunk(entry.place, width), how }, width) })
    vim.list_extend(rows, whole(entry.text, width))
  end
  if #offered > 0 then
    vim.list_extend(rows, { {}, { { " These go only if you pick them", "Dim" } } })
  end
  for _, entry in ipairs(offered) do
    table.insert(rows, offer_row(entry, is_picked[entry.id], width))
  end
  return rows
end

---@param withheld review-summary.WithheldText
---@param width integer
---@return review-summary.Row[]
function M.withheld(withheld, width)
  local facts = {
    place_chunk(withheld.place, width),
    { "@" .. text.clean(withheld.author or "ghost") .. "  ", "Author" },
    { (withheld.is_reply and "reply" or "comment") .. ", no write access", "Dim" },
  }
  return vim.list_extend({ canvas.clip(facts, width), {} }, whole(withheld.text, width))
end

return M
