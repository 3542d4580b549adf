--- What an accept would leave unread, unverified or failing.
local choose = require("review-summary.ui.choose")
local keymaps = require("review-summary.ui.keymaps")
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

--- A phrase for each shortfall, such as `33 of 34 files unread`. A check that fails counts as one.
---@param source review-summary.Source
---@return string[]
function M.of(source)
  local ok, answer = task.try(sidecar.call, "shortfalls", source)
  if ok then
    return answer
  end
  return { ("no check of what is unread (%s)"):format(task.need(answer.message)) }
end

---@param shortfalls string[]
---@param ending string
---@return string?
local function find(shortfalls, ending)
  return vim.iter(shortfalls):find(function(phrase)
    return vim.endswith(phrase, ending)
  end)
end

--- The phrase about what is unread, if anything is.
---@param shortfalls string[]
---@return string?
function M.unread(shortfalls)
  return find(shortfalls, "unread")
end

--- Asks before an accept that leaves anything behind. Any answer but yes ends the task.
---@param unresolved integer
---@param shortfalls string[]
function M.confirm_accept(unresolved, shortfalls)
  if unresolved == 0 and #shortfalls == 0 then
    return
  end
  local title = "Accept anyway?"
  if unresolved > 0 then
    title = ("Accept with %s?"):format(text.counted(unresolved, "unresolved comment"))
  end
  local choices = { { "y", "Yes, and close the review" }, { "n", "No" } }
  if find(shortfalls, "not verified") then
    table.insert(choices, { "v", "Verify first" })
  end
  local body = #shortfalls > 0 and table.concat(shortfalls, "\n") or nil
  local answer =
    choose({ title = title, body = body, choices = choices, default = 2, at = "bottom" })[1]
  if answer == "v" then
    keymaps.action("verify")()
  end
  task.need(answer == "y")
end

return M
