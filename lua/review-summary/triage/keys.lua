--- The keys of the triage float. Each works at certain steps, and `g?` lists the current step's.
local files = require("review-summary.triage.files")
local keymaps = require("review-summary.ui.keymaps")
local panel = require("review-summary.triage.panel")
local steps = require("review-summary.triage.steps")
local task = require("review-summary.task")
local themes = require("review-summary.triage.themes")

local bind = task.bind

local M = {}

local READING = { "clarify", "format" }
local THEMES = { "themes" }
local WORK = { "files", "proposals", "chosen", "done" }
local ASKING = { "themes", unpack(WORK) }
local ANY = { "clarify", "format", "themes", unpack(WORK) }

local function activate()
  local target = themes.at_cursor()
  if target.path then
    files.open(target.path, target.line)
  elseif target.option then
    themes.pick(target.option.option)
  else
    themes.fold()
  end
end

local function add()
  local theme = themes.at_cursor().theme
  if theme.advance then
    files.add()
  else
    steps.approve_later(theme)
  end
end

---@param action fun(theme: review-summary.Theme)
---@return fun()
local function on_theme(action)
  return function()
    action(themes.at_cursor().theme)
  end
end

---@class review-summary.TriageKey : review-summary.Key
---@field at? review-summary.TriageStep[] if nil, the key always works, even with no triage

---@type review-summary.TriageKey[]
M.keys = {
  { { ">" }, "Go on, as the footer says", steps.go_on, at = ANY },
  { { "s" }, "Take another source column", bind(steps.use_column, "source"), at = READING },
  { { "t" }, "Take another text column, and go on", bind(steps.use_column, "text"), at = READING },

  { { "<CR>", "za" }, "Show or hide the theme's items", themes.fold, at = THEMES },
  { { "a" }, "Advance or hold the theme", themes.toggle_advance, at = THEMES },
  { { "e" }, "Change its title, category or severity", themes.relabel, at = THEMES },
  { { "x" }, "Mark or unmark a theme or an item", themes.mark, at = THEMES },
  { { "m" }, "Merge the marked themes into this one", themes.merge, at = THEMES },
  { { "s" }, "Split off the marked items, or this one", themes.split, at = THEMES },

  { { "<CR>" }, "Open the file; pick the option; unfold", activate, at = WORK },
  { { "a" }, "Add a file to the theme; approve a held one", add, at = WORK },
  { { "D" }, "Drop the file from the theme", files.drop, at = WORK },
  { { "Q" }, "Open the files in quickfix", bind(files.list, true), at = WORK },
  { { "A" }, "Pick the minimal patch", bind(themes.pick, "A"), at = WORK },
  { { "B" }, "Pick the refactor", bind(themes.pick, "B"), at = WORK },
  { { "C" }, "Pick the architectural change", bind(themes.pick, "C"), at = WORK },
  { { "r" }, "Ask for the options again", steps.propose, at = WORK },
  { { "R" }, "Ask for this theme's options", on_theme(steps.propose_for), at = WORK },
  { { "s" }, "Skip the theme, or bring it back", on_theme(steps.toggle_skip), at = WORK },

  { { "y" }, "Copy the prompt, to give to any model", steps.copy_prompt, at = ASKING },
  { { "Y" }, "Copy this theme's prompt", on_theme(steps.copy_prompt), at = WORK },
  { { "p" }, "Paste the model's answer", steps.paste_answer, at = ASKING },
  { { "!" }, "Never do this again: save a rule", steps.save_rule, at = ANY },
  { { "gh" }, "Resume an earlier triage", steps.resume_earlier, at = ANY },
  { { "<C-c>" }, "Cancel the work under way", panel.cancel },
  { { "q", "<Esc>" }, "Close", panel.close },
}

---@return review-summary.TriageKey[]
local function current()
  local step = (panel.state.triage or {}).step
  return vim.tbl_filter(function(key)
    return not key.at or vim.list_contains(key.at, step)
  end, M.keys)
end

---@param buffer integer
function M.map(buffer)
  local function press(lhs)
    local pressed = vim.iter(current()):find(function(key)
      return vim.list_contains(key[1], lhs)
    end)
    if pressed then
      panel.run_showing_failure(pressed[3])
    end
  end
  for _, key in ipairs(M.keys) do
    for _, lhs in ipairs(key[1]) do
      keymaps.map(buffer, { { { lhs }, key[2], bind(press, lhs) } })
    end
  end
  local function help()
    keymaps.show_help(current())
  end
  keymaps.map(buffer, { { { "g?" }, "List the keys", help } })
  keymaps.ignore_editing(buffer)
end

return M
