--- What the tab's keys do. `config.READ_KEYS` says which keys they are.
local choices = require("review-summary.read.choices")
local draw = require("review-summary.read.draw")
local ending = require("review-summary.read.ending")
local folds = require("review-summary.read.folds")
local key_names = require("review-summary.read.key_names")
local keymaps = require("review-summary.ui.keymaps")
local layout = require("review-summary.read.layout")
local marking = require("review-summary.read.marking")
local notify = require("review-summary.ui.notify")
local panel = require("review-summary.read.panel")
local sheets = require("review-summary.read.sheets")
local state = require("review-summary.read.state")
local steps = require("review-summary.read.steps")
local task = require("review-summary.task")
local texts = require("review-summary.read.texts")

local M = {}

local NORMAL_AND_VISUAL = { "n", "x" }

---@class review-summary.TabAction
---@field [1] string its name in the option `read_keys`
---@field [2] string what it does
---@field [3] fun(tab: review-summary.ReadTab, argument: any)
---@field [4]? any that argument
---@field modes? string[]
---@field other_name? string another name in that option, whose keys do the same
---@field also? string a letter that does the same, where no text is edited

--- Does what a <Plug> map does, which takes the Visual range.
---@param _ review-summary.ReadTab
---@param name string
local function plug(_, name)
  vim.fn.maparg(("<Plug>(review-summary-%s)"):format(name), "n", false, true).callback()
end

--- In a file that is not in the comparison, the folds are the user's and the keys Neovim's own.
---@param tab review-summary.ReadTab
---@param command "zo"|"zM"
local function change_folds(tab, command)
  if not state.page(tab) then
    vim.cmd.normal({ command, bang = true })
    return
  end
  local change = command == "zo" and folds.open_a_bit or folds.close_all
  change(tab)
  draw.lines(tab)
end

---@param tab review-summary.ReadTab
local function mark_file(tab)
  marking.toggle_files(tab, marking.current_file(tab))
end

---@param tab review-summary.ReadTab
local function mark_rows(tab)
  marking.toggle_files(tab, panel.chosen_files(tab))
end

--- Closes the old text if the cursor is in it, and else the tab.
---@param tab review-summary.ReadTab
local function close_here(tab)
  if vim.api.nvim_get_current_win() == tab.old and not tab.is_paired then
    layout.close_old(tab)
    draw.all(tab)
  elseif vim.api.nvim_get_current_win() == tab.panel and not layout.has_room_for_panel(tab) then
    choices.toggle_panel(tab)
  else
    ending.close(tab)
  end
end

local function help()
  keymaps.show_help(M.for_current_window())
end

---@type review-summary.TabAction[]
local MARKS = {
  { "read_on", "Mark the screen, and read on", marking.read_on },
  { "take_back", "Take the last mark back", marking.take_back },
  { "reviewed", "Mark or unmark the file", mark_file },
}

---@type review-summary.TabAction[]
local STEPS = {
  { "next_hunk", "Next hunk", steps.hunk, 1 },
  { "prev_hunk", "Previous hunk", steps.hunk, -1 },
  { "next_file", "Next file", steps.file, 1 },
  { "prev_file", "Previous file", steps.file, -1 },
}

---@type review-summary.TabAction[]
local CHOICES = {
  { "next_comment", "Next comment", plug, "next" },
  { "prev_comment", "Previous comment", plug, "prev" },
  { "brief", "Go to the brief", sheets.brief },
  { "files", "Go to the panel, or hide it", choices.toggle_panel },
  { "compare", "Change the comparison", choices.ask_comparison },
  { "side_by_side", "Side by side, or inline", choices.flip },
  { "whitespace", "Hide or show whitespace", choices.toggle_whitespace },
  { "order", "Change the order of files", choices.next_order },
  { "guide", "Ask the agent for a guide", plug, "guide" },
  { "submit", "Submit the round", plug, "submit" },
  { "verify", "Verify the agent's answers", plug, "verify" },
  { "close", "Close the tab", ending.close },
  { "help", "List these keys", help },
}

---@type review-summary.TabAction[]
local IN_CODE = {
  { "comment", "Comment on the lines", plug, "comment", modes = NORMAL_AND_VISUAL },
  { "ask", "Ask the agent now", plug, "ask", modes = NORMAL_AND_VISUAL },
  { "suggest", "Suggest other lines", plug, "suggest", modes = NORMAL_AND_VISUAL },
  { "revert", "Revert the hunk", plug, "revert", modes = NORMAL_AND_VISUAL },
  { "reply", "Reply to the comment", plug, "reply" },
  { "resolve", "Resolve the comment", plug, "resolve" },
  { "reopen", "Reopen the comment", plug, "reopen" },
  { "other_end", "Follow a move or other edit", sheets.other_end },
  { "deletion", "Open the nearest deletion", steps.deletion },
  { "unfold", "Open the nearest fold a bit", change_folds, "zo" },
  { "refold", "Fold it all again", change_folds, "zM" },
}

