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
local sheets = require("review-summary.read.sheets")
local show = require("review-summary.read.show")
local sources = require("review-summary.source")
local state = require("review-summary.read.state")
local steps = require("review-summary.read.steps")
local summary_state = require("review-summary.summary.state")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

--- A change of more files than this always opens on its brief.
local FEW_FILES = 3

--- By work tree, how many rounds had ended when its reading last began.
---@type table<string, integer>
local begun_after = {}

local namespace = vim.api.nvim_create_namespace("review-summary.read.first_key")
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
    alerts = {},
    expanded = {},
  }
  function tab.enter_base(line)
    return steps.enter_base(tab, line)
  end
  return tab
end

--- Whether to read this list is to begin a round's reading, and not to come back to it.
---@param answer review-summary.FileList
---@return boolean
local function begins_reading(answer)
  local is_new_round = begun_after[answer.location.root] ~= answer.rounds_ended
  return (answer.is_untouched or is_new_round) and vim.iter(answer.files):any(state.has_unread)
end

--- Gives a new tab its comparison, and fetches the files by path.
---@param tab review-summary.ReadTab
---@param comparison? review-summary.Comparison by default what is unread, or else the changeset
---@param source review-summary.Source
---@return review-summary.FileList
---@return boolean awaits_order
local function fetch_first_list(tab, comparison, source)
  tab.comparison = comparison or { since = "read" }
  local answer, awaits_order = choices.fetch_by_path(tab, tab.comparison, source)
  if #answer.files == 0 and not comparison then
    return fetch_first_list(tab, { since = "base" }, source)
  end
  choices.need_files(answer, tab.comparison)
  return answer, awaits_order
end

--- A file is drawn before the brief has come. Unless the reader has pressed a key by then, the tab
--- starts again where it would have with the brief at hand.
---@param tab review-summary.ReadTab
---@param is_beginning boolean whether an alert is reason to turn to the brief
local function start_again_when_briefed(tab, is_beginning)
  local buffer = vim.api.nvim_get_current_buf()
  vim.on_key(function()
    tab.when_briefed = nil
    vim.on_key(nil, namespace)
  end, namespace)
  function tab.when_briefed()
    tab.when_briefed = nil
    local page = state.page(tab)
    if not page or state.here() ~= tab or vim.api.nvim_get_current_buf() ~= buffer then
      return
    elseif is_beginning and next(tab.alerts) then
      sheets.brief(tab)
    elseif page.file.hunks ~= page.whole_hunks then
      page.revealed, page.shows_mechanical = {}, nil
      show.page(tab, page)
    end
  end
  if tab.brief then
    -- It came while the order was being found.
    tab.when_briefed()
  end
end

--- Gives a new tab its tab page.
---@param tab review-summary.ReadTab
local function open_window(tab)
  highlights.define()
  tab.origin = vim.api.nvim_get_current_win()
  vim.cmd.tabnew()
  -- Unloading an ordinary buffer would make every view ask again.
  vim.bo.buftype, vim.bo.bufhidden = "nofile", "wipe"
  tab.code, last_tab = vim.api.nvim_get_current_win(), tab
  ending.forget_drawing()
  state.put_first(tab)
  events.follow(tab)
end

