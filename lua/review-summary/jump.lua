--- Going to a place, and lighting it up.
local config = require("review-summary.config")
local diff_pane = require("review-summary.diff.pane")
local highlights = require("review-summary.ui.highlights")
local keymaps = require("review-summary.ui.keymaps")
local read_state = require("review-summary.read.state")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local M = {}

local namespace = vim.api.nvim_create_namespace("review-summary.flash")
local latest_flash ---@type { buffer: integer }?

local function clear_flash()
  if latest_flash and vim.api.nvim_buf_is_valid(latest_flash.buffer) then
    vim.api.nvim_buf_clear_namespace(latest_flash.buffer, namespace, 0, -1)
  end
end

--- Highlights lines of the current buffer for a moment.
---@param line integer
---@param end_line? integer
function M.flash(line, end_line)
  clear_flash()
  local flash = { buffer = vim.api.nvim_get_current_buf() }
  latest_flash = flash
  local duration = config.get().flash
  if duration == 0 then
    return
  end
  highlights.define()
  vim.api.nvim_buf_set_extmark(0, namespace, line - 1, 0, {
    end_row = end_line or line,
    hl_group = "ReviewSummaryFlash",
    hl_eol = true,
    priority = 300,
    strict = false,
  })
  vim.defer_fn(function()
    if latest_flash == flash then
      clear_flash()
    end
  end, duration)
end

--- Whether a file may replace what a window shows. Another plugin's diff is left as it is.
---@param window integer
---@param is_preferred boolean if so, a scratch buffer such as a start screen may be replaced too
---@return boolean
local function can_hold_file(window, is_preferred)
  local our_diff, reading = diff_pane.layout(), read_state.here()
  if reading then
    return window == reading.code and not vim.wo[window].winfixbuf
  end
  if our_diff and window == our_diff.file_window then
    return not vim.wo[window].winfixbuf
  end
  local is_ordinary = windows.is_in_this_tab(window) and vim.fn.win_gettype(window) == ""
  if not is_ordinary or vim.wo[window].winfixbuf or vim.wo[window].diff then
    return false
  end
  local buftype = vim.bo[vim.api.nvim_win_get_buf(window)].buftype
  return buftype == "" or (buftype == "nofile" and is_preferred)
end

--- Goes to a window where files are edited, and makes one if there is none.
---@param preferred? integer tried first; the current window by default
function M.to_editing_window(preferred)
  preferred = preferred or vim.api.nvim_get_current_win()
  local previous = vim.fn.win_getid(vim.fn.winnr("#"))
  for _, window in ipairs({ preferred, previous, unpack(vim.api.nvim_tabpage_list_wins(0)) }) do
    if can_hold_file(window, window == preferred) then
      windows.enter(window)
      return
    end
  end
  vim.cmd(vim.wo.diff and "tabnew" or "topleft vnew")
  vim.bo.bufhidden = "wipe"
end

--- A window of this tab that shows `buffer`: the preferred one, else the current one, else any.
---@param buffer integer
---@param preferred? integer
---@return integer?
local function window_showing(buffer, preferred)
  if preferred and windows.is_in_this_tab(preferred) and windows.shows(preferred, buffer) then
    return preferred
  end
  if vim.api.nvim_get_current_buf() == buffer then
    return vim.api.nvim_get_current_win()
  end
  local window = vim.fn.bufwinid(buffer)
  return window > 0 and window or nil
end

--- Shows a source in the current window. If the file has a swap file, Neovim asks what to do, and
--- the task ends only if the answer is not to open it.
---@param source review-summary.Source
function M.show_here(source)
  local buffer = sources.buffer(source)
  vim.bo[buffer].buflisted = true
  local ok, failure = task.try(vim.api.nvim_command, "hide buffer " .. buffer)
  local is_shown = vim.api.nvim_get_current_buf() == buffer
  -- The question's own heading comes back as an error, and so does one in a user's autocommand.
  if not (ok or is_shown or vim.startswith(failure.message or "", "E325")) then
    error(failure)
  end
  task.need(is_shown)
end

--- Shows a source in a window of this tab, recording the jump.
---@param source review-summary.Source
---@param preferred? integer the window to use if none shows it yet
function M.open(source, preferred)
  local buffer = sources.buffer(source)
  local window = window_showing(buffer, preferred)
  if window then
    windows.enter(window)
    vim.cmd("normal! m'")
    return
  end
  M.to_editing_window(preferred)
  M.show_here(source)
end

--- Puts the cursor on a place in the current buffer, in view and out of any fold.
---@param place review-summary.Place
local function move_cursor(place)
  if place.line then
    local line = math.min(place.line, vim.fn.line("$")) --[[@as integer]]
    local is_in_view = vim.fn.line("w0") <= line
      and (place.end_line or line) + 2 < vim.fn.line("w0") + vim.fn.winheight(0)
    vim.api.nvim_win_set_cursor(0, { line, (place.column or 1) - 1 })
    vim.cmd("normal! zv" .. (is_in_view and "" or "zz"))
    M.flash(line, place.end_line)
  end
end

---@param source review-summary.Source
---@param place review-summary.Place
---@param preferred? integer
function M.to(source, place, preferred)
  M.open(source, preferred)
  if place.side == "old" and not (read_state.here() or diff_pane.layout()) then
    keymaps.action("read", "base", function()
      M.to(source, place)
    end)()
    return
  end
  local reading = read_state.here()
  if place.side == "old" and reading then
    move_cursor({ line = reading.enter_base(place.line) })
    return
  elseif place.side == "old" then
    diff_pane.enter_base()
    move_cursor(place)
    return
  end
  local window, buffer = vim.api.nvim_get_current_win(), vim.api.nvim_get_current_buf()
  diff_pane.follow()
  if windows.shows(window, buffer) then
    vim.api.nvim_win_call(window, task.bind(move_cursor, place))
  end
end

return M
