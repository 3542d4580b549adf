--- The highlight groups. Each takes its colour from the user's scheme, unless the user defines it.
local M = {}

--- By name, without the prefix `ReviewSummary`.
local LINKS = {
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
  WindowBar = "ReviewSummaryThread",
  Unread = "DiagnosticWarn",
  Invisible = "DiagnosticError",
  Uncovered = "DiagnosticWarn",
  Folder = "Directory",
  Current = "Visual",
  FoldTitle = "Comment",
  Score1 = "DiagnosticError",
  Score3 = "DiagnosticWarn",
  Score5 = "DiagnosticOk",
}

--- Stands in for a colour that the scheme does not set.
local GREY = 0x808080

--- A colour halfway between those of two groups.
---@param from string
---@param to string
---@param terminal_colour integer
---@return vim.api.keyset.highlight
local function between(from, to, terminal_colour)
  local ends = vim.tbl_map(function(name)
    return vim.api.nvim_get_hl(0, { name = "ReviewSummary" .. name, link = false }).fg or GREY
  end, { from, to })
  -- Clearing each channel's lowest bit lets one shift halve red, green and blue together.
  local halves = bit.rshift(bit.band(ends[1], 0xfefefe), 1)
    + bit.rshift(bit.band(ends[2], 0xfefefe), 1)
  return { fg = halves, ctermfg = terminal_colour, default = true }
end

--- The backgrounds of changed code: the group whose colour tints it, by how much, and the terminal
--- colours for a dark and a light screen. `DiffAdd` will not do, as it often hides syntax colours.
local TINTS = {
  AddedLine = { "Added", 0.16, dark = 22, light = 194 },
  AddedWord = { "Added", 0.4, dark = 28, light = 157 },
  RemovedLine = { "Removed", 0.16, dark = 52, light = 224 },
  RemovedWord = { "Removed", 0.45, dark = 88, light = 217 },
  AddedRead = { "Added", 0.05, dark = 234, light = 255 },
  RemovedRead = { "Removed", 0.05, dark = 234, light = 255 },
  AddedSign = { "Added", 0.16, dark = 22, light = 194, text = "Added" },
  RemovedSign = { "Removed", 0.16, dark = 52, light = 224, text = "Removed" },
  Fold = { "Bar", 0.07, dark = 235, light = 255, text = "Dim" },
  -- A tint with no hue is a shade between the screen's colour and the text's.
  Thread = { nil, 0.09, dark = 236, light = 254 },
  Filler = { nil, 0.03, dark = 234, light = 255 },
}

--- The tints as last set, to tell them from the user's own.
---@type table<string, integer>
local tinted = {}

---@param colour integer
---@return integer[] channels red, green and blue
local function channels(colour)
  return { bit.rshift(colour, 16), bit.band(bit.rshift(colour, 8), 255), bit.band(colour, 255) }
end

--- How bright a colour looks, from 0 to 255.
---@param colour number[] red, green and blue
---@return number
local function brightness(colour)
  return 0.21 * colour[1] + 0.72 * colour[2] + 0.07 * colour[3]
end

--- The screen's colour with a share of another's hue. That is made vivid first, since a pale or a
--- very dark colour would only turn the screen grey.
---@param screen integer
---@param hue? integer
---@param share number
---@return integer
local function blend(screen, hue, share)
  local from, to = channels(screen), channels(hue or 0)
  local shade = vim.o.background == "dark" and 255 or 0
  local least, most = math.min(unpack(to)), math.max(unpack(to))
  local mixed = {}
  for index = 1, 3 do
    local vivid = hue and 40 + 180 * (to[index] - least) / math.max(most - least, 1) or shade
    mixed[index] = from[index] + (vivid - from[index]) * share
  end
  -- A scheme's dim text, such as a code comment, is lost on a tint that is much brighter or darker
  -- than the screen. So a hue gives back half of that difference.
  local given_back = hue and (brightness(mixed) - brightness(from)) / 2 or 0
  local colour = 0
  for _, channel in ipairs(mixed) do
    colour = colour * 256 + math.max(0, math.min(math.floor(channel - given_back), 255))
  end
  return colour
end

local function apply_tints()
  local function get(name)
    return vim.api.nvim_get_hl(0, { name = name, link = false })
  end
  local screen = get("Normal").bg or (vim.o.background == "dark" and 0x181818 or 0xffffff)
  for name, tint in pairs(TINTS) do
    local group = "ReviewSummary" .. name
    local hue = tint[1] and (get("ReviewSummary" .. tint[1]).fg or GREY)
    local colour = blend(screen, hue, tint[2])
    local is_ours = tinted[name] ~= nil and get(group).bg == tinted[name]
    local highlight = { bg = colour, ctermbg = tint[vim.o.background], default = not is_ours }
    if tint.text then
      local source = get("ReviewSummary" .. tint.text)
      highlight.fg, highlight.ctermfg = source.fg, source.ctermfg
    end
    vim.api.nvim_set_hl(0, group, highlight)
    tinted[name] = colour
  end
end

local function apply()
  for name, link in pairs(LINKS) do
    vim.api.nvim_set_hl(0, "ReviewSummary" .. name, { link = link, default = true })
  end
  vim.api.nvim_set_hl(0, "ReviewSummaryScore2", between("Score1", "Score3", 208))
  vim.api.nvim_set_hl(0, "ReviewSummaryScore4", between("Score3", "Score5", 148))
  apply_tints()
end

local is_defined = false

--- Defines the groups, and follows the user's scheme from then on. Call it before drawing.
function M.define()
  if not is_defined then
    is_defined = true
    apply()
    local group = vim.api.nvim_create_augroup("review-summary.highlights", {})
    vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = apply })
    -- With the default scheme, a change of 'background' fires no `ColorScheme`.
    vim.api.nvim_create_autocmd(
      "OptionSet",
      { group = group, pattern = "background", callback = apply }
    )
  end
end

return M
