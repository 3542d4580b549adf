--- What an accept would leave unread, unverified or failing.
local choose = require("review-summary.ui.choose")
local keymaps = require("review-summary.ui.keymaps")
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

--- A check that fails counts as a shortfall.
---@param source review-summary.Source
---@return review-summary.Shortfalls
function M.of(source)
  local ok, answer = task.try(sidecar.call, "shortfalls", source)
  if ok then
    return answer
  end
  local phrase = ("no check of what is unread (%s)"):format(task.need(answer.message))
  return { phrases = { phrase }, has_unverified = false }
end

--- Asks before an accept that leaves anything behind. Any answer but yes ends the task.
---@param unresolved integer
---@param shortfalls? review-summary.Shortfalls
function M.confirm_accept(unresolved, shortfalls)
  local phrases = shortfalls and shortfalls.phrases or {}
  if unresolved == 0 and #phrases == 0 then
    return
  end
  local title = "Accept anyway?"
  if unresolved > 0 then
    title = ("Accept with %s?"):format(text.counted(unresolved, "unresolved comment"))
  end
  local choices = { { "y", "Yes, and close the review" }, { "n", "No" } }
  if shortfalls and shortfalls.has_unverified then
    table.insert(choices, { "v", "Verify first" })
  end
  local body = #phrases > 0 and table.concat(phrases, "\n") or nil
  local answer =
    choose({ title = title, body = body, choices = choices, default = 2, at = "bottom" })[1]
  if answer == "v" then
    keymaps.action("verify")()
  end
  task.need(answer == "y")
end

return M
