--- `:ReviewSummary pr`: pulling a pull request's threads, admitting outside text, and pushing.
local notify = require("review-summary.ui.notify")
local push = require("review-summary.pull_request.push")
local sheet = require("review-summary.pull_request.sheet")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local views = require("review-summary.pull_request.views")

local M = {}

---@param source review-summary.Source
---@param number? integer
local function pull(source, number)
  task.mark_long_running()
  notify.progress("pulling…")
  ---@type { sentence: string, withheld: integer, notes: string[] }
  local pulled = sidecar.write("pr_pull", source, { number = number })
  local lines = { pulled.sentence }
  if pulled.withheld > 0 then
    local advice = "Withheld from agents: %s. See :ReviewSummary pr admit"
    table.insert(lines, advice:format(text.counted(pulled.withheld, "outside text")))
  end
  local report = #pulled.notes > 0 and notify.warn or notify.info
  report(table.concat(vim.list_extend(lines, pulled.notes), "\n"))
end

---@param source review-summary.Source
local function admit(source)
  ---@type review-summary.WithheldText[]
  local all = sidecar.call("withheld", source)
  if #all == 0 then
    notify.info("no text waits to be admitted")
    return
  end
  local admitted = 0
  for index, withheld in ipairs(all) do
    local key = sheet.ask({
      title = ("Let agents read this? %d of %d"):format(index, #all),
      rows = function(width)
        return views.withheld(withheld, width)
      end,
      answers = { { "a", "admit" }, { "s", "skip" } },
    })
    if not key then
      break
    elseif key == "a" then
      sidecar.write("admit", source, { id = withheld.id, digest = withheld.digest })
      admitted = admitted + 1
    end
  end
  notify.info(("admitted %d of %s"):format(admitted, text.counted(#all, "text")))
end

---@param typed string|integer
---@param what string
---@return integer
local function parse_number(typed, what)
  local number = tonumber(tostring(typed):match("^[#!]?(%d+)$"))
  if not number or number >= 2 ^ 31 then
    task.fail(("%q is not a %s's number"):format(typed, what))
  end
  return number --[[@as integer]]
end

---@param verb "pull"|"push"|"admit"
---@param number? string|integer of the pull request for `pull`, and of an earlier review for `push`
function M.pr(verb, number)
  local source = sources.current()
  if verb == "pull" then
    pull(source, number and parse_number(number, "pull request"))
  elseif verb == "push" then
    push(source, number and parse_number(number, "review"))
  elseif number then
    task.fail(("pr %s does not take %q"):format(verb, number))
  else
    admit(source)
  end
end

return M
