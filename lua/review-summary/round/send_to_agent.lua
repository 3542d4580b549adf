--- Pasting the prompt to the agent: in a Neovim terminal, a tmux pane, or by the user's function.
local choose = require("review-summary.ui.choose")
local clipboard = require("review-summary.ui.clipboard")
local config = require("review-summary.config")
local destinations = require("review-summary.round.destinations")
local notify = require("review-summary.ui.notify")
local sidecar = require("review-summary.sidecar")
local task = require("review-summary.task")
local text = require("review-summary.ui.text")

--- By workspace root. A destination is reused only while the same command runs there.
---@type table<string, review-summary.Destination>
local remembered = {}

---@param all review-summary.Destination[]
---@return review-summary.Destination? chosen nil if the user cancels
local function ask_which(all)
  local function label(item)
    local folder = vim.fn.fnamemodify(item.folder, ":~")
    return text.clean(("%s  %s  %s"):format(item.command, folder, item.name))
  end
  local options = { prompt = "Send the review to", format_item = label }
  return task.await(function(done)
    vim.ui.select(all, options, vim.schedule_wrap(done))
  end, true)
end

---@param last? review-summary.Destination
---@return review-summary.Destination
local function find_destination(last)
  local all = destinations.all()
  if #all == 0 then
    task.fail(
      "there is no terminal or tmux pane to send to; :ReviewSummary export prompt copies it"
    )
  end
  for _, other in ipairs(all) do
    if last and other.id == last.id and other.command == last.command then
      return other
    end
  end
  return task.need(ask_which(all))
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
---@param always_ask boolean whether to ask where to, even if that is remembered
return function(workspace, always_ask)
  local send, root = config.get().send, workspace.name --[[@as string]]
  if send and not always_ask then
    send(prompt_of(workspace))
    notify.info("sent to your `send` function")
    return
  end
  local destination = find_destination(not always_ask and remembered[root] or nil)
  local prompt = prompt_of(workspace)
  -- This comes last, and every time, since an agent that exits leaves a shell in its place.
  local hazard = sidecar.call("paste_hazard", workspace, { device = destination.device })
  if hazard then
    remembered[root] = nil
    warn(hazard, prompt)
    destination.send(line_that_names(prompt, root), hazard.is_relay == true)
  else
    destination.send(prompt, true)
  end
  remembered[root] = destination
  notify.info(("sent to %s; press Enter there"):format(destination.name))
end
