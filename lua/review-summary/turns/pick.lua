--- Picking one of the agents that wait.
local choose = require("review-summary.ui.choose")
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

local M = {}

--- A key for each agent. `j`, `k`, `n` and `q` have other work in the question.
local KEYS = "123456789abcdefghi"

---@param title string
---@param all review-summary.Waiting[]
---@param last? review-summary.Choice stands for none of them
---@return review-summary.Waiting?
local function ask(title, all, last)
  local width, choices, by_key = 0, {}, {}
  for _, waiting in ipairs(all) do
    width = math.max(width, text.width(text.clean(waiting.name)))
  end
  for index, waiting in ipairs(vim.list_slice(all, 1, #KEYS)) do
    local key = KEYS:sub(index, index)
    local subject = (waiting.plan and "plan  " or "turn  ") .. (waiting.label or "")
    choices[index] = { key, text.pad(text.clean(waiting.name), width + 2) .. subject }
    by_key[key] = waiting
  end
  choices[#choices + 1] = last
  return by_key[choose({ title = title, choices = choices, at = "bottom" })[1]]
end

--- One of the agents. The user is asked only if there are several.
---@param title string
---@param all review-summary.Waiting[]
---@return review-summary.Waiting
function M.one(title, all)
  return #all == 1 and all[1] or task.need(ask(title, all))
end

--- Who is to get the verdict that the user is about to give, if anyone. Outside a plan's own copy,
--- a plan is never taken without asking, since the user may mean the code.
---@param source review-summary.Source
---@return review-summary.Waiting?
function M.recipient(source)
  local agents = sidecar.call("agents", source) ---@type review-summary.Agents
  local first = agents.waiting[1]
  if agents.is_plan then
    return task.need(first, "this plan's agent no longer waits; `export prompt` has your comments")
  end
  if not first or (#agents.waiting == 1 and not first.plan) then
    return first
  end
  return ask("Who gets this verdict?", agents.waiting, { "n", "No agent; only end the round" })
end

return M
