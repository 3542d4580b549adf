--- The rows for themes that are off the usual path: skipped, held, or waiting for another prompt.
local canvas = require("review-summary.ui.canvas")
local parts = require("review-summary.triage.views.parts")
local text = require("review-summary.ui.text")

local M = {}

local WHY_SKIPPED = {
  by_user = "Skipped.",
  no_code_change = "Skipped: the agent says that it needs no code change.",
  cannot_be_placed = "Skipped: the agent cannot place it in the code.",
}

---@param theme review-summary.Theme
---@param width integer
---@return review-summary.Row[]
function M.skipped(theme, width)
  local skip, target = assert(theme.skipped, "the theme is not skipped"), { theme = theme }
  local why = WHY_SKIPPED[skip.kind] .. " Press s to bring it back."
  local rows = parts.prose(why, width, skip.reason and "Warning" or "Dim", target)
  return vim.list_extend(rows, skip.reason and parts.prose(skip.reason, width, nil, target) or {})
end

--- What a model asked for in the answer that was pasted.
---@param theme review-summary.Theme
---@param width integer
---@return review-summary.Row[]
function M.looked(theme, width)
  if not theme.looked then
    return {}
  end
  local target = { theme = theme }
  local advice = "The model asked for more. Copy the prompt again with y."
  local rows = parts.prose(advice, width, "Selected", target)
  for _, lookup in ipairs(theme.looked) do
    local names = table.concat(vim.tbl_map(vim.fs.basename, lookup.read), ", ")
    local found = lookup.note and text.cut(lookup.note, 100) or names
    local line = ("“%s”: %s"):format(lookup.asked, found)
    vim.list_extend(rows, parts.prose(line, width, "Dim", target, parts.INDENT .. "  "))
  end
  return rows
end

--- The themes that were held, and can still be approved.
---@param triage review-summary.Triage
---@param unsent review-summary.UnsentChoices
---@param width integer
---@return review-summary.Row[]
function M.held(triage, unsent, width)
  local rows = {}
  for _, theme in ipairs(triage.themes) do
    if not theme.advance and parts.may_advance(theme) then
      if #rows == 0 then
        rows = { {}, unpack(canvas.paragraph("Held. Press a on one to approve it.", width, "Dim")) }
      end
      local is_unfolded = unsent.unfolded[theme.id]
      table.insert(rows, parts.theme(theme, { is_unfolded and "▾" or "▸", "Dim" }, width))
      vim.list_extend(rows, is_unfolded and parts.items(theme.said, width, theme) or {})
    end
  end
  return rows
end

return M
