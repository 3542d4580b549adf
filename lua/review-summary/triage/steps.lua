--- Moving a triage on: each function asks what it must, and sends one request.
local changes = require("review-summary.live.changes")
local choose = require("review-summary.ui.choose")
local clipboard = require("review-summary.ui.clipboard")
local editor = require("review-summary.ui.editor")
local files = require("review-summary.triage.files")
local notify = require("review-summary.ui.notify")
local panel = require("review-summary.triage.panel")
local parts = require("review-summary.triage.views.parts")
local summaries = require("review-summary.summary")
local task = require("review-summary.task")
local views = require("review-summary.triage.views")

local M = {}

local NO_AGENT = "this step needs an agent: "
  .. 'set the option agent to "claude", "codex", "opencode" or a command. '
  .. "Or copy the prompt with y, give it to any model, and paste its answer with p."

--- The keys for a list of choices. `j`, `k` and `q` keep their meaning.
local KEYS = "123456789abcdefhilmnoprstuvwxyz"

---@class review-summary.TriageInput
---@field name string
---@field file? string absolute
---@field text? string from a buffer; it wins over the file
---@field text_column? string
---@field source_column? string

local last_input ---@type review-summary.TriageInput?

--- Asks for one of `labels`, and gives its index.
---@param title string
---@param labels string[]
---@return integer
local function pick(title, labels)
  local choices = {}
  for index, label in ipairs(labels) do
    choices[index] = { index <= #KEYS and KEYS:sub(index, index) or " ", label, index = index }
  end
  return choose({ title = title, choices = choices, at = "bottom" })["index"]
end

---@param title string
---@param save fun(text: string)
---@param after? fun()
local function ask_for_text(title, save, after)
  editor({
    title = title,
    key = "triage\n" .. title .. panel.state.triage.root,
    at = "bottom",
    save = save,
    after = after,
  })
end

--- Sends a request that may write files, asking first if any has no test.
---@param request table
local function apply(request)
  local answer = panel.request(vim.tbl_extend("error", request, { allow_untested = false }))
  if answer.untested then
    local choice = choose({
      title = ("Theme %d changes untested code"):format(answer.theme),
      body = ("No test covers %s. It is safer to write one first."):format(
        table.concat(answer.untested, ", ")
      ),
      choices = {
        { "n", "Stop, and write a test first" },
        { "y", "Apply it without a test", group = "Warning" },
      },
      at = "bottom",
    })
    task.need(choice[1] == "y")
    answer = panel.request(vim.tbl_extend("error", request, { allow_untested = true }))
  end
  if answer.applied then
    vim.cmd("silent! checktime")
    changes.announce()
  end
end

---@param input review-summary.TriageInput
---@param source review-summary.Source
function M.start(input, source)
  panel.reset(source)
  panel.draw()
  last_input = input
  panel.request(vim.tbl_extend("error", input, { op = "start" }))
end

--- Reads the same feedback again with another column.
---@param role "text"|"source"
function M.use_column(role)
  local reading = panel.state.triage.reading
  task.need(reading.text_column, "this feedback has no columns")
  local input = { name = reading.name, file = vim.fs.abspath(reading.name) }
  if last_input and last_input.name == reading.name then
    input = last_input
  end
  local labels = vim.deepcopy(reading.columns)
  if role == "source" then
    table.insert(labels, "None: each item is its own")
  end
  local index = pick(role == "text" and "The feedback is in" or "Who gave it is in", labels)
  local column = reading.columns[index] or ""
  last_input = vim.tbl_extend("force", input, { [role .. "_column"] = column })
  panel.request(vim.tbl_extend("error", last_input, { op = "start" }))
end

function M.propose()
  task.need(panel.state.triage.has_agent, NO_AGENT)
  panel.request({ op = "propose" })
  panel.state.unsent.picks = {}
  panel.draw(true)
end

--- Sends a request about one theme, whose pick it outdates, and stays on that theme.
---@param theme review-summary.Theme
---@param request table
local function change_theme(theme, request)
  panel.request(request)
  panel.state.unsent.picks[theme.id] = nil
  panel.draw()
  panel.reveal(parts.key(theme))
end

---@param theme review-summary.Theme
function M.propose_for(theme)
  task.need(panel.state.triage.has_agent, NO_AGENT)
  change_theme(theme, { op = "propose", themes = { theme.id } })
end

--- Approves a theme that was held when the others were approved.
---@param theme review-summary.Theme
function M.approve_later(theme)
  change_theme(theme, { op = "approve", themes = { theme.id } })
  files.list(false)
end

---@param theme review-summary.Theme
function M.toggle_skip(theme)
  if theme.skipped then
    change_theme(theme, { op = "approve", themes = { theme.id } })
  else
    change_theme(theme, { op = "skip", theme = theme.id })
  end
end

--- What going on means, by the label that the footer shows for it.
---@type table<review-summary.Onward, fun(triage: review-summary.Triage)>
local onward = {
  answer = function(triage)
    ask_for_text(task.need(triage.question), function(text)
      panel.request({ op = "clarify", text = text })
    end)
  end,
  confirm = function()
    panel.request({ op = "confirm" })
  end,
  approve = function()
    panel.request({ op = "approve" })
    files.list(false)
  end,
  propose = M.propose,
  choose = function()
    local choices = {}
    for theme, option in pairs(panel.state.unsent.picks) do
      table.insert(choices, { theme = theme, option = option ~= "none" and option or nil })
    end
    task.need(choices[1], "pick an option first, with A, B or C on its theme")
    panel.request({ op = "choose", choices = choices })
    panel.state.unsent.picks = {}
    panel.draw(true)
  end,
  apply = function(triage)
    task.need(triage.has_agent, NO_AGENT)
    apply({ op = "apply" })
    files.review()
  end,
  review = function()
    panel.close()
    summaries.review()
  end,
  leave = panel.close,
}

function M.go_on()
  onward[views.onward(panel.state)](panel.state.triage)
end

---@param theme? review-summary.Theme by default, the next one
function M.copy_prompt(theme)
  clipboard.copy("the prompt", panel.request({ op = "prompt", theme = theme and theme.id }))
end

function M.paste_answer()
  ask_for_text("Paste the model's answer", function(text)
    apply({ op = "answer", text = text })
  end, files.review)
end

function M.save_rule()
  local saved
  ask_for_text("What should the agent never do again?", function(text)
    saved = panel.request({ op = "never", text = text })
  end, function()
    -- Leaving Insert mode clears the command line, so the message waits for that.
    task.sleep(50)
    notify.info("saved in .review-summary/rules.md: " .. saved)
  end)
end

function M.resume_earlier()
  local entries = panel.request({ op = "history" })
  local labels = vim.tbl_map(function(entry)
    return entry.updated_at:sub(1, 10) .. "  " .. entry.summary
  end, entries)
  local id = entries[pick("Resume", labels)].id
  panel.reset(panel.state.source)
  panel.request({ op = "resume", id = id })
end

return M
