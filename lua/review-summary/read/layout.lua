--- The tab's windows: which are open, and how wide.
local pages = require("review-summary.read.page")
local panel = require("review-summary.read.panel")
local state = require("review-summary.read.state")
local summary_state = require("review-summary.summary.state")
local texts = require("review-summary.read.texts")
local windows = require("review-summary.ui.windows")

local M = {}

local MIN_PANEL_WIDTH, MAX_PANEL_WIDTH = 36, 48
--- The panel hides itself rather than leave the code less than this, or each of two sides.
local MIN_CODE_WIDTH, MIN_SIDE_WIDTH = 80, 66

--- A quarter of a wide screen, so that fewer names are cut short.
---@return integer
local function panel_width()
  return math.max(MIN_PANEL_WIDTH, math.min(MAX_PANEL_WIDTH, math.floor(vim.o.columns / 4)))
end

--- The docked summary's window, if it is in this tab.
---@return integer?
local function docked_summary()
  local summary = summary_state.get()
  local window = summary and summary.window
  return window and window.docked and window:is_in_this_tab() and window.id or nil
end

---@param tab review-summary.ReadTab
---@return boolean
function M.has_room_for_panel(tab)
  local summary = docked_summary()
  local taken = summary and vim.api.nvim_win_get_width(summary) + 1 or 0
  local needed = tab.is_side_by_side and 2 * MIN_SIDE_WIDTH + 1 or MIN_CODE_WIDTH
  return vim.o.columns - taken - panel_width() - 1 >= needed
end

---@param tab review-summary.ReadTab
function M.close_old(tab)
  local window = windows.shows(tab.old, tab.old_buffer) and tab.old or nil
  tab.old, tab.old_buffer, tab.is_paired = nil, nil, false
  windows.close(window, tab.code)
end

--- Shows the page's old text, in the window that has one already or else in a new one.
---@param tab review-summary.ReadTab
---@param page review-summary.Page
---@param split "left"|"below"
function M.show_old(tab, page, split)
  local is_open = windows.shows(tab.old, tab.old_buffer)
  local buffer = texts.buffer(tab, page.file, "old", is_open and tab.old_buffer or nil)
  if buffer == tab.old_buffer then
    return
  end
  tab.old_buffer = buffer
  if is_open then
    windows.hand_over(tab.old, buffer)
  else
    tab.old = windows.open(buffer, false, { split = split, win = tab.code })
  end
  vim.wo[tab.old].winfixbuf = true
  tab.is_paired = split == "left"
  texts.detect_filetype(buffer)
end

--- Takes note of the windows that the user has closed, moved away or put to another use.
---@param tab review-summary.ReadTab
local function forget_lost_windows(tab)
  if tab.panel and not (panel.is_open(tab) and windows.is_in_this_tab(tab.panel)) then
    tab.wants_panel = false
    panel.close(tab)
  end
  local has_old = windows.shows(tab.old, tab.old_buffer) and windows.is_in_this_tab(tab.old)
  if tab.old and not has_old then
    tab.is_side_by_side = tab.is_side_by_side and not tab.is_paired
    if vim.api.nvim_win_is_valid(tab.old) then
      vim.wo[tab.old].winfixbuf = false
    end
    M.close_old(tab)
  end
end

--- Makes the two sides equal, and each wider than a docked summary.
---@param tab review-summary.ReadTab
local function share_width(tab)
  local width = vim.api.nvim_win_get_width
  local sides, summary = tab.is_paired and 2 or 1, docked_summary()
  local function of_code()
    return width(tab.code) + (tab.is_paired and width(tab.old) or 0)
  end
  if summary and width(summary) >= math.floor(of_code() / sides) then
    local share = math.floor((of_code() + width(summary)) / (sides + 1))
    vim.api.nvim_win_set_width(summary, share - 1)
  end
  if tab.is_paired and math.abs(width(tab.old) - width(tab.code)) > 1 then
    vim.api.nvim_win_set_width(tab.old, math.floor(of_code() / 2))
  end
end

--- What the widths were last shared for. Until that changes, the user's own resizing stands.
local shared_for

--- Opens and closes windows until they suit the page and the screen. The tab must be current.
---@param tab review-summary.ReadTab
function M.arrange(tab)
  forget_lost_windows(tab)
  local page = state.page(tab)
  local has_old_text = page ~= nil and pages.has_two_sides(page)
  local is_paired = tab.is_side_by_side and has_old_text
  local is_other_file = page and texts.path(tab.old_buffer) ~= page.file.path
  -- Beside the file, the old text's window serves the next file too. Under it, it does not.
  local keeps_old = has_old_text and tab.is_paired == is_paired and (is_paired or not is_other_file)
  if tab.old and not keeps_old then
    M.close_old(tab)
  end

  local wants_panel = vim.F.if_nil(tab.wants_panel, M.has_room_for_panel(tab))
  if tab.panel and not wants_panel then
    panel.close(tab)
  elseif wants_panel and not tab.panel then
    -- On a screen with no room at all, there is no panel.
    if not pcall(panel.open, tab, math.min(panel_width(), math.floor(vim.o.columns / 2) - 1)) then
      tab.panel, tab.wants_panel = nil, false
    end
  end
  if page and (is_paired or tab.old) then
    M.show_old(tab, page, is_paired and "left" or "below")
  end

  local now = { vim.o.columns, tab.old, tab.panel, docked_summary() }
  if not vim.deep_equal(now, shared_for) then
    shared_for = now
    share_width(tab)
  end
end

return M
