--- `:ReviewSummary grep`: the added and deleted lines that match, in the quickfix list.
---
--- No file has a deleted line, so its entry names a stand-in buffer. Whichever command goes to that
--- entry, the stand-in then gives way to the line in the tab.
local choices = require("review-summary.read.choices")
local enter_key = require("review-summary.quickfix.enter_key")
local live_list = require("review-summary.quickfix.live_list")
local reading = require("review-summary.read")
local scratch = require("review-summary.ui.scratch")
local sidecar = require("review-summary.sidecar")
local state = require("review-summary.read.state")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

local TITLE = "Review Summary: grep "

---@class review-summary.Search
---@field root string
---@field comparison review-summary.Comparison the lines are numbered as in its texts
---@field matches review-summary.GrepMatch[]

local last ---@type review-summary.Search
local stand_in ---@type integer?

--- Goes to the search's tab, which opens again if it was closed.
---@return review-summary.ReadTab
local function enter_tab()
  local tab = state.of_root(last.root) or reading.open(last.comparison, { name = last.root })
  windows.enter(tab.code)
  return tab
end

--- Takes the stand-in out of a window that is not the tab's own.
---@param window integer
local function give_back(window)
  local tab, before = state.here(), vim.fn.bufnr("#")
  if tab and window == tab.code then
    return
  elseif before > 0 and vim.bo[before].buftype == "" then
    windows.hand_over(window, before)
  else
    windows.close(window)
  end
end

local function go_to_current_entry()
  task.need(vim.api.nvim_get_current_buf() == stand_in)
  local index = vim.fn.getqflist({ idx = 0 }).idx
  local entry = vim.fn.getqflist({ idx = index, items = 0 }).items[1]
  give_back(vim.api.nvim_get_current_win())
  -- `:Cfilter` may have left out some entries, so each has the index of its match.
  local match = task.need(entry and last.matches[entry.user_data])
  reading.go_to(last.root, last.comparison, match, { opens_old_text = true })
end

---@return integer buffer
local function get_stand_in()
  if not (stand_in and vim.api.nvim_buf_is_valid(stand_in)) then
    stand_in = scratch.new(function()
      return {}
    end, "grep")
    vim.bo[stand_in].bufhidden = "hide"
    vim.api.nvim_create_autocmd("BufWinEnter", {
      buffer = stand_in,
      callback = function()
        windows.soon(task.bind(task.run, go_to_current_entry))
      end,
    })
  end
  return stand_in
end

--- Neovim would open a new window for the entry whenever the tab's own holds no file.
local function open_in_tab()
  local index = vim.fn.line(".")
  enter_tab()
  vim.cmd(("silent %dcc"):format(index))
end

--- Searches the tab's comparison. With no tab open, one opens on the whole change.
---@param pattern? string asked for by default
function M.grep(pattern)
  pattern = pattern or choices.input("Added and deleted lines that match: ")
  task.need(type(pattern) == "string" and pattern ~= "", "expected a pattern to search for")
  local tab = reading.enter() or reading.open({ since = "base" })
  local params = state.params(tab, { pattern = pattern })
  local matches, items = sidecar.call("grep", { name = tab.root }, params).matches, {}
  task.need(#matches > 0, "no added or deleted line matches")
  last = { root = tab.root, comparison = tab.comparison, matches = matches }
  for index, match in ipairs(matches) do
    items[index] = {
      filename = match.is_in_file and tab.root .. "/" .. match.path or nil,
      bufnr = not match.is_in_file and get_stand_in() or nil,
      module = live_list.label(match.path),
      lnum = match.line,
      col = match.column,
      text = (match.side == "old" and "− " or "+ ") .. match.text,
      user_data = index,
    }
    task.yield_if_slow()
  end
  enter_key(TITLE, open_in_tab)
  live_list.show("grep", nil, function()
    return items, TITLE .. pattern
  end)
end

return M
