--- Going to a place, and lighting it up.
local config = require("review-summary.config")
local sources = require("review-summary.source")

local M = {}

local namespace = vim.api.nvim_create_namespace("review-summary.flash")
local lit ---@type { buffer: integer }?

--- Lights lines of the current buffer for a moment.
---@param line integer
---@param end_line? integer
function M.flash(line, end_line)
  local function put_out()
    if lit and vim.api.nvim_buf_is_valid(lit.buffer) then
      vim.api.nvim_buf_clear_namespace(lit.buffer, namespace, 0, -1)
    end
  end
  put_out()
  local this, duration = { buffer = vim.api.nvim_get_current_buf() }, config.get().flash
  lit = this
  if duration > 0 then
    require("review-summary.ui.highlights").define()
    local mark = {
      end_row = end_line or line,
      hl_group = "ReviewSummaryFlash",
      hl_eol = true,
      priority = 300,
      strict = false,
    }
    vim.api.nvim_buf_set_extmark(0, namespace, line - 1, 0, mark)
    vim.defer_fn(function()
      return lit == this and put_out()
    end, duration)
  end
end

--- Goes to a window where files are edited: `preferred` if it is one. Another plugin's diff is left as it is.
---@param preferred? integer
function M.to_editing_window(preferred)
  local ours = require("review-summary.diff").file_window()
  local windows =
    { preferred or vim.api.nvim_get_current_win(), vim.fn.win_getid(vim.fn.winnr("#")) }
  for _, window in ipairs(vim.list_extend(windows, vim.api.nvim_tabpage_list_wins(0))) do
    local is_ordinary = vim.fn.win_id2win(window) > 0
      and vim.fn.win_gettype(window) == ""
      and not vim.wo[window].winfixbuf
    local buftype = is_ordinary and vim.bo[vim.api.nvim_win_get_buf(window)].buftype
    if
      window == ours
      or (buftype == "" or buftype == "nofile" and window == windows[1])
        and not vim.wo[window].diff
    then
      return vim.api.nvim_set_current_win(window)
    end
  end
  vim.cmd(vim.wo.diff and "tabnew" or "topleft vnew")
  vim.bo.bufhidden = "wipe"
end

--- Shows a source in a window of this tab, recording the jump.
---@param source review-summary.Source
---@param preferred? integer the window to use if none shows it yet
function M.open(source, preferred)
  local buffer = sources.buffer(source)
  local is_preferred = preferred
    and vim.fn.win_id2win(preferred) > 0
    and vim.api.nvim_win_get_buf(preferred) == buffer
  local showing = is_preferred and preferred
    or vim.api.nvim_get_current_buf() == buffer and 0
    or vim.fn.bufwinid(buffer)
  if showing >= 0 then
    vim.api.nvim_set_current_win(showing)
    return vim.cmd("normal! m'")
  end
  M.to_editing_window(preferred)
  vim.bo[buffer].buflisted = true
  vim.cmd("silent hide buffer " .. buffer)
end

--- Puts the cursor on a place in the current buffer, in view and out of any fold.
---@param place review-summary.Place
function M.land(place)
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
  local diff = require("review-summary.diff")
  M.open(source, preferred)
  if place.side == "old" then
    diff.enter_base()
  else
    diff.follow()
  end
  M.land(place)
end

return M
