--- `:ReviewSummary read`: a tab of its own in which to read a change.
local canvas = require("review-summary.ui.canvas")
local choices = require("review-summary.read.choices")
local config = require("review-summary.config")
local ending = require("review-summary.read.ending")
local events = require("review-summary.read.events")
local footer = require("review-summary.read.views.footer")
local highlights = require("review-summary.ui.highlights")
local marking = require("review-summary.read.marking")
local notify = require("review-summary.ui.notify")
local pages = require("review-summary.read.page")
local show = require("review-summary.read.show")
local sources = require("review-summary.source")
local state = require("review-summary.read.state")
local steps = require("review-summary.read.steps")
local summary_state = require("review-summary.summary.state")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

local tabs_opened = 0
--- The next tab starts with this one's layout.
local last_tab ---@type review-summary.ReadTab?

--- A tab that has neither its windows nor its files yet.
---@return review-summary.ReadTab
local function new_tab()
  tabs_opened = tabs_opened + 1
  local tab = {
    number = tabs_opened,
    pages = {},
    is_side_by_side = last_tab ~= nil and last_tab.is_side_by_side,
    is_paired = false,
    hides_whitespace = false,
    order = config.get().order,
    filter = "",
    folded = {},
    writes = 0,
    version = 0,
    marks = {},
    unread_on_disk = {},
  }
  function tab.enter_base(line)
    return steps.enter_base(tab, line)
  end
  return tab
end

---@param comparison? review-summary.Comparison by default what is unread, or else the changeset
local function open(comparison)
  local tab, source = new_tab(), sources.current()
  tab.comparison = comparison or { since = "read" }
  local answer = choices.fetch(tab, tab.comparison, source)
  if #answer.files == 0 and not comparison then
    tab.comparison = { since = "base" }
    answer = choices.fetch(tab, tab.comparison, source)
  end
  choices.need_files(answer)
  local other = state.get()
  -- The key may have been pressed twice.
  task.need(not other or other.root ~= answer.location.root or comparison)
  if other then
    ending.close(other)
  end

  summary_state.close_if_floating()
  highlights.define()
  local is_first = last_tab == nil
  tab.root, tab.origin = answer.location.root, vim.api.nvim_get_current_win()
  vim.cmd.tabnew()
  vim.bo.bufhidden = "wipe"
  tab.code, last_tab = vim.api.nvim_get_current_win(), tab
  state.set(tab)
  show.take_list(tab, answer)
  events.follow(tab)
  show.page(tab, pages.new(answer --[[@as review-summary.ReadFile]]))
  events.lend_keys()
  if #answer.warnings > 0 then
    notify.info(table.concat(answer.warnings, "; "))
  elseif is_first and not footer.has_place() then
    -- The window bar may have no room for the footer's hints either.
    vim.api.nvim_echo({ { canvas.line(footer.whole(vim.v.echospace)) } }, false, {})
  end
end

--- Whether the current buffer is of another workspace than the tab.
---@param tab review-summary.ReadTab
---@return boolean
local function is_elsewhere(tab)
  local name = sources.current().name or vim.fn.getcwd()
  local root = sources.repository_root(vim.uv.fs_realpath(name) or name)
  return state.here() ~= tab and root ~= nil and root ~= tab.root
end

--- Opens the tab, or goes to it and changes its comparison.
---@param what? string `base`, `read`, `round`, `turn`, `REV` or `REV..REV`
function M.read(what)
  local comparison = what ~= nil and choices.parse(what) or nil
  local tab = state.get()
  if not tab or is_elsewhere(tab) then
    open(comparison)
    return
  end
  summary_state.close_if_floating()
  windows.enter(tab.code)
  if comparison then
    choices.compare(tab, comparison)
  end
end

--- What `:ReviewSummary diff` means in the tab, which has its own two sides.
---@param tab review-summary.ReadTab
---@param how? "next"|"prev"|"base"|"round"|"close"
function M.diff(tab, how)
  summary_state.close_if_floating()
  local was_side_by_side, wants_side_by_side = tab.is_side_by_side, how ~= "close"
  if was_side_by_side ~= wants_side_by_side then
    choices.flip(tab)
  end
  if how == "base" or how == "round" then
    choices.compare(tab, { since = how })
  elseif how == "next" or how == "prev" or (not how and was_side_by_side) then
    steps.file(tab, how == "prev" and -1 or 1)
  end
end

--- What `:ReviewSummary reviewed` means in the tab, which has its own order.
---@param tab review-summary.ReadTab
function M.reviewed(tab)
  marking.files(tab, marking.current_file(tab))
end

return M
