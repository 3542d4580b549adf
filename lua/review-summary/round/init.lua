--- Running a review: starting it, ending a round, and sending the feedback to the agent.
local choose = require("review-summary.ui.choose")
local export = require("review-summary.round.export")
local notify = require("review-summary.ui.notify")
local origins = require("review-summary.feedback.origin")
local pick_agent = require("review-summary.turns.pick")
local send_to_agent = require("review-summary.round.send_to_agent")
local shortfalls = require("review-summary.round.shortfalls")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local submit_plan = require("review-summary.turns.submit_plan")
local summaries = require("review-summary.summary")
local summary_content = require("review-summary.summary.content")
local summary_state = require("review-summary.summary.state")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")
local verdicts = require("review-summary.round.verdicts")

local M = {}

---@param base? string a revision, or a branch and then `--follow`
function M.start(base)
  if base == "--follow" then
    task.fail("name the branch to follow, as in :ReviewSummary start dev --follow")
  end
  local followed = base and base:match("^(.-)%s+%-%-follow$")
  local params = { base = followed or base, follow = followed ~= nil }
  local pinned = sidecar.write("start", sources.current(), params)
  if pinned then
    notify.info("the review is against " .. pinned .. (followed and ", and follows it" or ""))
  else
    notify.info("the review has begun; outside git it has no changeset")
  end
end

--- Offers to save the workspace's buffers. The agent reads the disk, and would miss their markers.
---@param root string
local function offer_to_save(root)
  local unsaved = vim.tbl_filter(function(source)
    return vim.fs.relpath(root, vim.uv.fs_realpath(source.name) or source.name) ~= nil
  end, sources.unsaved())
  local question = {
    title = text.counted(#unsaved, "unsaved buffer"),
    body = "The agent sees only what is on disk.",
    choices = { { "w", "Save first" }, { "n", "Go on without saving" } },
    at = "bottom",
  }
  if #unsaved > 0 and choose(question)[1] == "w" then
    for _, source in ipairs(unsaved) do
      vim.api.nvim_buf_call(source.buffer, task.bind(vim.cmd --[[@as function]], "silent write"))
      if vim.bo[source.buffer].modified then
        task.fail(vim.fn.bufname(source.buffer) .. " was not saved")
      end
    end
  end
end

---@param board review-summary.Dashboard
---@return string
local function ask_verdict(board)
  local choices = vim.list_slice(verdicts.CHOICES)
  if board.unresolved > 0 then
    table.insert(choices, { "e", "edit the comments first" })
  end
  local answer = choose({
    title = ("Verdict on round %d"):format(board.round),
    choices = choices,
    default = board.unresolved > 0 and 2 or 1,
    -- The question must not cover the comments, so on a full screen it goes beside their totals.
    at = vim.fn.win_screenpos(0)[1] <= 3 and "top corner" or "corner",
  })
  -- Ending the task leaves the cursor in the summary, which has the keys to edit and to submit.
  task.need(answer[1] ~= "e")
  return answer[2]
end

--- Ends the round, asking for whatever was not given, and then runs `after`.
---@param verdict? string
---@param message? string
---@param after fun(source: review-summary.Source, outcome: string, has_feedback: boolean)
---@param only_warns? boolean whether to warn of an accept's shortfalls, instead of asking first
local function submit(verdict, message, after, only_warns)
  local recipient = pick_agent.recipient(sources.current())
  if recipient and recipient.plan then
    return submit_plan(recipient, verdict, message)
  end
  summaries.proofread()
  local summary = summary_content.wait_until_drawn()
  local view = task.need(summary.view, summary.problem)
  local board, source = view.dashboard, { name = view.location.root }
  ---@cast board review-summary.Dashboard
  local get_origin = origins.note(source)
  offer_to_save(source.name)

  local asks_for_message = verdict == nil
  verdict = verdict or ask_verdict(board)
  local left = {}
  if verdict == "accept" then
    local found = shortfalls.of(source)
    left = found.phrases
    shortfalls.confirm_accept(board.unresolved, not only_warns and found or nil)
  end

  local submitted
  local function save(typed)
    message = typed
    local params = { verdict = verdict, message = typed, origin = get_origin() }
    params.to = recipient and recipient.id
    submitted = sidecar.write("submit", source, params)
  end
  local function finish()
    summaries.end_proofreading()
    for _, note in ipairs(submitted.notes) do
      notify.info(note)
    end
    local outcome = ("round %d ended: %s"):format(submitted.round, verdict)
    local is_warning = only_warns and #left > 0
    if is_warning then
      outcome = "accepted anyway: " .. table.concat(left, "; ")
    end
    local tell = is_warning and notify.warn or notify.info
    if submitted.delivered_to then
      summary_state.close_if_floating()
      tell(("%s; sent to %s"):format(outcome, submitted.delivered_to.program))
    else
      tell(outcome)
      local has_message = vim.trim(message or "") ~= ""
      after(source, outcome, verdict ~= "accept" or has_message or board.unresolved > 0)
    end
  end
  if asks_for_message then
    verdicts.ask_for_message(verdict, source.name, save, finish)
  else
    save(message)
    finish()
  end
end

--- Once the round is with the agent, the summary that was proofread has done its job.
---@param source review-summary.Source
---@param always_ask boolean
local function hand_over(source, always_ask)
  send_to_agent.send(source, always_ask)
  summary_state.close_if_floating()
end

---@param source review-summary.Source
---@param outcome string is repeated here, since the question takes the message off the screen
---@param has_feedback boolean false for an accept that leaves the agent nothing to act on
local function offer_to_send(source, outcome, has_feedback)
  if not has_feedback then
    return
  end
  local choices = { { "s", "Send it" }, { "p", "Copy the prompt" }, { "n", "Not now" } }
  local usual = send_to_agent.remembered_name(source)
  if usual then
    choices[1][2] = "Send it to " .. usual
    table.insert(choices, 2, { "e", "Send it elsewhere" })
  end
  local title = "Hand the feedback to the agent?"
  local answer = choose({ title = title, body = outcome, choices = choices, at = "bottom" })[1]
  if answer == "s" or answer == "e" then
    hand_over(source, answer == "e")
  elseif answer == "p" then
    export.export("prompt")
  end
end

---@param verdict? "accept"|"revise"|"reject"
---@param message? string
function M.submit(verdict, message)
  submit(verdict, message, offer_to_send, #vim.api.nvim_list_uis() == 0)
end

--- A script that gives its verdict must not be held up by a question.
---@param verdict? "accept"|"revise"|"reject"
---@param message? string
function M.submit_from_lua(verdict, message)
  submit(verdict, message, offer_to_send, verdict ~= nil)
end

---@param pick? "pick" asks where to, even if that is remembered
function M.send(pick)
  local view =
    sidecar.call("list", sources.current(), { scope = "review", filter = "mine", sort = "line" })
  local root = view.location.root
  local question = {
    title = "Submit this round first?",
    body = "The next round is compared with the files as they are when this one is submitted.",
    choices = { { "y", "Submit, then send" }, { "n", "Only send" } },
    at = "bottom",
  }
  if view.dashboard.has_news and choose(question)[1] == "y" then
    return submit(nil, nil, function(source)
      hand_over(source, pick ~= nil)
    end)
  end
  offer_to_save(root)
  send_to_agent.send({ name = root }, pick ~= nil)
end

return M
