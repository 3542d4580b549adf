--- The end of `verify`: what was done, what is left, and the next step.
local choose = require("review-summary.ui.choose")
local keymaps = require("review-summary.ui.keymaps")
local shortfalls = require("review-summary.round.shortfalls")

local OUTCOMES = { "resolved", "reopened", "passed", "commented on", "dealt with", "skipped" }

--- Asks what to do next, and starts it.
---@param walk review-summary.Walk
---@return integer? index of the stop to go back to, if that was the answer
return function(walk)
  local tally, done = walk:tally(), {}
  for _, outcome in ipairs(OUTCOMES) do
    if tally[outcome] then
      table.insert(done, ("%d %s"):format(tally[outcome], outcome))
    end
  end
  -- The walk knows best what is verified: the shortfalls go by the disk, and miss unsaved markers.
  local unread = shortfalls.unread(shortfalls.of({ name = walk.location.root }))
  local body = table.concat(done, " · ")
  if unread then
    body = ("%s\nLeft: %s."):format(body, unread)
  end

  local choices = {}
  if tally.skipped then
    table.insert(choices, { "v", "Verify what you skipped" })
  end
  table.insert(choices, { "s", "Submit the round" })
  if unread then
    table.insert(choices, { "r", "Read what is unread" })
  end
  vim.list_extend(choices, { { "b", "Back to the last stop" }, { "n", "Not now" } })

  local title = tally.skipped and "That was the last stop" or "Everything is verified"
  local answer = choose({ title = title, body = body, choices = choices, at = "center" })[1]
  if answer == "v" then
    return walk:waiting_from(1)
  elseif answer == "b" then
    return #walk.stops
  elseif answer == "s" then
    keymaps.action("submit")()
  elseif answer == "r" then
    keymaps.action("read", "read")()
  end
end
