--- Handing the prompt to the agent: by waking it, by a paste, or by the user's function.
local choose = require("review-summary.ui.choose")
local clipboard = require("review-summary.ui.clipboard")
local config = require("review-summary.config")
local destinations = require("review-summary.round.destinations")
local notify = require("review-summary.ui.notify")
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

--- An idle agent, or a terminal.
---@class review-summary.Recipient
---@field key string stays the same for as long as the choice may be reused
---@field name string
---@field label string
---@field idle? review-summary.IdleAgent
---@field destination? review-summary.Destination

local M = {}

--- The last recipient, by workspace root.
---@type table<string, review-summary.Recipient>
local remembered = {}

--- Whether a terminal surely shows one of the idle agents. A client may have more windows than idle
--- agents, and then any of them may be the only way to another agent.
---@param device string
---@param idle_agents review-summary.IdleAgent[]
---@return boolean
local function shows_idle_agent(device, idle_agents)
  local agents, windows = 0, {}
  for _, idle in ipairs(idle_agents) do
    if vim.list_contains(idle.terminals, device) then
      agents = agents + 1
      for _, terminal in ipairs(idle.terminals) do
        windows[terminal] = true
      end
    end
  end
  return agents > 0 and agents >= vim.tbl_count(windows)
end

---@param workspace review-summary.Source
---@param has_every_terminal boolean a window may have gone on to a new session, unknown to us
---@return review-summary.Recipient[]
local function recipients(workspace, has_every_terminal)
  local all = {}
  local idle_agents = sidecar.call("idle_agents", workspace)
  for _, idle in ipairs(idle_agents) do
    local state = idle.name .. (idle.has_window and "  idle" or "  idle, with no window")
    local label = state .. "  " .. (idle.label or "")
    table.insert(all, { key = state, name = idle.name, label = label, idle = idle })
  end
  for _, destination in ipairs(destinations.all()) do
    if has_every_terminal or not shows_idle_agent(destination.device, idle_agents) then
      local folder = vim.fn.fnamemodify(destination.folder, ":~")
      table.insert(all, {
        key = destination.id .. " " .. destination.command,
        name = destination.name,
        label = ("%s  %s  %s"):format(destination.command, folder, destination.name),
        destination = destination,
      })
    end
  end
  return all
end

---@param workspace review-summary.Source named by its root
---@param always_ask boolean
---@return review-summary.Recipient
local function find_recipient(workspace, always_ask)
  local all = recipients(workspace, always_ask)
  local last = not always_ask and remembered[workspace.name]
  if #all == 0 then
    task.fail(
      "there is no terminal or tmux pane to send to; :ReviewSummary export prompt copies it"
    )
  end
  for _, recipient in ipairs(all) do
    if last and recipient.key == last.key then
      return recipient
    end
  end
  local options = {
    prompt = "Send the review to",
    format_item = function(recipient)
      return text.clean(recipient.label)
    end,
  }
  return task.need(task.await(function(done)
    vim.ui.select(all, options, vim.schedule_wrap(done))
  end, true))
end

---@param workspace review-summary.Source named by its root
---@return string
local function prompt_of(workspace)
  -- The sidecar has made every control character harmless. The last line end is dropped here,
  -- because a terminal could take it for Enter.
  local prompt = assert(sidecar.call("export", workspace, { format = "prompt" }))
  return (prompt:gsub("\n$", ""))
end

--- Saves the prompt, and gives a line that leads an agent to it. No quoting is safe in every shell
--- and REPL, so the line holds nothing from the review, and no character that could act.
---@param prompt string
---@param root string
---@return string
local function line_that_names(prompt, root)
  local folder = vim.fn.stdpath("state") .. "/review-summary/prompts"
  local file = ("%s/%s.md"):format(folder, vim.fn.sha256(root):sub(1, 8))
  vim.fn.mkdir(folder, "p", "0o700")
  vim.fn.writefile(vim.split(prompt, "\n"), file)
  local path = file:gsub("[^%w/._-]", function(byte)
    return ("%%%02X"):format(byte:byte())
  end)
  return (" # Please act on the review in file://%s"):format(path)
end

--- Warns of a hazard, and ends the task unless the user wants to send all the same.
---@param hazard review-summary.Hazard
---@param prompt string
local function warn(hazard, prompt)
  local answer = choose({
    title = "This may not be an agent",
    body = hazard.reason .. " It could run the prompt's text and quoted code as commands.",
    choices = {
      { "y", "Send only a comment that names a file with the prompt" },
      { "p", "Copy the prompt" },
      { "n", "Send nothing" },
    },
    default = 3,
    at = "bottom",
  })[1]
  if answer == "p" then
    clipboard.copy("the prompt", prompt)
  end
  task.need(answer == "y")
end

---@param workspace review-summary.Source named by its root
---@param destination review-summary.Destination
local function paste(workspace, destination)
  local prompt = prompt_of(workspace)
  -- This comes last, and every time, since an agent that exits leaves a shell in its place.
  local hazard = sidecar.call("paste_hazard", workspace, { device = destination.device })
  if hazard then
    local root = workspace.name --[[@as string]]
    remembered[root] = nil
    warn(hazard, prompt)
    destination.send(line_that_names(prompt, root), hazard.is_relay == true)
  else
    destination.send(prompt, true)
  end
  notify.info(("sent to %s; press Enter there"):format(destination.name))
end

---@param workspace review-summary.Source
---@param idle review-summary.IdleAgent
local function wake(workspace, idle)
  sidecar.write("wake", workspace, { to = idle.id })
  if idle.has_window then
    notify.info("woke " .. idle.name)
  else
    notify.warn(("woke %s, which has no window"):format(idle.name))
  end
end

--- Who gets the prompt with no question asked, if anyone does.
---@param workspace review-summary.Source named by its root
---@return string?
function M.remembered_name(workspace)
  local last = not config.get().send and remembered[workspace.name]
  return last and text.clean(last.name) or nil
end

---@param workspace review-summary.Source named by its root
---@param always_ask boolean whether to ask where to, even if that is remembered
function M.send(workspace, always_ask)
  local send, root = config.get().send, workspace.name --[[@as string]]
  if send and not always_ask then
    send(prompt_of(workspace))
    notify.info("sent to your `send` function")
    return
  end
  local recipient = find_recipient(workspace, always_ask)
  if recipient.idle then
    wake(workspace, recipient.idle)
  else
    paste(workspace, recipient.destination)
  end
  remembered[root] = recipient
end

return M
