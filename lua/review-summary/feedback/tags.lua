--- A comment's category and severity: asked for with one key each, or typed before its text.
local choose = require("review-summary.ui.choose")
local sidecar = require("review-summary.sidecar")

local M = {}

---@class review-summary.Tags
---@field category? string
---@field severity? string
---@field public private? boolean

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

--- What people type for a tag, other than its name.
local ALIASES = { nit = "nitpick" }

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

--- The default category and severity, once the sidecar has been asked for them.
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

---@param choices review-summary.Choice[]
---@param word string
---@return string? label
local function named(choices, word)
  local name = ALIASES[word:lower()] or word:lower()
  for _, choice in ipairs(choices) do
    if choice[2]:lower() == name then
      return choice[2]
    end
  end
end

--- The tags that `text` starts with, as in `bug, major: …`. A start with any other word in it, or
--- with nothing after it, is part of the text.
---@param text string
---@return review-summary.Tags
---@return string rest
function M.leading(text)
  local start, rest = text:match("^(%a[%a, ]*):%s+(%S.*)$")
  local typed = {}
  for word in (start or ""):gmatch("%a+") do
    local category, severity = named(CATEGORIES, word), named(SEVERITIES, word)
    if category and not typed.category then
      typed.category = category
    elseif severity and not typed.severity then
      typed.severity = severity
    else
      return {}, text
    end
  end
  return typed, rest or text
end

--- An editor's title: `Annotate L3 · Bug · Major`.
---@param what string
---@param tags review-summary.Tags
---@return string
local function title_of(what, tags)
  local parts = { what }
  if tags.category then
    table.insert(parts, tags.category)
  end
  if tags.severity then
    table.insert(parts, tags.severity)
  end
  if tags.private then
    table.insert(parts, "private")
  end
  return table.concat(parts, " · ")
end

--- The tags that a draft keeps. Those that an edited comment already has are left out, or saving
--- the draft would undo a change that was made to them meanwhile.
---@class review-summary.PickedTags : review-summary.Tags
---@field overruled? review-summary.Tags those that the text started with when others were chosen

---@class review-summary.Tagging
---@field title fun(text: string): string
---@field ask fun(text: string) asks for other tags, as a task
---@field toggle_private fun()
---@field picked fun(): review-summary.PickedTags
---@field resume fun(kept: review-summary.PickedTags) takes a draft's, where none were just chosen
---@field split fun(text: string): review-summary.Tags, string the tags, and the text without them

--- The tags of a comment that is being typed. Of those typed and those chosen, the later win.
---@param what string starts the editor's title
---@param chosen review-summary.Tags
---@param stored? string the text that is being edited, whose own start stays text
---@return review-summary.Tagging
function M.while_typing(what, chosen, stored)
  local stored_start = M.leading(stored or "")
  local picked = {} ---@type review-summary.PickedTags
  if not stored then
    -- Only the user's key makes a private draft public, so a `false` is left out.
    local private = chosen.private or nil
    picked = { category = chosen.category, severity = chosen.severity, private = private }
  end
  local function is_private()
    return vim.F.if_nil(picked.private, chosen.private, false)
  end
  local function split(text)
    local typed, rest = M.leading(text)
    if vim.deep_equal(typed, stored_start) then
      typed, rest = {}, text
    elseif vim.deep_equal(typed, picked.overruled) then
      typed = {}
    end
    local category = typed.category or picked.category or chosen.category
    local severity = typed.severity or picked.severity or chosen.severity
    return { category = category, severity = severity, private = is_private() }, rest
  end
  return {
    split = split,
    title = function(text)
      return title_of(what, (split(text)))
    end,
    ask = function(text)
      picked = vim.tbl_extend("force", picked, M.ask((split(text))))
      picked.overruled = M.leading(text)
    end,
    toggle_private = function()
      picked.private = not is_private()
    end,
    picked = function()
      return picked
    end,
    resume = function(kept)
      picked = vim.tbl_extend("keep", picked, kept)
    end,
  }
end

return M