--- Opens a tab for a work tree that has none.
---@param comparison? review-summary.Comparison by default what is unread, or else the changeset
---@param source? review-summary.Source the current buffer's by default
---@param show_first? fun(tab: review-summary.ReadTab) in place of the brief or the first file
---@return review-summary.ReadTab
function M.open(comparison, source, show_first)
  local tab = new_tab()
  source = source or sources.current()
  local answer, awaits_order = fetch_first_list(tab, comparison, source)
  local is_beginning = not comparison and begins_reading(answer)
  tab.root = answer.location.root
  local other = state.of_root(tab.root)
  -- The key may have been pressed twice.
  task.need(not other or comparison)
  if other then
    ending.close(other)
  end
  begun_after[tab.root] = not comparison and answer.rounds_ended or begun_after[tab.root]

  summary_state.close_if_floating()
  local is_first = last_tab == nil
  open_window(tab)
  show.take_list(tab, answer, awaits_order)
  if show_first then
    show_first(tab)
  elseif is_beginning and #answer.files > FEW_FILES then
    sheets.brief(tab)
  else
    choices.show_start(tab, source)
    start_again_when_briefed(tab, is_beginning)
  end
  if tab.awaits_order then
    show.refresh_soon()
  end
  events.lend_keys()
  if #answer.warnings > 0 then
    notify.info(table.concat(answer.warnings, "; "))
  elseif is_first and not footer.has_place() then
    -- The window bar may have no room for the footer's hints either.
    vim.api.nvim_echo({ { canvas.line(footer.whole(vim.v.echospace)) } }, false, {})
  end
  return tab
end

--- Goes to the tab of the current buffer's work tree, if it has one.
---@return review-summary.ReadTab?
function M.enter()
  local name = sources.current().name or vim.fn.getcwd()
  local root = sources.repository_root(vim.uv.fs_realpath(name) or name)
  local tab = state.here() or root and state.of_root(root) or not root and state.get() or nil
  if tab then
    summary_state.close_if_floating()
    windows.enter(tab.code)
  end
  return tab
end

--- Goes to a place in a work tree's tab, which opens or changes its comparison if it has to.
---@param root string
---@param comparison review-summary.Comparison
---@param place review-summary.ChangedPlace
---@param how? { opens_old_text: boolean }
function M.go_to(root, comparison, place, how)
  local tab = state.of_root(root)
  if not tab then
    M.open(comparison, { name = root }, function(opened)
      steps.place(opened, place, how)
    end)
    return
  end
  windows.enter(tab.code)
  if tab.verifying or not vim.deep_equal(tab.comparison, comparison) then
    choices.compare(tab, comparison)
  end
  steps.place(tab, place, how)
end

--- A work tree's tab. If it has none, one that `start_verifying` will open.
---@param root string
---@return review-summary.ReadTab
function M.tab_for(root)
  local tab = state.of_root(root) or new_tab()
  tab.root = root
  return tab
end

--- Goes to a tab, and lets `verify` lead it. Nothing is drawn yet.
---@param tab review-summary.ReadTab
---@param verifying review-summary.Verifying
---@param comparison review-summary.Comparison
---@param list review-summary.FileList
function M.start_verifying(tab, verifying, comparison, list)
  summary_state.close_if_floating()
  if tab.code then
    windows.enter(tab.code)
  else
    open_window(tab)
  end
  choices.take(tab, comparison, list)
  tab.verifying = verifying
  events.lend_keys()
end

--- Leaves the tab where it is, to be read and edited as usual.
---@param tab review-summary.ReadTab
function M.pause_verifying(tab)
  local is_on_sheet = state.sheet(tab) ~= nil
  tab.verifying, tab.pages = nil, {}
  events.lend_keys()
  if not is_on_sheet then
    show.refresh(tab, true)
  elseif tab.lacks_changeset then
    ending.close(tab)
  else
    sheets.brief(tab)
  end
end

--- Opens the tab on its brief, or turns it to that.
function M.brief()
  local tab = M.enter()
  if tab then
    sheets.brief(tab)
  else
    M.open(nil, nil, sheets.brief)
  end
end

--- Opens the tab, or goes to it and changes its comparison.
---@param what? string `base`, `read`, `round`, `turn`, `REV` or `REV..REV`
---@param after? fun() runs in the tab
function M.read(what, after)
  local comparison = what ~= nil and choices.parse(what) or nil
  local tab = M.enter()
  if not tab then
    M.open(comparison)
  elseif comparison then
    choices.compare(tab, comparison)
  elseif tab.verifying then
    ending.close(tab)
    M.open(nil, { name = tab.root })
  end
  if after then
    after()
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
