--- The tab's footers, which show the way through a round: read, comment, hand over, verify.
local key_names = require("review-summary.read.key_names")
local popup = require("review-summary.ui.popup")
local state = require("review-summary.read.state")

local M = {}

---@alias review-summary.NamedHint [string, string] a name in the option `read_keys`, and its effect

---@type review-summary.NamedHint
local HELP = { "help", "keys" }
---@type review-summary.NamedHint[]
local FIRST_HALF = { { "read_on", "read on" }, { "comment", "comment" } }
---@type review-summary.NamedHint[]
local SECOND_HALF = { { "submit", "submit" }, { "verify", "verify" }, HELP }
local WHOLE = vim.list_extend(vim.list_slice(FIRST_HALF), SECOND_HALF)
---@type review-summary.NamedHint[]
local PANEL = { { "panel_open", "open" }, { "reviewed", "mark" }, { "panel_filter", "filter" } }

--- As many of the hints as fit. An action that the user has turned off gets none.
---@param named review-summary.NamedHint[]
---@param width? integer
---@return review-summary.Row
local function row(named, width)
  local hints = {}
  for _, hint in ipairs(named) do
    local key = key_names.all(hint[1])[1]
    hints[#hints + 1] = key and { key, hint[2] }
  end
  return popup.hints(hints, width)
end

--- What the keys do while the tab verifies.
---@return review-summary.NamedHint[]?
local function hints_of_stop()
  local verifying = (state.get() or {}).verifying
  return verifying and verifying:hints()
end

--- Whether the footer has a status line to go in. One that the user has set up is left alone.
---@return boolean
function M.has_place()
  local default = vim.api.nvim_get_option_info2("statusline", {}).default
  return vim.o.laststatus >= 2 and vim.go.statusline == default
end

---@param width? integer the screen's by default
---@return review-summary.Row
function M.whole(width)
  return row(hints_of_stop() or WHOLE, width)
end

--- The keys to press next: a stop's two ways on, or else the next step of the round.
---@return review-summary.NamedHint[]
local function essentials()
  local tab, of_stop = state.get(), hints_of_stop()
  if of_stop then
    return vim.list_slice(of_stop, 1, 2)
  end
  local is_all_read = tab and not vim.iter(tab.list.files):any(state.has_unread)
  return { is_all_read and SECOND_HALF[1] or FIRST_HALF[1] }
end

---@return review-summary.Row
function M.essential()
  return row(essentials())
end

--- The footer, and then ever shorter stand-ins for it.
---@return review-summary.Row[]
function M.abridgements()
  local with_help = vim.list_extend(essentials(), { HELP })
  return { M.whole(), row(with_help), M.essential(), row({ HELP }), {} }
end

--- The footers of two windows side by side, which read as one.
---@param width integer of each
---@return review-summary.Row left
---@return review-summary.Row right
function M.halves(width)
  local hints = hints_of_stop()
  if hints then
    return row(vim.list_slice(hints, 1, 2), width), row(vim.list_slice(hints, 3), width)
  end
  return row(FIRST_HALF, width), row(SECOND_HALF, width)
end

---@param width integer
---@return review-summary.Row
function M.panel(width)
  return row(PANEL, width)
end

return M
