--- The highlight groups. Each takes its colour from the user's scheme, unless the user defines it.
local M = {}

--- By name, without the prefix `ReviewSummary`.
M.links = {
  Title = "FloatTitle",
  Footer = "FloatBorder",
  Key = "Special",
  Heading = "Title",
  Selected = "Title",
  Dim = "Comment",
  Warning = "DiagnosticWarn",
  Author = "Identifier",
  Line = "Number",
  Category = "Type",
  Bar = "DiagnosticInfo",
  Critical = "DiagnosticError",
  Major = "DiagnosticWarn",
  Minor = "DiagnosticInfo",
  Info = "DiagnosticHint",
  Addressed = "DiagnosticInfo",
  Resolved = "DiagnosticOk",
  Added = "Added",
  Removed = "Removed",
  Marker = "DiagnosticVirtualTextInfo",
  MarkerHead = "Todo",
  Annotation = "DiagnosticVirtualTextInfo",
  Flash = "IncSearch",
  Score1 = "DiagnosticError",
  Score3 = "DiagnosticWarn",
  Score5 = "DiagnosticOk",
}

--- A colour halfway between those of two groups.
---@param from string
---@param to string
---@param terminal_colour integer
---@return vim.api.keyset.highlight
local function between(from, to, terminal_colour)
  local ends = vim.tbl_map(function(name)
    return vim.api.nvim_get_hl(0, { name = "ReviewSummary" .. name, link = false }).fg or 0x808080
  end, { from, to })
  -- Clearing each channel's lowest bit lets one shift halve red, green and blue together.
  local halves = bit.rshift(bit.band(ends[1], 0xfefefe), 1)
    + bit.rshift(bit.band(ends[2], 0xfefefe), 1)
  return { fg = halves, ctermfg = terminal_colour, default = true }
end

local function apply()
  for name, link in pairs(M.links) do
    vim.api.nvim_set_hl(0, "ReviewSummary" .. name, { link = link, default = true })
  end
  vim.api.nvim_set_hl(0, "ReviewSummaryScore2", between("Score1", "Score3", 208))
  vim.api.nvim_set_hl(0, "ReviewSummaryScore4", between("Score3", "Score5", 148))
end

local is_defined = false

function M.define()
  if not is_defined then
    is_defined = true
    apply()
    local group = vim.api.nvim_create_augroup("review-summary.highlights", {})
    vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = apply })
  end
end

return M
