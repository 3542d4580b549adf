--- Asking for a comment's category and severity, one key each.
local choose = require("review-summary.ui.choose")
local sidecar = require("review-summary.sidecar")

local M = {}

---@class review-summary.Tags
---@field category? string
---@field severity? string

---@type review-summary.Choice[]
local CATEGORIES = {
  { "b", "Bug" },
  { "s", "Style" },
  { "p", "Performance" },
  { "e", "Security" },
  { "g", "Suggestion" },
  { "q", "Question" },
  { "n", "Nitpick" },
}

---@type review-summary.Choice[]
local SEVERITIES = {
  { "c", "Critical", group = "Critical" },
  { "M", "Major", group = "Major" },
  { "m", "Minor", group = "Minor" },
  { "i", "Info", group = "Info" },
}

---@param title string
---@param choices review-summary.Choice[]
---@param default string
---@return string
local function ask(title, choices, default)
  local index = vim.iter(ipairs(choices)):find(function(_, choice)
    return choice[2] == default
  end)
  return choose({ title = title, choices = choices, default = index })[2]
end

--- The sidecar's, once it has been asked.
local defaults ---@type review-summary.DefaultTags?

--- Enter keeps what `tags` has, else takes the default.
---@param tags review-summary.Tags
---@return review-summary.Tags
function M.ask(tags)
  defaults = defaults or sidecar.call("default_tags", { name = vim.fn.getcwd() })
  local category = ask("Category", CATEGORIES, tags.category or defaults.category)
  local severity = ask("Severity", SEVERITIES, tags.severity or defaults.severity)
  return { category = category, severity = severity }
end

--- An editor's title: `Annotate L3 · Bug · Major`.
---@param what string
---@param tags review-summary.Tags
---@return string
function M.title(what, tags)
  local parts = { what }
  if tags.category then
    table.insert(parts, tags.category)
  end
  if tags.severity then
    table.insert(parts, tags.severity)
  end
  return table.concat(parts, " · ")
end

return M
