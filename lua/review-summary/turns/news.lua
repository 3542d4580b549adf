--- Saying, once, that an agent's turn is ready to read or that its plan waits.
---
--- This loads with the first file, so what only a review needs is loaded lazily.
local changes = require("review-summary.live.changes")
local has_store = require("review-summary.live.has_store")
local notify = require("review-summary.ui.notify")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local workspaces = require("review-summary.live.workspaces")

local M = {}

--- A plan opens by itself only if no key is typed for this many milliseconds.
local QUIET_MS = 1000

--- A turn that ended before this is no news, unless its agent still waits.
local started_at = os.date("!%Y-%m-%dT%H:%M:%SZ")

---@type table<string, true>
local told = {}

--- True only the first time.
---@param key string
---@return boolean
local function is_news(key)
  local was_told = told[key]
  told[key] = true
  return not was_told
end

--- In any other mode, a message would be drawn over or would get in the way.
local function wait_for_normal_mode()
  while vim.fn.mode() ~= "n" do
    task.await(function(done)
      local on_change = vim.schedule_wrap(done)
      vim.api.nvim_create_autocmd("ModeChanged", { once = true, callback = on_change })
    end)
  end
end

--- Whether a new tab page would take nothing from the user: no keys, and no float.
---@return boolean
local function is_user_idle()
  local has_typed = false
  local listener = vim.on_key(function()
    has_typed = true
  end)
  task.sleep(QUIET_MS)
  vim.on_key(nil, listener)
  return not has_typed and vim.fn.mode(true) == "n" and vim.fn.win_gettype() == ""
end

---@param source review-summary.Source
---@return review-summary.Agents
local function agents_of(source)
  return (require("review-summary.sidecar").call("agents", source))
end

---@param root string
---@param id string
---@return review-summary.Waiting? waiting nil if it has been answered meanwhile
local function still_waiting(root, id)
  return vim.iter(agents_of({ name = root }).waiting):find(function(waiting)
    return waiting.id == id
  end)
end

---@param root string
---@param id string
local function tell_of_plan(root, id)
  wait_for_normal_mode()
  local waiting = still_waiting(root, id)
  if not waiting then
    return
  end
  -- With a swap file, which another Neovim or a crash has left, opening it could ask a question.
  local swap_files = require("review-summary.comment.swap_files")
  if is_user_idle() and not swap_files.has_foreign(waiting.plan.file) then
    require("review-summary.turns.plan_tab").open(waiting)
    notify.info(("%s waits for your verdict on this plan"):format(waiting.program))
  else
    wait_for_normal_mode()
    notify.info(("%s's plan waits for you: :ReviewSummary plan"):format(waiting.program))
  end
end

---@param root string
---@return boolean
local function has_answers(root)
  local query = { scope = "review", filter = "addressed", sort = "line" }
  local ok, view = task.try(require("review-summary.sidecar").call, "list", { name = root }, query)
  return ok and #view.comments > 0
end

---@param root string
---@param turn review-summary.Turn
local function tell_of_turn(root, turn)
  local next_step = has_answers(root) and "verify" or "read turn"
  wait_for_normal_mode()
  local state = turn.is_waiting and "%s is ready and waits" or "%s's turn is ready"
  notify.info(state:format(turn.agent.program) .. ": :ReviewSummary " .. next_step)
end

---@param root string
local function look_at(root)
  local agents = agents_of({ name = root })
  local newest
  for _, turn in ipairs(agents.turns) do
    local is_ready = turn.ending == "stopped" and turn.has_changes
    local is_current = is_ready and (turn.is_waiting or turn.ended_at >= started_at)
    if is_current and is_news(root .. turn.started_at .. turn.id) then
      newest = newest or turn
    end
  end
  if newest then
    task.background(tell_of_turn, root, newest)
  end
  for _, waiting in ipairs(agents.waiting) do
    if waiting.plan and not agents.is_plan and is_news(waiting.id) then
      task.background(tell_of_plan, root, waiting.id)
    end
  end
end

--- A workspace is followed once one of its files is shown. With none shown, as when there is only
--- the agent's terminal, the current folder's is.
local function follow_current_folder()
  local source, folder = sources.current(), vim.fn.getcwd()
  local is_file_shown = source.buffer and source.name
  if not is_file_shown and has_store(folder) then
    workspaces.add(agents_of({ name = folder }).location)
  end
end

local look = task.coalesced(function()
  -- Nobody asked for this, so a store or a sidecar that is broken is left for a command to report.
  if #workspaces.roots() == 0 then
    task.try(follow_current_folder)
  end
  for _, root in ipairs(workspaces.roots()) do
    task.try(look_at, root)
  end
end)

function M.start()
  changes.listen(function(change)
    if not change.buffer then
      look()
    end
  end)
  vim.schedule(look)
end

return M