---@type review-summary.TabAction[]
local ON_SHEET = {
  { "read_on", "Follow the row; else mark and read on", marking.read_on },
  { "take_back", "Take the last mark back", marking.take_back },
  { "comment", "Comment on the whole review", plug, "comment" },
  { "ask", "Ask the agent about the whole review", plug, "ask" },
}

---@type review-summary.TabAction[]
local IN_PANEL = {
  { "panel_open", "Open or fold the row", choices.open_row, modes = NORMAL_AND_VISUAL },
  {
    "reviewed",
    "Mark or unmark the rows",
    mark_rows,
    other_name = "panel_reviewed",
    modes = NORMAL_AND_VISUAL,
  },
  { "panel_fold", "Fold or unfold the folder", panel.toggle_fold },
  { "panel_filter", "Filter the files by path", choices.ask_filter },
}

--- A file's own buffer keeps `q` for macros.
---@type review-summary.TabAction[]
local IN_READ_ONLY = { { "quit", "Close", close_here } }

--- The actions of the window that the cursor is in. Of two with the same key, the first has it.
---@param tab review-summary.ReadTab
---@return review-summary.TabAction[][]
local function actions_here(tab)
  local window = vim.api.nvim_get_current_win()
  local at_stop = tab.verifying and tab.verifying.actions
  if window == tab.panel then
    return { IN_PANEL, at_stop or MARKS, STEPS, CHOICES, IN_READ_ONLY }
  elseif window ~= tab.code and window ~= tab.old then
    return { STEPS }
  elseif at_stop and state.sheet(tab) then
    return { at_stop, STEPS, CHOICES, IN_READ_ONLY }
  elseif at_stop and (vim.bo.buftype == "" or texts.path(vim.api.nvim_get_current_buf())) then
    return { at_stop, STEPS, IN_CODE, CHOICES, IN_READ_ONLY }
  elseif state.sheet(tab) then
    return { ON_SHEET, STEPS, CHOICES, IN_READ_ONLY }
  elseif texts.path(vim.api.nvim_get_current_buf()) then
    return { MARKS, STEPS, IN_CODE, CHOICES, IN_READ_ONLY }
  end
  -- A terminal or a file explorer in the file's window needs its own <CR>.
  return vim.bo.buftype == "" and { MARKS, STEPS, IN_CODE, CHOICES } or { STEPS }
end

---@param action review-summary.TabAction
---@return string[]
local function keys_of(action)
  local keys = key_names.with_letter(action[1], action.also)
  return vim.list_extend(keys, key_names.all(action.other_name or ""))
end

--- The keys of the window that the cursor is in.
---@return review-summary.TabKey[]
function M.for_current_window()
  local actions = {}
  for _, list in ipairs(actions_here(task.need(state.here()))) do
    vim.list_extend(actions, list)
  end
  local keys, is_taken = {}, {}
  for _, action in ipairs(actions) do
    local free = vim.tbl_filter(function(lhs)
      return not is_taken[vim.keycode(lhs)]
    end, keys_of(action))
    local function run()
      action[3](task.need(state.here()), action[4])
    end
    for _, lhs in ipairs(free) do
      is_taken[vim.keycode(lhs)] = true
    end
    if #free > 0 then
      table.insert(keys, { free, action[2], run, modes = action.modes })
    end
  end
  return keys
end

local function refuse_editing()
  local key = key_names.all("verify")[1] or ":ReviewSummary read"
  notify.info(("no key edits while you verify; %s pauses that"):format(key))
end

--- The keys of the current window. While the tab verifies, each key that would edit the file is
--- disabled too, since `verify` has keys such as `x` and `o`, which are pressed in quick
--- succession.
---@return review-summary.TabKey[]
function M.to_lend()
  local tab, keys = task.need(state.here()), M.for_current_window()
  if not (tab.verifying and vim.fn.win_getid() == tab.code and vim.bo.buftype == "") then
    return keys
  end
  local editing = {}
  for _, mode in ipairs({ "n", "x" }) do
    -- Neovim's own keys for a language server start with `gr`.
    local is_taken = { gr = true }
    for _, key in ipairs(keys) do
      for _, lhs in ipairs(vim.list_contains(key.modes or { "n" }, mode) and key[1] or {}) do
        is_taken[lhs] = true
      end
    end
    local free = vim.tbl_filter(function(lhs)
      return not is_taken[lhs]
    end, keymaps.editing_keys(mode))
    table.insert(editing, { free, "Nothing, while you verify", refuse_editing, modes = { mode } })
  end
  return vim.list_extend(keys, editing)
end

return M
