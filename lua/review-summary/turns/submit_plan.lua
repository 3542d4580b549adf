--- Giving a verdict on a plan. It ends no round and closes no review.
local choose = require("review-summary.ui.choose")
local notify = require("review-summary.ui.notify")
local plan_tab = require("review-summary.turns.plan_tab")
local sidecar = require("review-summary.sidecar")
local summary_state = require("review-summary.summary.state")
local task = require("review-summary.task")
local verdicts = require("review-summary.round.verdicts")

--- Ends the task unless the user wants to approve all the same.
---@param unsent string[] such as `2 comments`
local function confirm_accept(unsent)
  local answer = choose({
    title = "Approve the plan as the agent wrote it?",
    body = ("An approval carries no words. Not sent: %s."):format(table.concat(unsent, ", ")),
    choices = { { "y", "Yes, approve it" }, { "n", "No" } },
    default = 2,
    at = "bottom",
  })
  task.need(answer[1] == "y")
end

--- Asks for whatever was not given.
---@param waiting review-summary.Waiting
---@param verdict? string
---@param message? string
return function(waiting, verdict, message)
  local plan = assert(waiting.plan, "it is a turn that waits")
  local source, asks_for_message = { name = plan.file }, verdict == nil
  plan_tab.save(plan)
  local unsent = sidecar.call("unsent_on_plan", source, { to = waiting.id })
  verdict = verdict
    or choose({
      title = ("Verdict on %s's plan"):format(waiting.program),
      choices = verdicts.CHOICES,
      default = #unsent > 0 and 2 or 1,
      at = "bottom",
    })[2]
  if message then
    table.insert(unsent, "your message")
  end
  if verdict == "accept" and #unsent > 0 then
    confirm_accept(unsent)
  end

  local function save(typed)
    sidecar.write("submit_plan", source, { to = waiting.id, verdict = verdict, message = typed })
  end
  local function finish()
    summary_state.close_if_floating()
    plan_tab.close(plan)
    notify.info(("verdict on the plan: %s; sent to %s"):format(verdict, waiting.program))
  end
  if asks_for_message and verdict ~= "accept" then
    verdicts.ask_for_message(verdict, plan.file, save, finish)
  else
    save(message)
    finish()
  end
end
